//! How far a clip strays from poses taken at even steps through it, which far characters share.

use glam::{Affine3A, Vec3A};
use rayon::prelude::*;

use crate::animation::blend::Source;
use crate::animation::palettes::rows_per_pose;
use crate::animation::{Layer, Pose};
use crate::rig::packed::ClipSharing;
use crate::rig::{ClipId, Rig};

/// Poses a second.
const RATE: f32 = 60.0;
/// Below this rate, a limb could swing out and back between two measurements.
const LOWEST_MEASURABLE_RATE: f32 = 10.0;
/// Rows in all of a rig's shared poses, which bounds the time that measuring them takes.
const MAX_ROWS: usize = 1 << 22;

/// For each clip, then the rest pose.
pub(super) fn measure(rig: &Rig) -> Vec<ClipSharing> {
    let spans = Vec::from_iter(rig.table.timelines.iter().map(|timeline| timeline.moving_span()));
    let steps = |span: f32, limit: u32| ((span * RATE).ceil() as u32).min(limit);
    let poses = |limit| spans.iter().map(|&span| steps(span, limit) as usize).sum::<usize>();
    // The longest clips give way first.
    let mut limit = ClipSharing::MAX_STEPS;
    while poses(limit) > MAX_ROWS / rows_per_pose(rig).max(1) {
        limit /= 2;
    }
    let each = spans.par_iter().enumerate().map(|(clip, &span)| {
        let steps = steps(span, limit);
        let error = if span == 0.0 {
            0.0
        } else if steps as f32 >= span * LOWEST_MEASURABLE_RATE {
            // Half way between two shared poses is where the error is greatest.
            longest_step(rig, ClipId::new(clip), span, 2 * steps)
        } else {
            rig.bounds.clips[clip].size().length()
        };
        ClipSharing { steps, error: if error.is_finite() { error } else { f32::MAX } }
    });
    each.collect()
}

/// The furthest that a vertex moves in one of `steps` equal parts of `span`. It poses in scalar code,
/// which gives the same bits whatever the CPU supports.
fn longest_step(rig: &Rig, clip: ClipId, span: f32, steps: u32) -> f32 {
    let (mut before, mut now, mut longest) = (Pose::default(), Pose::default(), 0.0_f32);
    for step in 0..=steps {
        let layer = Layer::new(clip, span * (step as f32 / steps as f32));
        now.evaluate(rig, &[layer], None, Source::Baked);
        if step > 0 {
            longest = longest.max(distance(rig, &before, &now));
        }
        std::mem::swap(&mut before, &mut now);
    }
    longest
}

/// A bound on how far any vertex is in one pose from where it is in another.
fn distance(rig: &Rig, from: &Pose, to: &Pose) -> f32 {
    let weight_change =
        |morph: usize| (from.morph_weights()[morph] - to.morph_weights()[morph]).abs();
    let moves = rig.bounds.parts.iter().map(|part| {
        let (a, b) = (from.palette()[part.joint], to.palette()[part.joint]);
        let change =
            Affine3A { matrix3: a.matrix3 - b.matrix3, translation: a.translation - b.translation };
        let moved = part.morphed(|morph| rig.bounds.morph_extremes[morph]).transformed(&change);
        let morphed: f32 = part.morphs.iter().map(|&(m, reach)| weight_change(m) * reach).sum();
        moved.min.abs().max(moved.max.abs()).length()
            + morphed * (a.matrix3.abs() * Vec3A::ONE).max_element()
    });
    moves.fold(0.0, f32::max)
}
