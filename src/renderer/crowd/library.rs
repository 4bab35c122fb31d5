//! The crowd's rigs on the GPU, kept in step with the game's [`Rigs`].

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use super::MAX_RIGS;
use super::resident::{Resident, Storage};
use crate::animation::palettes::{Row, rows_per_pose};
use crate::renderer::RenderError;
use crate::renderer::meter::span;
use crate::renderer::sdl::{Buffer, Gpu};
use crate::rig::{Rig, RigId, Rigs};

pub(super) struct Library {
    /// By slot in `Rigs`.
    slots: Vec<Option<Entry>>,
    pub storage: Storage,
    /// Changes whenever the installed rigs do.
    pub revision: u64,
    installed: usize,
    /// The numbers of rigs that have left, below the highest ever given.
    free_numbers: BTreeSet<u32>,
    /// Of one pose for each installed rig, which is the least that a frame can need.
    pose_bytes: usize,
    /// Whether a rig has left since those that did not fit were last tried.
    has_new_room: bool,
}

/// A rig is known by its address. Its id stays when it is replaced, and a file can claim any hash.
struct Entry {
    id: RigId,
    rig: Arc<Rig>,
    /// `None` if it did not fit. A prepared frame shares it, so that it stays drawable.
    resident: Option<Rc<Resident>>,
}

impl Library {
    pub fn new(gpu: &Gpu) -> Result<Self, RenderError> {
        Ok(Self {
            slots: Vec::new(),
            storage: Storage::new(gpu)?,
            revision: 0,
            installed: 0,
            free_numbers: BTreeSet::new(),
            pose_bytes: 0,
            has_new_room: false,
        })
    }

    /// Lets go of the rigs that were removed or replaced.
    pub fn release_missing(&mut self, rigs: &Rigs) {
        let is_missing =
            |entry: &mut Entry| rigs.get(entry.id).is_none_or(|rig| !Arc::ptr_eq(rig, &entry.rig));
        for slot in &mut self.slots {
            if let Some(gone) = slot.take_if(is_missing).and_then(|entry| entry.resident) {
                self.installed -= 1;
                self.free_numbers.insert(gone.number);
                self.pose_bytes -= pose_bytes(&gone.rig);
                self.revision += 1;
                self.has_new_room = true;
            }
        }
    }

    /// Installs the rigs that are new. One that does not fit is named in the log, once, and is tried
    /// again only after another has left.
    pub fn install_new(&mut self, gpu: &Gpu, rigs: &Rigs) {
        let has_new_room = std::mem::take(&mut self.has_new_room);
        for (id, rig) in rigs.iter() {
            let is_new = self.entry(id).is_none();
            if (is_new || has_new_room)
                && let Err(error) = self.install(gpu, id, rig)
                && is_new
            {
                log::warn!("rig {:?} does not fit, so it is not drawn: {error}", rig.name());
            }
        }
    }

    /// Does nothing if it is installed. Missing rigs must have been released.
    pub fn install(&mut self, gpu: &Gpu, id: RigId, rig: &Arc<Rig>) -> Result<(), RenderError> {
        if self.entry(id).is_some_and(|entry| entry.resident.is_some()) {
            return Ok(());
        }
        span!("install rig");
        let slot = id.slot as usize;
        self.slots.resize_with(self.slots.len().max(slot + 1), || None);
        let entry = self.slots[slot].insert(Entry { id, rig: rig.clone(), resident: None });

        let pose_bytes = self.pose_bytes + pose_bytes(rig);
        RenderError::within("rigs in a crowd (`MAX_RIGS`)", self.installed + 1, MAX_RIGS)?;
        RenderError::within("bytes of one pose for each rig", pose_bytes, Buffer::MAX_STORAGE / 2)?;
        let number = self.free_numbers.first().map_or(self.installed as u32, |&free| free);
        entry.resident = Some(Resident::install(gpu, rig, number, &mut self.storage)?.into());
        self.free_numbers.remove(&number);
        self.installed += 1;
        self.pose_bytes = pose_bytes;
        self.revision += 1;
        Ok(())
    }

    /// In order of id.
    pub fn residents(&self) -> impl Iterator<Item = (RigId, &Rc<Resident>)> {
        self.slots.iter().flatten().filter_map(|entry| Some((entry.id, entry.resident.as_ref()?)))
    }

    pub fn resident(&self, id: RigId) -> Option<&Rc<Resident>> {
        self.entry(id).filter(|entry| entry.id == id)?.resident.as_ref()
    }

    fn entry(&self, id: RigId) -> Option<&Entry> {
        self.slots.get(id.slot as usize)?.as_ref()
    }
}

fn pose_bytes(rig: &Rig) -> usize {
    rows_per_pose(rig) * size_of::<Row>()
}
