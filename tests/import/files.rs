//! Finding files, and telling what they are.

use image::ImageFormat;
use throng::{LoadOptions, Rig, RigBuilder, RigFault};

use crate::gltf_file::{Gltf, data_uri};
use crate::{Folder, assert_refused, codes, picture};

#[test]
fn uris_open_the_file_they_mean() {
    let file = Gltf::skinned();
    for (uri, name) in [
        ("a%20b.bin", "a b.bin"),
        ("c 10%.bin", "c 10%.bin"),
        ("d%20e.bin", "d%20e.bin"),
        ("%E9%A8%8E%E5%A3%AB.bin", "騎士.bin"),
        (r".\data\x\..\f.bin", "data/f.bin"),
        ("Data/G.BIN", "data/g.bin"),
    ] {
        let folder = Folder::new();
        folder.write(&format!("modèles/{name}"), &file.bin);
        let rig = Rig::load(folder.write("modèles/héros.gltf", file.text(uri))).unwrap();
        assert_eq!((rig.name(), rig.meshes()), ("héros", file.load().meshes()), "{uri}");
    }
}

#[test]
fn a_missing_file_is_named() {
    let folder = Folder::new();
    let path = folder.write("a.gltf", Gltf::skinned().text("gone.bin"));
    assert_refused(Rig::load(&path), r#"a.gltf: buffer 0, file "gone.bin""#);
    let error = Rig::load(path.with_extension("glb")).unwrap_err();
    assert!(matches!(error.cause(), RigFault::Io(_)));
    assert_eq!(error.file(), Some(&*path.with_extension("glb")));
    assert_refused(Rig::load(path.parent().unwrap()), "it is a folder");
}

#[test]
fn files_outside_the_folder_need_permission() {
    let (folder, file) = (Folder::new(), Gltf::skinned());
    let outside = folder.write("shared.bin", &file.bin);
    let mut allowing = LoadOptions::default();
    allowing.allow_outside_folder = true;
    let mut uris =
        vec!["../shared.bin", "x/../../shared.bin", "%2e%2e%2fshared.bin", r"..\shared.bin"];
    uris.push(outside.to_str().unwrap());
    #[cfg(unix)]
    {
        let link = folder.write("model/a.gltf", "").with_file_name("link.bin");
        std::os::unix::fs::symlink(&outside, link).unwrap();
        uris.push("link.bin");
    }
    for uri in uris {
        let path = folder.write("model/a.gltf", file.text(uri));
        assert!(matches!(Rig::load(&path).unwrap_err().cause(), RigFault::Forbidden(_)), "{uri}");
        assert!(RigBuilder::load(&path, &allowing).is_ok(), "{uri}");
    }
}

#[test]
fn a_texture_outside_the_folder_is_left_out() {
    let (folder, mut file) = (Folder::new(), Gltf::skinned());
    folder.write("skin.png", picture(ImageFormat::Png, [0; 4]));
    file.texture("../skin.png");
    let rig = Rig::load(folder.write("model/a.glb", file.glb())).unwrap();
    assert_eq!(codes(&rig), ["texture-forbidden"]);
}

#[test]
fn a_network_uri_is_refused_without_a_connection() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let uri = format!("http://{}/a.bin", server.local_addr().unwrap());
    let mut allowing = LoadOptions::default();
    allowing.allow_outside_folder = true;
    let folder = Folder::new();
    let path = folder.write("a.gltf", Gltf::skinned().text(&uri));
    assert_refused(RigBuilder::load(path, &allowing), "nothing from the network");
    assert!(server.accept().is_err());
}

#[test]
fn bytes_cannot_refer_to_files() {
    let text = Gltf::skinned().text("Cargo.toml");
    assert_refused(Rig::from_bytes("a.gltf", text.as_bytes()), "cannot read other files");
}

#[test]
fn the_content_decides_the_format() {
    let (folder, file) = (Folder::new(), Gltf::skinned());
    let text = format!("\u{feff}\r\n {}", file.text(&data_uri(&file.bin)));
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [
        ("a.GLTF", file.glb()),
        ("b.fbx", file.glb()),
        ("c.glb", text.clone().into_bytes()),
        ("d", utf16),
    ] {
        assert_eq!(Rig::load(folder.write(name, bytes)).unwrap().meshes(), file.load().meshes());
    }
}

#[test]
fn a_file_that_is_no_rig_is_called_what_it_is() {
    for (bytes, words) in [
        (
            &b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"[..],
            "git lfs pull",
        ),
        (b"\n\n<!DOCTYPE html><html></html>", "an HTML page"),
        (b"BLENDER-v304", "a .blend file"),
        (b"PK\x03\x04", "ZIP"),
        (b"", "empty"),
        (br#"{"name": "package"}"#, "JSON, but not glTF"),
        (b"v 0 0 0\n", "not glTF, FBX or a rig manifest"),
    ] {
        let result = Rig::from_bytes("hero.glb", bytes);
        assert!(matches!(result.as_ref().unwrap_err().cause(), RigFault::NotARig(_)), "{words}");
        assert_refused(result, words);
    }
}

#[test]
#[cfg(not(feature = "fbx"))]
fn fbx_without_its_feature_says_so() {
    assert_refused(Rig::from_bytes("a.fbx", b"Kaydara FBX Binary  \0"), "`fbx` feature");
}
