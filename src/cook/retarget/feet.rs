//! Keeps planted feet where they are, on legs of other proportions.
//!
//! Each ankle has a goal: the source's, scaled, and off to one side by as much as the wider or narrower
//! hips need. The hips turn and move to bring the lower foot onto its goal, and the legs bend to
//! close the rest.

use glam::{Quat, Vec3, Vec4};

use super::math::{angle, smoothstep, swing, turn};

/// In legs: the length of a foot's path over which its offset from the source's changes.
const STEP: f32 = 0.3;
/// In legs: a foot that is lower than this bears weight.
const LOW: f32 = 0.06;
/// In legs: the most that an ankle gives way for a foot of another size to roll on the ground.
const MOST_ROLL: f32 = 0.06;
/// In radians: the most that a bone leaves the source's direction. Past that the foot slides, which
/// looks better than a pose that the animator did not make.
const MOST_TURN: f32 = 0.12;
/// In radians: the most that the hips leave the source's direction.
const MOST_TILT: f32 = 0.2;
/// In legs per radian. It keeps a knee that is nearly straight from snapping.
const DAMPING: f32 = 0.06;

/// One foot at one time, in the target's body space, measured in its legs.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// The source's ankle.
    pub source: Vec3,
    /// The target's ankle, with every bone turned as the source's is.
    pub copied: Vec3,
    /// The frame of both feet.
    pub frame: Quat,
}

/// For each time, how far one ankle must move. `soles` are the source's and the target's.
pub(super) fn corrections(steps: &[Step], soles: [[Vec3; 2]; 2]) -> Vec<Vec3> {
    let errors = Vec::from_iter(steps.iter().map(|step| {
        let [theirs, own] = soles.map(|sole| roll(step.frame, sole));
        step.copied - step.source - (theirs - own).clamp_length_max(MOST_ROLL)
    }));
    // Averaged along the foot's path rather than over time, the offset holds while the foot does. A
    // clip that plays on the spot drags its planted foot, so a low one counts for little.
    let mut path = vec![0.0; steps.len()];
    for (index, pair) in steps.windows(2).enumerate() {
        let lift = (pair[0].source.y.min(pair[1].source.y) / LOW).clamp(0.1, 1.0);
        path[index + 1] = path[index] + pair[0].source.distance(pair[1].source) * lift;
    }
    let mut sums = Vec::from_iter(errors.iter().map(|error| -error.extend(1.0)));
    let mut sweep = |order: &mut dyn Iterator<Item = usize>| {
        order.fold((Vec4::ZERO, 0), |(sum, before), index| {
            let sum = sum * (-(path[index] - path[before]).abs() / STEP).exp();
            sums[index] += sum + errors[index].extend(1.0);
            (sum + errors[index].extend(1.0), index)
        });
    };
    sweep(&mut (0..steps.len()));
    sweep(&mut (0..steps.len()).rev());
    let mut offsets = Vec::from_iter(sums.iter().map(|sum| (sum.truncate() / sum.w).with_y(0.0)));

    // A loop must still close.
    let last = steps.len() - 1;
    if errors[0].distance(errors[last]) < 0.01 && path[last] > 0.0 {
        let gap = (offsets[last] - offsets[0]) / path[last];
        offsets.iter_mut().zip(&path).for_each(|(to, at)| *to -= gap * (at - path[last] / 2.0));
    }
    offsets.iter().zip(errors).map(|(offset, error)| offset - error).collect()
}

/// How far the heel or the ball, whichever is lower, has swung about the ankle since the foot was flat.
fn roll(frame: Quat, sole: [Vec3; 2]) -> Vec3 {
    let (up, [heel, ball]) = (frame * Vec3::Y, sole.map(|point| frame * point));
    let pivot = if ball.y < heel.y { ball } else { heel };
    // A foot that is on its side or upside down is not standing.
    (pivot - swing(up, Vec3::Y) * pivot) * smoothstep(-0.2, 0.2, up.y)
}

/// The turn of hips that are wider than the source's. They swing their legs further, so they turn
/// less. `across` is from the right thigh to the left one, and `width` the source's, both in legs.
pub(super) fn tilt(across: Vec3, width: f32, [left, right]: [Vec3; 2]) -> Quat {
    let excess = (1.0 - width / across.length()).max(0.0);
    let tilt = swing(across, across + (left - right) * excess);
    Quat::IDENTITY.slerp(tilt, MOST_TILT / turn(tilt, Quat::IDENTITY).max(MOST_TILT))
}

/// How far the hips move, given each ankle's height and correction.
pub(super) fn shift(lifts: [f32; 2], corrections: [Vec3; 2]) -> Vec3 {
    let floor = lifts[0].min(lifts[1]);
    let [left, right] = lifts.map(|lift| (LOW + lift - floor).powi(-2));
    (corrections[0] * left + corrections[1] * right) / (left + right)
}

/// The turns of a thigh and a shin that move the ankle `by` so much, or towards there. The knee
/// folds about `hinge`.
pub(super) fn reach([thigh, shin]: [Vec3; 2], hinge: Vec3, by: Vec3) -> [Quat; 2] {
    let goal = thigh + shin + by;
    let axis = if angle(thigh, shin) > 0.3 { thigh.cross(shin).normalize_or(hinge) } else { hinge };
    let folded = thigh.cross(shin).dot(axis).atan2(thigh.dot(shin));
    let (mut bend, straightest) = (0.0, (-folded).clamp(-2.0 * MOST_TURN, 0.0));
    for _ in 0..3 {
        let shin = Quat::from_axis_angle(axis, bend) * shin;
        let slope = (thigh + shin).normalize_or_zero().dot(axis.cross(shin));
        let wanted = goal.length() - (thigh + shin).length();
        bend += wanted * slope / (slope * slope + DAMPING * DAMPING);
        bend = bend.max(straightest).min(2.0 * MOST_TURN);
    }
    let knee = Quat::from_axis_angle(axis, bend);
    let hip = swing(thigh + knee * shin, goal);
    let turns = [hip, hip * knee];
    let widest = turns.iter().map(|&own| turn(own, Quat::IDENTITY)).fold(MOST_TURN, f32::max);
    turns.map(|own| Quat::IDENTITY.slerp(own, MOST_TURN / widest))
}
