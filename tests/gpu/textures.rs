//! Textures at a distance, and compressed ones.

use throng::glam::{Vec3, Vec4};
use throng::*;

use crate::panel::*;
use crate::studio::*;

const BLUE: [u8; 4] = [0, 0, 255, 255];

#[test]
fn a_picture_of_any_shape_shows_its_mean_from_afar() {
    for size in [[1024, 1], [2, 700], [333, 131]] {
        let rig = panel(|builder, material, _| {
            material.base_color_texture =
                paint(builder, size, |x, y| [255 * ((x + y) % 2) as u8, 0, 255, 255]);
        });
        expect_every_way(&rig, &even_light(), 0.1, Vec3::new(0.5, 0.0, 1.0) + SHEEN);
    }
}

#[test]
fn a_tiled_picture_has_mipmaps_to_its_last_texel_in_any_texture_set() {
    let rig = panel(|builder, material, mesh| {
        let [own, other] =
            [(); 2].map(|()| paint(builder, [16; 2], |x, _| [255 * (x / 8) as u8; 4]));
        (material.name, material.base_color_texture) = ("cloth".into(), own);
        builder.add_texture_set("other", [("cloth", other.unwrap())], 1.0);
        mesh.uvs.iter_mut().for_each(|uv| *uv *= 101.3);
    });
    let (mut studio, plain) =
        (Studio::with(options(|options| options.level_error = 0.0)), rig.appearance());
    let mut frame = Frame::from_iter([studio.add(rig)]);
    for (set, poses) in [0, 1].into_iter().flat_map(|set| BOTH.map(|poses| (set, poses))) {
        frame.set_appearance(0, plain.with_texture_set(TextureSetId::new(set)));
        let shot = studio.shoot(poses, &frame, front());
        [-0.4, 0.1, 0.3].into_iter().for_each(|x| shot.expect(x, 0.0, Vec3::splat(0.5 + SHEEN)));
    }
}

/// Blue where `shows`, over red holes.
fn cutout(alpha: AlphaMode, shows: impl Fn(u32, u32) -> bool) -> Rig {
    panel(|builder, material, _| {
        material.alpha = alpha;
        material.base_color_texture =
            paint(builder, [512; 2], |x, y| if shows(x, y) { BLUE } else { [255, 0, 0, 0] });
    })
}

#[test]
fn a_mask_keeps_its_coverage_and_hides_the_colour_under_its_holes() {
    type Pattern = fn(u32, u32) -> bool;
    let patterns: [(Pattern, f32, f32); 3] = [
        (|x, _| x * x * 7 % 101 < 30, 0.3, 0.5),
        (|x, y| x % 8 == 0 || y % 8 == 0, 15.0 / 64.0, 0.3),
        (|x, y| (x + y) % 4 != 0, 0.75, 0.9),
    ];
    for (shows, share, cutoff) in patterns {
        let rig = cutout(AlphaMode::Mask(cutoff), shows);
        for rig in [rig.clone().compress_textures_over(0), rig] {
            for (scale, way, shot) in [1.9, 0.9].into_iter().flat_map(|scale| {
                let shots =
                    every_way(&rig, &even_light(), |own| own.with_scale(Vec3::splat(scale)));
                (0..).zip(shots).map(move |(way, shot)| (scale, way, shot))
            }) {
                let covered = shot.covered() as f32 / (32.0 * scale).powi(2);
                assert!(
                    (covered - share).abs() < 0.07,
                    "way {way}, {scale}: {covered}, not {share}"
                );
                assert!(shot.pixels.iter().all(|pixel| pixel.x < SHEEN + 0.01));
            }
        }
    }
}

#[test]
fn the_colour_under_holes_does_not_show_from_near_or_when_blended() {
    for (alpha, scale) in
        [(AlphaMode::Mask(0.5), 300.0), (AlphaMode::Blend, 300.0), (AlphaMode::Blend, 1.0)]
    {
        let rig = cutout(alpha, |x, _| x % 2 == 0);
        for shot in every_way(&rig, &even_light(), |own| own.with_scale(Vec3::new(scale, 1.0, 1.0)))
        {
            assert!(shot.covered() > 500 && shot.pixels.iter().all(|pixel| pixel.x < SHEEN + 0.01));
        }
    }
}

#[test]
fn a_compressed_texture_looks_the_same_in_a_quarter_of_the_memory() {
    let rig = panel(|builder, material, _| {
        material.base_color_texture =
            paint(builder, [1028, 516], |x, y| [(x / 5) as u8, (y / 3) as u8, 90, 255]);
        material.base_color = Vec4::splat(0.9);
    });
    let rigs = [rig.clone().compress_textures_over(1028 * 516 - 1), rig];
    let [small, large] = rigs.each_ref().map(|rig| every_way(rig, &even_light(), |own| own));
    assert!(small.iter().zip(&large).all(|(a, b)| a.covered() > 900 && a.differing(b, 0.012) == 0));

    let [small, large] = rigs.map(|rig| {
        let mut studio = Studio::new();
        let frame = Frame::from_iter([studio.add(rig)]);
        studio.shoot(Poses::Gpu, &frame, front());
        studio.stats(Poses::Gpu).gpu_bytes
    });
    let saved = (large - small) as f32 / (1028.0 * 516.0);
    assert!((3.9..4.1).contains(&saved), "{saved} bytes a pixel, with its mipmaps");
}
