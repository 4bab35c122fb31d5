//! The places that a browser does not have: the disk, and the built-in rigs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{BUILT_IN, Resolver, portable_path, tails};
use crate::cook::RigBuilder;
use crate::import::built_in::{BuiltIn, MANNEQUIN};
use crate::replay::RigDeclaration;
use crate::replay::declaration::absolute;
use crate::rig::{Rig, RigError, Rigs};

impl Resolver {
    /// Loads each file that it may be, as it is asked for. One that is among `loaded` is not loaded
    /// again.
    pub(super) fn on_disk(
        &self,
        wanted: &RigDeclaration,
        loaded: &Rigs,
    ) -> impl Iterator<Item = Result<Arc<Rig>, RigError>> {
        self.paths(wanted).into_iter().map(|path| {
            let is_at_path = |rig: &Rig| rig.path().and_then(real).is_some_and(|own| own == path);
            match loaded.iter().find(|(_, rig)| is_at_path(rig)) {
                Some((_, rig)) => Ok(rig.clone()),
                None => RigBuilder::load(&path, &self.search.options)?.build().map(Arc::new),
            }
        })
    }

    /// The built-in rig with the declared hash.
    pub(super) fn built_in(&self, wanted: &RigDeclaration) -> Option<Arc<Rig>> {
        BuiltIn::with_hash(wanted.hash?).map(|rig| self.cook(rig))
    }

    /// The mannequin, for text that asks for it by name, or for an edit of it that is lost.
    pub(super) fn stand_in(&self, wanted: &RigDeclaration) -> Option<Arc<Rig>> {
        let rig = has_built_in_name(wanted).then(|| self.cook(&MANNEQUIN))?;
        let has_skeleton = rig.joints().iter().all(|own| wanted.names.joints.contains(&own.name));
        (wanted.hash.is_none() || has_skeleton).then_some(rig)
    }

    fn cook(&self, rig: &BuiltIn) -> Arc<Rig> {
        let mut builder = rig.builder();
        builder.options_mut().levels_of_detail = self.search.options.levels_of_detail;
        builder.build().expect("the built-in rig is sound").into()
    }

    /// Each tail of its path in the caller's folders, the path itself, then each tail beside the
    /// recording.
    fn paths(&self, wanted: &RigDeclaration) -> Vec<PathBuf> {
        if wanted.hash.is_none() && has_built_in_name(wanted) {
            return Vec::new();
        }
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

fn has_built_in_name(rig: &RigDeclaration) -> bool {
    rig.name == BUILT_IN && rig.path.is_none() && !rig.is_embedded()
}

/// One spelling of a file that exists. A link keeps its own name and the files beside it.
fn real(path: &Path) -> Option<PathBuf> {
    let path = path.is_file().then(|| absolute(path))?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
