//! One character in the form that goes to the GPU. See `shaders/include/records.glsl`.

use glam::Vec4;

use crate::animation::layer::Mix;
use crate::animation::{CharacterState, Layer};
use crate::renderer::shaders::constants::{
    MODE_ADDITIVE, RIG_SHIFT, STATE_EXTENDED, STATE_GHOST, STATE_HIGHLIGHTED,
};
use crate::renderer::shaders::shader_struct;
use crate::rig::{ClipId, Rig};

shader_struct!(State {
    position: [f32; 3],
    head: u32,
    scale: [f32; 3],
    rotation: [u32; 2],
    tint: [u32; 2],
    layers: [u32; 4],
});

impl State {
    /// No view sees it.
    pub const INVALID: Self = Self {
        position: [0.0; 3],
        head: 0,
        scale: [0.0; 3],
        rotation: [0, 0x7fff << 16],
        tint: [0; 2],
        layers: [0; 4],
    };

    /// The short way, for nearly everybody: valid, neither mirrored nor a ghost, and playing one or two
    /// of its rig's `clips` plainly. Anybody else gets `None`, and needs [`Self::any`].
    #[inline(always)]
    pub fn common(state: &CharacterState, rig_number: u32, clips: usize) -> Option<Self> {
        let ([first, second, ..], rotation) = (&state.layers, Vec4::from(state.rotation));
        let (length, positive) =
            (rotation.dot_into_vec(rotation), state.scale.extend(first.weight));
        let others = state.position.extend(first.time + second.time + second.weight) + state.tint;
        // Zero times anything finite is zero; times anything else, NaN, which is above nothing.
        let least = (others + positive + length) * 0.0 + positive.min(length);
        let is_common = least.cmpge(Vec4::splat(f32::MIN_POSITIVE)).all()
            && first.clip.index().max(second.clip.index()) < clips
            && !state.is_ghost();
        is_common.then_some(Self::new(state, rig_number << RIG_SHIFT, plain_words(state.layers())?))
    }

    /// For any character that fits `rig`. One with extras is extended, and the caller goes on with its
    /// extension.
    #[inline]
    pub fn any(
        state: &CharacterState,
        rig: &Rig,
        rig_number: u32,
        has_extras: bool,
        extensions: &mut Vec<u32>,
    ) -> Self {
        let (extended, layers) = match plain_words(state.layers()) {
            Some(words) if has_extras => extend(bytemuck::cast([words, [0; 4]]), 0, extensions),
            Some(words) => (0, words),
            None => mixed_words(rig, state.layers(), has_extras, extensions),
        };
        let ghost = u32::from(state.is_ghost()) * STATE_GHOST;
        Self::new(state, rig_number << RIG_SHIFT | extended | ghost, layers)
    }

    /// Begins an extension for a state from [`common`](Self::common), which the caller goes on with.
    #[inline(always)]
    pub fn extend_plain(&mut self, extensions: &mut Vec<u32>) {
        let (extended, layers) = extend(bytemuck::cast([self.layers, [0; 4]]), 0, extensions);
        (self.head, self.layers) = (self.head | extended, layers);
    }

    /// Gives an extended state its instance's flags.
    pub fn set_extras(&mut self, flags: u32) {
        self.layers[2] = flags;
    }

    #[inline(always)]
    pub fn new(state: &CharacterState, head: u32, layers: [u32; 4]) -> Self {
        let rotation = Vec4::from(state.rotation);
        let to_snorm = 32767.0 / rotation.dot_into_vec(rotation).x.sqrt();
        let [rotation, tint] = narrow(rotation * to_snorm, state.tint);
        let highlighted = u32::from(state.is_highlighted()) * STATE_HIGHLIGHTED;
        Self {
            position: state.position.into(),
            head: u32::from(state.views) | highlighted | head,
            scale: state.scale.into(),
            rotation,
            tint,
            layers,
        }
    }
}

/// What [`mixed_words`] gives for one or two plain layers, without making a [`Mix`].
#[inline(always)]
fn plain_words(layers: &[Layer]) -> Option<[u32; 4]> {
    let is_plain = |layer: &Layer| layer.weight > 0.0 && !layer.is_overlay();
    match layers {
        [only] if is_plain(only) => Some(bytemuck::cast([words_of(only, 1.0), [0; 2]])),
        [a, b] if is_plain(a) && is_plain(b) => {
            let total = f64::from(a.weight) + f64::from(b.weight);
            let words = |layer: &Layer| words_of(layer, (f64::from(layer.weight) / total) as f32);
            Some(bytemuck::cast([words(a), words(b)]))
        }
        _ => None,
    }
}

/// Two plain layers fit in the state. Anything more moves the second into an extension.
fn mixed_words(
    rig: &Rig,
    layers: &[Layer],
    has_extras: bool,
    extensions: &mut Vec<u32>,
) -> (u32, [u32; 4]) {
    let mix = Mix::new(rig, layers);
    // Under overlays, which may need all four places, the GPU starts from the rest pose by itself.
    let implied = |layer: &Layer| layer.clip == rig.table.rest() && !mix.overlays().is_empty();
    let plain = mix.plain().iter().filter(|layer| !implied(layer));
    let (mut words, mut modes) = ([[0; 2]; 4], 0);
    for (rank, layer) in plain.chain(mix.overlays()).enumerate() {
        words[rank] = words_of(layer, layer.weight);
        modes |= mode_of(layer) << (8 * rank);
    }
    let [first, second, third, _] = words;
    if third == [0; 2] && modes == 0 && !has_extras {
        return (0, bytemuck::cast([first, second]));
    }
    extend(words, modes, extensions)
}

/// Zero for a plain layer.
#[inline]
pub(super) fn mode_of(layer: &Layer) -> u32 {
    let mask = layer.mask().map_or(0, |mask| u32::from(mask.0) + 1);
    mask | (u32::from(layer.is_additive()) * MODE_ADDITIVE)
}

/// Keeps the first layer, and begins an extension with the others.
#[inline(always)]
fn extend(layers: [[u32; 2]; 4], modes: u32, extensions: &mut Vec<u32>) -> (u32, [u32; 4]) {
    let ([[clip, time], later @ ..], at) = (layers, extensions.len() as u32);
    extensions.push(modes);
    let mut count = 0;
    for words in later.iter().take_while(|words| words[0] != 0) {
        extensions.extend_from_slice(words);
        count += 1;
    }
    (STATE_EXTENDED, [clip, time, 0, at << 2 | count])
}

#[inline(always)]
fn words_of(layer: &Layer, weight: f32) -> [u32; 2] {
    [u32::from(layer.clip.0) | u32::from(round_weight(weight)) << 16, layer.time.to_bits()]
}

/// A weight that rounded to zero would end the list.
#[inline(always)]
fn round_weight(weight: f32) -> u16 {
    ((weight * 65535.0 + 0.5) as u16).max(1)
}

/// The clip by which `classify.comp` judges a character's size: the first of its heaviest plain layers.
pub(super) fn heaviest_clip(rig: &Rig, layers: &[Layer]) -> ClipId {
    let mix = Mix::new(rig, layers);
    let heaviest = mix.plain().iter().rev().max_by_key(|layer| round_weight(layer.weight));
    heaviest.map_or(rig.table.rest(), Layer::clip)
}

/// Rounds four numbers to `i16`s, and a tint to bfloat16s. Written portably, this was a third of a
/// state's cost.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn narrow(numbers: Vec4, tint: Vec4) -> [[u32; 2]; 2] {
    use std::arch::x86_64::*;
    // SAFETY: these touch no memory, and every x86-64 CPU has SSE2.
    bytemuck::cast(unsafe {
        let tint = _mm_add_epi32(bytemuck::cast(tint), _mm_set1_epi32(0x8000));
        _mm_packs_epi32(_mm_cvtps_epi32(bytemuck::cast(numbers)), _mm_srai_epi32(tint, 16))
    })
}

#[cfg(not(target_arch = "x86_64"))]
use narrow_portably as narrow;

#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
fn narrow_portably(numbers: Vec4, tint: Vec4) -> [[u32; 2]; 2] {
    // Adding 1.5 × 2²³ leaves the rounded integer in a float's low bits, with no conversion.
    let [x, y, z, w] = (numbers + 12_582_912.0).to_array().map(|value| value.to_bits() & 0xffff);
    [[x | y << 16, z | w << 16], crate::animation::instance::pack_tint(tint)]
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};

    use super::*;
    use crate::cook::RigBuilder;
    use crate::rig::RigId;

    /// Now and then, one that a careless check would let through.
    fn number(rng: &mut fastrand::Rng) -> f32 {
        let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, 1e-42, 0.0, -0.0, -1.0];
        odd.get(rng.usize(..200)).copied().unwrap_or(rng.f32() * 3.0)
    }

    #[test]
    fn the_short_way_takes_only_valid_characters_and_agrees_with_the_long_one() {
        let mut builder = RigBuilder::mannequin();
        builder.options_mut().levels_of_detail = false;
        let (rig, mut rng, mut taken) = (builder.build().unwrap(), fastrand::Rng::with_seed(1), 0);
        for _ in 0..50_000 {
            let numbers: [f32; 14] = std::array::from_fn(|_| number(&mut rng));
            let layers = Vec::from_iter((0..rng.usize(0..4)).map(|_| {
                Layer::new(ClipId::new(rng.usize(..=rig.clips().len())), number(&mut rng))
                    .with_weight(number(&mut rng))
                    .with_additive(rng.u8(..10) == 0)
            }));
            let state = CharacterState::new(0, RigId { slot: 3, generation: 0 })
                .with_position(Vec3::from_slice(&numbers) - 1.5)
                .with_scale(Vec3::from_slice(&numbers[3..]))
                .with_rotation(Quat::from_slice(&numbers[6..]) * [1.0, -1.0, 1e-25][rng.usize(..3)])
                .with_tint(Vec4::from_slice(&numbers[10..]))
                .with_highlighted(rng.bool())
                .with_ghost(rng.u8(..10) == 0)
                .with_layers(layers);
            if let Some(packed) = State::common(&state, 3, rig.clips().len()) {
                assert!(state.fits(&rig) && !state.is_mirrored(), "{state:?}");
                assert_eq!(packed, State::any(&state, &rig, 3, false, &mut Vec::new()));
                assert_eq!(
                    (0, packed.layers),
                    mixed_words(&rig, state.layers(), false, &mut vec![])
                );
                taken += 1;
            }
        }
        assert!(taken > 3000, "{taken}");
    }

    #[test]
    fn both_ways_to_narrow_agree() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..10_000 {
            let halves = Vec4::from([(); 4].map(|()| rng.i32(-65534..=65534) as f32 / 2.0));
            let tint = Vec4::from([(); 4].map(|()| f32::from_bits(rng.u32(..))));
            assert_eq!(narrow(halves, tint), narrow_portably(halves, tint));
        }
    }
}
