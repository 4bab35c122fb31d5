//! Characters

use throng::glam::{Quat, Vec3, Vec4};
use throng::{CharacterState, ClipId, Layer, MaskId};

use crate::error::Result;
use crate::result::throng_result::*;
use crate::rig::throng_rig;

/// In a frame or a population. A crowd takes that many of the two together, or half with motion
/// vectors, and counts a population by the most members that it has had.
pub const THRONG_MAX_CHARACTERS: usize = 1900000;
pub const THRONG_MAX_LAYERS: usize = 4;

/// Time wraps at the clip's end, in a population and between two frames.
pub const THRONG_LAYER_LOOPING: u8 = 1;
/// It adds how the clip differs from its own start to the layers before it.
pub const THRONG_LAYER_ADDITIVE: u8 = 2;
/// It acts only on the joints of `mask`, over the layers before it.
pub const THRONG_LAYER_MASKED: u8 = 4;
/// Time runs backwards between two frames.
pub const THRONG_LAYER_BACKWARDS: u8 = 8;

/// It jumped here, so nothing interpolates from the frame before.
pub const THRONG_CHARACTER_TELEPORTED: u8 = 1;
/// It has a glowing rim, as for a selection.
pub const THRONG_CHARACTER_HIGHLIGHTED: u8 = 2;
/// It is translucent, and drawn in the blended phase only.
pub const THRONG_CHARACTER_GHOST: u8 = 4;

const LAYER_FLAGS: u8 = 2 * THRONG_LAYER_BACKWARDS - 1;
const CHARACTER_FLAGS: u8 = 2 * THRONG_CHARACTER_GHOST - 1;

const _: () = assert!(THRONG_MAX_CHARACTERS == throng::MAX_CHARACTERS);
const _: () = assert!(THRONG_MAX_LAYERS == throng::MAX_LAYERS);

/// A clip at an instant. Plain layers are averaged by weight; with no weight, the rig is at rest.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct throng_layer {
    pub clip: u16,
    pub mask: u8,
    /// THRONG_LAYER_ flags.
    pub flags: u8,
    /// Seconds into the clip.
    pub time: f32,
    /// Taken as it is, so set it to 1 for a lone clip.
    pub weight: f32,
}

/// What one character is doing at one instant. A rotation, scale or tint that is all zero changes
/// nothing. One with a stale rig, a clip that its rig lacks or a number that is not finite is no
/// error: it is left out, and counted in the statistics as invalid.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct throng_character {
    /// Yours to choose. It tells the character apart from frame to frame, and in picks.
    pub id: u64,
    pub rig: throng_rig,
    pub position: [f32; 3],
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
    pub tint: [f32; 4],
    /// A view sees it if the view's mask has a bit that this lacks. 0xffff hides it.
    pub hidden_from: u16,
    /// THRONG_CHARACTER_ flags.
    pub flags: u8,
    pub layer_count: u8,
    pub layers: [throng_layer; THRONG_MAX_LAYERS],
    pub reserved: u32,
}

/// `bits` if `is_on`.
fn flag(bits: u8, is_on: bool) -> u8 {
    if is_on { bits } else { 0 }
}

#[inline]
pub(crate) fn rotation(given: [f32; 4]) -> Quat {
    if Vec4::from(given) == Vec4::ZERO { Quat::IDENTITY } else { Quat::from_array(given) }
}

#[inline]
pub(crate) fn scale(given: [f32; 3]) -> Vec3 {
    if given == [0.0; 3] { Vec3::ONE } else { given.into() }
}

#[inline]
pub(crate) fn tint(given: [f32; 4]) -> Vec4 {
    if Vec4::from(given) == Vec4::ZERO { Vec4::ONE } else { given.into() }
}

impl throng_layer {
    #[inline]
    fn of(layer: Layer) -> Self {
        Self {
            clip: layer.clip().index() as u16,
            mask: layer.mask().map_or(0, |mask| mask.index() as u8),
            flags: flag(THRONG_LAYER_LOOPING, layer.is_looping())
                | flag(THRONG_LAYER_ADDITIVE, layer.is_additive())
                | flag(THRONG_LAYER_MASKED, layer.mask().is_some())
                | flag(THRONG_LAYER_BACKWARDS, layer.is_backwards()),
            time: layer.time(),
            weight: layer.weight(),
        }
    }

    #[inline]
    fn to_rust(self) -> Layer {
        let has = |flag| self.flags & flag != 0;
        let layer = Layer::new(ClipId::new(self.clip.into()), self.time)
            .with_weight(self.weight)
            .with_looping(has(THRONG_LAYER_LOOPING))
            .with_additive(has(THRONG_LAYER_ADDITIVE))
            .with_backwards(has(THRONG_LAYER_BACKWARDS));
        if has(THRONG_LAYER_MASKED) {
            layer.with_mask(MaskId::new(self.mask.into()))
        } else {
            layer
        }
    }
}

impl throng_character {
    pub(crate) fn of(state: &CharacterState) -> Self {
        // Its zero would read as "unchanged".
        let nonzero = |is_zero: bool| if is_zero { f32::MIN_POSITIVE } else { 0.0 };
        let mut character = Self {
            id: state.id(),
            rig: throng_rig::of(state.rig()),
            position: state.position().into(),
            rotation: state.rotation().into(),
            scale: (state.scale() + nonzero(state.scale() == Vec3::ZERO)).into(),
            tint: (state.tint() + nonzero(state.tint() == Vec4::ZERO)).into(),
            hidden_from: !state.views(),
            flags: flag(THRONG_CHARACTER_TELEPORTED, state.is_teleported())
                | flag(THRONG_CHARACTER_HIGHLIGHTED, state.is_highlighted())
                | flag(THRONG_CHARACTER_GHOST, state.is_ghost()),
            ..Self::default()
        };
        character.set_layers(state.layers().iter().copied());
        character
    }

    #[inline]
    pub(crate) fn set_layers(&mut self, layers: impl Iterator<Item = Layer>) {
        let places = self.layers.iter_mut().zip(layers);
        self.layer_count =
            places.map(|(place, layer)| *place = throng_layer::of(layer)).count() as u8;
    }

    /// Later releases give a meaning to the flags and the room that are refused here.
    #[inline]
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let Some(layers) = self.layers.get(..self.layer_count.into()) else {
            return Some("has more layers than THRONG_MAX_LAYERS");
        };
        if self.flags > CHARACTER_FLAGS || layers.iter().any(|layer| layer.flags > LAYER_FLAGS) {
            return Some("has a flag that this library does not know");
        }
        (self.reserved != 0).then_some("has a `reserved` that is not zero")
    }

    /// Names the first that has a fault.
    pub(crate) fn check_all(characters: &[Self]) -> Result {
        characters.iter().enumerate().try_for_each(|(index, each)| match each.fault() {
            Some(why) => {
                Err(THRONG_ERROR_ARGUMENT.because(format_args!("character {index} {why}")))
            }
            None => Ok(()),
        })
    }

    #[inline]
    pub(crate) fn state(&self) -> CharacterState {
        let has = |flag| self.flags & flag != 0;
        let layers = self.layers.iter().take(self.layer_count.into());
        CharacterState::new(self.id, self.rig.to_id())
            .with_position(self.position.into())
            .with_rotation(rotation(self.rotation))
            .with_scale(scale(self.scale))
            .with_tint(tint(self.tint))
            .with_views(!self.hidden_from)
            .with_teleported(has(THRONG_CHARACTER_TELEPORTED))
            .with_highlighted(has(THRONG_CHARACTER_HIGHLIGHTED))
            .with_ghost(has(THRONG_CHARACTER_GHOST))
            .with_layers(layers.map(|layer| layer.to_rust()))
    }
}
