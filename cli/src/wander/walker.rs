//! One character's comings and goings.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use throng::glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use throng::{CharacterState, Layer, Motion};

use super::gait::{Gait, Gaits};

/// Seconds that a change of clip takes, and the change of speed with it.
const FADE: f32 = 0.35;
/// Further from home than this many metres, a character turns back.
const LEASH: f32 = 4.0;
/// A rig without clips may gain some in a reload, so its characters ask again after so many seconds.
const PATIENCE: f32 = 2.0;

pub struct Walker {
    rng: Rng,
    /// Along X and Z, as are all its vectors.
    home: Vec2,
    /// A multiple of its clips' own speed.
    pace: f32,
    /// In its own axes, once any fade is over.
    velocity: Vec2,
    /// Radians a second.
    turn_rate: f32,
    /// During a fade, the seconds from its end to the next decision.
    after_fade: Option<f32>,
}

/// What a character does until it next needs attention.
pub struct Leg {
    pub state: CharacterState,
    pub motion: Motion,
    pub seconds: f32,
}

impl Walker {
    pub fn new(home: Vec2, mut rng: Rng) -> Self {
        let pace = 0.85 + 0.25 * rng.f32();
        Self { rng, home, pace, velocity: Vec2::ZERO, turn_rate: 0.0, after_fade: None }
    }

    /// Puts it near home and in the middle of something, so that a new crowd does not move as one.
    pub fn start(&mut self, gaits: Option<&Gaits>, state: CharacterState) -> Leg {
        let place = self.home + vec2(self.rng.f32(), self.rng.f32()) - 0.5;
        let facing = Quat::from_rotation_y(TAU * self.rng.f32());
        let state = state.with_position(on_ground(place)).with_rotation(facing);
        let Some(gaits) = gaits else { return self.next(None, state) };
        let (gait, seconds) = self.decide(gaits, &state);
        let layer = Layer::new(gait.clip, gait.duration * self.rng.f32()).with_looping(true);
        let seconds = seconds * self.rng.f32();
        self.leg(state.with_layers([layer]), self.velocity, seconds)
    }

    /// What follows the leg that has brought it to `state`.
    pub fn next(&mut self, gaits: Option<&Gaits>, state: CharacterState) -> Leg {
        let Some(gaits) = gaits else {
            return Leg { state, motion: Motion::default(), seconds: PATIENCE };
        };
        // A reload may have taken its clip away.
        let playing = state.layers().last().map(|layer| layer.with_weight(1.0));
        if let Some(seconds) = self.after_fade.take() {
            // A layer that has faded out would still cost its upload, and a place in recordings.
            return self.leg(state.with_layers(playing), self.velocity, seconds);
        }
        let before = self.velocity;
        let (gait, seconds) = self.decide(gaits, &state);
        let coming = Layer::new(gait.clip, 0.0).with_looping(true);
        let Some(going) = playing.filter(|layer| layer.clip() != gait.clip) else {
            return self.leg(state.with_layers(playing.or(Some(coming))), self.velocity, seconds);
        };
        self.after_fade = Some(seconds - FADE);
        let fading = state.with_layers([going, coming.with_weight(0.0)]);
        // A motion cannot accelerate, and the mean speed covers the same ground.
        let leg = self.leg(fading, before.midpoint(self.velocity), FADE);
        Leg { motion: leg.motion.with_fade(0, -1.0 / FADE).with_fade(1, 1.0 / FADE), ..leg }
    }

    fn leg(&self, state: CharacterState, own_velocity: Vec2, seconds: f32) -> Leg {
        let motion = Motion::default()
            .with_velocity(state.rotation() * on_ground(own_velocity))
            .with_turn(self.turn_rate)
            .with_rate(0, self.pace)
            .with_rate(1, self.pace);
        // Each leg's turn rounds, and a demo may run for days.
        Leg { state: state.with_rotation(state.rotation().normalize()), motion, seconds }
    }

    /// Chooses what to do next, and for how many seconds.
    fn decide(&mut self, gaits: &Gaits, state: &CharacterState) -> (Gait, f32) {
        let (gait, seconds) = match self.rng.u8(..100) {
            0..62 => (gaits.walk, 3.0 + 4.0 * self.rng.f32()),
            62..70 => (gaits.run, 2.0 + self.rng.f32()),
            70..90 => (gaits.idle, 2.0 + 4.0 * self.rng.f32()),
            _ => (gaits.wave, gaits.wave.duration.clamp(2.0, 6.0)),
        };
        self.velocity = gait.velocity * state.scale().z * self.pace;

        let homewards = self.home - state.position().xz();
        let turn = match (state.rotation() * on_ground(self.velocity)).xz().try_normalize() {
            None => 0.0,
            // An arc ends up half its turn off the heading that it started on.
            Some(heading) if homewards.length() > LEASH => 1.5 * homewards.angle_to(heading),
            Some(_) => (self.rng.f32() - 0.5) * PI,
        };
        self.turn_rate = turn / seconds;
        (gait, seconds)
    }
}

fn on_ground(vector: Vec2) -> Vec3 {
    vec3(vector.x, 0.0, vector.y)
}
