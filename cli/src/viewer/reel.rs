//! A recording and its ghosts, as one frame to draw.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use throng::glam::Vec3;
use throng::replay::{
    self, Camera, ConvertOptions, Form, Moment, Precision, Recording, ReplayError, ReplayFault,
};
use throng::{CharacterState, Frame, RigId, Rigs};

use crate::output::printable;
use crate::{recordings, scene};

/// A place in a recording. Several frames may have one time, so a time cannot name them all.
#[derive(Debug, Clone, Copy)]
pub enum Cue {
    Frame(usize),
    Time(f64),
}

/// A ball around a character at rest, which does not bob as its pose would.
#[derive(Debug, Clone, Copy)]
pub struct Ball {
    pub center: Vec3,
    pub radius: f32,
}

pub struct Reel {
    pub rigs: Rigs,
    /// The recording's own characters, then the ghosts.
    pub frame: Frame,
    /// The frame that was cued last, or the one before its time.
    pub index: usize,
    pub camera: Option<Camera>,
    own_count: usize,
    main: Track,
    ghosts: Vec<Track>,
    ghost_frame: Frame,
    balls: Vec<(RigId, Ball)>,
}

struct Track {
    path: PathBuf,
    recording: Recording,
    /// The frames that have been found damaged and named to the user, by the first of each chunk.
    damage: BTreeMap<usize, Range<usize>>,
}

impl Reel {
    pub fn open(path: &Path, ghosts: &[PathBuf], rig_folders: &[PathBuf]) -> Result<Self> {
        let mut rigs = Rigs::new();
        let mut open = |path: &Path| Track::open(path, &mut rigs, rig_folders);
        let main = open(path)?;
        let ghosts = ghosts.iter().map(|path| open(path)).collect::<Result<_>>()?;
        let mut balls = Vec::new();
        for (id, rig) in rigs.iter() {
            let bounds = scene::posed_bounds(rig, &[], |_| true)?;
            balls
                .push((id, Ball { center: bounds.center(), radius: bounds.size().length() / 2.0 }));
        }
        let (frame, ghost_frame) = Default::default();
        let (index, own_count, camera) = (0, 0, None);
        Ok(Self { rigs, frame, index, camera, own_count, main, ghosts, ghost_frame, balls })
    }

    pub fn path(&self) -> &Path {
        &self.main.path
    }

    /// Every file that it reads.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.main).chain(&self.ghosts).map(|track| &*track.path)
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
    pub fn first_sound(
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

    /// Fills [`frame`](Self::frame). Where the recording is damaged, it stays as it was, and this
    /// returns false.
    pub fn cue(&mut self, cue: Cue) -> Result<bool> {
        let moment;
        (self.index, moment) = self.main.read(cue, &self.rigs, &mut self.frame)?;
        let Some(moment) = moment else { return Ok(false) };
        (self.camera, self.own_count) = (moment.camera, self.frame.len());

        let time = if let Cue::Time(time) = cue { time } else { moment.time };
        for ghost in &mut self.ghosts {
            let lead = ghost.recording.start_time() - self.main.recording.start_time();
            if ghost.read(Cue::Time(time + lead), &self.rigs, &mut self.ghost_frame)?.1.is_some() {
                let first = self.frame.len();
                self.frame.extend(self.ghost_frame.characters().iter().map(|s| s.with_ghost(true)));
                for (index, extras) in self.ghost_frame.all_extras() {
                    self.frame.extras_mut(first + index).clone_from(extras);
                }
            }
        }
        Ok(true)
    }

    /// The characters that are not from a ghost's recording.
    pub fn own(&self) -> &[CharacterState] {
        &self.frame.characters()[..self.own_count]
    }

    /// `None` for a character that cannot be seen.
    pub fn ball(&self, state: &CharacterState) -> Option<Ball> {
        let (_, ball) = self.balls.iter().find(|(rig, _)| *rig == state.rig())?;
        let center = state.transform().to_affine().transform_point3(ball.center);
        let radius = ball.radius * state.scale().abs().max_element();
        let is_seen = state.views() != 0 && center.is_finite() && radius.is_normal();
        is_seen.then_some(Ball { center, radius })
    }
}

impl Track {
    fn open(path: &Path, rigs: &mut Rigs, folders: &[PathBuf]) -> Result<Self> {
        let mut folders = folders.to_vec();
        let is_text = recordings::form_of(path, false).is_ok_and(|form| form == Form::Text);
        let mut recording = if is_text && !folders.is_empty() {
            // Text may give clips by name, so its rigs have to be found while it is read.
            let (mut options, mut bytes) = (ConvertOptions::default(), Vec::new());
            options.rig_folders.clone_from(&folders);
            let read =
                replay::convert(path, &mut bytes, Form::Binary(Precision::Lossless), &options);
            recordings::print_warnings(path, &read?.warnings);
            folders.extend(path.parent().map(Path::to_owned));
            Recording::from_reader(Cursor::new(bytes))?
        } else {
            Recording::open(path)?
        };
        recording.load_rigs(rigs, &folders).map_err(|error| match error.cause() {
            cause @ ReplayFault::MissingRig { .. } => {
                anyhow!("{}: {cause}; --rigs DIR says where else to look", path.display())
            }
            _ => error.into(),
        })?;
        recordings::print_warnings(path, recording.warnings());
        ensure!(recording.frame_count() > 0, "{}: it has no frames", path.display());
        Ok(Self { path: path.to_owned(), recording, damage: BTreeMap::new() })
    }

    /// The frame's index and, unless it is damaged, its moment.
    fn read(&mut self, cue: Cue, rigs: &Rigs, to: &mut Frame) -> Result<(usize, Option<Moment>)> {
        let recording = &mut self.recording;
        let read = match cue {
            Cue::Frame(index) => recording.read(index, to).map(|moment| (index, moment)),
            Cue::Time(time) => (recording.frame_at(time))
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
            eprintln!("throng: warning: {}", printable(&error.to_string()));
        }
        Ok(frames.start)
    }

    fn is_damaged(&self, index: usize) -> bool {
        self.damage.range(..=index).next_back().is_some_and(|(_, frames)| frames.contains(&index))
    }
}
