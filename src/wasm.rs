//! Loading rigs in a browser, which has no importers and no cooking: only `.rig` files load.

use crate::rig::error::within;
use crate::rig::file::{self, Stored};
use crate::rig::{FileSource, LoadOptions, Rig, RigError, RigFault};

impl Rig {
    /// Loads a `.rig` file that is in memory. This release of throng must have cooked it.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, RigError> {
        read(name, bytes, &LoadOptions::default())
    }

    /// Loads the `.rig` file `name` from the host's `files`.
    pub fn load_from(files: &dyn FileSource, name: &str) -> Result<Self, RigError> {
        Self::from_source(files, name, &LoadOptions::default())
    }

    pub(crate) fn from_source(
        files: &dyn FileSource,
        name: &str,
        options: &LoadOptions,
    ) -> Result<Self, RigError> {
        let unread = |error| RigError::new("", RigFault::Io(error)).in_file(Some(name.as_ref()));
        let rig = read(name, &files.read(name).map_err(unread)?, options)?;
        Ok(Self { path: Some(name.into()), ..rig })
    }

    pub(crate) fn from_files(
        files: Vec<(String, Vec<u8>)>,
        options: &LoadOptions,
    ) -> Result<Self, RigError> {
        let (name, bytes) = files.into_iter().next().unwrap_or_default();
        read(&name, &bytes, options)
    }
}

fn read(name: &str, bytes: &[u8], options: &LoadOptions) -> Result<Rig, RigError> {
    let unsupported = |why: &str| Err(RigError::new("", RigFault::Unsupported(why.into())));
    let read = || {
        within("", "file_bytes", bytes.len(), options.limits.file_bytes)?;
        if !bytes.starts_with(file::MAGIC) {
            return unsupported("only .rig files load in WebAssembly; run `throng cook` on it");
        }
        match file::read(bytes, &options.limits)? {
            Stored::Whole(rig) => Ok(rig),
            Stored::Outdated(_) => {
                unsupported("another release of throng cooked it; run `throng cook` on it")
            }
        }
    };
    read().map_err(|error| error.in_file(Some(name.as_ref())))
}
