//! One character as the vertex shader reads it. See `shaders/include/instance.glsl`.

use glam::{Vec3, Vec4};

use super::palettes::Row;
use super::{CharacterState, Extras, Matrix3x4};

pub(crate) const HIGHLIGHTED: u32 = 1;
pub(crate) const GHOST: u32 = 2;
pub(crate) const HIDES_MESHES: u32 = 4;
pub(crate) const HAS_EXTRAS: u32 = 8;
pub(crate) const FLAG_BITS: u32 = 8;

#[derive(Debug, Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    pub world: [Row; 3],
    pub details: [u32; 4],
}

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
pub(crate) fn pack_tint(tint: Vec4) -> [u32; 2] {
    let [r, g, b, a] = tint.to_array().map(|value| value.to_bits().wrapping_add(0x8000) >> 16);
    [r | g << 16, b | a << 16]
}

/// Rows that hold a bit for each of `meshes`.
pub(crate) fn hidden_rows(meshes: usize) -> usize {
    meshes.div_ceil(128)
}

/// Appends the extras that the vertex shader reads, if there are any. Returns the flags that point an
/// instance at them, supposing that `rows` will be stored from `first_row`. Hidden meshes need the
/// rig's count of them in `hidden_among`, unless the appearance stands for them.
#[inline(always)]
pub(crate) fn push_extras(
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
