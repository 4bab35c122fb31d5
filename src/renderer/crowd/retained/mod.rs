//! A crowd's copy of a [`Population`], kept up by uploading its changes.

mod census;
mod columns;
mod records;

pub(super) use census::Census;
use columns::Columns;
use records::{Changes, split_time};

use super::library::Library;
use super::passes::Inputs;
use super::plan::Plan;
use super::usage::Usage;
use crate::animation::Population;
use crate::animation::population::Bookmark;
use crate::parallel;
use crate::renderer::RenderError;
use crate::renderer::meter::Work;
use crate::renderer::sdl::{Bindings, Commands, ComputePipeline, Gpu, Groups};
use crate::renderer::shaders::constants::MEMBER_EXTENSION_WORDS;
use crate::renderer::shaders::{self, shader_struct};
use crate::rig::Rigs;

shader_struct!(Instant { seconds: u32, fraction: f32, first_state: u32, first_extension: u32 });

const SLOTS_PER_TASK: usize = 1024;
/// More changes than this go in several uploads.
const SLOTS_PER_UPLOAD: usize = 1 << 18;

pub(super) struct Retained {
    pub census: Census,
    /// How far the columns have followed the population, and the library's revision then.
    followed: (Bookmark, u64),
    columns: Columns,
    advance: ComputePipeline,
    advance_plain: ComputePipeline,
    /// These two are kept for their memory.
    slots: Vec<u32>,
    tasks: Vec<Changes>,
}

impl Retained {
    pub fn new(gpu: &Gpu) -> Result<Self, RenderError> {
        Ok(Self {
            census: Census::default(),
            followed: Default::default(),
            columns: Columns::new(gpu)?,
            advance: ComputePipeline::new(gpu, &shaders::ADVANCE)?,
            advance_plain: ComputePipeline::new(gpu, &shaders::ADVANCE_PLAIN)?,
            slots: Vec::new(),
            tasks: Vec::new(),
        })
    }

    /// Uploads what has changed, and marks the rigs and clips in use. Returns the bytes uploaded.
    pub fn follow(
        &mut self,
        gpu: &Gpu,
        population: &Population,
        (rigs, library, usage): (&Rigs, &Library, &Usage),
    ) -> Result<u64, RenderError> {
        let is_afresh = self.list_changes(population, library);
        let mut bytes = 0;
        for slots in self.slots.chunks_mut(SLOTS_PER_UPLOAD) {
            let count = slots.len().div_ceil(SLOTS_PER_TASK);
            self.tasks.resize_with(count.max(self.tasks.len()), Changes::default);
            let tasks = &mut self.tasks[..count];
            parallel::for_each_chunk_with(slots, SLOTS_PER_TASK, tasks, |_, slots, task| {
                task.pack(population, rigs, usage, slots);
            });
            for (&slot, &entry) in slots.iter().zip(tasks.iter().flat_map(|task| &task.entries)) {
                let rig = || population.record(slot).expect("it is drawn").state.rig;
                self.census.set(slot, entry, library, rig);
            }
            let _timer = gpu.meter().time(Work::Record);
            bytes += self.columns.patch(gpu, tasks)?;
        }
        if is_afresh && self.slots.len() > SLOTS_PER_UPLOAD {
            self.columns.shrink();
            self.tasks = Vec::new();
        }
        self.followed = (population.log().end(), library.revision);
        self.census.mark(usage);
        Ok(bytes)
    }

    /// Fills `slots`, in order, and returns whether that is starting afresh. Until `followed` is set
    /// again, a failure means doing so.
    fn list_changes(&mut self, population: &Population, library: &Library) -> bool {
        let (bookmark, revision) = std::mem::take(&mut self.followed);
        let has_other_rigs = revision != library.revision;
        let changed = population.log().since(bookmark);
        let changed = changed.filter(|_| !has_other_rigs || self.census.fits(library));
        self.slots.clear();
        if let Some(changed) = changed {
            self.slots.extend(changed);
            if has_other_rigs {
                self.slots.extend(self.census.set_aside());
            }
            self.slots.sort_unstable();
            self.slots.dedup();
        } else {
            self.census = Census::default();
            self.slots.extend(0..population.slot_count() as u32);
        }
        self.census.grow_to(population.slot_count());
        changed.is_none()
    }

    /// Words that the members' states need among the extensions, for one instant.
    pub fn extension_words(&self, slots: usize) -> usize {
        usize::from(self.census.extended > 0) * slots * MEMBER_EXTENSION_WORDS as usize
    }

    /// Records the passes that write each member's state: now, and with motion vectors a step ago.
    /// Their extensions go from `first_extension`.
    pub fn advance(
        &self,
        on: Commands,
        population: &Population,
        (plan, inputs): (&Plan, &Inputs),
        first_extension: usize,
    ) -> Result<(), RenderError> {
        let is_plain = self.census.extended == 0 && plan.appearances <= plan.framed;
        let pipeline = if is_plain { &self.advance_plain } else { &self.advance };
        let ([body, first, later, kept], directory) = (&self.columns.buffers, inputs.directory);
        let read = [
            body,
            first,
            later,
            kept,
            directory.rig_buffer.buffer(),
            directory.clip_buffer.buffer(),
        ];
        let write = [inputs.states, inputs.extensions, inputs.appearances];
        let slots = population.slot_count();
        on.compute_uniform(0, plan);
        for (instant, time) in (0..plan.states / plan.characters).zip(population.times()) {
            let (seconds, fraction) = split_time(time);
            let first_state = instant * plan.characters + plan.framed;
            let first_extension =
                first_extension as u32 + instant * self.extension_words(slots) as u32;
            on.compute_uniform(1, &Instant { seconds, fraction, first_state, first_extension });
            let (bindings, groups) = (Bindings::buffers(&read, &write), Groups::covering(slots, 1));
            on.compute(c"throng: advance population", pipeline, bindings, groups)?;
        }
        Ok(())
    }
}
