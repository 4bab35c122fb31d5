//! What surfaces look like: light, textures and appearances.

use anyhow::Result;
use fastrand::Rng;
use throng::glam::{Quat, Vec3};
use throng::sdl3::gpu::TextureFormat;
use throng::sdl3_sys::gpu::*;
use throng::*;

use crate::doctor::context::Context;
use crate::doctor::fixtures::*;
use crate::doctor::renderer::Setup;
use crate::rigs;

pub fn lighting(context: &mut Context) -> Result<()> {
    let mut rigs = Rigs::new();
    let rig = rigs.add(mannequin()?);
    let mut frame = grid(&rigs, rig, 3, 1.1);
    let states = frame.characters_mut();
    states[6] = states[6].with_highlighted(true);
    states[7] = states[7].with_scale(Vec3::new(-1.0, 1.0, 1.0));
    let fog = Some((Vec3::new(0.5, 0.2, 0.6), 0.15));
    // The hardware encodes the second, and the shader the third.
    for (case, format, fog) in [
        ("half floats", TextureFormat::R16g16b16a16Float, None),
        ("sRGB with fog", TextureFormat::R8g8b8a8UnormSrgb, fog),
        ("BGRA", TextureFormat::B8g8r8a8Unorm, None),
    ] {
        let setup = Setup { format, fog, ..Setup::new(camera(Vec3::new(1.5, 2.2, 3.8), false)) };
        context.compare_both(case, &rigs, &frame, &setup)?;
    }
    Ok(())
}

pub fn textures(context: &mut Context) -> Result<()> {
    compare_cards(context, |rig| rig)
}

pub fn compressed_textures(context: &mut Context) -> Result<()> {
    let (device, format) = (context.gpu.device().raw(), SDL_GPU_TEXTUREFORMAT_BC7_RGBA_UNORM_SRGB);
    let (kind, usage) = (SDL_GPU_TEXTURETYPE_2D, SDL_GPU_TEXTUREUSAGE_SAMPLER);
    // SAFETY: the device is live.
    if !unsafe { SDL_GPUTextureSupportsFormat(device, format, kind, usage) } {
        context.note("the adapter lacks BC7, so textures are decoded for it");
    }
    compare_cards(context, |rig| rig.compress_textures_over(0))
}

/// Four cards: a magnified texture, a minified one, an alpha mask, and the other maps.
fn compare_cards(context: &mut Context, finish: fn(Rig) -> Rig) -> Result<()> {
    const FINE: u32 = 256;
    let magnified = card(|builder, material| {
        let texel = |x, y| [x * 16, 60 + (x / 4 + y / 4) % 2 * 150, y * 16, 255];
        material.base_color_texture = paint(builder, 16, texel);
    })?;
    let minified = card(|builder, material| {
        // Without mipmaps, a pixel would land on one stripe or another.
        let texel = |x, y| [[255, 0, 0, 0][x as usize % 4], x / 2, y / 2, 255];
        material.base_color_texture = paint(builder, FINE, texel);
    })?;
    let mapped = card(|builder, material| {
        material.normal_texture = paint(builder, 16, |x, y| [68 + x * 8, 68 + y * 8, 230, 255]);
        material.metallic_roughness_texture = paint(builder, 16, |_, y| [255, 200, y * 16, 255]);
        material.emissive_texture = paint(builder, 16, |x, _| [x * 10, 0, 40, 255]);
        (material.metallic, material.emissive) = (1.0, Vec3::splat(0.5));
    })?;
    // The small one shows three quarters of its texture at eight texels to a pixel. That is past
    // its last mipmap, so the adapter's way of rounding a level does not matter.
    let small = 0.75 * FINE as f32 / 8.0 / PIXELS_PER_METRE;
    let cards = [
        (magnified, 2.4, 0.2),
        (minified, small, 0.0),
        (masked_card()?, 2.4, -0.3),
        (mapped, 2.4, 0.1),
    ];
    let (mut rigs, mut frame) = (Rigs::new(), Frame::new());
    for (index, (rig, size, roll)) in (0..).zip(cards) {
        let place = Vec3::new((index % 2) as f32 * 4.0 - 2.0, 1.5 - (index / 2) as f32 * 3.0, 0.0);
        let state = CharacterState::new(index, rigs.add(finish(rig))).with_position(place);
        frame.push(state.with_scale(Vec3::splat(size)).with_rotation(Quat::from_rotation_z(roll)));
    }
    context.compare_both("cards", &rigs, &frame, &Setup::new(front()))
}

pub fn appearances(context: &mut Context) -> Result<()> {
    let mut builder = RigBuilder::new("dressed");
    let root = builder.add_joint("root", None, Transform::IDENTITY);
    for (name, [x, y]) in
        [("body", [0.0, 0.0]), ("left", [-1.1, 0.0]), ("right", [1.1, 0.0]), ("hat", [0.0, 1.1])]
    {
        builder.attach_mesh(square(name, Vec3::new(x, y, 0.0)), root);
    }
    for (slot, mesh) in [("hand", "left"), ("hand", "right"), ("head", "hat")] {
        builder.add_part(slot, mesh, [mesh], 1.0);
    }
    builder.add_empty_choice("head", 1.0);
    for mesh in ["body", "hat"] {
        let color = builder.add_color(mesh, [(Vec3::X, Vec3::Y), (Vec3::Z, Vec3::ONE)]);
        builder.color_mesh(mesh, color);
    }
    let mut rigs = Rigs::new();
    let rig = rigs.add(rigs::build(builder, false)?);
    let mut frame = scattered(rig, 40, 0.4, &mut Rng::with_seed(6));
    for index in 1..frame.len() {
        frame.set_appearance(index, rigs[rig].random_appearance(index as u64));
    }
    context.compare_both("parts and colours", &rigs, &frame, &Setup::new(front()))
}
