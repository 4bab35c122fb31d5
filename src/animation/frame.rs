//! What every character is doing at one instant.

use super::extras_table::ExtrasTable;
use super::matcher::Matcher;
use super::{CharacterState, Extras};
use crate::parallel::{self, STATES_PER_TASK};
use crate::rig::history::Epoch;
use crate::rig::{Appearance, Rig, RigId, Rigs};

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
    pub(super) extras: ExtrasTable,
    /// Those past `appearances_len` are stale, as with `states`.
    appearances: Vec<Appearance>,
    appearances_len: usize,
    /// When its characters were last written, and so which export of each rig their ids count in.
    pub(super) epoch: Epoch,
    /// Kept from one interpolation to the next, for its memory.
    pub(super) matcher: Matcher,
    pub(crate) attachments: super::attach::Scratch,
}

impl Frame {
    /// A frame with nobody in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Removes everybody, keeping the memory.
    pub fn clear(&mut self) {
        (self.len, self.epoch) = (0, Epoch::now());
        self.extras.clear();
        self.appearances_len = 0;
    }

    /// Adds a character, and returns its index.
    #[inline]
    pub fn push(&mut self, state: CharacterState) -> usize {
        match self.states.get_mut(self.len) {
            Some(stale) => *stale = state,
            None => self.states.push(state),
        }
        (self.len, self.epoch) = (self.len + 1, Epoch::now());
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
        self.epoch = Epoch::now();
        &mut self.states[..self.len]
    }

    /// The characters, and their extras to fill in.
    pub(crate) fn split_extras(&mut self) -> (&[CharacterState], &mut ExtrasTable) {
        (&self.states[..self.len], &mut self.extras)
    }

    /// The extras of the character at `index`, if it has any.
    #[inline]
    pub fn extras(&self, index: usize) -> Option<&Extras> {
        self.extras.get(index)
    }

    /// The extras of the character at `index`, empty at first.
    ///
    /// # Panics
    /// If there is no such character.
    pub fn extras_mut(&mut self, index: usize) -> &mut Extras {
        assert!(index < self.len, "character {index} is not among the frame's {}", self.len);
        self.extras.get_or_insert(index)
    }

    /// Each character that has extras: its index, and those.
    pub fn all_extras(&self) -> impl Iterator<Item = (usize, &Extras)> {
        self.extras.iter()
    }

    /// The appearance of the character at `index`. Without one, it has [`Rig::appearance`].
    #[inline]
    pub fn appearance(&self, index: usize) -> Option<Appearance> {
        self.appearances().get(index)?.if_set()
    }

    /// Gives the character at `index` an appearance.
    ///
    /// # Panics
    /// If there is no such character.
    #[inline]
    pub fn set_appearance(&mut self, index: usize, appearance: Appearance) {
        assert!(index < self.len, "character {index} is not among the frame's {}", self.len);
        self.appearance_places(index, 1)[0] = appearance;
    }

    /// Gives the characters from `first` on one each, on many threads.
    pub(crate) fn set_appearances(&mut self, first: usize, all: &[Appearance]) {
        // A copy is so cheap that only a long one repays a task.
        const PER_TASK: usize = 4 * STATES_PER_TASK;
        parallel::for_each_chunk(
            self.appearance_places(first, all.len()),
            PER_TASK,
            |at, places| {
                places.copy_from_slice(&all[at..][..places.len()]);
            },
        );
    }

    /// The caller must overwrite them all.
    #[inline]
    fn appearance_places(&mut self, first: usize, count: usize) -> &mut [Appearance] {
        let end = first + count;
        if self.appearances.len() < end {
            self.appearances.resize(end, Appearance::UNSET);
        }
        self.appearances[self.appearances_len.min(first)..first].fill(Appearance::UNSET);
        self.appearances_len = self.appearances_len.max(end);
        &mut self.appearances[first..end]
    }

    /// By index, with [`Appearance::UNSET`] for those who have none. It may end before the frame does.
    #[inline]
    pub(crate) fn appearances(&self) -> &[Appearance] {
        &self.appearances[..self.appearances_len]
    }

    /// The rig of the character at `index`, unless the character is invalid.
    #[inline(always)]
    pub(crate) fn valid_rig<'a>(&self, index: usize, rigs: &'a Rigs) -> Option<&'a Rig> {
        let rig = rigs.get(self.states[index].rig)?;
        self.fits(index, rig).then_some(rig)
    }

    /// Whether the character at `index` has only finite numbers, and names only what `rig` has.
    #[inline(always)]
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
        if !source.extras.is_empty() {
            self.extras
                .fill(source.len, |index, slot| _ = source.extras(index).map(|e| slot.set(e)));
        }
        self.appearance_places(0, source.appearances_len).copy_from_slice(source.appearances());
        self.epoch = source.epoch;
    }
}

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|f| f.all_extras().filter(|(_, e)| !e.is_empty()));
        self.characters() == other.characters()
            && ours.eq(theirs)
            && (0..self.appearances_len.max(other.appearances_len))
                .all(|index| self.appearance(index) == other.appearance(index))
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
