//! One character's playback.

use std::borrow::Cow;

use glam::Vec3;

use super::Playback;
use super::mixer::{Command, Mixer};
use super::playing::Playing;
use super::voice::{Part, Role, Voice};
use crate::animation::Layer;
use crate::animation::stack::LayerStack;
use crate::rig::history::Epoch;
use crate::rig::{ClipId, Rig};

/// What one character is playing: turns passing time into [`Layer`]s, events and root motion.
///
/// It is plain data, so a clone is a snapshot to roll back to. Playing one clip, it owns no memory.
///
/// A clip or mask that the rig lacks is left out, and the other clips share its weight; with no
/// other, the character stands in its rest pose. Past [`MAX_LAYERS`](crate::MAX_LAYERS) clips at
/// once, the lightest are left out. When its rig is [replaced](crate::Rigs::replace), it carries on
/// by the names of its clips and masks.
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
        let request = playback.into().into_request();
        if request.is_overlay() {
            return self.playing.apply(Command::Add(request));
        }
        let is_simple = request.is_simple() && !self.playing.needs_journal();
        match &mut self.playing {
            Playing::One(head) if is_simple && Voice::new(*head).can_stand_for(&request) => {
                head.speed = request.head.speed;
            }
            Playing::Many(mixer) if is_simple && mixer.voices.is_empty() => {
                self.playing = Playing::One(request.head);
            }
            playing => playing.apply(Command::Play(request)),
        }
    }

    /// Plays `playback` as well as what is playing: over it if masked or additive, and otherwise
    /// averaged with it by weight until the next [`play`](Self::play).
    pub fn add(&mut self, playback: impl Into<Playback>) {
        self.playing.apply(Command::Add(playback.into().into_request()));
    }

    /// Fades out `clip`, or the speed blend that has it, over `seconds`. The only plain clip has nothing
    /// to fade to, and gives way to the rest pose at the end.
    pub fn stop(&mut self, clip: ClipId, seconds: f32) {
        self.apply_to(clip, Command::Stop { clip, seconds });
    }

    /// Changes the weight of `clip`, or of the speed blend that has it.
    pub fn set_weight(&mut self, clip: ClipId, weight: f32) {
        self.apply_to(clip, Command::SetWeight { clip, weight });
    }

    /// Whether `clip` has been asked for, alone or in a speed blend, and has not ended or been
    /// stopped or replaced since. It knows the ids of a reloaded rig from its next step.
    pub fn is_playing(&self, clip: ClipId) -> bool {
        self.playing
            .voices()
            .any(|v| v.role == Role::Playing && !v.head.finished && v.has_clip(clip))
    }

    /// Seconds into the clip that was last given to [`play`](Self::play).
    pub fn time(&self) -> f64 {
        match self.playing.get() {
            Ok(head) => head.time(),
            Err(mixer) => mixer.lead().map_or(0.0, |lead| mixer.voices[lead].head.time()),
        }
    }

    /// Jumps within that clip, with no events and no root motion. See also [`Playback::at_time`].
    pub fn set_time(&mut self, seconds: f64) {
        match &mut self.playing {
            Playing::One(head) => head.seek(seconds),
            playing => playing.apply(Command::SetTime(seconds)),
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

    /// Takes on the ids of `rig`, if that has [replaced](crate::Rigs::replace) another.
    #[inline]
    pub(crate) fn follow(&mut self, rig: &Rig) {
        let now = Epoch::now();
        if self.playing.has_epoch(|epoch| epoch.is_before(now)) {
            self.playing.follow(rig);
        }
    }

    /// Lets `seconds` pass, as `f32` or `f64`. A step that is not finite counts as none.
    pub fn advance(&mut self, rig: &Rig, seconds: impl Into<f64>) {
        let seconds = seconds.into();
        if self.advance_one_clip(rig, seconds, Epoch::now()).is_some() {
            return;
        }
        self.follow(rig);
        let step = Some(seconds * f64::from(self.speed)).filter(|s| s.is_finite()).unwrap_or(0.0);
        match &mut self.playing {
            Playing::One(head) => {
                let clip = rig.clips().get(head.clip.index());
                head.advance(clip.map_or(0.0, |clip| clip.duration()), step);
            }
            Playing::Journaled(_) => unreachable!("following has replayed it"),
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
    pub(crate) fn advance_one_clip(
        &mut self,
        rig: &Rig,
        seconds: f64,
        now: Epoch,
    ) -> Option<Layer> {
        let Playing::One(head) = &mut self.playing else { return None };
        if head.epoch.is_before(now) {
            return None;
        }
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
        let (own, followed) = match self.playing_on(rig) {
            Cow::Borrowed(playing) => (Some(playing), Vec::new()),
            Cow::Owned(playing) => (None, playing.voices().map(Cow::into_owned).collect()),
        };
        let voices = own.into_iter().flat_map(Playing::voices);
        let heard = voices
            .chain(followed.into_iter().map(Cow::Owned))
            .filter(|voice| voice.role == Role::Playing && voice.weight > 0.0);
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
        let (playing, one) = (self.playing_on(rig), &mut None);
        let voices = match playing.get() {
            Ok(head) => std::slice::from_ref(one.insert(Voice::new(*head))),
            Err(mixer) => &mixer.voices,
        };
        for voice in voices {
            voice.for_each_part(rig, self.speed, self.ground_speed, |part| visit(voice, &part));
        }
    }

    /// What it plays, in the ids of `rig`: a copy, between a hot reload and the next step.
    #[inline(always)]
    fn playing_on(&self, rig: &Rig) -> Cow<'_, Playing> {
        if self.playing.has_epoch(|epoch| rig.history.has_changed_since(epoch)) {
            Cow::Owned(self.playing.followed(rig))
        } else {
            Cow::Borrowed(&self.playing)
        }
    }

    fn apply_to(&mut self, clip: ClipId, command: Command) {
        // Naming a clip that is not there must not cost a lone playhead a mixer.
        if self.playing.needs_journal() || self.playing.voices().any(|voice| voice.has_clip(clip)) {
            self.playing.apply(command);
        }
    }
}
