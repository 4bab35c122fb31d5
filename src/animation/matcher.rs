//! Finding the same character in two frames.

use foldhash::HashMap;

use super::{CharacterState, Frame};
use crate::parallel;

/// Finds the characters of one frame in an earlier one. Keep it, for its memory.
///
/// Spawns and despawns shift whole runs of characters, so each is first sought beside the one
/// before it. Only those not found there are hashed.
#[derive(Debug, Default)]
pub(crate) struct Matcher {
    /// How many characters at the start have kept their index.
    prefix: usize,
    /// For each later character past the prefix, its earlier index past the prefix, or [`NEW`].
    sources: Vec<u32>,
    /// For each earlier character past the prefix, whether it has been found.
    found: Vec<bool>,
    unfound: HashMap<u64, u32>,
}

const NEW: u32 = u32::MAX;

impl Matcher {
    /// Gets ready to find the characters of `later` in `earlier`.
    pub fn prepare(&mut self, earlier: &Frame, later: &Frame) {
        self.prefix = common_prefix(earlier.characters(), later.characters());
        let [earlier, later] = [earlier, later].map(|frame| &frame.characters()[self.prefix..]);
        self.follow_runs(earlier, later);

        self.unfound.clear();
        let unfound = (0..).zip(earlier).zip(&self.found).filter(|(_, found)| !**found);
        self.unfound.extend(unfound.map(|((index, state), _)| (state.id, index)));
        for (source, state) in
            self.sources.iter_mut().zip(later).filter(|(source, _)| **source == NEW)
        {
            *source = self.unfound.get(&state.id).copied().unwrap_or(NEW);
        }
    }

    fn follow_runs(&mut self, earlier: &[CharacterState], later: &[CharacterState]) {
        self.found.clear();
        self.found.resize(earlier.len(), false);
        self.sources.clear();
        let (mut guess, mut misses) = (0_usize, 0_usize);
        self.sources.extend(later.iter().map(|state| {
            let is_it =
                |&index: &usize| earlier.get(index).is_some_and(|other| other.id == state.id);
            let source = Some(guess).filter(is_it).or_else(|| {
                // Looking twice as far half as often finds any shift, at a bounded cost for each miss.
                misses += 1;
                let reach = if misses.is_power_of_two() { 2 * misses } else { 0 };
                (guess.saturating_sub(reach)..guess + reach).find(is_it)
            });
            guess = source.unwrap_or(guess) + 1;
            source.map_or(NEW, |index| {
                (self.found[index], misses) = (true, 0);
                index as u32
            })
        }));
    }

    /// The index in `earlier` of the character that has `id` and `index` in the later frame.
    #[inline]
    pub fn find(&self, earlier: &Frame, index: usize, id: u64) -> Option<usize> {
        // Of characters that share an id, the one that kept its place is the likeliest.
        if earlier.characters().get(index).is_some_and(|state| state.id == id) {
            return Some(index);
        }
        let source = *self.sources.get(index.checked_sub(self.prefix)?)?;
        (source != NEW).then(|| self.prefix + source as usize)
    }
}

fn common_prefix(earlier: &[CharacterState], later: &[CharacterState]) -> usize {
    let length = earlier.len().min(later.len());
    parallel::first_index(length, |index| earlier[index].id != later[index].id).unwrap_or(length)
}
