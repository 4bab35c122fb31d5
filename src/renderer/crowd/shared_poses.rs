//! Poses baked at even steps through each clip, which far characters share.

use glam::{Affine3A, Vec3A};

use crate::animation::palettes::{Row, pose_into, rows_per_pose};
use crate::animation::{CharacterState, Frame, Layer, Matrix3x4};
use crate::rig::{ClipId, Rig, RigId};

/// Poses a second, where memory allows.
const BEST_RATE: f32 = 60.0;
/// Below this rate, a limb could swing out and back between two measurements.
const LOWEST_MEASURABLE_RATE: f32 = 10.0;

pub(super) struct SharedPoses {
    pub rows: Vec<Row>,
    /// One for each clip, then one for the rest pose.
    pub clips: Vec<SharedClip>,
}

pub(super) struct SharedClip {
    pub first_row: usize,
    /// The number of its last pose.
    pub last: usize,
    pub poses_per_second: f32,
    /// The furthest that using the nearest pose moves a vertex, in model space.
    pub error: f32,
}

impl SharedPoses {
    /// Bakes as finely as `max_rows` allows, but at least one pose for each clip.
    pub fn bake(rig: &Rig, max_rows: usize) -> Self {
        let stride = rows_per_pose(rig);
        let timelines = &rig.table.timelines;
        let span = |clip: usize| {
            let timeline = &timelines[clip];
            if timeline.stride == 0 { 0.0 } else { timeline.times[timeline.times.len() - 1] }
        };
        let spare = (max_rows / stride).saturating_sub(2 * timelines.len());
        let rate = BEST_RATE.min(spare as f32 / (0..timelines.len()).map(span).sum::<f32>());

        let mut baked = Self { rows: Vec::new(), clips: Vec::new() };
        for clip in 0..timelines.len() {
            let steps = (span(clip) * rate).ceil() as usize;
            let poses_per_second = if steps == 0 { 0.0 } else { steps as f32 / span(clip) };
            // Every other pose is half way between two that are kept, where the error is greatest.
            let poses = sample(rig, ClipId::new(clip), span(clip), 2 * steps);
            let each = poses.chunks(stride);
            let error = if span(clip) == 0.0 || rate >= LOWEST_MEASURABLE_RATE {
                each.clone()
                    .zip(each.clone().skip(1))
                    .map(|(a, b)| distance(rig, a, b))
                    .fold(0.0, f32::max)
            } else {
                rig.bounds.clips[clip].size().length()
            };
            baked.clips.push(SharedClip {
                first_row: baked.rows.len(),
                last: steps,
                poses_per_second,
                error,
            });
            baked.rows.extend(each.step_by(2).flatten());
        }
        baked
    }
}

/// Poses at both ends of `steps` equal parts of `span`.
fn sample(rig: &Rig, clip: ClipId, span: f32, steps: usize) -> Vec<Row> {
    let at = |step: usize| Layer::new(clip, span * (step as f32 / steps.max(1) as f32));
    let anyone = CharacterState::new(0, RigId::NONE);
    let frame: Frame = (0..=steps).map(|step| anyone.with_layers([at(step)])).collect();
    let mut rows = vec![[0.0; 4]; frame.len() * rows_per_pose(rig)];
    pose_into(rig, &frame, &Vec::from_iter(0..frame.len() as u32), &mut rows);
    rows
}

/// A bound on how far any vertex is in one pose from where it is in another.
fn distance(rig: &Rig, a: &[Row], b: &[Row]) -> f32 {
    let [(a, a_weights), (b, b_weights)] = [a, b].map(|rows| {
        let (matrices, weights) = rows.split_at(3 * rig.joints().len());
        (bytemuck::cast_slice::<Row, Matrix3x4>(matrices), weights.as_flattened())
    });
    let moves = rig.bounds.parts.iter().map(|part| {
        let (a, b) = (Affine3A::from(a[part.joint]), Affine3A::from(b[part.joint]));
        let change =
            Affine3A { matrix3: a.matrix3 - b.matrix3, translation: a.translation - b.translation };
        let moved = part.morphed(|morph| rig.bounds.morph_extremes[morph]).transformed(&change);
        let morphed: f32 =
            part.morphs.iter().map(|&(m, reach)| (a_weights[m] - b_weights[m]).abs() * reach).sum();
        moved.min.abs().max(moved.max.abs()).length()
            + morphed * (a.matrix3.abs() * Vec3A::ONE).max_element()
    });
    moves.fold(0.0, f32::max)
}
