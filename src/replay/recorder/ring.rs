//! The last few seconds, in memory.

use std::collections::VecDeque;

use crate::replay::RigDeclaration;
use crate::replay::bytes::Parsed;
use crate::replay::declaration::RigTally;
use crate::replay::file::{ChunkStore, FileWriter, Span};
use crate::replay::header::Header;

pub(super) struct ChunkRing {
    header: Header,
    seconds: f64,
    rigs: Vec<RigDeclaration>,
    tally: RigTally,
    chunks: VecDeque<(Span, Vec<u8>)>,
}

impl ChunkRing {
    pub fn new(header: Header, seconds: f64) -> Self {
        Self {
            header,
            seconds,
            rigs: Vec::new(),
            tally: RigTally::default(),
            chunks: VecDeque::new(),
        }
    }

    pub fn to_file(&self) -> Parsed<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut file = FileWriter::new(&mut bytes, &self.header)?;
        self.rigs.iter().try_for_each(|rig| file.declare(rig))?;
        self.chunks.iter().try_for_each(|(span, block)| file.add(*span, block))?;
        file.finish()?;
        Ok(bytes)
    }
}

impl ChunkStore for ChunkRing {
    fn declare(&mut self, rig: &RigDeclaration) -> Parsed<()> {
        // Or else no snapshot could be written from now on.
        self.tally = self.tally.with(rig, rig.to_bytes()?.len())?;
        self.rigs.push(rig.clone());
        Ok(())
    }

    fn add(&mut self, span: Span, block: &[u8]) -> Parsed<()> {
        self.chunks.push_back((span, block.to_vec()));
        let since = span.last_time - self.seconds;
        while self.chunks.get(1).is_some_and(|(second, _)| second.first_time <= since) {
            self.chunks.pop_front();
        }
        Ok(())
    }

    fn finish(&mut self) -> Parsed<()> {
        Ok(())
    }
}
