//! Who is in a frame, and in what order: runs taken from the frame before, and newcomers.

use std::collections::HashMap;

use super::shape::Character;
use crate::animation::CharacterState;
use crate::replay::bytes::{Cursor, Parsed, Put};
use crate::replay::{ReplayFault, limits};

/// The characters of the last frame.
#[derive(Debug, Default)]
pub(super) struct Roster {
    pub characters: Vec<Character>,
    /// The id of the last newcomer.
    last_id: u64,
}

impl Roster {
    /// Starts to load a character some way after `index`. Their tracks are scattered, and a
    /// large crowd's are out of the cache by the next frame.
    #[inline(always)]
    pub fn look_ahead(&self, index: usize) {
        if let Some(character) = self.characters.get(index + 6) {
            prefetch(&character.shape);
            prefetch(&character.tracks);
        }
        prefetch(self.characters.get(index + 16..index + 17).unwrap_or_default());
    }

    /// Writes the edits that turn it into `states`.
    pub fn put_edits(&self, states: &[CharacterState], out: &mut Vec<u8>) {
        let old = &self.characters;
        let mut taken = vec![false; old.len()];
        let mut places = None;
        let (mut rest, mut next, mut last_id) = (states, 0, self.last_id);
        out.put_len(states.len());
        while let Some(first) = rest.first() {
            let run_at = |start: usize| {
                let pairs = (start..old.len()).zip(rest);
                pairs.take_while(|&(at, new)| !taken[at] && old[at].state.id == new.id).count()
            };
            let (mut start, mut run) = (next, run_at(next));
            if run == 0 {
                let by_id = || (0..old.len()).map(|at| (old[at].state.id, at)).collect();
                let places: &HashMap<u64, usize> = places.get_or_insert_with(by_id);
                (start, run) = places.get(&first.id).map_or((0, 0), |&at| (at, run_at(at)));
            }
            out.put_len(run);
            if run == 0 {
                out.put_int(first.id.wrapping_sub(last_id) as i64);
                last_id = first.id;
            } else {
                out.put_int(start as i64 - next as i64);
                next = start + run;
                taken[start..next].fill(true);
            }
            rest = &rest[run.max(1)..];
        }
    }

    /// Applies one frame's edits, which may bring at most `max_newcomers`.
    pub fn edit(
        &mut self,
        edits: &mut Cursor<impl AsRef<[u8]>>,
        mut max_newcomers: usize,
    ) -> Parsed<()> {
        let contradiction = || ReplayFault::invalid("the list of characters contradicts itself");
        let count = edits.count("characters", limits::CHARACTERS_PER_FRAME)?;
        let mut new = Vec::new();
        let mut next = 0_usize;
        while new.len() < count {
            let (run, step) = (edits.count("characters", count - new.len())?, edits.int()?);
            if run == 0 {
                max_newcomers = max_newcomers.checked_sub(1).ok_or_else(contradiction)?;
                self.last_id = self.last_id.wrapping_add_signed(step);
                new.push(Character::new(self.last_id));
                continue;
            }
            if (run, step) == (count, 0) {
                self.characters.truncate(count);
                return (self.characters.len() == count).then_some(()).ok_or_else(contradiction);
            }
            let start = next.saturating_add_signed(step as isize);
            next = start.saturating_add(run);
            new.reserve(count.min(self.characters.len()).saturating_sub(new.len()));
            for old in self.characters.get_mut(start..next).ok_or_else(contradiction)? {
                if old.shape.is_empty() {
                    return Err(contradiction());
                }
                new.push(std::mem::replace(old, Character::new(0)));
            }
        }
        self.characters = new;
        Ok(())
    }
}

/// Asks for the first cache lines of `items`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch<T>(items: &[T]) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    const LINE: usize = 64;
    let mut line = items.as_ptr().cast::<i8>().map_addr(|address| address & !(LINE - 1));
    let end = items.as_ptr().cast::<i8>().wrapping_add(size_of_val(items).min(16 * LINE));
    while line < end {
        // SAFETY: every x86-64 has SSE, and a prefetch never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(line) };
        line = line.wrapping_add(LINE);
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch<T>(_: &[T]) {}
