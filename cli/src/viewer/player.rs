//! A recording in a window, with a timeline.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use anyhow::Result;
use throng::glam::vec2;
use throng::sdl3::event::Event;
use throng::sdl3::keyboard::Keycode;
use throng::sdl3::mouse::MouseButton;
use throng_viewer::{Control, Transport};

use super::viewport::{REST, Viewport, is_quit};
use super::{Playback, timeline};
use crate::output::{printable, seconds};
use crate::recordings::Playable;

const KEYS: [(&str, &str); 6] = [
    ("space", "pause"),
    ("left/right", "step"),
    ("up/down", "speed"),
    ("R", "reverse"),
    ("home/end", "jump"),
    ("P/N", "previous/next event"),
];

pub struct Player {
    transport: Transport<Playable>,
    opened: Instant,
    viewport: Viewport,
}

impl Player {
    pub fn new(
        viewport: Viewport,
        playback: Playback,
        frames: RangeInclusive<usize>,
    ) -> Result<Self> {
        Ok(Self { transport: Transport::new(playback, frames)?, opened: Instant::now(), viewport })
    }

    /// Plays, or opens paused at a frame, until the user quits.
    pub fn run(mut self, paused_at: Option<usize>) -> Result<()> {
        self.apply(Control::GoTo(paused_at.unwrap_or(0)))?;
        // The first picture is slow to make, and the opening must not pass meanwhile.
        self.show(self.opened.elapsed())?;
        if paused_at.is_none() {
            self.apply(Control::Toggle)?;
        }
        let mut is_stale = true;
        loop {
            while let Some(event) = self.viewport.window.poll() {
                if is_quit(&event) {
                    return Ok(());
                }
                match self.control_for(&event) {
                    Some(control) => self.apply(control)?,
                    None => self.viewport.handle(&event, &self.transport.playback.shown),
                }
                is_stale = true;
            }
            if is_stale {
                let now = self.opened.elapsed();
                self.show(now)?;
                is_stale = self.transport.is_running(now) || self.viewport.is_timing();
            } else {
                std::thread::sleep(REST);
            }
        }
    }

    fn apply(&mut self, control: Control) -> Result<()> {
        self.transport.apply(control, self.opened.elapsed())
    }

    /// `None` for an event that is not the timeline's.
    fn control_for(&self, event: &Event) -> Option<Control> {
        let (window, is_scrubbing) = (&self.viewport.window, self.transport.is_scrubbing());
        let pixel = |x, y| vec2(x, y) * window.pixel_density();
        let scrub = |x, y| {
            Control::Scrub(timeline::time_under(
                &self.transport.timeline,
                pixel(x, y),
                window.size(),
            ))
        };
        match *event {
            Event::KeyDown { keycode: Some(key), repeat, .. } => key_control(key, repeat),
            Event::MouseButtonDown { mouse_btn: MouseButton::Left, x, y, .. } => {
                timeline::is_under(pixel(x, y), window.size()).then(|| scrub(x, y))
            }
            Event::MouseMotion { x, y, .. } => is_scrubbing.then(|| scrub(x, y)),
            Event::MouseButtonUp { mouse_btn: MouseButton::Left, .. } => {
                is_scrubbing.then_some(Control::Release)
            }
            _ => None,
        }
    }

    fn show(&mut self, now: Duration) -> Result<()> {
        let is_intact = self.transport.show(now)?;
        let Self { transport, viewport, .. } = self;
        let (playback, time) = (&transport.playback, transport.time(now));
        let status = format!(
            "{}, {}, {} at {}x, {}",
            if is_intact { format!("frame {}", playback.index) } else { "damaged".to_owned() },
            seconds(time, 2),
            if transport.is_running(now) { "playing" } else { "paused" },
            transport.speed(),
            viewport.describe(&playback.shown),
        );
        viewport.show(&playback.shown, &KEYS, |size| {
            timeline::panel(&transport.timeline, &status, playback.index, time, size)
        })?;
        let name = playback.main().path.file_name().unwrap_or_default().to_string_lossy();
        viewport.window.set_title(&format!("throng: {}: {status}", printable(&name)))
    }
}

fn key_control(key: Keycode, repeat: bool) -> Option<Control> {
    Some(match key {
        Keycode::Right | Keycode::Period => Control::StepForward,
        Keycode::Left | Keycode::Comma => Control::StepBack,
        Keycode::N => Control::NextEvent,
        Keycode::P => Control::PreviousEvent,
        _ if repeat => return None,
        Keycode::Home => Control::GoTo(0),
        Keycode::End => Control::GoTo(usize::MAX),
        Keycode::Space => Control::Toggle,
        Keycode::Up => Control::ScaleSpeed(2.0),
        Keycode::Down => Control::ScaleSpeed(0.5),
        Keycode::R => Control::ScaleSpeed(-1.0),
        _ => return None,
    })
}
