//! Palettes for whole frames, on the CPU.

use std::cell::RefCell;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec4};

use super::blend::{Blender, Source};
pub(crate) use super::simd::Row;
use super::simd::{self, LANES, LaneGroup, Outflow};
use super::{Frame, Pose};
use crate::parallel;
use crate::rig::{Rig, Rigs};

/// An affine matrix as its top three rows: the form in which palettes go to the GPU.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Matrix3x4 {
    /// Each row ends with a component of the translation.
    pub rows: [[f32; 4]; 3],
}

impl From<Mat4> for Matrix3x4 {
    #[inline]
    fn from(matrix: Mat4) -> Self {
        let [x, y, z, _] = matrix.transpose().to_cols_array_2d();
        Self { rows: [x, y, z] }
    }
}

impl From<Affine3A> for Matrix3x4 {
    #[inline]
    fn from(matrix: Affine3A) -> Self {
        Mat4::from(matrix).into()
    }
}

impl From<Matrix3x4> for Affine3A {
    #[inline]
    fn from(Matrix3x4 { rows: [x, y, z] }: Matrix3x4) -> Self {
        Self::from_mat4(Mat4::from_cols_array_2d(&[x, y, z, [0.0, 0.0, 0.0, 1.0]]).transpose())
    }
}

/// The length of one character's stored pose: three rows a joint, then the morph weights.
pub(crate) fn rows_per_pose(rig: &Rig) -> usize {
    3 * rig.joints().len() + rig.morphs().len().div_ceil(4)
}

/// Every character's palette, posed with SIMD across threads. It needs no GPU.
///
/// Keep one and refill it; once it has reached its size it allocates nothing.
#[derive(Debug, Default)]
pub struct Palettes {
    rows: Vec<Vec4>,
    /// For each slot in `Rigs`, the characters that use its rig.
    casts: Vec<Vec<u32>>,
    places: Vec<Option<Place>>,
}

#[derive(Debug, Clone, Copy)]
struct Place {
    start: usize,
    joints: u16,
    morphs: u16,
}

impl Place {
    fn matrices(self) -> Range<usize> {
        self.start..self.start + 3 * usize::from(self.joints)
    }
}

impl Palettes {
    /// No palettes yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Poses each character of `frame` that is valid and that some view may see.
    pub fn pose(&mut self, rigs: &Rigs, frame: &Frame) {
        self.casts.iter_mut().for_each(Vec::clear);
        self.casts.resize_with(rigs.slot_count().max(self.casts.len()), Vec::new);
        for (index, state) in frame.characters().iter().enumerate() {
            if state.views != 0 && frame.valid_rig(index, rigs).is_some() {
                self.casts[state.rig.slot as usize].push(index as u32);
            }
        }
        self.places.clear();
        self.places.resize(frame.len(), None);

        let mut start = 0;
        for (id, rig) in rigs.iter() {
            let (cast, first) = (&self.casts[id.slot as usize], start);
            let (joints, morphs) = (rig.joints().len() as u16, rig.morphs().len() as u16);
            for &index in cast {
                self.places[index as usize] = Some(Place { start, joints, morphs });
                start += rows_per_pose(rig);
            }
            self.rows.resize(start.max(self.rows.len()), Vec4::ZERO);
            pose_into(rig, frame, cast, bytemuck::cast_slice_mut(&mut self.rows[first..start]));
        }
    }

    /// The palette of the character at `index` in the frame, if it was posed.
    pub fn palette(&self, index: usize) -> Option<&[Matrix3x4]> {
        Some(bytemuck::cast_slice(&self.rows[(*self.places.get(index)?)?.matrices()]))
    }

    /// The morph weights of the character at `index` in the frame, if it was posed.
    pub fn morph_weights(&self, index: usize) -> Option<&[f32]> {
        let place = (*self.places.get(index)?)?;
        Some(&bytemuck::cast_slice(&self.rows[place.matrices().end..])[..place.morphs.into()])
    }
}

/// Enough joints to a task that handing it to a thread costs next to nothing.
const JOINTS_PER_TASK: usize = 8192;

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

#[derive(Default)]
struct Scratch {
    batch: LaneGroup,
    /// A batch is assembled in one, in cache, while the last is written out from the other, in order:
    /// mapped GPU memory is slow to write any other way.
    rows: [Vec<Vec4>; 2],
    pose: Pose,
}

/// Writes the poses of the characters at `indices`, which must fit `rig`, one after another.
pub(crate) fn pose_into(rig: &Rig, frame: &Frame, indices: &[u32], out: &mut [Row]) {
    let stride = rows_per_pose(rig);
    let per_task = JOINTS_PER_TASK.div_ceil(rig.joints().len()).next_multiple_of(LANES);
    parallel::for_each_chunk(out, per_task * stride, |first_row, out| {
        let indices = &indices[first_row / stride..][..out.len() / stride];
        SCRATCH.with_borrow_mut(|scratch| scratch.pose(rig, frame, indices, out));
    });
}

impl Scratch {
    fn pose(&mut self, rig: &Rig, frame: &Frame, indices: &[u32], out: &mut [Row]) {
        let batch_rows = LANES * rows_per_pose(rig);
        let [mut rows, mut finished] = self.rows.each_mut().map(|rows| {
            rows.resize(batch_rows.max(rows.len()), Vec4::ZERO);
            &mut rows[..batch_rows]
        });
        let mut due: &mut [Row] = &mut [];
        self.batch.reset();
        for (cast, out) in indices.chunks(LANES).zip(out.chunks_mut(batch_rows)) {
            self.batch.sample(rig, cast.iter().map(|&at| frame.characters()[at as usize].layers()));
            simd::pose(rig, &self.batch, rows, &mut Outflow::new(finished, due));
            finish_batch(rig, frame, cast, rows, &mut self.pose);
            (rows, finished, due) = (finished, rows, out);
        }
        drop(Outflow::new(finished, due));
    }
}

/// Adds what the kernel leaves out: morph weights, and the poses that extras change.
fn finish_batch(rig: &Rig, frame: &Frame, batch: &[u32], rows: &mut [Vec4], pose: &mut Pose) {
    let layers = |index: u32| frame.characters()[index as usize].layers();
    for (&index, rows) in batch.iter().zip(rows.chunks_mut(rows_per_pose(rig))) {
        if let Some(extras) = frame.extras(index as usize).filter(|extras| extras.changes_pose()) {
            pose.evaluate(rig, layers(index), Some(extras), Source::Baked);
            write_pose(pose, bytemuck::cast_slice_mut(rows));
        } else if !rig.morphs().is_empty() {
            let blender = Blender::new(rig, layers(index), None, Source::Baked);
            let weights: &mut [f32] = bytemuck::cast_slice_mut(&mut rows[3 * rig.joints().len()..]);
            for (morph, weight) in weights.iter_mut().enumerate().take(rig.morphs().len()) {
                *weight = blender.morph_weight(morph);
            }
        }
    }
}

/// Stores a pose in [`rows_per_pose`] rows.
pub(crate) fn write_pose(pose: &Pose, out: &mut [Row]) {
    let (matrices, weights) = out.split_at_mut(3 * pose.palette().len());
    for (place, &matrix) in
        bytemuck::cast_slice_mut::<_, Matrix3x4>(matrices).iter_mut().zip(pose.palette())
    {
        *place = matrix.into();
    }
    weights.as_flattened_mut()[..pose.morph_weights().len()].copy_from_slice(pose.morph_weights());
}
