//! Showing a recording: in a window with a timeline, or as pictures and video.

mod clock;
mod director;
mod export;
mod reel;
mod timeline;
mod video;

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use anyhow::Result;
use throng::glam::{Vec2, vec2};
use throng::sdl3::event::Event;
use throng::sdl3::keyboard::Keycode;
use throng::sdl3::mouse::MouseButton;

use clock::Clock;
pub use director::{Director, Mode};
pub use export::Export;
pub use reel::{Cue, Reel};
use timeline::Timeline;

use crate::args::Poses;
use crate::output::printable;
use crate::window::{Corner, Outdoors, Panel, Quality, Readings, Window};

/// How long it rests when there is nothing new to show.
const REST: Duration = Duration::from_millis(10);
/// A press that moves further than this many pixels is a drag, not a click.
const CLICK_SLACK: f32 = 4.0;

const KEYS: [(&str, &str); 17] = [
    ("space", "pause"),
    ("left/right", "step"),
    ("up/down", "speed"),
    ("R", "reverse"),
    ("home/end", "jump"),
    ("P/N", "previous/next event"),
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
    Scrubbing {
        was_running: bool,
    },
}

pub struct Viewer {
    reel: Reel,
    timeline: Timeline,
    clock: Clock,
    /// The very frame that it is paused on, after a step or a jump.
    pinned: Option<usize>,
    director: Director,
    press: Option<Press>,
    show_keys: bool,
    /// Shown in place of the keys. It draws without rest meanwhile, to have frames to time.
    readings: Option<Readings>,
    scene: Outdoors,
    window: Window,
}

impl Viewer {
    pub fn new(
        window: Window,
        mut reel: Reel,
        frames: RangeInclusive<usize>,
        director: Director,
        poses: Poses,
    ) -> Result<Self> {
        let timeline = Timeline::new(&mut reel, frames)?;
        Ok(Self {
            scene: Outdoors::new(window.device(), poses, Quality::live(window.gpu()))?,
            clock: Clock::new(timeline.span, Instant::now()),
            reel,
            timeline,
            pinned: None,
            director,
            press: None,
            show_keys: true,
            readings: None,
            window,
        })
    }

    /// Plays, or opens paused at a frame, until the user quits.
    pub fn run(mut self, paused_at: Option<usize>) -> Result<()> {
        let (first, last) = self.timeline.frames.clone().into_inner();
        self.pin(paused_at.map_or(first, |frame| frame.min(last))..=last)?;
        // The first picture is slow to make, and the opening must not pass meanwhile.
        self.show(Instant::now())?;
        if paused_at.is_none() {
            self.play();
        }
        let mut is_stale = true;
        loop {
            while let Some(event) = self.window.poll() {
                match event {
                    Event::Quit { .. }
                    | Event::KeyDown { keycode: Some(Keycode::Escape | Keycode::Q), .. } => {
                        return Ok(());
                    }
                    Event::KeyDown { keycode: Some(key), repeat, .. } => {
                        self.on_key(key, repeat)?
                    }
                    _ => self.on_mouse(&event),
                }
                is_stale = true;
            }
            if is_stale {
                let now = Instant::now();
                self.show(now)?;
                is_stale = self.clock.is_running(now) || self.readings.is_some();
            } else {
                std::thread::sleep(REST);
            }
        }
    }

    fn on_key(&mut self, key: Keycode, repeat: bool) -> Result<()> {
        let (first, last) = self.timeline.frames.clone().into_inner();
        let here = self.pinned.unwrap_or(self.reel.index);
        let (now, size) = (Instant::now(), self.window.size());
        match key {
            Keycode::Right | Keycode::Period => self.pin(here + 1..=last)?,
            Keycode::Left | Keycode::Comma => self.pin((first..here).rev())?,
            Keycode::N => self.pin(self.timeline.next_event(here).into_iter())?,
            Keycode::P => self.pin(self.timeline.previous_event(here).into_iter())?,
            _ if repeat => {}
            Keycode::S if self.readings.is_some() => self.readings = None,
            Keycode::S => self.readings = Some(Readings::new(self.window.gpu(), true)),
            Keycode::Home => self.pin(first..=first)?,
            Keycode::End => self.pin(last..=last)?,
            Keycode::Space if self.clock.is_running(now) => self.clock.pause(now),
            Keycode::Space => self.play(),
            Keycode::Up => self.clock.scale_speed(2.0, now),
            Keycode::Down => self.clock.scale_speed(0.5, now),
            Keycode::R => self.clock.scale_speed(-1.0, now),
            Keycode::_1 | Keycode::Kp1 => self.director.switch(Mode::Recorded, &self.reel, size),
            Keycode::_2 | Keycode::Kp2 => self.director.switch(Mode::Free, &self.reel, size),
            Keycode::_3 | Keycode::Kp3 => self.director.switch(Mode::Fit, &self.reel, size),
            Keycode::_4 | Keycode::Kp4 => self.director.switch(Mode::Follow, &self.reel, size),
            Keycode::Tab => self.director.follow_next(&self.reel),
            Keycode::H => self.show_keys ^= true,
            _ => {}
        }
        Ok(())
    }

    fn on_mouse(&mut self, event: &Event) {
        let (now, size, density) =
            (Instant::now(), self.window.size(), self.window.pixel_density());
        let pixel = |x, y| vec2(x, y) * density;
        match *event {
            Event::MouseButtonDown { mouse_btn: MouseButton::Left, x, y, .. } => {
                self.press = Some(Press::Still(pixel(x, y)));
                if self.timeline.is_under(pixel(x, y), size) {
                    self.press = Some(Press::Scrubbing { was_running: self.clock.is_running(now) });
                    self.scrub(pixel(x, y));
                }
            }
            Event::MouseButtonUp { mouse_btn: MouseButton::Left, .. } => match self.press.take() {
                Some(Press::Still(at)) => self.director.pick(at, &self.reel, size),
                Some(Press::Scrubbing { was_running: true }) => self.clock.resume(now),
                _ => {}
            },
            Event::MouseMotion { mousestate: held, x, y, xrel, yrel, .. } => match self.press {
                Some(Press::Scrubbing { .. }) => self.scrub(pixel(x, y)),
                Some(Press::Still(at)) if at.distance(pixel(x, y)) <= CLICK_SLACK => {}
                Some(_) => {
                    self.press = Some(Press::Turning);
                    self.director.turn(event, &self.reel, size);
                }
                None if held.right() || held.middle() => {
                    self.director.pan([pixel(x - xrel, y - yrel), pixel(x, y)], &self.reel, size);
                }
                None => {}
            },
            Event::MouseWheel { y, mouse_x, mouse_y, .. } => {
                self.director.zoom(y, pixel(mouse_x, mouse_y), &self.reel, size);
            }
            _ => {}
        }
    }

    fn play(&mut self) {
        self.pinned = None;
        self.clock.play(Instant::now());
    }

    /// Pauses on the first of `frames` that is not damaged, if there is one.
    fn pin(&mut self, frames: impl Iterator<Item = usize>) -> Result<()> {
        if let Some((frame, time)) = self.reel.first_sound(frames)? {
            self.pause_at(time);
            self.pinned = Some(frame);
        }
        Ok(())
    }

    fn scrub(&mut self, pixel: Vec2) {
        self.pause_at(self.timeline.time_under(pixel, self.window.size()));
        self.pinned = None;
    }

    fn pause_at(&mut self, time: f64) {
        let now = Instant::now();
        self.clock.pause(now);
        self.clock.seek(time, now);
    }

    fn show(&mut self, now: Instant) -> Result<()> {
        let time = self.clock.time(now);
        let is_sound = self.reel.cue(self.pinned.map_or(Cue::Time(time), Cue::Frame))?;
        let status = format!(
            "{}, {time:.2} s, {} at {}x, {} characters, {}",
            if is_sound { format!("frame {}", self.reel.index) } else { "damaged".to_owned() },
            if self.clock.is_running(now) { "playing" } else { "paused" },
            self.clock.speed(),
            self.reel.own().len(),
            self.director.describe(&self.reel),
        );
        let Self { window, scene, reel, .. } = self;
        window.show(|commands, size| {
            scene.panels = vec![self.timeline.panel(&status, reel.index, time, size)];
            if let Some(readings) = &mut self.readings {
                readings.times.tick();
                scene.panels.push(readings.panel(reel.frame.len(), &scene.drawer.stats()));
            } else if self.show_keys {
                scene.panels.push(Panel::keys(Corner::TopLeft, &KEYS));
            }
            scene.draw(commands, (&reel.rigs, &reel.frame), &self.director.shot(reel, size), size)
        })?;
        let name = reel.path().file_name().unwrap_or_default().to_string_lossy();
        window.set_title(&format!("throng: {}: {status}", printable(&name)))
    }
}
