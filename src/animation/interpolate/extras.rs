//! One character's extras, between two frames.

use std::cell::RefCell;
use std::f32::consts::PI;

use glam::{Affine3A, FloatExt, Mat3A, Quat, Vec3A};

use super::turn_between;
use crate::animation::blend::{Blender, Source};
use crate::animation::{Extras, Frame, JointChange, JointOverride, Layer, Pose};
use crate::rig::{Rig, Transform};

thread_local! {
    /// Kept for their memory.
    static POSES: RefCell<[Pose; 2]> = RefCell::default();
}

/// A character in one of the two frames.
#[derive(Clone, Copy)]
pub(super) struct End<'a> {
    layers: &'a [Layer],
    extras: &'a Extras,
}

impl<'a> End<'a> {
    pub fn of(frame: &'a Frame, index: usize) -> Self {
        let extras = frame.extras(index).unwrap_or(Extras::NONE);
        Self { layers: frame.characters()[index].layers(), extras }
    }
}

/// Fills `out`, which is empty. Both ends must fit `rig`.
pub(super) fn interpolate<'a>(out: &mut Extras, rig: &'a Rig, ends: [End<'a>; 2], t: f32) {
    let [from, to] = ends.map(|end| end.extras);
    out.hidden_meshes.clone_from(&to.hidden_meshes);
    out.user_data = to.user_data;

    // Where only one end sets a weight, the other has that of its clips.
    let blender = |end: End<'a>| Blender::new(rig, end.layers, Some(end.extras), Source::Baked);
    for &(morph, _) in to.morph_weights.iter().chain(&from.morph_weights) {
        if out.morph_weights.iter().all(|&(done, _)| done != morph) {
            let [start, end] = ends.map(|end| blender(end).morph_weight(morph.index()));
            out.morph_weights.push((morph, start + (end - start) * t));
        }
    }

    mix_overrides(&mut out.overrides, &from.overrides, &to.overrides, t);

    if from.palette == to.palette {
        return out.palette.clone_from(&to.palette);
    }
    POSES.with_borrow_mut(|poses| {
        for (pose, end) in poses.iter_mut().zip(ends) {
            pose.evaluate(rig, end.layers, Some(end.extras), Source::Baked);
        }
        let matrices = poses[0].palette().iter().zip(poses[1].palette()).zip(rig.joints());
        out.palette.extend(matrices.map(|((start, end), joint)| {
            let bind = joint.inverse_bind.inverse();
            let pivot = if bind.is_finite() { bind.translation } else { Vec3A::ZERO };
            matrix_between([start, end], pivot, t)
        }));
    });
}

/// Overrides that both ends have move; the others fade out or in. Each end's keep their order.
fn mix_overrides(
    out: &mut Vec<JointOverride>,
    mut from: &[JointOverride],
    to: &[JointOverride],
    t: f32,
) {
    let weight = |each: &JointOverride| each.weight.clamp(0.0, 1.0);
    let leaving = |each: &JointOverride| each.with_weight(weight(each) * (1.0 - t));
    for end in to {
        let source = (from.iter().enumerate())
            .filter(|(_, start)| start.joint == end.joint)
            .find_map(|(index, start)| Some((index, change_between(start.change, end.change, t)?)));
        let Some((index, change)) = source else {
            out.push(end.with_weight(weight(end) * t));
            continue;
        };
        out.extend(from[..index].iter().map(leaving));
        let start = weight(&from[index]);
        out.push(
            JointOverride::new(end.joint, change).with_weight(start + (weight(end) - start) * t),
        );
        from = &from[index + 1..];
    }
    out.extend(from.iter().map(leaving));
}

/// `None` for changes of different kinds, axes or joints.
fn change_between(from: JointChange, to: JointChange, t: f32) -> Option<JointChange> {
    use JointChange::{Aim, AimChain, Rotation, Turn, TwoBoneIk};
    Some(match (from, to) {
        _ if from == to => to,
        (JointChange::Transform(from), JointChange::Transform(to)) => {
            JointChange::Transform(Transform {
                translation: from.translation.lerp(to.translation, t),
                rotation: turn_between(from.rotation, to.rotation, t),
                scale: from.scale.lerp(to.scale, t),
            })
        }
        (Rotation(from), Rotation(to)) => Rotation(turn_between(from, to, t)),
        (Turn(from), Turn(to)) => Turn(turn_between(from, to, t)),
        (Aim { axis, target: from }, Aim { axis: same, target }) if axis == same => {
            Aim { axis, target: from.lerp(target, t) }
        }
        (
            AimChain { end, axis, target: from, max_yaw: from_yaw, max_pitch: from_pitch },
            AimChain { end: same_end, axis: same_axis, target, max_yaw, max_pitch },
        ) if (end, axis) == (same_end, same_axis) => {
            let limit =
                |from: f32, to: f32| FloatExt::lerp(from.clamp(0.0, PI), to.clamp(0.0, PI), t);
            let (max_yaw, max_pitch) = (limit(from_yaw, max_yaw), limit(from_pitch, max_pitch));
            AimChain { end, axis, target: from.lerp(target, t), max_yaw, max_pitch }
        }
        (
            TwoBoneIk { middle, end, target: from, pole: from_pole },
            TwoBoneIk { middle: same_middle, end: same_end, target, pole },
        ) if (middle, end) == (same_middle, same_end) => {
            TwoBoneIk { middle, end, target: from.lerp(target, t), pole: from_pole.lerp(pole, t) }
        }
        _ => return None,
    })
}

/// Mixing matrices entry by entry would shrink a turning limb. So the turn is taken out and mixed
/// apart, while `pivot`, the joint in the bind pose, moves in a straight line.
fn matrix_between(ends: [&Affine3A; 2], pivot: Vec3A, t: f32) -> Affine3A {
    let turns = ends.map(|end| turn_of(end.matrix3));
    let [start, end] = [0, 1].map(|i| Mat3A::from_quat(turns[i].conjugate()) * ends[i].matrix3);
    let matrix3 = Mat3A::from_quat(turns[0].slerp(turns[1], t)) * (start + (end - start) * t);
    let [start, end] = ends.map(|end| end.transform_point3a(pivot));
    Affine3A { matrix3, translation: start.lerp(end, t) - matrix3 * pivot }
}

/// The turn that takes X, and the plane of X and Y, where `matrix` does.
fn turn_of(matrix: Mat3A) -> Quat {
    let x = matrix.x_axis.try_normalize();
    let z = matrix.x_axis.cross(matrix.y_axis).try_normalize();
    let axes = x.zip(z).map(|(x, z)| Mat3A::from_cols(x, z.cross(x), z));
    axes.map_or(Quat::IDENTITY, |axes| Quat::from_mat3a(&axes).normalize())
}
