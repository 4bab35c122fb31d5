//! A report's figures as tables of text.

use crate::output::{byte_size, grouped};
use crate::profile::report::Report;
use crate::profile::row::{Row, Step};
use crate::timing::Spread;

pub struct Table {
    pub title: &'static str,
    pub note: String,
    /// The headings, then the rows.
    pub lines: Vec<Vec<String>>,
}

impl Table {
    pub fn of<const COLUMNS: usize>(
        (title, note): (&'static str, String),
        headings: [&str; COLUMNS],
        rows: impl Iterator<Item = [String; COLUMNS]>,
    ) -> Self {
        let lines = std::iter::once(headings.map(str::to_owned)).chain(rows);
        Self { title, note, lines: lines.map(Vec::from).collect() }
    }

    /// A line for each strategy and size.
    fn new(
        report: &Report,
        (title, note): (&'static str, String),
        headings: &[&str],
        cells: impl Fn(&Row) -> Vec<String>,
    ) -> Self {
        let headings = ["strategy", "characters"].iter().chain(headings);
        let mut lines = vec![headings.map(ToString::to_string).collect()];
        lines.extend(report.rows().map(|(strategy, row)| {
            let start = [strategy.name().to_owned(), grouped(row.figures.characters as u64)];
            start.into_iter().chain(cells(row)).collect()
        }));
        Self { title, note, lines }
    }
}

pub fn frames(report: &Report) -> Table {
    let mut note = "Cycled keeps two frames in flight. Waiting fences each one, so no transfer \
                    buffer cycles."
        .to_owned();
    if report.rows().any(|(_, row)| !row.figures.with_draws) {
        note += " Crowds marked \"not drawn\" were too slow to draw in the time allowed, so their \
                 frames stop before the draws.";
    }
    let headings = ["cycled", "p95", "p99", "waiting", "p95", "p99", "frames", "triangles"];
    Table::new(report, ("Frames, in ms", note), &headings, |row| {
        let triangles = row.figures.with_draws.then(|| grouped(row.triangles));
        let counts = [row.frames.to_string(), triangles.unwrap_or("not drawn".to_owned())];
        [&spread(row.figures.cycled_ms)[..], &spread(row.waiting_ms), &counts].concat()
    })
}

pub fn uploads(report: &Report) -> Table {
    let note = "An upload is pack, map, record and transfer. The bare copy is one thread's memcpy \
                of as many bytes, and their transfer. 3x4 writes its palettes as it poses them, so \
                that part is under pose.";
    let headings = ["bytes", "upload", "p95", "p99", "bare copy", "ratio"];
    Table::new(report, ("Uploads, in ms", note.to_owned()), &headings, |row| {
        let yardstick = [milliseconds(row.bare_copy_ms.median), format!("{:.2}", row.upload_ratio)];
        let bytes = [byte_size(row.figures.upload_bytes)];
        [&bytes[..], &spread(row.figures.upload_ms), &yardstick].concat()
    })
}

pub fn stages(report: &Report) -> Table {
    let note = format!("{} The sum is a share of the median waiting frame.", report.method);
    let headings = [&Step::NAMES[..], &["sum", "largest"]].concat();
    Table::new(report, ("Stages of a waiting frame, in ms", note), &headings, |row| {
        let time = |(&step, &ms)| match step {
            Step::Draw if !row.figures.with_draws => "-".to_owned(),
            _ => milliseconds(ms),
        };
        let verdict =
            [format!("{:.0}%", 100.0 * row.stages_ratio), row.bottleneck.name().to_owned()];
        row.stages_ms.iter().map(time).chain(verdict).collect()
    })
}

fn spread(spread: Spread) -> [String; 3] {
    [spread.median, spread.p95, spread.p99].map(milliseconds)
}

pub fn milliseconds(ms: f64) -> String {
    let places = match ms {
        ..1.0 => 3,
        1.0..10.0 => 2,
        10.0..100.0 => 1,
        _ => 0,
    };
    format!("{ms:.places$}")
}
