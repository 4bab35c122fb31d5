//! Refuses numbers that are finite alone, but overflow once a pose multiplies them.

use glam::Vec4;

use crate::rig::keys::Target;
use crate::rig::table::Table;
use crate::rig::{Interpolation, Joint, Rig, RigError, Track};

/// Far above any real rig, and low enough that sums of such terms fit an `f32`.
const LARGEST: f64 = 1e30;

/// Sizes that no key, and no point between keys, exceeds.
pub struct Extremes {
    /// For each joint, of its translation and its scale.
    moves: Vec<[f64; 2]>,
    weights: Vec<f64>,
}

impl Extremes {
    /// For a channel of the [`Table`]; `None` for a rotation.
    pub(super) fn of_channel(&self, channel: usize) -> Option<f64> {
        let Some(&[translation, scale]) = self.moves.get(channel / Table::CHANNELS_PER_JOINT)
        else {
            return Some(self.weights[channel - self.moves.len() * Table::CHANNELS_PER_JOINT]);
        };
        match channel % Table::CHANNELS_PER_JOINT {
            Table::TRANSLATION => Some(translation),
            Table::SCALE => Some(scale),
            _ => None,
        }
    }
}

/// Reads only the rig's sources.
pub fn check(rig: &Rig) -> Result<Extremes, RigError> {
    let joints = &rig.joints;
    let rest = |joint: &Joint| [joint.rest.translation, joint.rest.scale];
    let mut moves = Vec::from_iter(joints.iter().map(|j| rest(j).map(|v| size(v.extend(0.0)))));
    let mut weights = Vec::from_iter(rig.morphs.iter().map(|m| f64::from(m.rest.abs())));
    for clip in &rig.clips {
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
    for mesh in rig.source_meshes() {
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
    for (joint, &[translation, scale]) in joints.iter().zip(&moves) {
        let above = joint.parent.map_or(1.0, |parent| scales[parent.index()]);
        let unbind = joint.inverse_bind.to_cols_array().map(|entry| f64::from(entry.abs()));
        let reach = unbind.into_iter().fold(1.0, f64::max) * extent * scale.max(1.0) + translation;
        require_small(above * reach, format_args!("joint {:?}", joint.name))?;
        scales.push(above * scale.max(1.0));
    }
    Ok(Extremes { moves, weights })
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

pub(super) fn size(vector: Vec4) -> f64 {
    vector.abs().max_element().into()
}

fn require_small(size: f64, place: std::fmt::Arguments) -> Result<(), RigError> {
    let cause = "its positions and scales are so large that a pose would overflow";
    if size <= LARGEST { Ok(()) } else { Err(RigError::invalid(place, cause)) }
}
