//! Finding the rig that a declaration means.

#[cfg(not(target_arch = "wasm32"))]
mod native;

use std::fmt;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bytes::Parsed;
use super::{ReplayFault, RigDeclaration};
use crate::rig::{FileSource, LoadOptions, Rig, RigError, RigFault, Rigs};

/// What a declaration without a hash calls the built-in rig.
pub(super) const BUILT_IN: &str = "mannequin";

/// Where else a [`Recording`](super::Recording) looks for its rigs, and how it loads them.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct RigSearch {
    /// The host's own files, which are asked first, and perhaps on another thread. For a rig that
    /// was at `art/hero.glb` they are asked for that, `hero.glb`, `art/hero.rig` and `hero.rig`.
    pub files: Option<Arc<dyn FileSource + Send + Sync>>,
    /// Folders to look in.
    pub folders: Vec<PathBuf>,
    /// How to load the rigs that it finds, embedded ones too.
    pub options: LoadOptions,
}

impl fmt::Debug for RigSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RigSearch")
            .field("folders", &self.folders)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}

/// A search on behalf of one recording.
#[derive(Clone)]
pub(super) struct Resolver {
    pub search: RigSearch,
    /// The recording's own file.
    pub recording: Option<PathBuf>,
}

impl Resolver {
    /// For rigs that are only asked for their names and files.
    pub fn without_levels(mut self) -> Self {
        self.search.options.levels_of_detail = false;
        self
    }

    /// The very rig if it is anywhere, else another export of it from a file, else `namesake`.
    #[cfg_attr(target_arch = "wasm32", expect(unused_variables))]
    pub fn find(
        &self,
        wanted: &RigDeclaration,
        loaded: &Rigs,
        namesake: Option<Arc<Rig>>,
    ) -> Parsed<Arc<Rig>> {
        let (mut changed, mut failure) = (None, None);
        if wanted.is_embedded() {
            match Rig::from_files(wanted.files.to_vec(), &self.search.options) {
                Ok(rig) => return Ok(rig.into()),
                Err(error) => failure = Some(error),
            }
        }
        let candidates = tails(wanted).into_iter().filter_map(|name| self.supplied(&name));
        #[cfg(not(target_arch = "wasm32"))]
        let candidates = (self.built_in(wanted).map(Ok).into_iter())
            .chain(candidates)
            .chain(self.on_disk(wanted, loaded));
        for found in candidates {
            match found {
                Ok(rig) if wanted.hash.is_none_or(|hash| hash == rig.hash()) => return Ok(rig),
                Ok(rig) => changed = changed.or(Some(rig)),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        let other = changed.or(namesake);
        #[cfg(not(target_arch = "wasm32"))]
        let other = other.or_else(|| self.stand_in(wanted));
        other.ok_or_else(|| {
            let (name, path) = (wanted.name.clone(), wanted.path.clone());
            failure.map_or(ReplayFault::MissingRig { name, path }, ReplayFault::Rig)
        })
    }

    /// `None` if the host has no such file. One that lacks a file that it refers to is an error.
    fn supplied(&self, name: &str) -> Option<Result<Arc<Rig>, RigError>> {
        let files = self.search.files.as_deref()?;
        let in_file = |error| RigError::new("", RigFault::Io(error)).in_file(Some(name.as_ref()));
        let first = match files.read(name) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return None,
            Err(error) => return Some(Err(in_file(error))),
        };
        let read = |other: &str| if other == name { Ok(first.clone()) } else { files.read(other) };
        Some(Rig::from_source(&read, name, &self.search.options).map(Arc::new))
    }
}

/// The recording may come from another system.
fn portable_path(rig: &RigDeclaration) -> Option<String> {
    rig.path().map(|path| path.to_string_lossy().replace('\\', "/"))
}

/// The relative names that its file may have: the tails of its path, longest first, then those
/// cooked. A rig without a path goes by its name.
pub(super) fn tails(rig: &RigDeclaration) -> Vec<String> {
    const LONGEST: usize = 8;
    let Some(path) = portable_path(rig) else {
        let named = ["glb", "gltf", "fbx", "rig"].map(|end| format!("{}.{end}", rig.name));
        return if is_plain(&rig.name) { named.into() } else { Vec::new() };
    };
    let mut parts: Vec<&str> = path.rsplit('/').take_while(|p| is_plain(p)).take(LONGEST).collect();
    parts.reverse();
    let own = (0..parts.len()).map(|first| parts[first..].join("/"));
    let cooked =
        own.clone().map(|tail| Path::new(&tail).with_extension("rig").display().to_string());
    own.chain(cooked.filter(|_| !path.ends_with(".rig"))).collect()
}

fn is_plain(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(['/', '\\', ':'])
}
