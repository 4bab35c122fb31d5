//! Loading rigs, through the public API, from small files that the tests write.

#[cfg(feature = "fbx")]
#[path = "../common/fbx_file.rs"]
mod fbx_file;
#[path = "../common/gltf_file.rs"]
mod gltf_file;
#[path = "../common/heap.rs"]
mod heap;
#[path = "../common/humanoid.rs"]
mod humanoid;
#[path = "../common/random.rs"]
mod random;
#[path = "../common/rig_file.rs"]
mod rig_file;

mod appearance;
mod assembly;
mod bad_input;
mod bvh;
mod compressed;
mod cooked;
mod curves;
#[cfg(feature = "export")]
mod export;
#[cfg(feature = "fbx")]
mod fbx;
#[cfg(feature = "fbx")]
mod fbx_materials;
mod files;
mod fit;
mod geometry;
mod hash;
mod host_files;
mod materials;
mod mutation;
mod parts_files;
mod pictures;
mod retarget;
mod roles;
mod skins;
mod threads;

use std::fmt::Debug;
use std::io::Cursor;
use std::path::PathBuf;

use image::{ImageFormat, RgbaImage};
use throng::glam::Vec3;
use throng::{ClipId, Layer, Pose, Rig, RigError};

/// Every vertex, posed from the file's keys. The baked clips must agree.
#[track_caller]
fn blended(rig: &Rig, layers: &[Layer]) -> Vec<Vec3> {
    let skin = |pose: Pose| rig.meshes().iter().flat_map(|m| pose.skin(m).positions).collect();
    let exact: Vec<Vec3> = skin(Pose::reference(rig, layers, None).unwrap());
    for (baked, exact) in skin(Pose::new(rig, layers, None).unwrap()).into_iter().zip(&exact) {
        assert_near(baked, *exact);
    }
    exact
}

#[track_caller]
fn posed(rig: &Rig, clip: usize, time: f32) -> Vec<Vec3> {
    blended(rig, &[Layer::new(ClipId::new(clip), time)])
}

#[track_caller]
fn at_rest(rig: &Rig) -> Vec<Vec3> {
    blended(rig, &[])
}

#[track_caller]
fn assert_near(found: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, 1e-3), "{found} is not {expected}");
}

#[track_caller]
fn assert_refused(result: Result<impl Debug, RigError>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

fn codes(rig: &Rig) -> Vec<&str> {
    rig.warnings().iter().map(|warning| warning.code).collect()
}

fn mesh_names(rig: &Rig) -> Vec<&str> {
    rig.meshes().iter().map(|mesh| &*mesh.name).collect()
}

fn clip_names(rig: &Rig) -> Vec<&str> {
    rig.clips().iter().map(|clip| clip.name()).collect()
}

/// A picture of 2 by 1 pixels, all of one colour.
fn picture(format: ImageFormat, color: [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_pixel(2, 1, color.into()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A folder that lasts for one test.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }
}
