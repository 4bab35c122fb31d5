//! The pose that two skeletons are compared in, the way it faces, and where the ground is.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::math::{aim, angle, least, nearest_axis, roll, squared_up};
use super::roles::{Role, Roles, SIDES};
use super::skeleton::{Placed, Skeleton};
use crate::rig::{Clip, Transform};

/// The most frames of a file's clips that are looked at.
const SAMPLES: usize = 256;
/// In legs: how far a joint may be from its twin's mirror image, in a pose that is symmetric.
const SYMMETRIC: f32 = 0.08;
/// In radians: legs that spread further have tipped their feet, or may have.
const LEGS_TOGETHER: f32 = 0.2;
/// In radians: legs that are further from the trunk's line do not stand under it.
const STANDING: f32 = 0.6;
/// In legs: how high an ankle may be above the floor at zero. Cartoons have large feet.
const ANKLE_HEIGHT: std::ops::Range<f32> = -0.05..0.5;

pub(super) struct Reference {
    pub locals: Vec<Transform>,
    pub pose: Vec<Placed>,
    /// For each foot, a pose in which it is flat on the ground.
    pub flat: [Vec<Placed>; 2],
    /// For each arm, the way that its forearm would point if the elbow were bent, where a clip shows it.
    pub folded: [Option<Vec3>; 2],
    /// From a body's space, which has X to its left, Y up and Z ahead, to model space.
    pub axes: Quat,
    /// In model space: under the hips, at the height of the ankles when they stand.
    pub origin: Vec3,
}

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
    fn leg_bones(self) -> [Vec3; 4] {
        let [hips, knees, ankles] = Role::LEG.map(|role| self.pair(role));
        [knees[0] - hips[0], knees[1] - hips[1], ankles[0] - knees[0], ankles[1] - knees[1]]
    }

    pub fn leg_length(self) -> f32 {
        self.leg_bones().iter().map(|bone| bone.length()).sum::<f32>() / 2.0
    }

    /// The axis that it stands along.
    fn up(self) -> Vec3 {
        nearest_axis(self.middle(Role::UPPER_ARM) - self.middle(Role::FOOT))
    }

    /// The way that it faces. In a stride, the hips and the shoulders turn against each other.
    pub fn facing(self) -> Quat {
        let left = self.across(Role::UPPER_LEG) + self.across(Role::UPPER_ARM);
        roll(aim(Quat::IDENTITY, Vec3::Y, self.up()), Vec3::Y, Vec3::X, left)
    }

    /// The mean angle between its legs' bones and the way down.
    fn splay(self) -> f32 {
        let down = -nearest_axis(self.trunk());
        self.leg_bones().iter().map(|&bone| angle(bone, down)).sum::<f32>() / 4.0
    }

    /// In legs.
    fn asymmetry(self) -> f32 {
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

    fn lower_ankle(self, up: Vec3) -> f32 {
        let [left, right] = self.pair(Role::FOOT);
        left.dot(up).min(right.dot(up))
    }
}

impl Reference {
    /// A pose that is taken at its word: a bind pose, or any pose of the model.
    pub fn trusted(skeleton: &Skeleton, roles: &Roles, locals: Vec<Transform>) -> Self {
        let pose = skeleton.place(&locals);
        let stance = Stance(roles, &pose);
        let (axes, up) = (squared_up(stance.facing()), stance.up());
        let origin = stance.middle(Role::UPPER_LEG).reject_from(up) + up * stance.lower_ankle(up);
        Self { locals, flat: [pose.clone(), pose.clone()], folded: [None; 2], pose, axes, origin }
    }

    /// For a file without a skin, whose default pose may be a T-pose, any frame, or no pose that a
    /// body can take. What that pose or the `named` one leaves open, the clips show.
    pub fn from_clips(
        skeleton: &Skeleton,
        roles: &Roles,
        named: Option<Vec<Transform>>,
        clips: &[&Clip],
    ) -> Self {
        let clips = &clips[..clips.len().min(SAMPLES)];
        let per_clip = SAMPLES / clips.len().max(1);
        let moments = (0..per_clip).flat_map(|step| clips.iter().map(move |&clip| (clip, step)));
        let sample = |(clip, step): (&Clip, usize)| {
            skeleton.sample(clip, clip.duration * (step as f32 / per_clip as f32))
        };
        // First frames come first. Only the landmarks are kept, since a skeleton may be huge.
        let moments = Vec::from_iter(moments);
        let (landmarks, pick) = roles.compact();
        let place = |locals: &[Transform]| pick(&skeleton.place(locals));
        let poses = Vec::from_iter(moments.iter().map(|&moment| place(&sample(moment))));
        let stance = |index: usize| Stance(&landmarks, &poses[index]);
        let rest = place(&skeleton.rest());
        let rest = Stance(&landmarks, &rest);

        // Motion capture often opens with a T-pose.
        let openings = (0..clips.len()).filter(|&first| stance(first).is_neutral());
        let opening = least(openings, |&first| stance(first).splay()).filter(|&first| {
            !rest.is_neutral() || rest.splay() > stance(first).splay().max(LEGS_TOGETHER)
        });
        let calmest = least(0..poses.len(), |&i| stance(i).splay() + stance(i).asymmetry());
        let frame = opening.or(calmest.filter(|_| !rest.is_neutral())).filter(|_| named.is_none());
        let is_rest = named.is_none() && frame.is_none();
        let locals = named.or(frame.map(|index| sample(moments[index])));
        let mut own = Self::trusted(skeleton, roles, locals.unwrap_or_else(|| skeleton.rest()));
        if poses.is_empty() {
            return own;
        }

        let chosen = Stance(roles, &own.pose);
        let upright = Vec::from_iter((0..poses.len()).filter(|&i| stance(i).up() == Vec3::Y));
        // A frame from the middle of a clip may face anywhere.
        let is_midway = frame.is_some() && opening.is_none();
        let is_lying = chosen.up() != Vec3::Y && 2 * upright.len() > poses.len();
        if is_midway || is_lying || !chosen.is_neutral() {
            let first = Some(rest).filter(|rest| rest.up() == Vec3::Y && rest.splay() < STANDING);
            let first = first.or(upright.first().map(|&index| stance(index)));
            // A boxer stands half turned, so it takes more than that to face another way.
            let turned = first.map(Stance::facing).filter(|&facing| (facing * Vec3::Z).z < 0.5);
            own.axes = turned.map_or(Quat::IDENTITY, squared_up);
        }
        let (up, leg) = (own.axes * Vec3::Y, chosen.leg_length());
        let stands = chosen.is_neutral() && chosen.up() == up;

        // An arm that hangs straight may be turned any way about itself.
        own.folded = SIDES.map(|side| {
            let [upper, lower, hand] = Role::ARM.map(|role| landmarks[role.on(side)]);
            let (upper, lower, hand) = (upper?, lower?, hand.filter(|_| is_midway)?);
            let bone = |pose: &[Placed], from: usize, to: usize| {
                pose[to].position() - pose[from].position()
            };
            let off_square = |pose: &&Vec<Placed>| {
                (angle(bone(pose, upper, lower), bone(pose, lower, hand)) - FRAC_PI_2).abs()
            };
            let bent = least(&poses, off_square)?;
            let carried = poses[frame?][upper].rotation * bent[upper].rotation.inverse();
            Some(carried * bone(bent, lower, hand))
        });
        let is_flat_footed = chosen.is_neutral() && chosen.splay() < LEGS_TOGETHER;
        if !is_flat_footed && !upright.is_empty() {
            own.flat = SIDES.map(|side| {
                let ends = [Role::FOOT, Role::TOES].map(|role| landmarks[role.on(side)]);
                let cost = |&index: &usize| {
                    let heights =
                        ends.iter().flatten().map(|&end| poses[index][end].position().dot(up));
                    heights.sum::<f32>() / leg
                        + 0.1 * angle(stance(index).leg_bones()[2 + side], -up)
                };
                let index = least(upright.iter().copied(), cost).unwrap_or_default();
                skeleton.place(&sample(moments[index]))
            });
        }
        if !(is_rest && stands && ANKLE_HEIGHT.contains(&(chosen.lower_ankle(up) / leg))) {
            let mut ankles = Vec::from_iter((0..poses.len()).map(|i| stance(i).lower_ankle(up)));
            ankles.sort_by(f32::total_cmp);
            // Not the very lowest, which is noise. A clip that never comes down has no floor to show.
            let standing =
                Some(ankles[ankles.len() / 10]).filter(|&low| low < ANKLE_HEIGHT.end * leg);
            let start = stance(0).middle(Role::UPPER_LEG).reject_from(up);
            own.origin = start + up * standing.unwrap_or(0.1 * leg);
        }
        own
    }
}
