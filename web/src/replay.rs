//! A recording that the page holds.

use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use throng::Rigs;
use throng::replay::{Event, Recording, ReplayError};
use throng_viewer::{Playback, Seek, ShownFrame, Source, Transport};

use crate::library::Library;

#[derive(Clone)]
pub struct File {
    pub name: String,
    pub bytes: Arc<[u8]>,
    /// Its start before it was cut for the page. A dropped file has no ghosts, and needs none.
    pub origin: f64,
}

pub struct Replay {
    pub transport: Transport<OpenFile>,
    /// The recording, then its ghosts.
    pub files: Vec<File>,
    /// Whether the page's rigs were cut down for some other recording.
    is_foreign: bool,
    /// What the frame in hand is, and whether it is intact.
    shown: Option<(Seek, bool)>,
}

pub struct OpenFile {
    name: String,
    origin: f64,
    recording: Recording,
    faults: Vec<String>,
}

impl Replay {
    pub fn open(files: Vec<File>, library: &Library, is_foreign: bool) -> Result<Self> {
        let mut opened = files.iter().map(|file| OpenFile::new(file, library));
        let main = opened.next().context("the page holds no recording")??;
        let playback = Playback::new(main, opened.collect::<Result<_>>()?);
        let frames = playback.range(None, None)?;
        Ok(Self { transport: Transport::new(playback, frames)?, files, is_foreign, shown: None })
    }

    pub fn reopen(&self, library: &Library) -> Result<Self> {
        Self::open(self.files.clone(), library, self.is_foreign)
    }

    /// What does not change as it plays.
    pub fn summary(&self) -> Value {
        let Transport { playback, timeline, .. } = &self.transport;
        json!({
            "name": playback.main().name,
            "metadata": playback.main().recording.metadata(),
            "frames": [timeline.frames.start(), timeline.frames.end()],
            "span": timeline.span,
            "marks": timeline.marks,
            "damage": timeline.damage,
        })
    }

    /// Fills the frame for `now`, and says how things stand.
    pub fn show(&mut self, now: Duration) -> Result<Value> {
        let position = self.transport.position(now);
        let is_intact = match self.shown {
            Some((shown, is_intact)) if shown == position => is_intact,
            _ => self.shown.insert((position, self.transport.show(now)?)).1,
        };
        let (transport, frame) = (&self.transport, self.transport.playback.index);
        Ok(json!({
            "frame": is_intact.then_some(frame),
            "time": transport.time(now),
            "speed": transport.speed(),
            "isRunning": transport.is_running(now),
            "event": transport.timeline.latest_event(frame).map(describe_event),
        }))
    }

    /// All that has been wrong so far, and what the frame in hand lacks.
    pub fn notices(&self, library: &Library) -> impl Iterator<Item = String> {
        let playback = &self.transport.playback;
        let of_files =
            playback.sources().flat_map(|OpenFile { name, recording, faults, .. }| {
                let warnings = recording.warnings().iter().map(ToString::to_string);
                faults.iter().cloned().chain(warnings).map(move |text| format!("{name}: {text}"))
            });
        let ShownFrame { rigs, frame, .. } = &playback.shown;
        let of_rigs = rigs.iter().filter(|_| self.is_foreign).filter_map(|(id, rig)| {
            let cut = Vec::from_iter(library.cut_clips(rig));
            let characters = frame.characters().iter().filter(|state| state.rig() == id);
            let mut played = characters.flat_map(|state| state.layers()).map(|layer| layer.clip());
            (!cut.is_empty() && played.any(|clip| cut.contains(&clip))).then(|| {
                format!(
                    "This page has rig {:?} without some clips that are played, so those \
                     characters stand still. Drop its .rig file here to supply them.",
                    rig.name()
                )
            })
        });
        of_files.chain(of_rigs)
    }
}

pub fn describe_event(event: &Event) -> Value {
    let name: String = event.name.chars().take(200).collect();
    let character = event.character.map(|id| id.to_string());
    json!({ "name": name, "time": event.time, "character": character })
}

impl OpenFile {
    fn new(File { name, bytes, origin }: &File, library: &Library) -> Result<Self> {
        let opened = Recording::from_reader_with(Cursor::new(bytes.clone()), library.search());
        let recording = opened.with_context(|| name.clone())?;
        ensure!(recording.frame_count() > 0, "{name}: it has no frames");
        Ok(Self { name: name.clone(), origin: *origin, recording, faults: Vec::new() })
    }
}

impl Source for OpenFile {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn recording(&self) -> &Recording {
        &self.recording
    }

    fn recording_mut(&mut self) -> &mut Recording {
        &mut self.recording
    }

    fn origin(&self) -> f64 {
        self.origin
    }

    fn load_rigs_at(&mut self, index: usize, rigs: &mut Rigs) -> Result<()> {
        for error in self.recording.load_rigs_at(index, rigs).unwrap_or_default() {
            self.faults.push(format!(
                "characters are left out: {}. Drop the rig here, as the .rig file that \
                 `throng cook` makes.",
                error.cause()
            ));
        }
        Ok(())
    }

    fn report_damage(&mut self, error: &ReplayError) {
        self.faults.push(error.cause().to_string());
    }
}
