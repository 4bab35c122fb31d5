//! Joints, weights and bind matrices.

use serde_json::json;
use throng::glam::{Mat4, Vec3};
use throng::{JointId, RigBuilder};

use crate::gltf_file::{F32, Gltf, TRIANGLE, U8, U16};
use crate::{assert_near, assert_refused, at_rest, codes, posed};

/// A file whose `tip` is 2 m along X.
fn with_influences(joints: [u16; 4], weights: [f32; 4]) -> Gltf {
    let mut file = Gltf::skinned();
    file.json["nodes"][1]["translation"] = json!([2, 0, 0]);
    file.influences(0, joints, weights);
    file
}

/// A file with `count` joints, of which number N is N metres along X.
fn with_joints(count: usize) -> Gltf {
    let mut file = Gltf::skinned();
    let joints = Vec::from_iter((0..count).map(|n| file.show(json!({"translation": [n, 0, 0]}))));
    file.json["skins"][0]["joints"] = joints.into();
    file
}

#[test]
fn weights_are_normalised_even_far_from_the_origin() {
    let mut file = with_influences([0, 1, 0, 0], [0.49, 0.49, 0.0, 0.0]);
    file.json["nodes"][0]["translation"] = json!([3000, 0, 0]);
    let rig = file.load();
    assert_near(at_rest(&rig)[0], [3001.0, 0.0, 0.0]);
    assert_eq!(codes(&rig), ["weights-not-normalised"]);
}

#[test]
fn quantised_weights_are_normalised_too() {
    let mut file = with_influences([0, 1, 0, 0], [0.0; 4]);
    file.attribute("WEIGHTS_0", U8, &[[127_u8, 127, 0, 0]; 3])["normalized"] = true.into();
    let rig = file.load();
    assert_eq!(Vec::from_iter(rig.meshes()[0].influences[0].iter().map(|(_, w)| w)), [0.5, 0.5]);
    assert_eq!(codes(&rig), [""; 0]);
}

#[test]
fn a_vertex_without_weight_follows_its_first_joint() {
    let rig = with_influences([1, 0, 0, 0], [0.0; 4]).load();
    assert_near(at_rest(&rig)[0], [2.0, 0.0, 0.0]);
    assert_eq!(codes(&rig), ["weights-all-zero"]);
}

#[test]
fn a_negative_weight_counts_as_none() {
    let rig = with_influences([0, 1, 0, 0], [-0.5, 1.0, 0.0, 0.0]).load();
    assert_near(at_rest(&rig)[0], [2.0, 0.0, 0.0]);
    assert_eq!(codes(&rig), ["weight-negative"]);
}

#[test]
fn a_bad_joint_index_matters_only_with_a_weight() {
    let rig = with_influences([0, 255, 255, 255], [1.0, 0.0, 0.0, 0.0]).load();
    assert_near(at_rest(&rig)[0], Vec3::ZERO);
    assert_eq!(codes(&rig), ["unused-joint-out-of-range"]);
    assert_refused(
        with_influences([0, 255, 0, 0], [0.9, 0.1, 0.0, 0.0]).try_load(),
        r#"test.glb: mesh "body": vertex 0 follows joint 255, but its skin has 2"#,
    );
}

#[test]
fn joint_299_moves_its_vertex() {
    let mut file = with_joints(300);
    file.influences(0, [299, 0, 0, 0], [1.0, 0.0, 0.0, 0.0]);
    file.clip((302, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0; 3], [0.0, 1.0, 0.0]]);
    let rig = file.load();
    assert_eq!(rig.joints().len(), 300);
    assert_near(posed(&rig, 0, 1.0)[0] - posed(&rig, 0, 0.0)[0], Vec3::Y);
}

#[test]
fn all_the_weight_may_be_in_the_second_set() {
    let mut file = with_influences([0; 4], [0.0; 4]);
    file.influences(1, [0, 0, 1, 0], [0.0, 0.0, 1.0, 0.0]);
    let rig = file.load();
    assert_near(at_rest(&rig)[0], [2.0, 0.0, 0.0]);
    assert_eq!(codes(&rig), [""; 0]);
}

#[test]
fn beyond_eight_influences_the_largest_stay() {
    let mut file = with_joints(12);
    file.influences(0, [0, 1, 2, 3], [0.001; 4]);
    file.influences(1, [4, 5, 6, 7], [0.1245; 4]);
    file.influences(2, [8, 9, 10, 11], [0.1245; 4]);
    let rig = file.load();
    assert_near(at_rest(&rig)[0], [7.5, 0.0, 0.0]);
    assert_eq!(codes(&rig), ["too-many-influences"]);
}

#[test]
fn missing_inverse_bind_matrices_are_identities() {
    let rig = with_influences([1, 0, 0, 0], [1.0, 0.0, 0.0, 0.0]).load();
    assert_near(at_rest(&rig)[1], [3.0, 0.0, 0.0]);
}

#[test]
fn interleaved_joints_read_as_packed_ones() {
    let mut packed = with_influences([0; 4], [1.0, 0.0, 0.0, 0.0]);
    let mut interleaved = packed.clone();
    packed.attribute("JOINTS_0", U16, &[[1_u16, 0, 0, 0], [0; 4], [1, 0, 0, 0]]);
    let records = [1_u16, 0, 1].map(|joint| [9, 9, joint, 0, 0, 0, 9, 9]);
    let view = interleaved.view(bytemuck::cast_slice(&records));
    interleaved.json["bufferViews"][view]["byteStride"] = 16.into();
    let accessor = interleaved.attribute("JOINTS_0", U16, &[[0_u16; 4]; 3]);
    (accessor["bufferView"], accessor["byteOffset"]) = (view.into(), 4.into());
    assert_eq!(interleaved.load().meshes(), packed.load().meshes());
    assert_near(at_rest(&interleaved.load())[2], [2.0, 1.0, 0.0]);
}

#[test]
fn a_plain_node_between_joints_counts() {
    let mut file = Gltf::skinned();
    let plain = file.push("nodes", json!({"translation": [0, 1, 0], "children": [1]}));
    file.json["nodes"][0]["children"] = json!([plain]);
    file.json["nodes"][1]["translation"] = json!([0, 1, 0]);
    assert_near(at_rest(&file.load())[0], [0.0, 2.0, 0.0]);
}

#[test]
fn the_node_of_a_skinned_mesh_does_not_move_it() {
    let mut file = Gltf::skinned();
    file.json["nodes"][2]["translation"] = json!([5, 5, 5]);
    assert_eq!(at_rest(&file.load()), TRIANGLE.map(Vec3::from));
}

#[test]
fn a_skeleton_outside_the_scene_still_poses_its_mesh() {
    let mut file = with_influences([1, 0, 0, 0], [1.0, 0.0, 0.0, 0.0]);
    file.json["scenes"][0]["nodes"] = json!([2]);
    assert_near(at_rest(&file.load())[0], [2.0, 0.0, 0.0]);
}

/// Shows the mesh again, half on each joint, through a skin that moves it up by these distances.
fn with_second_skin(lifts: [f32; 2]) -> Gltf {
    let mut file = with_influences([0, 1, 0, 0], [0.5, 0.5, 0.0, 0.0]);
    let matrices = lifts.map(|lift| Mat4::from_translation(Vec3::Y * lift).to_cols_array());
    let matrices = file.accessor(F32, &matrices);
    file.push("skins", json!({"joints": [0, 1], "inverseBindMatrices": matrices}));
    file.show(json!({"mesh": 0, "skin": 1}));
    file
}

#[test]
fn skins_that_bind_a_joint_differently_share_one_palette() {
    let rig = with_second_skin([0.0, 4.0]).load();
    assert_near(at_rest(&rig)[0], [1.0, 0.0, 0.0]);
    assert_near(at_rest(&rig)[3], [1.0, 2.0, 0.0]);
    assert_eq!(rig.joints().len(), 3);
}

#[test]
fn skins_that_differ_only_in_space_share_their_joints() {
    let rig = with_second_skin([4.0, 4.0]).load();
    assert_near(at_rest(&rig)[3], [1.0, 4.0, 0.0]);
    assert_eq!(rig.joints().len(), 2);
}

#[test]
fn a_rigid_mesh_follows_its_joint_and_an_empty_is_a_socket() {
    let mut file = with_influences([1, 0, 0, 0], [1.0, 0.0, 0.0, 0.0]);
    let matrices = [Mat4::IDENTITY, Mat4::from_translation(Vec3::X * -2.0)];
    let matrices = file.accessor(F32, &matrices.map(|matrix| matrix.to_cols_array()));
    file.json["skins"][0]["inverseBindMatrices"] = matrices.into();
    let sword = file.push("nodes", json!({"name": "sword", "mesh": 0, "translation": [0, 0, 1]}));
    let grip = file.push("nodes", json!({"name": "grip"}));
    file.json["nodes"][1]["children"] = json!([sword, grip]);
    file.clip((1, "translation"), "STEP", &[0.0], &[[0.0, 7.0, 0.0]]);
    let rig = file.load();
    assert_near(posed(&rig, 0, 0.0)[0], [0.0, 7.0, 1.0]);
    assert_eq!(Vec::from_iter(rig.joints().iter().map(|j| &*j.name)), ["root", "tip", "grip"]);
}

#[test]
fn a_builders_joint_names_the_same_joint_after_building() {
    let mut file = Gltf::skinned();
    let marker = file.push("nodes", json!({"name": "marker", "translation": [0, 0, 3]}));
    let group = file.push("nodes", json!({"name": "group", "children": [0, marker]}));
    file.json["scenes"][0]["nodes"] = json!([2, group]);
    let builder = RigBuilder::from_bytes("a.glb", &file.glb(), &Default::default()).unwrap();
    let [mut tip, mut marker] = ["tip", "marker"].map(|name| builder.joint(name).unwrap());

    let plain = file.load();
    assert_ne!(plain.joint("tip").unwrap(), tip, "nodes before it were dropped");
    assert!(plain.joint("marker").is_err());

    let same = builder.clone().build_with_joints([&mut tip.clone()]).unwrap();
    assert_eq!((same.hash(), same.joints()), (plain.hash(), plain.joints()));

    let stranger = &mut JointId::new(99);
    assert_refused(builder.clone().build_with_joints([stranger]), "does not exist");

    let rig = builder.build_with_joints([&mut tip, &mut marker]).unwrap();
    assert_eq!([tip, marker].map(|joint| &*rig.joints()[joint.index()].name), ["tip", "marker"]);
    assert_ne!(rig.hash(), plain.hash(), "it has a joint more");
}
