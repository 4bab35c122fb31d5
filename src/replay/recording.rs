//! Reads a recording in any order.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use super::file::{self, ChunkWriter, FileWriter, Player, Source};
use super::loader::{RigLoader, note_rigs};
use super::resolve::Resolver;
use super::text::TextReader;
use super::{Event, Moment, Precision, ReplayError, ReplayFault, RigDeclaration, RigSearch, Sink};
use crate::animation::Frame;
use crate::rig::{RigId, Rigs, Warning};

/// An open recording, of which it keeps only a few chunks in memory.
///
/// Until [`load_rigs`](Self::load_rigs), [`load_rigs_at`](Self::load_rigs_at) or
/// [`bind_rig`](Self::bind_rig) has given them rigs, its characters have ids that no [`Rigs`] finds.
/// They can be read, but are not drawn.
pub struct Recording {
    pub(super) player: Player,
    loader: RigLoader,
    /// The frame that rigs were last loaded for, and whether playback was going backwards.
    heading: Option<(usize, bool)>,
    /// The frames on both sides of the last sample.
    pair: [Frame; 2],
}

impl Recording {
    /// Opens a file in either form. Text is read at once and kept in memory, compressed.
    ///
    /// A file that was cut short opens with all its whole chunks, and
    /// [`is_recovered`](Self::is_recovered).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReplayError> {
        Self::open_with(path, RigSearch::default())
    }

    /// As [`open`](Self::open), with more places to look for its rigs.
    pub fn open_with(path: impl AsRef<Path>, search: RigSearch) -> Result<Self, ReplayError> {
        let path = path.as_ref();
        let resolver = Resolver { search, recording: Some(path.to_owned()) };
        let opened = File::open(path).map_err(ReplayError::from);
        let recording = opened.and_then(|file| Self::new(BufReader::new(file), resolver));
        recording.map_err(|error| error.in_file(Some(path)))
    }

    /// Opens a recording that is the whole of `reader`, such as an [`io::Cursor`] over some bytes.
    pub fn from_reader(reader: impl Read + Seek + Send + 'static) -> Result<Self, ReplayError> {
        Self::from_reader_with(reader, RigSearch::default())
    }

    /// As [`from_reader`](Self::from_reader), with more places to look for its rigs.
    pub fn from_reader_with(
        mut reader: impl Read + Seek + Send + 'static,
        search: RigSearch,
    ) -> Result<Self, ReplayError> {
        reader.rewind()?;
        Self::new(BufReader::new(reader), Resolver { search, recording: None })
    }

    pub(super) fn new(
        mut reader: BufReader<impl Read + Seek + Send + 'static>,
        resolver: Resolver,
    ) -> Result<Self, ReplayError> {
        let player = if file::is_binary(reader.fill_buf()?) {
            Player::new(Source::new(reader.into_inner())?)?
        } else {
            transcode(TextReader::new(reader, resolver.clone())?)?
        };
        let loader = RigLoader::new(resolver);
        Ok(Self { player, loader, heading: None, pair: Default::default() })
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> usize {
        self.player.contents.frame_count()
    }

    /// The rate that it was meant to have. Each frame has a time of its own.
    pub fn fps(&self) -> f64 {
        self.player.contents.header.fps
    }

    /// The time of its first frame, in seconds on the game's clock.
    pub fn start_time(&self) -> f64 {
        self.player.contents.chunks.first().map_or(0.0, |chunk| chunk.span.first_time)
    }

    /// The time of its last frame.
    pub fn end_time(&self) -> f64 {
        self.player.contents.chunks.last().map_or(0.0, |chunk| chunk.span.last_time)
    }

    /// How many characters its fullest frame has.
    pub fn max_characters(&self) -> usize {
        self.player.contents.chunks.iter().map(|chunk| chunk.span.characters).max().unwrap_or(0)
    }

    /// Compact if its numbers have ever been rounded, even before a conversion.
    pub fn precision(&self) -> Precision {
        self.player.contents.header.precision
    }

    /// What the game said about it.
    pub fn metadata(&self) -> &BTreeMap<String, String> {
        &self.player.contents.header.metadata
    }

    /// Its rigs, in the order they appeared.
    pub fn rigs(&self) -> &[RigDeclaration] {
        &self.player.contents.rigs
    }

    /// Whether its end is missing, as when its writer was killed.
    pub fn is_recovered(&self) -> bool {
        self.player.contents.recovered
    }

    /// What was wrong with it, and with the rigs that it has been given.
    pub fn warnings(&self) -> &[Warning] {
        &self.player.contents.warnings
    }

    /// Finds each rig that has none yet, and adds to `rigs` those that it lacks.
    ///
    /// It looks in `rigs`, in the recording, wherever it was [opened with](Self::open_with), in
    /// `folders`, at the recorded path and beside the recording. A rig that has changed plays by the
    /// names of its parts, with a warning. If some are not found, the error names the first, and
    /// the others work.
    ///
    /// A player of long recordings holds fewer with [`load_rigs_at`](Self::load_rigs_at).
    pub fn load_rigs(&mut self, rigs: &mut Rigs, folders: &[PathBuf]) -> Result<(), ReplayError> {
        let own_folders = self.loader.resolver.search.folders.len();
        self.loader.resolver.search.folders.extend_from_slice(folders);
        let result = self.loader.load_all(&mut self.player, rigs);
        self.loader.resolver.search.folders.truncate(own_folders);
        result.map_err(|fault| self.locate(fault.into()))
    }

    /// As [`load_rigs`](Self::load_rigs), but only those that it takes to read the frame at `index`
    /// or to sample after it. Called for one frame after another, it has other threads load the
    /// rigs that come next, in either direction.
    ///
    /// Returns an error for each rig that cannot be loaded, the first time that it is needed. Its
    /// characters are not drawn, and the others are.
    pub fn load_rigs_at(
        &mut self,
        index: usize,
        rigs: &mut Rigs,
    ) -> Result<Vec<ReplayError>, ReplayError> {
        let mut needed = BTreeSet::new();
        // In the order that `sample` reads them. It does without a later frame that is damaged.
        _ = self.player.frame(index.saturating_add(1)).map(|later| note_rigs(later, &mut needed));
        let noted = self.player.frame(index).map(|frame| note_rigs(frame, &mut needed));
        noted.map_err(|error| self.locate(error))?;
        let failures = self.loader.load_needed(&mut self.player, &needed, rigs);

        // One frame alone may be all that is wanted.
        let backwards = self.heading.map(|(last, was)| index < last || index == last && was);
        if let Some(backwards) = backwards.filter(|_| needed.len() < self.rigs().len()) {
            let upcoming = self.player.upcoming_rigs(index, &needed, backwards);
            self.loader.prefetch(&mut self.player, upcoming, rigs);
        }
        self.heading = Some((index, backwards == Some(true)));
        Ok(failures.into_iter().map(|(_, fault)| self.locate(fault.into())).collect())
    }

    /// Takes out of `rigs` what [`load_rigs_at`](Self::load_rigs_at) added and did not need at its
    /// last call, but for the latest 128 MiB or so. Recordings that share `rigs` may play on each
    /// other's, so have them all release before any loads.
    pub fn release_rigs(&mut self, rigs: &mut Rigs) {
        self.loader.release(rigs);
    }

    /// Plays the characters of [`rigs`](Self::rigs)`[index]` on the rig `id`, by the names of its
    /// clips and other parts. What that rig lacks is left out.
    ///
    /// # Panics
    /// If either rig does not exist.
    pub fn bind_rig(&mut self, index: usize, rigs: &Rigs, id: RigId) {
        self.loader.bind(&mut self.player, index, rigs, id);
    }

    /// Fills `frame` with the frame at `index`. Any order works; forwards is the fastest.
    pub fn read(&mut self, index: usize, frame: &mut Frame) -> Result<Moment, ReplayError> {
        self.read_declared(index, frame)?;
        self.loader.apply(frame);
        self.moment(index)
    }

    /// Reads a frame as it is stored, whatever rigs have been loaded.
    pub(super) fn read_declared(
        &mut self,
        index: usize,
        to: &mut Frame,
    ) -> Result<(), ReplayError> {
        self.player.frame(index).map(|frame| to.clone_from(frame)).map_err(|e| self.locate(e))
    }

    /// The moment of the frame at `index`, without decoding its characters.
    pub fn moment(&mut self, index: usize) -> Result<Moment, ReplayError> {
        self.player.moment(index).cloned().map_err(|error| self.locate(error))
    }

    /// The index of the last frame at or before `time`, or of the first frame if there is none.
    pub fn frame_at(&mut self, time: f64) -> Result<usize, ReplayError> {
        let chunks = &self.player.contents.chunks;
        let Some(chunk) = chunks.partition_point(|c| c.span.first_time <= time).checked_sub(1)
        else {
            return Ok(0);
        };
        let first_frame = chunks[chunk].first_frame;
        let passed = self.player.moments(chunk).map(|all| all.partition_point(|m| m.time <= time));
        Ok(first_frame + passed.map_err(|error| self.locate(error))? - 1)
    }

    /// Fills `frame` with the state at `time`, interpolated between the frames around it. Time
    /// clamps to the recording.
    ///
    /// Returns the earlier frame's moment, with the camera interpolated too.
    pub fn sample(
        &mut self,
        time: f64,
        rigs: &Rigs,
        frame: &mut Frame,
    ) -> Result<Moment, ReplayError> {
        self.loader.follow_replacements(&mut self.player, rigs);
        let index = self.frame_at(time)?;
        let mut moment = self.moment(index)?;
        let mut pair = std::mem::take(&mut self.pair);
        // The later frame comes first, so that a seek decodes both in one go.
        let next = (time > moment.time).then(|| self.read(index + 1, &mut pair[1]).ok()).flatten();
        let result = self.read(index, if next.is_some() { &mut pair[0] } else { frame });
        if let (Some(next), Ok(_)) = (next, &result) {
            blend(rigs, &pair, &mut moment, &next, time, frame);
        }
        self.pair = pair;
        result.map(|_| moment)
    }

    /// Every event outside damaged chunks, with the index of its frame. It reads the whole file.
    pub fn events(&mut self) -> Result<Vec<(usize, Event)>, ReplayError> {
        let mut events = Vec::new();
        self.for_each_moment(|index, moment| {
            events.extend(moment.events.iter().map(|event| (index, event.clone())));
        })?;
        Ok(events)
    }

    /// Reads the whole file, and returns an error for each chunk that is damaged.
    pub fn find_damage(&mut self) -> Result<Vec<ReplayError>, ReplayError> {
        self.for_each_moment(|_, _| {})
    }

    fn for_each_moment(
        &mut self,
        mut visit: impl FnMut(usize, &Moment),
    ) -> Result<Vec<ReplayError>, ReplayError> {
        let mut damage = Vec::new();
        for chunk in 0..self.player.contents.chunks.len() {
            let frames = self.player.contents.chunks[chunk].frames();
            match self.player.moments(chunk) {
                Ok(moments) => frames.zip(moments).for_each(|(at, moment)| visit(at, moment)),
                Err(error) if matches!(error.cause(), ReplayFault::Damaged { .. }) => {
                    damage.push(self.locate(error));
                }
                Err(error) => return Err(self.locate(error)),
            }
        }
        Ok(damage)
    }

    pub(super) fn path(&self) -> Option<&Path> {
        self.loader.resolver.recording.as_deref()
    }

    fn locate(&self, error: ReplayError) -> ReplayError {
        error.in_file(self.path())
    }
}

/// Fills `frame` with the state at `time` between a pair of frames, and moves the earlier one's
/// camera there.
pub(super) fn blend(
    rigs: &Rigs,
    pair: &[Frame; 2],
    earlier: &mut Moment,
    later: &Moment,
    time: f64,
    frame: &mut Frame,
) {
    let fraction = ((time - earlier.time) / (later.time - earlier.time)) as f32;
    frame.interpolate(rigs, &pair[0], &pair[1], fraction);
    if let (Some(from), Some(to)) = (&mut earlier.camera, later.camera) {
        *from = from.towards(to, fraction);
    }
}

/// Text cannot seek, so it becomes a lossless binary recording in memory.
fn transcode(mut text: TextReader<impl BufRead>) -> Result<Player, ReplayError> {
    let mut bytes = Vec::new();
    let mut writer =
        ChunkWriter::new(FileWriter::new(&mut bytes, &text.header)?, Precision::Lossless);
    let mut frame = Frame::new();
    while let Some(moment) = text.next(&mut frame)? {
        writer.push(&frame, &moment).map_err(|fault| text.at_line(fault))?;
    }
    writer.finish()?;
    let mut player = Player::new(Source::new(io::Cursor::new(bytes))?)?;
    let contents = &mut player.contents;
    (contents.rigs, contents.warnings, contents.recovered) = (text.rigs, text.warnings, text.cut);
    Ok(player)
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recording")
            .field("path", &self.path())
            .field("frames", &self.frame_count())
            .field("rigs", &self.rigs())
            .finish_non_exhaustive()
    }
}
