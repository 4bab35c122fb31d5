//! The pose that two skeletons are compared in, the way it faces, and where the ground is.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use glam::{Quat, Vec3};

use super::math::{angle, least, squared_up};
use super::roles::{Role, Roles, SIDES};
use super::skeleton::{Placed, Skeleton};
use super::stance::{STANDING, Stance};
use crate::rig::{Clip, Transform};

/// The most frames of a file's clips that are looked at.
const SAMPLES: usize = 256;
/// In radians: legs that spread further have tipped their feet, or may have.
const LEGS_TOGETHER: f32 = 0.2;
/// In legs: how high an ankle may be above the floor at zero. Cartoons have large feet.
const ANKLE_HEIGHT: Range<f32> = -0.05..0.5;

pub(super) struct Reference {
    pub locals: Vec<Transform>,
    pub pose: Vec<Placed>,
    /// For each foot, a pose in which it is flat on the ground.
    pub flat: [Vec<Placed>; 2],
    /// For each arm, the way that its forearm would point if the elbow were bent, where a clip shows it.
    pub folded: [Option<Vec3>; 2],
    /// Whether it is only the calmest frame of a clip, and no pose made to stand in.
    pub is_midway: bool,
    /// From a body's space, which has X to its left, Y up and Z ahead, to model space.
    pub axes: Quat,
    /// In model space: under the hips, at the height of the ankles when they stand.
    pub origin: Vec3,
}

impl Reference {
    /// A pose that is taken at its word: a bind pose, or any pose of the model.
    pub fn trusted(skeleton: &Skeleton, roles: &Roles, locals: Vec<Transform>) -> Self {
        let pose = skeleton.place(&locals);
        let stance = Stance(roles, &pose);
        let (axes, up) = (squared_up(stance.facing()), stance.up());
        let origin = stance.middle(Role::UPPER_LEG).reject_from(up) + up * stance.lower_ankle(up);
        let flat = [pose.clone(), pose.clone()];
        Self { locals, flat, folded: [None; 2], is_midway: false, pose, axes, origin }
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
        let samples = Samples::new(skeleton, roles, clips);
        let rest = skeleton.place(&skeleton.rest());
        let rest = Stance(roles, &rest);

        // Motion capture often opens with a T-pose.
        let openings = (0..clips.len()).filter(|&first| samples.stance(first).is_neutral());
        let splay = |&index: &usize| samples.stance(index).splay();
        let opening = least(openings, splay)
            .filter(|first| !rest.is_neutral() || rest.splay() > splay(first).max(LEGS_TOGETHER));
        let calmest = least(samples.all(), |i| splay(i) + samples.stance(*i).asymmetry());
        let frame = opening.or(calmest.filter(|_| !rest.is_neutral())).filter(|_| named.is_none());
        let is_rest = named.is_none() && frame.is_none();
        let locals = named.or(frame.map(|index| samples.locals(index)));
        let mut own = Self::trusted(skeleton, roles, locals.unwrap_or_else(|| skeleton.rest()));
        if clips.is_empty() {
            return own;
        }

        let chosen = Stance(roles, &own.pose);
        let upright = Vec::from_iter(samples.all().filter(|&i| samples.stance(i).up() == Vec3::Y));
        // A frame from the middle of a clip may face anywhere.
        let midway = frame.filter(|_| opening.is_none());
        let is_lying = chosen.up() != Vec3::Y && 2 * upright.len() > samples.all().len();
        if midway.is_some() || is_lying || !chosen.is_neutral() {
            let first = Some(rest).filter(|rest| rest.up() == Vec3::Y && rest.splay() < STANDING);
            let first = first.or(upright.first().map(|&index| samples.stance(index)));
            // A boxer stands half turned, so it takes more than that to face another way.
            let turned = first.map(Stance::facing).filter(|&facing| (facing * Vec3::Z).z < 0.5);
            own.axes = turned.map_or(Quat::IDENTITY, squared_up);
        }
        let (up, leg) = (own.axes * Vec3::Y, chosen.leg_length());

        own.is_midway = midway.is_some();
        own.folded = SIDES.map(|side| samples.folded(midway?, side));
        let is_flat_footed = chosen.is_neutral() && chosen.splay() < LEGS_TOGETHER;
        for side in SIDES.into_iter().filter(|_| !is_flat_footed) {
            let cost = |&index: &usize| samples.foot_lift(index, side, up, leg);
            if let Some(index) = least(upright.iter().copied(), cost) {
                own.flat[side] = skeleton.place(&samples.locals(index));
            }
        }
        let stands = chosen.is_neutral() && chosen.up() == up;
        if !(is_rest && stands && ANKLE_HEIGHT.contains(&(chosen.lower_ankle(up) / leg))) {
            own.origin = samples.origin(up, leg);
        }
        own
    }
}

/// Frames spread over a file's clips, the first of each first.
struct Samples<'a> {
    skeleton: &'a Skeleton<'a>,
    moments: Vec<(&'a Clip, f32)>,
    /// Of the `landmarks` alone, since a skeleton may be huge.
    poses: Vec<Vec<Placed>>,
    landmarks: Roles,
}

impl<'a> Samples<'a> {
    fn new(skeleton: &'a Skeleton, roles: &Roles, clips: &[&'a Clip]) -> Self {
        let per_clip = SAMPLES / clips.len().max(1);
        let shares = (0..per_clip).map(|step| step as f32 / per_clip as f32);
        let moments = shares.flat_map(|share| clips.iter().map(move |&c| (c, c.duration * share)));
        let moments = Vec::from_iter(moments);
        let (landmarks, pick) = roles.compact();
        let place =
            |&(clip, time): &(&Clip, f32)| pick(&skeleton.place(&skeleton.sample(clip, time)));
        Self { skeleton, poses: moments.iter().map(place).collect(), moments, landmarks }
    }

    fn all(&self) -> Range<usize> {
        0..self.poses.len()
    }

    fn stance(&self, index: usize) -> Stance<'_> {
        Stance(&self.landmarks, &self.poses[index])
    }

    fn locals(&self, index: usize) -> Vec<Transform> {
        let (clip, time) = self.moments[index];
        self.skeleton.sample(clip, time)
    }

    /// Where a forearm would point in one frame, if its elbow were bent as in another. An arm that
    /// hangs straight may be turned any way about itself.
    fn folded(&self, index: usize, side: usize) -> Option<Vec3> {
        let [upper, lower, hand] = Role::ARM.map(|role| self.landmarks[role.on(side)]);
        let (upper, lower, hand) = (upper?, lower?, hand?);
        let bone =
            |pose: &[Placed], from: usize, to: usize| pose[to].position() - pose[from].position();
        let off_square = |pose: &&Vec<Placed>| {
            (angle(bone(pose, upper, lower), bone(pose, lower, hand)) - FRAC_PI_2).abs()
        };
        let bent = least(&self.poses, off_square)?;
        let carried = self.poses[index][upper].rotation * bent[upper].rotation.inverse();
        Some(carried * bone(bent, lower, hand))
    }

    /// Least where a foot is flat on the ground, under an upright shin.
    fn foot_lift(&self, index: usize, side: usize, up: Vec3, leg: f32) -> f32 {
        let ends = [Role::FOOT, Role::TOES].map(|role| self.landmarks[role.on(side)]);
        let heights = ends.iter().flatten().map(|&end| self.poses[index][end].position().dot(up));
        heights.sum::<f32>() / leg + 0.1 * angle(self.stance(index).leg_bones()[2 + side], -up)
    }

    /// Under the hips of the first frame, at the height of the ankles when they stand.
    fn origin(&self, up: Vec3, leg: f32) -> Vec3 {
        let mut ankles = Vec::from_iter(self.all().map(|i| self.stance(i).lower_ankle(up)));
        ankles.sort_by(f32::total_cmp);
        // Not the very lowest, which is noise. A clip that never comes down has no floor to show.
        let standing = Some(ankles[ankles.len() / 10]).filter(|&low| low < ANKLE_HEIGHT.end * leg);
        self.stance(0).middle(Role::UPPER_LEG).reject_from(up) + up * standing.unwrap_or(0.1 * leg)
    }
}
