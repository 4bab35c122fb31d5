//! How layers mix, one joint at a time. The SIMD kernel and `shaders/pose.comp` do the same.

use glam::{Affine3A, Quat, Vec4};

use super::layer::Mix;
use super::{Extras, Layer};
use crate::rig::keys::aligned;
use crate::rig::table::Table;
use crate::rig::{Rig, Transform};

/// Where channel values come from.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Source {
    /// The baked table.
    Baked,
    /// The file's own curves: slow, and the reference for all else.
    Keys,
}

/// Evaluates one character's joints and morph weights, each on demand.
pub(crate) struct Blender<'a> {
    rig: &'a Rig,
    mix: Mix,
    extras: &'a Extras,
    source: Source,
}

impl<'a> Blender<'a> {
    /// `layers` and `extras` must fit `rig`.
    pub fn new(rig: &'a Rig, layers: &[Layer], extras: Option<&'a Extras>, source: Source) -> Self {
        Self { rig, mix: Mix::new(rig, layers), extras: extras.unwrap_or(Extras::NONE), source }
    }

    /// A joint's model-space matrix, given its parent's.
    pub fn model(&self, joint: usize, parent: &Affine3A) -> Affine3A {
        let overrides = self.extras.overrides.iter().filter(|each| each.joint.index() == joint);
        let first = joint * Table::CHANNELS_PER_JOINT;
        let weight = |layer: &Layer| layer.weight_at(self.rig, joint);
        let mut local = Transform {
            rotation: self.rotation(first + Table::ROTATION, weight),
            translation: self.vector(first + Table::TRANSLATION, weight).truncate(),
            scale: self.vector(first + Table::SCALE, weight).truncate(),
        };
        overrides.clone().for_each(|each| each.apply_local(&mut local));
        let mut model = *parent * local.to_affine();
        overrides.for_each(|each| each.apply_model(&mut model));
        model
    }

    pub fn morph_weight(&self, morph: usize) -> f32 {
        let from_game = self.extras.morph_weights.iter().rfind(|(id, _)| id.index() == morph);
        let weight = |layer: &Layer| if layer.is_additive() { layer.weight } else { 0.0 };
        let from_clips = || self.vector(self.rig.table.morph_channel(morph), weight).x;
        from_game.map_or_else(from_clips, |&(_, weight)| weight)
    }

    fn vector(&self, channel: usize, overlay_weight: impl Fn(&Layer) -> f32) -> Vec4 {
        let plain = self.mix.plain().iter().map(|layer| self.sample(layer, channel) * layer.weight);
        self.mix.overlays().iter().fold(plain.sum(), |below, layer| {
            let origin = if layer.is_additive() {
                self.sample(&layer.with_time(0.0), channel)
            } else {
                below
            };
            below + (self.sample(layer, channel) - origin) * overlay_weight(layer)
        })
    }

    fn rotation(&self, channel: usize, overlay_weight: impl Fn(&Layer) -> f32) -> Quat {
        let sample = |layer: &Layer| Quat::from_vec4(self.sample(layer, channel).normalize());
        let plain =
            self.mix.plain().iter().fold(Vec4::ZERO, |sum, layer| {
                sum + aligned(sample(layer).into(), sum) * layer.weight
            });
        self.mix.overlays().iter().fold(Quat::from_vec4(plain.normalize()), |below, layer| {
            if layer.is_additive() {
                let change = sample(&layer.with_time(0.0)).conjugate() * sample(layer);
                below * Quat::IDENTITY.lerp(change, overlay_weight(layer))
            } else {
                below.lerp(sample(layer), overlay_weight(layer))
            }
        })
    }

    fn sample(&self, layer: &Layer, channel: usize) -> Vec4 {
        let table = &self.rig.table;
        match self.source {
            Source::Baked => table.cursor(layer.clip, layer.time).channel(channel),
            Source::Keys => (self.rig.clips().get(layer.clip.index()))
                .and_then(|clip| clip.tracks.iter().rfind(|t| table.channel(t.target) == channel))
                .map_or(table.values[channel], |track| track.at(layer.time.max(0.0))),
        }
    }
}
