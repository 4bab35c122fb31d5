//! Primitives, accessors and nodes.

use serde_json::json;
use throng::glam::{Mat4, Quat, Vec3, Vec4};
use throng::{ClipId, Layer, Pose, Rig};

use crate::gltf_file::{F32, Gltf, I8, I16, U8};
use crate::{assert_near, at_rest, codes, mesh_names};

#[test]
fn a_model_without_skin_or_clips_stands_still() {
    let rig = Gltf::rigid().load();
    assert_eq!((rig.joints().len(), rig.clips().len()), (1, 0));
    assert_eq!(rig.meshes()[0].indices, [0, 1, 2]);
    assert!(rig.meshes()[0].normals.is_empty());
    assert_near(at_rest(&rig)[2], Vec3::Y);
}

#[test]
fn strips_and_fans_keep_their_winding() {
    let mut file = Gltf::rigid();
    file.attribute("POSITION", F32, &[[0.0_f32; 3]; 5]);
    file.primitive()["mode"] = 5.into();
    assert_eq!(file.load().meshes()[0].indices, [0, 1, 2, 1, 3, 2, 2, 3, 4]);
    file.primitive()["mode"] = 6.into();
    file.primitive()["indices"] = file.accessor(U8, &[[4_u8], [3], [2], [1]]).into();
    assert_eq!(file.load().meshes()[0].indices, [3, 2, 4, 2, 1, 4]);
}

#[test]
fn lines_are_left_out_with_a_warning() {
    let mut file = Gltf::rigid();
    file.push("meshes", json!({"primitives": [{"attributes": {"POSITION": 0}, "mode": 3}]}));
    file.show(json!({"mesh": 1}));
    let rig = file.load();
    assert_eq!((rig.triangle_count(), codes(&rig)), (1, vec!["not-triangles"]));
}

#[test]
fn quantised_attributes_are_scaled_only_if_normalised() {
    let mut file = Gltf::rigid();
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    file.attribute("POSITION", I16, &[[0_i16; 3], [-300, 0, 0], [0, 200, 0]]);
    file.attribute("NORMAL", I8, &[[0_i8, 0, -128]; 3])["normalized"] = true.into();
    file.attribute("COLOR_0", U8, &[[255_u8, 0, 51]; 3])["normalized"] = true.into();
    file.json["nodes"][2]["scale"] = json!([0.01, 0.01, 0.01]);
    let rig = file.load();
    assert_near(at_rest(&rig)[1], [-3.0, 0.0, 0.0]);
    assert_near(rig.meshes()[0].normals[0], -Vec3::Z);
    assert_eq!(rig.meshes()[0].colors[0], Vec4::new(1.0, 0.0, 0.2, 1.0));
}

#[test]
fn sparse_values_replace_stored_ones_or_zeros() {
    let mut file = Gltf::rigid();
    let (indices, values) = (file.view(&[2]), file.view(bytemuck::bytes_of(&[7.0_f32, 8.0, 9.0])));
    file.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": {"bufferView": indices, "componentType": U8},
        "values": {"bufferView": values},
    });
    assert_eq!(at_rest(&file.load()), [Vec3::ZERO, Vec3::X, Vec3::new(7.0, 8.0, 9.0)]);
    file.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_eq!(at_rest(&file.load()), [Vec3::ZERO, Vec3::ZERO, Vec3::new(7.0, 8.0, 9.0)]);
}

#[test]
fn matrix_nodes_may_mirror_or_flatten() {
    for scale in [[1.0, 2.0, 3.0], [2.0, -1.0, 1.0], [-1.0; 3], [0.0, 2.0, 1.0], [0.0; 3]] {
        let rotation = Quat::from_axis_angle(Vec3::ONE.normalize(), 1.0);
        let matrix = Mat4::from_scale_rotation_translation(scale.into(), rotation, Vec3::Z);
        let mut file = Gltf::skinned();
        file.attribute("POSITION", F32, &Vec3::AXES.map(|axis| axis.to_array()));
        file.json["nodes"][0]["matrix"] = json!(matrix.to_cols_array());
        let rig = file.load();
        for (found, axis) in at_rest(&rig).into_iter().zip(Vec3::AXES) {
            assert_near(found, matrix.transform_point3(axis));
        }
        assert_eq!(codes(&rig), [""; 0]);
    }
}

#[test]
fn a_sheared_matrix_is_reported() {
    let mut file = Gltf::rigid();
    file.json["nodes"][2]["matrix"] = json!([1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    assert_eq!(codes(&file.load()), ["matrix-sheared"]);
}

#[test]
fn a_mirrored_rigid_mesh_keeps_its_outside_out() {
    let mut file = Gltf::rigid();
    file.json["nodes"][2]["scale"] = json!([-1, 1, 1]);
    let rig = file.load();
    let [a, b, c] = [0, 1, 2].map(|i| at_rest(&rig)[rig.meshes()[0].indices[i] as usize]);
    assert_near((b - a).cross(c - a), Vec3::Z);
}

#[test]
fn normals_lean_away_from_a_stretch() {
    let mut file = Gltf::skinned();
    file.attribute("NORMAL", F32, &[[1.0_f32, 1.0, 0.0]; 3]);
    file.clip((1, "scale"), "STEP", &[0.0], &[[2.0, 1.0, 1.0]]);
    let rig = file.load();
    let pose = Pose::new(&rig, &[Layer::new(ClipId::new(0), 0.0)], None).unwrap();
    assert_near(pose.skin(&rig.meshes()[0]).normals[0], [0.447, 0.894, 0.0]);
}

#[test]
fn only_the_visible_meshes_of_the_default_scene_load() {
    let mut file = Gltf::rigid();
    let other = file.push("nodes", json!({"name": "other", "mesh": 0}));
    file.push("scenes", json!({"nodes": [other]}));
    let hidden = json!({"KHR_node_visibility": {"visible": false}});
    file.show(json!({"name": "hidden", "mesh": 0, "extensions": hidden}));
    assert_eq!(mesh_names(&file.load()), ["body"]);
    file.json["scene"] = 1.into();
    assert_eq!(mesh_names(&file.load()), ["other"]);
    file.json = json!({"asset": file.json["asset"], "nodes": file.json["nodes"],
        "meshes": file.json["meshes"], "accessors": file.json["accessors"],
        "bufferViews": file.json["bufferViews"]});
    assert_eq!(mesh_names(&file.load()), ["body", "other"]);
}

#[test]
fn lod_suffixes_name_levels_not_more_meshes() {
    let mut file = Gltf::rigid();
    file.json["nodes"][2]["name"] = "body_LOD1".into();
    assert_eq!(mesh_names(&file.load()), ["body"]);
    file.show(json!({"name": "body_lod0", "mesh": 0}));
    assert_eq!(mesh_names(&file.load()), ["body"]);
}

#[test]
fn integers_may_have_a_point_and_absent_fields_may_be_null() {
    let mut file = Gltf::rigid();
    file.json["accessors"][0]["count"] = 3.0.into();
    file.json["nodes"][2]["children"] = json!(null);
    assert_eq!(file.load().meshes(), Gltf::rigid().load().meshes());
}

#[test]
fn the_mannequin_is_whole() {
    let rig = Rig::mannequin();
    assert_eq!((rig.name(), rig.joints().len(), codes(&rig)), ("mannequin", 24, vec![]));
    assert_eq!(crate::clip_names(&rig), ["idle", "walk", "run", "wave"]);
    let skin = rig.materials().iter().find(|material| material.name == "skin").unwrap();
    assert_eq!(skin.tinting, throng::Tinting::None);
}
