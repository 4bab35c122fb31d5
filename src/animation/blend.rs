//! How layers mix, one joint at a time. The SIMD kernel and `shaders/pose.comp` do the same.

use std::f32::consts::PI;

use glam::{Affine3A, Mat3A, Quat, Vec2, Vec3, Vec3A, Vec4};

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

/// A [`Transform`] in SIMD registers.
#[derive(Debug, Clone, Copy)]
pub(super) struct Trs {
    pub translation: Vec3A,
    pub rotation: Quat,
    pub scale: Vec3A,
}

impl Trs {
    /// Scales that differ by less than this share count as even: exporters leave noise in them.
    pub const EVEN: f32 = 1e-4;

    #[inline(always)]
    fn of_channels(channel: impl Fn(usize) -> Vec4) -> Self {
        Self {
            translation: Vec3A::from_vec4(channel(Table::TRANSLATION)),
            rotation: Quat::from_vec4(channel(Table::ROTATION).normalize()),
            scale: Vec3A::from_vec4(channel(Table::SCALE)),
        }
    }
}

impl From<Transform> for Trs {
    #[inline]
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        Self { translation: translation.into(), rotation, scale: scale.into() }
    }
}

impl From<Trs> for Transform {
    #[inline]
    fn from(Trs { translation, rotation, scale }: Trs) -> Self {
        Self { translation: translation.into(), rotation, scale: scale.into() }
    }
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
        self.rig
            .ancestry(joint)
            .take_while(|&at| at != ancestor)
            .fold(Affine3A::IDENTITY, |below, at| self.local(at) * below)
    }

    /// From a joint's space to its parent's.
    fn local(&self, joint: JointId) -> Affine3A {
        let mut local = self.blended(joint).into();
        let overrides = self.extras.overrides.iter().filter(|each| each.joint == joint);
        overrides.for_each(|each| each.apply_local(&mut local));
        Transform::to_affine(&local)
    }

    /// The same, by the clips alone.
    #[inline(always)]
    fn blended(&self, joint: JointId) -> Trs {
        let first = joint.index() * Table::CHANNELS_PER_JOINT;
        let plain = self.mix.plain();
        let mut local = self.sample_joint(0, &plain[0], first);
        if plain.len() > 1 {
            let mut rotation = Vec4::from(local.rotation) * plain[0].weight;
            local.translation *= plain[0].weight;
            local.scale *= plain[0].weight;
            for (at, layer) in self.plain().skip(1) {
                let sample = self.sample_joint(at, layer, first);
                rotation += aligned(sample.rotation.into(), rotation) * layer.weight;
                local.translation += sample.translation * layer.weight;
                local.scale += sample.scale * layer.weight;
            }
            local.rotation = Quat::from_vec4(rotation.normalize());
        }
        if self.mix.overlays().is_empty() { local } else { self.overlaid(joint, local) }
    }

    #[inline(never)]
    fn overlaid(&self, joint: JointId, plain: Trs) -> Trs {
        let first = joint.index() * Table::CHANNELS_PER_JOINT;
        self.overlays().fold(plain, |below, (at, layer)| {
            let weight = layer.weight_at(self.rig, joint.index());
            let sample = self.sample_joint(at, layer, first);
            let (origin, rotation) = if layer.is_additive() {
                let start = Trs::of_channels(|channel| self.start(layer, first + channel));
                let change = start.rotation.conjugate() * sample.rotation;
                (start, below.rotation * Quat::IDENTITY.lerp(change, weight))
            } else {
                (below, below.rotation.lerp(sample.rotation, weight))
            };
            Trs {
                translation: below.translation + (sample.translation - origin.translation) * weight,
                rotation,
                scale: below.scale + (sample.scale - origin.scale) * weight,
            }
        })
    }

    pub fn morph_weight(&self, morph: usize) -> f32 {
        let from_game = self.extras.morph_weights.iter().rfind(|(id, _)| id.index() == morph);
        from_game.map_or_else(|| self.blended_morph(morph), |&(_, weight)| weight)
    }

    fn blended_morph(&self, morph: usize) -> f32 {
        let channel = self.rig.table.morph_channel(morph);
        let plain =
            self.plain().map(|(at, layer)| self.sample(at, layer, channel).x * layer.weight);
        let additive = self.overlays().filter(|(_, layer)| layer.is_additive());
        additive.fold(plain.sum(), |below, (at, layer)| {
            below + (self.sample(at, layer, channel) - self.start(layer, channel)).x * layer.weight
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

    /// The joint whose channels start at `first`.
    #[inline(always)]
    fn sample_joint(&self, at: usize, layer: &Layer, first: usize) -> Trs {
        match &self.cursors[at] {
            Some(cursor) => Trs::of_channels(|channel| cursor.channel(first + channel)),
            None => Trs::of_channels(|channel| self.sample(at, layer, first + channel)),
        }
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
