//! What a game asks an animator to play.

use super::SpeedBlend;
use super::playhead::Ending;
use super::voice::Voice;
use crate::rig::history::Epoch;
use crate::rig::{ClipId, MaskId};

/// Something to play, and how, for [`Animator::play`](crate::Animator::play) and
/// [`Animator::add`](crate::Animator::add). Those also take a bare [`ClipId`], which loops, or a
/// reference to a [`SpeedBlend`].
#[derive(Debug, Clone, PartialEq)]
pub struct Playback(Voice);

impl Playback {
    /// `clip`, over and over.
    pub fn looping(clip: ClipId) -> Self {
        Self(Voice::of_clip(clip, Ending::Loop))
    }

    /// `clip` to its end, and then back to what was playing before, with the same fade. If nothing
    /// was, it holds.
    pub fn once(clip: ClipId) -> Self {
        Self(Voice::of_clip(clip, Ending::Once))
    }

    /// `clip` to its end, where it stays.
    pub fn hold(clip: ClipId) -> Self {
        Self(Voice::of_clip(clip, Ending::Hold))
    }

    /// The clips of `blend` that suit the animator's ground speed.
    pub fn by_speed(blend: &SpeedBlend) -> Self {
        Self(Voice::of_blend(blend))
    }

    /// Fading in over `seconds`. The default is a cut.
    #[must_use]
    pub fn with_fade(mut self, seconds: f32) -> Self {
        self.0.fade_seconds = seconds;
        self
    }

    /// At a multiple of its own rate. With a negative one it plays backwards, from its end.
    #[must_use]
    pub fn with_speed(mut self, speed: f32) -> Self {
        self.0.head.speed = speed;
        self
    }

    /// Starting `seconds` in. The moving clips of a speed blend count this in strides.
    #[must_use]
    pub fn at_time(mut self, seconds: f64) -> Self {
        self.0.seek(seconds);
        self
    }

    /// With a weight other than one. See [`Layer`](crate::Layer) for how weights mix.
    #[must_use]
    pub fn with_weight(mut self, weight: f32) -> Self {
        self.0.set_weight(weight);
        self
    }

    /// Acting only on a mask's joints, over whatever else plays.
    #[must_use]
    pub fn with_mask(mut self, mask: MaskId) -> Self {
        self.0.mask = Some(mask);
        self
    }

    /// Adding how the clip differs from its own start to whatever else plays.
    #[must_use]
    pub fn with_additive(mut self, additive: bool) -> Self {
        self.0.additive = additive;
        self
    }

    /// Its ids count in the rig as it is when an animator gets them, however long it was kept.
    pub(super) fn into_request(mut self) -> Voice {
        self.0.head.epoch = Epoch::now();
        self.0
    }
}

impl From<ClipId> for Playback {
    fn from(clip: ClipId) -> Self {
        Self::looping(clip)
    }
}

impl From<&SpeedBlend> for Playback {
    fn from(blend: &SpeedBlend) -> Self {
        Self::by_speed(blend)
    }
}
