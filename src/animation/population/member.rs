//! One character of a population, as it was last set.

use std::borrow::Cow;

use super::Motion;
use crate::animation::{CharacterState, Layer};
use crate::rig::history::Epoch;
use crate::rig::{Appearance, Rig, Rigs};

#[derive(Debug, Clone)]
pub(crate) struct Record {
    pub state: CharacterState,
    pub motion: Motion,
    /// The population's time, when it was set.
    pub since: f64,
    /// [`Appearance::UNSET`] if it has none.
    pub appearance: Appearance,
    /// Which exports of its rig the ids in its state, and those in its appearance, count in.
    pub epochs: [Epoch; 2],
}

impl Record {
    pub fn new(state: CharacterState, motion: Motion, since: f64) -> Self {
        Self { state, motion, since, appearance: Appearance::UNSET, epochs: [Epoch::now(); 2] }
    }

    /// It in the ids of its rig as that is now, and the rig; or `None`, if it is invalid.
    #[inline]
    pub fn resolve<'a>(&self, rigs: &'a Rigs) -> Option<(Cow<'_, Self>, &'a Rig)> {
        let rig = rigs.get(self.state.rig)?;
        let mut record = Cow::Borrowed(self);
        if self.epochs.iter().any(|&epoch| rig.history.has_changed_since(epoch)) {
            record.to_mut().follow(rig);
        }
        (record.state.fits(rig) && record.motion.is_sound()).then_some((record, rig))
    }

    /// Renumbers by name, and leaves out the layers whose clip or mask is gone.
    #[cold]
    fn follow(&mut self, rig: &Rig) {
        let (now, [of_state, of_appearance]) = (Epoch::now(), self.epochs);
        for remap in rig.history.between(of_appearance, now) {
            self.appearance =
                self.appearance.if_set().map_or(Appearance::UNSET, |old| remap.fit_appearance(old));
        }
        if rig.history.has_changed_since(of_state) {
            rig.history
                .between(of_state, now)
                .for_each(|remap| remap.renumber_layers(&mut self.state));
            let layers =
                self.state.layers().iter().enumerate().filter(|(_, layer)| layer.fits(rig));
            for (to, (from, _)) in layers.clone().enumerate() {
                self.motion.rates[to] = self.motion.rates[from];
                self.motion.fades[to] = self.motion.fades[from];
            }
            self.state = self.state.with_layers(layers.map(|(_, layer): (_, &Layer)| *layer));
        }
        self.epochs = [now; 2];
    }

    /// Itself as if it had been set at `time`. An invalid one stays invalid.
    pub fn at(&self, rigs: &Rigs, time: f64) -> Self {
        let Some((record, rig)) = self.resolve(rigs) else { return self.clone() };
        let (state, motion) = record.motion.after(rig, &record.state, time - record.since);
        Self { state, motion, since: time, ..*record }
    }
}
