//! Files that the host supplies.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;

use image::ImageFormat;
use throng::{FileSource, LoadOptions, Rig, RigBuilder, RigFault};

use crate::gltf_file::Gltf;
use crate::{assert_refused, codes, picture};

#[derive(Default)]
struct Pak {
    files: HashMap<&'static str, Vec<u8>>,
    asked: RefCell<Vec<String>>,
}

impl Pak {
    fn with(mut self, name: &'static str, bytes: impl AsRef<[u8]>) -> Self {
        self.files.insert(name, bytes.as_ref().to_vec());
        self
    }
}

impl FileSource for Pak {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.asked.borrow_mut().push(name.to_owned());
        self.files.get(name).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}

#[test]
fn a_manifest_its_model_and_their_buffers_and_textures_come_from_the_host() {
    let mut file = Gltf::skinned();
    file.texture("../maps/skin%201.png");
    let pak = Pak::default()
        .with("units/guard.toml", r"model = 'art\body.gltf'")
        .with("units/art/body.gltf", file.text("body.bin"))
        .with("units/art/body.bin", &file.bin)
        .with("units/maps/skin 1.png", picture(ImageFormat::Png, [1, 2, 3, 4]));
    let rig = Rig::load_from(&pak, "units/guard.toml").unwrap();
    assert_eq!((rig.name(), codes(&rig)), ("guard", vec![]));
    assert_eq!(rig.textures()[0].pixels[..4], [1, 2, 3, 4]);
    assert_eq!((rig.path(), rig.files().count()), (Some("units/guard.toml".as_ref()), 0));
    assert_eq!(pak.asked.borrow().len(), 4, "each is read once");
}

#[test]
fn where_the_files_come_from_does_not_change_the_hash() {
    let file = Gltf::skinned();
    let read = |_: &str| Ok(file.glb());
    assert_eq!(Rig::load_from(&read, "a.glb").unwrap().hash(), file.load().hash());
}

#[test]
#[cfg(feature = "fbx")]
fn an_fbx_texture_is_found_behind_a_stale_path() {
    let fields = "FileName: \"C:\\art\\skin.tga\"\nRelativeFilename: \"..\\art\\skin.tga\"\n";
    let pak = Pak::default()
        .with("units/hero.fbx", crate::fbx::with_textures(&[("DiffuseColor", fields)]).text())
        .with("units/hero.fbm/skin.tga", picture(ImageFormat::Tga, [1, 2, 3, 4]));
    let rig = Rig::load_from(&pak, "units/hero.fbx").unwrap();
    assert_eq!(rig.textures()[0].pixels[..4], [1, 2, 3, 4]);
}

#[test]
fn the_host_is_not_asked_for_a_file_outside_the_folder_without_permission() {
    let file = Gltf::skinned();
    let pak = Pak::default().with("units/a.gltf", file.text("../a.bin")).with("a.bin", &file.bin);
    let error = Rig::load_from(&pak, "units/a.gltf").unwrap_err();
    assert!(matches!(error.cause(), RigFault::Forbidden(_)));
    assert_eq!(*pak.asked.borrow(), ["units/a.gltf"]);

    let mut allowing = LoadOptions::default();
    allowing.allow_outside_folder = true;
    assert!(RigBuilder::load_from(&pak, "units/a.gltf", &allowing).is_ok());
}

#[test]
fn an_error_names_the_hosts_file() {
    let pak = Pak::default()
        .with("units/a.toml", "model = 'b.gltf'")
        .with("units/b.gltf", Gltf::skinned().text("gone.bin"));
    assert_refused(Rig::load_from(&pak, "units/a.toml"), r#"b.gltf: buffer 0, file "gone.bin""#);
    assert_refused(Rig::load_from(&pak, "units/c.glb"), "units/c.glb: ");

    let mut options = LoadOptions::default();
    options.limits.file_bytes = 100;
    assert_refused(RigBuilder::load_from(&pak, "units/a.toml", &options), "limit `file_bytes`");
}
