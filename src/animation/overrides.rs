//! What a game changes in a pose, after the clips.

use glam::{Quat, Vec3};

use crate::rig::{JointId, Rig, Transform};

/// The most joints from an override's own down to its `end`, both included.
pub(crate) const MAX_CHAIN: usize = 8;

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
    /// Aims a joint within limits, by turning each joint from this one down to it by an equal share:
    /// a spine and a head. It yaws about the model's Y and pitches, so nothing rolls; that suits an
    /// axis that is roughly level.
    AimChain {
        /// The joint that should point: this one, or one at most seven below it.
        end: JointId,
        /// The direction that should point, in the space of `end`.
        axis: Vec3,
        /// The point to aim at, in model space.
        target: Vec3,
        /// The most radians that it turns to either side of where the clips have it.
        max_yaw: f32,
        /// The same, up or down.
        max_pitch: f32,
    },
    /// Bends a limb, of which this joint is the hip or shoulder, until its end is at a target or as near
    /// as it reaches. The end stays turned as it was, so a foot stays level.
    ///
    /// The weight moves the target and the pole from where the clips have the limb. Limbs should not
    /// share a bone.
    TwoBoneIk {
        /// The knee or elbow: any joint between this one and `end`.
        middle: JointId,
        /// The ankle or wrist, at most seven joints below this one.
        end: JointId,
        /// Where `end` should be, in model space.
        target: Vec3,
        /// A point that `middle` bends towards, in model space.
        pole: Vec3,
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

    /// Whether its numbers are usable, and `rig` has its joints in the order that it needs.
    #[inline(always)]
    pub(crate) fn fits(&self, rig: &Rig) -> bool {
        let is_rotation = |rotation: Quat| rotation.length_squared().is_normal();
        self.joint.index() < rig.joints().len()
            && self.weight.is_finite()
            && match self.change {
                JointChange::Transform(to) => to.is_finite() && is_rotation(to.rotation),
                JointChange::Rotation(turn) | JointChange::Turn(turn) => is_rotation(turn),
                JointChange::Aim { axis, target } => axis.is_finite() && target.is_finite(),
                JointChange::AimChain { end, axis, target, max_yaw, max_pitch } => {
                    (axis.is_finite() && target.is_finite())
                        && !(max_yaw.is_nan() || max_pitch.is_nan())
                        && levels_below(rig, self.joint, end).is_some()
                }
                JointChange::TwoBoneIk { middle, end, target, pole } => {
                    let levels = [self.joint, middle].map(|top| levels_below(rig, top, end));
                    (target.is_finite() && pole.is_finite())
                        && matches!(levels, [Some(all), Some(lower)] if 0 < lower && lower < all)
                }
            }
    }

    /// Every joint that it names, its own first.
    pub(crate) fn joints_mut(&mut self) -> impl Iterator<Item = &mut JointId> {
        let others = match &mut self.change {
            JointChange::AimChain { end, .. } => [None, Some(end)],
            JointChange::TwoBoneIk { middle, end, .. } => [Some(middle), Some(end)],
            _ => [None, None],
        };
        std::iter::once(&mut self.joint).chain(others.into_iter().flatten())
    }

    /// Applies the changes that are relative to the parent.
    pub(super) fn apply_local(&self, local: &mut Transform) {
        let to = match self.change {
            JointChange::Transform(to) => to,
            JointChange::Rotation(rotation) => Transform { rotation, ..*local },
            _ => return,
        };
        let weight = self.weight.clamp(0.0, 1.0);
        local.translation = local.translation.lerp(to.translation, weight);
        local.rotation = local.rotation.slerp(to.rotation.normalize(), weight);
        local.scale = local.scale.lerp(to.scale, weight);
    }
}

/// How many joints `end` is below `top`, if they are the ends of a chain of at most [`MAX_CHAIN`].
#[inline]
pub(crate) fn levels_below(rig: &Rig, top: JointId, end: JointId) -> Option<usize> {
    rig.ancestry(end).take(MAX_CHAIN).position(|joint| joint == top)
}
