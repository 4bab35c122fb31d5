//! Where a recording is seen from.

use throng::glam::{EulerRot, Vec2, Vec3};
use throng::replay::{Camera, Lens};
use throng::{Aabb, CharacterState};

use crate::Orbit;
use crate::frame::{ShownFrame, Sphere};

/// Of the distance that is left after one notch of the wheel.
const ZOOM_STEP: f32 = 0.85;
const NEAREST: f32 = 0.1;
const FURTHEST: f32 = 1e6;
/// An orthographic camera is drawn as a long lens, this many picture heights away.
const LONG_LENS: f32 = 100.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum CameraMode {
    /// The game's own camera; in frames without one, the same as fit.
    #[default]
    Recorded,
    #[cfg_attr(feature = "clap", value(skip))]
    Free,
    /// Keeps everybody in view.
    Fit,
    #[cfg_attr(feature = "clap", value(skip))]
    Follow,
}

/// Until the user takes hold of it, its camera depends on nothing but the frame in hand. That is why
/// an exported range has the same pictures as the whole.
pub struct CameraController {
    mode: CameraMode,
    /// The free camera. Fitting and following take its angles.
    held: Orbit,
    followed: Option<u64>,
    /// How far behind it follows, in the character's radii.
    follow_distance: f32,
}

impl CameraController {
    pub fn new(mode: CameraMode, followed: Option<u64>) -> Self {
        let mode = if followed.is_some() { CameraMode::Follow } else { mode };
        Self { mode, held: Orbit::new(Vec3::Y, 10.0, 0.45), followed, follow_distance: 5.0 }
    }

    pub fn mode(&self) -> CameraMode {
        self.mode
    }

    pub fn followed(&self) -> Option<u64> {
        self.followed.filter(|_| self.mode == CameraMode::Follow)
    }

    /// All that the user has set by hand, for a link. `None` if that is nothing.
    pub fn settings(&self) -> Option<[f32; 9]> {
        let numbers = |Self { held, follow_distance, .. }: &Self| {
            let Orbit { target: Vec3 { x, y, z }, distance, yaw, pitch, roll, field_of_view } =
                *held;
            [x, y, z, distance, yaw, pitch, roll, field_of_view, *follow_distance]
        };
        Some(numbers(self)).filter(|own| *own != numbers(&Self::new(self.mode, None)))
    }

    /// Takes [`settings`](Self::settings) back, unless they are nonsense.
    pub fn restore(&mut self, settings: [f32; 9]) {
        let [x, y, z, distance, yaw, pitch, roll, field_of_view, follow_distance] = settings;
        let held = Orbit { target: Vec3::new(x, y, z), distance, yaw, pitch, roll, field_of_view };
        if settings.iter().all(|number| number.abs() < 1e9) && is_sound(&held) {
            (self.held, self.follow_distance) = (held, follow_distance.clamp(1.0, 1000.0));
        }
    }

    pub fn orbit(&self, shown: &ShownFrame, size: [u32; 2]) -> Orbit {
        let wanted = match self.mode {
            CameraMode::Recorded => shown.camera.and_then(|camera| recorded(camera, shown)),
            CameraMode::Free => Some(self.held),
            CameraMode::Fit => None,
            CameraMode::Follow => self.subject(shown).map(|sphere| Orbit {
                target: sphere.center,
                distance: (self.follow_distance * sphere.radius).clamp(NEAREST, FURTHEST),
                ..self.level()
            }),
        };
        wanted.unwrap_or_else(|| fit(self.level(), spheres(shown), size))
    }

    /// The id that it is asked to follow, if that character is not in the frame.
    pub fn missing(&self, shown: &ShownFrame) -> Option<u64> {
        self.followed.filter(|_| self.mode == CameraMode::Follow && self.subject(shown).is_none())
    }

    pub fn describe(&self, shown: &ShownFrame) -> String {
        match (self.mode, self.followed) {
            (CameraMode::Follow, Some(id)) if self.subject(shown).is_some() => {
                format!("following {id}")
            }
            (CameraMode::Follow, Some(id)) => format!("waiting for {id}"),
            (CameraMode::Recorded, _) if shown.camera.is_some() => "recorded camera".to_owned(),
            (CameraMode::Free, _) => "free camera".to_owned(),
            _ => "fit camera".to_owned(),
        }
    }

    /// The free camera starts where the last one was. With nobody chosen yet, it follows whoever
    /// is nearest the middle.
    pub fn switch(&mut self, mode: CameraMode, shown: &ShownFrame, size: [u32; 2]) {
        let orbit = self.orbit(shown, size);
        if mode == CameraMode::Free {
            self.held = orbit;
        } else if mode == CameraMode::Follow && self.subject(shown).is_none() {
            let gap = |state: &&CharacterState| state.position().distance(orbit.target);
            let seen = shown.own().iter().filter(|state| shown.sphere(state).is_some());
            self.followed = seen.min_by(|a, b| gap(a).total_cmp(&gap(b))).map(CharacterState::id);
        }
        self.mode = mode;
    }

    /// Follows the character under a pixel. A ghost stands for its namesake.
    pub fn pick(&mut self, pixel: Vec2, shown: &ShownFrame, size: [u32; 2]) {
        if let Some(hit) =
            shown.frame.pick(&shown.rigs, self.orbit(shown, size).view(size).ray(pixel))
            && shown.own().iter().any(|state| state.id() == hit.id)
        {
            (self.mode, self.followed) = (CameraMode::Follow, Some(hit.id));
        }
    }

    /// Follows the character with the next id.
    pub fn follow_next(&mut self, shown: &ShownFrame) {
        let ids = shown.own().iter().filter(|state| shown.sphere(state).is_some()).map(|s| s.id());
        let next = ids.clone().filter(|&id| Some(id) > self.followed).min().or(ids.min());
        (self.mode, self.followed) = (CameraMode::Follow, next);
    }

    /// Takes a drag of so many points across and down.
    pub fn turn(&mut self, drag: Vec2, shown: &ShownFrame, size: [u32; 2]) {
        if self.mode == CameraMode::Recorded && shown.camera.is_some() {
            self.switch(CameraMode::Free, shown, size);
        }
        self.held.turn(drag);
    }

    /// Carries what is under one pixel to another.
    pub fn pan(&mut self, [from, to]: [Vec2; 2], shown: &ShownFrame, size: [u32; 2]) {
        self.switch(CameraMode::Free, shown, size);
        self.held.target += point_under(&self.held, from, size) - point_under(&self.held, to, size);
    }

    /// What is under `pixel` stays there, unless a character is followed.
    pub fn zoom(&mut self, notches: f32, pixel: Vec2, shown: &ShownFrame, size: [u32; 2]) {
        let factor = ZOOM_STEP.powf(notches);
        if self.mode == CameraMode::Follow && self.subject(shown).is_some() {
            self.follow_distance = (self.follow_distance * factor).clamp(1.0, 1000.0);
        } else {
            self.switch(CameraMode::Free, shown, size);
            self.held = zoomed(self.held, factor, pixel, size);
        }
    }

    fn subject(&self, shown: &ShownFrame) -> Option<Sphere> {
        shown.sphere(shown.own().iter().find(|state| Some(state.id()) == self.followed)?)
    }

    /// The user's angles, without the lens and lean of a recorded camera.
    fn level(&self) -> Orbit {
        Orbit { yaw: self.held.yaw, ..Orbit::new(Vec3::Y, 10.0, self.held.pitch.max(0.0)) }
    }
}

fn spheres(shown: &ShownFrame) -> impl Iterator<Item = Sphere> {
    shown.frame.characters().iter().filter_map(|state| shown.sphere(state))
}

/// The game's camera, circling a point as far ahead as the crowd. `None` if it is nonsense.
fn recorded(camera: Camera, shown: &ShownFrame) -> Option<Orbit> {
    let rotation = camera.rotation.normalize();
    let (yaw, rise, roll) = rotation.to_euler(EulerRot::YXZ);
    let forward = rotation * Vec3::NEG_Z;
    let middle = Aabb::around(spheres(shown).map(|sphere| sphere.center)).center();
    let ahead = (middle - camera.position).dot(forward).max(1.0);
    let (distance, field_of_view) = match camera.lens {
        Lens::Perspective(angle) => (ahead, angle),
        Lens::Orthographic(height) => (LONG_LENS * height, 2.0 * (0.5 / LONG_LENS).atan()),
        _ => return None,
    };
    let target = camera.position + forward * ahead;
    Some(Orbit { target, distance, yaw, pitch: -rise, roll, field_of_view }).filter(is_sound)
}

fn is_sound(camera: &Orbit) -> bool {
    camera.target.is_finite()
        && (1e-3..=FURTHEST).contains(&camera.distance)
        && (1e-4..3.1).contains(&camera.field_of_view)
}

/// Moves a camera, without turning it, to the nearest place from which it sees every sphere.
fn fit(camera: Orbit, spheres: impl Iterator<Item = Sphere>, size: [u32; 2]) -> Orbit {
    /// Of the picture's width and height. The rest is left for limbs and the overlay.
    const FILLED: f32 = 0.85;
    let spheres = Vec::from_iter(spheres);
    let middle = Aabb::around(spheres.iter().map(|sphere| sphere.center)).center();
    let (to_camera, spread) = (camera.rotation().inverse(), FILLED * camera.spread(size));

    // Each side of the frustum closes in until it touches a sphere. The eye is where they meet.
    let slant = (1.0 + spread * spread).map(f32::sqrt);
    let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    for sphere in spheres {
        let at = to_camera * (sphere.center - middle);
        let reach = at.z * spread + sphere.radius * slant;
        (low, high) = (low.min(at.truncate() - reach), high.max(at.truncate() + reach));
    }
    let target = middle + camera.rotation() * low.midpoint(high).extend(0.0);
    let distance = ((high - low) / (2.0 * spread)).max_element().clamp(NEAREST, FURTHEST);
    if target.is_finite() { Orbit { target, distance, ..camera } } else { camera }
}

/// The point under a pixel that is level with the camera's target, or in the sky a distant one.
fn point_under(camera: &Orbit, pixel: Vec2, size: [u32; 2]) -> Vec3 {
    let ray = camera.view(size).ray(pixel);
    let (reach, far) =
        ((camera.target - ray.origin()).y / ray.direction().y, 4.0 * camera.distance);
    ray.at(if reach > 0.0 { reach.min(far) } else { far }).with_y(camera.target.y)
}

fn zoomed(camera: Orbit, factor: f32, pixel: Vec2, size: [u32; 2]) -> Orbit {
    let distance = (camera.distance * factor).clamp(NEAREST, FURTHEST);
    let target = point_under(&camera, pixel, size).lerp(camera.target, distance / camera.distance);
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
            let spheres = spots.iter().map(|&center| Sphere { center, radius: 0.5 });
            let to_clip = fit(camera, spheres, size).view(size).view_projection();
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
            assert!(
                point_under(&moved, pixel, size).distance(point_under(&camera, pixel, size)) < 1e-3
            );
            assert_eq!(moved.distance, 20.0 * factor);
        }
    }
}
