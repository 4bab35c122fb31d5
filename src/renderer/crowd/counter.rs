//! Reading the GPU's tally back without waiting for it. See `shaders/include/plan.glsl`.

use super::pack::LeftOut;
use super::plan::Plan;
use super::{CrowdCounts, RigCounts, ViewCounts};
use crate::renderer::RenderError;
use crate::renderer::memory::Scratch;
use crate::renderer::sdl::{Buffer, Fence, Gpu, Transfer};
use crate::renderer::shaders::constants::*;
use crate::rig::RigId;

/// What the tally's numbers stand for.
#[derive(Default)]
pub(super) struct Legend {
    /// Those in use, in order of id, each with its number on the GPU.
    pub rigs: Vec<(RigId, u32)>,
    /// For each list of one side of one view, what one entry in it costs.
    pub lists: Vec<Cost>,
}

impl Legend {
    pub fn copy_from(&mut self, other: &Self) {
        self.rigs.clone_from(&other.rigs);
        self.lists.clone_from(&other.lists);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cost {
    /// In the legend.
    pub rig: usize,
    /// Within its chain.
    pub level: usize,
    /// A character may be in several lists, and counts in only one.
    pub characters: usize,
    pub triangles: u64,
}

/// The CPU's share of a frame's counts.
#[derive(Default)]
pub(super) struct CpuCounts {
    pub frame: u64,
    pub characters: usize,
    pub left_out: LeftOut,
    /// Those that the CPU was to pose.
    pub over_budget: usize,
    pub view_count: usize,
    /// The blended phase's, each with its view.
    pub blended: Vec<(usize, Cost)>,
    /// `None` for a frame with nothing to compute.
    pub plan: Option<Plan>,
    /// A copy, since the directory may change before the tally arrives.
    pub legend: Legend,
}

pub(super) struct Counter {
    pub tally: Scratch,
    pub latest: CrowdCounts,
    /// The frame prepared last, and whether its counts are yet to be asked for.
    prepared: (CpuCounts, bool),
    /// The frame whose tally is on its way, if there is a fence.
    pending: (CpuCounts, Option<Fence>),
    download: Transfer,
}

impl Counter {
    pub fn new(gpu: &Gpu) -> Result<Self, RenderError> {
        Ok(Self {
            tally: Scratch::new(c"throng counts", Buffer::COMPUTE_READS | Buffer::COMPUTE_WRITES),
            latest: CrowdCounts::default(),
            prepared: Default::default(),
            pending: Default::default(),
            download: Transfer::for_download(gpu, 0)?,
        })
    }

    /// Replaces the frame prepared last with a blank one, to fill in.
    pub fn begin(&mut self) -> &mut CpuCounts {
        let CpuCounts { mut blended, legend, .. } = std::mem::take(&mut self.prepared.0);
        blended.clear();
        self.prepared = (CpuCounts { blended, legend, ..CpuCounts::default() }, true);
        &mut self.prepared.0
    }

    /// Takes in counts that have arrived, and asks for those of the frame prepared last, which the host
    /// has submitted by now. The copy goes on our own command buffer, so it has our own fence.
    pub fn poll(&mut self, gpu: &Gpu) -> Result<(), RenderError> {
        let (known, fence) = &mut self.pending;
        if fence.take_if(|fence| fence.is_reached()).is_some()
            && let Some(plan) = &known.plan
        {
            self.download.read(plan.tally_words(), |tally: &[u32]| {
                // Otherwise the frame's command buffer was cancelled.
                if tally[TALLY_SERIAL as usize] == plan.serial {
                    self.latest.set(known, Some((plan, tally)));
                }
            })?;
        }
        if fence.is_some() || !std::mem::take(&mut self.prepared.1) {
            return Ok(());
        }
        std::mem::swap(known, &mut self.prepared.0);
        if known.plan.is_none() {
            self.latest.set(known, None);
            return Ok(());
        }
        let tally = self.tally.buffer();
        if self.download.bytes() < tally.bytes() {
            self.download = Transfer::for_download(gpu, tally.bytes())?;
        }
        let commands = gpu.commands()?;
        commands.copy(|pass| pass.download(tally, &self.download))?;
        *fence = Some(commands.submit_with_fence()?);
        Ok(())
    }

    pub fn wait(&mut self, gpu: &Gpu) -> Result<(), RenderError> {
        while self.pending.1.is_some() || self.prepared.1 {
            self.pending.1.iter().try_for_each(Fence::wait)?;
            self.poll(gpu)?;
        }
        Ok(())
    }
}

impl CrowdCounts {
    fn set(&mut self, known: &CpuCounts, from_gpu: Option<(&Plan, &[u32])>) {
        let LeftOut { invalid, uninstalled } = known.left_out;
        (self.frame, self.characters) = (known.frame, known.characters);
        (self.invalid_characters, self.uninstalled_characters) = (invalid, uninstalled);
        (self.own_poses, self.over_budget) = (0, known.over_budget);
        self.rigs.clear();
        self.views.clear();
        self.views.resize(known.view_count, ViewCounts::default());
        if let Some((plan, tally)) = from_gpu {
            self.add_poses(&known.legend, tally);
            self.add_lists(plan, &known.legend, &tally[plan.first_list_tally()..]);
        }
        known.blended.iter().for_each(|(view, cost)| self.add(*view, cost, 1));
        for view in &mut self.views {
            view.culled = (known.characters - invalid - uninstalled).saturating_sub(view.drawn);
        }
    }

    fn add_poses(&mut self, legend: &Legend, tally: &[u32]) {
        self.over_budget += tally[TALLY_REFUSED as usize] as usize;
        for &(rig, number) in &legend.rigs {
            let first = TALLY_HEADER_WORDS + number * POSE_CAUSES;
            let poses @ [near_poses, blending_poses, overridden_poses] =
                [POSED_NEAR, POSED_BLENDING, POSED_OVERRIDDEN]
                    .map(|cause| tally[(first + cause) as usize] as usize);
            self.own_poses += poses.iter().sum::<usize>();
            let (levels, triangles) = Default::default();
            self.rigs.push(RigCounts {
                rig,
                near_poses,
                blending_poses,
                overridden_poses,
                levels,
                triangles,
            });
        }
    }

    fn add_lists(&mut self, plan: &Plan, legend: &Legend, lengths: &[u32]) {
        let (drawn, culled) = lengths.split_at((plan.views * plan.lists_per_view) as usize);
        for (view, lengths) in drawn.chunks(plan.lists_per_view as usize).enumerate() {
            for (cost, &length) in legend.lists.iter().cycle().zip(lengths) {
                self.add(view, cost, length as usize);
            }
        }
        for (view, culled) in self.views.iter_mut().zip(culled.chunks(CULL_CAUSES as usize)) {
            view.occluded = culled[CULLED_OCCLUDED as usize] as usize;
            view.too_small = culled[CULLED_TOO_SMALL as usize] as usize;
        }
    }

    fn add(&mut self, view: usize, cost: &Cost, times: usize) {
        let (view, rig) = (&mut self.views[view], &mut self.rigs[cost.rig]);
        let (characters, triangles) = (cost.characters * times, cost.triangles * times as u64);
        view.drawn += characters;
        view.levels[cost.level] += characters;
        view.triangles += triangles;
        rig.levels[cost.level] += characters;
        rig.triangles[cost.level] += triangles;
    }
}
