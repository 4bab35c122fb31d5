//! Character states in the form that goes to the GPU. See `shaders/include/library.glsl`.

use glam::{Quat, Vec4};

use crate::animation::layer::Mix;
use crate::animation::{CharacterState, Frame, Layer};
use crate::parallel;
use crate::renderer::instance::pack_tint;
use crate::renderer::shaders::shader_struct;
use crate::rig::{AlphaMode, Rig, Rigs};

shader_struct!(State {
    position: [f32; 3],
    head: u32,
    scale: [f32; 3],
    rotation: [u32; 2],
    tint: [u32; 2],
    layers: [u32; 4],
});

const HIGHLIGHTED: u32 = 1 << 28;
const GHOST: u32 = 1 << 29;
const BLENDED: u32 = 1 << 30;
const EXTENDED: u32 = 1 << 31;
const STATES_PER_CHUNK: usize = 4096;
const MODE_ADDITIVE: u32 = 64;

/// No view sees it.
const INVALID: State = State {
    position: [0.0; 3],
    head: 0,
    scale: [0.0; 3],
    rotation: [0, 0x7fff << 16],
    tint: [0; 2],
    layers: [0; 4],
};

/// Packs frames across threads, and keeps what it finds on the way.
#[derive(Default)]
pub(super) struct Packer {
    chunks: Vec<Chunk>,
    /// Chunks used so far by the present frame, and then by the one before it.
    used: usize,
    present: usize,
    /// By slot, whether a rig has a blended material.
    blended_rigs: Vec<bool>,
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
        self.blended_rigs.resize(rigs.slot_count(), false);
        for (id, rig) in rigs.iter() {
            self.blended_rigs[id.slot as usize] =
                rig.materials().iter().any(|m| m.alpha == AlphaMode::Blend);
        }
    }

    /// `extras` has the index and the instance flags of each character with extras, in order.
    pub fn pack(&mut self, rigs: &Rigs, frame: &Frame, extras: &[(u32, u32)], out: &mut [State]) {
        let first = self.used;
        self.used += frame.len().div_ceil(STATES_PER_CHUNK);
        self.present = if first == 0 { self.used } else { first };
        self.chunks.resize_with(self.used.max(self.chunks.len()), Chunk::default);
        let (chunks, blended_rigs) = (&mut self.chunks[first..self.used], &self.blended_rigs);
        parallel::for_each_chunk_with(out, STATES_PER_CHUNK, chunks, |first, out, chunk| {
            chunk.extensions.clear();
            chunk.blended.clear();
            (chunk.invalid, chunk.any_mirrored) = (0, false);
            for ((index, out), state) in (first..).zip(out).zip(&frame.characters()[first..]) {
                let Some(rig) = frame.valid_rig(index, rigs) else {
                    chunk.invalid += 1;
                    *out = INVALID;
                    continue;
                };
                let extras = frame.extras(index).map(|_| {
                    extras[extras.partition_point(|&(owner, _)| (owner as usize) < index)].1
                });
                let mut packed = chunk.pack(rig, state, extras);
                if state.is_ghost() || blended_rigs[state.rig.slot as usize] {
                    packed.head |= BLENDED;
                    chunk.blended.push(index as u32);
                }
                *out = packed;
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
    #[inline]
    fn pack(&mut self, rig: &Rig, state: &CharacterState, extras: Option<u32>) -> State {
        self.any_mirrored |= state.is_mirrored();
        let (extended, layers) = match state.layers() {
            [only] if only.weight > 0.0 && !only.is_overlay() && extras.is_none() => {
                (0, [u32::from(only.clip.0) | 0xffff << 16, only.time.to_bits(), 0, 0])
            }
            layers => self.pack_layers(rig, layers, extras),
        };
        let flags = (u32::from(state.is_highlighted()) * HIGHLIGHTED)
            | (u32::from(state.is_ghost()) * GHOST);
        State {
            position: state.position.into(),
            head: u32::from(state.views) | state.rig.slot << 16 | flags | extended,
            scale: state.scale.into(),
            rotation: pack_rotation(state.rotation),
            tint: pack_tint(state.tint),
            layers,
        }
    }

    /// Two plain layers fit in the state. Anything more moves the second into an extension.
    fn pack_layers(&mut self, rig: &Rig, layers: &[Layer], extras: Option<u32>) -> (u32, [u32; 4]) {
        let mix = Mix::new(rig, layers);
        // Under overlays, which may need all four places, the GPU starts from the rest pose by itself.
        let implied = |layer: &Layer| layer.clip == rig.table.rest() && !mix.overlays().is_empty();
        let plain = mix.plain().iter().filter(|layer| !implied(layer));
        let (mut words, mut modes) = ([[0; 2]; 4], 0);
        for (rank, layer) in plain.chain(mix.overlays()).enumerate() {
            // A weight that rounded to zero would end the list.
            let weight = ((layer.weight * 65535.0 + 0.5) as u32).max(1);
            words[rank] = [u32::from(layer.clip.0) | weight << 16, layer.time.to_bits()];
            let mask = layer.mask().map_or(0, |mask| u32::from(mask.0) + 1);
            modes |= (mask | (u32::from(layer.is_additive()) * MODE_ADDITIVE)) << (8 * rank);
        }
        let [[clip, time], second, third, _] = words;
        if third == [0; 2] && modes == 0 && extras.is_none() {
            return (0, [clip, time, second[0], second[1]]);
        }
        let at = self.extensions.len() as u32;
        self.extensions.extend(words[1..].as_flattened().iter().chain([&modes]));
        (EXTENDED, [clip, time, extras.unwrap_or(0), at])
    }
}

/// As four snorm16s.
#[inline]
fn pack_rotation(rotation: Quat) -> [u32; 2] {
    // Adding 1.5 × 2²³ leaves the rounded integer in a float's low bits, with no conversion.
    let shifted = Vec4::from(rotation) * (32767.0 / rotation.length()) + 12_582_912.0;
    let [x, y, z, w] = shifted.to_array().map(|value| value.to_bits() & 0xffff);
    [x | y << 16, z | w << 16]
}
