//! Playing, pausing, stepping and scrubbing. Every `now` is on one steady clock.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::Result;

use crate::clock::Clock;
use crate::{Playback, Seek, Source, Timeline};

/// What a key or a button asks for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Control {
    /// Pauses or plays; at the end, starts again.
    Toggle,
    StepForward,
    StepBack,
    NextEvent,
    PreviousEvent,
    /// Pauses at this frame, or the nearest that there is.
    GoTo(usize),
    /// Multiplies the speed. A negative factor turns it round.
    ScaleSpeed(f64),
    /// Takes hold of the timeline, or moves the hold, to this time.
    Scrub(f64),
    /// Lets go of the timeline, and plays on if it was playing.
    Release,
}

pub struct Transport<S> {
    pub playback: Playback<S>,
    pub timeline: Timeline,
    clock: Clock,
    /// The very frame that it is paused on, after a step or a jump.
    pinned: Option<usize>,
    /// While the timeline is held: whether to play on afterwards.
    scrubbing: Option<bool>,
}

impl<S: Source> Transport<S> {
    /// Paused at the first of `frames`.
    pub fn new(mut playback: Playback<S>, frames: RangeInclusive<usize>) -> Result<Self> {
        let timeline = Timeline::new(&mut playback, frames)?;
        let mut clock = Clock::new(timeline.span, Duration::ZERO);
        clock.pause(Duration::ZERO);
        let pinned = Some(*timeline.frames.start());
        Ok(Self { playback, timeline, clock, pinned, scrubbing: None })
    }

    pub fn apply(&mut self, control: Control, now: Duration) -> Result<()> {
        let (first, last) = self.timeline.frames.clone().into_inner();
        let here = self.pinned.unwrap_or(self.playback.index);
        match control {
            Control::Toggle if self.clock.is_running(now) => self.clock.pause(now),
            Control::Toggle => {
                self.pinned = None;
                self.clock.play(now);
            }
            Control::StepForward => self.pin(here + 1..=last, now)?,
            Control::StepBack => self.pin((first..here).rev(), now)?,
            Control::NextEvent => self.pin(self.timeline.next_event(here), now)?,
            Control::PreviousEvent => self.pin(self.timeline.previous_event(here), now)?,
            Control::GoTo(frame) => self.pin(frame.clamp(first, last)..=last, now)?,
            Control::ScaleSpeed(factor) => self.clock.scale_speed(factor, now),
            Control::Scrub(time) => {
                self.scrubbing.get_or_insert(self.clock.is_running(now));
                self.pause_at(time, None, now);
            }
            Control::Release => {
                if self.scrubbing.take() == Some(true) {
                    self.clock.resume(now);
                }
            }
        }
        Ok(())
    }

    /// Fills the playback's frame for `now`. Over damage that stays as it was, and this gives false.
    pub fn show(&mut self, now: Duration) -> Result<bool> {
        self.playback.release_rigs();
        self.playback.seek(self.position(now))
    }

    pub fn position(&self, now: Duration) -> Seek {
        self.pinned.map_or(Seek::Time(self.time(now)), Seek::Frame)
    }

    pub fn time(&self, now: Duration) -> f64 {
        self.clock.time(now)
    }

    /// Negative in reverse.
    pub fn speed(&self) -> f64 {
        self.clock.speed()
    }

    pub fn is_running(&self, now: Duration) -> bool {
        self.clock.is_running(now)
    }

    pub fn is_scrubbing(&self) -> bool {
        self.scrubbing.is_some()
    }

    /// Pauses on the first of `frames` that is not damaged, if there is one.
    fn pin(&mut self, frames: impl IntoIterator<Item = usize>, now: Duration) -> Result<()> {
        if let Some((frame, time)) = self.playback.first_intact(frames.into_iter())? {
            self.pause_at(time, Some(frame), now);
        }
        Ok(())
    }

    fn pause_at(&mut self, time: f64, frame: Option<usize>, now: Duration) {
        self.clock.pause(now);
        self.clock.seek(time, now);
        self.pinned = frame;
    }
}
