//! Several voices at once: who comes, who goes, and how much of each is seen.

use super::playhead::{Ending, Playhead};
use super::voice::{Role, Voice};
use crate::rig::history::Epoch;
use crate::rig::{ClipId, Rig};

/// More than can be seen at once, so that the faintest can be dropped unnoticed.
const MAX_VOICES: usize = 8;

/// The plain voice that was last played comes first; overlays are in the order they were added.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Mixer {
    pub voices: Vec<Voice>,
}

/// What a game asks of an animator: its methods of the same names.
#[derive(Debug, Clone)]
pub(super) enum Command {
    Play(Voice),
    Add(Voice),
    Stop { clip: ClipId, seconds: f32 },
    SetWeight { clip: ClipId, weight: f32 },
    SetTime(f64),
}

impl Mixer {
    pub fn apply(&mut self, command: Command) {
        match command {
            Command::Play(request) => self.play(request),
            Command::Add(request) => self.add(request),
            Command::Stop { clip, seconds } => {
                self.voices_of(clip).for_each(|voice| voice.fade_to(Role::Leaving, seconds));
            }
            Command::SetWeight { clip, weight } => {
                self.voices_of(clip).for_each(|voice| voice.set_weight(weight));
            }
            Command::SetTime(seconds) => _ = self.lead().map(|at| self.voices[at].seek(seconds)),
        }
    }

    /// Takes its ids to those that `rig` had at `epoch`.
    pub fn follow(&mut self, rig: &Rig, epoch: Epoch) {
        self.voices.iter_mut().for_each(|voice| voice.follow(rig, epoch));
    }

    fn voices_of(&mut self, clip: ClipId) -> impl Iterator<Item = &mut Voice> {
        let staying = self.voices.iter_mut().filter(|voice| voice.role != Role::Leaving);
        staying.filter(move |voice| voice.has_clip(clip))
    }

    /// The voice that was last played.
    pub fn lead(&self) -> Option<usize> {
        self.voices.iter().position(|voice| voice.role == Role::Playing && !voice.is_overlay())
    }

    /// Cross-fades from every plain voice to `request`.
    fn play(&mut self, request: Voice) {
        let (seconds, returns) = (request.fade_seconds, request.head.ending == Ending::Once);
        let index = self.admit(request);
        self.voices[..=index].rotate_right(1);
        let (lead, others) = self.voices.split_first_mut().expect("just admitted");

        // Fades that start together and end together keep their levels' sum.
        let mut others = others.iter_mut().filter(|voice| !voice.is_overlay()).peekable();
        let seconds = if others.peek().is_some() { seconds } else { 0.0 };
        let is_news = lead.role != Role::Playing;
        if is_news {
            lead.fade_to(Role::Playing, seconds);
        }
        for voice in others.filter(|voice| is_news || voice.role != Role::Leaving) {
            let waits = returns && voice.role != Role::Leaving && voice.head.ending != Ending::Once;
            voice.fade_to(if waits { Role::Waiting } else { Role::Leaving }, seconds);
        }
    }

    /// Fades `request` in beside the others, in place of any that is like it.
    fn add(&mut self, request: Voice) {
        let (seconds, like) = (request.fade_seconds, request.clone());
        let index = self.admit(request);
        for (own, voice) in self.voices.iter_mut().enumerate() {
            if own == index && voice.role != Role::Playing {
                voice.fade_to(Role::Playing, seconds);
            } else if own != index && voice.role != Role::Leaving && voice.is_like(&like) {
                voice.fade_to(Role::Leaving, seconds);
            }
        }
    }

    /// Finds a voice that can stand for `request`, or adds it, unseen.
    fn admit(&mut self, request: Voice) -> usize {
        if let Some(index) = self.voices.iter().position(|voice| voice.can_stand_for(&request)) {
            self.voices[index].stand_for(request);
            return index;
        }
        self.voices.retain(|voice| !voice.is_gone());
        if self.voices.len() == MAX_VOICES {
            let worth = |voice: &Voice| (voice.role != Role::Leaving, voice.level * voice.weight);
            let faintest = (0..MAX_VOICES).reduce(|least, index| {
                if worth(&self.voices[index]) < worth(&self.voices[least]) { index } else { least }
            });
            self.voices.remove(faintest.expect("there are voices"));
        }
        // Most mixers never hold more than two, and a crowd has many.
        self.voices.reserve_exact(1);
        self.voices.push(request);
        let index = self.voices.len() - 1;
        self.voices[index].fade_to(Role::Leaving, 0.0);
        index
    }

    pub fn advance(&mut self, rig: &Rig, seconds: f64, ground_speed: f32) {
        // What ended in the last step has stayed until now, to report its events and its travel.
        for index in 0..self.voices.len() {
            let Voice { head, role, .. } = self.voices[index];
            if head.finished && head.ending == Ending::Once && role == Role::Playing {
                self.retire(index);
            }
        }
        self.voices.retain(|voice| !voice.is_gone());
        self.voices.iter_mut().for_each(|voice| voice.advance(rig, seconds, ground_speed));
    }

    /// Fades from a clip that has played once back to what it interrupted.
    fn retire(&mut self, index: usize) {
        let seconds = self.voices[index].fade_seconds;
        if self.lead() == Some(index) {
            if !self.voices.iter().any(|voice| voice.role == Role::Waiting) {
                return;
            }
            for voice in self.voices.iter_mut().filter(|voice| voice.role == Role::Waiting) {
                voice.fade_to(Role::Playing, seconds);
            }
        }
        self.voices[index].fade_to(Role::Leaving, seconds);
    }

    /// The playhead of its only voice, if nothing else is left of it.
    pub fn only_playhead(&self) -> Option<Playhead> {
        let [voice] = &self.voices[..] else { return None };
        let is_in = voice.role == Role::Playing && voice.level_before_step == 1.0;
        (is_in && voice.is_simple()).then_some(voice.head)
    }
}
