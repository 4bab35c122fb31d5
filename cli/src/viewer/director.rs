//! Where a recording is seen from.

use throng::glam::{EulerRot, Vec2, Vec3};
use throng::replay::{Camera, Lens};
use throng::sdl3::event::Event;
use throng::{Aabb, CharacterState};

use super::cast::{Ball, Cast};
use crate::window::Orbit;

/// Of the distance that is left after one notch of the wheel.
const ZOOM_STEP: f32 = 0.85;
const NEAREST: f32 = 0.1;
const FURTHEST: f32 = 1e6;
/// An orthographic camera is drawn as a long lens, this many picture heights away.
const LONG_LENS: f32 = 100.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// The game's own camera; in frames without one, the same as fit.
    #[default]
    Recorded,
    #[value(skip)]
    Free,
    /// Keeps everybody in view.
    Fit,
    #[value(skip)]
    Follow,
}

/// Until the user takes hold of it, its shot depends on nothing but the frame in hand. That is why
/// an exported range has the same pictures as the whole.
pub struct Director {
    mode: Mode,
    /// The free camera. Fitting and following take its angles.
    held: Orbit,
    followed: Option<u64>,
    /// How far behind it follows, in the character's radii.
    leash: f32,
}

impl Director {
    pub fn new(mode: Mode, followed: Option<u64>) -> Self {
        let mode = if followed.is_some() { Mode::Follow } else { mode };
        Self { mode, held: Orbit::new(Vec3::Y, 10.0, 0.45), followed, leash: 5.0 }
    }

    pub fn shot(&self, cast: &Cast, size: [u32; 2]) -> Orbit {
        let wanted = match self.mode {
            Mode::Recorded => cast.camera.and_then(|camera| recorded(camera, cast)),
            Mode::Free => Some(self.held),
            Mode::Fit => None,
            Mode::Follow => self.subject(cast).map(|ball| Orbit {
                target: ball.center,
                distance: (self.leash * ball.radius).clamp(NEAREST, FURTHEST),
                ..self.level()
            }),
        };
        wanted.unwrap_or_else(|| fit(self.level(), balls(cast), size))
    }

    /// The id that it is asked to follow, if that character is not in the frame.
    pub fn missing(&self, cast: &Cast) -> Option<u64> {
        self.followed.filter(|_| self.mode == Mode::Follow && self.subject(cast).is_none())
    }

    pub fn describe(&self, cast: &Cast) -> String {
        match (self.mode, self.followed) {
            (Mode::Follow, Some(id)) if self.subject(cast).is_some() => format!("following {id}"),
            (Mode::Follow, Some(id)) => format!("waiting for {id}"),
            (Mode::Recorded, _) if cast.camera.is_some() => "recorded camera".to_owned(),
            (Mode::Free, _) => "free camera".to_owned(),
            _ => "fit camera".to_owned(),
        }
    }

    /// The free camera starts where the last one was. With nobody chosen yet, it follows whoever
    /// is nearest the middle.
    pub fn switch(&mut self, mode: Mode, cast: &Cast, size: [u32; 2]) {
        let shot = self.shot(cast, size);
        if mode == Mode::Free {
            self.held = shot;
        } else if mode == Mode::Follow && self.subject(cast).is_none() {
            let gap = |state: &&CharacterState| state.position().distance(shot.target);
            let seen = cast.own().iter().filter(|state| cast.ball(state).is_some());
            self.followed = seen.min_by(|a, b| gap(a).total_cmp(&gap(b))).map(CharacterState::id);
        }
        self.mode = mode;
    }

    /// Follows the character under a pixel. A ghost stands for its namesake.
    pub fn pick(&mut self, pixel: Vec2, cast: &Cast, size: [u32; 2]) {
        if let Some(hit) = cast.frame.pick(&cast.rigs, self.shot(cast, size).view(size).ray(pixel))
            && cast.own().iter().any(|state| state.id() == hit.id)
        {
            (self.mode, self.followed) = (Mode::Follow, Some(hit.id));
        }
    }

    /// Follows the character with the next id.
    pub fn follow_next(&mut self, cast: &Cast) {
        let ids = cast.own().iter().filter(|state| cast.ball(state).is_some()).map(|s| s.id());
        let next = ids.clone().filter(|&id| Some(id) > self.followed).min().or(ids.min());
        (self.mode, self.followed) = (Mode::Follow, next);
    }

    /// Takes a drag with the left button.
    pub fn turn(&mut self, drag: &Event, cast: &Cast, size: [u32; 2]) {
        if self.mode == Mode::Recorded && cast.camera.is_some() {
            self.switch(Mode::Free, cast, size);
        }
        self.held.handle(drag);
    }

    /// Carries what is under one pixel to another.
    pub fn pan(&mut self, [from, to]: [Vec2; 2], cast: &Cast, size: [u32; 2]) {
        self.switch(Mode::Free, cast, size);
        self.held.target += grip(&self.held, from, size) - grip(&self.held, to, size);
    }

    /// What is under `pixel` stays there, unless a character is followed.
    pub fn zoom(&mut self, notches: f32, pixel: Vec2, cast: &Cast, size: [u32; 2]) {
        let factor = ZOOM_STEP.powf(notches);
        if self.mode == Mode::Follow && self.subject(cast).is_some() {
            self.leash = (self.leash * factor).clamp(1.0, 1000.0);
        } else {
            self.switch(Mode::Free, cast, size);
            self.held = zoomed(self.held, factor, pixel, size);
        }
    }

    fn subject(&self, cast: &Cast) -> Option<Ball> {
        cast.ball(cast.own().iter().find(|state| Some(state.id()) == self.followed)?)
    }

    /// The user's angles, without the lens and lean of a recorded camera.
    fn level(&self) -> Orbit {
        Orbit { yaw: self.held.yaw, ..Orbit::new(Vec3::Y, 10.0, self.held.pitch.max(0.0)) }
    }
}

fn balls(cast: &Cast) -> impl Iterator<Item = Ball> + Clone {
    cast.frame.characters().iter().filter_map(|state| cast.ball(state))
}

/// The game's camera, circling a point as far ahead as the crowd. `None` if it is nonsense.
fn recorded(camera: Camera, cast: &Cast) -> Option<Orbit> {
    let rotation = camera.rotation.normalize();
    let (yaw, rise, roll) = rotation.to_euler(EulerRot::YXZ);
    let forward = rotation * Vec3::NEG_Z;
    let middle = Aabb::around(balls(cast).map(|ball| ball.center)).center();
    let ahead = (middle - camera.position).dot(forward).max(1.0);
    let (distance, field_of_view) = match camera.lens {
        Lens::Perspective(angle) => (ahead, angle),
        Lens::Orthographic(height) => (LONG_LENS * height, 2.0 * (0.5 / LONG_LENS).atan()),
        _ => return None,
    };
    let target = camera.position + forward * ahead;
    let is_sound = target.is_finite()
        && (1e-3..FURTHEST).contains(&distance)
        && (1e-4..3.1).contains(&field_of_view);
    is_sound.then_some(Orbit { target, distance, yaw, pitch: -rise, roll, field_of_view })
}

/// Moves a camera, without turning it, to the nearest place from which it sees every ball.
fn fit(camera: Orbit, balls: impl Iterator<Item = Ball> + Clone, size: [u32; 2]) -> Orbit {
    /// Of the picture's width and height. The rest is left for limbs and the overlay.
    const FILLED: f32 = 0.85;
    let middle = Aabb::around(balls.clone().map(|ball| ball.center)).center();
    let (to_camera, spread) = (camera.rotation().inverse(), FILLED * camera.spread(size));

    // Each side of the frustum closes in until it touches a ball. The eye is where they meet.
    let slant = (1.0 + spread * spread).map(f32::sqrt);
    let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    for ball in balls {
        let at = to_camera * (ball.center - middle);
        let reach = at.z * spread + ball.radius * slant;
        (low, high) = (low.min(at.truncate() - reach), high.max(at.truncate() + reach));
    }
    let target = middle + camera.rotation() * low.midpoint(high).extend(0.0);
    let distance = ((high - low) / (2.0 * spread)).max_element().clamp(NEAREST, FURTHEST);
    if target.is_finite() { Orbit { target, distance, ..camera } } else { camera }
}

/// The point under a pixel that is level with the camera's target, or in the sky a distant one.
fn grip(camera: &Orbit, pixel: Vec2, size: [u32; 2]) -> Vec3 {
    let ray = camera.view(size).ray(pixel);
    let (reach, far) =
        ((camera.target - ray.origin()).y / ray.direction().y, 4.0 * camera.distance);
    ray.at(if reach > 0.0 { reach.min(far) } else { far }).with_y(camera.target.y)
}

fn zoomed(camera: Orbit, factor: f32, pixel: Vec2, size: [u32; 2]) -> Orbit {
    let distance = (camera.distance * factor).clamp(NEAREST, FURTHEST);
    let target = grip(&camera, pixel, size).lerp(camera.target, distance / camera.distance);
    Orbit { target, distance, ..camera }
}

#[cfg(test)]
mod tests {
    use throng::glam::{vec2, vec3};

    use super::*;

    #[test]
    fn a_fit_holds_everybody_and_wastes_little() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let size = [rng.u32(200..2000), 700];
            let camera =
                Orbit { yaw: 7.0 * rng.f32(), ..Orbit::new(Vec3::Y, 1.0, 1.5 * rng.f32()) };
            let spot = |_| vec3(500.0 + 90.0 * rng.f32(), 1.0, 40.0 * rng.f32());
            let spots: Vec<Vec3> = (0..20).map(spot).collect();
            let balls = spots.iter().map(|&center| Ball { center, radius: 0.5 });
            let to_clip = fit(camera, balls, size).view(size).view_projection();
            let outward =
                |&spot: &Vec3| to_clip.project_point3(spot).truncate().abs().max_element();
            let outermost = spots.iter().map(outward).fold(0.0, f32::max);
            assert!((0.6..0.85).contains(&outermost), "{outermost}");
        }
        let camera = Orbit::new(Vec3::Y, 10.0, 0.4);
        assert_eq!(fit(camera, std::iter::empty(), [4, 3]), camera);
    }

    #[test]
    fn zooming_keeps_what_is_under_the_cursor() {
        let (size, pixel) = ([800, 600], vec2(650.0, 420.0));
        let camera = Orbit { yaw: 1.0, ..Orbit::new(vec3(5.0, 1.0, -3.0), 20.0, 0.5) };
        for factor in [0.3, 4.0] {
            let moved = zoomed(camera, factor, pixel, size);
            assert!(grip(&moved, pixel, size).distance(grip(&camera, pixel, size)) < 1e-3);
            assert_eq!(moved.distance, 20.0 * factor);
        }
    }
}
