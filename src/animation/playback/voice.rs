//! One of the things that an animator is playing.

use super::SpeedBlend;
use super::playhead::{Ending, Playhead};
use crate::animation::Layer;
use crate::rig::history::Epoch;
use crate::rig::{ClipId, MaskId, Rig};

/// Stands for the standing clip of a blend that has none.
const NO_CLIP: ClipId = ClipId::new(usize::MAX);

/// Keeps weighted sums finite.
const MAX_WEIGHT: f32 = 1e12;

/// A clip or a speed blend, with its weight and its fade.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Voice {
    /// In a speed blend, that of the standing clip.
    pub head: Playhead,
    gait: Option<Gait>,
    pub weight: f32,
    pub mask: Option<MaskId>,
    pub additive: bool,
    pub role: Role,
    /// How long it took to fade in.
    pub fade_seconds: f32,
    /// How far it has faded in, from 0 to 1.
    pub level: f32,
    pub level_before_step: f32,
    /// Until `level` is where its role wants it.
    fade_left: f32,
}

#[derive(Debug, Clone, PartialEq)]
struct Gait {
    blend: SpeedBlend,
    /// `blend` as the game gave it, once a hot reload has renumbered that. The game may ask for either.
    original: Option<SpeedBlend>,
    /// Counts cycles, not seconds.
    phase: Playhead,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Fading in, or in.
    Playing,
    /// Fading out, or out, until a clip that plays once has ended.
    Waiting,
    /// Fading out for good.
    Leaving,
}

/// One clip of a voice.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub head: Playhead,
    /// Its weight within the voice.
    pub share: f32,
    /// Of clips in phase only the heaviest has its events reported, or each footstep would be two.
    pub reports_events: bool,
}

impl Voice {
    pub fn new(head: Playhead) -> Self {
        Self {
            head,
            gait: None,
            weight: 1.0,
            mask: None,
            additive: false,
            role: Role::Playing,
            fade_seconds: 0.0,
            level: 1.0,
            level_before_step: 1.0,
            fade_left: 0.0,
        }
    }

    pub fn of_clip(clip: ClipId, ending: Ending) -> Self {
        Self::new(Playhead::new(clip, ending))
    }

    pub fn of_blend(blend: &SpeedBlend) -> Self {
        let gait = Gait {
            blend: blend.clone(),
            original: None,
            phase: Playhead::new(NO_CLIP, Ending::Loop),
        };
        let standing = blend.standing_clip().unwrap_or(NO_CLIP);
        Self { gait: Some(gait), ..Self::of_clip(standing, Ending::Loop) }
    }

    pub fn is_overlay(&self) -> bool {
        self.mask.is_some() || self.additive
    }

    /// Whether its playhead says all that there is to say about it.
    pub fn is_simple(&self) -> bool {
        self.gait.is_none() && !self.is_overlay() && self.weight == 1.0
    }

    pub fn has_clip(&self, clip: ClipId) -> bool {
        self.gait.as_ref().map_or(self.head.clip == clip, |gait| gait.blend.contains(clip))
    }

    /// Whether it plays the same clips as `other`, on the same joints.
    pub fn is_like(&self, other: &Self) -> bool {
        let has_same_clips = match (&self.gait, &other.gait) {
            (None, None) => self.head.clip == other.head.clip,
            (Some(ours), Some(Gait { blend, .. })) => {
                ours.blend == *blend || ours.original.as_ref() == Some(blend)
            }
            _ => false,
        };
        has_same_clips && (self.mask, self.additive) == (other.mask, other.additive)
    }

    /// When its ids were last known to be those of its rig. A blend may be older than the request.
    #[inline]
    pub fn epoch(&self) -> Epoch {
        let blend = self.gait.as_ref().map(|gait| gait.blend.epoch);
        blend.filter(|blend| blend.is_before(self.head.epoch)).unwrap_or(self.head.epoch)
    }

    /// Takes its ids to those that `rig` had at `epoch`.
    pub fn follow(&mut self, rig: &Rig, epoch: Epoch) {
        for remap in rig.history.between(self.head.epoch, epoch) {
            self.head.clip = remap.clip(self.head.clip);
            self.mask = self.mask.map(|mask| remap.mask(mask));
        }
        self.head.epoch = epoch;
        if let Some(Gait { blend, original, .. }) = &mut self.gait {
            if rig.history.has_changed_since(blend.epoch) {
                original.get_or_insert_with(|| blend.clone());
            }
            blend.follow(rig, epoch);
            self.head.clip = blend.standing_clip().unwrap_or(NO_CLIP);
        }
    }

    /// Whether asking for `request` lets this voice carry on instead of starting another.
    pub fn can_stand_for(&self, request: &Self) -> bool {
        let both_loop = self.head.ending == Ending::Loop && request.head.ending == Ending::Loop;
        both_loop && !request.head.is_started() && self.is_like(request)
    }

    /// Carries on, at the speed and weight of `request`.
    pub fn stand_for(&mut self, request: Self) {
        (self.head.speed, self.weight) = (request.head.speed, request.weight);
        if let (Some(ours), Some(theirs)) = (&mut self.gait, request.gait) {
            ours.original = (ours.blend != theirs.blend).then_some(theirs.blend);
        }
    }

    pub fn set_weight(&mut self, weight: f32) {
        self.weight = if weight.is_finite() { weight.clamp(0.0, MAX_WEIGHT) } else { 0.0 };
    }

    pub fn seek(&mut self, seconds: f64) {
        self.head.seek(seconds);
        if let Some(gait) = &mut self.gait {
            gait.phase.seek(seconds);
        }
    }

    /// Takes on `role`, reaching its level in `seconds`.
    pub fn fade_to(&mut self, role: Role, seconds: f32) {
        self.role = role;
        self.fade_left = if seconds.is_finite() { seconds.max(0.0) } else { 0.0 };
        self.fade(0.0);
        self.level_before_step = self.level;
    }

    fn fade(&mut self, seconds: f32) {
        let goal = if self.role == Role::Playing { 1.0 } else { 0.0 };
        if seconds < self.fade_left {
            self.level += (goal - self.level) * (seconds / self.fade_left);
            self.fade_left -= seconds;
        } else {
            (self.level, self.fade_left) = (goal, 0.0);
        }
    }

    pub fn is_gone(&self) -> bool {
        self.role == Role::Leaving && self.level == 0.0
    }

    #[inline]
    pub fn advance(&mut self, rig: &Rig, seconds: f64, ground_speed: f32) {
        self.level_before_step = self.level;
        self.fade(seconds.abs() as f32);
        // A missing clip has no length, so one that plays once is over at once.
        let duration = rig.clips().get(self.head.clip.index()).map_or(0.0, |clip| clip.duration());
        self.head.advance(duration, seconds);
        if let Some(Gait { blend, phase, .. }) = &mut self.gait {
            phase.speed = self.head.speed;
            phase.advance(1.0, seconds * blend.shares(rig, ground_speed).cycles_per_second);
        }
    }

    /// Visits its one or two clips, if `rig` can play them. `speed` is the animator's.
    #[inline(always)]
    pub fn for_each_part(
        &self,
        rig: &Rig,
        speed: f32,
        ground_speed: f32,
        mut visit: impl FnMut(Part),
    ) {
        if self.mask.is_some_and(|mask| mask.index() >= rig.masks().len()) {
            return;
        }
        let gait =
            self.gait.as_ref().map(|gait| (&gait.phase, gait.blend.shares(rig, ground_speed)));
        let share = gait.as_ref().map_or(1.0, |(_, shares)| shares.standing);
        if let Some(clip) = rig.clips().get(self.head.clip.index()).filter(|_| share > 0.0) {
            let head = self.head.settled(clip.duration(), speed);
            visit(Part { head, share, reports_events: true });
        }

        let Some((phase, shares)) = gait else { return };
        let [slower, faster] = shares.moving.map(|each| each.map_or(0.0, |(_, share)| share));
        for (each, reports_events) in
            shares.moving.into_iter().zip([slower >= faster, faster > slower])
        {
            if let Some((clip, share)) = each.filter(|&(_, share)| share > 0.0) {
                let duration = rig.clips()[clip.index()].duration();
                let head = phase.settled(1.0, speed).stretched_over(clip, duration);
                visit(Part { head, share, reports_events });
            }
        }
    }

    /// One of its parts as a layer.
    #[inline(always)]
    pub fn layer(&self, part: &Part) -> Layer {
        let weight = self.weight * self.level * part.share;
        let layer = part.head.layer().with_weight(weight).with_additive(self.additive);
        self.mask.map_or(layer, |mask| layer.with_mask(mask))
    }
}
