//! What a host's passes add: shadows, blending and multisampling.

use std::f32::consts::FRAC_PI_2;

use anyhow::Result;
use fastrand::Rng;
use throng::glam::camera::rh::{proj::directx::orthographic, view::look_at_mat4};
use throng::glam::{Quat, Vec3};
use throng::*;

use crate::doctor::context::Context;
use crate::doctor::fixtures::*;
use crate::doctor::renderer::Setup;

pub fn shadows(context: &mut Context) -> Result<()> {
    let mut rigs = Rigs::new();
    let (person, card) = (rigs.add(mannequin()?), rigs.add(plain_card()?));
    let mut frame = grid(&rigs, person, 3, 1.6);
    let ground = CharacterState::new(u64::MAX, card).with_scale(Vec3::splat(6.0));
    frame.push(ground.with_rotation(Quat::from_rotation_x(-FRAC_PI_2)));
    let fence = CharacterState::new(u64::MAX - 1, rigs.add(masked_card()?));
    frame.push(fence.with_position(Vec3::new(0.8, 0.9, 2.7)).with_scale(Vec3::splat(1.6)));
    let mut setup = Setup::new(camera(Vec3::new(-2.0, 4.5, 5.0), false));
    let sun = look_at_mat4(setup.look.sun_direction.normalize() * 10.0, Vec3::ZERO, Vec3::Y);
    let cascade =
        |half: f32| View::new(sun, orthographic(-half, half, -half, half, 0.0, 20.0), [256; 2]);
    setup.cascades = vec![cascade(1.5), cascade(4.0)];
    context.compare_both("two cascades", &rigs, &frame, &setup)
}

pub fn blending(context: &mut Context) -> Result<()> {
    // One rig at a time, since each `SkinnedRenderer` sorts only its own.
    let glass =
        card(|_, material| (material.alpha, material.base_color.w) = (AlphaMode::Blend, 0.6));
    let (mut rigs, rng) = (Rigs::new(), &mut Rng::with_seed(9));
    for (case, rig, has_ghosts) in [("glass", glass?, false), ("ghosts", plain_card()?, true)] {
        let mut frame = scattered(rigs.add(rig), 40, 1.5, rng);
        for (index, state) in frame.characters_mut().iter_mut().enumerate() {
            let tint = state.tint().with_w(0.5 + 0.5 * rng.f32());
            *state = state.with_tint(tint).with_ghost(has_ghosts && index % 3 != 0);
        }
        context.compare_both(case, &rigs, &frame, &Setup::new(front()))?;
    }
    Ok(())
}

pub fn msaa(context: &mut Context) -> Result<()> {
    let mut rigs = Rigs::new();
    // Each is of one colour, so it does not matter where in a pixel the adapter shades it.
    let frame = scattered(rigs.add(plain_card()?), 150, 0.25, &mut Rng::with_seed(10));
    for samples in [2, 4, 8] {
        let setup = Setup { samples, ..Setup::new(front()) };
        if context.can_draw(&setup)? {
            context.compare_both(&format!("{samples} samples"), &rigs, &frame, &setup)?;
        }
    }
    Ok(())
}
