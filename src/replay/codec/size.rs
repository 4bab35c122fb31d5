//! Whether a frame is within the format's limits, known before any of it is encoded.

use super::numbers::{self, FIRST_LAYER};
use crate::animation::{Extras, Frame, MAX_LAYERS};
use crate::replay::bytes::Parsed;
use crate::replay::error::within;
use crate::replay::limits;

/// What is left of a block for characters, after a moment and the heads of a section or a message.
const ROOM: usize = limits::BYTES - limits::MOMENT_BYTES - 4096;

/// Everybody counts as having all layers, which saves the game's thread a pass over the frame.
const STATE_NUMBERS: u64 = (FIRST_LAYER + 2 * MAX_LAYERS) as u64;

/// The most bytes that each of these takes. An id or a count has at most 21 bits.
const ID: u64 = 3;
/// A character's place in the roster, its change, its appearance and its shape.
const CHARACTER: u64 = 11 + 1 + 21 + (4 * ID + MAX_LAYERS as u64 * (ID + 2));
/// A first sample where it or the last may be on an even grid, and where both are floats.
const STATE_SAMPLE: u64 = 9;
const EXTRA_SAMPLE: u64 = 5;
const RESIDUAL: u64 = 11;

/// No less than a frame holds.
#[derive(Debug, Clone, Copy)]
pub(in crate::replay) struct FrameSize {
    characters: u64,
    extra_numbers: u64,
    extra_shape_bytes: u64,
}

impl FrameSize {
    /// Refuses a frame that a block may not hold, even as its only one.
    pub fn of(frame: &Frame) -> Parsed<Self> {
        let mut size = Self::plain(frame.len());
        frame.all_extras().try_for_each(|(_, extras)| size.add(extras))?;
        size.checked()
    }

    /// Whether it is sure to fit as residuals, after a block's first `bytes`.
    pub(super) fn fits_after(self, bytes: usize) -> bool {
        bytes as u64 + self.bytes(RESIDUAL, RESIDUAL) <= ROOM as u64
    }

    fn plain(characters: usize) -> Self {
        Self { characters: characters as u64, extra_numbers: 0, extra_shape_bytes: 0 }
    }

    fn add(&mut self, extras: &Extras) -> Parsed<()> {
        let count = |what, len: usize| within(what, len as u64, limits::LIST).map(|len| len as u64);
        let morphs = count("morph weights of one character", extras.morph_weights.len())?;
        let overrides = count("overrides of one character", extras.overrides.len())?;
        let hidden = count("hidden meshes of one character", extras.hidden_meshes.len())?;
        count("matrices of one character", extras.palette.len())?;
        self.extra_numbers += numbers::count_extra(extras) as u64;
        // Four counts; and an override has a kind, and up to three joints.
        self.extra_shape_bytes += ID * (4 + morphs + hidden) + (1 + 3 * ID) * overrides;
        Ok(())
    }

    fn checked(self) -> Parsed<Self> {
        within("characters in a frame", self.characters, limits::CHARACTERS_PER_FRAME)?;
        let numbers = self.characters * STATE_NUMBERS + self.extra_numbers;
        within("numbers in a frame", numbers, limits::NUMBERS_PER_FRAME)?;
        within("bytes that a frame may take", self.bytes(STATE_SAMPLE, EXTRA_SAMPLE), ROOM)?;
        Ok(self)
    }

    fn bytes(self, per_state_number: u64, per_extra_number: u64) -> u64 {
        self.characters * (CHARACTER + STATE_NUMBERS * per_state_number)
            + self.extra_numbers * per_extra_number
            + self.extra_shape_bytes
    }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, Vec3, Vec4};

    use super::*;
    use crate::animation::{CharacterState, JointChange, JointOverride};
    use crate::replay::codec::{Block, Encoder};
    use crate::replay::declaration::declared_id;
    use crate::replay::{Moment, Precision};
    use crate::rig::{Appearance, ClipId, JointId, MeshId, MorphId};

    fn size(characters: usize, extras: &[(usize, &Extras)]) -> Parsed<FrameSize> {
        let mut size = FrameSize::plain(characters);
        for &(count, extras) in extras {
            (0..count).try_for_each(|_| size.add(extras))?;
        }
        size.checked()
    }

    fn with(change: impl FnOnce(&mut Extras)) -> Extras {
        let mut extras = Extras::default();
        change(&mut extras);
        extras
    }

    #[cfg(all(feature = "renderer", target_pointer_width = "64"))]
    #[test]
    fn a_crowd_at_all_its_limits_at_once_fits() {
        // The crowd's buffers of overrides and of poses each hold 128 MiB.
        const FLOATS: usize = (128 << 20) / 4;
        let turn = JointOverride::new(JointId(0), JointChange::Turn(glam::Quat::IDENTITY));
        let turned = with(|extras| extras.overrides = vec![turn; 32]);
        let posed = with(|extras| extras.palette = vec![Affine3A::IDENTITY; 64]);
        let [turning, posing] = [FLOATS / (32 * 5), FLOATS / (64 * 12)];
        let others = crate::MAX_CHARACTERS - turning - posing;
        let all = [(turning, &turned), (posing, &posed), (others, Extras::NONE)];
        assert!(!size(crate::MAX_CHARACTERS, &all).unwrap().fits_after(0));
    }

    #[test]
    fn too_many_numbers_or_bytes_are_refused() {
        let posed = with(|extras| extras.palette = vec![Affine3A::IDENTITY; limits::LIST]);
        let hidden = with(|extras| extras.hidden_meshes = vec![MeshId(0); limits::LIST]);
        for (count, extras, what) in [(171, &posed, "numbers"), (5400, &hidden, "bytes")] {
            let error = size(count, &[(count, extras)]).unwrap_err().to_string();
            assert!(error.contains(what), "{error}");
        }
    }

    #[test]
    fn the_costliest_frames_take_no_more_than_their_size() {
        let (joint, target) = (JointId(u16::MAX), Vec3::ONE);
        let reach = JointChange::TwoBoneIk { middle: joint, end: joint, target, pole: target };
        let mut random = fastrand::Rng::with_seed(1);
        for precision in [Precision::Compact, Precision::Lossless] {
            let mut encoder = Encoder::new(precision);
            let ids: [u64; 100] = std::array::from_fn(|_| random.u64(..));
            for tick in 0..8 {
                let mut frame = Frame::new();
                for id in ids {
                    let mut state = CharacterState::new(id, declared_id(Some(limits::RIGS - 1)));
                    (state.views, state.layer_count) = (0, MAX_LAYERS as u8);
                    state.layers.iter_mut().for_each(|layer| layer.clip = ClipId(u16::MAX));
                    let mut extras = with(|extras| {
                        extras.morph_weights = vec![(MorphId(u16::MAX), 0.0); 3];
                        extras.overrides = vec![JointOverride::new(joint, reach); 3];
                        extras.palette = vec![Affine3A::IDENTITY; 3];
                        extras.hidden_meshes = vec![MeshId(u16::MAX); 3];
                        extras.user_data = Vec4::ONE;
                    });
                    let mut count = 0;
                    numbers::for_each(&mut state, Some(&mut extras), |_, number| {
                        (*number, count) = ((random.f32() - 0.5) * 1.9e15, count + 1);
                    });
                    assert_eq!(count, STATE_NUMBERS as usize + numbers::count_extra(&extras));
                    let index = frame.push(state);
                    *frame.extras_mut(index) = extras;
                    let parts = Appearance::PART_BITS - tick;
                    frame.set_appearance(index, Appearance::BARE.with_parts(parts));
                }
                let (size, mut block) = (FrameSize::of(&frame).unwrap(), Vec::new());
                encoder.push(&frame, &Moment::new(tick as f64, tick)).unwrap();
                encoder.close_block(&mut block).unwrap();
                let most = match tick {
                    0 => size.bytes(STATE_SAMPLE, EXTRA_SAMPLE),
                    _ => size.bytes(RESIDUAL, RESIDUAL),
                };
                assert!(Block::unpack(&block).unwrap().0.bytes() as u64 <= most);
            }
        }
    }
}
