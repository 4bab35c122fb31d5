//! Finding the rig that a declaration means.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bytes::Parsed;
use super::declaration::absolute;
use super::{ReplayFault, RigDeclaration};
use crate::cook::RigBuilder;
use crate::rig::{LoadOptions, Rig, Rigs};

pub(super) const BUILT_IN: &str = "mannequin";

/// Where to look for rigs.
pub(super) struct Search<'a> {
    pub loaded: &'a Rigs,
    /// The recording's own file.
    pub recording: Option<&'a Path>,
    pub folders: &'a [PathBuf],
    /// Whether the rigs will be drawn, or only asked for their names and files.
    pub to_draw: bool,
}

impl Search<'_> {
    /// The very rig if it is anywhere, else the likeliest other export of it.
    pub fn find(&self, wanted: &RigDeclaration) -> Parsed<Arc<Rig>> {
        let is_same = |rig: &Rig| wanted.hash == Some(rig.hash());
        let is_namesake = |rig: &Rig| rig.name() == wanted.name;
        let loaded = self.loaded(|rig| is_same(rig) && is_namesake(rig));
        if let Some(rig) = loaded.or_else(|| self.loaded(is_same)) {
            return Ok(rig);
        }
        let options = LoadOptions { levels_of_detail: self.to_draw, ..LoadOptions::default() };
        if wanted.is_embedded() {
            return Ok(Rig::from_files(wanted.files.clone(), &options)?.into());
        }

        let (mut changed, mut failure) = (None, None);
        for path in self.candidates(wanted) {
            let is_at_path = |rig: &Rig| rig.path().and_then(real).as_ref() == Some(&path);
            let load = || RigBuilder::load(&path, &options)?.build().map(Arc::new);
            match self.loaded(is_at_path).map_or_else(load, Ok) {
                Ok(rig) if wanted.hash.is_none() || is_same(&rig) => return Ok(rig),
                Ok(rig) => changed = changed.or(Some(rig)),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        let is_built_in = wanted.path.is_none() && wanted.name == BUILT_IN;
        let built_in = || is_built_in.then(|| Rig::mannequin().into());
        // Without a hash, two files may have one name and nothing else in common.
        let namesake =
            || self.loaded(is_namesake).filter(|_| self.to_draw || wanted.path.is_none());
        (changed.or_else(namesake).or_else(built_in)).ok_or_else(|| {
            let (name, path) = (wanted.name.clone(), wanted.path.clone());
            failure.map_or(ReplayFault::MissingRig { name, path }, ReplayFault::Rig)
        })
    }

    fn loaded(&self, wanted: impl Fn(&Rig) -> bool) -> Option<Arc<Rig>> {
        self.loaded.iter().map(|(_, rig)| rig).find(|rig| wanted(rig)).cloned()
    }

    /// The files that it may be: each tail of its path in the caller's folders, the path itself,
    /// then each tail beside the recording. A rig without a path goes by its name.
    fn candidates(&self, wanted: &RigDeclaration) -> Vec<PathBuf> {
        const LONGEST_TAIL: usize = 8;
        let home = self.recording.map(absolute).and_then(|file| file.parent().map(Path::to_owned));
        // The recording may come from another system.
        let path = wanted.path().map(|path| path.to_string_lossy().replace('\\', "/"));
        let tails: Vec<PathBuf> = match &path {
            Some(path) => {
                let parts = path.rsplit('/').take_while(|part| is_plain(part)).take(LONGEST_TAIL);
                let parts: Vec<&str> = parts.collect();
                (1..=parts.len()).rev().map(|len| parts[..len].iter().rev().collect()).collect()
            }
            None if wanted.name != BUILT_IN && is_plain(&wanted.name) => {
                ["glb", "gltf", "fbx"].map(|end| format!("{}.{end}", wanted.name).into()).into()
            }
            None => Vec::new(),
        };
        let under = |folder: &PathBuf| tails.iter().map(|t| folder.join(t)).collect::<Vec<_>>();
        // On Windows, even asking about `//host/share` connects to that host.
        let local = path.as_ref().filter(|path| !path.starts_with("//"));
        let stated = local.map(|path| home.clone().unwrap_or_default().join(path));

        let mut files = Vec::new();
        let paths = self.folders.iter().flat_map(under).chain(stated);
        for file in paths.chain(home.iter().flat_map(under)).filter_map(|path| real(&path)) {
            if !files.contains(&file) {
                files.push(file);
            }
        }
        files
    }
}

fn is_plain(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(['/', '\\', ':'])
}

/// One spelling of a file that exists. A link keeps its own name and the files beside it.
fn real(path: &Path) -> Option<PathBuf> {
    let path = path.is_file().then(|| absolute(path))?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

/// Puts the files of `rig` into its declaration, unless it is built in.
pub(super) fn embed(rig: &Rig, declaration: &mut RigDeclaration) -> Parsed<()> {
    if rig.path().is_some() || rig.name() != BUILT_IN {
        declaration.files = rig.source_files()?;
    }
    Ok(())
}
