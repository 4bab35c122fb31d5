//! Normal, occlusion and emissive maps, each with coordinates of its own.

use serde_json::json;
use throng::glam::{Affine2, Vec2, Vec3};
use throng::*;

use crate::gltf_file::{F32, Gltf, U32};
use crate::panel::*;
use crate::studio::*;

const RIGHT: [u8; 4] = [218, 128, 218, 255];
const UP: [u8; 4] = [128, 218, 218, 255];
/// A white surface that leans 45° towards a grazing sun.
const LEANING: Vec3 = Vec3::splat(0.707 + 0.01);

fn tilted(tilt: [u8; 4], change: impl FnOnce(&mut Material, &mut Mesh)) -> Rig {
    panel(|builder, material, mesh| {
        material.normal_texture = paint(builder, [4; 2], |_, _| tilt);
        change(material, mesh);
    })
}

#[test]
fn a_normal_map_follows_sheared_and_mirrored_coordinates() {
    let sheared =
        |_: &mut Material, mesh: &mut Mesh| mesh.uvs.iter_mut().for_each(|uv| uv.x += uv.y);
    expect_every_way(&tilted(RIGHT, sheared), &sun_from(Vec3::X), 0.0, LEANING);
    expect_every_way(&tilted(UP, sheared), &sun_from(Vec3::Y), 0.0, LEANING);

    let folded = |_: &mut Material, mesh: &mut Mesh| {
        mesh.uvs.iter_mut().for_each(|uv| uv.x = (uv.x - 0.5).abs());
    };
    expect_every_way(&tilted(UP, folded), &sun_from(Vec3::Y), -0.5, LEANING);
    for shot in &every_way(&tilted(RIGHT, folded), &sun_from(Vec3::NEG_X), |own| own)[..2] {
        shot.expect(-0.1, 0.0, LEANING);
        shot.expect(0.1, 0.0, Vec3::ZERO);
    }
}

#[test]
fn occlusion_takes_away_ambient_light_alone() {
    for has_factors in [false, true] {
        let rig = panel(|builder, material, _| {
            material.occlusion_texture = paint(builder, [8, 2], |_, _| [0, 9, 9, 255]);
            material.occlusion_strength = 0.75;
            if has_factors {
                material.metallic = 1.0;
                material.metallic_roughness_texture =
                    paint(builder, [2, 8], |_, _| [99, 255, 0, 255]);
            }
        });
        for (look, light) in [(even_light(), 0.25 * (1.0 + SHEEN)), (sun_from(Vec3::Z), 1.01)] {
            for shot in &every_way(&rig, &look, |own| own)[..2] {
                shot.expect(0.0, 0.0, Vec3::splat(light));
            }
        }
        // A level without textures keeps what it takes away under the usual light.
        let [full, _, coarse] =
            every_way(&rig, &Look::default(), |own| own).map(|shot| shot.at(0.0, 0.0));
        assert!(full.abs_diff_eq(coarse, 0.06), "{coarse} for {full}");
    }
}

#[test]
fn an_unlit_material_shows_its_colour_in_any_light() {
    let color = Vec3::new(0.8, 0.4, 0.1);
    let rig =
        panel(|_, material, _| (material.unlit, material.base_color) = (true, color.extend(1.0)));
    for look in [sun_from(Vec3::NEG_Z), Look::default()] {
        expect_every_way(&rig, &look, 0.0, color);
    }
}

/// Glows green where U is past a half.
fn glowing(change: impl FnOnce(&mut TextureMapping, &mut Mesh)) -> Rig {
    panel(|builder, material, mesh| {
        material.emissive_texture =
            paint(builder, [64, 1], |x, _| [0, 255 * (x / 32) as u8, 0, 255]);
        material.emissive = Vec3::ONE;
        change(&mut material.emissive_mapping, mesh);
    })
}

#[test]
fn a_map_has_a_transform_of_its_own() {
    let rig = glowing(|mapping, _| {
        mapping.transform = Affine2::from_cols(Vec2::ZERO, Vec2::X * 0.2, Vec2::X * 0.6);
    });
    expect_every_way(&rig, &sun_from(Vec3::NEG_Z), -0.5, Vec3::Y);
}

#[test]
fn a_morph_that_brings_no_normals_turns_them() {
    let (mesh, mut file) = (sheet(0.0), Gltf::rigid());
    let rows = |each: &dyn Fn(Vec3) -> Vec3| {
        Vec::from_iter(mesh.positions.iter().map(|&p| each(p).to_array()))
    };
    file.attribute("POSITION", F32, &rows(&|position| position));
    file.attribute("NORMAL", F32, &rows(&|_| Vec3::Z));
    let indices = file.accessor::<u32, 1>(U32, bytemuck::cast_slice(&mesh.indices));
    let target = file.accessor(F32, &rows(&|position| Vec3::NEG_Z * position.x));
    file.primitive()["indices"] = indices.into();
    file.primitive()["targets"] = json!([{"POSITION": target}]);
    file.primitive()["material"] = 0.into();
    file.json["materials"] = json!([{"pbrMetallicRoughness": {"metallicFactor": 0}}]);
    file.json["meshes"][0]["weights"] = json!([1]);
    expect_every_way(&file.load(), &sun_from(Vec3::X), 0.0, LEANING);
}
