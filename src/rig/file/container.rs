//! The file's header, and its checksummed sections.

use std::fmt;

use super::wire::{Fault, Input, Wire, take};
use crate::rig::{RigError, RigFault};

/// As PNG's, it shows at once a transfer that changed line ends or dropped the top bit.
pub(crate) const MAGIC: &[u8; 8] = b"\x89RIG\r\n\x1a\n";
/// Of the container and the source sections.
const FORMAT_VERSION: u32 = 1;
/// Of the derived sections. Files with any other are cooked again.
pub(crate) const DERIVED_VERSION: u32 = 1;
const MAX_SECTIONS: usize = 256;
/// Enough for a million tracks.
const MAX_RECORD_BYTES: usize = 64 << 20;

/// Upper case for a source section, lower case for a derived one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Tag(pub [u8; 4]);

impl Tag {
    fn is_derived(self) -> bool {
        self.0[0].is_ascii_lowercase()
    }

    fn version(self) -> u32 {
        if self.is_derived() { DERIVED_VERSION } else { FORMAT_VERSION }
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "section `{}`", self.0.escape_ascii())
    }
}

pub(super) struct Writer {
    bytes: Vec<u8>,
    sections: u32,
}

impl Writer {
    pub fn new() -> Self {
        let mut bytes = MAGIC.to_vec();
        [FORMAT_VERSION, 0].write(&mut bytes);
        Self { bytes, sections: 0 }
    }

    pub fn section(&mut self, tag: Tag, fill: impl FnOnce(&mut Vec<u8>)) {
        let start = self.bytes.len();
        (tag.0, (tag.version(), 0_u64)).write(&mut self.bytes);
        let payload = self.bytes.len();
        fill(&mut self.bytes);
        let length = (self.bytes.len() - payload) as u64;
        self.bytes[payload - 8..payload].copy_from_slice(&length.to_le_bytes());
        crc32fast::hash(&self.bytes[start..]).write(&mut self.bytes);
        self.sections += 1;
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes[MAGIC.len() + 4..][..4].copy_from_slice(&self.sections.to_le_bytes());
        self.bytes
    }
}

/// The sections of a file that have not been read yet.
pub(super) struct Sections<'a> {
    unread: Vec<Section<'a>>,
    spare_record_bytes: usize,
}

struct Section<'a> {
    tag: Tag,
    version: u32,
    payload: &'a [u8],
    /// Where the payload ends in the file.
    end: usize,
}

impl<'a> Sections<'a> {
    /// Verifies every checksum.
    pub fn of(file: &'a [u8]) -> Result<Self, RigError> {
        let cut = |place: &dyn fmt::Display| RigError::invalid(place, "the file is cut short");
        let bytes = file.strip_prefix(MAGIC).ok_or_else(|| {
            let why = "it does not start as a cooked rig does; was it copied as text?";
            RigError::new("", RigFault::NotARig(why.into()))
        })?;
        let mut input = Input { bytes, spare_record_bytes: 0 };
        let (version, count) = <(u32, usize)>::read(&mut input).map_err(|_| cut(&"header"))?;
        if version != FORMAT_VERSION {
            return Err(newer("header", version));
        }
        crate::rig::error::within("header", "sections", count, MAX_SECTIONS)?;

        let mut sections = Vec::new();
        for _ in 0..count {
            let start = file.len() - input.bytes.len();
            let place = format_args!("byte {start}");
            let (tag, (version, length)): (_, (u32, u64)) =
                Wire::read(&mut input).map_err(|_| cut(&place))?;
            let tag = Tag(tag);
            let place = format_args!("{tag} at {place}");
            let length = usize::try_from(length).unwrap_or(usize::MAX);
            let payload = take::<u8>(length, &mut input).map_err(|_| cut(&place))?;
            let end = file.len() - input.bytes.len();
            if u32::read(&mut input).map_err(|_| cut(&place))? != crc32fast::hash(&file[start..end])
            {
                return Err(RigError::invalid(place, "it is damaged: its checksum is wrong"));
            }
            if !tag.is_derived() && version != tag.version() {
                return Err(newer(place, version));
            }
            sections.push(Section { tag, version, payload, end });
        }
        if !input.bytes.is_empty() {
            let place = format_args!("byte {}", file.len() - input.bytes.len());
            return Err(RigError::invalid(place, "there is more after the last section"));
        }
        Ok(Self { unread: sections, spare_record_bytes: MAX_RECORD_BYTES })
    }

    /// Whether the derived sections are exactly `tags`, all as this release writes them.
    pub fn derived_are(&self, tags: &[Tag]) -> bool {
        let derived = self.unread.iter().filter(|section| section.tag.is_derived());
        derived
            .map(|each| (each.tag, each.version))
            .eq(tags.iter().map(|&tag| (tag, tag.version())))
    }

    /// Takes a section out, and reads all of it as one value.
    pub fn read<T: Wire>(&mut self, tag: Tag) -> Result<T, RigError> {
        let found = self.unread.iter().position(|section| section.tag == tag);
        let found = found.ok_or_else(|| RigError::invalid(tag, "it is missing"))?;
        let Section { payload, end, .. } = self.unread.remove(found);
        let mut input = Input { bytes: payload, spare_record_bytes: self.spare_record_bytes };
        let whole = T::read(&mut input).and_then(|value| match input.bytes {
            [] => Ok(value),
            _ => Err::<_, Fault>("there is more after its last item"),
        });
        self.spare_record_bytes = input.spare_record_bytes;
        let at = end - input.bytes.len();
        whole.map_err(|fault| RigError::invalid(format_args!("{tag}, byte {at}"), fault))
    }

    /// Refuses a source section that nothing read, since the rig would not be whole without it.
    pub fn finish_sources(&self) -> Result<(), RigError> {
        self.unread.iter().find(|section| !section.tag.is_derived()).map_or(Ok(()), |section| {
            let why = "it is repeated, or from a newer release of throng";
            Err(RigError::new(section.tag, RigFault::Unsupported(why.into())))
        })
    }
}

fn newer(place: impl fmt::Display, version: u32) -> RigError {
    let why = format!(
        "version {version} of the `.rig` format; this release of throng reads up to \
         {FORMAT_VERSION}, so use a newer one or cook the rig again"
    );
    RigError::new(place, RigFault::Unsupported(why))
}
