//! What a recording says about a rig.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bytes::{Cursor, Parsed, Put};
use super::error::within;
use super::limits;
pub(super) use crate::rig::remap::Names;
use crate::rig::{Rig, RigHash, RigId};

/// The other lists of names come after the files, where a reader of version 1 does not look.
const VERSION_1_LISTS: usize = 5;

/// A rig as a recording knows it: enough to find it again, and to play on a later export of it.
#[derive(Clone, Default)]
pub struct RigDeclaration {
    pub(super) name: String,
    pub(super) path: Option<PathBuf>,
    pub(super) hash: Option<RigHash>,
    pub(super) names: Arc<Names>,
    /// Empty unless it is embedded, and until they are fetched.
    pub(super) files: Files,
    /// Where its section is, if its files were left there.
    pub(super) files_at: Option<u64>,
}

/// The names and contents of a rig's files, the main one first.
pub(super) type Files = Arc<[(String, Vec<u8>)]>;

impl RigDeclaration {
    pub(super) fn of(rig: &Rig) -> Self {
        Self {
            name: rig.name().to_owned(),
            path: rig.path().map(absolute),
            hash: Some(rig.hash()),
            names: Names::of(rig).into(),
            ..Self::default()
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where its file was: absolute, or relative to the recording.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Its hash when it was recorded. A recording made as text may have none.
    pub fn hash(&self) -> Option<RigHash> {
        self.hash
    }

    /// The names of its clips, in the order that the recording counts them.
    pub fn clips(&self) -> &[String] {
        &self.names.clips
    }

    /// Whether the recording holds its files.
    pub fn is_embedded(&self) -> bool {
        !self.files.is_empty() || self.files_at.is_some()
    }

    pub(super) fn to_bytes(&self) -> Parsed<Vec<u8>> {
        let mut out = Vec::new();
        out.put_bytes(&self.name);
        out.put_bytes(self.path().unwrap_or("".as_ref()).to_string_lossy().as_bytes());
        out.push(self.hash.is_some().into());
        out.extend(self.hash.iter().flat_map(RigHash::as_bytes));
        let lists = self.names.lists();
        let (first, later) = lists.split_at(VERSION_1_LISTS);
        first.iter().try_for_each(|list| put_names(list, &mut out))?;
        put_files(&self.files, &mut out)?;
        if later.iter().any(|list| !list.is_empty()) {
            later.iter().try_for_each(|list| put_names(list, &mut out))?;
        }
        Ok(out)
    }

    pub(super) fn parse(bytes: &[u8]) -> Parsed<Self> {
        let mut bytes = Cursor::new(bytes);
        let (name, path) = (bytes.string()?, bytes.string()?);
        let hash = if bytes.flags(1)? == 0 { None } else { Some(RigHash(bytes.array()?)) };
        let mut names = Names::default();
        parse_names(&mut names.lists_mut()[..VERSION_1_LISTS], &mut bytes)?;
        let files = parse_files(&mut bytes)?;
        if !bytes.rest().is_empty() {
            parse_names(&mut names.lists_mut()[VERSION_1_LISTS..], &mut bytes)?;
        }
        let path = (!path.is_empty()).then(|| path.into());
        Ok(Self { name, path, hash, names: names.into(), files, files_at: None })
    }

    /// What it counts for against [`limits::BYTES`], when it is `stored` bytes long.
    pub(super) fn weight(&self, stored: usize) -> usize {
        const PER_ENTRY: usize = 64;
        let names: usize = self.names.lists().iter().map(|list| list.len()).sum();
        stored + PER_ENTRY * (names + self.files.len())
    }
}

/// How much of the format's limits the rigs of one recording or stream have taken.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct RigTally {
    pub count: usize,
    weight: usize,
}

impl RigTally {
    /// With one more rig, which is `stored` bytes long.
    pub fn with(self, rig: &RigDeclaration, stored: usize) -> Parsed<Self> {
        let weight = self.weight as u64 + rig.weight(stored) as u64;
        Ok(Self {
            count: within("rigs", self.count as u64 + 1, limits::RIGS)?,
            weight: within("bytes of rigs", weight, limits::BYTES)?,
        })
    }
}

impl std::fmt::Debug for RigDeclaration {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RigDeclaration")
            .field("name", &self.name)
            .field("path", &self.path)
            .field("embedded", &self.is_embedded())
            .finish_non_exhaustive()
    }
}

fn put_names(names: &[String], out: &mut Vec<u8>) -> Parsed<()> {
    out.put_len(within("names", names.len() as u64, limits::LIST)?);
    names.iter().for_each(|name| out.put_bytes(name));
    Ok(())
}

fn parse_names(lists: &mut [&mut Vec<String>], bytes: &mut Cursor<&[u8]>) -> Parsed<()> {
    for list in lists {
        **list = bytes.list("names", limits::LIST, Cursor::string)?;
    }
    Ok(())
}

pub(super) fn put_files(files: &[(String, Vec<u8>)], out: &mut Vec<u8>) -> Parsed<()> {
    out.put_len(within("files", files.len() as u64, limits::LIST)?);
    for (name, contents) in files {
        out.put_bytes(name);
        out.put_bytes(contents);
    }
    Ok(())
}

pub(super) fn parse_files(bytes: &mut Cursor<&[u8]>) -> Parsed<Files> {
    bytes.list("files", limits::LIST, |b| Ok((b.string()?, b.bytes()?.to_vec()))).map(Files::from)
}

pub(super) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// The id that stands for a recording's own rig number `index`, or for no rig. No `Rigs` finds it.
#[inline]
pub(super) fn declared_id(index: Option<usize>) -> RigId {
    index.map_or(RigId::NONE, |index| RigId { slot: index as u32, generation: u32::MAX })
}

#[inline]
pub(super) fn declared_index(id: RigId) -> Option<usize> {
    (id != RigId::NONE && id.generation == u32::MAX).then_some(id.slot as usize)
}
