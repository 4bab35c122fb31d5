//! The only code that opens files, so that it alone decides what a rig may read.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::format::{Format, SNIFFED_BYTES};
use crate::rig::error::within;
use crate::rig::source::{Kept, Source};
use crate::rig::{LoadOptions, RigError, RigFault};

pub(super) type Bytes = Arc<Vec<u8>>;

impl Source {
    pub(super) fn read_again(&self) -> Result<Vec<u8>, RigError> {
        let path = match &self.kept {
            Kept::InMemory(bytes) => return Ok(bytes.to_vec()),
            Kept::OnDisk(path) => path,
        };
        let unchanged = |bytes: Vec<u8>| match blake3::hash(&bytes) == self.digest {
            true => Ok(bytes),
            false => Err(RigError::invalid("", "it has changed since the rig was loaded")),
        };
        read_file(path, usize::MAX, |_| Ok(()))
            .and_then(unchanged)
            .map_err(|e| e.in_file(Some(path)))
    }
}

/// A rig's first file and those beside it, on disk or in memory.
pub(super) struct Files {
    /// `None` when `contents` is all there is.
    disk: Option<Disk>,
    contents: HashMap<String, Bytes>,
    max_bytes: usize,
    /// What has been read, in order.
    pub sources: Vec<Source>,
}

struct Disk {
    folder: PathBuf,
    /// Where files may really be, links followed. `None` allows anywhere.
    allowed: Option<[PathBuf; 2]>,
}

impl Files {
    /// Reads the file at `path`, and returns its name in the set too.
    pub fn on_disk(path: &Path, options: &LoadOptions) -> Result<(Self, String), RigError> {
        let real = path.canonicalize().map_err(io_error)?;
        let folder = std::path::absolute(path).map_err(io_error)?;
        let folder = folder.parent().unwrap_or(&folder).canonicalize().map_err(io_error)?;
        let allowed = [folder.clone(), real.parent().unwrap_or(&real).to_owned()];
        let disk = Disk { folder, allowed: (!options.allow_outside_folder).then_some(allowed) };
        let mut files = Self { disk: Some(disk), ..Self::in_memory([], options) };

        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let bytes = read_file(&real, files.max_bytes, |start| Format::of(&name, start).map(drop))?;
        files.keep(&name, &Arc::new(bytes), Some(real));
        Ok((files, name))
    }

    pub fn in_memory(
        files: impl IntoIterator<Item = (String, Vec<u8>)>,
        options: &LoadOptions,
    ) -> Self {
        let contents = files.into_iter().map(|(name, bytes)| (name, Arc::new(bytes))).collect();
        Self { disk: None, contents, max_bytes: options.limits.file_bytes, sources: Vec::new() }
    }

    /// The path to show for a file of the set.
    pub fn path_of(&self, name: &str) -> PathBuf {
        self.disk.as_ref().map_or(name.into(), |disk| disk.folder.join(name))
    }

    /// Reads a file by a name that [`beside`] gave.
    pub fn read(&mut self, name: &str) -> Result<Bytes, RigError> {
        let (bytes, path) = match (self.contents.get(name), &self.disk) {
            (Some(bytes), _) => (bytes.clone(), None),
            (None, Some(disk)) => {
                let path = disk.locate(name)?;
                (Arc::new(read_file(&path, self.max_bytes, |_| Ok(()))?), Some(path))
            }
            (None, None) => {
                let why = "a rig loaded from bytes cannot read other files";
                return Err(io_error(io::Error::new(io::ErrorKind::NotFound, why)));
            }
        };
        within("", "file_bytes", bytes.len(), self.max_bytes)?;
        if !self.sources.iter().any(|source| source.name == name) {
            self.keep(name, &bytes, path);
        }
        Ok(bytes)
    }

    fn keep(&mut self, name: &str, bytes: &Bytes, path: Option<PathBuf>) {
        let kept = path.map_or_else(|| Kept::InMemory(bytes.clone()), Kept::OnDisk);
        self.sources.push(Source { name: name.to_owned(), digest: blake3::hash(bytes), kept });
        self.contents.insert(name.to_owned(), bytes.clone());
    }
}

impl Disk {
    fn locate(&self, name: &str) -> Result<PathBuf, RigError> {
        let outside = || {
            let why = "it is outside the model's folder; move it in, or allow that with \
                `--allow-outside-folder` or `LoadOptions::allow_outside_folder`";
            RigError::new("", RigFault::Forbidden(why.into()))
        };
        if self.allowed.is_some() && (is_absolute(name) || name.split('/').next() == Some("..")) {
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

/// Files made on Windows and macOS often spell a name in another case than the disk does.
fn find_in_any_case(folder: &Path, name: &str) -> Option<PathBuf> {
    name.to_lowercase().split('/').try_fold(folder.to_owned(), |folder, part| {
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
