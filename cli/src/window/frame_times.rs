//! How long the latest frames took, and a graph of that.

use std::collections::VecDeque;
use std::time::Instant;

use throng::glam::{UVec2, uvec2};

use super::Panel;

const KEPT: usize = 128;
const BAR_WIDTH: u32 = 2;
/// The graph has a line at this many milliseconds.
const GOAL: f32 = 1000.0 / 60.0;

pub struct FrameTimes {
    last: Instant,
    /// Newest first.
    milliseconds: VecDeque<f32>,
}

impl FrameTimes {
    pub const GRAPH_SIZE: UVec2 = uvec2(KEPT as u32 * BAR_WIDTH, 44);

    pub fn start() -> Self {
        Self { last: Instant::now(), milliseconds: VecDeque::new() }
    }

    /// Ends a frame, and gives its length in seconds.
    pub fn tick(&mut self) -> f64 {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.last, now);
        self.milliseconds.truncate(KEPT - 1);
        self.milliseconds.push_front(elapsed.as_secs_f32() * 1000.0);
        elapsed.as_secs_f64()
    }

    /// The median of the latest few, in milliseconds: steady enough to read.
    pub fn typical(&self) -> f32 {
        let mut latest: Vec<f32> = self.milliseconds.iter().take(15).copied().collect();
        latest.sort_by(f32::total_cmp);
        latest.get(latest.len() / 2).copied().unwrap_or(GOAL)
    }

    /// A bar for each frame: green at 60 a second, amber down to 30, and then red.
    pub fn graph(&self, panel: &mut Panel, at: UVec2) {
        let size = Self::GRAPH_SIZE;
        // Doubling, so that the scale does not tremble.
        let top = GOAL * ((1.3 * self.typical() / GOAL).ceil() as u32).next_power_of_two() as f32;
        let height = |time: f32| ((time / top * size.y as f32) as u32).clamp(1, size.y);
        panel.fill(at, size, [0, 0, 0, 220]);
        for (column, &time) in (0..KEPT as u32).rev().zip(&self.milliseconds) {
            let color = match time / GOAL {
                ..1.1 => [95, 205, 130, 255],
                1.1..2.1 => Panel::ACCENT,
                _ => [240, 115, 95, 255],
            };
            let bar = uvec2(BAR_WIDTH, height(time));
            panel.fill(at + uvec2(column * BAR_WIDTH, size.y - bar.y), bar, color);
        }
        panel.fill(at + uvec2(0, size.y - height(GOAL)), uvec2(size.x, 1), Panel::DIM);
    }
}
