//! The frames that the CPU packs: the host's, and the members of a population that go with them.

use super::Prepare;
use super::retained::Census;
use crate::animation::{Frame, Population};
use crate::renderer::meter::Work;
use crate::renderer::motion::Alignment;
use crate::renderer::sdl::Gpu;
use crate::rig::Rigs;

#[derive(Default)]
pub(super) struct Frames {
    nobody: Frame,
    alignment: Alignment,
    with_members: [Frame; 2],
}

impl Frames {
    /// The present one, and then for motion vectors the same characters a frame ago.
    pub fn gather<'a>(
        &'a mut self,
        gpu: &Gpu,
        rigs: &Rigs,
        request: &Prepare<'a>,
        members: Option<(&Population, &Census)>,
    ) -> [&'a Frame; 2] {
        let present = request.frame.unwrap_or(&self.nobody);
        let previous = request.previous.map(|it| self.alignment.align(gpu, rigs, it, present));
        let given = [present, previous.unwrap_or(present)];
        let Some((population, census)) = members.filter(|(_, census)| !census.blended.is_empty())
        else {
            return given;
        };
        let _timer = gpu.meter().time(Work::Pack);
        let instants = self.with_members.iter_mut().zip(given).zip(population.times());
        for ((frame, given), time) in instants.take(request.instants()) {
            frame.clone_from(given);
            census
                .blended
                .iter()
                .for_each(|&slot| population.write_member(rigs, slot, time, frame));
        }
        self.with_members.each_ref()
    }
}
