//! One character as the vertex shader reads it. See `shaders/include/instance.glsl`.

use glam::{Vec3, Vec4};

use super::shaders::constants::{FLAG_BITS, GHOST, HAS_EXTRAS, HIDES_MESHES, HIGHLIGHTED};
use super::shaders::shader_struct;
use crate::animation::palettes::Row;
use crate::animation::{CharacterState, Extras, Matrix3x4};

shader_struct!(Instance { world: [Row; 3], details: [u32; 4] });

impl Instance {
    pub fn new(world: Matrix3x4, tint: Vec4, pose_row: usize, flags: u32) -> Self {
        let [red_green, blue_alpha] = pack_tint(tint);
        Self { world: world.rows, details: [red_green, blue_alpha, pose_row as u32, flags] }
    }

    pub fn flags_of(state: &CharacterState) -> u32 {
        (u32::from(state.is_highlighted()) * HIGHLIGHTED) | (u32::from(state.is_ghost()) * GHOST)
    }

    pub fn is_ghost(&self) -> bool {
        self.details[3] & GHOST != 0
    }

    pub fn position(&self) -> Vec3 {
        Vec3::from(self.world.map(|row| row[3]))
    }
}

/// As bfloat16s, which keep a float's range and need only a shift.
#[inline]
pub(super) fn pack_tint(tint: Vec4) -> [u32; 2] {
    let [r, g, b, a] = tint.to_array().map(|value| value.to_bits().wrapping_add(0x8000) >> 16);
    [r | g << 16, b | a << 16]
}

/// Rows that hold a bit for each of `meshes`.
pub(super) fn hidden_rows(meshes: usize) -> usize {
    meshes.div_ceil(128)
}

/// Appends the extras that the vertex shader reads, if there are any. Returns the flags that point an
/// instance at them, supposing that `rows` will be stored from `first_row`. Hidden meshes need the
/// rig's count of them in `hidden_among`, unless the appearance stands for them.
#[inline]
pub(super) fn push_extras(
    extras: &Extras,
    hidden_among: Option<usize>,
    first_row: usize,
    rows: &mut Vec<Row>,
) -> u32 {
    let (start, hides) = (rows.len(), hidden_among.is_some());
    if !hides && extras.user_data.to_array().map(f32::to_bits) == [0; 4] {
        return 0;
    }
    rows.push(extras.user_data.to_array());
    if let Some(meshes) = hidden_among {
        rows.resize(start + 1 + hidden_rows(meshes), [0.0; 4]);
        let bits: &mut [u32] = bytemuck::cast_slice_mut(&mut rows[start + 1..]);
        for mesh in &extras.hidden_meshes {
            bits[mesh.index() / 32] |= 1 << (mesh.index() % 32);
        }
    }
    ((first_row + start) as u32) << FLAG_BITS | HAS_EXTRAS | (u32::from(hides) * HIDES_MESHES)
}
