//! What a rig's hash covers.

use std::collections::HashSet;

use image::ImageFormat;
use throng::glam::{Affine3A, Vec3};
use throng::{Clip, JointId, Keys, LoadOptions, Mesh, Rig, RigBuilder, Track, Transform};

use crate::gltf_file::Gltf;
use crate::{Folder, picture};

#[test]
fn it_covers_every_file_read_but_not_their_place() {
    let hash = |name: &str, buffer_tail: u8, color: u8| {
        let (folder, mut file) = (Folder::new(), Gltf::skinned());
        file.texture("a.png");
        folder.write("a.png", picture(ImageFormat::Png, [color; 4]));
        folder.write("a.bin", [&file.bin[..], &[buffer_tail]].concat());
        Rig::load(folder.write(name, file.text("a.bin"))).unwrap().hash()
    };
    assert_eq!(hash("a.gltf", 0, 0), hash("b.gltf", 0, 0));
    assert_ne!(hash("a.gltf", 0, 0), hash("a.gltf", 1, 0));
    assert_ne!(hash("a.gltf", 0, 0), hash("a.gltf", 0, 1));
}

#[test]
fn it_covers_every_change_made_in_code() {
    const TIP: JointId = JointId::new(1);
    fn slide(to: Vec3) -> Clip {
        Clip::new("new", [Track::translation(TIP, Keys::linear([(0.0, to)]))])
    }
    fn flag(top: Vec3) -> Mesh {
        Mesh::new("flag", vec![Vec3::ZERO, Vec3::X, top], vec![0, 1, 2])
    }
    let changes: &[fn(&mut RigBuilder)] = &[
        |_| {},
        |rig| _ = rig.add_clip(slide(Vec3::X)),
        |rig| _ = rig.add_clip(slide(Vec3::Y)),
        |rig| rig.add_mesh(flag(Vec3::Y)),
        |rig| rig.add_mesh(flag(Vec3::Z)),
        |rig| rig.attach_mesh(flag(Vec3::Z), TIP),
        |rig| _ = rig.add_joint("new", None, Transform::IDENTITY),
        |rig| _ = rig.add_joint("new", None, Transform::from_translation(Vec3::X)),
        |rig| _ = rig.bind(JointId::new(0), Affine3A::IDENTITY),
        |rig| _ = rig.add_mask("arm", [(TIP, 1.0)]),
        |rig| _ = rig.add_mask("arm", [(TIP, 0.5)]),
        |rig| _ = rig.add_morph("smile", 0.0),
        |rig| rig.rename_joint(TIP, "hand"),
        |rig| rig.retain_meshes(|name| name == "body"),
        |rig| rig.retain_clips(|_| false),
        |rig| rig.material_mut("cloth").unwrap().roughness = 0.1,
        |rig| _ = rig.clip_mut("clip0").unwrap().add_event("step", 0.0),
        |rig| _ = rig.clip_mut("clip0").unwrap().extract_root_motion(TIP),
        |rig| _ = rig.add_clips_from(&rig.clone(), |_| Some("new".into())),
        |rig| {
            rig.add_meshes_from(&rig.clone(), |name| (name != "hat").then(|| "new".into())).unwrap()
        },
    ];
    let mut file = crate::materials::textured();
    file.show(serde_json::json!({"name": "hat", "mesh": 0}));
    file.clip((1, "scale"), "STEP", &[0.0], &[[2.0; 3]]);
    let hash = |change: &fn(&mut RigBuilder)| {
        let mut rig = RigBuilder::from_bytes("a", &file.glb(), &LoadOptions::default()).unwrap();
        change(&mut rig);
        rig.build().unwrap().hash()
    };
    let hashes: HashSet<_> = changes.iter().map(hash).collect();
    assert_eq!(hashes.len(), changes.len());
    assert_eq!(hashes, changes.iter().map(hash).collect());
}

/// Recordings know a rig by its hash. This one is what release 0.1 prints for the fixture.
#[test]
fn a_manifest_of_release_0_1_makes_the_same_rig() {
    let mut options = LoadOptions::default();
    (options.allow_outside_folder, options.levels_of_detail) = (true, false);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/import/fixtures/v1.toml");
    let rig = RigBuilder::load(path, &options).unwrap().build().unwrap();
    let hash = "b30fc320c5e34c026edc536638ab12295518dedeadad09bbdb1a190b02f995ad";
    assert_eq!((rig.name(), &*rig.hash().to_string(), rig.warnings()), ("guard", hash, &[][..]));
    assert_eq!((rig.joints().len(), rig.triangle_count()), (24, 2960));
    let [march] = rig.clips() else { panic!("it keeps one clip") };
    assert_eq!((march.name(), march.events().len()), ("march", 1));
    assert!(rig.joint("skull").is_ok() && rig.mask("upper_body").is_ok());
}
