//! An animator's voices, in as little room as they allow.

use std::borrow::Cow;

use super::journal::Journal;
use super::mixer::{Command, Mixer};
use super::playhead::Playhead;
use super::voice::Voice;
use crate::rig::Rig;
use crate::rig::history::Epoch;

#[derive(Debug, Clone)]
pub(super) enum Playing {
    /// What most of a crowd does, kept inline.
    One(Playhead),
    Many(Mixer),
    /// Only between a hot reload and the next step.
    Journaled(Box<Journal>),
}

impl Playing {
    /// Its lone playhead, or else its mixer.
    #[inline(always)]
    pub fn get(&self) -> Result<&Playhead, &Mixer> {
        match self {
            Self::One(head) => Ok(head),
            Self::Many(mixer) => Err(mixer),
            Self::Journaled(journal) => Err(&journal.after),
        }
    }

    pub fn voices(&self) -> impl Iterator<Item = Cow<'_, Voice>> {
        let one = self.get().ok().map(|head| Cow::Owned(Voice::new(*head)));
        let many = self.get().err().map_or(&[][..], |mixer| &mixer.voices);
        one.into_iter().chain(many.iter().map(Cow::Borrowed))
    }

    /// Whether `test` passes for the epoch of any of its ids.
    #[inline(always)]
    pub fn has_epoch(&self, test: impl Fn(Epoch) -> bool) -> bool {
        match self {
            Self::One(head) => test(head.epoch),
            Self::Many(mixer) => mixer.voices.iter().any(|voice| test(voice.epoch())),
            Self::Journaled(_) => test(Epoch::FIRST),
        }
    }

    /// The same, in the ids that `rig` has now.
    #[cold]
    pub fn followed(&self, rig: &Rig) -> Self {
        let mut playing = match self {
            Self::Journaled(journal) => Self::Many(journal.replay(rig)),
            _ => self.clone(),
        };
        playing.follow(rig);
        playing
    }

    #[cold]
    pub fn follow(&mut self, rig: &Rig) {
        match self {
            Self::One(head) => {
                let mut voice = Voice::new(*head);
                voice.follow(rig, Epoch::now());
                *head = voice.head;
            }
            Self::Many(mixer) => mixer.follow(rig, Epoch::now()),
            Self::Journaled(_) => *self = self.followed(rig),
        }
    }

    /// Whether a command given now could count in other ids than its own.
    pub fn needs_journal(&self) -> bool {
        let now = Epoch::now();
        matches!(self, Self::Journaled(_)) || self.has_epoch(|epoch| epoch.is_before(now))
    }

    pub fn apply(&mut self, command: Command) {
        if let Self::One(head) = *self {
            let mut voices = Vec::with_capacity(2);
            voices.push(Voice::new(head));
            *self = Self::Many(Mixer { voices });
        }
        if self.needs_journal()
            && let Self::Many(mixer) = self
        {
            *self = Self::Journaled(Journal::new(std::mem::take(mixer)).into());
        }
        match self {
            Self::One(_) => unreachable!("just made a mixer"),
            Self::Many(mixer) => mixer.apply(command),
            Self::Journaled(journal) => journal.apply(command),
        }
    }
}

impl PartialEq for Playing {
    fn eq(&self, other: &Self) -> bool {
        self.voices().eq(other.voices())
    }
}
