//! meshopt and Draco.

use base64::Engine;
use serde_json::json;
use throng::glam::{Quat, Vec3};

use crate::gltf_file::{F32, Gltf, I16, TRIANGLE, U8, U32};
use crate::{assert_near, assert_refused, at_rest, posed};

/// A unit square from Google's encoder. Attribute 7 is the position, 5 the joints (1 at the top, 0
/// at the bottom) and 6 the weights.
const DRACO_SQUARE: &str = "RFJBQ08CAgEBAAAABAICAgAAAR//ARH/ARH/AREDAAAAAQAA/wAAAQQCBAAFAQEECQQABgABAAkD\
    AAcCAQEBAAIDAUABABEBAAAAAAEAAAAAAIA/AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAA\
    AIA/AAAAAAAAAAAAAAAAAQEBAAMDATABEAMAJIJKBAAAAAD/PwAAAAAAAAAAAAAAAAAAAACAPw4=";

pub fn draco() -> Gltf {
    let mut file = Gltf::skinned();
    let view = file.view(&base64::engine::general_purpose::STANDARD.decode(DRACO_SQUARE).unwrap());
    file.json["accessors"] = json!([
        {"componentType": F32, "count": 4, "type": "VEC3"},
        {"componentType": U8, "count": 4, "type": "VEC4"},
        {"componentType": F32, "count": 4, "type": "VEC4"},
    ]);
    let attributes = json!({"POSITION": 7, "JOINTS_0": 5, "WEIGHTS_0": 6});
    file.primitive()["extensions"] =
        json!({"KHR_draco_mesh_compression": {"bufferView": view, "attributes": attributes}});
    file.json["nodes"][1]["translation"] = json!([0, 0, 5]);
    file
}

/// Replaces an accessor's view with compressed data.
fn pack(file: &mut Gltf, accessor: usize, data: &[u8], stride: usize, mode: &str, filter: &str) {
    let view = file.view(data);
    let mut packed = file.json["bufferViews"][view].clone();
    packed["count"] = file.json["accessors"][accessor]["count"].clone();
    (packed["byteStride"], packed["mode"], packed["filter"]) =
        (stride.into(), mode.into(), filter.into());
    file.json["bufferViews"][view] =
        json!({"buffer": 1, "byteLength": 0, "extensions": {"EXT_meshopt_compression": packed}});
    file.json["accessors"][accessor]["bufferView"] = view.into();
}

pub fn meshopt() -> Gltf {
    let mut file = Gltf::skinned();
    pack(
        &mut file,
        0,
        &meshopt::encode_vertex_buffer(&TRIANGLE).unwrap(),
        12,
        "ATTRIBUTES",
        "NONE",
    );
    let indices = file.accessor(U32, &[[0_u32]; 3]);
    file.primitive()["indices"] = indices.into();
    let data = meshopt::encode_index_buffer(&[0, 1, 2], 3).unwrap();
    pack(&mut file, indices, &data, 4, "TRIANGLES", "NONE");

    let turn = [Quat::from_rotation_z(1.0).to_array()];
    let keys = file.clip((1, "rotation"), "STEP", &[0.0], &turn)["samplers"][0]["output"].clone();
    let keys = keys.as_u64().unwrap() as usize;
    file.json["accessors"][keys]["componentType"] = I16.into();
    file.json["accessors"][keys]["normalized"] = true.into();
    let data = meshopt::encode_vertex_buffer(&meshopt::encode_filter_quat(&turn, 16)).unwrap();
    pack(&mut file, keys, &data, 8, "ATTRIBUTES", "QUATERNION");
    file
}

#[test]
fn meshopt_vertices_indices_and_filtered_keys_decode() {
    let rig = meshopt().load();
    assert_eq!(rig.meshes()[0].indices, [0, 1, 2]);
    assert_near(posed(&rig, 0, 0.0)[1], [1_f32.cos(), 1_f32.sin(), 0.0]);
}

#[test]
fn meshopt_settings_that_do_not_fit_are_refused() {
    for (key, value, words) in [
        ("byteStride", json!(6), "cannot give"),
        ("filter", json!("QUATERNION"), "cannot give"),
        ("byteLength", json!(9), "damaged"),
        ("count", json!(1_u64 << 40), "over the limit"),
    ] {
        let mut file = meshopt();
        file.json["bufferViews"][3]["extensions"]["EXT_meshopt_compression"][key] = value;
        assert_refused(file.try_load(), words);
    }
}

#[test]
fn a_draco_mesh_keeps_its_skin() {
    let rig = draco().load();
    let mut corners = at_rest(&rig);
    corners.sort_by(|a, b| (a.x + 2.0 * a.y).total_cmp(&(b.x + 2.0 * b.y)));
    let expected = [Vec3::ZERO, Vec3::X, Vec3::new(0.0, 1.0, 5.0), Vec3::new(1.0, 1.0, 5.0)];
    assert_eq!((corners, rig.triangle_count()), (expected.into(), 2));
}

#[test]
fn draco_data_that_is_cut_short_is_refused() {
    let mut file = draco();
    file.json["bufferViews"][3]["byteLength"] = 60.into();
    assert_refused(file.try_load(), r#"mesh "body", Draco data"#);
}
