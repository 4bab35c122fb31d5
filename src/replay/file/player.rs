//! Decodes a file's frames in any order, keeping little in memory.

use std::collections::{BTreeSet, HashMap, VecDeque};

use super::contents::{Chunk, Contents, unpack_rig};
use super::{Source, Span, section};
use crate::animation::Frame;
use crate::replay::bytes::{Cursor, Parsed};
use crate::replay::codec::{Block, Decoder};
use crate::replay::loader::{Catalog, Fetch};
use crate::replay::{Moment, ReplayError, ReplayFault, RigDeclaration, limits};
use crate::rig::Warning;

const CACHED_CHUNKS: usize = 3;
/// Frames decode only forwards, so a step back keeps those before it for the next steps.
const REWIND_FRAMES: usize = 64;
const REWIND_BYTES: usize = 64 << 20;

pub(in crate::replay) struct Player {
    source: Source,
    pub contents: Contents,
    /// Both have the most recently used last.
    chunks: VecDeque<Unpacked>,
    frames: VecDeque<(usize, Frame)>,
    playhead: Option<Playhead>,
    /// What [`Block::rigs`] has given, by chunk.
    chunk_rigs: HashMap<usize, Vec<usize>>,
}

struct Unpacked {
    chunk: usize,
    block: Block,
    moments: Vec<Moment>,
}

struct Playhead {
    chunk: usize,
    block: Block,
    decoder: Decoder,
    next_frame: usize,
}

impl Player {
    pub fn new(mut source: Source) -> Parsed<Self> {
        let contents = Contents::read(&mut source)?;
        let (chunks, frames, chunk_rigs) = Default::default();
        Ok(Self { source, contents, chunks, frames, playhead: None, chunk_rigs })
    }

    /// The moments of one chunk.
    pub fn moments(&mut self, chunk: usize) -> Result<&[Moment], ReplayError> {
        let frames = self.contents.chunks[chunk];
        Ok(&self.unpacked(chunk).map_err(|fault| damaged(chunk, frames, fault))?.moments)
    }

    pub fn moment(&mut self, index: usize) -> Result<&Moment, ReplayError> {
        let chunk = self.chunk_of(index)?;
        let first_frame = self.contents.chunks[chunk].first_frame;
        Ok(&self.moments(chunk)?[index - first_frame])
    }

    /// Its rigs are declared ids.
    pub fn frame(&mut self, index: usize) -> Result<&Frame, ReplayError> {
        if !use_again(&mut self.frames, |(cached, _)| *cached == index) {
            let chunk = self.chunk_of(index)?;
            let frames = self.contents.chunks[chunk];
            self.decode(chunk, index).map_err(|fault| damaged(chunk, frames, fault))?;
        }
        Ok(&self.frames.back().expect("it was just put there").1)
    }

    /// The rigs that playback will meet from the frame at `index` to the end of the next chunk,
    /// about in order. It decodes no frame, so it tells how far a chunk has played by the rigs `in_use`.
    pub fn upcoming_rigs(
        &mut self,
        index: usize,
        in_use: &BTreeSet<usize>,
        backwards: bool,
    ) -> Vec<usize> {
        let Ok(chunk) = self.chunk_of(index) else { return Vec::new() };
        let here = self.rigs_in(chunk).to_vec();
        let started = here.iter().rposition(|rig| in_use.contains(rig)).map_or(0, |at| at + 1);
        let (past, future) = here.split_at(started);
        if backwards {
            let before = chunk.checked_sub(1).map_or(&[][..], |chunk| self.rigs_in(chunk));
            before.iter().chain(past).rev().copied().collect()
        } else {
            [future, self.rigs_in(chunk + 1)].concat()
        }
    }

    /// Nothing for a chunk that is damaged or past the end.
    fn rigs_in(&mut self, chunk: usize) -> &[usize] {
        if chunk < self.contents.chunks.len() && !self.chunk_rigs.contains_key(&chunk) {
            let rigs = self.unpacked(chunk).map(|unpacked| unpacked.block.rigs());
            self.chunk_rigs.insert(chunk, rigs.unwrap_or_default());
        }
        self.chunk_rigs.get(&chunk).map_or(&[], Vec::as_slice)
    }

    fn chunk_of(&self, index: usize) -> Parsed<usize> {
        let count = self.contents.frame_count();
        if index >= count {
            return Err(ReplayFault::NoSuchFrame { index, count });
        }
        Ok(self.contents.chunks.partition_point(|chunk| chunk.frames().end <= index))
    }

    fn decode(&mut self, chunk: usize, index: usize) -> Parsed<()> {
        let step_back = self.frames.back().and_then(|(last, _)| last.checked_sub(index));
        let is_rewinding = step_back.is_some_and(|step| step < REWIND_FRAMES);
        let most_kept = if is_rewinding { REWIND_FRAMES } else { 2 };
        let mut playhead = match self.playhead.take() {
            Some(playhead) if playhead.chunk == chunk && playhead.next_frame <= index => playhead,
            _ => Playhead {
                chunk,
                block: self.unpacked(chunk)?.block.clone(),
                decoder: Decoder::default(),
                next_frame: self.contents.chunks[chunk].first_frame,
            },
        };
        for at in playhead.next_frame..=index {
            playhead.decoder.advance(&mut playhead.block)?;
            let kept = (REWIND_BYTES / playhead.decoder.frame_bytes().max(1)).clamp(2, most_kept);
            if index - at < kept {
                // Two more are the pair that is being interpolated.
                let stale = self.frames.len().saturating_sub(kept + 1);
                let mut frame = self.frames.drain(..stale).next_back().unwrap_or_default().1;
                playhead.decoder.current(&mut frame);
                self.frames.push_back((at, frame));
            }
        }
        self.playhead = Some(Playhead { next_frame: index + 1, ..playhead });
        Ok(())
    }

    fn unpacked(&mut self, chunk: usize) -> Parsed<&Unpacked> {
        if !use_again(&mut self.chunks, |cached| cached.chunk == chunk) {
            let Chunk { first_frame, span, offset } = self.contents.chunks[chunk];
            let offset = offset.ok_or_else(|| ReplayFault::invalid("they are missing"))?;
            let body = section::read(&mut self.source, section::CHUNK, offset)?;
            let mut body = Cursor::new(body.as_slice());
            let summary = Span::parse(&mut body)?;
            let (block, moments) = Block::unpack(body.rest())?;
            if summary != (first_frame, span)
                || moments.len() != span.frames
                || moments[0].time != span.first_time
                || moments[span.frames - 1].time != span.last_time
            {
                return Err(ReplayFault::invalid("they disagree with the index"));
            }
            if self.chunks.len() == CACHED_CHUNKS {
                self.chunks.pop_front();
            }
            self.chunks.push_back(Unpacked { chunk, block, moments });
        }
        Ok(self.chunks.back().expect("it was just put there"))
    }
}

impl Catalog for Player {
    fn declared(&self) -> &[RigDeclaration] {
        &self.contents.rigs
    }

    fn warnings(&mut self) -> &mut Vec<Warning> {
        &mut self.contents.warnings
    }

    fn fetch(&mut self, index: usize) -> Fetch {
        let rig = self.contents.rigs[index].clone();
        let Some(offset) = rig.files_at else { return Box::new(|| Ok(rig)) };
        let body = section::read(&mut self.source, section::RIG, offset);
        Box::new(|| RigDeclaration::parse(&unpack_rig(&body?, limits::BYTES)?.1))
    }
}

/// Moves an entry to the back, if there is one.
fn use_again<T>(cache: &mut VecDeque<T>, is_wanted: impl Fn(&T) -> bool) -> bool {
    let found = cache.iter().rposition(is_wanted).and_then(|at| cache.remove(at));
    found.map(|entry| cache.push_back(entry)).is_some()
}

fn damaged(index: usize, chunk: Chunk, fault: ReplayFault) -> ReplayError {
    let fault = match fault {
        ReplayFault::Io(_) => fault,
        _ => ReplayFault::Damaged { frames: chunk.frames(), why: fault.to_string() },
    };
    fault.at(format_args!("chunk {index}"))
}
