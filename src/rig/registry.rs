//! The rigs that a game has loaded.

use std::ops::Index;
use std::sync::Arc;

use super::Rig;
use super::history::History;

/// A rig in a [`Rigs`]. Once that rig is removed, the id never finds another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RigId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

impl RigId {
    /// Finds no rig.
    pub(crate) const NONE: Self = Self { slot: u32::MAX, generation: 0 };

    /// As a number, for another language to hold. That of a rig is never zero.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.slot.wrapping_add(1) as u64
    }

    /// Undoes [`to_bits`](Self::to_bits). Zero finds no rig.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self { slot: (bits as u32).wrapping_sub(1), generation: (bits >> 32) as u32 }
    }
}

/// A set of rigs. Cloning it shares them.
#[derive(Debug, Clone, Default)]
pub struct Rigs {
    slots: Vec<Entry>,
}

#[derive(Debug, Clone)]
struct Entry {
    generation: u32,
    rig: Option<Arc<Rig>>,
}

impl Rigs {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a rig, or an `Arc` of one.
    pub fn add(&mut self, rig: impl Into<Arc<Rig>>) -> RigId {
        let slot = self.slots.iter().position(|entry| entry.rig.is_none()).unwrap_or_else(|| {
            self.slots.push(Entry { generation: 0, rig: None });
            self.slots.len() - 1
        });
        self.slots[slot].rig = Some(rig.into());
        RigId { slot: slot as u32, generation: self.slots[slot].generation }
    }

    /// Takes a rig out. Characters that still use it count as invalid and are not drawn.
    pub fn remove(&mut self, id: RigId) -> Option<Arc<Rig>> {
        self.get(id)?;
        let entry = &mut self.slots[id.slot as usize];
        entry.generation = entry.generation.wrapping_add(1);
        entry.rig.take()
    }

    /// Hot reload: puts `rig` in the place of the one with `id`, and returns that. If `id` finds no
    /// rig, nothing changes.
    ///
    /// Each [`Animator`](crate::Animator), [`SpeedBlend`](crate::SpeedBlend) and
    /// [`Extras`](crate::Extras) carries on by the names of its clips, masks, joints, morphs and
    /// meshes. Ids that you hand them from now on count in the new rig, so look up again any that you
    /// keep yourself. The next `ecs::animate` renumbers each [`Appearance`](crate::Appearance)
    /// component of a character that is older than this call.
    ///
    /// An `Arc` that is shared is copied, if the rig has to remember how its ids have changed.
    ///
    /// ```
    /// # use throng::{Animator, Rig, RigBuilder, Rigs};
    /// let mut rigs = Rigs::new();
    /// let id = rigs.add(Rig::mannequin());
    /// let mut animator = Animator::new();
    /// animator.play(rigs[id].clip("run")?);
    ///
    /// rigs.replace(id, RigBuilder::mannequin().build()?);
    /// animator.advance(&rigs[id], 0.1);
    /// assert!(animator.is_playing(rigs[id].clip("run")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn replace(&mut self, id: RigId, rig: impl Into<Arc<Rig>>) -> Option<Arc<Rig>> {
        let mut rig = rig.into();
        let history = History::after(self.get(id)?, &rig);
        if !(history.is_empty() && rig.history.is_empty()) {
            Arc::make_mut(&mut rig).history = history;
        }
        self.slots[id.slot as usize].rig.replace(rig)
    }

    /// The rig, unless it was removed.
    #[inline]
    pub fn get(&self, id: RigId) -> Option<&Arc<Rig>> {
        let entry = self.slots.get(id.slot as usize)?;
        entry.rig.as_ref().filter(|_| entry.generation == id.generation)
    }

    /// One more than the highest slot that an id can have.
    pub(crate) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// Every rig, with its id.
    pub fn iter(&self) -> impl Iterator<Item = (RigId, &Arc<Rig>)> {
        (0..).zip(&self.slots).filter_map(|(slot, entry)| {
            Some((RigId { slot, generation: entry.generation }, entry.rig.as_ref()?))
        })
    }
}

impl Index<RigId> for Rigs {
    type Output = Rig;

    /// # Panics
    /// If the rig was removed.
    fn index(&self, id: RigId) -> &Rig {
        self.get(id).expect("the rig is not in this set")
    }
}
