//! The ways to load a rig: from a path, from bytes, or from the host's files.

use std::path::Path;

use super::files::{self, Files};
use super::format::Format;
use super::{Wanted, manifest, read_model};
use crate::cook::origin::Origin;
use crate::cook::{self, RigBuilder};
use crate::rig::error::within;
use crate::rig::source::Kept;
use crate::rig::{FileSource, LoadOptions, Rig, RigError, file};

impl Rig {
    /// Loads a glTF file, an FBX file, a rig manifest or a cooked rig; the content says which. For
    /// other options, or to change the rig first, use [`RigBuilder::load`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, RigError> {
        Loaded::from_disk(path.as_ref(), &LoadOptions::default())?.into_rig()
    }

    /// Loads a file that is in memory. It cannot refer to others: for that, use
    /// [`load_from`](Self::load_from).
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, RigError> {
        Loaded::from_bytes(name, bytes, &LoadOptions::default())?.into_rig()
    }

    /// Loads the file `name`, and all that it refers to, from the host's `files`.
    pub fn load_from(files: &dyn FileSource, name: &str) -> Result<Self, RigError> {
        Self::from_source(files, name, &LoadOptions::default())
    }

    /// [`load_from`](Self::load_from), with options.
    pub(crate) fn from_source(
        files: &dyn FileSource,
        name: &str,
        options: &LoadOptions,
    ) -> Result<Self, RigError> {
        Loaded::from_host(files, name, options)?.into_rig()
    }

    /// Files that give this rig, by relative name, the first one first. They are the ones that it was
    /// loaded from, which are smaller, while those alone still make it; or else it is cooked into one.
    #[cfg_attr(not(feature = "replay"), allow(dead_code))]
    pub(crate) fn source_files(&self) -> Vec<(String, Vec<u8>)> {
        let own = self.is_as_loaded.then(|| self.files.iter().map(files::read_again).collect());
        own.flatten().unwrap_or_else(|| vec![("cooked.rig".into(), self.to_bytes())])
    }

    /// Loads what [`source_files`](Self::source_files) gave, without touching the disk.
    #[cfg_attr(not(feature = "replay"), allow(dead_code))]
    pub(crate) fn from_files(
        files: Vec<(String, Vec<u8>)>,
        options: &LoadOptions,
    ) -> Result<Self, RigError> {
        Loaded::from_memory(files, options)?.into_rig()
    }
}

impl RigBuilder {
    /// Reads a glTF, FBX or BVH file, a rig manifest or a cooked rig; the content says which.
    pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, RigError> {
        Ok(Loaded::from_disk(path.as_ref(), options)?.into_builder(options))
    }

    /// Reads a file that is in memory. It cannot refer to others: for that, use
    /// [`load_from`](Self::load_from).
    pub fn from_bytes(name: &str, bytes: &[u8], options: &LoadOptions) -> Result<Self, RigError> {
        Ok(Loaded::from_bytes(name, bytes, options)?.into_builder(options))
    }

    /// Reads the file `name`, and all that it refers to, from the host's `files`.
    pub fn load_from(
        files: &dyn FileSource,
        name: &str,
        options: &LoadOptions,
    ) -> Result<Self, RigError> {
        Ok(Loaded::from_host(files, name, options)?.into_builder(options))
    }
}

/// What a rig's files gave.
#[expect(clippy::large_enum_variant, reason = "there is one for each load")]
pub(super) enum Loaded {
    Parts(RigBuilder),
    Cooked(Rig),
}

impl Loaded {
    fn from_disk(path: &Path, options: &LoadOptions) -> Result<Self, RigError> {
        Self::read(Files::on_disk(path, options), path, options).map(|loaded| loaded.at(path))
    }

    fn from_host(
        files: &dyn FileSource,
        name: &str,
        options: &LoadOptions,
    ) -> Result<Self, RigError> {
        let path = Path::new(name);
        Self::read(Files::of_host(files, name, options), path, options)
            .map(|loaded| loaded.at(path))
    }

    fn from_bytes(name: &str, bytes: &[u8], options: &LoadOptions) -> Result<Self, RigError> {
        let in_file = |error: RigError| error.in_file(Some(name.as_ref()));
        within("", "file_bytes", bytes.len(), options.limits.file_bytes).map_err(in_file)?;
        match Format::of(name, bytes).map_err(in_file)? {
            Format::Cooked => read_cooked(bytes, options).map(Self::Cooked).map_err(in_file),
            _ => Self::from_memory(vec![(name.to_owned(), bytes.to_vec())], options),
        }
    }

    pub fn from_memory(
        files: Vec<(String, Vec<u8>)>,
        options: &LoadOptions,
    ) -> Result<Self, RigError> {
        let files = Files::in_memory(files, options);
        let name = files.first.clone();
        Self::read(Ok(files), name.as_ref(), options)
    }

    /// Errors name `path`, unless they lie in another file.
    fn read(
        files: Result<Files, RigError>,
        path: &Path,
        options: &LoadOptions,
    ) -> Result<Self, RigError> {
        files.and_then(|files| Self::import(files, options)).map_err(|e| e.in_file(Some(path)))
    }

    fn import(files: Files, options: &LoadOptions) -> Result<Self, RigError> {
        let (name, bytes) = (&files.first, files.read(&files.first)?);
        let mut builder = match Format::of(name, &bytes)? {
            Format::Manifest => manifest::read(&files, name, &bytes, options)?,
            Format::Cooked => {
                let mut rig = read_cooked(&bytes, options)?;
                // The rig can write the file again, so only its place is worth keeping.
                rig.files = files.into_sources(|_| rig.hash.0);
                rig.files.retain(|file| matches!(file.kept, Kept::OnDisk(_)));
                return Ok(Self::Cooked(rig));
            }
            _ => read_model(&files, name, &bytes, options, Wanted::Everything)?,
        };
        Origin::seal(&mut builder, files.into_sources(files::digest));
        Ok(Self::Parts(builder))
    }

    fn at(mut self, path: &Path) -> Self {
        let (Self::Parts(RigBuilder { path: own, .. }) | Self::Cooked(Rig { path: own, .. })) =
            &mut self;
        *own = Some(path.to_owned());
        self
    }

    fn into_rig(self) -> Result<Rig, RigError> {
        match self {
            Self::Parts(builder) => builder.build(),
            Self::Cooked(rig) => Ok(rig),
        }
    }

    pub fn into_builder(self, options: &LoadOptions) -> RigBuilder {
        let rig = match self {
            Self::Parts(builder) => return builder,
            Self::Cooked(rig) => rig,
        };
        let mut builder = RigBuilder::from_cooked(&rig, options);
        Origin::seal_cooked(&mut builder, &rig);
        RigBuilder { path: rig.path.clone(), cooked: Some(rig.into()), ..builder }
    }
}

pub(super) fn read_cooked(bytes: &[u8], options: &LoadOptions) -> Result<Rig, RigError> {
    cook::complete(file::read(bytes, &options.limits)?, options)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names of the files that stand for `rig`, which must give it again.
    fn round_trip(rig: &Rig) -> Vec<String> {
        let files = rig.source_files();
        let again = Rig::from_files(files.clone(), &LoadOptions::default()).unwrap();
        assert_eq!((again.hash(), again.clips()), (rig.hash(), rig.clips()));
        files.into_iter().map(|(name, _)| name).collect()
    }

    #[test]
    fn a_rigs_files_stand_for_it_until_they_change() {
        let folder = tempfile::tempdir().unwrap();
        let (manifest, model) = (folder.path().join("a.toml"), folder.path().join("art/b.glb"));
        std::fs::create_dir(folder.path().join("art")).unwrap();
        std::fs::write(&manifest, "model = 'art/b.glb'\nkeep_clips = ['walk']").unwrap();
        std::fs::write(&model, include_bytes!("../../assets/rigs/mannequin.glb")).unwrap();
        let rig = Rig::load(&manifest).unwrap();
        assert_eq!(round_trip(&rig), ["a.toml", "art/b.glb"]);

        std::fs::write(&model, "something else").unwrap();
        assert_eq!(round_trip(&rig), ["cooked.rig"]);
    }

    #[test]
    fn a_rig_changed_in_code_is_cooked_into_a_file() {
        let mut builder = RigBuilder::mannequin();
        builder.clip_mut("walk").unwrap().add_event("step", 0.1);
        assert_eq!(round_trip(&builder.build().unwrap()), ["cooked.rig"]);
    }
}
