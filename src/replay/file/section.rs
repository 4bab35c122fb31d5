//! The envelope of everything in a file: a tag, a length and two checksums.

use std::io::{self, Write};

use super::Source;
use crate::replay::bytes::Parsed;
use crate::replay::error::within;
use crate::replay::{ReplayFault, limits};

/// A reader skips an unknown tag that starts in lower case, and refuses any other.
pub(super) type Tag = [u8; 4];
pub(super) const HEADER: Tag = *b"HEAD";
pub(super) const RIG: Tag = *b"RIGD";
pub(super) const CHUNK: Tag = *b"CHNK";
pub(super) const INDEX: Tag = *b"indx";
pub(super) const END: Tag = *b"ends";

pub(super) const HEAD_BYTES: u64 = 16;

/// Returns how many bytes that took.
pub(super) fn write(out: &mut impl Write, tag: Tag, body: &[u8]) -> Parsed<u64> {
    let len = within("bytes", body.len() as u64, limits::BYTES)? as u32;
    let mut head = [tag, len.to_le_bytes(), crc32fast::hash(body).to_le_bytes(), [0; 4]];
    head[3] = crc32fast::hash(head[..3].as_flattened()).to_le_bytes();
    out.write_all(head.as_flattened())?;
    out.write_all(body)?;
    Ok(HEAD_BYTES + u64::from(len))
}

/// The body of the section at `offset`, which must have `tag`.
pub(super) fn read(source: &mut Source, tag: Tag, offset: u64) -> Parsed<Vec<u8>> {
    let head = Head::parse(&source.read_at(offset, HEAD_BYTES)?, offset);
    head.filter(|head| head.tag == tag).ok_or_else(wrong_checksum)?.body(source)
}

fn wrong_checksum() -> ReplayFault {
    ReplayFault::invalid("the checksum is wrong")
}

/// The head of a section, known to be intact.
#[derive(Debug, Clone, Copy)]
pub(super) struct Head {
    pub tag: Tag,
    pub offset: u64,
    len: u32,
    checksum: u32,
}

impl Head {
    fn parse(bytes: &[u8], offset: u64) -> Option<Self> {
        let (&[tag, len, checksum, own], _) = bytes.as_chunks() else { return None };
        let [len, checksum, own] = [len, checksum, own].map(u32::from_le_bytes);
        (tag.iter().all(u8::is_ascii_alphabetic) && crc32fast::hash(&bytes[..12]) == own)
            .then_some(Self { tag, offset, len, checksum })
    }

    /// The first head at or after `offset`.
    pub fn find(source: &mut Source, mut offset: u64) -> io::Result<Option<Self>> {
        let mut stride = 1;
        while offset + HEAD_BYTES <= source.len {
            let bytes = source.read_at(offset, stride + HEAD_BYTES - 1)?;
            let mut windows = (offset..).zip(bytes.windows(HEAD_BYTES as usize));
            if let Some(head) = windows.find_map(|(at, bytes)| Self::parse(bytes, at)) {
                return Ok(Some(head));
            }
            (offset, stride) = (offset + stride, (2 * stride).min(1 << 16));
        }
        Ok(None)
    }

    pub fn end(self) -> u64 {
        self.offset + HEAD_BYTES + u64::from(self.len)
    }

    pub fn body(self, source: &mut Source) -> Parsed<Vec<u8>> {
        let len = within("bytes", self.len.into(), limits::BYTES)?;
        let body = source.read_at(self.offset + HEAD_BYTES, len as u64)?;
        if body.len() < len || crc32fast::hash(&body) != self.checksum {
            return Err(wrong_checksum());
        }
        Ok(body)
    }
}
