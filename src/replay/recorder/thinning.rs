//! Leaving frames out without losing what happened in them.

use std::collections::HashSet;

use crate::animation::{CharacterState, Frame};
use crate::replay::Moment;

/// What the next recorded frame must take over from those left out before it.
#[derive(Debug, Default)]
pub(super) struct Omitted {
    pub moment: Option<Moment>,
    teleported: HashSet<u64>,
}

impl Omitted {
    pub fn add(&mut self, frame: &Frame, mut moment: Moment) {
        let jumped = frame.characters().iter().filter(|state| state.is_teleported());
        self.teleported.extend(jumped.map(CharacterState::id));
        self.moment.take().into_iter().for_each(|earlier| moment.inherit(earlier));
        self.moment = Some(moment);
    }

    pub fn hand_to(self, frame: &mut Frame, moment: &mut Moment) {
        self.moment.into_iter().for_each(|earlier| moment.inherit(earlier));
        if !self.teleported.is_empty() {
            let states = frame.characters_mut().iter_mut();
            for state in states.filter(|state| self.teleported.contains(&state.id)) {
                *state = state.with_teleported(true);
            }
        }
    }
}

/// Chooses the frames to keep at a lower rate.
pub(super) struct Thinner {
    period: f64,
    due: f64,
    /// The ids in the last frame that was kept, less those that have been absent since.
    present: Vec<u64>,
    omitted: Omitted,
    /// The last frame left out, which is kept after all if no other follows.
    last: Frame,
}

impl Thinner {
    pub fn new(max_fps: f64) -> Self {
        let (present, omitted, last) = Default::default();
        Self { period: 1.0 / max_fps, due: f64::MIN, present, omitted, last }
    }

    /// Returns the moment of a frame that is to be kept. Any other frame it may exchange.
    pub fn offer(&mut self, frame: &mut Frame, mut moment: Moment) -> Option<Moment> {
        // Rounding must not put off a frame that is due just now.
        if moment.time < self.due - self.period * 1e-3 {
            self.note_absences(frame);
            self.omitted.add(frame, moment);
            std::mem::swap(&mut self.last, frame);
            return None;
        }
        let is_on_time = moment.time < self.due + self.period;
        self.due = self.period + if is_on_time { self.due } else { moment.time };
        std::mem::take(&mut self.omitted).hand_to(frame, &mut moment);
        self.present.clear();
        self.present.extend(frame.characters().iter().map(CharacterState::id));
        Some(moment)
    }

    /// The last frame offered, unless it was kept.
    pub fn take_last(&mut self) -> Option<(Frame, Moment)> {
        let mut moment = self.omitted.moment.take()?;
        let mut frame = std::mem::take(&mut self.last);
        std::mem::take(&mut self.omitted).hand_to(&mut frame, &mut moment);
        self.present = frame.characters().iter().map(CharacterState::id).collect();
        Some((frame, moment))
    }

    /// An id that comes back before the next kept frame is somebody else, and must not glide there.
    fn note_absences(&mut self, frame: &Frame) {
        let ids = frame.characters().iter().map(CharacterState::id);
        if !ids.clone().take(self.present.len()).eq(self.present.iter().copied()) {
            let ids: HashSet<u64> = ids.collect();
            self.omitted.teleported.extend(self.present.extract_if(.., |id| !ids.contains(id)));
        }
    }
}
