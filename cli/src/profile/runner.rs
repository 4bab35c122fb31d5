//! Running and timing one frame.

use std::time::{Duration, Instant};

use anyhow::Result;
use throng::sdl3::gpu::CommandBuffer;
use throng::{Crowd, CrowdCounts, CrowdOptions, FrameStats};

use super::Subject;
use super::host::Host;
use super::shot::Shot;
use super::strategy::Strategy;
use crate::drawer::Drawer;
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
    options: CrowdOptions,
    host: Host,
}

impl Runner {
    pub fn new(strategy: Strategy, options: CrowdOptions, size: [u32; 2]) -> Result<Self> {
        let stage = Stage::new(strategy.poses(), options.clone(), size)?;
        Ok(Self { strategy, stage, options, host: Host::default() })
    }

    pub fn frame(
        &mut self,
        subject: &mut Subject,
        depth: Depth,
        transfers: Transfers,
    ) -> Result<Timing> {
        let start = Instant::now();
        self.run(subject.advance(), start, depth, transfers)
    }

    /// The game began to make `shot` at `start`.
    fn run(
        &mut self,
        shot: Shot,
        start: Instant,
        depth: Depth,
        transfers: Transfers,
    ) -> Result<Timing> {
        let update = start.elapsed();
        if self.strategy == Strategy::HostPalettes {
            self.host.pose(shot.rigs, shot.cast.frame);
        }
        let host_pose = start.elapsed() - update;

        let mut commands = self.stage.gpu.begin()?;
        self.record(&commands, shot, depth).inspect_err(|_| commands.cancel())?;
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
        Shot { rigs, cast, view }: Shot,
        depth: Depth,
    ) -> Result<()> {
        match &mut self.stage.drawer {
            Drawer::Gpu(crowd) if depth == Depth::Upload => {
                crowd.upload_only_with(commands, rigs, cast.seen_from(&[view]))?;
            }
            Drawer::Cpu(all) if self.strategy == Strategy::HostPalettes => {
                all.prepare(commands, rigs, &[view], |id, to| self.host.stage(rigs, id, to))?;
            }
            drawer => drawer.prepare(commands, rigs, cast, (&[view], None))?,
        }
        if depth == Depth::Draw { self.stage.draw(commands, &view) } else { Ok(()) }
    }

    /// Runs the subject's first frame, untimed, for its counts.
    pub fn count(&mut self, subject: &mut Subject, depth: Depth) -> Result<FrameStats> {
        subject.rewind();
        if self.strategy == Strategy::Retained {
            // This one uploads everybody.
            self.probe(subject.advance(), Depth::Upload)?;
        }
        self.probe(subject.advance(), depth)
    }

    /// Runs any frame, untimed, for its counts. One that only uploads has only its bytes.
    pub fn probe(&mut self, shot: Shot, depth: Depth) -> Result<FrameStats> {
        self.run(shot, Instant::now(), depth, Transfers::Waiting)?;
        self.stage.drawer.settled_stats()
    }

    /// The counts that a frame would have under other options.
    pub fn probe_with(&mut self, shot: Shot, options: CrowdOptions) -> Result<FrameStats> {
        let usual = self.options.clone();
        self.crowd().set_options(options);
        let stats = self.probe(shot, Depth::Compute);
        self.crowd().set_options(usual);
        stats
    }

    /// Of the frame that was probed last.
    pub fn counts(&mut self) -> CrowdCounts {
        self.crowd().counts().clone()
    }

    fn crowd(&mut self) -> &mut Crowd {
        let Drawer::Gpu(crowd) = &mut self.stage.drawer else {
            unreachable!("only a crowd's frame is explained")
        };
        crowd
    }
}
