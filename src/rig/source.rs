//! Where a rig's files come from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

/// Files that the host supplies, from a pak, from memory or from a download. A closure is one.
///
/// ```
/// use std::{collections::HashMap, io};
/// use throng::Rig;
///
/// let pak = HashMap::from([
///     ("units/guard.toml", b"model = 'art/body.rig'".to_vec()),
///     ("units/art/body.rig", Rig::mannequin().to_bytes()),
/// ]);
/// let read = |name: &str| pak.get(name).cloned().ok_or(io::ErrorKind::NotFound.into());
/// assert_eq!(Rig::load_from(&read, "units/guard.toml")?.name(), "guard");
/// # Ok::<(), throng::RigError>(())
/// ```
pub trait FileSource {
    /// The whole of a file. `name` is the one that you gave, or one that a file refers to, resolved
    /// against that file's folder and written with forward slashes.
    ///
    /// Report a file that is not there as [`NotFound`](io::ErrorKind::NotFound): some, such as an
    /// FBX file's textures, are looked for under several names.
    fn read(&self, name: &str) -> io::Result<Vec<u8>>;
}

impl<F: Fn(&str) -> io::Result<Vec<u8>>> FileSource for F {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self(name)
    }
}

/// A file that a rig was made from.
#[derive(Clone)]
pub(crate) struct SourceFile {
    /// Relative to the first file's folder, with forward slashes.
    pub name: String,
    pub digest: [u8; 32],
    pub kept: Kept,
}

/// How to get a file's bytes again.
#[derive(Clone)]
pub(crate) enum Kept {
    OnDisk(PathBuf),
    InMemory(Arc<Vec<u8>>),
    /// Only the host can.
    Nowhere,
}

impl SourceFile {
    pub fn path(&self) -> Option<&Path> {
        if let Kept::OnDisk(path) = &self.kept { Some(path) } else { None }
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}
