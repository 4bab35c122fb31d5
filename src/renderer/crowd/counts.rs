//! What became of a frame's characters.

use super::MAX_LEVELS;
use crate::rig::RigId;

/// What became of one frame's characters.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CrowdCounts {
    /// Which call to `prepare` they are from, counting from 1. Zero until the first are back.
    pub frame: u64,
    /// Characters in that frame, with its population's members.
    pub characters: usize,
    /// Characters left out because a number was not finite, or an id named nothing.
    pub invalid_characters: usize,
    /// Characters left out because their rig did not fit. [`Crowd::install`](crate::Crowd::install)
    /// says why.
    pub uninstalled_characters: usize,
    /// Poses that the GPU computed for single characters. Everybody else shared one.
    pub own_poses: usize,
    /// Characters that were due their own pose, but shared one because `pose_budget` was spent.
    pub over_budget: usize,
    /// One for each view.
    pub views: Vec<ViewCounts>,
    /// One for each rig in use, in order of id.
    pub rigs: Vec<RigCounts>,
}

/// What one view saw.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ViewCounts {
    /// Characters in its lists.
    pub drawn: usize,
    /// Characters that it cannot see, for any reason. Those left out do not count.
    pub culled: usize,
    /// Those of `culled` that its [`Occluders`](crate::Occluders) hide.
    pub occluded: usize,
    /// Those of `culled` that fall between its [samples](crate::View::with_samples).
    pub too_small: usize,
    /// Triangles of those drawn, over the opaque and blended phases.
    pub triangles: u64,
    pub(super) levels: [usize; MAX_LEVELS],
}

impl ViewCounts {
    /// Characters drawn at each level of detail, from the full one to the coarsest in use.
    pub fn levels(&self) -> &[usize] {
        up_to_last_used(&self.levels)
    }
}

/// What one rig's characters cost, summed over the views.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct RigCounts {
    /// The rig.
    pub rig: RigId,
    /// Own poses for characters that play one clip, and are too near to share.
    pub near_poses: usize,
    /// Own poses for characters that blend layers.
    pub blending_poses: usize,
    /// Own poses for characters with overrides or game-set morph weights.
    pub overridden_poses: usize,
    pub(super) levels: [usize; MAX_LEVELS],
    pub(super) triangles: [u64; MAX_LEVELS],
}

impl RigCounts {
    /// Characters drawn at each level of detail, from the full one to the coarsest in use.
    pub fn levels(&self) -> &[usize] {
        up_to_last_used(&self.levels)
    }

    /// Their triangles, at each of those levels.
    pub fn triangles(&self) -> &[u64] {
        &self.triangles[..self.levels().len()]
    }
}

fn up_to_last_used(levels: &[usize]) -> &[usize] {
    &levels[..levels.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1)]
}
