//! A place in a clip, and the stretch that it last crossed.

use glam::Vec3;

use crate::animation::Layer;
use crate::rig::history::Epoch;
use crate::rig::{Clip, ClipEvent, ClipId};

/// What happens at a clip's end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Loop,
    Once,
    Hold,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Playhead {
    /// Wrapped at every lap, so that it is as fine after days as at the start. It lies outside the
    /// clip only between a seek and the next step, since a seek does not know the duration.
    time: f64,
    /// `time` before the last step.
    from: f64,
    /// How often the last step wrapped; negative going backwards.
    laps: i32,
    pub speed: f32,
    pub clip: ClipId,
    /// When `clip` was last known to be an id of its rig.
    pub epoch: Epoch,
    pub ending: Ending,
    backwards: bool,
    pub finished: bool,
}

impl Playhead {
    /// The time of a playhead that will start at whichever end it plays from.
    pub const UNSTARTED: f64 = f64::INFINITY;

    pub fn new(clip: ClipId, ending: Ending) -> Self {
        let (time, from) = (Self::UNSTARTED, Self::UNSTARTED);
        Self {
            time,
            from,
            laps: 0,
            speed: 1.0,
            clip,
            epoch: Epoch::now(),
            ending,
            backwards: false,
            finished: false,
        }
    }

    pub fn is_started(&self) -> bool {
        self.time != Self::UNSTARTED
    }

    pub fn time(&self) -> f64 {
        if self.is_started() { self.time } else { 0.0 }
    }

    /// Jumps, crossing nothing.
    pub fn seek(&mut self, time: f64) {
        self.time = if time.is_finite() { time } else { Self::UNSTARTED };
        (self.from, self.laps, self.finished) = (self.time, 0, false);
    }

    #[inline]
    pub fn advance(&mut self, duration: f32, seconds: f64) {
        let (duration, step) = (f64::from(duration), seconds * f64::from(self.speed));
        let to = self.time + step;
        self.backwards = step.is_sign_negative();
        if 0.0 <= self.time && self.time < duration && 0.0 < to && to < duration {
            (self.from, self.time, self.laps, self.finished) = (self.time, to, 0, false);
        } else {
            self.advance_at_an_end(duration, step);
        }
    }

    #[cold]
    fn advance_at_an_end(&mut self, duration: f64, step: f64) {
        let step = if step.is_finite() { step } else { 0.0_f64.copysign(self.speed.into()) };
        self.backwards = step.is_sign_negative();
        self.from = self.time_within(duration, self.backwards);
        let to = self.from + step;
        if self.ending == Ending::Loop {
            (self.time, self.laps) = wrap(to, duration);
        } else {
            self.time = to.clamp(0.0, duration);
            self.finished = self.time == if self.backwards { 0.0 } else { duration };
        }
    }

    fn time_within(&self, duration: f64, backwards: bool) -> f64 {
        match self.ending {
            Ending::Loop => wrap(self.time(), duration).0,
            _ if !self.is_started() && backwards => duration,
            _ => self.time().clamp(0.0, duration),
        }
    }

    /// Makes a step of no length, unless the last step has left it within the clip.
    #[inline(always)]
    pub fn settled(&self, duration: f32, speed: f32) -> Self {
        if (0.0..=f64::from(duration)).contains(&self.time) {
            return *self;
        }
        let mut head = *self;
        head.advance(duration, 0.0 * f64::from(speed));
        head
    }

    /// This playhead, which counts whole cycles, as one that counts a clip's seconds.
    pub fn stretched_over(self, clip: ClipId, duration: f32) -> Self {
        let duration = f64::from(duration);
        Self { clip, time: self.time * duration, from: self.from * duration, ..self }
    }

    /// It must be settled.
    #[inline]
    pub fn layer(&self) -> Layer {
        Layer::new(self.clip, self.time as f32)
            .with_looping(self.ending == Ending::Loop)
            .with_backwards(self.backwards)
    }

    /// The root motion of the last step.
    pub fn travel(&self, clip: &Clip) -> Vec3 {
        let lap = clip.travel(clip.duration()) * self.laps as f32;
        clip.travel(self.time as f32) - clip.travel(self.from as f32) + lap
    }

    /// The events that the last step passed, in that order. A step takes in the instant at which it
    /// starts, and leaves the one at which it stops to the next, if there will be a next.
    pub fn events(self, clip: &Clip) -> impl Iterator<Item = &ClipEvent> {
        let (all, last_lap) = (clip.events(), self.laps.unsigned_abs());
        let moved = self.laps != 0 || self.from != self.time;
        let laps = if moved && !all.is_empty() { last_lap + 1 } else { 0 };
        let sign = if self.backwards { -1.0 } else { 1.0 };
        (0..laps).flat_map(move |lap| {
            let order = move |i| &all[if self.backwards { all.len() - 1 - i } else { i }];
            (0..all.len()).map(order).filter(move |event| {
                let time = f64::from(event.time);
                (lap > 0 || sign * time >= sign * self.from)
                    && (lap < last_lap || self.finished || sign * time < sign * self.time)
            })
        })
    }
}

/// `time` brought into `0..duration`, and the laps that this takes off.
fn wrap(time: f64, duration: f64) -> (f64, i32) {
    if duration == 0.0 {
        (0.0, 0)
    } else if (0.0..duration).contains(&time) {
        (time, 0)
    } else if (duration..2.0 * duration).contains(&time) {
        (time - duration, 1)
    } else {
        // A tiny negative time would round up to the duration itself.
        let wrapped = time.rem_euclid(duration).min(duration.next_down());
        (wrapped, ((time - wrapped) / duration).round() as i32)
    }
}
