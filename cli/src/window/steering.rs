//! The demo's camera, under the mouse.

use throng::glam::{Quat, vec2, vec3};
use throng::sdl3::event::Event;
use throng_viewer::Orbit;

/// Dragging turns it, dragging with another button slides it over the ground, and the wheel
/// zooms. Says whether the event was one of those.
pub fn steer(camera: &mut Orbit, event: &Event) -> bool {
    match *event {
        Event::MouseMotion { mousestate: held, xrel, yrel, .. } if held.left() => {
            camera.turn(vec2(xrel, yrel));
        }
        Event::MouseMotion { mousestate: held, xrel, yrel, .. }
            if held.right() || held.middle() =>
        {
            let slide = Quat::from_rotation_y(camera.yaw) * vec3(xrel, 0.0, yrel);
            camera.target -= slide * camera.distance * 0.0015;
        }
        Event::MouseWheel { y, .. } => {
            camera.distance = (camera.distance * 0.85_f32.powf(y)).clamp(1.0, 10_000.0);
        }
        _ => return false,
    }
    true
}
