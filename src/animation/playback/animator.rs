//! One character's playback.

use std::borrow::Cow;

use glam::Vec3;

use super::Playback;
use super::mixer::Mixer;
use super::playhead::Playhead;
use super::voice::{Part, Role, Voice};
use crate::animation::Layer;
use crate::animation::stack::LayerStack;
use crate::rig::{ClipId, Rig};

/// What one character is playing: turns passing time into [`Layer`]s, events and root motion.
///
/// It is plain data, so a clone is a snapshot to roll back to. Playing one clip, it owns no memory.
///
/// A clip or mask that the rig lacks is left out, and the other clips share its weight; with no
/// other, the character stands in its rest pose. Past [`MAX_LAYERS`](crate::MAX_LAYERS) clips at
/// once, the lightest are left out.
///
/// ```
/// # use throng::{Animator, Playback, Rig};
/// let rig = Rig::mannequin();
/// let mut animator = Animator::new();
/// animator.play(rig.clip("walk")?);
/// animator.play(Playback::looping(rig.clip("run")?).with_fade(0.5));
///
/// animator.advance(&rig, 0.125);
/// let weights: Vec<f32> = animator.layers(&rig).map(|layer| layer.weight()).collect();
/// assert_eq!(weights, [0.25, 0.75]);
/// # Ok::<(), throng::UnknownName>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Animator {
    playing: Playing,
    speed: f32,
    ground_speed: f32,
}

#[derive(Debug, Clone, PartialEq)]
enum Playing {
    /// What most of a crowd does, kept inline.
    One(Playhead),
    Many(Mixer),
}

/// A [`ClipEvent`](crate::ClipEvent) that playback has just passed.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct PassedEvent<'a> {
    /// The event's name.
    pub name: &'a str,
    /// The clip that has it.
    pub clip: ClipId,
    /// That clip's weight, by which a game can soften or skip a footstep.
    pub weight: f32,
}

impl Default for Animator {
    fn default() -> Self {
        Self::new()
    }
}

impl Animator {
    /// Playing nothing.
    pub fn new() -> Self {
        Self { playing: Playing::Many(Mixer::default()), speed: 1.0, ground_speed: 0.0 }
    }

    /// Cuts or cross-fades to `playback`, from wherever any earlier fade has got to. Masked and
    /// additive clips play on; asking for one is the same as [`add`](Self::add).
    ///
    /// A loop that is already playing carries on unless it is given a time, so a game may ask for
    /// it every frame. Any other clip starts again.
    pub fn play(&mut self, playback: impl Into<Playback>) {
        let Playback(request) = playback.into();
        match &mut self.playing {
            _ if request.is_overlay() => self.mixer().add(request),
            Playing::One(head)
                if request.is_simple() && Voice::new(*head).can_stand_for(&request) =>
            {
                head.speed = request.head.speed;
            }
            Playing::Many(mixer) if request.is_simple() && mixer.voices.is_empty() => {
                self.playing = Playing::One(request.head);
            }
            _ => self.mixer().play(request),
        }
    }

    /// Plays `playback` as well as what is playing: over it if masked or additive, and otherwise
    /// averaged with it by weight until the next [`play`](Self::play).
    pub fn add(&mut self, playback: impl Into<Playback>) {
        self.mixer().add(playback.into().0);
    }

    /// Fades out `clip`, or the speed blend that has it, over `seconds`. The only plain clip has nothing
    /// to fade to, and gives way to the rest pose at the end.
    pub fn stop(&mut self, clip: ClipId, seconds: f32) {
        self.voices_of(clip).for_each(|voice| voice.fade_to(Role::Leaving, seconds));
    }

    /// Changes the weight of `clip`, or of the speed blend that has it.
    pub fn set_weight(&mut self, clip: ClipId, weight: f32) {
        self.voices_of(clip).for_each(|voice| voice.set_weight(weight));
    }

    /// Whether `clip` has been asked for, alone or in a speed blend, and has not ended or been
    /// stopped or replaced since.
    pub fn is_playing(&self, clip: ClipId) -> bool {
        self.voices().any(|v| v.role == Role::Playing && !v.head.finished && v.has_clip(clip))
    }

    /// Seconds into the clip that was last given to [`play`](Self::play).
    pub fn time(&self) -> f64 {
        match &self.playing {
            Playing::One(head) => head.time(),
            Playing::Many(mixer) => mixer.lead().map_or(0.0, |lead| mixer.voices[lead].head.time()),
        }
    }

    /// Jumps within that clip, with no events and no root motion. See also [`Playback::at_time`].
    pub fn set_time(&mut self, seconds: f64) {
        match &mut self.playing {
            Playing::One(head) => head.seek(seconds),
            Playing::Many(mixer) => _ = mixer.lead().map(|lead| mixer.voices[lead].seek(seconds)),
        }
    }

    /// See [`set_speed`](Self::set_speed).
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Scales time for all its clips and fades. Zero pauses; below zero, clips play backwards.
    pub fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
    }

    /// Tells a [`SpeedBlend`](crate::SpeedBlend) how fast the character moves, in model units a
    /// second. Below zero it steps backwards.
    #[inline]
    pub fn set_ground_speed(&mut self, speed: f32) {
        self.ground_speed = if speed.is_finite() { speed } else { 0.0 };
    }

    /// Lets `seconds` pass, as `f32` or `f64`. A step that is not finite counts as none.
    pub fn advance(&mut self, rig: &Rig, seconds: impl Into<f64>) {
        let seconds = seconds.into();
        if self.advance_one_clip(rig, seconds).is_some() {
            return;
        }
        let step = Some(seconds * f64::from(self.speed)).filter(|s| s.is_finite()).unwrap_or(0.0);
        match &mut self.playing {
            Playing::One(missing) => missing.advance(0.0, step),
            Playing::Many(mixer) => {
                mixer.advance(rig, step, self.ground_speed);
                if let Some(head) = mixer.only_playhead() {
                    self.playing = Playing::One(head);
                }
            }
        }
    }

    /// The fast way for a character that plays just one clip. Does nothing for any other.
    #[inline]
    pub(crate) fn advance_one_clip(&mut self, rig: &Rig, seconds: f64) -> Option<Layer> {
        let Playing::One(head) = &mut self.playing else { return None };
        let duration = rig.clips().get(head.clip.index())?.duration();
        head.advance(duration, seconds * f64::from(self.speed));
        Some(head.layer())
    }

    /// The layers of this instant, for [`CharacterState::with_layers`](crate::CharacterState::with_layers).
    pub fn layers(&self, rig: &Rig) -> impl Iterator<Item = Layer> + use<> {
        self.stack(rig).into_layers()
    }

    #[inline(always)]
    pub(crate) fn stack(&self, rig: &Rig) -> LayerStack {
        let mut stack = LayerStack::new();
        self.for_each_part(rig, |voice, part| stack.push(voice.layer(part)));
        stack
    }

    /// The events that the last [`advance`](Self::advance) passed: each once for every time that it
    /// was passed, in order within each clip. Clips that are fading out report none, and of the
    /// moving clips in a speed blend only the heavier does.
    pub fn events<'a>(&self, rig: &'a Rig) -> impl Iterator<Item = PassedEvent<'a>> {
        let heard = self.voices().filter(|voice| voice.role == Role::Playing && voice.weight > 0.0);
        heard.flat_map(move |voice| {
            let mut parts = [None; 2];
            voice.for_each_part(rig, self.speed, self.ground_speed, |part| {
                parts = [parts[1], Some(part)]
            });
            parts.into_iter().flatten().filter(|part| part.reports_events).flat_map(move |part| {
                let (clip, weight) = (part.head.clip, voice.layer(&part).weight());
                let passed = part.head.events(&rig.clips()[clip.index()]);
                passed.map(move |event| PassedEvent { name: &event.name, clip, weight })
            })
        })
    }

    /// How far the last [`advance`](Self::advance) would have carried the character, in model space,
    /// by clips whose [root motion was extracted](crate::Clip::extract_root_motion). In the world
    /// that is `rotation * (scale * motion)`. Masked and additive clips carry it nowhere.
    pub fn root_motion(&self, rig: &Rig) -> Vec3 {
        let (mut sum, mut total) = (Vec3::ZERO, 0.0);
        self.for_each_part(rig, |voice, part| {
            if !voice.is_overlay() {
                let weight =
                    voice.weight * part.share * voice.level.midpoint(voice.level_before_step);
                sum += part.head.travel(&rig.clips()[part.head.clip.index()]) * weight;
                total += weight;
            }
        });
        if total > 0.0 { sum / total } else { Vec3::ZERO }
    }

    #[inline(always)]
    fn for_each_part(&self, rig: &Rig, mut visit: impl FnMut(&Voice, &Part)) {
        let one;
        let voices = match &self.playing {
            Playing::One(head) => {
                one = Voice::new(*head);
                std::slice::from_ref(&one)
            }
            Playing::Many(mixer) => &mixer.voices,
        };
        for voice in voices {
            voice.for_each_part(rig, self.speed, self.ground_speed, |part| visit(voice, &part));
        }
    }

    fn voices(&self) -> impl Iterator<Item = Cow<'_, Voice>> {
        let (one, many) = match &self.playing {
            Playing::One(head) => (Some(Cow::Owned(Voice::new(*head))), &[][..]),
            Playing::Many(mixer) => (None, &mixer.voices[..]),
        };
        one.into_iter().chain(many.iter().map(Cow::Borrowed))
    }

    fn voices_of(&mut self, clip: ClipId) -> impl Iterator<Item = &mut Voice> {
        // Naming a clip that is not there must not cost a lone playhead a mixer.
        let is_there = self.voices().any(|voice| voice.has_clip(clip));
        let voices = if is_there { &mut self.mixer().voices[..] } else { &mut [] };
        voices.iter_mut().filter(move |voice| voice.role != Role::Leaving && voice.has_clip(clip))
    }

    fn mixer(&mut self) -> &mut Mixer {
        if let Playing::One(head) = self.playing {
            let mut voices = Vec::with_capacity(2);
            voices.push(Voice::new(head));
            self.playing = Playing::Many(Mixer { voices });
        }
        let Playing::Many(mixer) = &mut self.playing else { unreachable!("just made a mixer") };
        mixer
    }
}
