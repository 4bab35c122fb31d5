//! Running and timing one frame.

use std::time::{Duration, Instant};

use anyhow::Result;
use throng::sdl3::gpu::CommandBuffer;
use throng::{Frame, FrameStats, Rigs, View};

use super::Subject;
use super::host::Host;
use super::strategy::Strategy;
use crate::drawer::Drawer;
use crate::scene::SceneArgs;
use crate::stage::Stage;

/// The last of the GPU's stages that a frame runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Upload,
    Compute,
    Draw,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Transfers {
    /// Two frames are in flight, so the transfer buffers cycle.
    Cycled,
    /// Each frame waits for its own fence, so nothing cycles and nothing overlaps.
    Waiting,
}

#[derive(Debug, Clone, Copy)]
pub struct Timing {
    pub depth: Depth,
    pub transfers: Transfers,
    pub start: Instant,
    /// The game's share.
    pub update: Duration,
    /// Everything before the frame is submitted.
    pub cpu: Duration,
    /// From then to the fence: this frame's, or if cycled the one before.
    pub wait: Duration,
    /// Its `pose_time` includes the host's.
    pub stats: FrameStats,
}

impl Timing {
    pub fn whole(&self) -> Duration {
        self.cpu + self.wait
    }
}

pub struct Runner {
    pub strategy: Strategy,
    pub stage: Stage,
    host: Host,
}

impl Runner {
    pub fn new(strategy: Strategy, args: &SceneArgs) -> Result<Self> {
        let stage = Stage::new(strategy.poses(), args.crowd_options(), args.size.0)?;
        Ok(Self { strategy, stage, host: Host::default() })
    }

    pub fn frame(
        &mut self,
        subject: &mut Subject,
        depth: Depth,
        transfers: Transfers,
    ) -> Result<Timing> {
        let start = Instant::now();
        let (rigs, frame, view) = subject.advance();
        let update = start.elapsed();
        if self.strategy == Strategy::HostPalettes {
            self.host.pose(rigs, frame);
        }
        let host_pose = start.elapsed() - update;

        let mut commands = self.stage.gpu.begin()?;
        self.record(&commands, (rigs, frame, view), depth).inspect_err(|_| commands.cancel())?;
        let cpu = start.elapsed();
        self.stage.gpu.submit(commands)?;
        if transfers == Transfers::Waiting {
            self.stage.gpu.wait()?;
        }
        let wait = start.elapsed() - cpu;

        let mut stats = self.stage.drawer.stats();
        stats.pose_time += host_pose;
        Ok(Timing { depth, transfers, start, update, cpu, wait, stats })
    }

    fn record(
        &mut self,
        commands: &CommandBuffer,
        (rigs, frame, view): (&Rigs, &Frame, View),
        depth: Depth,
    ) -> Result<()> {
        match &mut self.stage.drawer {
            Drawer::Gpu(crowd) if depth == Depth::Upload => {
                crowd.upload_only(commands, rigs, frame, &[view])?;
            }
            Drawer::Cpu(all) if self.strategy == Strategy::HostPalettes => {
                all.prepare(commands, rigs, &[view], |id, to| self.host.stage(rigs, id, to))?;
            }
            drawer => drawer.prepare(commands, rigs, frame.into(), (&[view], None))?,
        }
        if depth == Depth::Draw { self.stage.draw(commands, &view) } else { Ok(()) }
    }

    /// Runs the subject's first frame, untimed, for its counts.
    pub fn count(&mut self, subject: &mut Subject, depth: Depth) -> Result<FrameStats> {
        subject.rewind();
        self.frame(subject, depth, Transfers::Waiting)?;
        self.stage.drawer.settled_stats()
    }
}
