//! Playing a stream by the watcher's own clock, however its frames arrive.

use super::buffer::JitterBuffer;
use crate::animation::Frame;
use crate::replay::bytes::Parsed;
use crate::replay::live::protocol::order;
use crate::replay::loader::RigLoader;
use crate::replay::recording::blend;
use crate::replay::{Event, Moment};
use crate::rig::Rigs;

/// It jumps ahead when it is this many times further behind than it meant to be.
const SLACK: f64 = 4.0;

#[derive(Default)]
pub(in crate::replay::live) struct Playout {
    /// The time that it has reached.
    pub time: Option<f64>,
    /// How many seconds it means to stay behind the newest frame.
    delay: f64,
    anchor: Option<(f64, f64)>,
    /// The last two that were decoded, the later last. Their rigs are declared ids.
    pub frames: [Frame; 2],
    /// The same, on loaded rigs.
    bound: [Frame; 2],
    moments: [Option<Moment>; 2],
    /// Those that are yet to be handed out.
    events: Vec<Event>,
}

impl Playout {
    pub fn new(delay: f64) -> Self {
        Self { delay, ..Self::default() }
    }

    /// Decodes up to the frames around the time that `now`, in seconds on any clock, stands for.
    pub fn advance(&mut self, now: f64, buffer: &mut JitterBuffer) -> Parsed<()> {
        let Some(newest) = buffer.newest else { return Ok(()) };
        let time = self.time_at(now, newest);
        self.time = Some(time);
        buffer.skip_towards(time).for_each(|moment| self.events.extend(moment.events));
        while let Some(next) = buffer.peek() {
            let later = self.moments[1].as_ref();
            let is_rewritten = later.is_some_and(|later| order(later) >= order(next));
            if !is_rewritten && later.is_some_and(|later| later.time > time) {
                break;
            }
            let mut moment = buffer.pop(&mut self.frames[0])?;
            moment.iter_mut().for_each(|moment| self.events.append(&mut moment.events));
            self.frames.swap(0, 1);
            self.moments = [self.moments[1].take().filter(|_| !is_rewritten), moment];
        }
        Ok(())
    }

    /// Real time from an anchor, which moves only when the stream is late or far ahead.
    fn time_at(&mut self, now: f64, newest: f64) -> f64 {
        let steady = self.anchor.map(|(then, time)| time + (now - then).max(0.0));
        let time = match steady {
            Some(time) if time > newest => newest,
            Some(time) if newest - time <= SLACK * self.delay => return time,
            _ => newest - self.delay,
        };
        self.anchor = Some((now, time));
        time
    }

    pub fn sample(&mut self, rigs: &Rigs, loader: &RigLoader, frame: &mut Frame) -> Option<Moment> {
        let (time, later) = (self.time?, self.moments[1].as_ref()?);
        let mut moment = later.clone();
        match &self.moments[0] {
            Some(earlier) if (earlier.time..later.time).contains(&time) => {
                moment = earlier.clone();
                for (bound, declared) in self.bound.iter_mut().zip(&self.frames) {
                    bound.clone_from(declared);
                    loader.apply(bound);
                }
                blend(rigs, &self.bound, &mut moment, later, time, frame);
            }
            _ => {
                frame.clone_from(&self.frames[1]);
                loader.apply(frame);
            }
        }
        Some(Moment { events: std::mem::take(&mut self.events), ..moment })
    }
}
