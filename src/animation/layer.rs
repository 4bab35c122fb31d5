//! One clip's part in a pose.

use crate::rig::{ClipId, MaskId, Rig};

/// The most layers that a character can have.
pub const MAX_LAYERS: usize = 4;

/// A clip at an instant, and how it mixes with a character's other layers.
///
/// Plain layers are averaged by their weights, whatever those sum to; with no weight among them the
/// rig is at rest. Masked and additive layers then apply in order, with weights from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Layer {
    pub(crate) time: f32,
    pub(crate) weight: f32,
    pub(crate) clip: ClipId,
    /// Means something only with [`Self::MASKED`].
    pub(crate) mask: u8,
    pub(crate) flags: u8,
}

impl Layer {
    pub(crate) const MASKED: u8 = 1;
    pub(crate) const ADDITIVE: u8 = 2;
    pub(crate) const LOOPING: u8 = 4;
    pub(crate) const BACKWARDS: u8 = 8;

    /// Fills the places that a character does not use.
    pub(crate) const UNUSED: Self = Self::new(ClipId(0), 0.0).with_weight(0.0);

    /// `clip` at `time` seconds, at full weight. Time clamps to the clip.
    #[inline]
    pub const fn new(clip: ClipId, time: f32) -> Self {
        Self { time, weight: 1.0, clip, mask: 0, flags: 0 }
    }

    /// At another time.
    #[inline]
    #[must_use]
    pub const fn with_time(self, time: f32) -> Self {
        Self { time, ..self }
    }

    /// With another weight. A negative one counts as zero.
    #[inline]
    #[must_use]
    pub const fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Acting only on a mask's joints, over the layers before it. Unless it is additive too, it
    /// leaves morph weights alone.
    #[inline]
    #[must_use]
    pub const fn with_mask(self, mask: MaskId) -> Self {
        Self { mask: mask.0, ..self }.with_flag(Self::MASKED, true)
    }

    /// Adding how the clip differs from its own start to the layers before it.
    #[inline]
    #[must_use]
    pub const fn with_additive(self, additive: bool) -> Self {
        self.with_flag(Self::ADDITIVE, additive)
    }

    /// Says that time wraps at the clip's end, for interpolation between frames.
    #[inline]
    #[must_use]
    pub const fn with_looping(self, looping: bool) -> Self {
        self.with_flag(Self::LOOPING, looping)
    }

    /// Says that time is running backwards, for interpolation between frames.
    #[inline]
    #[must_use]
    pub const fn with_backwards(self, backwards: bool) -> Self {
        self.with_flag(Self::BACKWARDS, backwards)
    }

    #[inline]
    const fn with_flag(self, flag: u8, on: bool) -> Self {
        Self { flags: if on { self.flags | flag } else { self.flags & !flag }, ..self }
    }

    /// The clip.
    #[inline]
    pub const fn clip(&self) -> ClipId {
        self.clip
    }

    /// Seconds into the clip.
    #[inline]
    pub const fn time(&self) -> f32 {
        self.time
    }

    /// Its weight, as given.
    #[inline]
    pub const fn weight(&self) -> f32 {
        self.weight
    }

    /// Its joint mask.
    #[inline]
    pub const fn mask(&self) -> Option<MaskId> {
        if self.flags & Self::MASKED == 0 { None } else { Some(MaskId(self.mask)) }
    }

    /// See [`with_additive`](Self::with_additive).
    #[inline]
    pub const fn is_additive(&self) -> bool {
        self.flags & Self::ADDITIVE != 0
    }

    /// See [`with_looping`](Self::with_looping).
    #[inline]
    pub const fn is_looping(&self) -> bool {
        self.flags & Self::LOOPING != 0
    }

    /// See [`with_backwards`](Self::with_backwards).
    #[inline]
    pub const fn is_backwards(&self) -> bool {
        self.flags & Self::BACKWARDS != 0
    }

    /// Whether it applies over the plain layers instead of being one.
    #[inline]
    pub(crate) const fn is_overlay(&self) -> bool {
        self.flags & (Self::MASKED | Self::ADDITIVE) != 0
    }

    /// Whether `rig` can play it.
    #[inline]
    pub(crate) fn fits(&self, rig: &Rig) -> bool {
        self.clip.index() < rig.clips().len()
            && self.time.is_finite()
            && self.weight.is_finite()
            && self.mask().is_none_or(|mask| mask.index() < rig.masks().len())
    }

    /// An overlay's weight at one joint.
    #[inline]
    pub(crate) fn weight_at(&self, rig: &Rig, joint: usize) -> f32 {
        self.weight * self.mask().map_or(1.0, |mask| rig.masks()[mask.index()].weights[joint])
    }
}

/// Layers made ready to evaluate: at least one plain layer, with weights that sum to one, then the
/// overlays. None has zero weight.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Mix {
    layers: [Layer; MAX_LAYERS + 1],
    plain: usize,
    all: usize,
}

impl Mix {
    /// `layers` must fit `rig`, and be at most [`MAX_LAYERS`].
    #[inline]
    pub fn new(rig: &Rig, layers: &[Layer]) -> Self {
        let rest = Layer::new(rig.table.rest(), 0.0);
        let mut mix = Self { layers: [rest; MAX_LAYERS + 1], plain: 0, all: 0 };
        let weighted = layers.iter().filter(|layer| layer.weight > 0.0);
        let plain = weighted.clone().filter(|layer| !layer.is_overlay());
        let total: f64 = plain.clone().map(|layer| f64::from(layer.weight)).sum();
        for layer in plain {
            mix.layers[mix.plain] = layer.with_weight((f64::from(layer.weight) / total) as f32);
            mix.plain += 1;
        }
        mix.plain = mix.plain.max(1);
        mix.all = mix.plain;
        for layer in weighted.filter(|layer| layer.is_overlay()) {
            mix.layers[mix.all] = layer.with_weight(layer.weight.min(1.0));
            mix.all += 1;
        }
        mix
    }

    #[inline]
    pub fn plain(&self) -> &[Layer] {
        &self.layers[..self.plain]
    }

    #[inline]
    pub fn overlays(&self) -> &[Layer] {
        &self.layers[self.plain..self.all]
    }
}
