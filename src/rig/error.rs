//! Why a rig was refused.

use std::fmt;
use std::path::{Path, PathBuf};

/// A rig that cannot be used: the file, the place in it, and the cause.
#[derive(Debug)]
pub struct RigError {
    file: Option<PathBuf>,
    place: String,
    cause: RigFault,
}

/// The cause of a [`RigError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RigFault {
    /// A file could not be read.
    #[error("{0}")]
    Io(std::io::Error),
    /// The file is something other than a rig.
    #[error("not a rig: {0}")]
    NotARig(String),
    /// The data is cut short or contradicts itself.
    #[error("{0}")]
    Invalid(String),
    /// The file needs something that throng does not read.
    #[error("not supported: {0}")]
    Unsupported(String),
    /// The file refers to something outside its folder.
    #[error("not allowed: {0}")]
    Forbidden(String),
    /// A count is past a limit.
    #[error("{count} is over the limit `{limit}` of {max}")]
    #[non_exhaustive]
    OverLimit {
        /// The limit's name in [`Limits`](crate::Limits), where it can be changed.
        limit: &'static str,
        /// What the rig asks for.
        count: u64,
        /// What the limit allows.
        max: u64,
    },
}

impl RigError {
    pub(crate) fn new(place: impl fmt::Display, cause: RigFault) -> Self {
        Self { file: None, place: place.to_string(), cause }
    }

    pub(crate) fn invalid(place: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::new(place, RigFault::Invalid(cause.to_string()))
    }

    /// Puts a wider place before the one named already, unless that is in another file.
    pub(crate) fn inside(mut self, wider: impl fmt::Display) -> Self {
        if self.file.is_none() {
            let comma = if self.place.is_empty() { "" } else { ", " };
            self.place = format!("{wider}{comma}{}", self.place);
        }
        self
    }

    /// Names the file, unless a more precise one is named already.
    pub(crate) fn in_file(mut self, file: Option<&Path>) -> Self {
        self.file = self.file.or_else(|| file.map(Path::to_owned));
        self
    }

    /// The file at fault, where the rig came from one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Where in the rig, such as `mesh "Body"`. Empty when the whole file is at fault.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// What is wrong.
    pub fn cause(&self) -> &RigFault {
        &self.cause
    }
}

impl fmt::Display for RigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if !self.place.is_empty() {
            write!(f, "{}: ", self.place)?;
        }
        self.cause.fmt(f)
    }
}

impl std::error::Error for RigError {}

/// Fails when `count` is past `max`. Call it before allocating.
pub(crate) fn within(
    place: impl fmt::Display,
    limit: &'static str,
    count: usize,
    max: usize,
) -> Result<(), RigError> {
    if count <= max {
        return Ok(());
    }
    Err(RigError::new(place, RigFault::OverLimit { limit, count: count as u64, max: max as u64 }))
}

/// A name that a rig does not have, with those it has.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownName {
    /// What was looked for: `"clip"`, `"joint"` and so on.
    pub kind: &'static str,
    /// The name asked for.
    pub name: String,
    /// The names there are.
    pub known: Vec<String>,
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no {} named {:?}; the rig has ", self.kind, self.name)?;
        let Some((first, rest)) = self.known.split_first() else { return f.write_str("none") };
        write!(f, "{first:?}")?;
        rest.iter().try_for_each(|name| write!(f, ", {name:?}"))
    }
}

impl std::error::Error for UnknownName {}

/// The position of the first `name` among `names`.
pub(crate) fn find<'a>(
    kind: &'static str,
    name: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, UnknownName> {
    names.clone().position(|known| known == name).ok_or_else(|| UnknownName {
        kind,
        name: name.to_owned(),
        known: names.map(str::to_owned).collect(),
    })
}
