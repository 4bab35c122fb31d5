//! A recording and its ghosts, as one frame to draw.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use throng::replay::{Moment, Recording, ReplayError, ReplayFault};
use throng::{Frame, Rigs};

use super::frame::ShownFrame;
use crate::output::warn;
use crate::recordings;

/// A place in a recording. Several frames may have one time, so a time cannot name them all.
#[derive(Debug, Clone, Copy)]
pub enum Seek {
    Frame(usize),
    Time(f64),
}

pub struct Playback {
    pub shown: ShownFrame,
    /// The frame that was sought last, or the one before its time.
    pub index: usize,
    main: Input,
    ghosts: Vec<Input>,
    ghost_frame: Frame,
}

struct Input {
    path: PathBuf,
    recording: Recording,
    /// The frames that have been found damaged and named to the user, by the first of each chunk.
    damage: BTreeMap<usize, Range<usize>>,
}

impl Playback {
    pub fn open(path: &Path, ghosts: &[PathBuf], rig_folders: &[PathBuf]) -> Result<Self> {
        let mut shown = ShownFrame::default();
        let mut open = |path: &Path| Input::open(path, &mut shown.rigs, rig_folders);
        let main = open(path)?;
        let ghosts = ghosts.iter().map(|path| open(path)).collect::<Result<_>>()?;
        shown.measure_new_rigs()?;
        Ok(Self { shown, index: 0, main, ghosts, ghost_frame: Frame::new() })
    }

    pub fn path(&self) -> &Path {
        &self.main.path
    }

    /// Every file that it reads.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.main).chain(&self.ghosts).map(|input| &*input.path)
    }

    pub fn recording(&mut self) -> &mut Recording {
        &mut self.main.recording
    }

    /// The frames between two that the user named. The last may be past the end.
    pub fn range(&self, from: Option<usize>, to: Option<usize>) -> Result<RangeInclusive<usize>> {
        let (file, last) = (self.path().display(), self.main.recording.frame_count() - 1);
        let (from, to) = (from.unwrap_or(0), to.unwrap_or(last));
        ensure!(from <= last, "{file}: there is no frame {from}; its last is {last}");
        ensure!(from <= to, "the range of frames ends before it starts");
        Ok(from..=to.min(last))
    }

    /// Reads the whole recording, names its damage, and gives the frames that are lost, in order.
    pub fn find_damage(&mut self) -> Result<Vec<Range<usize>>> {
        for error in self.main.recording.find_damage()? {
            self.main.survive(error)?;
        }
        Ok(self.main.damage.values().cloned().collect())
    }

    /// The first of `frames` that is not damaged, with its time.
    pub fn first_intact(
        &mut self,
        frames: impl Iterator<Item = usize>,
    ) -> Result<Option<(usize, f64)>> {
        for index in frames {
            if !self.main.is_damaged(index) {
                match self.main.recording.moment(index) {
                    Ok(moment) => return Ok(Some((index, moment.time))),
                    Err(error) => _ = self.main.survive(error)?,
                }
            }
        }
        Ok(None)
    }

    /// Fills the shown frame. Where the recording is damaged, it stays as it was, and this
    /// returns false.
    pub fn seek(&mut self, target: Seek) -> Result<bool> {
        let shown = &mut self.shown;
        let moment;
        (self.index, moment) = self.main.read(target, &shown.rigs, &mut shown.frame)?;
        let Some(moment) = moment else { return Ok(false) };
        (shown.camera, shown.own_count) = (moment.camera, shown.frame.len());

        let time = if let Seek::Time(time) = target { time } else { moment.time };
        for ghost in &mut self.ghosts {
            let lead = ghost.recording.start_time() - self.main.recording.start_time();
            if ghost.read(Seek::Time(time + lead), &shown.rigs, &mut self.ghost_frame)?.1.is_some()
            {
                let first = shown.frame.len();
                shown
                    .frame
                    .extend(self.ghost_frame.characters().iter().map(|s| s.with_ghost(true)));
                for (index, extras) in self.ghost_frame.all_extras() {
                    shown.frame.extras_mut(first + index).clone_from(extras);
                }
            }
        }
        Ok(true)
    }
}

impl Input {
    fn open(path: &Path, rigs: &mut Rigs, folders: &[PathBuf]) -> Result<Self> {
        let recording = recordings::open_with_rigs(path, rigs, folders)?;
        Ok(Self { path: path.to_owned(), recording, damage: BTreeMap::new() })
    }

    /// The frame's index and, unless it is damaged, its moment.
    fn read(
        &mut self,
        target: Seek,
        rigs: &Rigs,
        to: &mut Frame,
    ) -> Result<(usize, Option<Moment>)> {
        let recording = &mut self.recording;
        let read = match target {
            Seek::Frame(index) => recording.read(index, to).map(|moment| (index, moment)),
            Seek::Time(time) => (recording.frame_at(time))
                .and_then(|index| Ok((index, recording.sample(time, rigs, to)?))),
        };
        match read {
            Ok((index, moment)) => Ok((index, Some(moment))),
            Err(error) => Ok((self.survive(error)?, None)),
        }
    }

    /// Names damage once, and gives its first frame. Any other error is passed on.
    fn survive(&mut self, error: ReplayError) -> Result<usize> {
        let ReplayFault::Damaged { frames, .. } = error.cause() else { return Err(error.into()) };
        if self.damage.insert(frames.start, frames.clone()).is_none() {
            warn(&error);
        }
        Ok(frames.start)
    }

    fn is_damaged(&self, index: usize) -> bool {
        self.damage.range(..=index).next_back().is_some_and(|(_, frames)| frames.contains(&index))
    }
}
