//! Why a recording cannot be written or read.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::rig::RigError;

/// A failure to write or read a recording: the file, the place in it, and the cause.
#[derive(Debug)]
pub struct ReplayError {
    file: Option<PathBuf>,
    place: String,
    cause: Box<ReplayFault>,
}

/// The cause of a [`ReplayError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayFault {
    /// Reading or writing failed, as on a full disk.
    #[error("{0}")]
    Io(#[from] io::Error),
    /// The file is something other than a recording.
    #[error("not a recording: {0}")]
    NotARecording(String),
    /// The recording needs a later release of throng.
    #[error("{0} needs a newer throng")]
    Newer(String),
    /// The data contradicts itself, or a call was given something that cannot be recorded.
    #[error("{0}")]
    Invalid(String),
    /// Some frames cannot be read. The others still can.
    #[error("frames {} to {} are damaged: {why}", frames.start, frames.end - 1)]
    #[non_exhaustive]
    Damaged {
        /// The frames that are lost.
        frames: Range<usize>,
        /// What is wrong with them.
        why: String,
    },
    /// A count is past one of the format's limits.
    #[error("{count} {what} are over the limit of {max}")]
    #[non_exhaustive]
    OverLimit {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        count: u64,
        /// How many there may be.
        max: u64,
    },
    /// A frame past the end was asked for.
    #[error("there is no frame {index} among its {count}")]
    #[non_exhaustive]
    NoSuchFrame {
        /// The frame that was asked for.
        index: usize,
        /// How many the recording has.
        count: usize,
    },
    /// A rig is in none of the places searched.
    #[error("rig {name:?} was not found{}", at(path))]
    #[non_exhaustive]
    MissingRig {
        /// Its name.
        name: String,
        /// Where the recording says that it is.
        path: Option<PathBuf>,
    },
    /// A publisher would not let a watcher in.
    #[error("the publisher refused, with status {status}{}", reason(*status))]
    #[non_exhaustive]
    Refused {
        /// The HTTP status of its answer.
        status: u16,
    },
    /// A rig was found, but cannot be loaded or embedded.
    #[error("{0}")]
    Rig(#[from] RigError),
}

fn at(path: &Option<PathBuf>) -> String {
    path.as_ref().map_or(String::new(), |path| format!(" at {path:?}"))
}

fn reason(status: u16) -> &'static str {
    match status {
        401 => ": the token is missing or wrong",
        503 => ": it has too many watchers",
        _ => "",
    }
}

impl ReplayFault {
    pub(super) fn invalid(why: impl fmt::Display) -> Self {
        Self::Invalid(why.to_string())
    }

    pub(super) fn at(self, place: impl fmt::Display) -> ReplayError {
        ReplayError { file: None, place: place.to_string(), cause: Box::new(self) }
    }
}

/// Returns `count`, unless it is over `max`.
pub(super) fn within(what: &'static str, count: u64, max: usize) -> Result<usize, ReplayFault> {
    let max = max as u64;
    if count > max { Err(ReplayFault::OverLimit { what, count, max }) } else { Ok(count as usize) }
}

/// A number for a message. Without an exponent, one can take hundreds of digits.
pub(super) struct Brief(pub f64);

impl fmt::Display for Brief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = self.0 == 0.0 || (1e-6..1e15).contains(&self.0.abs());
        if is_plain { write!(f, "{}", self.0) } else { write!(f, "{:e}", self.0) }
    }
}

impl ReplayError {
    /// Names the file, unless one is named already.
    pub(super) fn in_file(mut self, file: Option<&Path>) -> Self {
        self.file = self.file.or_else(|| file.map(Path::to_owned));
        self
    }

    /// The file, if the recording has one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The place in it, such as `line 12` or `chunk 3`; empty for the whole.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// What went wrong.
    pub fn cause(&self) -> &ReplayFault {
        &self.cause
    }
}

impl From<ReplayFault> for ReplayError {
    fn from(cause: ReplayFault) -> Self {
        cause.at("")
    }
}

impl From<io::Error> for ReplayError {
    fn from(error: io::Error) -> Self {
        ReplayFault::Io(error).into()
    }
}

impl fmt::Display for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file:?}: ")?;
        }
        if !self.place.is_empty() {
            write!(f, "{}: ", self.place)?;
        }
        self.cause.fmt(f)
    }
}

impl std::error::Error for ReplayError {}
