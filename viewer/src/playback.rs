//! A recording and its ghosts, as one frame to draw.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use anyhow::{Result, ensure};
use throng::replay::{Moment, Recording, ReplayError, ReplayFault};
use throng::{Frame, Rigs};

use crate::ShownFrame;

/// An open recording with at least one frame, and a way to tell the user what is wrong with it.
pub trait Source {
    /// For messages.
    fn name(&self) -> String;
    fn recording(&self) -> &Recording;
    fn recording_mut(&mut self) -> &mut Recording;
    /// The time that a ghost's and the recording's are lined up at.
    fn origin(&self) -> f64 {
        self.recording().start_time()
    }
    /// Damage is left for the read that follows to find.
    fn load_rigs_at(&mut self, index: usize, rigs: &mut Rigs) -> Result<()>;
    /// Called once for each damaged chunk.
    fn report_damage(&mut self, error: &ReplayError);
}

/// A place in a recording. Several frames may have one time, so a time cannot name them all.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Seek {
    Frame(usize),
    Time(f64),
}

pub struct Playback<S> {
    pub shown: ShownFrame,
    /// The frame that was sought last, or the one before its time.
    pub index: usize,
    main: Input<S>,
    ghosts: Vec<Input<S>>,
    ghost_frame: Frame,
}

struct Input<S> {
    file: S,
    /// The frames that have been found damaged and named to the user, by the first of each chunk.
    damage: BTreeMap<usize, Range<usize>>,
}

impl<S: Source> Playback<S> {
    pub fn new(main: S, ghosts: Vec<S>) -> Self {
        let input = |file| Input { file, damage: BTreeMap::new() };
        let (main, ghosts) = (input(main), ghosts.into_iter().map(input).collect());
        Self { shown: ShownFrame::default(), index: 0, main, ghosts, ghost_frame: Frame::new() }
    }

    pub fn main(&self) -> &S {
        &self.main.file
    }

    /// The recording, then its ghosts.
    pub fn sources(&self) -> impl Iterator<Item = &S> {
        std::iter::once(&self.main).chain(&self.ghosts).map(|input| &input.file)
    }

    pub fn recording(&mut self) -> &mut Recording {
        self.main.file.recording_mut()
    }

    /// The frames between two that the user named. The last may be past the end.
    pub fn range(&self, from: Option<usize>, to: Option<usize>) -> Result<RangeInclusive<usize>> {
        let (file, last) = (self.main.file.name(), self.main.file.recording().frame_count() - 1);
        let (from, to) = (from.unwrap_or(0), to.unwrap_or(last));
        ensure!(from <= last, "{file}: there is no frame {from}; its last is {last}");
        ensure!(from <= to, "the range of frames ends before it starts");
        Ok(from..=to.min(last))
    }

    /// Reads the whole recording, names its damage, and gives the frames that are lost, in order.
    pub fn find_damage(&mut self) -> Result<Vec<Range<usize>>> {
        for error in self.main.file.recording_mut().find_damage()? {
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
                match self.main.file.recording_mut().moment(index) {
                    Ok(moment) => return Ok(Some((index, moment.time))),
                    Err(error) => _ = self.main.survive(error)?,
                }
            }
        }
        Ok(None)
    }

    /// Lets go of the rigs that have fallen out of use.
    pub fn release_rigs(&mut self) {
        for input in std::iter::once(&mut self.main).chain(&mut self.ghosts) {
            input.file.recording_mut().release_rigs(&mut self.shown.rigs);
        }
    }

    /// Fills the shown frame. Where the recording is damaged, it stays as it was, and this
    /// returns false.
    pub fn seek(&mut self, target: Seek) -> Result<bool> {
        let shown = &mut self.shown;
        let moment;
        (self.index, moment) = self.main.read(target, &mut shown.rigs, &mut shown.frame)?;
        let Some(moment) = moment else { return Ok(false) };
        (shown.camera, shown.own_count) = (moment.camera, shown.frame.len());

        let time = if let Seek::Time(time) = target { time } else { moment.time };
        for ghost in &mut self.ghosts {
            let target = Seek::Time(time + (ghost.file.origin() - self.main.file.origin()));
            if ghost.read(target, &mut shown.rigs, &mut self.ghost_frame)?.1.is_some() {
                let (first, states) = (shown.frame.len(), self.ghost_frame.characters());
                shown.frame.extend(states.iter().map(|state| state.with_ghost(true)));
                for index in 0..self.ghost_frame.len() {
                    if let Some(appearance) = self.ghost_frame.appearance(index) {
                        shown.frame.set_appearance(first + index, appearance);
                    }
                }
                for (index, extras) in self.ghost_frame.all_extras() {
                    shown.frame.extras_mut(first + index).clone_from(extras);
                }
            }
        }
        shown.measure_rigs()?;
        Ok(true)
    }
}

impl<S: Source> Input<S> {
    /// The frame's index and, unless it is damaged, its moment.
    fn read(
        &mut self,
        target: Seek,
        rigs: &mut Rigs,
        to: &mut Frame,
    ) -> Result<(usize, Option<Moment>)> {
        let index = match target {
            Seek::Frame(index) => index,
            Seek::Time(time) => match self.file.recording_mut().frame_at(time) {
                Ok(index) => index,
                Err(error) => return Ok((self.survive(error)?, None)),
            },
        };
        self.file.load_rigs_at(index, rigs)?;
        let read = match target {
            Seek::Frame(_) => self.file.recording_mut().read(index, to),
            Seek::Time(time) => self.file.recording_mut().sample(time, rigs, to),
        };
        match read {
            Ok(moment) => Ok((index, Some(moment))),
            Err(error) => Ok((self.survive(error)?, None)),
        }
    }

    /// Names damage once, and gives its first frame. Any other error is passed on.
    fn survive(&mut self, error: ReplayError) -> Result<usize> {
        let ReplayFault::Damaged { frames, .. } = error.cause() else { return Err(error.into()) };
        if self.damage.insert(frames.start, frames.clone()).is_none() {
            self.file.report_damage(&error);
        }
        Ok(frames.start)
    }

    fn is_damaged(&self, index: usize) -> bool {
        self.damage.range(..=index).next_back().is_some_and(|(_, frames)| frames.contains(&index))
    }
}
