//! Works out a rig's [`Bounds`] from its baked clips.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};

use super::level::Lods;
use crate::rig::bounds::{Bounds, Part};
use crate::rig::keys::arc;
use crate::rig::packed::JointReach;
use crate::rig::skeleton::fill_palette;
use crate::rig::table::{Cursor, Table};
use crate::rig::{Aabb, ClipId, Rig};

impl Bounds {
    pub(super) fn of(rig: &Rig, lods: &Lods) -> Self {
        let mut bounds = Self { parts: parts(rig, lods), ..Self::default() };
        let ranges = ChannelRanges::of(&rig.table);
        let morph_range = |morph| ranges.largest[rig.table.morph_channel(morph)];
        bounds.morph_extremes = (0..rig.morphs.len()).map(morph_range).collect();
        bounds.reach = std::array::from_fn(|layers| bounds.reaches(rig, &ranges, layers).0);
        let (_, joint_reaches) = bounds.reaches(rig, &ranges, 0);
        bounds.clips = (0..rig.table.timelines.len())
            .map(|clip| bounds.around_clip(rig, ClipId::new(clip), &joint_reaches))
            .collect();
        bounds
    }

    /// How far a vertex can get, whatever the rotations: from the origin, and from each joint above
    /// it in that joint's own space (`None` if it carries no vertex).
    fn reaches(
        &self,
        rig: &Rig,
        ranges: &ChannelRanges,
        additive: usize,
    ) -> (f32, Vec<Option<f32>>) {
        let mut reaches = vec![None; rig.joints.len()];
        for part in &self.parts {
            // An additive layer adds the difference of two values, so up to twice the largest.
            let weight = |morph: usize| self.morph_extremes[morph] * (1 + 2 * additive) as f32;
            let to_joint = rig.joints[part.joint].inverse_bind;
            let distances =
                part.morphed(weight).corners().map(|p| to_joint.transform_point3(p).length());
            reaches[part.joint] = distances.reduce(f32::max);
        }
        let mut total = 0.0_f32;
        for (index, joint) in rig.joints.iter().enumerate().rev() {
            let Some(own) = reaches[index] else { continue };
            let [translation, scale] = [Table::TRANSLATION, Table::SCALE].map(|offset| {
                let channel = index * Table::CHANNELS_PER_JOINT + offset;
                ranges.largest[channel] + additive as f32 * ranges.change[channel]
            });
            let above = joint.parent.map_or(&mut total, |p| reaches[p.index()].get_or_insert(0.0));
            *above = above.max(translation + scale * own);
        }
        (total, reaches)
    }

    /// For each joint and each morph, what bounds the effect of a game's overriding it.
    pub(super) fn override_reaches(&self, rig: &Rig) -> (Vec<JointReach>, Vec<f32>) {
        let (ranges, additive) = (ChannelRanges::of(&rig.table), self.reach.len() - 1);
        let (mut joints, mut scales) = (Vec::new(), Vec::<f32>::new());
        for (index, reach) in self.reaches(rig, &ranges, additive).1.into_iter().enumerate() {
            let channel = index * Table::CHANNELS_PER_JOINT + Table::SCALE;
            let parent_scale =
                rig.joints[index].parent.map_or(1.0, |parent| scales[parent.index()]);
            let own = ranges.largest[channel] + additive as f32 * ranges.change[channel];
            scales.push((parent_scale * own).min(f32::MAX));
            let reach = (scales[index] * reach.unwrap_or(0.0)).min(f32::MAX);
            joints.push(JointReach { parent_scale, reach });
        }
        let mut morphs = vec![0.0_f32; rig.morphs.len()];
        for part in &self.parts {
            let unbind = rig.joints[part.joint].inverse_bind.matrix3.to_cols_array();
            let scale = scales[part.joint] * unbind.iter().map(|x| x * x).sum::<f32>().sqrt();
            for &(morph, reach) in &part.morphs {
                morphs[morph] = morphs[morph].max((scale * reach).min(f32::MAX));
            }
        }
        (joints, morphs)
    }

    fn around_clip(&self, rig: &Rig, clip: ClipId, reaches: &[Option<f32>]) -> Aabb {
        let times = &rig.table.timelines[clip.index()].times;
        let (mut palette, mut paths) = (Vec::new(), Vec::new());
        let (mut all, mut arriving) = (Aabb::EMPTY, 0.0_f32);
        for row in 0..times.len() {
            let here = rig.table.cursor_in_row(clip, row, 0.0);
            let leaving = match times.get(row + 1) {
                Some(&next) if next > times[row] => longest_path(rig, here, reaches, &mut paths),
                _ => 0.0,
            };
            // Between two rows, a vertex is within half its path of where it is at one of them.
            fill_palette(&rig.joints, |joint| here.joint(joint), &mut palette);
            let pose = self.around_pose(&palette, &self.morph_extremes);
            all = all.union(pose.padded(arriving.max(leaving) / 2.0));
            arriving = leaving;
        }
        let reach = Vec3::splat(self.reach[0]);
        Aabb { min: all.min.max(-reach), max: all.max.min(reach) }
    }
}

/// An upper bound on how far any vertex travels between a cursor's two rows.
fn longest_path(rig: &Rig, cursor: Cursor, reaches: &[Option<f32>], below: &mut Vec<f32>) -> f32 {
    below.clear();
    below.resize(rig.joints.len(), 0.0);
    let mut total = 0.0_f32;
    for (index, joint) in rig.joints.iter().enumerate().rev() {
        let Some(reach) = reaches[index] else { continue };
        let (from, to) = (cursor.joint(index), Cursor { fraction: 1.0, ..cursor }.joint(index));
        let scale = from.scale.abs().max(to.scale.abs()).max_element();
        let angle = 2.0 * arc(from.rotation.into(), to.rotation.into());
        let path = from.translation.distance(to.translation)
            + (angle * scale + (to.scale - from.scale).abs().max_element()) * reach
            + scale * below[index];
        let above = joint.parent.map_or(&mut total, |parent| &mut below[parent.index()]);
        *above = above.max(path);
    }
    total
}

fn parts(rig: &Rig, lods: &Lods) -> Vec<Part> {
    let mut boxes = vec![Aabb::EMPTY; rig.joints.len()];
    let mut morphs = vec![BTreeMap::<usize, f32>::new(); rig.joints.len()];
    for mesh in rig.meshes.iter().chain(lods.meshes()) {
        for (&position, influences) in mesh.positions.iter().zip(&mesh.influences) {
            for (joint, _) in influences.iter() {
                boxes[joint.index()] = boxes[joint.index()].union(Aabb::around([position]));
            }
        }
        for target in &mesh.morphs {
            for delta in &target.deltas {
                for (joint, _) in mesh.influences[delta.vertex as usize].iter() {
                    let reach = morphs[joint.index()].entry(target.morph.index()).or_default();
                    *reach = reach.max(delta.position.length());
                }
            }
        }
    }
    (boxes.into_iter().zip(morphs).enumerate())
        .filter(|(_, (unmorphed, _))| !unmorphed.is_empty())
        .map(|(joint, (unmorphed, morphs))| Part {
            joint,
            unmorphed,
            morphs: Vec::from_iter(morphs),
        })
        .collect()
}

/// The extremes of each channel over all clips: a scale's largest axis, or else the length.
struct ChannelRanges {
    largest: Vec<f32>,
    /// From a clip's first row, which is what an additive layer adds.
    change: Vec<f32>,
}

impl ChannelRanges {
    fn of(table: &Table) -> Self {
        let channels = table.timelines[0].slots.len();
        let mut ranges = Self { largest: vec![0.0; channels], change: vec![0.0; channels] };
        for timeline in &table.timelines {
            for (channel, slot) in timeline.slots.iter().enumerate() {
                let is_scale = channel < table.morph_channel(0)
                    && channel % Table::CHANNELS_PER_JOINT == Table::SCALE;
                let size = |v: Vec4| if is_scale { v.abs().max_element() } else { v.length() };
                let rows = if slot.moves() { timeline.times.len() } else { 1 };
                for row in 0..rows as u32 {
                    let value = table.values[slot.index(row * timeline.stride)];
                    let change = size(value - table.values[slot.index(0)]);
                    ranges.largest[channel] = ranges.largest[channel].max(size(value));
                    ranges.change[channel] = ranges.change[channel].max(change);
                }
            }
        }
        ranges
    }
}
