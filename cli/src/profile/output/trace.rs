//! The first frames of each run in the Trace Event format, which Perfetto opens.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::profile::report::Report;
use crate::profile::row::Row;
use crate::profile::runner::{Depth, Timing, Transfers};

const NOTE: &str = "Pose, pack, map and record are a frame's totals, laid end to end.";

/// Each strategy is a process with one thread.
pub fn events(report: &Report) -> Value {
    let frames = report.rows().flat_map(|(_, row)| &row.traced);
    let epoch = frames.map(|frame| frame.start).min().unwrap_or_else(Instant::now);
    let mut events = Vec::new();
    for (id, series) in (1..).zip(&report.strategies) {
        let process = format!("{}: {}", series.name.name(), series.name.description());
        for (kind, name) in [("process_name", &*process), ("thread_name", "frames")] {
            events.push(
                json!({"ph": "M", "name": kind, "pid": id, "tid": id, "args": {"name": name}}),
            );
        }
        let mut track = Track { id, events: Vec::new() };
        for row in &series.rows {
            row.traced.iter().for_each(|frame| track.frame(row, frame, frame.start - epoch));
        }
        // Stable, so that a frame stays ahead of the stage that starts with it.
        track.events.sort_by_key(|event| event["ts"].as_u64());
        events.append(&mut track.events);
    }
    let about =
        json!({"subject": report.setup.subject, "adapter": report.setup.adapter, "note": NOTE});
    json!({"traceEvents": events, "displayTimeUnit": "ms", "otherData": about})
}

struct Track {
    id: u32,
    events: Vec<Value>,
}

impl Track {
    fn frame(&mut self, row: &Row, frame: &Timing, start: Duration) {
        let (stats, characters) = (&frame.stats, row.figures.characters);
        let (kind, wait) = match frame.transfers {
            Transfers::Cycled => ("cycled", "wait for the frame before"),
            Transfers::Waiting => ("waiting", "submit to fence"),
        };
        let depth = match frame.depth {
            Depth::Upload => ", upload only",
            Depth::Compute => ", no draws",
            Depth::Draw => "",
        };
        let args = json!({"draw_calls": stats.draw_calls, "buffer_growths": stats.buffer_growths});
        self.slice(&format!("{characters} characters, {kind}{depth}"), start, frame.whole(), args);
        let mut next = start;
        for (name, length) in [
            ("update", frame.update),
            ("pose", stats.pose_time),
            ("pack", stats.pack_time),
            ("map", stats.map_time),
            ("record", stats.record_time),
        ] {
            self.slice(name, next, length, json!({}));
            next += length;
        }
        self.slice(wait, start + frame.cpu, frame.wait, json!({}));
        self.events.push(json!({
            "ph": "C", "name": "upload", "pid": self.id, "tid": self.id,
            "ts": start.as_micros() as u64, "args": {"bytes": stats.upload_bytes},
        }));
    }

    /// Both ends round down to microseconds, so that slices still nest.
    fn slice(&mut self, name: &str, start: Duration, length: Duration, args: Value) {
        let [start, end] = [start, start + length].map(|time| time.as_micros() as u64);
        if end > start {
            self.events.push(json!({
                "ph": "X", "cat": "throng", "name": name, "pid": self.id, "tid": self.id,
                "ts": start, "dur": end - start, "args": args,
            }));
        }
    }
}
