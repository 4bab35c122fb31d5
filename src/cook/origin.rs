//! What a builder remembers of its files, for [`hash`](super::hash).

use blake3::Hasher;

use crate::rig::source::SourceFile;
use crate::rig::{Material, RigHash};

/// Which parts of a builder came from files. An importer's floats may differ between machines, so
/// the files' digests stand for those parts.
#[derive(Debug, Clone, Default)]
pub(crate) struct Origin {
    pub sources: Vec<SourceFile>,
    /// The hash as loaded.
    pub(super) loaded: Option<RigHash>,
    /// For each loaded node, whether it was bound.
    pub(super) nodes: Vec<bool>,
    pub materials: Vec<Material>,
    /// How many of each list's first items were loaded.
    pub(super) meshes: usize,
    pub(super) textures: usize,
    pub(super) morphs: usize,
    /// Changes that the builder's lists do not show.
    pub(super) notes: Digest,
}

/// A hasher that frames all it is given, so that no two inputs run together.
#[derive(Debug, Clone, Default)]
pub(super) struct Digest(pub Box<Hasher>);
