//! Checking a frame's characters and packing their states, across threads.

use glam::Vec4;

use super::overrides;
use super::state::State;
use super::usage::{RigUsage, Usage};
use crate::animation::instance::push_extras;
use crate::animation::palettes::{Row, rows_per_pose};
use crate::animation::parts::Resolved;
use crate::animation::{Extras, Frame, Pose};
use crate::parallel;
use crate::renderer::appearance;
use crate::renderer::sdl::Buffer;
use crate::renderer::shaders::constants;
use crate::rig::{Appearance, Rig, Rigs};

const STATES_PER_CHUNK: usize = constants::STATES_PER_CHUNK as usize;
/// The most words of extensions that a chunk needs, overrides aside: two to find it, and for each state
/// its modes, three layers and a pose's row.
const LAYER_WORDS_PER_CHUNK: usize = 2 + 8 * STATES_PER_CHUNK;

/// Packs frames across threads, and keeps what it finds on the way.
#[derive(Default)]
pub(super) struct Packer {
    /// The present frame's, then with motion vectors as many of the one before, then spare ones.
    chunks: Vec<Chunk>,
    per_frame: usize,
    used: usize,
}

/// What one task found. Aligned, so that no two tasks write to one cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Chunk {
    pub extensions: Vec<u32>,
    /// For the pose buffer: what the vertex shader reads of extras, then poses from the CPU.
    pub rows: Vec<Row>,
    pub cpu_poses: Vec<CpuPose>,
    pub scratch: Pose,
    /// The characters whose hidden meshes change their appearance, in order.
    appearances: Vec<(u32, Appearance)>,
    blended: Vec<u32>,
    left_out: LeftOut,
    any_mirrored: bool,
    any_overrides: bool,
    /// What is left of its share of the extensions' buffer.
    spare_override_words: usize,
}

/// Characters that no view sees.
#[derive(Clone, Copy, Default)]
pub(super) struct LeftOut {
    pub invalid: usize,
    /// Their rig did not fit.
    pub uninstalled: usize,
}

impl std::ops::Add for LeftOut {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            invalid: self.invalid + other.invalid,
            uninstalled: self.uninstalled + other.uninstalled,
        }
    }
}

impl Packer {
    /// `out` has room for each frame in turn. They are of one length.
    pub fn pack(&mut self, rigs: &Rigs, usage: &Usage, frames: &[&Frame], out: &mut [State]) {
        let characters = frames[0].len();
        self.per_frame = characters.div_ceil(STATES_PER_CHUNK);
        self.used = frames.len() * self.per_frame;
        self.chunks.resize_with(self.used.max(self.chunks.len()), Chunk::default);
        self.pack_chunks(rigs, usage, frames, out, usize::MAX);
        let room = Buffer::MAX_STORAGE / size_of::<u32>();
        // Posing on the CPU may yet add a word for each chunk.
        if self.extension_words() + self.used > room {
            self.pack_chunks(rigs, usage, frames, out, room / self.used - LAYER_WORDS_PER_CHUNK);
        }
    }

    /// Past `override_words` in a chunk, the CPU poses the characters that have overrides.
    fn pack_chunks(
        &mut self,
        rigs: &Rigs,
        usage: &Usage,
        frames: &[&Frame],
        out: &mut [State],
        override_words: usize,
    ) {
        let outs = out.chunks_mut(frames[0].len().max(1));
        let shares = outs.zip(self.chunks.chunks_mut(self.per_frame.max(1)));
        for (frame, (out, chunks)) in frames.iter().zip(shares) {
            parallel::for_each_chunk_with(out, STATES_PER_CHUNK, chunks, |first, out, chunk| {
                chunk.spare_override_words = override_words;
                chunk.pack(rigs, usage, frame, first, out);
            });
        }
    }

    /// Each frame's in turn.
    pub fn chunks_mut(&mut self) -> &mut [Chunk] {
        &mut self.chunks[..self.used]
    }

    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks[..self.used]
    }

    fn present(&self) -> &[Chunk] {
        &self.chunks[..self.per_frame]
    }

    pub fn left_out(&self) -> LeftOut {
        self.present().iter().fold(LeftOut::default(), |sum, chunk| sum + chunk.left_out)
    }

    pub fn any_mirrored(&self) -> bool {
        self.present().iter().any(|chunk| chunk.any_mirrored)
    }

    pub fn any_overrides(&self) -> bool {
        self.chunks().iter().any(|chunk| chunk.any_overrides)
    }

    /// The characters that have something to draw in the blended phase, in frame order.
    pub fn blended(&self) -> impl Iterator<Item = usize> {
        self.present().iter().flat_map(|chunk| &chunk.blended).map(|&index| index as usize)
    }

    /// What a character of the present frame asked for, if the CPU is to pose it.
    pub fn cpu_pose(&self, index: usize) -> Option<&CpuPose> {
        let poses = &self.chunks[index / STATES_PER_CHUNK].cpu_poses;
        poses.binary_search_by_key(&index, |pose| pose.index).ok().map(|at| &poses[at])
    }

    /// How many characters, from the first, [`write_appearances`](Self::write_appearances) covers.
    pub fn appearance_count(&self, frame: &Frame) -> usize {
        let last = self.present().iter().rev().find_map(|chunk| chunk.appearances.last());
        frame.appearances().len().max(last.map_or(0, |&(index, _)| index as usize + 1))
    }

    pub fn write_appearances(&mut self, frame: &Frame, out: &mut [appearance::Words]) {
        let chunks = &mut self.chunks[..out.len().div_ceil(STATES_PER_CHUNK)];
        parallel::for_each_chunk_with(out, STATES_PER_CHUNK, chunks, |first, out, chunk| {
            let given = frame.appearances().get(first..).unwrap_or_default();
            let (set, unset) = out.split_at_mut(given.len().min(out.len()));
            set.iter_mut().zip(given).for_each(|(out, given)| *out = appearance::words(given));
            unset.fill(appearance::words(&Appearance::UNSET));
            for (index, changed) in &chunk.appearances {
                out[*index as usize - first] = appearance::words(changed);
            }
        });
    }

    /// Rows that [`write_rows`](Self::write_rows) needs.
    pub fn row_count(&self) -> usize {
        self.chunks().iter().map(|chunk| chunk.rows.len()).sum()
    }

    pub fn write_rows(&self, out: &mut [Row]) {
        parallel::concatenate(out, self.chunks(), &|chunk| &chunk.rows);
    }

    /// Words that [`write_extensions`](Self::write_extensions) needs: none if nobody is extended.
    pub fn extension_words(&self) -> usize {
        let words: usize = self.chunks().iter().map(|chunk| chunk.extensions.len()).sum();
        if words > 0 { self.header_words() + words } else { 0 }
    }

    fn header_words(&self) -> usize {
        if self.row_count() > 0 { 2 * self.used } else { self.used }
    }

    /// The rows will be stored from `first_row`.
    pub fn write_extensions(&self, out: &mut [u32], first_row: usize) {
        if out.is_empty() {
            return;
        }
        let header_words = self.header_words();
        let (mut start, mut row) = (header_words, first_row);
        for (number, Chunk { extensions, rows, .. }) in self.chunks().iter().enumerate() {
            out[number] = start as u32;
            if header_words > self.used {
                out[self.used + number] = row as u32;
            }
            start += extensions.len();
            row += rows.len();
        }
        parallel::concatenate(&mut out[header_words..], self.chunks(), &|chunk| &chunk.extensions);
    }
}

impl Chunk {
    fn pack(&mut self, rigs: &Rigs, usage: &Usage, frame: &Frame, first: usize, out: &mut [State]) {
        self.extensions.clear();
        self.rows.clear();
        self.cpu_poses.clear();
        self.appearances.clear();
        self.blended.clear();
        (self.left_out, self.any_mirrored, self.any_overrides) = Default::default();
        let (mut index, mut rest) = (first, out);
        while let Some(out) = rest.first_mut() {
            let state = &frame.characters()[index];
            let used = usage.get(state.rig);
            let mut count = 1;
            if frame.extras(index).is_some() {
                count = self.pack_run_with_extras(rigs, usage, (frame, index), rest);
            } else if let Some(used) = used
                && !used.may_blend(frame, index)
                && let Some(packed) = State::common(state, used.number, used.clip_count())
            {
                *out = packed;
                used.mark_common(state);
            } else {
                self.pack_rare(rigs, used, (frame, index), out);
            }
            (index, rest) = (index + count, &mut rest[count..]);
        }
    }

    /// Packs up to the next character without extras, and returns how many that was. The short way
    /// still serves most. It is out of line, to keep the loop over everybody else small.
    #[inline(never)]
    fn pack_run_with_extras(
        &mut self,
        rigs: &Rigs,
        usage: &Usage,
        (frame, first): (&Frame, usize),
        out: &mut [State],
    ) -> usize {
        for ((index, out), state) in (first..).zip(&mut *out).zip(&frame.characters()[first..]) {
            let Some(extras) = frame.extras(index) else { return index - first };
            let used = usage.get(state.rig);
            if let Some(used) = used
                && let Some(rig) = rigs.get(state.rig)
                && extras.fits(rig)
                && !used.may_blend(frame, index)
                && let Some(mut packed) = State::common(state, used.number, used.clip_count())
            {
                used.mark_common(state);
                let hides = self.hide_parts(rig, used, (frame, index), extras);
                if needs_extension(extras, hides) {
                    packed.extend_plain(&mut self.extensions);
                    packed.set_extras(self.add_extras(rig, extras, index, hides));
                }
                *out = packed;
            } else {
                self.pack_rare(rigs, used, (frame, index), out);
            }
        }
        out.len()
    }

    /// Lets the character's appearance stand for the meshes that it hides. Returns whether any are left.
    #[inline(always)]
    fn hide_parts(
        &mut self,
        rig: &Rig,
        used: &RigUsage,
        (frame, index): (&Frame, usize),
        extras: &Extras,
    ) -> bool {
        if extras.hidden_meshes.is_empty() {
            return false;
        }
        let Resolved { appearance, hides_meshes } = used.parts().resolve(frame, index);
        if !rig.customization.parts.is_empty() {
            self.appearances.push((index as u32, appearance));
        }
        hides_meshes
    }

    #[inline(never)]
    fn pack_rare(
        &mut self,
        rigs: &Rigs,
        used: Option<&RigUsage>,
        (frame, index): (&Frame, usize),
        out: &mut State,
    ) {
        let Some(rig) = frame.valid_rig(index, rigs) else {
            self.left_out.invalid += 1;
            *out = State::INVALID;
            return;
        };
        let Some(used) = used else {
            self.left_out.uninstalled += 1;
            *out = State::INVALID;
            return;
        };
        let state = &frame.characters()[index];
        used.mark(rig.table.rest());
        let plain = state.layers().iter().filter(|layer| layer.weight > 0.0 && !layer.is_overlay());
        plain.for_each(|layer| used.mark(layer.clip));

        let extras = frame.extras(index);
        let hides = extras.is_some_and(|own| self.hide_parts(rig, used, (frame, index), own));
        let extras = extras.filter(|own| needs_extension(own, hides));
        let mut packed =
            State::any(state, rig, used.number, extras.is_some(), &mut self.extensions);
        if let Some(extras) = extras {
            packed.set_extras(self.add_extras(rig, extras, index, hides));
        }
        self.any_mirrored |= state.is_mirrored();
        if state.is_ghost() || used.may_blend(frame, index) {
            packed.head |= constants::STATE_BLENDED;
            self.blended.push(index as u32);
        }
        *out = packed;
    }

    /// Finishes the extension that was begun last, and returns the instance's flags.
    #[inline(always)]
    fn add_extras(&mut self, rig: &Rig, extras: &Extras, index: usize, hides: bool) -> u32 {
        let flags = push_extras(extras, hides.then_some(rig.meshes().len()), 0, &mut self.rows);
        if !extras.changes_pose() {
            return flags;
        }
        let needed = overrides::words_needed(extras);
        if let Some(spare) = needed.and_then(|words| self.spare_override_words.checked_sub(words)) {
            (self.spare_override_words, self.any_overrides) = (spare, true);
            overrides::write(rig, extras, &mut self.extensions);
            return flags | constants::HAS_OVERRIDES;
        }
        self.cpu_poses.push(CpuPose::new(index, self.extensions.len(), rows_per_pose(rig)));
        self.extensions.push(constants::NONE);
        flags | constants::POSED_BY_CPU
    }
}

/// `hides` is whether it hides meshes that are not whole parts.
#[inline(always)]
fn needs_extension(extras: &Extras, hides: bool) -> bool {
    hides || extras.changes_pose() || extras.user_data != Vec4::ZERO
}

/// A centre and a half size come before the pose.
pub(super) const BOX_ROWS: usize = 2;

/// One character's claim on the pose buffer.
pub(super) struct CpuPose {
    /// In its frame.
    pub index: usize,
    /// The word of its chunk's extensions that is to hold its first row.
    pub word: usize,
    pub rows: usize,
    pub has_room: bool,
}

impl CpuPose {
    fn new(index: usize, word: usize, pose_rows: usize) -> Self {
        Self { index, word, rows: BOX_ROWS + pose_rows, has_room: true }
    }
}
