//! How a member of a population goes on by itself. `shaders/advance.comp` follows the same rules.

use std::f64::consts::PI;

use glam::{DVec3, Quat, Vec3};

use crate::animation::{CharacterState, Layer, MAX_LAYERS};
use crate::rig::Rig;

/// How a member of a [`Population`](crate::Population) goes on from the state that it was given.
/// The default holds still.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Motion {
    pub(crate) velocity: Vec3,
    /// Revolutions a second.
    pub(crate) turn: f32,
    pub(crate) rates: [f32; MAX_LAYERS],
    pub(crate) fades: [f32; MAX_LAYERS],
}

impl Motion {
    /// Past this, a number could overflow on the GPU within a lifetime.
    const LARGEST: f32 = 1e9;

    /// Playing each layer at its clip's own speed. A [looping](Layer::with_looping) layer wraps, and
    /// any other stops at its clip's end.
    #[inline]
    pub const fn playing() -> Self {
        Self { velocity: Vec3::ZERO, turn: 0.0, rates: [1.0; MAX_LAYERS], fades: [0.0; MAX_LAYERS] }
    }

    /// Travelling at this many metres a second, in the world.
    #[inline]
    #[must_use]
    pub const fn with_velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Turning about the world's Y, at this many radians a second. The velocity turns too, so the path
    /// is an arc.
    #[inline]
    #[must_use]
    pub const fn with_turn(self, radians_per_second: f32) -> Self {
        Self { turn: radians_per_second / std::f32::consts::TAU, ..self }
    }

    /// Playing one layer at `rate` times its clip's speed.
    ///
    /// # Panics
    /// If `layer` is not below [`MAX_LAYERS`].
    #[inline]
    #[must_use]
    pub const fn with_rate(mut self, layer: usize, rate: f32) -> Self {
        self.rates[layer] = rate;
        self
    }

    /// Changing one layer's weight by this much a second, until it reaches 0 or 1.
    ///
    /// # Panics
    /// If `layer` is not below [`MAX_LAYERS`].
    #[inline]
    #[must_use]
    pub const fn with_fade(mut self, layer: usize, weight_per_second: f32) -> Self {
        self.fades[layer] = weight_per_second;
        self
    }

    #[inline]
    pub(crate) fn is_sound(&self) -> bool {
        let fours = [self.velocity.extend(self.turn), self.rates.into(), self.fades.into()];
        fours.iter().all(|four| four.abs().cmple(glam::Vec4::splat(Self::LARGEST)).all())
    }

    /// A looping layer's clips a second, and its clip's duration. Both the CPU and the GPU count with
    /// this one number, and so never drift apart.
    #[inline]
    pub(crate) fn frequency(rig: &Rig, layer: &Layer, rate: f32) -> Option<(f32, f32)> {
        let duration = rig.clips()[layer.clip.index()].duration();
        let frequency = rate / duration;
        (layer.is_looping() && rate != 0.0 && frequency.abs() <= Self::LARGEST)
            .then_some((frequency, duration))
    }

    /// What `state`, which fits `rig`, has become after `seconds`; and the motion that goes on from there.
    pub(super) fn after(
        &self,
        rig: &Rig,
        state: &CharacterState,
        seconds: f64,
    ) -> (CharacterState, Self) {
        let (mut state, mut velocity) = (*state, self.velocity);
        let mut travel = velocity.as_dvec3() * seconds;
        if self.turn != 0.0 {
            let turns = f64::from(self.turn) * seconds;
            let (sine, cosine) = (PI * (turns - turns.round())).sin_cos();
            let (DVec3 { x, z, .. }, chord) =
                (velocity.as_dvec3(), sine / (PI * f64::from(self.turn)));
            (travel.x, travel.z) =
                (chord * (cosine * x + sine * z), chord * (cosine * z - sine * x));
            let turn = Quat::from_xyzw(0.0, sine as f32, 0.0, cosine as f32);
            (state.rotation, velocity) = (turn * state.rotation, turn * velocity);
        }
        state.position = (state.position.as_dvec3() + travel).as_vec3();
        let layers = state.layers[..usize::from(state.layer_count)].iter_mut();
        for (layer, (&rate, &fade)) in layers.zip(self.rates.iter().zip(&self.fades)) {
            play(rig, layer, rate, seconds);
            if fade != 0.0 {
                let weight = f64::from(layer.weight) + f64::from(fade) * seconds;
                layer.weight = (weight as f32).clamp(0.0, layer.weight.max(1.0));
            }
        }
        (state, Self { velocity, ..*self })
    }
}

fn play(rig: &Rig, layer: &mut Layer, rate: f32, seconds: f64) {
    let start = f64::from(layer.time);
    if let Some((frequency, duration)) = Motion::frequency(rig, layer, rate) {
        let cycles = start / f64::from(duration) + f64::from(frequency) * seconds;
        layer.time = ((cycles - cycles.floor()) * f64::from(duration)) as f32;
    } else if rate != 0.0 {
        let duration = rig.clips()[layer.clip.index()].duration();
        layer.time = ((start + f64::from(rate) * seconds) as f32).clamp(0.0, duration);
    }
    if rate != 0.0 {
        *layer = layer.with_backwards(rate < 0.0);
    }
}
