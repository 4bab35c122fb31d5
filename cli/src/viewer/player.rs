//! A recording in a window, with a timeline.

use std::ops::RangeInclusive;
use std::time::Instant;

use anyhow::Result;
use throng::glam::{Vec2, vec2};
use throng::sdl3::event::Event;
use throng::sdl3::keyboard::Keycode;
use throng::sdl3::mouse::MouseButton;

use super::clock::Clock;
use super::playback::{Playback, Seek};
use super::timeline::Timeline;
use super::viewport::{REST, Viewport, is_quit};
use crate::output::{printable, seconds};

const KEYS: [(&str, &str); 6] = [
    ("space", "pause"),
    ("left/right", "step"),
    ("up/down", "speed"),
    ("R", "reverse"),
    ("home/end", "jump"),
    ("P/N", "previous/next event"),
];

pub struct Player {
    playback: Playback,
    timeline: Timeline,
    clock: Clock,
    /// The very frame that it is paused on, after a step or a jump.
    pinned: Option<usize>,
    /// While the timeline is held: whether to play on afterwards.
    scrubbing: Option<bool>,
    viewport: Viewport,
}

impl Player {
    pub fn new(
        viewport: Viewport,
        mut playback: Playback,
        frames: RangeInclusive<usize>,
    ) -> Result<Self> {
        let timeline = Timeline::new(&mut playback, frames)?;
        let clock = Clock::new(timeline.span, Instant::now());
        Ok(Self { playback, timeline, clock, pinned: None, scrubbing: None, viewport })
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
            while let Some(event) = self.viewport.window.poll() {
                if is_quit(&event) {
                    return Ok(());
                } else if let Event::KeyDown { keycode: Some(key), repeat, .. } = event {
                    self.on_key(key, repeat)?;
                }
                if !self.scrubs(&event) {
                    self.viewport.handle(&event, &self.playback.shown);
                }
                is_stale = true;
            }
            if is_stale {
                let now = Instant::now();
                self.show(now)?;
                is_stale = self.clock.is_running(now) || self.viewport.is_timing();
            } else {
                std::thread::sleep(REST);
            }
        }
    }

    fn on_key(&mut self, key: Keycode, repeat: bool) -> Result<()> {
        let (first, last) = self.timeline.frames.clone().into_inner();
        let here = self.pinned.unwrap_or(self.playback.index);
        let now = Instant::now();
        match key {
            Keycode::Right | Keycode::Period => self.pin(here + 1..=last)?,
            Keycode::Left | Keycode::Comma => self.pin((first..here).rev())?,
            Keycode::N => self.pin(self.timeline.next_event(here).into_iter())?,
            Keycode::P => self.pin(self.timeline.previous_event(here).into_iter())?,
            _ if repeat => {}
            Keycode::Home => self.pin(first..=first)?,
            Keycode::End => self.pin(last..=last)?,
            Keycode::Space if self.clock.is_running(now) => self.clock.pause(now),
            Keycode::Space => self.play(),
            Keycode::Up => self.clock.scale_speed(2.0, now),
            Keycode::Down => self.clock.scale_speed(0.5, now),
            Keycode::R => self.clock.scale_speed(-1.0, now),
            _ => {}
        }
        Ok(())
    }

    /// Whether the event is the timeline's.
    fn scrubs(&mut self, event: &Event) -> bool {
        let (now, window) = (Instant::now(), &self.viewport.window);
        let pixel = |x, y| vec2(x, y) * window.pixel_density();
        match (event, self.scrubbing) {
            (&Event::MouseButtonDown { mouse_btn: MouseButton::Left, x, y, .. }, _)
                if self.timeline.is_under(pixel(x, y), window.size()) =>
            {
                self.scrubbing = Some(self.clock.is_running(now));
                self.scrub(pixel(x, y));
            }
            (&Event::MouseMotion { x, y, .. }, Some(_)) => self.scrub(pixel(x, y)),
            (Event::MouseButtonUp { mouse_btn: MouseButton::Left, .. }, Some(was_running)) => {
                self.scrubbing = None;
                if was_running {
                    self.clock.resume(now);
                }
            }
            _ => return false,
        }
        true
    }

    fn play(&mut self) {
        self.pinned = None;
        self.clock.play(Instant::now());
    }

    /// Pauses on the first of `frames` that is not damaged, if there is one.
    fn pin(&mut self, frames: impl Iterator<Item = usize>) -> Result<()> {
        if let Some((frame, time)) = self.playback.first_intact(frames)? {
            self.pause_at(time);
            self.pinned = Some(frame);
        }
        Ok(())
    }

    fn scrub(&mut self, pixel: Vec2) {
        self.pause_at(self.timeline.time_under(pixel, self.viewport.window.size()));
        self.pinned = None;
    }

    fn pause_at(&mut self, time: f64) {
        let now = Instant::now();
        self.clock.pause(now);
        self.clock.seek(time, now);
    }

    fn show(&mut self, now: Instant) -> Result<()> {
        let time = self.clock.time(now);
        self.playback.release_rigs();
        let is_intact = self.playback.seek(self.pinned.map_or(Seek::Time(time), Seek::Frame))?;
        let Self { playback, viewport, timeline, clock, .. } = self;
        let status = format!(
            "{}, {}, {} at {}x, {}",
            if is_intact { format!("frame {}", playback.index) } else { "damaged".to_owned() },
            seconds(time, 2),
            if clock.is_running(now) { "playing" } else { "paused" },
            clock.speed(),
            viewport.describe(&playback.shown),
        );
        viewport.show(&playback.shown, &KEYS, |size| {
            timeline.panel(&status, playback.index, time, size)
        })?;
        let name = playback.path().file_name().unwrap_or_default().to_string_lossy();
        viewport.window.set_title(&format!("throng: {}: {status}", printable(&name)))
    }
}
