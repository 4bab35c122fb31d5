//! The files that a rig was read from.

use std::path::PathBuf;
use std::sync::Arc;

/// A file that a rig was made from.
#[derive(Clone)]
pub(crate) struct Source {
    /// Relative to the first file's folder, with forward slashes.
    pub name: String,
    pub digest: blake3::Hash,
    pub kept: Kept,
}

/// How to get a source's bytes again.
#[derive(Clone)]
pub(crate) enum Kept {
    OnDisk(PathBuf),
    InMemory(Arc<Vec<u8>>),
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.name.fmt(f)
    }
}
