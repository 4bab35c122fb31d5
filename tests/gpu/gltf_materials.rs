//! What glTF files ask for, drawn.

use serde_json::{Value, json};
use throng::glam::{Vec3, Vec4};
use throng::*;

use crate::gltf_file::{F32, Gltf, U16, U32, data_uri};
use crate::panel::*;
use crate::studio::*;

/// A [`sheet`] for each height and material, on the joint `tip`.
fn sheets(each: &[(f32, Value)]) -> Gltf {
    let (mut file, mut primitives) = (Gltf::skinned(), Vec::new());
    for (z, material) in each {
        let Mesh { positions, normals, uvs, indices, .. } = sheet(*z);
        file.attribute::<f32, 3>("POSITION", F32, bytemuck::cast_slice(&positions));
        file.attribute::<f32, 3>("NORMAL", F32, bytemuck::cast_slice(&normals));
        file.attribute::<f32, 2>("TEXCOORD_0", F32, bytemuck::cast_slice(&uvs));
        file.attribute("JOINTS_0", U16, &vec![[1_u16, 0, 0, 0]; uvs.len()]);
        file.attribute("WEIGHTS_0", F32, &vec![[1.0_f32, 0.0, 0.0, 0.0]; uvs.len()]);
        let indices = file.accessor::<u32, 1>(U32, bytemuck::cast_slice(&indices));
        let material = file.push("materials", material.clone());
        let attributes = file.primitive()["attributes"].clone();
        primitives
            .push(json!({"attributes": attributes, "indices": indices, "material": material}));
    }
    file.json["meshes"][0]["primitives"] = primitives.into();
    file
}

fn matt(color: Vec3) -> Value {
    let color = color.extend(1.0).to_array();
    json!({"pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": 0}})
}

#[test]
fn a_solid_material_that_is_marked_blended_is_drawn_in_the_opaque_phase() {
    let mut material = matt(Vec3::X);
    material["alphaMode"] = "BLEND".into();
    let rig = sheets(&[(0.0, material)]).load();
    // A blended one would fade with its tint.
    for shot in every_way(&rig, &even_light(), |own| own.with_tint(Vec4::ONE.with_w(0.5))) {
        shot.expect(0.0, 0.0, Vec3::X + SHEEN);
    }
}

#[test]
fn what_is_behind_a_transmissive_material_shows() {
    let mut lens = matt(Vec3::ONE);
    lens["extensions"] = json!({"KHR_materials_transmission": {"transmissionFactor": 1}});
    let rig = sheets(&[(0.1, lens), (0.0, matt(Vec3::X))]).load();
    expect_every_way(&rig, &even_light(), 0.0, Vec3::X.lerp(Vec3::ONE, 0.04) + SHEEN);
}

#[test]
fn basis_and_dds_pictures_are_drawn() {
    // Its top left quarter is this red.
    let (basis, red) =
        (include_bytes!("../import/fixtures/quarters_uastc.ktx2"), [220, 40, 40, 255]);
    let (mut blocks, format, size) = (Vec::new(), dds::Format::BC3_UNORM, dds::Size::new(4, 4));
    let header = dds::header::Header::new_image(4, 4, format);
    let (mut encoder, pixels) =
        (dds::Encoder::new(&mut blocks, format, &header).unwrap(), red.repeat(16));
    encoder
        .write_surface(dds::ImageView::new(&pixels, size, dds::ColorFormat::RGBA_U8).unwrap())
        .unwrap();
    encoder.finish().unwrap();

    for (extension, picture) in [("KHR_texture_basisu", &basis[..]), ("MSFT_texture_dds", &blocks)]
    {
        let mut material = matt(Vec3::ONE);
        let corner = json!({"KHR_texture_transform": {"offset": [0.1, 0.1], "scale": [0.3, 0.3]}});
        material["pbrMetallicRoughness"]["baseColorTexture"] =
            json!({"index": 0, "extensions": corner});
        let mut file = sheets(&[(0.0, material)]);
        file.json["images"] = json!([{"uri": data_uri(picture)}]);
        file.json["textures"] = json!([{"extensions": {extension: {"source": 0}}}]);
        expect_every_way(&file.load(), &even_light(), 0.0, Vec3::new(0.716, 0.021, 0.021) + SHEEN);
    }
}

#[test]
fn a_morph_that_brings_no_normals_turns_them() {
    let mut file = sheets(&[(0.0, matt(Vec3::ONE))]);
    let offsets = Vec::from_iter(sheet(0.0).positions.iter().map(|at| [0.0, 0.0, -at.x]));
    let target = file.accessor(F32, &offsets);
    file.primitive()["targets"] = json!([{"POSITION": target}]);
    file.json["meshes"][0]["weights"] = json!([1]);
    expect_every_way(&file.load(), &sun_from(Vec3::X), 0.0, LEANING);
}

#[test]
fn a_clip_whose_joints_have_a_prefix_moves_the_character() {
    let builder =
        |file: &Gltf| RigBuilder::from_bytes("a.glb", &file.glb(), &LoadOptions::default());
    let mut clips = Gltf::skinned();
    clips.json["nodes"][0]["name"] = "mixamorig_Root".into();
    clips.json["nodes"][1]["name"] = "mixamorig_Tip".into();
    clips.clip((1, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0; 3], [2.0, 0.0, 0.0]]);
    let mut model = builder(&sheets(&[(0.0, matt(Vec3::X))])).unwrap();
    model.add_clips_from(&builder(&clips).unwrap(), |name| Some(name.into())).unwrap();
    for shot in every_way(&model.build().unwrap(), &even_light(), |own| own.with_layers(slid(0.5)))
    {
        shot.expect(1.5, 0.0, Vec3::X + SHEEN);
        shot.expect(-0.5, 0.0, Vec3::ZERO);
    }
}
