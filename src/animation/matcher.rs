//! Finding the same character in two frames.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{CharacterState, Frame};
use crate::parallel::{self, STATES_PER_TASK};

/// Finds the characters of one frame in an earlier one. Keep it, for its memory.
///
/// Most keep their index from frame to frame, and only the others are hashed.
#[derive(Debug, Default)]
pub(crate) struct Matcher {
    /// By id, the earlier index of each character whose place another has taken.
    displaced: HashMap<u64, u32>,
}

impl Matcher {
    /// Gets ready to find the characters of `later` in `earlier`.
    pub fn prepare(&mut self, earlier: &Frame, later: &Frame) {
        let (earlier, later) = (earlier.characters(), later.characters());
        self.displaced.clear();
        for (index, state) in earlier.iter().enumerate().skip(common_prefix(earlier, later)) {
            if later.get(index).is_none_or(|other| other.id != state.id) {
                self.displaced.entry(state.id).or_insert(index as u32);
            }
        }
    }

    /// The index in `earlier` of the character that has `id` and `index` in the later frame.
    #[inline]
    pub fn find(&self, earlier: &Frame, index: usize, id: u64) -> Option<usize> {
        if earlier.characters().get(index).is_some_and(|state| state.id == id) {
            return Some(index);
        }
        self.displaced.get(&id).map(|&index| index as usize)
    }
}

fn common_prefix(earlier: &[CharacterState], later: &[CharacterState]) -> usize {
    let length = earlier.len().min(later.len());
    let differ = |(a, b): (&CharacterState, &CharacterState)| a.id != b.id;
    let first_difference = if parallel::is_worthwhile(length.div_ceil(STATES_PER_TASK)) {
        earlier.par_iter().zip(later).with_min_len(STATES_PER_TASK).position_first(differ)
    } else {
        earlier.iter().zip(later).position(differ)
    };
    first_difference.unwrap_or(length)
}
