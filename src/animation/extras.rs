//! What only a few characters have.

use glam::{Affine3A, Quat, Vec3, Vec4};

use crate::rig::history::Epoch;
use crate::rig::{JointId, MeshId, MorphId, Rig, Transform};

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
    /// Meshes not to draw.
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
    #[inline]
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
        _ => {
            to.clear();
            // Exactly, so that the short lists of a crowd lie close together.
            to.reserve_exact(from.len());
            to.extend_from_slice(from);
        }
    }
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
    pub(crate) fn fits(&self, rig: &Rig) -> bool {
        let joints = rig.joints().len();
        self.morph_weights.iter().all(|(id, w)| id.index() < rig.morphs().len() && w.is_finite())
            && self.overrides.iter().all(|each| each.joint.index() < joints && each.is_finite())
            && (self.palette.is_empty() || self.palette.len() == joints)
            && self.palette.iter().all(Affine3A::is_finite)
            && self.hidden_meshes.iter().all(|mesh| mesh.index() < rig.meshes().len())
    }
}

/// A change to one joint, which its children follow.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct JointOverride {
    /// The joint.
    pub joint: JointId,
    /// What happens to it.
    pub change: JointChange,
    /// How much of that, from 0 to 1.
    pub weight: f32,
}

/// What a [`JointOverride`] does. Changes relative to the parent apply before those in model space.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum JointChange {
    /// Replaces its transform relative to its parent.
    Transform(Transform),
    /// Replaces its rotation relative to its parent.
    Rotation(Quat),
    /// Turns it about its own origin, by a rotation in model space.
    Turn(Quat),
    /// Turns it the shortest way until it points at a target.
    Aim {
        /// The direction that should point, in the joint's own space.
        axis: Vec3,
        /// The point to aim at, in model space.
        target: Vec3,
    },
}

impl JointOverride {
    /// `change` at full weight.
    pub const fn new(joint: JointId, change: JointChange) -> Self {
        Self { joint, change, weight: 1.0 }
    }

    /// With another weight.
    #[must_use]
    pub const fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    fn is_finite(&self) -> bool {
        let is_rotation = |rotation: Quat| rotation.length_squared().is_normal();
        self.weight.is_finite()
            && match self.change {
                JointChange::Transform(to) => to.is_finite() && is_rotation(to.rotation),
                JointChange::Rotation(turn) | JointChange::Turn(turn) => is_rotation(turn),
                JointChange::Aim { axis, target } => axis.is_finite() && target.is_finite(),
            }
    }

    /// Applies the changes that are relative to the parent.
    pub(super) fn apply_local(&self, local: &mut Transform) {
        let to = match self.change {
            JointChange::Transform(to) => to,
            JointChange::Rotation(rotation) => Transform { rotation, ..*local },
            JointChange::Turn(_) | JointChange::Aim { .. } => return,
        };
        let weight = self.weight.clamp(0.0, 1.0);
        local.translation = local.translation.lerp(to.translation, weight);
        local.rotation = local.rotation.slerp(to.rotation.normalize(), weight);
        local.scale = local.scale.lerp(to.scale, weight);
    }

    /// Applies the changes that are in model space.
    pub(super) fn apply_model(&self, model: &mut Affine3A) {
        let turn = match self.change {
            JointChange::Turn(turn) => turn.normalize(),
            JointChange::Aim { axis, target } => {
                let from = model.transform_vector3(axis).try_normalize();
                let to = (target - Vec3::from(model.translation)).try_normalize();
                from.zip(to).map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to))
            }
            JointChange::Transform(_) | JointChange::Rotation(_) => return,
        };
        let turn = Quat::IDENTITY.slerp(turn, self.weight.clamp(0.0, 1.0));
        model.matrix3 = glam::Mat3A::from_quat(turn) * model.matrix3;
    }
}
