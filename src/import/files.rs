//! The only code that opens files, so that it alone decides what a rig may read.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::format::{Format, SNIFFED_BYTES};
use crate::rig::error::within;
use crate::rig::source::{Kept, SourceFile};
use crate::rig::{FileSource, LoadOptions, RigError, RigFault};

pub(super) type Bytes = Arc<Vec<u8>>;

/// A rig's first file and those that it refers to, named relative to the first one's folder.
pub(super) struct Files<'a> {
    pub first: String,
    store: Store<'a>,
    max_bytes: usize,
    /// What has been read, in order.
    read: RefCell<Vec<(String, Bytes, Kept)>>,
}

enum Store<'a> {
    Disk(Disk),
    Memory(HashMap<String, Bytes>),
    Host {
        source: &'a dyn FileSource,
        /// The host's name for the first file.
        first: &'a str,
        allow_outside: bool,
    },
}

struct Disk {
    folder: PathBuf,
    /// Where files may really be, links followed. `None` allows anywhere.
    allowed: Option<[PathBuf; 2]>,
}

impl<'a> Files<'a> {
    pub fn on_disk(path: &Path, options: &LoadOptions) -> Result<Self, RigError> {
        let real = path.canonicalize().map_err(io_error)?;
        let folder = std::path::absolute(path).map_err(io_error)?;
        let folder = folder.parent().unwrap_or(&folder).canonicalize().map_err(io_error)?;
        let allowed = [folder.clone(), real.parent().unwrap_or(&real).to_owned()];
        let disk = Disk { folder, allowed: (!options.allow_outside_folder).then_some(allowed) };

        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let files = Self::new(&name, Store::Disk(disk), options);
        let bytes = read_file(&real, files.max_bytes, |start| Format::of(&name, start).map(drop))?;
        files.keep(&name, bytes.into(), Kept::OnDisk(real))?;
        Ok(files)
    }

    /// The first of `files` is the rig's first.
    pub fn in_memory(files: Vec<(String, Vec<u8>)>, options: &LoadOptions) -> Self {
        let first = files.first().map(|(name, _)| name.clone()).unwrap_or_default();
        let contents = files.into_iter().map(|(name, bytes)| (name, bytes.into())).collect();
        Self::new(&first, Store::Memory(contents), options)
    }

    pub fn of_host(
        source: &'a dyn FileSource,
        first: &'a str,
        options: &LoadOptions,
    ) -> Result<Self, RigError> {
        let store = Store::Host { source, first, allow_outside: options.allow_outside_folder };
        let files = Self::new(first.rsplit(['/', '\\']).next().unwrap_or(first), store, options);
        files.keep(&files.first, source.read(first).map_err(io_error)?.into(), Kept::Nowhere)?;
        Ok(files)
    }

    fn new(first: &str, store: Store<'a>, options: &LoadOptions) -> Self {
        let max_bytes = options.limits.file_bytes;
        Self { first: first.to_owned(), store, max_bytes, read: RefCell::default() }
    }

    /// The path to show for a file of the set.
    pub fn path_of(&self, name: &str) -> PathBuf {
        match &self.store {
            Store::Disk(disk) => disk.folder.join(name),
            Store::Memory(_) => name.into(),
            Store::Host { first, .. } => Path::new(first).with_file_name(name),
        }
    }

    /// Reads the first file, or one by a name that [`beside`] gave.
    pub fn read(&self, name: &str) -> Result<Bytes, RigError> {
        if let Some((_, bytes, _)) = self.read.borrow().iter().find(|(own, ..)| own == name) {
            return Ok(bytes.clone());
        }
        match &self.store {
            Store::Disk(disk) => {
                let path = disk.locate(name)?;
                let bytes = read_file(&path, self.max_bytes, |_| Ok(()))?;
                self.keep(name, bytes.into(), Kept::OnDisk(path))
            }
            Store::Memory(contents) => {
                let why = "a rig loaded from bytes cannot read other files; use `load_from`";
                let missing = || io_error(io::Error::new(io::ErrorKind::NotFound, why));
                let bytes = contents.get(name).ok_or_else(missing)?;
                self.keep(name, bytes.clone(), Kept::InMemory(bytes.clone()))
            }
            Store::Host { allow_outside: false, .. } if leaves_folder(name) => Err(outside()),
            Store::Host { source, first, .. } => {
                let bytes = source.read(&beside(&first.replace('\\', "/"), name)?);
                self.keep(name, bytes.map_err(io_error)?.into(), Kept::Nowhere)
            }
        }
    }

    fn keep(&self, name: &str, bytes: Bytes, kept: Kept) -> Result<Bytes, RigError> {
        within("", "file_bytes", bytes.len(), self.max_bytes)?;
        self.read.borrow_mut().push((name.to_owned(), bytes.clone(), kept));
        Ok(bytes)
    }

    /// How many files have been read.
    pub fn count(&self) -> usize {
        self.read.borrow().len()
    }

    /// Leaves those read after the first `count` out of the rig's sources, and so out of its hash.
    pub fn forget_after(&self, count: usize) {
        self.read.borrow_mut().truncate(count);
    }

    /// What has been read, in order, each with the `digest` of its bytes.
    pub fn into_sources(self, digest: impl Fn(&[u8]) -> [u8; 32]) -> Vec<SourceFile> {
        let read = self.read.into_inner().into_iter();
        read.map(|(name, bytes, kept)| SourceFile { name, digest: digest(&bytes), kept }).collect()
    }
}

pub(super) fn digest(bytes: &[u8]) -> [u8; 32] {
    blake3::hash(bytes).into()
}

/// A file's name and bytes, if they can still be had as they were.
pub(super) fn read_again(source: &SourceFile) -> Option<(String, Vec<u8>)> {
    let bytes = match &source.kept {
        Kept::OnDisk(path) => read_file(path, usize::MAX, |_| Ok(())).ok()?,
        Kept::InMemory(bytes) => bytes.to_vec(),
        Kept::Nowhere => return None,
    };
    (digest(&bytes) == source.digest).then(|| (source.name.clone(), bytes))
}

impl Disk {
    fn locate(&self, name: &str) -> Result<PathBuf, RigError> {
        if self.allowed.is_some() && leaves_folder(name) {
            return Err(outside());
        }
        let real = (self.folder.join(name).canonicalize())
            .or_else(|error| find_in_any_case(&self.folder, name).ok_or(error)?.canonicalize())
            .map_err(io_error)?;
        match &self.allowed {
            Some(folders) if !folders.iter().any(|folder| real.starts_with(folder)) => {
                Err(outside())
            }
            _ => Ok(real),
        }
    }
}

fn leaves_folder(name: &str) -> bool {
    is_absolute(name) || name.split('/').next() == Some("..")
}

fn outside() -> RigError {
    let why = "it is outside the model's folder; move it in, or allow that with \
        `--allow-outside-folder` or `LoadOptions::allow_outside_folder`";
    RigError::new("", RigFault::Forbidden(why.into()))
}

/// Files made on Windows and macOS often spell a name in another case than the disk does.
fn find_in_any_case(folder: &Path, name: &str) -> Option<PathBuf> {
    name.to_lowercase().split('/').try_fold(folder.to_owned(), |folder, part| {
        if part == ".." {
            return Some(folder.join(part));
        }
        let entries = fs::read_dir(folder).ok()?.flatten();
        let alike = entries.filter(|e| e.file_name().to_string_lossy().to_lowercase() == part);
        alike.map(|entry| entry.path()).min()
    })
}

/// The name of the file that `reference`, written in the file `holder`, means.
pub(super) fn beside(holder: &str, reference: &str) -> Result<String, RigError> {
    let reference = reference.replace('\\', "/");
    let reference = reference.strip_prefix("file:///").map_or(reference.clone(), |path| {
        if is_absolute(path) { path.to_owned() } else { format!("/{path}") }
    });
    if reference.contains("://") || reference.starts_with("//") {
        let why = "throng reads nothing from the network; save the file beside the model";
        return Err(RigError::new("", RigFault::Forbidden(why.into())));
    }
    if is_absolute(&reference) {
        return Ok(reference);
    }
    let mut parts: Vec<&str> = holder.split('/').collect();
    parts.pop();
    for part in reference.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

/// On any system, not only this one.
fn is_absolute(name: &str) -> bool {
    matches!(name.as_bytes(), [b'/', ..] | [_, b':', ..])
}

/// Reads a plain file, unless it is too long or `accept` refuses how it starts.
fn read_file(
    path: &Path,
    max_bytes: usize,
    accept: impl FnOnce(&[u8]) -> Result<(), RigError>,
) -> Result<Vec<u8>, RigError> {
    let metadata = fs::metadata(path).map_err(io_error)?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "it is a folder" } else { "it is not a plain file" };
        return Err(RigError::new("", RigFault::NotARig(what.into())));
    }
    let length = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    within("", "file_bytes", length, max_bytes)?;
    let mut file = File::open(path).map_err(io_error)?.take(length as u64);
    let mut bytes = Vec::new();
    file.by_ref().take(SNIFFED_BYTES as u64).read_to_end(&mut bytes).map_err(io_error)?;
    accept(&bytes)?;
    bytes.reserve_exact(length - bytes.len());
    file.read_to_end(&mut bytes).map_err(io_error)?;
    Ok(bytes)
}

fn io_error(error: io::Error) -> RigError {
    RigError::new("", RigFault::Io(error))
}
