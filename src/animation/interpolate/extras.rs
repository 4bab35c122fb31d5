//! One character's extras, between two frames.

use std::mem::discriminant;

use glam::{Affine3A, Mat3A, Quat, Vec3A};

use super::turn_between;
use crate::animation::blend::{Blender, Source};
use crate::animation::{Extras, Frame, JointChange, JointOverride, Layer, Pose};
use crate::rig::{Rig, Transform};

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
pub(super) fn interpolate(
    out: &mut Extras,
    rig: &Rig,
    ends: [End; 2],
    t: f32,
    poses: &mut [Pose; 2],
) {
    let [from, to] = ends.map(|end| end.extras);
    out.hidden_meshes.clone_from(&to.hidden_meshes);
    out.user_data = to.user_data;

    // Where only one end sets a weight, the other has that of its clips.
    let blenders = ends.map(|end| Blender::new(rig, end.layers, Some(end.extras), Source::Baked));
    for &(morph, _) in to.morph_weights.iter().chain(&from.morph_weights) {
        if out.morph_weights.iter().all(|&(done, _)| done != morph) {
            let [start, end] = blenders.each_ref().map(|each| each.morph_weight(morph.index()));
            out.morph_weights.push((morph, start + (end - start) * t));
        }
    }

    mix_overrides(&mut out.overrides, &from.overrides, &to.overrides, t);

    if from.palette == to.palette {
        out.palette.clone_from(&to.palette);
    } else {
        for (pose, end) in poses.iter_mut().zip(ends) {
            pose.evaluate(rig, end.layers, Some(end.extras), Source::Baked);
        }
        let matrices = poses[0].palette().iter().zip(poses[1].palette()).zip(rig.joints());
        out.palette.extend(matrices.map(|((start, end), joint)| {
            let bind = joint.inverse_bind.inverse();
            let pivot = if bind.is_finite() { bind.translation } else { Vec3A::ZERO };
            matrix_between([start, end], pivot, t)
        }));
    }
}

/// Overrides that both ends have move; the others fade out or in.
fn mix_overrides(
    out: &mut Vec<JointOverride>,
    from: &[JointOverride],
    to: &[JointOverride],
    t: f32,
) {
    let weight = |each: &JointOverride| each.weight.clamp(0.0, 1.0);
    let leaving = (0..from.len()).filter(|&index| counterpart(from, index, to).is_none());
    out.extend(leaving.map(|index| from[index].with_weight(weight(&from[index]) * (1.0 - t))));
    out.extend(to.iter().enumerate().map(|(index, end)| {
        match counterpart(to, index, from) {
            Some(start) if start == end => *end,
            Some(start) => {
                JointOverride::new(end.joint, change_between(start.change, end.change, t))
                    .with_weight(weight(start) + (weight(end) - weight(start)) * t)
            }
            None => end.with_weight(weight(end) * t),
        }
    }));
}

/// The override in `others` of the same joint and kind as `own[index]`, and as many of those before it.
fn counterpart<'a>(
    own: &[JointOverride],
    index: usize,
    others: &'a [JointOverride],
) -> Option<&'a JointOverride> {
    let key = |each: &JointOverride| (each.joint, discriminant(&each.change));
    let alike = |each: &&JointOverride| key(each) == key(&own[index]);
    others.iter().filter(alike).nth(own[..index].iter().filter(alike).count())
}

fn change_between(from: JointChange, to: JointChange, t: f32) -> JointChange {
    use JointChange::{Aim, Rotation, Turn};
    match (from, to) {
        (JointChange::Transform(from), JointChange::Transform(to)) => {
            JointChange::Transform(Transform {
                translation: from.translation.lerp(to.translation, t),
                rotation: turn_between(from.rotation, to.rotation, t),
                scale: from.scale.lerp(to.scale, t),
            })
        }
        (Rotation(from), Rotation(to)) => Rotation(turn_between(from, to, t)),
        (Turn(from), Turn(to)) => Turn(turn_between(from, to, t)),
        (Aim { target: from, .. }, Aim { axis, target }) => {
            Aim { axis, target: from.lerp(target, t) }
        }
        _ => to,
    }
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
