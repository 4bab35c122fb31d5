//! The panel that says what frames cost.

use std::collections::BTreeSet;

use throng::glam::uvec2;
use throng::{FrameStats, Headless};

use super::frame_times::FrameTimes;
use super::{Corner, Panel};
use crate::output::{byte_size, grouped};

pub struct Readings {
    pub times: FrameTimes,
    /// Whether it also shows where the CPU's time and the bytes go.
    pub detailed: bool,
    adapter: String,
    /// A kind of upload keeps its line, or the panel would jump in each frame without changes.
    uploads: BTreeSet<&'static str>,
}

impl Readings {
    pub fn new(gpu: &Headless, detailed: bool) -> Self {
        Self {
            times: FrameTimes::start(),
            detailed,
            adapter: gpu.adapter(),
            uploads: BTreeSet::new(),
        }
    }

    /// A frame's `stats` count the sun's view as well as the camera's.
    pub fn panel(&mut self, characters: usize, stats: &FrameStats) -> Panel {
        let time = self.times.typical();
        let mut lines = vec![
            (Panel::ACCENT, format!("{} characters", grouped(characters as u64))),
            (Panel::BRIGHT, format!("{time:.1} ms a frame, {:.0} a second", 1000.0 / time)),
            (
                Panel::DIM,
                format!("{} triangles, {} draws", grouped(stats.triangles), stats.draw_calls),
            ),
        ];
        if self.detailed {
            self.uploads.extend(stats.uploads.iter().filter(|upload| upload.1 > 0).map(|it| it.0));
            lines.extend(
                details(stats, &self.uploads).into_iter().map(|line| (Panel::BRIGHT, line)),
            );
        }
        lines.push((Panel::DIM, self.adapter.clone()));

        let graph_at = uvec2(0, lines.len() as u32 * Panel::LETTER.y + 4);
        let mut panel = Panel::new(Corner::TopLeft, graph_at + FrameTimes::GRAPH_SIZE);
        for (line, (color, text)) in (0..).zip(lines) {
            panel.text(uvec2(0, line) * Panel::LETTER, color, &text);
        }
        self.times.graph(&mut panel, graph_at);
        panel
    }
}

fn details(stats: &FrameStats, uploads: &BTreeSet<&str>) -> Vec<String> {
    let counts = [
        ("drawn, with shadows", grouped(stats.drawn as u64)),
        ("culled", grouped(stats.culled as u64)),
        ("  between samples", grouped(stats.too_small as u64)),
        ("own poses", grouped(stats.own_poses as u64)),
    ];
    let times = [
        ("pose", stats.pose_time),
        ("pack", stats.pack_time),
        ("map", stats.map_time),
        ("record", stats.record_time),
    ]
    .map(|(name, time)| (name, format!("{:.3} ms", time.as_secs_f64() * 1e3)));
    let uploads = stats.uploads.iter().filter(|(name, _)| uploads.contains(name));
    let memory = [
        ("buffer growths", stats.buffer_growths.to_string()),
        ("GPU memory", byte_size(stats.gpu_bytes)),
    ];
    let line = |name: &str, value: String| format!("{name:<21}{value:>12}");
    (counts.into_iter().chain(times).map(|(name, value)| line(name, value)))
        .chain(uploads.map(|(name, bytes)| line(&format!("upload {name}"), byte_size(bytes))))
        .chain(memory.map(|(name, value)| line(name, value)))
        .collect()
}
