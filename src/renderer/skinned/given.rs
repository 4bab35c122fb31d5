//! Palettes and instances that the host computed, put in the GPU's form in one pass.

use std::hash::{BuildHasher, Hasher};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use foldhash::fast::RandomState;
use glam::{Mat3A, Mat4};

use super::SkinnedInstance;
use super::installed::Installed;
use crate::animation::Matrix3x4;
use crate::animation::instance::Instance;
use crate::animation::palettes::Row;
use crate::parallel::{self, STATES_PER_TASK};
use crate::renderer::RenderError;

/// A matrix takes some 4 ns, so a smaller task would cost more to hand to a thread than to do.
const MATRICES_PER_TASK: usize = 32_768;

pub(super) fn check(
    joints: usize,
    palette: &[Mat4],
    instances: &[SkinnedInstance],
) -> Result<(), RenderError> {
    if palette.len() != instances.len() * joints {
        let (found, instances) = (palette.len(), instances.len());
        return Err(RenderError::PaletteLength { found, instances, joints });
    }
    for (instance, &SkinnedInstance { palette_base: found, .. }) in instances.iter().enumerate() {
        let expected = instance * joints;
        if found as usize != expected {
            return Err(RenderError::PaletteBase { instance, found, expected });
        }
    }
    Ok(())
}

/// Converts a frame across threads, and hashes it on the way. The hash tells an unchanged frame: a
/// copy to compare with would cost as much as the upload, and mapped memory can be very slow to read.
pub(super) struct Converter<'a> {
    rig: &'a Installed,
    seed: &'a RandomState,
    /// The sum of each task's hash of its place and its data.
    pub digest: AtomicU64,
    pub any_mirrored: AtomicBool,
}

impl<'a> Converter<'a> {
    pub fn new(rig: &'a Installed, seed: &'a RandomState) -> Self {
        Self { rig, seed, digest: AtomicU64::new(0), any_mirrored: AtomicBool::new(false) }
    }

    /// Fills `out` with the poses in `palette`, from that of the instance `first`.
    pub fn palettes(&self, palette: &[Mat4], first: usize, out: &mut [Row]) {
        let Self { seed, digest, .. } = self;
        let (joints, stride) = (self.rig.joints, self.rig.pose_rows());
        let rest_weights = &self.rig.rest_weights;
        parallel::for_each_chunk(out, MATRICES_PER_TASK.div_ceil(joints) * stride, |row, out| {
            let (mut hasher, start) = (seed.build_hasher(), (first + row / stride) * joints);
            hasher.write_usize(2 * start);
            for (rows, matrices) in out.chunks_mut(stride).zip(palette[start..].chunks(joints)) {
                let (stored, weights) = rows.split_at_mut(3 * joints);
                for (stored, &matrix) in bytemuck::cast_slice_mut(stored).iter_mut().zip(matrices) {
                    *stored = Matrix3x4::from(matrix);
                }
                weights.copy_from_slice(rest_weights);
                hasher.write(bytemuck::cast_slice(matrices));
            }
            digest.fetch_add(hasher.finish(), Relaxed);
        });
    }

    pub fn instances(&self, given: &[SkinnedInstance], per_page: usize, out: &mut [Instance]) {
        let (Self { seed, digest, any_mirrored, .. }, stride) = (self, self.rig.pose_rows());
        parallel::for_each_chunk(out, STATES_PER_TASK, |first, out| {
            let mut mirrored = false;
            for ((index, out), given) in (first..).zip(&mut *out).zip(&given[first..]) {
                let row = index % per_page * stride;
                *out = Instance::new(given.transform.into(), given.tint, row, 0);
                mirrored |= Mat3A::from_mat4(given.transform).determinant() < 0.0;
            }
            let bytes: &[u8] = bytemuck::cast_slice(out);
            digest.fetch_add(seed.hash_one((2 * first + 1, bytes)), Relaxed);
            any_mirrored.fetch_or(mirrored, Relaxed);
        });
    }
}
