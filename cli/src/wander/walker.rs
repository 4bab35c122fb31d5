//! One character's comings and goings.

use std::f32::consts::PI;

use fastrand::Rng;
use throng::ecs::{Facing, Position};
use throng::glam::{Quat, Vec2, Vec3, vec2, vec3};
use throng::{Animator, Playback};

use super::gait::{Gait, Gaits};

/// Seconds that a change of clip takes, and the change of speed with it.
const FADE: f32 = 0.35;
/// Further from home than this many metres, a character turns back.
const LEASH: f32 = 4.0;

pub struct Walker {
    kind: u32,
    rng: Rng,
    home: Vec2,
    /// Along X and Z, as are all its vectors.
    place: Vec2,
    /// The cosine and sine of half its yaw, as a quaternion has them.
    half_turn: Vec2,
    /// Radians a second.
    turn_rate: f32,
    /// Metres in a model unit, along the ground.
    scale: f32,
    /// A multiple of its clips' own speed.
    pace: f32,
    /// In its own axes, before and after the latest change of clip.
    velocities: [Vec2; 2],
    /// Seconds since that change, and from it to the next.
    elapsed: f32,
    duration: f32,
}

impl Walker {
    pub fn new(kind: usize, home: Vec2, scale: Vec3, mut rng: Rng) -> Self {
        Self {
            kind: kind as u32,
            home,
            place: home + vec2(rng.f32(), rng.f32()) - 0.5,
            half_turn: Vec2::from_angle(PI * rng.f32()),
            turn_rate: 0.0,
            scale: scale.z,
            pace: 0.85 + 0.25 * rng.f32(),
            velocities: [Vec2::ZERO; 2],
            elapsed: 0.0,
            duration: 0.0,
            rng,
        }
    }

    pub fn kind(&self) -> usize {
        self.kind as usize
    }

    pub fn set_scale(&mut self, scale: Vec3) {
        self.scale = scale.z;
    }

    pub fn placement(&self) -> (Position, Facing) {
        let rotation = Quat::from_xyzw(0.0, self.half_turn.y, 0.0, self.half_turn.x);
        (Position(vec3(self.place.x, 0.0, self.place.y)), Facing(rotation))
    }

    /// Puts it in the middle of something, so that a new crowd does not move as one.
    pub fn start(&mut self, gaits: &Gaits, animator: &mut Animator) {
        let gait = self.decide(gaits);
        let time = f64::from(gait.duration * self.rng.f32());
        animator.play(Playback::looping(gait.clip).with_speed(self.pace).at_time(time));
        self.elapsed = FADE + (self.duration - FADE) * self.rng.f32();
    }

    #[inline]
    pub fn step(&mut self, gaits: &Gaits, seconds: f32, animator: &mut Animator) {
        if self.elapsed >= self.duration {
            let gait = self.decide(gaits);
            animator.play(Playback::looping(gait.clip).with_speed(self.pace).with_fade(FADE));
        }
        self.elapsed += seconds;
        // For so small an angle, the tangent will do.
        let turn = vec2(1.0, self.turn_rate * seconds / 2.0);
        self.half_turn = self.half_turn.rotate(turn).normalize();
        let [from, to] = self.velocities;
        self.place += self.in_world(from.lerp(to, (self.elapsed / FADE).min(1.0))) * seconds;
    }

    /// Chooses what to do next, and for how long.
    fn decide(&mut self, gaits: &Gaits) -> Gait {
        let (gait, seconds) = match self.rng.u8(..100) {
            0..62 => (gaits.walk, 3.0 + 4.0 * self.rng.f32()),
            62..70 => (gaits.run, 2.0 + self.rng.f32()),
            70..90 => (gaits.idle, 2.0 + 4.0 * self.rng.f32()),
            _ => (gaits.wave, gaits.wave.duration.clamp(2.0, 6.0)),
        };
        let velocity = gait.velocity * self.scale * self.pace;
        (self.velocities, self.elapsed, self.duration) =
            ([self.velocities[1], velocity], 0.0, seconds);

        let homewards = self.home - self.place;
        let turn = match self.in_world(velocity).try_normalize() {
            None => 0.0,
            // An arc ends up half its turn off the heading that it started on.
            Some(heading) if homewards.length() > LEASH => 1.5 * homewards.angle_to(heading),
            Some(_) => (self.rng.f32() - 0.5) * PI,
        };
        self.turn_rate = turn / seconds;
        gait
    }

    /// A yaw takes Z towards X, which is clockwise for `Vec2`.
    fn in_world(&self, own: Vec2) -> Vec2 {
        let clockwise = vec2(self.half_turn.x, -self.half_turn.y);
        clockwise.rotate(clockwise).rotate(own)
    }
}
