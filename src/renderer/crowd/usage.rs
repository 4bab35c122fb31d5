//! Which rigs and clips a frame uses, noted by the threads that pack it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::library::Library;
use crate::animation::parts::PartLookup;
use crate::animation::{CharacterState, Frame};
use crate::rig::{Appearance, ClipId, RigId};

#[derive(Default)]
pub(super) struct Usage {
    /// By slot in `Rigs`.
    rigs: Vec<RigUsage>,
    /// The library's, when `rigs` was made.
    revision: u64,
}

/// What packing needs of one installed rig.
pub(super) struct RigUsage {
    id: RigId,
    /// What states call it.
    pub number: u32,
    /// Whether nothing of it blends.
    is_opaque: bool,
    /// The parts that blend; or `None`, if something does whatever is shown.
    blended_parts: Option<u64>,
    /// `None` for a vacant slot.
    parts: Option<Arc<PartLookup>>,
    /// For each clip, then the rest pose, which is in use whenever the rig is.
    clips: Box<[AtomicBool]>,
}

impl Usage {
    /// Starts a frame in which nothing is used.
    pub fn begin(&mut self, library: &Library) {
        if std::mem::replace(&mut self.revision, library.revision) == library.revision {
            for rig in self.rigs.iter_mut().filter(|rig| rig.is_used()) {
                rig.clips.iter_mut().for_each(|used| *used.get_mut() = false);
            }
            return;
        }
        self.rigs.clear();
        for (id, resident) in library.residents() {
            let rig = &resident.rig;
            let blended_parts = resident.blended_parts();
            self.rigs.resize_with(id.slot as usize, RigUsage::vacant);
            self.rigs.push(RigUsage {
                id,
                number: resident.number,
                is_opaque: blended_parts == Some(0),
                blended_parts,
                parts: Some(resident.parts.clone()),
                clips: (0..=rig.clips().len()).map(|_| AtomicBool::new(false)).collect(),
            });
        }
    }

    /// `None` unless the rig is installed.
    #[inline(always)]
    pub fn get(&self, id: RigId) -> Option<&RigUsage> {
        self.rigs.get(id.slot as usize).filter(|rig| rig.id == id)
    }

    /// In order of id.
    pub fn used(&self) -> impl Iterator<Item = (RigId, &RigUsage)> + Clone {
        self.rigs.iter().filter(|rig| rig.is_used()).map(|rig| (rig.id, rig))
    }
}

impl RigUsage {
    /// No id that leads to its slot matches it.
    fn vacant() -> Self {
        Self {
            id: RigId::NONE,
            number: 0,
            is_opaque: false,
            blended_parts: None,
            parts: None,
            clips: Box::default(),
        }
    }

    /// Whether a character's materials may have something to draw in the blended phase.
    #[inline(always)]
    pub fn may_blend(&self, frame: &Frame, index: usize) -> bool {
        self.may_blend_with(|| frame.appearance(index))
    }

    #[inline(always)]
    pub fn may_blend_with(&self, appearance: impl Fn() -> Option<Appearance>) -> bool {
        let shown = || appearance().unwrap_or(self.parts().default).parts();
        !self.is_opaque && self.blended_parts.is_none_or(|parts| shown() & parts != 0)
    }

    #[inline]
    pub fn parts(&self) -> &PartLookup {
        self.parts.as_ref().expect("no id finds a vacant slot")
    }

    /// Not counting the rest pose.
    #[inline(always)]
    pub fn clip_count(&self) -> usize {
        self.clips.len() - 1
    }

    /// Notes that a character plays `clip`. Only the first writes, so threads do not fight over it.
    #[inline(always)]
    pub fn mark(&self, clip: ClipId) {
        let used = &self.clips[clip.index()];
        if !used.load(Relaxed) {
            used.store(true, Relaxed);
            self.clips[self.clip_count()].store(true, Relaxed);
        }
    }

    /// For a state that plays one or two clips plainly.
    #[inline(always)]
    pub fn mark_common(&self, state: &CharacterState) {
        self.mark(state.layers[0].clip);
        if state.layer_count > 1 {
            self.mark(state.layers[1].clip);
        }
    }

    /// For each clip, then the rest pose: whether it is used.
    pub fn clips(&self) -> impl Iterator<Item = bool> + Clone {
        self.clips.iter().map(|used| used.load(Relaxed))
    }

    fn is_used(&self) -> bool {
        self.clips.last().is_some_and(|rest| rest.load(Relaxed))
    }
}
