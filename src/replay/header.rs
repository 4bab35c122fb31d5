//! What holds for a whole recording.

use std::collections::BTreeMap;

use super::bytes::{Cursor, Parsed, Put};
use super::error::{Brief, within};
use super::{Precision, ReplayFault, limits};

/// The version of both forms that this code writes, and the newest that it reads.
pub(super) const VERSION: u32 = 2;

#[derive(Debug, Clone)]
pub(super) struct Header {
    pub fps: f64,
    /// Compact if its numbers have ever been rounded, however they are stored now.
    pub precision: Precision,
    pub metadata: BTreeMap<String, String>,
}

impl Default for Header {
    fn default() -> Self {
        Self { fps: 60.0, precision: Precision::Compact, metadata: BTreeMap::new() }
    }
}

impl Header {
    pub fn checked(self) -> Parsed<Self> {
        check_rate(self.fps)?;
        within("metadata entries", self.metadata.len() as u64, limits::LIST)?;
        Ok(self)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        out.put_f64(self.fps);
        out.push((self.precision == Precision::Lossless).into());
        out.put_len(self.metadata.len());
        for (key, value) in &self.metadata {
            out.put_bytes(key);
            out.put_bytes(value);
        }
        out
    }

    pub fn parse(bytes: &[u8]) -> Parsed<Self> {
        let mut bytes = Cursor::new(bytes);
        let fps = f64::from_le_bytes(bytes.array()?);
        let precision = if bytes.flags(1)? == 0 { Precision::Compact } else { Precision::Lossless };
        let entries =
            bytes.list("metadata entries", limits::LIST, |b| Ok((b.string()?, b.string()?)))?;
        Self { fps, precision, metadata: entries.into_iter().collect() }.checked()
    }
}

pub(super) fn check_rate(fps: f64) -> Parsed<f64> {
    if (1e-6..=1e6).contains(&fps) {
        return Ok(fps);
    }
    let fps = Brief(fps);
    Err(ReplayFault::invalid(format_args!("{fps} fps is not between 0.000001 and 1000000")))
}

pub(super) fn check_version(version: u32) -> Parsed<()> {
    match version {
        0 => Err(ReplayFault::invalid("there is no format version 0")),
        1..=VERSION => Ok(()),
        _ => Err(ReplayFault::Newer(format!("format version {version}"))),
    }
}
