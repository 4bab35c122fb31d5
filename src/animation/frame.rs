//! What every character is doing at one instant.

use super::{CharacterState, Extras};
use crate::parallel::{self, STATES_PER_TASK};
use crate::rig::{Rig, RigId, Rigs};

/// Every character's state at one instant: what the ECS fills and the renderers read.
///
/// Keep one and refill it; once it has reached its size it allocates nothing.
///
/// ```
/// # use throng::{CharacterState, Frame, Rig, Rigs, glam::Vec3};
/// # let mut rigs = Rigs::new();
/// # let rig = rigs.add(Rig::mannequin());
/// let spots = [Vec3::ZERO, Vec3::X, Vec3::Z];
/// let mut frame = Frame::new();
/// frame.fill(spots.len(), |i| CharacterState::new(i as u64, rig).with_position(spots[i]));
/// assert_eq!(frame.characters()[1].position(), Vec3::X);
/// ```
#[derive(Debug, Default)]
pub struct Frame {
    /// Those past `len` are stale, and kept so that a refill need not write each state twice.
    states: Vec<CharacterState>,
    len: usize,
    /// For each character, its place in `extras` or [`NO_EXTRAS`]. It ends after the last that has any.
    places: Vec<u32>,
    /// Those past `extras_len` are stale, and kept for their memory.
    extras: Vec<Extras>,
    extras_len: usize,
    pub(super) interpolation: super::interpolate::Scratch,
}

const NO_EXTRAS: u32 = u32::MAX;

impl Frame {
    /// A frame with nobody in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Removes everybody, keeping the memory.
    pub fn clear(&mut self) {
        (self.len, self.extras_len) = (0, 0);
        self.places.clear();
    }

    /// Adds a character, and returns its index.
    #[inline]
    pub fn push(&mut self, state: CharacterState) -> usize {
        match self.states.get_mut(self.len) {
            Some(stale) => *stale = state,
            None => self.states.push(state),
        }
        self.len += 1;
        self.len - 1
    }

    /// Replaces everybody with `state(0)` to `state(count - 1)`, called from many threads.
    pub fn fill(&mut self, count: usize, state: impl Fn(usize) -> CharacterState + Sync) {
        parallel::for_each_chunk(self.reset_to(count), STATES_PER_TASK, |first, states| {
            (first..).zip(states).for_each(|(index, place)| *place = state(index));
        });
    }

    /// Clears the frame and returns `count` places, all of which the caller must overwrite.
    pub(crate) fn reset_to(&mut self, count: usize) -> &mut [CharacterState] {
        self.clear();
        if self.states.len() < count {
            self.states.resize(count, CharacterState::new(0, RigId::NONE));
        }
        self.len = count;
        self.characters_mut()
    }

    /// How many characters there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The characters, in the order they were added.
    #[inline]
    pub fn characters(&self) -> &[CharacterState] {
        &self.states[..self.len]
    }

    /// The characters, to change.
    #[inline]
    pub fn characters_mut(&mut self) -> &mut [CharacterState] {
        &mut self.states[..self.len]
    }

    /// The extras of the character at `index`, if it has any.
    #[inline]
    pub fn extras(&self, index: usize) -> Option<&Extras> {
        self.extras.get(*self.places.get(index)? as usize)
    }

    /// The extras of the character at `index`, empty at first.
    ///
    /// # Panics
    /// If there is no such character.
    pub fn extras_mut(&mut self, index: usize) -> &mut Extras {
        assert!(index < self.len, "character {index} is not among the frame's {}", self.len);
        if self.places.len() <= index {
            self.places.resize(index + 1, NO_EXTRAS);
        }
        if self.places[index] == NO_EXTRAS {
            self.places[index] = self.extras_len as u32;
            match self.extras.get_mut(self.extras_len) {
                Some(stale) => stale.clear(),
                None => self.extras.push(Extras::default()),
            }
            self.extras_len += 1;
        }
        &mut self.extras[self.places[index] as usize]
    }

    /// Each character that has extras: its index, and those.
    pub fn all_extras(&self) -> impl Iterator<Item = (usize, &Extras)> {
        (0..self.places.len()).filter_map(|index| Some((index, self.extras(index)?)))
    }

    /// The rig of the character at `index`, unless the character is invalid.
    #[inline]
    pub(crate) fn valid_rig<'a>(&self, index: usize, rigs: &'a Rigs) -> Option<&'a Rig> {
        let rig = rigs.get(self.states[index].rig)?;
        self.fits(index, rig).then_some(rig)
    }

    /// Whether the character at `index` has only finite numbers, and names only what `rig` has.
    #[inline]
    pub(crate) fn fits(&self, index: usize, rig: &Rig) -> bool {
        self.states[index].fits(rig) && self.extras(index).is_none_or(|extras| extras.fits(rig))
    }
}

impl Clone for Frame {
    fn clone(&self) -> Self {
        let mut copy = Self::new();
        copy.clone_from(self);
        copy
    }

    /// Reuses this frame's memory.
    fn clone_from(&mut self, source: &Self) {
        self.reset_to(source.len).copy_from_slice(source.characters());
        source.all_extras().for_each(|(index, extras)| self.extras_mut(index).clone_from(extras));
    }
}

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|f| f.all_extras().filter(|(_, e)| !e.is_empty()));
        self.characters() == other.characters() && ours.eq(theirs)
    }
}

impl Extend<CharacterState> for Frame {
    fn extend<I: IntoIterator<Item = CharacterState>>(&mut self, states: I) {
        states.into_iter().for_each(|state| _ = self.push(state));
    }
}

impl FromIterator<CharacterState> for Frame {
    fn from_iter<I: IntoIterator<Item = CharacterState>>(states: I) -> Self {
        let mut frame = Self::new();
        frame.extend(states);
        frame
    }
}
