//! Materials and targets, against colours worked out by hand.

use throng::glam::camera::rh::{proj::directx, view::look_at_mat4};
use throng::glam::{Mat4, Vec3, Vec4};
use throng::sdl3::gpu::{CompareOp, SampleCount, TextureFormat};
use throng::*;

use crate::studio::*;

/// One row of pixels, unsmoothed.
fn strip(builder: &mut RigBuilder, pixels: &[[u8; 4]]) -> TextureId {
    let mut texture = Texture::new(pixels.len() as u32, 1, pixels.concat());
    texture.nearest = true;
    builder.add_texture(texture)
}

/// One character of a rig, by each renderer.
fn shots(rig: Rig, look: Look, state: impl Fn(CharacterState) -> CharacterState) -> [Shot; 2] {
    let mut studio = Studio::new();
    studio.look = look;
    let frame = Frame::from_iter([state(studio.add(rig))]);
    BOTH.map(|poses| studio.shoot(poses, &frame, front()))
}

#[test]
fn texture_factor_vertex_colour_and_tint_multiply() {
    let rig = card(|builder, material, mesh| {
        // 188 is half, in sRGB.
        material.base_color_texture =
            Some(strip(builder, &[[188, 255, 255, 255], [0, 0, 255, 255]]));
        material.base_color = Vec4::new(1.0, 0.5, 1.0, 1.0);
        mesh.colors = vec![Vec4::new(1.0, 0.5, 1.0, 1.0); 4];
    });
    for shot in shots(rig, even_light(), |state| state.with_tint(Vec4::new(1.0, 1.0, 3.0, 1.0))) {
        shot.expect(-0.25, 0.0, Vec3::new(0.5, 0.25, 3.0) + SHEEN);
        shot.expect(0.25, 0.0, Vec3::new(0.0, 0.0, 3.0) + SHEEN);
    }
}

#[test]
fn team_colour_keeps_to_its_materials_and_its_mask() {
    let red = |state: CharacterState| state.with_tint(Vec4::new(1.0, 0.0, 0.0, 1.0));
    for shot in shots(card(|_, material, _| material.tinting = Tinting::None), even_light(), red) {
        shot.expect(0.0, 0.0, Vec3::ONE + SHEEN);
    }
    let masked = card(|builder, material, _| {
        material.tinting = Tinting::Mask(strip(builder, &[[255; 4], [0; 4]]))
    });
    for shot in shots(masked, even_light(), red) {
        shot.expect(-0.25, 0.0, Vec3::X + SHEEN);
        shot.expect(0.25, 0.0, Vec3::ONE + SHEEN);
    }
}

#[test]
fn metalness_roughness_and_emission_follow_their_maps() {
    let rig = card(|builder, material, _| {
        (material.base_color, material.metallic, material.roughness) =
            (Vec4::new(0.5, 0.25, 0.0, 1.0), 1.0, 0.5);
        material.metallic_roughness_texture =
            Some(strip(builder, &[[0, 255, 0, 255], [0, 255, 255, 255]]));
        (material.emissive, material.emissive_texture) =
            (Vec3::Z * 2.0, Some(strip(builder, &[[188; 4], [0; 4]])));
    });
    // Seen and lit head on, GGX reflects f0 / (4 roughness⁴), which is 4 f0.
    for shot in shots(rig, sun_from(Vec3::Z), |state| state) {
        shot.expect(-0.25, 0.0, Vec3::new(0.5, 0.25, 1.005) + 4.0 * SHEEN);
        shot.expect(0.25, 0.0, Vec3::new(2.0, 1.0, 0.0));
    }
}

#[test]
fn a_normal_map_tilts_right_and_up() {
    let tilted = || {
        card(|builder, material, _| {
            material.normal_texture =
                Some(strip(builder, &[[218, 128, 218, 255], [128, 218, 218, 255]]));
            material.roughness = 1.0;
        })
    };
    // Each half leans 45°. A grazing sun lights the half that leans its way by cos 45°, plus a little gloss.
    for (sun, lit, dark) in [(Vec3::X, -0.25, 0.25), (Vec3::Y, 0.25, -0.25)] {
        for shot in shots(tilted(), sun_from(sun), |state| state) {
            shot.expect(lit, 0.0, Vec3::splat(0.707 + 0.01));
            shot.expect(dark, 0.0, Vec3::ZERO);
        }
    }
}

#[test]
fn a_distant_texture_shows_its_mean() {
    let rig = card(|builder, material, _| {
        let checks = (0..256 * 256)
            .flat_map(|i| if (i + i / 256) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
        let mut texture = Texture::new(256, 256, checks.collect());
        texture.nearest = true;
        material.base_color_texture = Some(builder.add_texture(texture));
    });
    for shot in shots(rig, even_light(), |state| state.with_position(Vec3::splat(0.002))) {
        shot.expect(0.0, 0.0, Vec3::splat(0.5 + SHEEN));
    }
}

#[test]
fn a_mirrored_character_shows_its_outside_rightly_lit() {
    let mut studio = Studio::with(options(|options| options.level_error = 0.0));
    studio.look = Look::default();
    studio.look.sun_direction = Vec3::new(0.0, 1.0, 1.0);
    let one = studio.add(mannequin()).with_layers([Layer::new(ClipId::new(3), 1.0)]);
    let frame = [1.0, -1.0]
        .map(|x| one.with_position(Vec3::new(x, -1.0, 0.0)).with_scale(Vec3::new(x, 1.0, 1.0)));
    let view = camera(Vec3::Z * 4.0, Vec3::ZERO, [128; 2]);
    for poses in BOTH {
        let shot = studio.shoot(poses, &Frame::from_iter(frame), view);
        let pixels = shot.pixels.chunks(128).flat_map(|row| row.iter().rev().copied()).collect();
        let differing = shot.differing(&Shot { pixels, ..shot }, 0.02);
        assert!(shot.covered() > 800 && differing < 10, "{poses:?}: {differing} pixels differ");
    }
}

#[test]
fn back_faces_are_culled_unless_the_material_has_two_sides() {
    let turned = |state: CharacterState| {
        state.with_rotation(glam::Quat::from_rotation_y(std::f32::consts::PI))
    };
    assert_eq!(shots(plain_card(), even_light(), turned).map(|shot| shot.covered()), [0; 2]);
    for shot in
        shots(card(|_, material, _| material.double_sided = true), sun_from(Vec3::Z), turned)
    {
        assert!(shot.at(0.0, 0.0).x > 1.0, "its back is lit as a front would be");
    }
}

#[test]
fn every_kind_of_target_shows_the_same_colour() {
    use TextureFormat::*;
    let mut studio = Studio::new();
    let grey = card(|_, material, _| material.base_color = Vec4::splat(0.25 - SHEEN));
    // The right edge runs through the middle of a pixel.
    let frame = Frame::from_iter([studio.add(grey).with_position(Vec3::X / 32.0)]);
    let formats = [R8g8b8a8UnormSrgb, B8g8r8a8UnormSrgb, B8g8r8a8Unorm, R16g16b16a16Float];
    for (poses, format) in BOTH.into_iter().flat_map(|poses| formats.map(|format| (poses, format)))
    {
        for samples in [SampleCount::NoMultiSampling, SampleCount::MSAA4x] {
            let targets = Targets::new(format, D32Float).with_samples(samples);
            let (mut target, opaque) = (
                studio.target(&front(), targets.clone()),
                studio.pipeline(PipelineDesc::opaque(targets)),
            );
            studio.submit(poses, &frame, &[front()], &mut target, &[(0, &opaque)]);
            let shot = Shot::of(&target);
            shot.expect(0.0, 0.0, Vec3::splat(0.25));
            assert_eq!(
                (shot.at(0.53, 0.0).w - 0.5).abs() < 0.01,
                samples == SampleCount::MSAA4x,
                "{format:?}"
            );
        }
    }
}

#[test]
fn reversed_infinite_and_flipped_projections_draw_the_same() {
    let mut studio = Studio::new();
    studio.look = Look::default();
    let frame = walkers(studio.add(mannequin()), 16);
    let eye = look_at_mat4(Vec3::new(0.3, 2.0, 6.0), Vec3::ZERO, Vec3::Y);
    let usual = directx::perspective(1.0, 1.0, 0.1, 100.0);
    for poses in BOTH {
        let expected = studio.shoot(poses, &frame, View::new(eye, usual, [96; 2]));

        let view = View::new(eye, directx::perspective_infinite_reverse(1.0, 1.0, 0.1), [96; 2]);
        let mut desc = PipelineDesc::opaque(hdr());
        desc.depth_compare = CompareOp::GreaterOrEqual;
        let (mut target, reversed) =
            (studio.target(&view, hdr()).with_reversed_depth(true), studio.pipeline(desc));
        studio.submit(poses, &frame, &[view], &mut target, &[(0, &reversed)]);
        assert!(expected.covered() > 1000 && Shot::of(&target).differing(&expected, 0.01) < 10);

        let flipped = studio.shoot(
            poses,
            &frame,
            View::new(eye, Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)) * usual, [96; 2]),
        );
        let pixels = flipped.pixels.chunks(96).rev().flatten().copied().collect();
        assert!(Shot { pixels, ..flipped }.differing(&expected, 0.02) < 20);
    }
}

#[test]
fn a_sliver_under_multisampling_shows_only_colours_that_it_has() {
    let mut studio = Studio::new();
    let one = studio.add(card(|_, _, mesh| {
        mesh.colors = [0.0, 1.0, 1.0, 0.0].map(|grey| Vec3::splat(grey).extend(1.0)).into();
    }));
    // A fifth of a pixel wide, each at another place within its pixel.
    let sliver = |i: usize| {
        let place = Vec3::X * (i as f32 * 0.13 - 1.5);
        one.with_scale(Vec3::new(0.0125, 1.0, 1.0)).with_position(place)
    };
    let targets = hdr().with_samples(SampleCount::MSAA4x);
    let lit = studio.pipeline(PipelineDesc::opaque(targets.clone()));
    for poses in BOTH {
        let mut target = studio.target(&front(), targets.clone());
        studio.submit(poses, &(0..24).map(sliver).collect(), &[front()], &mut target, &[(0, &lit)]);
        let shot = Shot::of(&target);
        assert!(shot.covered() > 100);
        for pixel in shot.pixels {
            assert!((0.0..=pixel.w * (1.01 + SHEEN)).contains(&pixel.x), "{pixel}");
        }
    }
}
