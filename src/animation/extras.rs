//! What only a few characters have.

use glam::{Affine3A, Vec4};

use super::JointOverride;
use crate::rig::history::Epoch;
use crate::rig::{MeshId, MorphId, Rig};

/// The rarer parts of a character's state. A [`Frame`](crate::Frame) keeps them aside, so they cost
/// other characters nothing.
#[derive(Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Extras {
    /// Morph weights that the game sets, in place of the clips'.
    pub morph_weights: Vec<(MorphId, f32)>,
    /// Changes to single joints, after the clips and in this order.
    pub overrides: Vec<JointOverride>,
    /// Unless empty, the whole palette, one matrix for each joint, from a ragdoll or an IK solver.
    /// Each is the joint's model-space matrix times its inverse bind matrix.
    pub palette: Vec<Affine3A>,
    /// Meshes not to draw. For loadouts, use an [`Appearance`](crate::Appearance).
    pub hidden_meshes: Vec<MeshId>,
    /// Passed to the host's fragment shader as it is.
    pub user_data: Vec4,
    /// When its ids were last known to be those of its rig.
    pub(crate) epoch: Epoch,
}

impl Clone for Extras {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// Reuses the lists' memory, which a derived `Clone` would not.
    #[inline(always)]
    fn clone_from(&mut self, source: &Self) {
        copy_list(&mut self.morph_weights, &source.morph_weights);
        copy_list(&mut self.overrides, &source.overrides);
        copy_list(&mut self.palette, &source.palette);
        copy_list(&mut self.hidden_meshes, &source.hidden_meshes);
        (self.user_data, self.epoch) = (source.user_data, source.epoch);
    }
}

/// Most lists have one entry or none, for which a call to `memcpy` is most of the cost.
#[inline(always)]
fn copy_list<T: Copy>(to: &mut Vec<T>, from: &[T]) {
    match (&mut to[..], from) {
        ([], []) => {}
        ([to], [from]) => *to = *from,
        _ => refill(to, from),
    }
}

#[inline(never)]
fn refill<T: Copy>(to: &mut Vec<T>, from: &[T]) {
    to.clear();
    // Exactly, so that the short lists of a crowd lie close together.
    to.reserve_exact(from.len());
    to.extend_from_slice(from);
}

impl Extras {
    pub(crate) const NONE: &Self = &Self {
        morph_weights: Vec::new(),
        overrides: Vec::new(),
        palette: Vec::new(),
        hidden_meshes: Vec::new(),
        user_data: Vec4::ZERO,
        epoch: Epoch::FIRST,
    };

    /// Empties it, keeping its memory.
    pub fn clear(&mut self) {
        self.clone_from(Self::NONE);
        self.epoch = Epoch::now();
    }

    /// Whether it is as good as having none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.changes_pose() && self.hidden_meshes.is_empty() && self.user_data == Vec4::ZERO
    }

    /// Whether the layers alone no longer decide the pose.
    #[inline]
    pub(crate) fn changes_pose(&self) -> bool {
        !(self.morph_weights.is_empty() && self.overrides.is_empty() && self.palette.is_empty())
    }

    /// Whether every number is finite and `rig` has all that it names.
    #[inline(always)]
    pub(crate) fn fits(&self, rig: &Rig) -> bool {
        // With `all`, this one stays a call.
        for each in &self.overrides {
            if !each.fits(rig) {
                return false;
            }
        }
        let joints = rig.joints().len();
        self.morph_weights.iter().all(|(id, w)| id.index() < rig.morphs().len() && w.is_finite())
            && (self.palette.is_empty() || self.palette.len() == joints)
            && self.palette.iter().all(Affine3A::is_finite)
            && self.hidden_meshes.iter().all(|mesh| mesh.index() < rig.meshes().len())
    }
}
