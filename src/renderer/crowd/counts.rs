//! What the GPU decided, read back without waiting for it.

use super::pack::LeftOut;
use super::{MAX_LEVELS, MAX_VIEWS};
use crate::renderer::RenderError;
use crate::renderer::sdl::{Buffer, Fence, Gpu, Transfer};
use crate::renderer::shaders::shader_struct;

/// What became of one frame's characters.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CrowdCounts {
    /// Which call to `prepare` they are from, counting from 1. Zero until the first are back.
    pub frame: u64,
    /// Characters in that frame.
    pub characters: usize,
    /// Characters left out because a number was not finite, or an id named nothing.
    pub invalid_characters: usize,
    /// Characters left out because their rig did not fit. [`Crowd::install`](crate::Crowd::install)
    /// says why.
    pub uninstalled_characters: usize,
    /// Poses that the GPU computed for single characters. Everybody else shared one.
    pub own_poses: usize,
    /// Characters that were due their own pose, but shared one because `pose_budget` was spent.
    pub over_budget: usize,
    /// One for each view.
    pub views: Vec<ViewCounts>,
}

/// What one view saw.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ViewCounts {
    /// Characters in its lists.
    pub drawn: usize,
    /// Characters outside it, or masked from it. Those left out do not count.
    pub culled: usize,
    /// Triangles of those drawn, over the opaque and blended phases.
    pub triangles: u64,
    pub(super) levels: [usize; MAX_LEVELS],
}

impl ViewCounts {
    /// Characters drawn at each level of detail, from the full one to the coarsest in use.
    pub fn levels(&self) -> &[usize] {
        &self.levels[..self.levels.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1)]
    }
}

shader_struct!(ViewTally { levels: [u32; MAX_LEVELS], triangles: [u32; 2] });
shader_struct!(Tally {
    serial: u32,
    poses_wanted: u32,
    poses_refused: u32,
    views: [ViewTally; MAX_VIEWS]
});

/// The CPU's share of a frame's counts.
#[derive(Clone, Copy, Default)]
pub(super) struct CpuCounts {
    pub frame: u64,
    pub characters: usize,
    pub left_out: LeftOut,
    /// Those that the CPU was to pose.
    pub over_budget: usize,
    pub view_count: usize,
    /// The blended phase's.
    pub views: [ViewCounts; MAX_VIEWS],
    /// False for a frame with nothing to compute.
    pub reached_gpu: bool,
}

pub(super) struct Counter {
    pub tally: Buffer,
    pub latest: CrowdCounts,
    /// The frame prepared last, until its counts are asked for.
    pub prepared: Option<CpuCounts>,
    download: Transfer,
    pending: Option<(CpuCounts, Fence)>,
}

impl Counter {
    pub fn new(gpu: &Gpu) -> Result<Self, RenderError> {
        let usage = Buffer::COMPUTE_READS | Buffer::COMPUTE_WRITES;
        let tally = Buffer::new(gpu, c"throng counts", usage, size_of::<Tally>())?;
        let download = Transfer::for_download(gpu, tally.bytes())?;
        Ok(Self { tally, download, latest: CrowdCounts::default(), prepared: None, pending: None })
    }

    /// Takes in counts that have arrived, and asks for those of the frame prepared last, which the host
    /// has submitted by now. The copy goes on our own command buffer, so it has our own fence.
    pub fn poll(&mut self, gpu: &Gpu) -> Result<(), RenderError> {
        if let Some((known, _)) = self.pending.take_if(|(_, fence)| fence.is_reached()) {
            let tally = self.download.read(1, |tally: &[Tally]| tally[0])?;
            // Otherwise the frame's command buffer was cancelled.
            if tally.serial == known.frame as u32 {
                self.latest.set(&known, &tally);
            }
        }
        match self.prepared.take_if(|_| self.pending.is_none()) {
            Some(known) if known.reached_gpu => {
                let commands = gpu.commands()?;
                commands.copy(|pass| pass.download(&self.tally, &self.download))?;
                self.pending = Some((known, commands.submit_with_fence()?));
            }
            Some(known) => self.latest.set(&known, &Tally::default()),
            None => {}
        }
        Ok(())
    }

    pub fn wait(&mut self, gpu: &Gpu) -> Result<(), RenderError> {
        while self.pending.is_some() || self.prepared.is_some() {
            self.pending.iter().try_for_each(|(_, fence)| fence.wait())?;
            self.poll(gpu)?;
        }
        Ok(())
    }
}

impl CrowdCounts {
    fn set(&mut self, known: &CpuCounts, tally: &Tally) {
        let LeftOut { invalid, uninstalled } = known.left_out;
        (self.frame, self.characters) = (known.frame, known.characters);
        (self.invalid_characters, self.uninstalled_characters) = (invalid, uninstalled);
        self.own_poses = (tally.poses_wanted - tally.poses_refused) as usize;
        self.over_budget = tally.poses_refused as usize + known.over_budget;
        self.views.clear();
        self.views.extend(known.views[..known.view_count].iter().zip(&tally.views).map(
            |(cpu, gpu)| {
                let levels =
                    std::array::from_fn(|level| cpu.levels[level] + gpu.levels[level] as usize);
                let (drawn, [low, high]) = (levels.iter().sum(), gpu.triangles.map(u64::from));
                let culled = (known.characters - invalid - uninstalled).saturating_sub(drawn);
                ViewCounts { drawn, culled, triangles: cpu.triangles + (high << 32 | low), levels }
            },
        ));
    }
}
