//! Checking a frame's characters and packing their states, across threads.

use super::state::State;
use crate::animation::Frame;
use crate::parallel;
use crate::rig::{AlphaMode, RigId, Rigs};

/// As in `shaders/include/library.glsl`.
const STATES_PER_CHUNK: usize = 4096;

/// Packs frames across threads, and keeps what it finds on the way.
#[derive(Default)]
pub(super) struct Packer {
    chunks: Vec<Chunk>,
    /// Chunks used so far by the present frame, and then by the one before it.
    used: usize,
    present: usize,
    /// By slot, each rig that has no blended material, and how many clips it has.
    opaque_rigs: Vec<Option<(RigId, usize)>>,
}

/// What one task found.
#[derive(Default)]
struct Chunk {
    extensions: Vec<u32>,
    blended: Vec<u32>,
    invalid: usize,
    any_mirrored: bool,
}

impl Packer {
    pub fn begin(&mut self, rigs: &Rigs) {
        self.used = 0;
        self.opaque_rigs.clear();
        self.opaque_rigs.resize(rigs.slot_count(), None);
        for (id, rig) in rigs.iter() {
            let is_opaque = rig.materials().iter().all(|m| m.alpha != AlphaMode::Blend);
            self.opaque_rigs[id.slot as usize] = is_opaque.then_some((id, rig.clips().len()));
        }
    }

    /// `extras` has the index and the instance flags of each character with extras, in order.
    pub fn pack(&mut self, rigs: &Rigs, frame: &Frame, extras: &[(u32, u32)], out: &mut [State]) {
        let first = self.used;
        self.used += frame.len().div_ceil(STATES_PER_CHUNK);
        self.present = if first == 0 { self.used } else { first };
        self.chunks.resize_with(self.used.max(self.chunks.len()), Chunk::default);
        let (chunks, opaque_rigs) = (&mut self.chunks[first..self.used], &*self.opaque_rigs);
        parallel::for_each_chunk_with(out, STATES_PER_CHUNK, chunks, |first, out, chunk| {
            chunk.extensions.clear();
            chunk.blended.clear();
            (chunk.invalid, chunk.any_mirrored) = (0, false);
            for ((index, out), state) in (first..).zip(out).zip(&frame.characters()[first..]) {
                let opaque = opaque_rigs.get(state.rig.slot as usize).copied().flatten();
                if let Some((id, clips)) = opaque
                    && id == state.rig
                    && frame.extras(index).is_none()
                    && let Some(packed) = State::common(state, clips)
                {
                    *out = packed;
                } else {
                    *out = chunk.pack_rare(rigs, (frame, index), extras, opaque.is_some());
                }
            }
        });
    }

    pub fn invalid(&self) -> usize {
        self.chunks[..self.present].iter().map(|chunk| chunk.invalid).sum()
    }

    pub fn any_mirrored(&self) -> bool {
        self.chunks[..self.present].iter().any(|chunk| chunk.any_mirrored)
    }

    /// The valid characters that have something to draw in the blended phase, in frame order.
    pub fn blended(&self) -> impl Iterator<Item = usize> {
        self.chunks[..self.present]
            .iter()
            .flat_map(|chunk| &chunk.blended)
            .map(|&index| index as usize)
    }

    /// Words that [`write_extensions`](Self::write_extensions) needs: none if nobody is extended.
    pub fn extension_words(&self) -> usize {
        let words: usize =
            self.chunks[..self.used].iter().map(|chunk| chunk.extensions.len()).sum();
        if words > 0 { self.used + words } else { 0 }
    }

    pub fn write_extensions(&self, out: &mut [u32]) {
        if out.is_empty() {
            return;
        }
        let mut start = self.used;
        for (number, Chunk { extensions, .. }) in self.chunks[..self.used].iter().enumerate() {
            out[number] = start as u32;
            out[start..start + extensions.len()].copy_from_slice(extensions);
            start += extensions.len();
        }
    }
}

impl Chunk {
    /// Out of line, to keep the loop over everybody else small.
    #[inline(never)]
    fn pack_rare(
        &mut self,
        rigs: &Rigs,
        (frame, index): (&Frame, usize),
        extras: &[(u32, u32)],
        rig_is_opaque: bool,
    ) -> State {
        let Some(rig) = frame.valid_rig(index, rigs) else {
            self.invalid += 1;
            return State::INVALID;
        };
        let state = &frame.characters()[index];
        let flags = frame
            .extras(index)
            .map(|_| extras[extras.partition_point(|&(owner, _)| (owner as usize) < index)].1);
        let mut packed = State::any(state, rig, flags, &mut self.extensions);
        self.any_mirrored |= state.is_mirrored();
        if state.is_ghost() || !rig_is_opaque {
            packed.head |= State::BLENDED;
            self.blended.push(index as u32);
        }
        packed
    }
}
