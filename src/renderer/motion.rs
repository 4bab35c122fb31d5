//! The frame before, lined up with the present one, for motion vectors.

use super::meter::Work;
use super::sdl::Gpu;
use crate::animation::Frame;
use crate::animation::matcher::Matcher;
use crate::rig::Rigs;

#[derive(Default)]
pub(super) struct Alignment {
    matcher: Matcher,
    aligned: Frame,
}

impl Alignment {
    /// A frame with `present`'s characters, in its order, as they were in `previous`. One that is new,
    /// has teleported, or was invalid or of another rig is where it is now.
    pub fn align(&mut self, gpu: &Gpu, rigs: &Rigs, previous: &Frame, present: &Frame) -> &Frame {
        let _timer = gpu.meter().time(Work::Pack);
        self.matcher.prepare(previous, present);
        let source = |index: usize| {
            let now = &present.characters()[index];
            let continues = |&was: &usize| {
                !now.is_teleported()
                    && previous.characters()[was].rig == now.rig
                    && previous.valid_rig(was, rigs).is_some()
            };
            self.matcher
                .find(previous, index, now.id)
                .filter(continues)
                .map_or((present, index), |was| (previous, was))
        };
        self.aligned.fill(present.len(), |index| {
            let (frame, at) = source(index);
            // The CPU may draw a ghost that the GPU has just culled, so a crowd writes every ghost's
            // instance. The shader reads the one of a frame ago too.
            frame.characters()[at].with_ghost(present.characters()[index].is_ghost())
        });
        if previous.all_extras().chain(present.all_extras()).next().is_some() {
            for index in 0..present.len() {
                let (frame, at) = source(index);
                if let Some(extras) = frame.extras(at).filter(|extras| extras.changes_pose()) {
                    self.aligned.extras_mut(index).clone_from(extras);
                }
            }
        }
        &self.aligned
    }
}
