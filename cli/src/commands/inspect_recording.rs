//! `throng inspect`, of a recording.

use std::path::Path;

use anyhow::Result;
use serde_json::json;
use throng::LoadOptions;
use throng::replay::{Precision, Recording, ReplayError};

use crate::args::RigFolders;
use crate::output::{print, print_json, seconds};

pub fn run(path: &Path, options: LoadOptions, json: bool) -> Result<()> {
    let mut recording = Recording::open_with(path, RigFolders::default().search(options))?;
    let (damage, events) = (recording.find_damage()?, recording.events()?.len());
    if json {
        print_json(&describe(&recording, events, &damage))
    } else {
        print_text(&recording, events, &damage)
    }
}

fn precision(recording: &Recording) -> &'static str {
    if recording.precision() == Precision::Lossless { "lossless" } else { "compact" }
}

fn describe(recording: &Recording, events: usize, damage: &[ReplayError]) -> serde_json::Value {
    let rigs = recording.rigs().iter().map(|rig| {
        json!({
            "name": rig.name(),
            "path": rig.path().map(Path::to_string_lossy),
            "hash": rig.hash().map(|hash| hash.to_string()),
            "embedded": rig.is_embedded(),
            "clips": rig.clips(),
        })
    });
    let warning =
        |code, place, message: &str| json!({"code": code, "place": place, "message": message});
    let warnings = (recording.warnings().iter().map(|w| warning(w.code, &*w.place, &w.message)))
        .chain(damage.iter().map(|e| warning("damaged", e.place(), &e.cause().to_string())));
    json!({
        "frames": recording.frame_count(),
        "fps": recording.fps(),
        "start_time": recording.start_time(),
        "end_time": recording.end_time(),
        "characters": recording.max_characters(),
        "events": events,
        "precision": precision(recording),
        "metadata": recording.metadata(),
        "rigs": Vec::from_iter(rigs),
        "recovered": recording.is_recovered(),
        "warnings": Vec::from_iter(warnings),
    })
}

fn print_text(recording: &Recording, events: usize, damage: &[ReplayError]) -> Result<()> {
    let (frames, fps) = (recording.frame_count(), recording.fps());
    let [start, end] = [recording.start_time(), recording.end_time()].map(|time| seconds(time, 3));
    print(format_args!("frames: {frames} at {fps} fps, from {start} to {end}"))?;
    print(format_args!("characters: {} at most", recording.max_characters()))?;
    print(format_args!("events: {events}"))?;
    print(format_args!("precision: {}", precision(recording)))?;
    if !recording.metadata().is_empty() {
        print(format_args!("metadata: {:?}", recording.metadata()))?;
    }
    print(format_args!("rigs:{}", if recording.rigs().is_empty() { " none" } else { "" }))?;
    for (index, rig) in recording.rigs().iter().enumerate() {
        let path = rig.path().map(|path| format!("  {}", path.display())).unwrap_or_default();
        let embedded = if rig.is_embedded() { "  (embedded)" } else { "" };
        print(format_args!("  {index:>3}  {}{path}{embedded}", rig.name()))?;
    }
    for warning in recording.warnings() {
        print(format_args!("warning: {warning}"))?;
    }
    for error in damage {
        print(format_args!("warning: {}: {} [damaged]", error.place(), error.cause()))?;
    }
    Ok(())
}
