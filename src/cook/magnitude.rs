//! Refuses numbers that are finite alone, but overflow once a pose multiplies them.

use glam::Vec4;

use crate::cook::RigBuilder;
use crate::rig::keys::Target;
use crate::rig::{Interpolation, Joint, RigError, Track};

/// Far above any real rig, and low enough that sums of such terms fit an `f32`.
const LARGEST: f64 = 1e30;

pub(super) fn check(builder: &RigBuilder, joints: &[Joint]) -> Result<(), RigError> {
    let rest = |joint: &Joint| [joint.rest.translation, joint.rest.scale];
    let mut moves = Vec::from_iter(joints.iter().map(|j| rest(j).map(|v| size(v.extend(0.0)))));
    let mut weights = Vec::from_iter(builder.morphs.iter().map(|m| f64::from(m.rest.abs())));
    for clip in &builder.clips {
        for track in &clip.tracks {
            let largest = match track.target {
                Target::Translation(joint) => &mut moves[joint.index()][0],
                Target::Scale(joint) => &mut moves[joint.index()][1],
                Target::Morph(morph) => &mut weights[morph.index()],
                Target::Rotation(_) => &mut 0.0,
            };
            *largest = largest.max(extreme(track));
            require_small(*largest, format_args!("clip {:?}", clip.name))?;
        }
    }

    let mut extent = 1.0_f64;
    for mesh in builder.meshes.iter().map(|pending| &pending.mesh) {
        let mut own = mesh.positions.iter().map(|p| size(p.extend(0.0))).fold(0.0, f64::max);
        for target in &mesh.morphs {
            let deltas = target.deltas.iter().map(|delta| size(delta.position.extend(0.0)));
            own += deltas.fold(0.0, f64::max) * weights[target.morph.index()].max(1.0);
        }
        require_small(own, format_args!("mesh {:?}", mesh.name))?;
        extent = extent.max(own);
    }

    // For each joint, the most that it and those above can scale by. Shrinking does not count, since
    // a product may overflow before it is shrunk.
    let mut scales: Vec<f64> = Vec::with_capacity(joints.len());
    for (joint, [translation, scale]) in joints.iter().zip(moves) {
        let above = joint.parent.map_or(1.0, |parent| scales[parent.index()]);
        let unbind = joint.inverse_bind.to_cols_array().map(|entry| f64::from(entry.abs()));
        let reach = unbind.into_iter().fold(1.0, f64::max) * extent * scale.max(1.0) + translation;
        require_small(above * reach, format_args!("joint {:?}", joint.name))?;
        scales.push(above * scale.max(1.0));
    }
    Ok(())
}

/// A size that no value on the curve exceeds.
fn extreme(Track { keys, .. }: &Track) -> f64 {
    let span = |key: usize| match (keys.times.get(key.wrapping_sub(1)), keys.times.get(key)) {
        (Some(&start), Some(&end)) => f64::from(end) - f64::from(start),
        _ => 0.0,
    };
    let (mut value, mut overshoot) = (0.0_f64, 0.0_f64);
    for (index, &stored) in keys.values.iter().enumerate() {
        match (keys.interpolation, index % 3) {
            (Interpolation::Cubic, side @ (0 | 2)) => {
                overshoot = overshoot.max(size(stored) * span(index / 3 + side / 2) / 4.0);
            }
            _ => value = value.max(size(stored)),
        }
    }
    value + overshoot
}

fn size(vector: Vec4) -> f64 {
    vector.abs().max_element().into()
}

fn require_small(size: f64, place: std::fmt::Arguments) -> Result<(), RigError> {
    let cause = "its positions and scales are so large that a pose would overflow";
    if size <= LARGEST { Ok(()) } else { Err(RigError::invalid(place, cause)) }
}
