//! A window that shows a frame, with the cameras that the user can steer.

use std::time::Duration;

use anyhow::Result;
use throng::glam::{Vec2, vec2};
use throng::sdl3::event::Event;
use throng::sdl3::keyboard::Keycode;
use throng::sdl3::mouse::MouseButton;
use throng_viewer::{CameraController, CameraMode, ShownFrame};

use crate::args::Poses;
use crate::window::{Corner, Outdoors, Panel, Quality, Readings, Window};

/// How long a viewer rests when there is nothing new to show.
pub const REST: Duration = Duration::from_millis(10);
/// A press that moves further than this many pixels is a drag, not a click.
const CLICK_SLACK: f32 = 4.0;

const KEYS: [(&str, &str); 11] = [
    ("S", "stats"),
    ("H", "hide"),
    ("esc", "quit"),
    ("1", "recorded"),
    ("2", "free"),
    ("3", "fit all"),
    ("4/click", "follow"),
    ("tab", "follow next"),
    ("drag", "turn"),
    ("right-drag", "pan"),
    ("wheel", "zoom"),
];

/// What the left button is doing.
#[derive(Clone, Copy)]
enum Press {
    /// Down at this pixel, and a click unless it moves.
    Still(Vec2),
    Turning,
}

pub struct Viewport {
    controller: CameraController,
    press: Option<Press>,
    show_keys: bool,
    /// Shown in place of the keys.
    readings: Option<Readings>,
    scene: Outdoors,
    pub window: Window,
}

pub fn is_quit(event: &Event) -> bool {
    matches!(
        event,
        Event::Quit { .. } | Event::KeyDown { keycode: Some(Keycode::Escape | Keycode::Q), .. }
    )
}

impl Viewport {
    /// `None` without a display.
    pub fn open(
        size: Option<[u32; 2]>,
        controller: CameraController,
        poses: Poses,
    ) -> Result<Option<Self>> {
        let Some(window) = Window::open("throng", size)? else { return Ok(None) };
        let scene = Outdoors::new(window.device(), poses, Quality::live(window.gpu()))?;
        Ok(Some(Self { controller, press: None, show_keys: true, readings: None, scene, window }))
    }

    pub fn handle(&mut self, event: &Event, shown: &ShownFrame) {
        let (size, density) = (self.window.size(), self.window.pixel_density());
        let (pixel, controller) = (|x, y| vec2(x, y) * density, &mut self.controller);
        match *event {
            Event::KeyDown { keycode: Some(key), repeat: false, .. } => match key {
                Keycode::_1 | Keycode::Kp1 => controller.switch(CameraMode::Recorded, shown, size),
                Keycode::_2 | Keycode::Kp2 => controller.switch(CameraMode::Free, shown, size),
                Keycode::_3 | Keycode::Kp3 => controller.switch(CameraMode::Fit, shown, size),
                Keycode::_4 | Keycode::Kp4 => controller.switch(CameraMode::Follow, shown, size),
                Keycode::Tab => controller.follow_next(shown),
                Keycode::S if self.readings.is_some() => self.readings = None,
                Keycode::S => self.readings = Some(Readings::new(self.window.gpu(), true)),
                Keycode::H => self.show_keys ^= true,
                _ => {}
            },
            Event::MouseButtonDown { mouse_btn: MouseButton::Left, x, y, .. } => {
                self.press = Some(Press::Still(pixel(x, y)));
            }
            Event::MouseButtonUp { mouse_btn: MouseButton::Left, .. } => {
                if let Some(Press::Still(at)) = self.press.take() {
                    controller.pick(at, shown, size);
                }
            }
            Event::MouseMotion { mousestate: held, x, y, xrel, yrel, .. } => match self.press {
                Some(Press::Still(at)) if at.distance(pixel(x, y)) <= CLICK_SLACK => {}
                Some(_) => {
                    self.press = Some(Press::Turning);
                    controller.turn(vec2(xrel, yrel), shown, size);
                }
                None if held.right() || held.middle() => {
                    controller.pan([pixel(x - xrel, y - yrel), pixel(x, y)], shown, size);
                }
                None => {}
            },
            Event::MouseWheel { y, mouse_x, mouse_y, .. } => {
                controller.zoom(y, pixel(mouse_x, mouse_y), shown, size);
            }
            _ => {}
        }
    }

    /// Whether it wants drawing without rest, to have frames to time.
    pub fn is_timing(&self) -> bool {
        self.readings.is_some()
    }

    pub fn describe(&self, shown: &ShownFrame) -> String {
        format!("{} characters, {}", shown.own().len(), self.controller.describe(shown))
    }

    /// Draws the frame, with the caller's own `keys` and a `panel` for a screen of some size.
    pub fn show(
        &mut self,
        shown: &ShownFrame,
        keys: &[(&str, &str)],
        panel: impl FnOnce([u32; 2]) -> Panel,
    ) -> Result<()> {
        let Self { window, scene, controller, show_keys, readings, .. } = self;
        window.show(|commands, size| {
            scene.panels = vec![panel(size)];
            if let Some(readings) = readings {
                readings.times.tick();
                scene.panels.push(readings.panel(shown.frame.len(), &scene.drawer.stats()));
            } else if *show_keys {
                scene.panels.push(Panel::keys(Corner::TopLeft, &[keys, &KEYS].concat()));
            }
            scene.draw(commands, (&shown.rigs, &shown.frame), &controller.orbit(shown, size), size)
        })
    }
}
