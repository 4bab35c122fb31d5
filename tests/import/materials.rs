//! glTF materials and textures.

use image::ImageFormat;
use serde_json::{Value, json};
use throng::glam::{Vec2, Vec3, Vec4};
use throng::{AlphaMode, Material, Rig, Wrap};

use crate::gltf_file::{F32, Gltf, data_uri};
use crate::{codes, picture};

const ORANGE: [u8; 4] = [255, 128, 0, 200];

pub fn textured() -> Gltf {
    let mut file = Gltf::skinned();
    file.texture(&data_uri(&picture(ImageFormat::Png, ORANGE)));
    file
}

#[test]
fn factors_and_samplers_are_read() {
    let mut file = textured();
    file.json["samplers"] = json!([{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}]);
    file.json["textures"][0]["sampler"] = 0.into();
    file.json["materials"][0] = json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.5, 1, 1, 0.25],
            "baseColorTexture": {"index": 0},
            "roughnessFactor": 0.5,
        },
        "normalTexture": {"index": 0, "scale": 2},
        "emissiveFactor": [1, 0, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 3}},
        "alphaMode": "MASK",
        "doubleSided": true,
    });
    let rig = file.load();
    let material = &rig.materials()[0];
    assert_eq!(material.base_color, Vec4::new(0.5, 1.0, 1.0, 0.25));
    assert_eq!((material.metallic, material.roughness, material.normal_scale), (1.0, 0.5, 2.0));
    assert_eq!((material.alpha, material.double_sided), (AlphaMode::Mask(0.5), true));
    assert_eq!(material.emissive, Vec3::X * 3.0);
    assert_eq!(material.normal_texture, material.base_color_texture);
    let texture = &rig.textures()[material.base_color_texture.unwrap().index()];
    assert_eq!((texture.wrap, texture.nearest), ([Wrap::Clamp, Wrap::Mirror], true));
    assert_eq!(texture.pixels, [ORANGE; 2].concat());
}

#[test]
fn specular_glossiness_gives_its_diffuse_colour() {
    let mut file = textured();
    file.json["materials"][0] = json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": {
        "diffuseFactor": [0, 1, 0, 1], "diffuseTexture": {"index": 0}, "glossinessFactor": 0.25,
    }}});
    let rig = file.load();
    let material = &rig.materials()[0];
    assert_eq!((material.base_color.x, material.metallic, material.roughness), (0.0, 0.0, 0.75));
    assert!(material.base_color_texture.is_some());
}

#[test]
fn the_chosen_set_and_its_transform_are_baked_into_the_coordinates() {
    let mut file = textured();
    file.attribute("TEXCOORD_0", F32, &[[9.0_f32; 2]; 3]);
    file.attribute("TEXCOORD_1", F32, &[[0.0_f32, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    let quarter_turn = std::f32::consts::FRAC_PI_2;
    let transform = json!({"offset": [0, 1], "rotation": quarter_turn, "scale": [0.5, 0.25]});
    file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] =
        json!({"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": transform}});
    file.json["materials"][0]["normalTexture"] = json!({"index": 0});
    let rig = file.load();
    for (uv, expected) in rig.meshes()[0].uvs.iter().zip([[0.0, 1.0], [0.0, 0.5], [0.25, 1.0]]) {
        assert!(uv.abs_diff_eq(Vec2::from(expected), 1e-6), "{uv} is not {expected:?}");
    }
    let (material, mesh) = (&rig.materials()[0], &rig.meshes()[0]);
    assert_eq!((material.normal_mapping.second_uvs, mesh.second_uvs[0]), (true, Vec2::splat(9.0)));
    assert_eq!(rig.warnings(), []);
}

#[test]
fn each_texture_has_a_transform_of_its_own_and_a_third_set_is_reported() {
    let mut file = textured();
    file.attribute("TEXCOORD_0", F32, &[[0.5_f32; 2]; 3]);
    let moved = |transform| json!({"index": 0, "extensions": {"KHR_texture_transform": transform}});
    let material = &mut file.json["materials"][0];
    material["pbrMetallicRoughness"]["baseColorTexture"] = moved(json!({"scale": [4, 2]}));
    material["emissiveTexture"] = moved(json!({"offset": [0.25, 0]}));
    material["normalTexture"] = json!({"index": 0, "texCoord": 1});
    material["occlusionTexture"] = json!({"index": 0, "texCoord": 2});
    let rig = file.load();
    let (material, uv) = (&rig.materials()[0], rig.meshes()[0].uvs[0]);
    assert_eq!(material.emissive_mapping.transform.transform_point2(uv), Vec2::new(0.75, 0.5));
    assert_eq!((material.occlusion_texture, codes(&rig)), (None, vec!["texture-mapping-differs"]));
}

/// The one material of a file with a picture of one `texel`.
fn material_with(texel: [u8; 4], material: Value) -> Rig {
    let mut file = Gltf::skinned();
    file.texture(&data_uri(&picture(ImageFormat::Png, texel)));
    file.json["materials"][0] = material;
    file.load()
}

#[test]
fn occlusion_and_unlit_are_read_and_other_extensions_are_named() {
    let rig = material_with(
        ORANGE,
        json!({
            "occlusionTexture": {"index": 0, "strength": 0.5},
            "extensions": {
                "KHR_materials_unlit": {},
                "KHR_materials_sheen": {"sheenColorFactor": [1, 1, 1]},
                "KHR_materials_clearcoat": {"clearcoatFactor": 0},
            },
        }),
    );
    let Material { occlusion_texture, occlusion_strength, unlit, .. } = rig.materials()[0];
    assert_eq!((occlusion_texture.is_some(), occlusion_strength, unlit), (true, 0.5, true));
    assert_eq!(codes(&rig), ["feature-ignored"]);
    assert!(rig.warnings()[0].message.contains("KHR_materials_sheen"));
}

#[test]
fn a_blended_material_is_opaque_if_all_of_its_alpha_is_solid() {
    let is_blended = |texel: u8, factor: f32, vertex: f32| {
        let mut file = Gltf::skinned();
        file.texture(&data_uri(&picture(ImageFormat::Png, [9, 9, 9, texel])));
        file.attribute("COLOR_0", F32, &[[1.0; 4], [1.0; 4], [1.0, 1.0, 1.0, vertex]]);
        file.json["materials"][0]["alphaMode"] = "BLEND".into();
        file.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] =
            json!([1, 1, 1, factor]);
        file.load().materials()[0].alpha == AlphaMode::Blend
    };
    assert!(!is_blended(255, 1.0, 1.0) && !is_blended(254, 0.999, 1.0));
    assert!(is_blended(200, 1.0, 1.0) && is_blended(255, 0.9, 1.0) && is_blended(255, 1.0, 0.9));
}

#[test]
fn transmission_becomes_alpha() {
    let glass = |color: f32, metallic: f32, transmission: Value| {
        let pbr = json!({"baseColorFactor": [color, color, color, 1], "metallicFactor": metallic});
        let extensions = json!({"KHR_materials_transmission": transmission});
        material_with(
            [51, 0, 0, 255],
            json!({"pbrMetallicRoughness": pbr, "extensions": extensions}),
        )
    };
    for (color, metallic, factor, opacity) in
        [(1.0, 0.0, 1.0, 0.04), (1.0, 0.0, 0.5, 0.52), (0.25, 0.0, 1.0, 0.76), (1.0, 1.0, 1.0, 1.0)]
    {
        let rig = glass(color, metallic, json!({"transmissionFactor": factor}));
        let Material { base_color, alpha, .. } = rig.materials()[0];
        assert!(
            (base_color.w - opacity).abs() < 1e-4 && (alpha == AlphaMode::Blend) == (opacity < 1.0)
        );
    }
    let rig =
        glass(1.0, 0.0, json!({"transmissionFactor": 1, "transmissionTexture": {"index": 0}}));
    let Material { base_color_texture, alpha, .. } = rig.materials()[0];
    let texel = &rig.textures()[base_color_texture.unwrap().index()].pixels[..4];
    assert_eq!((alpha, texel), (AlphaMode::Blend, &[255, 255, 255, 206][..]));
}

#[test]
fn tangents_are_the_files_or_else_made_and_only_for_a_normal_map() {
    let mut file = textured();
    file.attribute("NORMAL", F32, &[[0.0_f32, 0.0, 1.0]; 3]);
    file.attribute("TEXCOORD_0", F32, &[[1.0_f32, 1.0], [0.0, 1.0], [1.5, 0.0]]);
    assert_eq!(file.load().meshes()[0].tangents, []);
    file.json["materials"][0]["normalTexture"] = json!({"index": 0});
    assert_eq!(file.load().meshes()[0].tangents, [Vec4::new(-1.0, 0.0, 0.0, -1.0); 3]);
    file.attribute("TANGENT", F32, &[[0.0_f32, 1.0, 0.0, 1.0]; 3]);
    assert_eq!(file.load().meshes()[0].tangents, [Vec4::new(0.0, 1.0, 0.0, 1.0); 3]);
}

#[test]
fn webp_is_read_from_a_buffer_view() {
    let mut file = textured();
    file.json["images"][0] = json!({"bufferView": file.view(&picture(ImageFormat::WebP, ORANGE))});
    file.json["textures"][0] = json!({"extensions": {"EXT_texture_webp": {"source": 0}}});
    file.json["extensionsRequired"] = json!(["EXT_texture_webp"]);
    assert_eq!(file.load().textures()[0].pixels, [ORANGE; 2].concat());
}

#[test]
fn a_texture_that_cannot_be_had_is_only_a_warning() {
    let png = picture(ImageFormat::Png, ORANGE);
    for (uri, code) in [
        ("gone.png".to_owned(), "texture-missing"),
        (data_uri(&png[..png.len() / 2]), "texture-unreadable"),
        (data_uri(b"\xabKTX 20\xbb\r\n\x1a\n"), "texture-unreadable"),
    ] {
        let mut file = Gltf::skinned();
        file.texture(&uri);
        let rig = file.load();
        assert_eq!((codes(&rig), rig.materials()[0].base_color_texture), (vec![code], None));
    }
}

#[test]
fn a_model_that_is_wholly_transparent_is_revealed() {
    for mode in ["MASK", "BLEND"] {
        let mut file = Gltf::skinned();
        let clear = json!({"baseColorFactor": [0.5, 0.5, 0.5, 0]});
        file.push("materials", json!({"alphaMode": mode, "pbrMetallicRoughness": clear}));
        file.primitive()["material"] = 0.into();
        let rig = file.load();
        let material = &rig.materials()[0];
        assert_eq!(codes(&rig), ["materials-invisible"]);
        assert_eq!(material.base_color, Vec4::new(0.5, 0.5, 0.5, 1.0));
        assert_eq!(material.alpha, AlphaMode::Opaque);

        // Beside a mesh that shows, it may be meant.
        let mesh = file.push("meshes", json!({"primitives": [{"attributes": {"POSITION": 0}}]}));
        file.show(json!({"mesh": mesh}));
        let rig = file.load();
        assert_eq!((rig.materials()[0].base_color.w, rig.warnings()), (0.0, &[][..]));
    }
}
