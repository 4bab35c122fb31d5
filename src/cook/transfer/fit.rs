//! How well two skeletons fit, where their joints match by name.

use std::collections::BTreeSet;

use glam::Vec3;

use super::ADVICE;
use super::clips::{Link, Transfer};
use crate::rig::keys::Target;
use crate::rig::{Clip, JointId};

/// Fewer joints than this say too little about a skeleton.
const FEWEST: usize = 6;
/// The cosine of the angle past which two bones lie along different axes.
const SAME_AXIS: f32 = 0.7;

/// Where a joint is on its parent in each skeleton, in the target's units.
pub(in crate::cook) struct Bone {
    pub joint: usize,
    pub theirs: Vec3,
    pub own: Vec3,
}

impl Transfer<'_> {
    /// The target's joints that have a length and a match.
    pub fn bones(&self) -> impl Iterator<Item = Bone> {
        let bones = self.links.iter().zip(&self.from.nodes).filter_map(|(link, node)| {
            let Link::To(own, conversion) = link else { return None };
            let (theirs, joint) = (conversion.point(node.rest.translation), own.index());
            Some(Bone { joint, theirs, own: self.to.nodes[joint].rest.translation })
        });
        bones.filter(|bone| self.to.nodes[bone.joint].is_joint && bone.own.length() > 1e-4)
    }

    /// Whether one of the source's clips changes where a joint of the target is on its parent.
    pub fn moves(&self, clip: &Clip, joint: usize) -> bool {
        clip.tracks.iter().any(|track| {
            let Target::Translation(theirs) = track.target else { return false };
            self.links.get(theirs.index()).and_then(Link::joint) == Some(joint) && track.varies()
        })
    }

    /// Why one of the source's clips cannot be meant for this skeleton, if it cannot.
    pub(super) fn misfit(&self, clip: &Clip) -> Option<String> {
        let keyed = clip.tracks.iter().filter_map(|track| track.target.joint());
        let keyed = BTreeSet::from_iter(keyed.map(JointId::index));
        let driven = BTreeSet::from_iter(keyed.iter().filter_map(|&node| self.links[node].joint()));
        let (count, theirs) = (driven.len(), keyed.len());
        let own = self.to.nodes.iter().filter(|node| node.is_joint).count();
        if theirs >= FEWEST && 2 * count < theirs && 3 * count < own {
            return Some(format!(
                "it moves {count} of the rig's {own} joints, and {theirs} in its own file; {ADVICE}"
            ));
        }

        let bones = Vec::from_iter(self.bones().filter(|bone| driven.contains(&bone.joint)));
        let is_askew = |bone: &&Bone| {
            bone.theirs.normalize_or_zero().dot(bone.own.normalize_or_zero()) < SAME_AXIS
        };
        let (askew, all) = (bones.iter().filter(is_askew).count(), bones.len());
        (all >= FEWEST && 2 * askew > all)
            .then(|| format!("{askew} of the {all} bones that it moves have other axes; {ADVICE}"))
    }
}
