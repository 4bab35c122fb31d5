//! Finding the rig that a declaration means.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bytes::Parsed;
use super::declaration::{Names, absolute};
use super::{ReplayFault, RigDeclaration};
use crate::cook::RigBuilder;
use crate::rig::{LoadOptions, Rig, RigError, Rigs};

/// What a declaration without a hash calls the built-in rig.
pub(super) const BUILT_IN: &str = "mannequin";

/// Where else a [`Recording`](super::Recording) looks for its rigs, and how it loads them.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct RigSearch {
    /// Folders to look in.
    pub folders: Vec<PathBuf>,
    /// How to load the rigs that it finds, embedded ones too.
    pub options: LoadOptions,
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

    /// The very rig if it is anywhere, else another export of it from a file, else `namesake`. A
    /// file that is among `loaded` is not loaded again.
    pub fn find(
        &self,
        wanted: &RigDeclaration,
        loaded: &Rigs,
        namesake: Option<Arc<Rig>>,
    ) -> Parsed<Arc<Rig>> {
        let (options, mut changed, mut failure) = (&self.search.options, None, None);
        if wanted.is_embedded() {
            match Rig::from_files(wanted.files.to_vec(), options) {
                Ok(rig) => return Ok(rig.into()),
                Err(error) => failure = Some(error),
            }
        }
        if wanted.hash == Some(RigBuilder::mannequin_hash()) {
            return Ok(self.mannequin()?.into());
        }
        for found in self.paths(wanted).iter().map(|path| self.load(path, loaded)) {
            match found {
                Ok(rig) if wanted.hash.is_none_or(|hash| hash == rig.hash()) => return Ok(rig),
                Ok(rig) => changed = changed.or(Some(rig)),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        changed.or(namesake).or_else(|| self.stand_in(wanted)).ok_or_else(|| {
            let (name, path) = (wanted.name.clone(), wanted.path.clone());
            failure.map_or(ReplayFault::MissingRig { name, path }, ReplayFault::Rig)
        })
    }

    fn load(&self, path: &Path, loaded: &Rigs) -> Result<Arc<Rig>, RigError> {
        let is_at_path = |rig: &Rig| rig.path().and_then(real).is_some_and(|own| own == path);
        match loaded.iter().find(|(_, rig)| is_at_path(rig)) {
            Some((_, rig)) => Ok(rig.clone()),
            None => RigBuilder::load(path, &self.search.options)?.build().map(Arc::new),
        }
    }

    fn mannequin(&self) -> Result<Rig, RigError> {
        let mut builder = RigBuilder::mannequin();
        builder.options_mut().levels_of_detail = self.search.options.levels_of_detail;
        builder.build()
    }

    /// The mannequin, for text that asks for it by name, or for an edit of it that is lost.
    fn stand_in(&self, wanted: &RigDeclaration) -> Option<Arc<Rig>> {
        let may_be = wanted.path.is_none() && wanted.name == BUILT_IN && !wanted.is_embedded();
        let rig = may_be.then(|| self.mannequin())?.ok()?;
        let has_skeleton = Names::of(&rig).joints.iter().all(|j| wanted.names.joints.contains(j));
        (wanted.hash.is_none() || has_skeleton).then(|| rig.into())
    }

    /// The files that it may be: each tail of its path in the caller's folders, the path itself,
    /// then each tail beside the recording.
    fn paths(&self, wanted: &RigDeclaration) -> Vec<PathBuf> {
        let recording = self.recording.as_deref().map(absolute);
        let home = recording.and_then(|file| file.parent().map(Path::to_owned));
        let tails = tails(wanted);
        let under = |folder: &PathBuf| tails.iter().map(|t| folder.join(t)).collect::<Vec<_>>();
        // On Windows, even asking about `//host/share` connects to that host.
        let local = portable_path(wanted).filter(|path| !path.starts_with("//"));
        let stated = local.map(|path| home.clone().unwrap_or_default().join(path));

        let mut files = Vec::new();
        let paths = self.search.folders.iter().flat_map(under).chain(stated);
        for file in paths.chain(home.iter().flat_map(under)).filter_map(|path| real(&path)) {
            if !files.contains(&file) {
                files.push(file);
            }
        }
        files
    }
}

/// The recording may come from another system.
fn portable_path(rig: &RigDeclaration) -> Option<String> {
    rig.path().map(|path| path.to_string_lossy().replace('\\', "/"))
}

/// The relative names that its file may have: the tails of its path, longest first, then those
/// cooked. A rig without a path goes by its name.
fn tails(rig: &RigDeclaration) -> Vec<String> {
    const LONGEST: usize = 8;
    let Some(path) = portable_path(rig) else {
        let is_built_in = rig.hash.is_none() && rig.name == BUILT_IN;
        let named = ["glb", "gltf", "fbx", "rig"].map(|end| format!("{}.{end}", rig.name));
        return if is_plain(&rig.name) && !is_built_in { named.into() } else { Vec::new() };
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

/// One spelling of a file that exists. A link keeps its own name and the files beside it.
fn real(path: &Path) -> Option<PathBuf> {
    let path = path.is_file().then(|| absolute(path))?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
