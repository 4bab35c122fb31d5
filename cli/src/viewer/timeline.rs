//! The bar along the bottom of the viewer.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use throng::glam::{UVec2, Vec2, uvec2};
use throng::replay::Event;

use super::playback::Playback;
use crate::output::seconds;
use crate::window::{Corner, Panel};

const CORNER: Corner = Corner::BottomLeft;
/// In pixels: the room for the marks, the bar and its handle, under one line of text.
const HEIGHT: u32 = 22;
const BAR_HEIGHT: u32 = 8;

const TO_COME: [u8; 4] = [70, 78, 95, 255];
const PLAYED: [u8; 4] = [90, 160, 255, 255];
const DAMAGED: [u8; 4] = [240, 70, 70, 255];

pub struct Timeline {
    pub frames: RangeInclusive<usize>,
    /// The times of the first and last of them.
    pub span: [f64; 2],
    /// Each with its frame, in order.
    events: Vec<(usize, Event)>,
    /// The events' times, in order.
    marks: Vec<f64>,
    damage: Vec<[f64; 2]>,
}

impl Timeline {
    pub fn new(playback: &mut Playback, frames: RangeInclusive<usize>) -> Result<Self> {
        let lost = playback.find_damage()?;
        let ends = playback
            .first_intact(frames.clone())?
            .zip(playback.first_intact(frames.clone().rev())?);
        let ((first, start), (last, end)) =
            ends.with_context(|| format!("{}: every frame is damaged", playback.path().display()))?;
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

    fn events_before(&self, frame: usize) -> &[(usize, Event)] {
        &self.events[..self.events.partition_point(|&(at, _)| at < frame)]
    }

    pub fn is_under(&self, pixel: Vec2, screen: [u32; 2]) -> bool {
        Panel::locate(CORNER, inner(screen), screen, pixel).y >= -(Panel::PADDING as f32)
    }

    /// The time in a pixel's column.
    pub fn time_under(&self, pixel: Vec2, screen: [u32; 2]) -> f64 {
        let inner = inner(screen);
        let fraction = Panel::locate(CORNER, inner, screen, pixel).x / inner.x as f32;
        self.span[0] + f64::from(fraction) * (self.span[1] - self.span[0])
    }

    /// After `status`, it names the latest event up to `frame`.
    pub fn panel(&self, status: &str, frame: usize, time: f64, screen: [u32; 2]) -> Panel {
        let mut panel = Panel::new(CORNER, inner(screen));
        panel.text(UVec2::ZERO, Panel::BRIGHT, status);
        if let Some((_, event)) = self.events_before(frame + 1).last() {
            let name: String = event.name.chars().take(60).collect();
            let subject = event.character.map_or(String::new(), |id| format!(" of {id}"));
            let at = uvec2(status.len() as u32 + 3, 0) * Panel::LETTER;
            panel.text(
                at,
                Panel::ACCENT,
                &format!("{name}{subject} at {}", seconds(event.time, 2)),
            );
        }

        let (width, [start, end], top) = (inner(screen).x, self.span, Panel::LETTER.y);
        let column =
            |time: f64| (((time - start) / (end - start) * f64::from(width)) as u32).min(width - 1);
        let mut stretch = |[from, to]: [f64; 2], color| {
            let size = uvec2(column(to).saturating_sub(column(from)) + 1, BAR_HEIGHT);
            panel.fill(uvec2(column(from), top + HEIGHT - BAR_HEIGHT - 3), size, color);
        };
        stretch(self.span, TO_COME);
        stretch([start, time], PLAYED);
        self.damage.iter().for_each(|&times| stretch(times, DAMAGED));

        // One mark a column, however many events there are.
        let mut marks = &self.marks[..];
        while let Some(x) = marks.first().map(|&time| column(time)) {
            panel.fill(uvec2(x, top + 3), uvec2(2, 7), Panel::ACCENT);
            marks = &marks[marks.partition_point(|&time| column(time) <= x)..];
        }
        panel.fill(uvec2(column(time), top + 8), uvec2(3, HEIGHT - 8), Panel::BRIGHT);
        panel
    }
}

fn inner(screen: [u32; 2]) -> UVec2 {
    uvec2(Panel::full_width(screen), Panel::LETTER.y + HEIGHT)
}
