//! From the mouse to characters' ids.

use throng::glam::{Vec2, vec2};
use throng::sdl3::{event::Event, mouse::MouseButton};
use throng::{Frame, Rigs, View};

/// A press that moves fewer pixels than this is a click.
const SLACK: f32 = 4.0;

/// From where the button went down to where it is now, or came up.
#[derive(Clone, Copy)]
pub struct Gesture([Vec2; 2]);

#[derive(Default)]
pub struct Pointer(Option<Gesture>);

impl Pointer {
    /// Gives a gesture when it ends.
    pub fn handle(&mut self, event: &Event) -> Option<Gesture> {
        match (event, &mut self.0) {
            (&Event::MouseButtonDown { mouse_btn: MouseButton::Left, x, y, .. }, held) => {
                *held = Some(Gesture([vec2(x, y); 2]));
            }
            (&Event::MouseMotion { x, y, .. }, Some(Gesture([_, end]))) => *end = vec2(x, y),
            (Event::MouseButtonUp { mouse_btn: MouseButton::Left, .. }, held) => {
                return held.take();
            }
            _ => {}
        }
        None
    }

    pub fn dragged_box(&self) -> Option<[Vec2; 2]> {
        self.0.filter(|gesture| !gesture.is_click()).map(|Gesture(corners)| corners)
    }
}

impl Gesture {
    fn is_click(self) -> bool {
        self.0[0].distance(self.0[1]) < SLACK
    }

    /// Whom it selects, in the frame that the player was looking at.
    pub fn pick(self, rigs: &Rigs, frame: &Frame, camera: &View) -> Vec<u64> {
        let Self([start, end]) = self;
        if self.is_click() {
            Vec::from_iter(frame.pick(rigs, camera.ray(end)).map(|hit| hit.id))
        } else {
            frame.pick_box(rigs, camera, start, end)
        }
    }
}
