//! What a timeline shows of a recording: its span, its events and its damage.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use throng::replay::Event;

use crate::{Playback, Source};

pub struct Timeline {
    pub frames: RangeInclusive<usize>,
    /// The times of the first and last of them.
    pub span: [f64; 2],
    /// Each with its frame, in order.
    pub events: Vec<(usize, Event)>,
    /// The events' times, in order.
    pub marks: Vec<f64>,
    /// The times around each run of damaged frames.
    pub damage: Vec<[f64; 2]>,
}

impl Timeline {
    pub fn new(
        playback: &mut Playback<impl Source>,
        frames: RangeInclusive<usize>,
    ) -> Result<Self> {
        let lost = playback.find_damage()?;
        let ends = playback
            .first_intact(frames.clone())?
            .zip(playback.first_intact(frames.clone().rev())?);
        let ((first, start), (last, end)) =
            ends.with_context(|| format!("{}: every frame is damaged", playback.main().name()))?;
        let mut damage = Vec::new();
        for run in lost.chunk_by(|earlier, later| earlier.end == later.start) {
            let before = playback.first_intact((first..run[0].start).rev())?;
            let around = before.zip(playback.first_intact(run[0].end..=last)?);
            damage.extend(around.map(|((_, from), (_, to))| [from, to]));
        }
        let mut events = playback.recording().events()?;
        events.retain(|(frame, _)| frames.contains(frame));
        let mut marks: Vec<f64> = events.iter().map(|(_, event)| event.time).collect();
        marks.sort_by(f64::total_cmp);
        Ok(Self { frames: first..=last, span: [start, end], events, marks, damage })
    }

    /// The nearest frame before `frame` that has an event.
    pub fn previous_event(&self, frame: usize) -> Option<usize> {
        self.events_before(frame).last().map(|&(at, _)| at)
    }

    pub fn next_event(&self, frame: usize) -> Option<usize> {
        self.events.get(self.events_before(frame + 1).len()).map(|&(at, _)| at)
    }

    /// The last event up to and including `frame`.
    pub fn latest_event(&self, frame: usize) -> Option<&Event> {
        self.events_before(frame + 1).last().map(|(_, event)| event)
    }

    fn events_before(&self, frame: usize) -> &[(usize, Event)] {
        &self.events[..self.events.partition_point(|&(at, _)| at < frame)]
    }
}
