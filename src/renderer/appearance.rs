//! Appearances as both renderers draw them. See `shaders/include/appearance.glsl`.

use super::shaders::{constants, shader_struct};
use crate::rig::Appearance;
use crate::rig::draws::Condition;

shader_struct!(ShownAppearance {
    choices: [u32; 2],
    colors: [u32; 3],
    gain: [u32; 2],
    scale: f32,
    pivot: [f32; 3],
});

const _: () = assert!(Appearance::MAX_COLORS == constants::MAX_COLORS as usize);

/// An appearance as it is uploaded.
pub(super) type Words = [u32; 5];

#[inline]
pub(super) fn words(appearance: &Appearance) -> Words {
    let ([low, high], [a, b, c]) = (appearance.choices, bytemuck::cast(appearance.colors));
    [low, high, a, b, c]
}

impl ShownAppearance {
    /// For levels that are not aggregates.
    pub fn new(appearance: &Appearance) -> Self {
        Self {
            choices: appearance.choices,
            colors: bytemuck::cast(appearance.colors),
            ..Self::default()
        }
    }
}

/// All that some characters show between them, which says what need not be drawn for any.
#[derive(Clone, Copy, Default)]
pub(super) struct InUse {
    parts: u64,
    sets: u32,
}

impl InUse {
    pub fn with(self, appearance: &Appearance) -> Self {
        Self {
            parts: self.parts | appearance.parts(),
            sets: self.sets | 1 << appearance.texture_set().index(),
        }
    }

    pub fn may_meet(&self, condition: Condition) -> bool {
        condition.part.is_none_or(|part| self.parts & part.bit() != 0)
            && self.sets & !condition.absent_from_sets != 0
    }
}
