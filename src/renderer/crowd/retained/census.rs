//! What a population's members use between them, kept up from the changes alone.

use std::collections::BTreeSet;
use std::rc::{Rc, Weak};

use crate::animation::MAX_LAYERS;
use crate::animation::population::Record;
use crate::renderer::crowd::library::Library;
use crate::renderer::crowd::pack::LeftOut;
use crate::renderer::crowd::resident::Resident;
use crate::renderer::crowd::usage::Usage;
use crate::rig::{ClipId, Rig, RigId};

/// What one slot counts for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Entry {
    #[default]
    Vacant,
    Invalid,
    /// Its rig did not fit.
    Uninstalled,
    /// The CPU sorts it, so it goes with the frame.
    Blended,
    Drawn(Uses),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Uses {
    rig_number: u16,
    /// Its plain layers', and the rest pose in the other places.
    clips: [ClipId; MAX_LAYERS],
    is_mirrored: bool,
    is_extended: bool,
    has_appearance: bool,
}

impl Entry {
    #[inline]
    pub fn drawn(record: &Record, rig: &Rig, rig_number: u32) -> Self {
        let layers = record.state.layers();
        let plain = |at: usize| layers.get(at).filter(|layer| !layer.is_overlay());
        Self::Drawn(Uses {
            rig_number: rig_number as u16,
            clips: std::array::from_fn(|at| plain(at).map_or(rig.table.rest(), |layer| layer.clip)),
            is_mirrored: record.state.is_mirrored(),
            is_extended: layers.len() > 2 || layers.iter().any(|layer| layer.is_overlay()),
            has_appearance: record.appearance.if_set().is_some(),
        })
    }
}

#[derive(Default)]
pub(in crate::renderer::crowd) struct Census {
    /// By slot.
    entries: Vec<Entry>,
    /// By number.
    rigs: Vec<Option<RigCensus>>,
    /// The slots that the GPU does not draw from its own records, vacant ones aside.
    pub blended: BTreeSet<u32>,
    invalid: BTreeSet<u32>,
    uninstalled: BTreeSet<u32>,
    pub mirrored: usize,
    pub extended: usize,
    pub with_appearances: usize,
}

struct RigCensus {
    id: RigId,
    resident: Weak<Resident>,
    members: usize,
    /// How many layers play each clip, and then the rest pose.
    clips: Box<[usize]>,
}

impl Census {
    pub fn grow_to(&mut self, slots: usize) {
        self.entries.resize(slots, Entry::Vacant);
    }

    /// `id` is the rig of the slot's member, and is asked for only if that is the first of its rig.
    #[inline]
    pub(super) fn set(
        &mut self,
        slot: u32,
        entry: Entry,
        library: &Library,
        id: impl Fn() -> RigId,
    ) {
        let old = std::mem::replace(&mut self.entries[slot as usize], entry);
        if old != entry {
            if let Entry::Drawn(uses) = entry {
                self.admit(uses.rig_number.into(), library, id);
            }
            self.count(slot, entry, 1);
            self.count(slot, old, -1);
        }
    }

    fn admit(&mut self, number: usize, library: &Library, id: impl Fn() -> RigId) {
        self.rigs.resize_with(self.rigs.len().max(number + 1), || None);
        self.rigs[number].get_or_insert_with(|| {
            let resident = library.resident(id()).expect("it has a number");
            let clips = vec![0; resident.rig.clips().len() + 1].into();
            RigCensus { id: id(), resident: Rc::downgrade(resident), members: 0, clips }
        });
    }

    fn count(&mut self, slot: u32, entry: Entry, change: isize) {
        let add = |count: &mut usize, applies: bool| {
            *count = count.wrapping_add_signed(change * isize::from(applies));
        };
        let note = |slots: &mut BTreeSet<u32>| {
            _ = if change > 0 { slots.insert(slot) } else { slots.remove(&slot) };
        };
        match entry {
            Entry::Vacant => {}
            Entry::Invalid => note(&mut self.invalid),
            Entry::Uninstalled => note(&mut self.uninstalled),
            Entry::Blended => note(&mut self.blended),
            Entry::Drawn(uses) => {
                add(&mut self.mirrored, uses.is_mirrored);
                add(&mut self.extended, uses.is_extended);
                add(&mut self.with_appearances, uses.has_appearance);
                let place = &mut self.rigs[usize::from(uses.rig_number)];
                let rig = place.as_mut().expect("admitted");
                add(&mut rig.members, true);
                uses.clips.iter().for_each(|clip| add(&mut rig.clips[clip.index()], true));
                place.take_if(|rig| rig.members == 0);
            }
        }
    }

    /// Whether each rig that the GPU's records name is still the one installed.
    pub(super) fn fits(&self, library: &Library) -> bool {
        self.rigs.iter().flatten().all(|rig| {
            library.resident(rig.id).is_some_and(|now| Rc::as_ptr(now) == rig.resident.as_ptr())
        })
    }

    /// The slots whose entry another set of rigs could change, though [`fits`](Self::fits) holds.
    pub(super) fn set_aside(&self) -> impl Iterator<Item = u32> {
        self.blended.iter().chain(&self.invalid).chain(&self.uninstalled).copied()
    }

    pub fn left_out(&self) -> LeftOut {
        LeftOut { invalid: self.invalid.len(), uninstalled: self.uninstalled.len() }
    }

    pub fn mark(&self, usage: &Usage) {
        for rig in self.rigs.iter().flatten() {
            let used = usage.get(rig.id).expect("it is installed");
            let played = (0..rig.clips.len()).filter(|&clip| rig.clips[clip] > 0);
            played.for_each(|clip| used.mark(ClipId::new(clip)));
        }
    }
}
