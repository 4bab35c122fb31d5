//! Limits, and files that contradict themselves.

use serde_json::{Value, json};
use throng::{Limits, LoadOptions, Rig, RigBuilder, RigFault};

use crate::gltf_file::{F32, Gltf, U8, data_uri};
use crate::{Folder, assert_refused, heap};

/// A small file with something of everything that is limited.
fn everything() -> Gltf {
    let mut file = crate::materials::textured();
    let target = file.accessor(F32, &[[1.0_f32; 3]; 3]);
    file.primitive()["targets"] = json!([{"POSITION": target}]);
    file.clip((1, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0; 3], [1.0; 3]]);
    file
}

#[test]
fn each_limit_refuses_by_name_just_past_its_value() {
    type Field = fn(&mut Limits) -> &mut usize;
    let bytes = everything().glb();
    let cases: [(&str, Field, usize); 10] = [
        ("file_bytes", |limits| &mut limits.file_bytes, bytes.len()),
        ("vertices", |limits| &mut limits.vertices, 3),
        ("triangles", |limits| &mut limits.triangles, 1),
        ("morph_deltas", |limits| &mut limits.morph_deltas, 3),
        ("joints", |limits| &mut limits.joints, 2),
        ("depth", |limits| &mut limits.depth, 2),
        ("keys", |limits| &mut limits.keys, 2),
        ("baked_bytes", |limits| &mut limits.baked_bytes, 136),
        ("texture_size", |limits| &mut limits.texture_size, 2),
        ("texture_bytes", |limits| &mut limits.texture_bytes, 8),
    ];
    for (name, field, needed) in cases {
        let load = |max| {
            let mut options = LoadOptions::default();
            *field(&mut options.limits) = max;
            RigBuilder::from_bytes("a.glb", &bytes, &options)?.build()
        };
        load(needed).unwrap();
        let error = load(needed - 1).unwrap_err();
        let named = matches!(error.cause(), RigFault::OverLimit { limit, .. } if *limit == name);
        assert!(named, "{name}: {error}");
    }
}

#[test]
fn a_file_that_contradicts_itself_is_refused_in_little_memory() {
    let huge = json!(1_u64 << 40);
    let cases: &[(&str, Value, &str)] = &[
        ("/accessors/0/count", huge.clone(), "limit `vertices`"),
        ("/accessors/0/count", json!(1_500_000), "POSITION, accessor 0: 1500000 elements need"),
        ("/accessors/0/count", json!(-1), "JSON: invalid value"),
        ("/accessors/0/type", json!("VEC2"), r#"its type is "VEC2""#),
        ("/accessors/0/componentType", json!(7), "7 is not a component type"),
        ("/accessors/0/bufferView", json!(99), "it uses buffer view 99"),
        ("/accessors/1/count", json!(2), "JOINTS_0, accessor 1: it has 2 elements where 3"),
        ("/accessors/4/count", huge.clone(), "limit `keys`"),
        ("/accessors/5/count", huge.clone(), "where 2 belong"),
        ("/bufferViews/0/byteLength", huge, "buffer 0 has"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "buffer 0 has"),
        ("/nodes/0/children", json!([1, 0]), "cycle"),
        ("/nodes/0/children", json!([7]), r#"node "root": it uses node 7"#),
        ("/nodes/1", json!({"children": [0]}), "cycle"),
        ("/nodes/2", json!({"children": [1]}), "two parents"),
        ("/nodes/2/mesh", json!(1), "it uses mesh 1"),
        ("/nodes/2/skin", json!(1), "it uses skin 1"),
        ("/skins/0/joints", json!([0, 9]), "skin 0: it uses node 9"),
        ("/meshes/0/primitives", json!([]), "no triangle"),
        ("/meshes/0/primitives/0/material", json!(3), "it uses material 3"),
        ("/animations/0/channels/0/sampler", json!(3), "it uses sampler 3"),
        ("/animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), "where 6 belong"),
        ("/asset/version", json!("1.0"), "export glTF 2.0"),
    ];
    for (pointer, value, words) in cases {
        let mut file = everything();
        *file.json.pointer_mut(pointer).unwrap() = value.clone();
        let (result, bytes) = heap::peak(|| file.try_load());
        assert_refused(result, words);
        assert!(bytes < 16 << 20, "{pointer} took {bytes} bytes");
    }
}

#[test]
fn bad_numbers_are_refused() {
    let mut file = Gltf::rigid();
    file.primitive()["indices"] = file.accessor(U8, &[[0_u8], [1], [3]]).into();
    assert_refused(file.try_load(), "a triangle uses vertex 3, but there are 3");

    let mut file = Gltf::rigid();
    file.attribute("POSITION", F32, &[[0.0, f32::NAN, 0.0]; 3]);
    assert_refused(file.try_load(), "vertex 0 is not finite");

    let mut file = Gltf::skinned();
    (0..2).for_each(|node| file.json["nodes"][node]["scale"] = json!([1e30, 1, 1]));
    assert_refused(file.try_load(), "overflow");

    let mut file = Gltf::skinned();
    file.clip((1, "translation"), "CUBICSPLINE", &[0.0, 1e20], &[[1e20, 0.0, 0.0]; 6]);
    assert_refused(file.try_load(), "overflow");
}

#[test]
fn an_unknown_required_extension_is_named() {
    let mut file = Gltf::skinned();
    file.json["extensionsRequired"] = json!(["KHR_materials_sheen", "ACME_warp"]);
    assert_refused(file.try_load(), r#"not supported: the required extension "ACME_warp""#);
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let file = everything();
    for bytes in [file.glb(), file.text(&data_uri(&file.bin)).into_bytes()] {
        for length in 4..bytes.len() {
            assert_refused(Rig::from_bytes("a", &bytes[..length]), "cut short");
        }
    }
}

#[test]
fn a_very_deep_chain_is_refused_without_recursion() {
    let mut file = Gltf::rigid();
    let top = (0..30_000).fold(2, |child, _| file.push("nodes", json!({"children": [child]})));
    file.json["scenes"][0]["nodes"] = json!([top]);
    assert_refused(file.try_load(), "limit `depth`");
}

#[test]
fn a_huge_file_is_refused_unread() {
    let folder = Folder::new();
    for (size, words) in [(1 << 30, "limit `file_bytes`"), (200 << 20, "not a rig")] {
        let path = folder.write("huge.glb", "BLENDER");
        std::fs::File::options().write(true).open(&path).unwrap().set_len(size).unwrap();
        let (result, bytes) = heap::peak(|| Rig::load(&path));
        assert_refused(result, words);
        assert!(bytes < 1 << 20, "it took {bytes} bytes");
    }
}

#[test]
fn a_huge_picture_is_refused_from_its_header() {
    let mut tga = crate::picture(image::ImageFormat::Tga, [0; 4]);
    tga[12..16].fill(0xff);
    let mut file = Gltf::skinned();
    file.texture(&data_uri(&tga));
    let (result, bytes) = heap::peak(|| file.try_load());
    assert_refused(result, r#"material "cloth", image 0: 65535 is over the limit `texture_size`"#);
    assert!(bytes < 1 << 20, "it took {bytes} bytes");
}
