//! Characters that last from frame to frame, and go on by themselves.

mod log;
mod member;
mod motion;

#[cfg(feature = "renderer")]
pub(crate) use log::Bookmark;
use log::Log;
pub(crate) use member::Record;
pub use motion::Motion;

use super::{CharacterState, Frame};
use crate::rig::history::Epoch;
use crate::rig::{Appearance, RigId, Rigs};

/// A character in a [`Population`]. Once that character is despawned, the handle never finds another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Member {
    slot: u32,
    generation: u32,
}

impl Member {
    /// As a number, for another language to hold. That of a member is never zero.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64 / 2) << 32 | self.slot.wrapping_add(1) as u64
    }

    /// Undoes [`to_bits`](Self::to_bits). Zero finds nobody.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        // Even, so that no number names a vacant slot.
        Self { slot: (bits as u32).wrapping_sub(1), generation: ((bits >> 32) as u32) << 1 }
    }
}

/// Characters that go on walking, turning, looping and fading by themselves. A
/// [`Crowd`](crate::Crowd) keeps them on the GPU, so one costs the game nothing until it is set again.
///
/// ```
/// # use throng::{CharacterState, Frame, Layer, Motion, Population, Rig, Rigs, glam::Vec3};
/// # let mut rigs = Rigs::new();
/// # let rig = rigs.add(Rig::mannequin());
/// let walk = Layer::new(rigs[rig].clip("walk")?, 0.0).with_looping(true);
/// let mut people = Population::new();
/// let state = CharacterState::new(7, rig).with_layers([walk]);
/// let walker = people.spawn(state, Motion::playing().with_velocity(Vec3::Z));
///
/// people.advance(2.5);
/// let (state, _) = people.get(&rigs, walker).unwrap();
/// assert_eq!(state.position(), Vec3::Z * 2.5);
/// # Ok::<(), throng::UnknownName>(())
/// ```
#[derive(Debug, Default)]
pub struct Population {
    /// By slot. That of a vacant slot is stale.
    records: Vec<Record>,
    /// By slot: even while it is taken. They are apart so that setting a member need not read it.
    generations: Vec<u32>,
    vacant: Vec<u32>,
    log: Log,
    time: f64,
    previous_time: f64,
}

impl Population {
    /// Nobody, at time zero.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves its clock on, or back. It visits nobody. A step that is not finite counts as none.
    /// Motion vectors span the latest step, so take one for each frame: of zero, while paused.
    pub fn advance(&mut self, seconds: f64) {
        self.previous_time = self.time;
        self.time = Some(self.time + seconds).filter(|time| time.is_finite()).unwrap_or(self.time);
    }

    /// Adds a character that is in `state` now.
    pub fn spawn(&mut self, state: CharacterState, motion: Motion) -> Member {
        let record = Record::new(state, motion, self.time);
        let slot = match self.vacant.pop() {
            Some(slot) => {
                self.records[slot as usize] = record;
                self.renew(slot);
                slot
            }
            None => {
                self.records.push(record);
                self.generations.push(0);
                self.records.len() as u32 - 1
            }
        };
        self.log.push(slot, self.records.len());
        Member { slot, generation: self.generations[slot as usize] }
    }

    /// Puts a member in `state` now, keeping its appearance. Returns whether it is there to set.
    /// A [teleport](CharacterState::with_teleported) is written to frames until the second step after.
    #[inline]
    pub fn set(&mut self, member: Member, state: CharacterState, motion: Motion) -> bool {
        let time = self.time;
        let Some(record) = self.change(member) else { return false };
        (record.state, record.motion) = (state, motion);
        (record.since, record.epochs[0]) = (time, Epoch::now());
        true
    }

    /// Gives a member an appearance. Returns whether it is there.
    pub fn set_appearance(&mut self, member: Member, appearance: Appearance) -> bool {
        let Some(record) = self.change(member) else { return false };
        (record.appearance, record.epochs[1]) = (appearance, Epoch::now());
        true
    }

    /// Removes a member. Returns whether it was there.
    pub fn despawn(&mut self, member: Member) -> bool {
        let found = self.change(member).is_some();
        if found {
            self.renew(member.slot);
            self.vacant.push(member.slot);
        }
        found
    }

    /// What a member is doing now, and how it goes on from here: setting it to these changes nothing.
    pub fn get(&self, rigs: &Rigs, member: Member) -> Option<(CharacterState, Motion)> {
        let record =
            self.holds(member).then(|| self.records[member.slot as usize].at(rigs, self.time))?;
        Some((record.state.with_teleported(false), record.motion))
    }

    /// How many members there are.
    pub fn len(&self) -> usize {
        self.records.len() - self.vacant.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds every member to `frame`, as it is now: to record, pick or pose them, or to draw them with a
    /// [`SkinnedRenderer`](crate::SkinnedRenderer).
    pub fn write_frame(&self, rigs: &Rigs, frame: &mut Frame) {
        for slot in (0..self.slot_count() as u32).filter(|&slot| self.record(slot).is_some()) {
            self.write_member(rigs, slot, self.time, frame);
        }
    }

    pub(crate) fn write_member(&self, rigs: &Rigs, slot: u32, time: f64, frame: &mut Frame) {
        let set = &self.records[slot as usize];
        let (record, is_fresh) = (set.at(rigs, time), self.times().contains(&set.since));
        let state = record.state.with_teleported(set.state.is_teleported() && is_fresh);
        // A frame cannot hold a motion that is at fault, so it gets an invalid character instead.
        let index =
            frame.push(if set.motion.is_sound() { state } else { state.with_rig(RigId::NONE) });
        if let Some(appearance) = record.appearance.if_set() {
            frame.set_appearance(index, appearance);
        }
    }

    #[inline]
    fn holds(&self, member: Member) -> bool {
        self.generations.get(member.slot as usize) == Some(&member.generation)
    }

    #[inline]
    fn change(&mut self, member: Member) -> Option<&mut Record> {
        self.holds(member).then(|| {
            self.log.push(member.slot, self.records.len());
            &mut self.records[member.slot as usize]
        })
    }

    fn renew(&mut self, slot: u32) {
        let generation = &mut self.generations[slot as usize];
        *generation = generation.wrapping_add(1);
    }

    /// Vacant ones too.
    pub(crate) fn slot_count(&self) -> usize {
        self.records.len()
    }

    /// `None` for a vacant slot.
    #[inline]
    pub(crate) fn record(&self, slot: u32) -> Option<&Record> {
        self.generations[slot as usize].is_multiple_of(2).then(|| &self.records[slot as usize])
    }

    pub(crate) fn log(&self) -> &Log {
        &self.log
    }

    /// Now, and before the latest step.
    pub(crate) fn times(&self) -> [f64; 2] {
        [self.time, self.previous_time]
    }
}
