//! Meshes from other files.

use image::ImageFormat;
use serde_json::json;
use throng::glam::Vec3;
use throng::{LoadOptions, Rig, RigBuilder, RigError};

use crate::gltf_file::{F32, Gltf, data_uri};
use crate::{Folder, assert_near, assert_refused, codes, mesh_names, picture, posed};

fn builder(file: &Gltf) -> RigBuilder {
    RigBuilder::from_bytes("test.glb", &file.glb(), &LoadOptions::default()).unwrap()
}

/// Its clip slides `tip` 2 m along X.
fn model() -> Gltf {
    let mut file = Gltf::skinned();
    file.clip((1, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0; 3], [2.0, 0.0, 0.0]]);
    file
}

fn coat() -> Gltf {
    let mut file = Gltf::skinned();
    file.json["nodes"][2]["name"] = "coat".into();
    file
}

fn wearing(model: &Gltf, parts: &Gltf) -> Result<Rig, RigError> {
    let mut model = builder(model);
    model.add_meshes_from(&builder(parts), |name| Some(name.into()))?;
    model.build()
}

/// Meshes copied from `source` must move as the rig's own do, without more joints.
fn assert_twins(mut rig: RigBuilder, source: &RigBuilder) {
    rig.options_mut().levels_of_detail = false;
    let own = rig.clone().build().unwrap();
    rig.add_meshes_from(source, |name| Some(format!("twin {name}"))).unwrap();
    let rig = rig.build().unwrap();
    assert_eq!((rig.joints().len(), codes(&rig)), (own.joints().len(), vec![]));
    let (first, all) = (posed(&own, 2, 0.3), posed(&rig, 2, 0.3));
    assert!(all.len() > first.len());
    for twin in all[first.len()..].iter().step_by(7) {
        assert!(first.iter().any(|vertex| vertex.distance(*twin) < 1e-3), "{twin} is astray");
    }
}

#[test]
fn skinned_meshes_share_the_rigs_joints() {
    assert_twins(RigBuilder::mannequin(), &RigBuilder::mannequin());
}

#[cfg(feature = "fbx")]
#[test]
fn the_two_files_may_differ_in_format() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/rigs/mannequin.fbx");
    assert_twins(
        RigBuilder::mannequin(),
        &RigBuilder::load(path, &LoadOptions::default()).unwrap(),
    );
}

#[test]
fn the_two_files_may_differ_in_units() {
    let mut coat = coat();
    coat.attribute("POSITION", F32, &[[0.0_f32, 0.0, 0.0], [100.0, 0.0, 0.0], [0.0, 100.0, 0.0]]);
    let top = coat.push("nodes", json!({"scale": [0.01, 0.01, 0.01], "children": [0]}));
    coat.json["scenes"][0]["nodes"][0] = top.into();
    let rig = wearing(&model(), &coat).unwrap();
    assert_near(posed(&rig, 0, 0.5)[4], Vec3::X * 2.0);
    assert_eq!(rig.joints().len(), model().load().joints().len());
}

#[test]
fn a_rigid_mesh_keeps_its_place_on_its_joint() {
    let mut hat = Gltf::rigid();
    hat.json["nodes"][1] = json!({"name": "rig:Tip", "children": [2]});
    hat.json["nodes"][2] = json!({"name": "hat", "mesh": 0, "translation": [0, 3, 0]});
    hat.json["scenes"][0]["nodes"] = json!([0]);
    let rig = wearing(&model(), &hat).unwrap();
    assert_near(posed(&rig, 0, 0.5)[3], [1.0, 3.0, 0.0]);
    assert!(rig.meshes()[1].is_attached() && rig.warnings().is_empty());
}

#[test]
fn a_joint_that_the_rig_lacks_follows_the_one_above() {
    let mut cape = coat();
    let hem = cape.push("nodes", json!({"name": "hem", "translation": [0, 1, 0]}));
    cape.json["nodes"][1]["children"] = json!([hem]);
    cape.json["skins"][0]["joints"] = json!([0, hem]);
    let rig = wearing(&model(), &cape).unwrap();
    assert_near(posed(&rig, 0, 0.5)[3], [1.0, 1.0, 0.0]);
    assert_eq!(codes(&rig), ["mesh-joint-unmatched"]);
}

#[test]
fn another_skeleton_or_a_taken_name_is_refused() {
    let mut alien = coat();
    (alien.json["nodes"][0]["name"], alien.json["nodes"][1]["name"]) = ("a".into(), "b".into());
    assert_refused(wearing(&model(), &alien), r#"mesh "coat": the rig has no joint like "b""#);
    assert_refused(wearing(&model(), &model()), r#"mesh "body": the rig has a mesh of that name"#);
}

#[test]
fn materials_textures_and_morphs_come_along_once() {
    let dress = |mut file: Gltf, color, morph: &str| {
        file.texture(&data_uri(&picture(ImageFormat::Png, color)));
        let deltas = file.accessor(F32, &[[0.0_f32, 0.0, 1.0]; 3]);
        file.primitive()["targets"] = json!([{"POSITION": deltas}]);
        file.json["meshes"][0]["extras"] = json!({"targetNames": [morph]});
        file
    };
    let counts = |rig: &Rig| (rig.meshes()[1].material, rig.textures().len(), rig.morphs().len());
    let model = dress(model(), [255; 4], "fat");
    let same = wearing(&model, &dress(coat(), [255; 4], "fat")).unwrap();
    assert_eq!(counts(&same), (same.meshes()[0].material, 1, 1));

    let other = wearing(&model, &dress(coat(), [9, 9, 9, 255], "wind")).unwrap();
    let (material, textures, morphs) = counts(&other);
    let texture = other.materials()[material.unwrap().index()].base_color_texture.unwrap();
    assert_eq!((textures, morphs, other.textures()[texture.index()].pixels[0]), (2, 2, 9));
    assert_eq!(other.meshes()[1].morphs[0].morph, other.morph("wind").unwrap());
    assert_ne!(same.hash(), other.hash());
}

#[test]
fn a_manifest_takes_parts_from_other_files() {
    let folder = Folder::new();
    folder.write("model.glb", model().glb());
    folder.write("coat.glb", coat().glb());
    folder.write("props/sword.glb", Gltf::rigid().glb());
    let text = "model = 'model.glb'
        slots.gear = [{ part = 'coat' }, { part = 'sword' }]
        [[meshes]]
        file = 'coat.glb'
        [[meshes]]
        file = 'props/sword.glb'
        name = 'sword'
        rename_joints = { body = 'tip', tip = 'unused', root = 'unused too' }";
    let rig = Rig::load(folder.write("a.toml", text)).unwrap();
    assert_eq!((mesh_names(&rig), rig.files().count()), (vec!["body", "coat", "sword"], 4));
    let vertices = posed(&rig, 0, 0.5);
    [3, 6].into_iter().for_each(|vertex| assert_near(vertices[vertex], Vec3::X));

    let wrong = text.replace("name = 'sword'", "show = ['axe']");
    assert_refused(Rig::load(folder.write("a.toml", wrong)), "meshes entry 2, show: no mesh");
}
