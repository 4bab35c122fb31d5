//! The fast path: upload states, and let the GPU cull, choose detail and pose.

mod blended;
mod counter;
mod counts;
mod cpu_poses;
mod directory;
mod draw;
mod frames;
mod indirect;
mod levels;
mod library;
mod occlusion;
mod options;
mod overrides;
mod pack;
mod passes;
mod plan;
mod prepare;
mod request;
mod resident;
mod retained;
mod shared_poses;
mod state;
mod usage;

use sdl3::gpu::{CommandBuffer, Device, RenderPass};
use sdl3_sys::gpu::{SDL_GPUCommandBuffer, SDL_GPUDevice, SDL_GPURenderPass};

pub use counts::{CrowdCounts, RigCounts, ViewCounts};
pub use occlusion::Occluders;
pub use options::{CrowdOptions, MAX_CHARACTERS, MAX_RIGS, MAX_VIEWS};
pub use request::Prepare;

use super::memory::{Outbox, ScratchRows, Stream};
use super::painter::HostPass;
use super::sdl::{Buffer, Commands, Gpu};
use super::{FrameStats, Look, Pipeline, PipelineDesc, RenderError};
use crate::animation::{Frame, View};
use crate::rig::packed::MAX_LEVELS;
use crate::rig::{RigId, Rigs};

/// Draws any number of characters of any number of rigs, posed and culled on the GPU.
///
/// Each frame, call [`prepare`](Self::prepare) outside any pass and [`draw`](Self::draw) inside yours,
/// and submit or cancel that command buffer before preparing again.
///
/// The `sdl3` crate cannot tell whether a command buffer or a pass is still open, or whose device it is
/// on. As with its own calls, pass only open ones from this crowd's device.
///
/// ```
/// use throng::glam::{Vec3, camera::rh};
/// use throng::*;
///
/// let mut rigs = Rigs::new();
/// let frame = Frame::from_iter([CharacterState::new(1, rigs.add(Rig::mannequin()))]);
/// let camera = View::new(
///     rh::view::look_at_mat4(Vec3::new(0.0, 1.0, 3.0), Vec3::Y, Vec3::Y),
///     rh::proj::directx::perspective(1.0, 1.0, 0.1, 100.0),
///     [64, 64],
/// );
/// # let mut gpu = Headless::new()?;
/// # let mut target = Offscreen::new(gpu.device(), [64, 64], Targets::default())?;
/// let mut crowd = Crowd::new(gpu.device(), CrowdOptions::default())?;
/// let lit = crowd.pipeline(PipelineDesc::opaque(Targets::default()))?;
///
/// let commands = gpu.begin()?;
/// crowd.prepare(&commands, &rigs, &frame, &[camera])?;
/// target.pass(&commands, |pass| crowd.draw(pass, &commands, 0, &lit))?;
/// gpu.submit(commands)?;
/// assert_eq!(crowd.wait_for_counts()?.views[0].drawn, 1);
/// # Ok::<(), RenderError>(())
/// ```
pub struct Crowd {
    gpu: Gpu,
    options: CrowdOptions,
    look: Look,
    library: library::Library,
    usage: usage::Usage,
    directory: directory::Directory,
    passes: passes::Passes,
    counter: counter::Counter,
    pyramids: occlusion::Pyramids,
    /// `None` until there is a population.
    retained: Option<retained::Retained>,

    frames: frames::Frames,
    packer: pack::Packer,
    cpu_poses: cpu_poses::CpuPoses,
    blended: blended::Blended,
    states: Stream,
    extensions: Stream,
    appearances: Stream,
    blended_lists: Stream,
    indirect: indirect::Indirect,
    /// Shared poses, then the rows that the CPU uploads, then own poses.
    poses: ScratchRows,
    rows_outbox: Outbox,

    serial: u64,
    prepared: Option<Prepared>,
}

/// What drawing needs of the frame prepared last.
struct Prepared {
    views: [Option<View>; MAX_VIEWS],
    has_occluders: [bool; MAX_VIEWS],
    /// `None` while there is nothing to draw.
    plan: Option<plan::Plan>,
}

impl Crowd {
    /// A crowd with no rigs yet. It keeps the device alive.
    pub fn new(device: &Device, options: CrowdOptions) -> Result<Self, RenderError> {
        Self::on(Gpu::new(device), options)
    }

    /// [`new`](Self::new), for a raw device.
    ///
    /// # Safety
    /// The device outlives the crowd and its pipelines.
    pub unsafe fn from_raw(
        device: *mut SDL_GPUDevice,
        options: CrowdOptions,
    ) -> Result<Self, RenderError> {
        // SAFETY: the caller's promise.
        Self::on(unsafe { Gpu::from_raw(device) }?, options)
    }

    fn on(gpu: Gpu, options: CrowdOptions) -> Result<Self, RenderError> {
        RenderError::within("`pose_budget`", options.pose_budget, Buffer::MAX_STORAGE)?;
        let shared_with_members = Buffer::COMPUTE_READS | Buffer::COMPUTE_WRITES;
        Ok(Self {
            library: library::Library::new(&gpu)?,
            usage: Default::default(),
            directory: directory::Directory::new(),
            passes: passes::Passes::new(&gpu)?,
            counter: counter::Counter::new(&gpu)?,
            pyramids: occlusion::Pyramids::new(&gpu)?,
            retained: None,
            gpu,
            options,
            look: Look::default(),
            packer: Default::default(),
            cpu_poses: Default::default(),
            blended: Default::default(),
            frames: Default::default(),
            states: Stream::new(c"throng states", shared_with_members),
            extensions: Stream::new(c"throng extensions", shared_with_members),
            appearances: Stream::new(c"throng appearances", shared_with_members),
            blended_lists: Stream::new(c"throng blended lists", Buffer::DRAW_READS),
            indirect: indirect::Indirect::new(),
            poses: ScratchRows::new(c"throng poses"),
            rows_outbox: Outbox::default(),
            serial: 0,
            prepared: None,
        })
    }

    /// Makes a pipeline for [`draw`](Self::draw).
    pub fn pipeline(&self, desc: PipelineDesc) -> Result<Pipeline, RenderError> {
        Pipeline::new(&self.gpu, desc)
    }

    /// Copies one rig to the GPU now, as the next [`prepare`](Self::prepare) otherwise would: behind a
    /// loading screen, say. It does nothing if the rig is installed, and may be called at any time.
    ///
    /// An error says why the rig does not fit. The crowd then goes on without it.
    pub fn install(&mut self, rigs: &Rigs, rig: RigId) -> Result<(), RenderError> {
        let found = rigs.get(rig).ok_or(RenderError::NoSuchRig)?;
        self.library.release_missing(rigs);
        self.library.install(&self.gpu, rig, found)
    }

    /// Records the copy and compute passes that make `frame` ready to draw from each of `views`.
    ///
    /// Rigs that are new or replaced in `rigs` are installed first, and those that are gone are released.
    /// A character that is invalid, or whose rig does not fit, is left out and counted. It never waits
    /// for the GPU.
    pub fn prepare(
        &mut self,
        commands: &CommandBuffer,
        rigs: &Rigs,
        frame: &Frame,
        views: &[View],
    ) -> Result<(), RenderError> {
        self.prepare_with(commands, rigs, Prepare::new(views).frame(frame))
    }

    /// [`prepare`](Self::prepare), with any of a frame, a population, motion vectors and occluders.
    ///
    /// A population's changes go on a command buffer of throng's own, so cancelling `commands` loses
    /// none of them.
    pub fn prepare_with(
        &mut self,
        commands: &CommandBuffer,
        rigs: &Rigs,
        prepare: Prepare,
    ) -> Result<(), RenderError> {
        self.prepare_on(Commands::new(commands)?, rigs, &prepare)
    }

    /// [`prepare_with`](Self::prepare_with), for a raw command buffer.
    ///
    /// # Safety
    /// `commands` is from this crowd's device and is being recorded, with no pass open.
    pub unsafe fn prepare_with_raw(
        &mut self,
        commands: *mut SDL_GPUCommandBuffer,
        rigs: &Rigs,
        prepare: Prepare,
    ) -> Result<(), RenderError> {
        // SAFETY: the caller's promise.
        self.prepare_on(unsafe { Commands::from_raw(commands) }?, rigs, &prepare)
    }

    /// Short for [`prepare_with`](Self::prepare_with) a frame and [`Prepare::motion_vectors`].
    pub fn prepare_with_motion(
        &mut self,
        commands: &CommandBuffer,
        rigs: &Rigs,
        frame: &Frame,
        previous: &Frame,
        views: &[View],
    ) -> Result<(), RenderError> {
        self.prepare_with(
            commands,
            rigs,
            Prepare::new(views).frame(frame).motion_vectors(Some(previous)),
        )
    }

    /// Short for [`prepare_with_raw`](Self::prepare_with_raw) a frame and, given `previous`,
    /// [`Prepare::motion_vectors`].
    ///
    /// # Safety
    /// `commands` is from this crowd's device and is being recorded, with no pass open.
    pub unsafe fn prepare_raw(
        &mut self,
        commands: *mut SDL_GPUCommandBuffer,
        rigs: &Rigs,
        frame: &Frame,
        previous: Option<&Frame>,
        views: &[View],
    ) -> Result<(), RenderError> {
        let still = Prepare::new(views).frame(frame);
        let prepare = if previous.is_some() { still.motion_vectors(previous) } else { still };
        // SAFETY: the caller's promise.
        unsafe { self.prepare_with_raw(commands, rigs, prepare) }
    }

    /// Records the upload that [`prepare`](Self::prepare) would, and no compute passes, which leaves
    /// nothing to draw. SDL has no GPU timers, so a profiler tells the two apart by timing both calls.
    pub fn upload_only(
        &mut self,
        commands: &CommandBuffer,
        rigs: &Rigs,
        frame: &Frame,
        views: &[View],
    ) -> Result<(), RenderError> {
        self.upload_only_with(commands, rigs, Prepare::new(views).frame(frame))
    }

    /// [`upload_only`](Self::upload_only), for what [`prepare_with`](Self::prepare_with) takes.
    pub fn upload_only_with(
        &mut self,
        commands: &CommandBuffer,
        rigs: &Rigs,
        prepare: Prepare,
    ) -> Result<(), RenderError> {
        self.gpu.meter().begin_frame();
        self.upload_on(Commands::new(commands)?, rigs, &prepare).map(drop)
    }

    /// Draws the prepared frame from the view at `view` in the list given to `prepare`. The pass must
    /// have the pipeline's targets. If that call's command buffer was cancelled, nothing is drawn.
    pub fn draw(
        &self,
        pass: &RenderPass,
        commands: &CommandBuffer,
        view: usize,
        pipeline: &Pipeline,
    ) -> Result<(), RenderError> {
        self.paint(HostPass::new(pass, commands)?, view, pipeline)
    }

    /// [`draw`](Self::draw), for raw pointers.
    ///
    /// # Safety
    /// `pass` is open on `commands`, which is from this crowd's device, and has the pipeline's targets.
    pub unsafe fn draw_raw(
        &self,
        pass: *mut SDL_GPURenderPass,
        commands: *mut SDL_GPUCommandBuffer,
        view: usize,
        pipeline: &Pipeline,
    ) -> Result<(), RenderError> {
        // SAFETY: the caller's promise.
        self.paint(unsafe { HostPass::from_raw(pass, commands) }?, view, pipeline)
    }

    /// The light and the colours of effects, for later draws.
    pub fn look_mut(&mut self) -> &mut Look {
        &mut self.look
    }

    /// Changes the options for later frames, as a quality setting would. The pose budget stays as it was
    /// when the crowd was made.
    pub fn set_options(&mut self, options: CrowdOptions) {
        self.options = CrowdOptions { pose_budget: self.options.pose_budget, ..options };
    }

    /// The latest frame's cost.
    pub fn stats(&self) -> FrameStats {
        let mut stats = self.gpu.stats();
        stats.own_poses = self.counts().own_poses;
        for view in &self.counts().views {
            stats.occluded += view.occluded;
            stats.too_small += view.too_small;
            stats.drawn += view.drawn;
            stats.culled += view.culled;
            stats.triangles += view.triangles;
        }
        stats
    }

    /// The newest counts that the GPU has sent back, which are a few frames old.
    pub fn counts(&self) -> &CrowdCounts {
        &self.counter.latest
    }

    /// Waits for the counts of the frame prepared last, which must have been submitted. For tests and
    /// tools: it stalls.
    pub fn wait_for_counts(&mut self) -> Result<&CrowdCounts, RenderError> {
        self.counter.wait(&self.gpu)?;
        Ok(self.counts())
    }
}

impl std::fmt::Debug for Crowd {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Crowd").field("options", &self.options).finish_non_exhaustive()
    }
}
