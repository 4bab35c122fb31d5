//! What a file holds, and where: from its index, or else by a scan.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use super::section::{self, HEAD_BYTES, Head, Tag};
use super::{MAGIC, PREAMBLE, Span};
use crate::replay::bytes::{self, Cursor, Parsed};
use crate::replay::error::within;
use crate::replay::header::{Header, check_version};
use crate::replay::{ReplayFault, RigDeclaration, limits};
use crate::rig::Warning;

trait Input: Read + Seek + Send {}
impl<T: Read + Seek + Send> Input for T {}

/// The bytes of a file.
pub(in crate::replay) struct Source {
    reader: Box<dyn Input>,
    pub(super) len: u64,
}

impl Source {
    pub fn new(mut reader: impl Read + Seek + Send + 'static) -> io::Result<Self> {
        Ok(Self { len: reader.seek(SeekFrom::End(0))?, reader: Box::new(reader) })
    }

    /// Up to `len` bytes: fewer where the file ends.
    pub(super) fn read_at(&mut self, offset: u64, len: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; len.min(self.len.saturating_sub(offset)) as usize];
        self.reader.seek(SeekFrom::Start(offset.min(self.len)))?;
        self.reader.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

#[derive(Debug, Clone, Copy)]
pub(in crate::replay) struct Chunk {
    pub first_frame: usize,
    pub span: Span,
    /// `None` for frames that a scan found to be missing.
    pub(super) offset: Option<u64>,
}

impl Chunk {
    pub fn frames(&self) -> Range<usize> {
        self.first_frame..self.first_frame + self.span.frames
    }
}

#[derive(Debug, Default)]
pub(in crate::replay) struct Contents {
    pub header: Header,
    pub rigs: Vec<RigDeclaration>,
    /// They cover every frame, in order.
    pub chunks: Vec<Chunk>,
    pub recovered: bool,
    pub warnings: Vec<Warning>,
    /// The sections that are not chunks.
    others: Vec<(Tag, u64)>,
}

impl Contents {
    /// `source` must start as the binary form does.
    pub fn read(source: &mut Source) -> Parsed<Self> {
        let preamble = source.read_at(0, PREAMBLE)?;
        if let Some(version) = preamble.get(MAGIC.len()..).and_then(<[u8]>::first_chunk) {
            check_version(u32::from_le_bytes(*version))?;
        }
        let mut contents = match Self::from_index(source) {
            Ok(contents) => contents,
            Err(ReplayFault::Io(error)) => return Err(error.into()),
            Err(_) => Self::by_scanning(source)?,
        };
        contents.read_others(source)?;
        Ok(contents)
    }

    pub fn frame_count(&self) -> usize {
        self.chunks.last().map_or(0, |chunk| chunk.frames().end)
    }

    fn from_index(source: &mut Source) -> Parsed<Self> {
        let end = section::read(source, section::END, source.len.saturating_sub(HEAD_BYTES + 8))?;
        let offset = u64::from_le_bytes(Cursor::new(end).array()?);
        let index = section::read(source, section::INDEX, offset)?;
        let (mut index, mut contents) = (Cursor::new(index.as_slice()), Self::default());
        let mut free_from = PREAMBLE;
        while !index.rest().is_empty() {
            let (tag, offset) = (index.array()?, index.uint()?);
            if !(free_from..source.len).contains(&offset) {
                return Err(ReplayFault::invalid("the index is out of order"));
            }
            free_from = offset + HEAD_BYTES;
            match tag {
                section::CHUNK => contents.add_chunk(&mut index, offset)?,
                _ => contents.others.push((tag, offset)),
            }
        }
        Ok(contents)
    }

    fn by_scanning(source: &mut Source) -> Parsed<Self> {
        let mut contents = Self { recovered: true, ..Self::default() };
        let mut offset = PREAMBLE;
        while let Some(head) = Head::find(source, offset)?.filter(|head| head.end() <= source.len) {
            offset = head.end();
            if head.tag != section::CHUNK {
                contents.others.push((head.tag, head.offset));
                continue;
            }
            let add = |body: Vec<u8>| contents.add_chunk(&mut Cursor::new(&body), head.offset);
            if let Err(fault) = head.body(source).and_then(add) {
                contents.survive(format_args!("the chunk at byte {}", head.offset), fault)?;
            }
        }
        let frames = contents.frame_count();
        let message = format!("it is cut short or its end is damaged; recovered {frames} frames");
        contents.warnings.push(Warning::new("recovered", "the recording", message));
        Ok(contents)
    }

    fn add_chunk(&mut self, summary: &mut Cursor<&[u8]>, offset: u64) -> Parsed<()> {
        let (first_frame, span) = Span::parse(summary)?;
        let next = self.frame_count();
        let time = self.chunks.last().map_or(span.first_time, |last| last.span.last_time);
        let times = [time, span.first_time, span.last_time];
        if first_frame < next || span.frames == 0 || !times.is_sorted() {
            return Err(ReplayFault::invalid("it is out of order"));
        }
        if first_frame > next {
            let frames = first_frame - next;
            // Its frames come after the last one's, but nobody knows when.
            let first_time = time.next_up().min(span.first_time);
            let span = Span { frames, first_time, last_time: first_time, characters: 0 };
            self.chunks.push(Chunk { first_frame: next, span, offset: None });
        }
        self.chunks.push(Chunk { first_frame, span, offset: Some(offset) });
        Ok(())
    }

    fn read_others(&mut self, source: &mut Source) -> Parsed<()> {
        let (mut header, mut rig_weight) = (Err(ReplayFault::invalid("it is missing")), 0);
        for (tag, offset) in std::mem::take(&mut self.others) {
            match tag {
                section::HEADER if header.is_err() => {
                    header = section::read(source, tag, offset).and_then(|b| Header::parse(&b));
                }
                section::RIG => {
                    let body = section::read(source, tag, offset);
                    if let Err(fault) = body.and_then(|b| self.add_rig(&b, offset, &mut rig_weight))
                    {
                        self.survive(format_args!("the rig at byte {offset}"), fault)?;
                    }
                }
                section::HEADER | [b'a'..=b'z', ..] => {}
                _ => return Err(ReplayFault::Newer(format!("section {}", tag.escape_ascii()))),
            }
        }
        match header {
            Ok(header) => self.header = header,
            Err(fault) => self.survive("the header", fault)?,
        }
        Ok(())
    }

    /// Leaves its files where they are.
    fn add_rig(&mut self, body: &[u8], offset: u64, weight: &mut usize) -> Parsed<()> {
        let (index, plain) = unpack_rig(body, limits::BYTES.saturating_sub(*weight))?;
        let rig = RigDeclaration::parse(&plain);
        *weight += rig.as_ref().map_or(plain.len(), |rig| rig.weight(plain.len()));
        within("bytes of rigs", *weight as u64, limits::BYTES)?;
        if index < self.rigs.len() {
            return Err(ReplayFault::invalid("it is out of order"));
        }
        // A damaged one before it keeps its place, without a name.
        self.rigs.resize_with(index, RigDeclaration::default);
        let mut rig = rig?;
        rig.files_at = (!std::mem::take(&mut rig.files).is_empty()).then_some(offset);
        self.rigs.push(rig);
        Ok(())
    }

    /// Turns damage into a warning. Only a failure to read at all stays an error.
    fn survive(&mut self, place: impl std::fmt::Display, fault: ReplayFault) -> Parsed<()> {
        if matches!(fault, ReplayFault::Io(_)) {
            return Err(fault);
        }
        self.warnings.push(Warning::new("damaged", place, format_args!("left out: {fault}")));
        Ok(())
    }
}

/// The number and the declaration's bytes in the body of a rig's section.
pub(super) fn unpack_rig(body: &[u8], max_bytes: usize) -> Parsed<(usize, Vec<u8>)> {
    let mut body = Cursor::new(body);
    Ok((body.count("rigs", limits::RIGS - 1)?, bytes::unpack(body.rest(), max_bytes)?))
}
