//! Between sRGB and linear light.

use std::sync::LazyLock;

/// Fine enough that every byte comes back as itself.
const STEPS: usize = 8191;

/// By byte.
pub(crate) static TO_LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| to_linear(byte as f32 / 255.0)));

static TO_BYTE: LazyLock<[u8; STEPS + 1]> = LazyLock::new(|| {
    let edges: [f32; 255] = std::array::from_fn(|byte| to_linear((byte as f32 + 0.5) / 255.0));
    std::array::from_fn(|step| {
        edges.partition_point(|&edge| edge < step as f32 / STEPS as f32) as u8
    })
});

pub(crate) fn to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

pub(super) fn to_byte(linear: f32) -> u8 {
    TO_BYTE[((linear * STEPS as f32 + 0.5) as usize).min(STEPS)]
}

#[test]
fn every_byte_comes_back_as_itself() {
    assert!((0..=255).all(|byte| to_byte(TO_LINEAR[usize::from(byte)]) == byte));
}
