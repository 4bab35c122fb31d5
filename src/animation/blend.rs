//! How layers mix, one joint at a time. The SIMD kernel and `shaders/pose.comp` do the same.

use std::f32::consts::PI;

use glam::{Affine3A, Mat3A, Quat, Vec2, Vec3, Vec4};

use super::layer::Mix;
use super::overrides::levels_below;
use super::{Extras, JointChange, JointOverride, Layer, MAX_LAYERS, ik};
use crate::rig::keys::aligned;
use crate::rig::table::{Cursor, Table};
use crate::rig::{ClipId, JointId, Rig, Transform};

/// Where channel values come from.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Source {
    /// The baked table.
    Baked,
    /// The file's own curves: slow, and the reference for all else.
    Keys,
}

/// What a walk of the skeleton hands from a joint to its children.
#[derive(Clone, Copy)]
pub(crate) struct PosedJoint {
    /// From the joint's space to model space.
    pub model: Affine3A,
    /// The turns that a [`JointChange::TwoBoneIk`] above has left for its middle joint and its end.
    limb: [Quat; 2],
}

impl PosedJoint {
    /// The parent of a root.
    pub const ORIGIN: Self = Self { model: Affine3A::IDENTITY, limb: [Quat::IDENTITY; 2] };

    /// About its own origin, in model space.
    fn turn(&mut self, turn: Quat) {
        self.model.matrix3 = Mat3A::from_quat(turn) * self.model.matrix3;
    }
}

/// Evaluates one character's joints and morph weights, each on demand.
pub(crate) struct Blender<'a> {
    rig: &'a Rig,
    mix: Mix,
    /// Where each layer of `mix` is in the baked table, if that is the source.
    cursors: [Option<Cursor<'a>>; MAX_LAYERS + 1],
    extras: &'a Extras,
    source: Source,
}

impl<'a> Blender<'a> {
    /// `layers` and `extras` must fit `rig`.
    #[inline]
    pub fn new(rig: &'a Rig, layers: &[Layer], extras: Option<&'a Extras>, source: Source) -> Self {
        let (mix, mut cursors) = (Mix::new(rig, layers), [None; MAX_LAYERS + 1]);
        if let Source::Baked = source {
            for (cursor, layer) in cursors.iter_mut().zip(mix.plain().iter().chain(mix.overlays()))
            {
                *cursor = Some(rig.table.cursor(layer.clip, layer.time));
            }
        }
        Self { rig, mix, cursors, extras: extras.unwrap_or(Extras::NONE), source }
    }

    /// Poses a joint, given its parent.
    pub fn pose(&self, joint: JointId, parent: &PosedJoint) -> PosedJoint {
        let mut posed = PosedJoint { model: parent.model * self.local(joint), limb: parent.limb };
        // A limb is finished first, so that other changes to its joints come on top.
        for each in &self.extras.overrides {
            if let JointChange::TwoBoneIk { middle, end, .. } = each.change
                && let Some(at) = [middle, end].iter().position(|&own| own == joint)
            {
                let turn = std::mem::take(&mut posed.limb[at]);
                posed.turn(turn);
            }
        }
        for each in &self.extras.overrides {
            self.apply_model(each, joint, &mut posed);
        }
        posed
    }

    /// Applies what an override does to `joint` in model space.
    fn apply_model(&self, each: &JointOverride, joint: JointId, posed: &mut PosedJoint) {
        let (model, weight) = (posed.model, each.weight.clamp(0.0, 1.0));
        let origin = Vec3::from(model.translation);
        let turn = match each.change {
            JointChange::AimChain { end, axis, target, max_yaw, max_pitch } => {
                let count = 1 + levels_below(self.rig, each.joint, end).expect("it fits");
                let left = levels_below(self.rig, joint, end).filter(|&left| left < count);
                let Some(left) = left else { return };
                // Each joint looks again and takes its share of what is left, so the last is exact.
                let (count, done) = (count as f32, (count - 1 - left) as f32);
                let share = weight / (count - done * weight);
                let limit = Vec2::new(max_yaw, max_pitch).clamp(Vec2::ZERO, Vec2::splat(PI));
                let end = model * self.relative(joint, end);
                let to = target - Vec3::from(end.translation);
                ik::yaw_and_pitch(end.transform_vector3(axis), to, share, limit * weight / count)
            }
            _ if each.joint != joint => return,
            JointChange::Transform(_) | JointChange::Rotation(_) => return,
            JointChange::Turn(turn) => Quat::IDENTITY.slerp(turn.normalize(), weight),
            JointChange::Aim { axis, target } => Quat::IDENTITY
                .slerp(ik::arc(model.transform_vector3(axis), target - origin), weight),
            JointChange::TwoBoneIk { .. } if weight == 0.0 => return,
            JointChange::TwoBoneIk { middle, end, target, pole } => {
                let at_middle = model * self.relative(joint, middle);
                let at_end = at_middle * self.relative(middle, end);
                let joints = [origin, at_middle.translation.into(), at_end.translation.into()];
                let [upper, lower] = ik::two_bone(joints, target, pole, weight);
                posed.limb = [lower, (lower * upper).conjugate()];
                upper
            }
        };
        posed.turn(turn);
    }

    /// From the space of `joint` to that of `ancestor`, before any change in model space.
    fn relative(&self, ancestor: JointId, joint: JointId) -> Affine3A {
        let up = std::iter::successors(Some(joint), |at| self.rig.joints()[at.index()].parent);
        up.take_while(|&at| at != ancestor)
            .fold(Affine3A::IDENTITY, |below, at| self.local(at) * below)
    }

    /// From a joint's space to its parent's.
    fn local(&self, joint: JointId) -> Affine3A {
        let mut local = self.blended(joint);
        let overrides = self.extras.overrides.iter().filter(|each| each.joint == joint);
        overrides.for_each(|each| each.apply_local(&mut local));
        local.to_affine()
    }

    /// The same, by the clips alone.
    #[inline(always)]
    pub fn blended(&self, joint: JointId) -> Transform {
        let joint = joint.index();
        if let [Some(only), None, ..] = &self.cursors {
            return only.joint(joint);
        }
        let first = joint * Table::CHANNELS_PER_JOINT;
        let weight = |layer: &Layer| layer.weight_at(self.rig, joint);
        Transform {
            rotation: self.rotation(first + Table::ROTATION, weight),
            translation: self.vector(first + Table::TRANSLATION, weight).truncate(),
            scale: self.vector(first + Table::SCALE, weight).truncate(),
        }
    }

    pub fn morph_weight(&self, morph: usize) -> f32 {
        let from_game = self.extras.morph_weights.iter().rfind(|(id, _)| id.index() == morph);
        let weight = |layer: &Layer| if layer.is_additive() { layer.weight } else { 0.0 };
        let from_clips = || self.vector(self.rig.table.morph_channel(morph), weight).x;
        from_game.map_or_else(from_clips, |&(_, weight)| weight)
    }

    #[inline(always)]
    fn vector(&self, channel: usize, overlay_weight: impl Fn(&Layer) -> f32) -> Vec4 {
        let plain = self.plain().map(|(at, layer)| self.sample(at, layer, channel) * layer.weight);
        self.overlays().fold(plain.sum(), |below, (at, layer)| {
            let origin = if layer.is_additive() { self.start(layer, channel) } else { below };
            below + (self.sample(at, layer, channel) - origin) * overlay_weight(layer)
        })
    }

    #[inline(always)]
    fn rotation(&self, channel: usize, overlay_weight: impl Fn(&Layer) -> f32) -> Quat {
        let unit = |rotation: Vec4| Quat::from_vec4(rotation.normalize());
        let plain = self.plain().fold(Vec4::ZERO, |sum, (at, layer)| {
            sum + aligned(self.sample(at, layer, channel).normalize(), sum) * layer.weight
        });
        self.overlays().fold(unit(plain), |below, (at, layer)| {
            let sample = unit(self.sample(at, layer, channel));
            if layer.is_additive() {
                let change = unit(self.start(layer, channel)).conjugate() * sample;
                below * Quat::IDENTITY.lerp(change, overlay_weight(layer))
            } else {
                below.lerp(sample, overlay_weight(layer))
            }
        })
    }

    /// Each with its place in `cursors`.
    #[inline(always)]
    fn plain(&self) -> impl Iterator<Item = (usize, &Layer)> {
        self.mix.plain().iter().enumerate()
    }

    #[inline(always)]
    fn overlays(&self) -> impl Iterator<Item = (usize, &Layer)> {
        (self.mix.plain().len()..).zip(self.mix.overlays())
    }

    #[inline(always)]
    fn sample(&self, at: usize, layer: &Layer, channel: usize) -> Vec4 {
        match &self.cursors[at] {
            Some(cursor) => cursor.channel(channel),
            None => self.sample_at(layer.clip, layer.time, channel),
        }
    }

    fn start(&self, layer: &Layer, channel: usize) -> Vec4 {
        self.sample_at(layer.clip, 0.0, channel)
    }

    #[inline(never)]
    fn sample_at(&self, clip: ClipId, time: f32, channel: usize) -> Vec4 {
        let table = &self.rig.table;
        match self.source {
            Source::Baked => table.cursor(clip, time).channel(channel),
            Source::Keys => (self.rig.clips().get(clip.index()))
                .and_then(|clip| clip.tracks.iter().rfind(|t| table.channel(t.target) == channel))
                .map_or(table.values[channel], |track| track.at(time.max(0.0))),
        }
    }
}
