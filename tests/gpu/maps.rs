//! Normal, occlusion and emissive maps, each with coordinates of its own.

use std::f32::consts::{FRAC_PI_2, PI};

use throng::glam::{Affine2, Quat, Vec2, Vec3};
use throng::*;

use crate::panel::*;
use crate::studio::*;

const UP: [u8; 4] = [128, 218, 218, 255];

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
fn a_normal_map_follows_the_meshs_own_tangents_as_it_turns_and_mirrors() {
    // They run up the panel, where its coordinates run across it.
    let given = |tilt, side| {
        tilted(tilt, |material, mesh| {
            mesh.tangents = vec![Vec3::Y.extend(side); mesh.positions.len()];
            material.double_sided = true;
        })
    };
    let (quarter, half) = (Quat::from_rotation_z(FRAC_PI_2), Quat::from_rotation_y(PI));
    for (rig, rotation, scale, leans) in [
        (given(RIGHT, 1.0), Quat::IDENTITY, 1.0, Vec3::Y),
        (given(UP, 1.0), Quat::IDENTITY, 1.0, Vec3::NEG_X),
        (given(UP, -1.0), Quat::IDENTITY, 1.0, Vec3::X),
        (given(RIGHT, 1.0), quarter, 1.0, Vec3::NEG_X),
        (given(UP, 1.0), Quat::IDENTITY, -1.0, Vec3::X),
        // From behind, the whole normal is reversed.
        (given(UP, 1.0), half, 1.0, Vec3::NEG_X),
    ] {
        let placed = |own: CharacterState| {
            own.with_rotation(rotation).with_scale(Vec3::new(scale, 1.0, 1.0))
        };
        for shot in every_way(&rig, &sun_from(leans), placed) {
            shot.expect(0.0, 0.0, LEANING);
        }
    }
}

#[test]
fn a_flat_shaded_mesh_takes_its_faces_tangents() {
    let rig = tilted(RIGHT, |_, mesh| {
        mesh.normals.clear();
        mesh.uvs.iter_mut().for_each(|uv| uv.x = uv.y - uv.x);
    });
    expect_every_way(&rig, &sun_from(Vec3::NEG_X), 0.0, LEANING);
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
fn a_map_takes_the_second_coordinates() {
    let rig = glowing(|mapping, mesh| {
        mapping.second_uvs = true;
        mesh.second_uvs = mesh.uvs.iter().map(|&uv| uv * 0.2 + 0.6).collect();
    });
    expect_every_way(&rig, &sun_from(Vec3::NEG_Z), -0.5, Vec3::Y);
}

#[test]
fn a_hosts_shader_gets_tangents_and_second_coordinates_or_else_zero() {
    let shader = include_bytes!("../host/shaders/compiled/tangents.frag.spv");
    let shader = FragmentShader::from_spirv("tangents", shader).unwrap();
    let mapped = tilted(UP, |material, mesh| {
        material.normal_mapping.second_uvs = true;
        mesh.second_uvs = vec![Vec2::splat(0.25); mesh.positions.len()];
        mesh.tangents = vec![Vec3::Y.extend(1.0); mesh.positions.len()];
    });
    let mut studio = Studio::new();
    let [mapped, plain] = [mapped, plain_card()].map(|rig| studio.add(rig));
    let frame = Frame::from_iter([mapped.with_position(Vec3::NEG_X), plain.with_position(Vec3::X)]);
    let own = studio.pipeline(PipelineDesc::opaque(hdr()).with_fragment_shader(shader));
    for poses in BOTH {
        let mut target = studio.target(&front(), hdr());
        studio.submit(poses, &frame, &[front()], &mut target, &[(0, &own)]);
        let shot = Shot::of(&target);
        shot.expect(-1.0, 0.0, Vec3::new(0.0, 1.0, 0.25));
        assert_eq!(shot.at(1.25, 0.25), Vec3::ZERO.extend(1.0));
    }
}
