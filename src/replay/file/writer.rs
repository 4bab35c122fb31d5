//! Gathers frames into chunks, and chunks into a file.

use std::io::Write;

use super::{MAGIC, PREAMBLE, section};
use crate::animation::Frame;
use crate::replay::bytes::{self, Cursor, Parsed, Put};
use crate::replay::codec::{Encoder, FrameSize};
use crate::replay::declaration::RigTally;
use crate::replay::error::within;
use crate::replay::header::{Header, VERSION};
use crate::replay::{Moment, Precision, RigDeclaration, Sink, limits};

/// Longer chunks are smaller; shorter ones seek faster, and a crash loses less.
pub(in crate::replay) fn is_long_chunk(frames: usize, seconds: f64) -> bool {
    frames >= 256 || seconds >= 2.0
}

/// What a chunk holds.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(in crate::replay) struct Span {
    pub frames: usize,
    pub first_time: f64,
    pub last_time: f64,
    /// In its fullest frame.
    pub characters: usize,
}

impl Span {
    fn put(&self, first_frame: usize, out: &mut Vec<u8>) {
        out.put_len(first_frame);
        out.put_len(self.frames);
        out.put_f64(self.first_time);
        out.put_f64(self.last_time);
        out.put_len(self.characters);
    }

    /// Returns the number of its first frame too.
    pub(super) fn parse(bytes: &mut Cursor<&[u8]>) -> Parsed<(usize, Self)> {
        let first_frame = bytes.count("frames", limits::FRAMES)?;
        let room = limits::FRAMES_PER_BLOCK.min(limits::FRAMES - first_frame);
        let span = Self {
            frames: bytes.count("frames", room)?,
            first_time: bytes.seconds()?,
            last_time: bytes.seconds()?,
            characters: bytes.count("characters", limits::CHARACTERS_PER_FRAME)?,
        };
        Ok((first_frame, span))
    }
}

/// Where rigs and finished chunks go.
pub(in crate::replay) trait ChunkStore {
    fn declare(&mut self, rig: &RigDeclaration) -> Parsed<()>;
    fn add(&mut self, span: Span, block: &[u8]) -> Parsed<()>;
    fn finish(&mut self) -> Parsed<()>;
}

/// Encodes frames, and hands them to a store a chunk at a time.
pub(in crate::replay) struct ChunkWriter<S> {
    pub store: S,
    encoder: Encoder,
    open: Span,
}

impl<S: ChunkStore> ChunkWriter<S> {
    pub fn new(store: S, precision: Precision) -> Self {
        Self { store, encoder: Encoder::new(precision), open: Span::default() }
    }

    pub fn close_chunk(&mut self) -> Parsed<()> {
        if self.open.frames == 0 {
            return Ok(());
        }
        let mut block = Vec::new();
        self.encoder.close_block(&mut block)?;
        self.encoder.restart();
        self.store.add(std::mem::take(&mut self.open), &block)
    }
}

impl<S: ChunkStore> Sink for ChunkWriter<S> {
    fn declare(&mut self, rig: &RigDeclaration) -> Parsed<()> {
        self.store.declare(rig)
    }

    fn push(&mut self, frame: &Frame, moment: &Moment) -> Parsed<()> {
        if !self.encoder.has_room_for(FrameSize::of(frame)?) {
            self.close_chunk()?;
        }
        self.encoder.push(frame, moment)?;
        self.open = Span {
            frames: self.open.frames + 1,
            first_time: if self.open.frames == 0 { moment.time } else { self.open.first_time },
            last_time: moment.time,
            characters: self.open.characters.max(frame.len()),
        };
        let seconds = moment.time - self.open.first_time;
        if is_long_chunk(self.open.frames, seconds) || self.encoder.is_full() {
            self.close_chunk()?;
        }
        Ok(())
    }

    fn finish(&mut self) -> Parsed<()> {
        self.close_chunk()?;
        self.store.finish()
    }
}

/// Writes the sections of a file, front to back.
pub(in crate::replay) struct FileWriter<W> {
    out: W,
    offset: u64,
    frames: usize,
    rigs: RigTally,
    index: Vec<u8>,
}

impl<W: Write> FileWriter<W> {
    pub fn new(mut out: W, header: &Header) -> Parsed<Self> {
        out.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
        let mut writer =
            Self { out, offset: PREAMBLE, frames: 0, rigs: RigTally::default(), index: Vec::new() };
        writer.write_indexed(section::HEADER, &header.to_bytes())?;
        Ok(writer)
    }

    /// Leaves a gap in the frames' numbers, which a reader takes for damage.
    pub fn skip(&mut self, frames: usize) {
        self.frames += frames;
    }

    /// Flushes, so that a crash loses nothing that came before.
    fn write_indexed(&mut self, tag: section::Tag, body: &[u8]) -> Parsed<()> {
        let len = section::write(&mut self.out, tag, body)?;
        self.index.extend(tag);
        self.index.put_uint(self.offset);
        self.offset += len;
        Ok(self.out.flush()?)
    }
}

impl<W: Write> ChunkStore for FileWriter<W> {
    fn declare(&mut self, rig: &RigDeclaration) -> Parsed<()> {
        let (plain, mut body) = (rig.to_bytes()?, Vec::new());
        let rigs = self.rigs.with(rig, plain.len())?;
        body.put_len(self.rigs.count);
        bytes::pack([plain.as_slice()].into_iter(), &mut body)?;
        self.write_indexed(section::RIG, &body)?;
        self.rigs = rigs;
        Ok(())
    }

    fn add(&mut self, span: Span, block: &[u8]) -> Parsed<()> {
        let mut summary = Vec::new();
        span.put(self.frames, &mut summary);
        self.frames = within("frames", self.frames as u64 + span.frames as u64, limits::FRAMES)?;
        self.write_indexed(section::CHUNK, &[&summary, block].concat())?;
        self.index.extend(summary);
        Ok(())
    }

    fn finish(&mut self) -> Parsed<()> {
        section::write(&mut self.out, section::INDEX, &self.index)?;
        section::write(&mut self.out, section::END, &self.offset.to_le_bytes())?;
        Ok(self.out.flush()?)
    }
}
