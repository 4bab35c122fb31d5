//! How a humanoid stands in one pose.

use glam::{Quat, Vec3};

use super::math::{aim, angle, nearest_axis, roll};
use super::roles::{Role, Roles};
use super::skeleton::Placed;

/// In legs: how far a joint may be from its twin's mirror image, in a pose that is symmetric.
const SYMMETRIC: f32 = 0.08;
/// In radians: legs that are further from the trunk's line do not stand under it.
pub(super) const STANDING: f32 = 0.6;

/// The landmarks of a humanoid in one pose.
#[derive(Clone, Copy)]
pub(super) struct Stance<'a>(pub &'a Roles, pub &'a [Placed]);

impl Stance<'_> {
    pub fn pair(self, role: Role) -> [Vec3; 2] {
        self.0.pair(role).map(|node| self.1[node].position())
    }

    pub fn middle(self, role: Role) -> Vec3 {
        let [left, right] = self.pair(role);
        left.midpoint(right)
    }

    /// From the right one to the left one.
    pub fn across(self, role: Role) -> Vec3 {
        let [left, right] = self.pair(role);
        (left - right).normalize_or_zero()
    }

    pub fn trunk(self) -> Vec3 {
        self.middle(Role::UPPER_ARM) - self.middle(Role::UPPER_LEG)
    }

    /// The thighs, then the shins, each from the top down.
    pub fn leg_bones(self) -> [Vec3; 4] {
        let [hips, knees, ankles] = Role::LEG.map(|role| self.pair(role));
        [knees[0] - hips[0], knees[1] - hips[1], ankles[0] - knees[0], ankles[1] - knees[1]]
    }

    pub fn leg_length(self) -> f32 {
        self.leg_bones().iter().map(|bone| bone.length()).sum::<f32>() / 2.0
    }

    /// The axis that it stands along.
    pub fn up(self) -> Vec3 {
        nearest_axis(self.middle(Role::UPPER_ARM) - self.middle(Role::FOOT))
    }

    /// The way that it faces. In a stride, the hips and the shoulders turn against each other.
    pub fn facing(self) -> Quat {
        let left = self.across(Role::UPPER_LEG) + self.across(Role::UPPER_ARM);
        roll(aim(Quat::IDENTITY, Vec3::Y, self.up()), Vec3::Y, Vec3::X, left)
    }

    /// The mean angle between its legs' bones and the way down.
    pub fn splay(self) -> f32 {
        let down = -nearest_axis(self.trunk());
        self.leg_bones().iter().map(|&bone| angle(bone, down)).sum::<f32>() / 4.0
    }

    /// In legs.
    pub fn asymmetry(self) -> f32 {
        let (normal, middle) = (self.facing() * Vec3::X, self.middle(Role::UPPER_LEG));
        let apart = [Role::UPPER_ARM, Role::LOWER_ARM, Role::LOWER_LEG, Role::FOOT].map(|role| {
            let [left, right] = self.pair(role);
            (left - middle).reflect(normal).distance(right - middle)
        });
        apart.into_iter().fold(0.0, f32::max) / self.leg_length()
    }

    pub fn is_neutral(self) -> bool {
        self.asymmetry() < SYMMETRIC && self.splay() < STANDING
    }

    pub fn lower_ankle(self, up: Vec3) -> f32 {
        let [left, right] = self.pair(Role::FOOT);
        left.dot(up).min(right.dot(up))
    }
}
