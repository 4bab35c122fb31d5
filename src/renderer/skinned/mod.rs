//! The renderer for palettes computed on the CPU.

mod draw;
mod fingerprint;
mod given;
mod installed;
mod raw;
mod staging;

use std::cell::RefCell;

use glam::Mat4;
use sdl3::gpu::{self, CommandBuffer, Device};
use sdl3_sys::gpu::{SDL_GPUCommandBuffer, SDL_GPUCopyPass, SDL_GPUDevice, SDL_GPURenderPass};

pub use raw::{RawMesh, SkinnedInstance};

use super::meter::{Work, span};
use super::motion::Alignment;
use super::painter::{HostPass, Painter};
use super::sdl::{Commands, CopyPass, Gpu};
use super::{FrameStats, Look, Pipeline, PipelineDesc, RenderError, Targets};
use crate::animation::{Frame, View};
use crate::rig::{Rig, RigId, Rigs};
use installed::Installed;
use staging::Staging;

/// Draws instances of one rig from palettes computed on the CPU, by the host or by throng. Past some
/// ten thousand characters, [`Crowd`](crate::Crowd) is far faster.
///
/// Each frame: [`set_frame`](Self::set_frame) or [`pose_frame`](Self::pose_frame), then
/// [`upload_frame`](Self::upload_frame) in a copy pass, then [`draw`](Self::draw) in a render pass.
///
/// The `sdl3` crate cannot tell whether a command buffer or a pass is still open, or whose device it is
/// on. As with its own calls, pass only open ones from this renderer's device.
pub struct SkinnedRenderer {
    /// `None` after `shutdown`.
    live: Option<Live>,
    look: Look,
}

struct Live {
    rig: Option<Installed>,
    frame: Staging,
    gpu: Gpu,
    pipeline: Pipeline,
    /// Kept for their memory.
    blend_order: RefCell<Vec<(f32, usize)>>,
    motion: Alignment,
    /// Whether a frame has been staged since the last upload, which then belongs to its statistics.
    newly_staged: bool,
}

impl SkinnedRenderer {
    /// A renderer whose default pipeline draws into `targets`, with the depth test on and no face
    /// culling. It keeps the device alive, and allocates nothing on it yet.
    pub fn new(device: &Device, targets: Targets) -> Result<Self, RenderError> {
        Self::on(Gpu::new(device), targets)
    }

    /// [`new`](Self::new), for a raw device.
    ///
    /// # Safety
    /// The device outlives the pipelines made by this renderer, and the renderer itself or its
    /// [`shutdown`](Self::shutdown).
    pub unsafe fn from_raw(
        device: *mut SDL_GPUDevice,
        targets: Targets,
    ) -> Result<Self, RenderError> {
        // SAFETY: the caller's promise.
        Self::on(unsafe { Gpu::from_raw(device) }?, targets)
    }

    fn on(gpu: Gpu, targets: Targets) -> Result<Self, RenderError> {
        let desc = PipelineDesc { cull_back_faces: false, ..PipelineDesc::opaque(targets) };
        let pipeline = Pipeline::new(&gpu, desc)?;
        let (frame, blend_order, motion) = Default::default();
        let live =
            Live { gpu, pipeline, rig: None, frame, blend_order, motion, newly_staged: false };
        Ok(Self { live: Some(live), look: Look::default() })
    }

    /// Makes a pipeline for [`draw_with`](Self::draw_with).
    pub fn pipeline(&self, desc: PipelineDesc) -> Result<Pipeline, RenderError> {
        Pipeline::new(&self.live()?.gpu, desc)
    }

    /// Installs the renderer's one rig from raw meshes. After an error, it can be tried again.
    pub fn set_rig(&mut self, meshes: &[RawMesh], joint_count: usize) -> Result<(), RenderError> {
        self.without_rig()?;
        self.set_rig_from(&raw::to_rig(meshes, joint_count)?)
    }

    /// Installs the renderer's one rig. After an error, it can be tried again.
    pub fn set_rig_from(&mut self, rig: &Rig) -> Result<(), RenderError> {
        let live = self.without_rig()?;
        live.rig = Some(Installed::new(&live.gpu, rig)?);
        Ok(())
    }

    /// Stages a frame whose palettes the host computed: for each instance in turn, one affine matrix
    /// for each joint. They go straight into the transfer buffer. If they are refused, the frame
    /// before is still staged.
    pub fn set_frame(
        &mut self,
        palette: &[Mat4],
        instances: &[SkinnedInstance],
    ) -> Result<(), RenderError> {
        span!("SkinnedRenderer::set_frame");
        let live = self.live_mut()?;
        live.begin_frame();
        let _timer = live.gpu.meter().time(Work::Pack);
        let rig = installed(&live.rig, "set_frame")?;
        given::check(rig.joints, palette, instances)?;
        // Half a frame must not be drawn.
        live.frame
            .set(&live.gpu, rig, palette, instances)
            .inspect_err(|_| live.frame.instances.clear())
    }

    /// Stages those characters of `frame` that use `rig`, the installed one, posing them straight into
    /// the transfer buffer. If the rig that it posed last has been [replaced](Rigs::replace), the new
    /// one is installed first.
    pub fn pose_frame(
        &mut self,
        rigs: &Rigs,
        rig: RigId,
        frame: &Frame,
    ) -> Result<(), RenderError> {
        self.live_mut()?.pose(rigs, rig, frame, None)
    }

    /// [`pose_frame`](Self::pose_frame), with the frame before, for motion vectors.
    pub fn pose_frame_with_motion(
        &mut self,
        rigs: &Rigs,
        rig: RigId,
        frame: &Frame,
        previous: &Frame,
    ) -> Result<(), RenderError> {
        self.live_mut()?.pose(rigs, rig, frame, Some(previous))
    }

    /// Records the upload of the staged frame, unless the GPU has it already. It never waits.
    pub fn upload_frame(
        &mut self,
        commands: &CommandBuffer,
        pass: &gpu::CopyPass,
    ) -> Result<(), RenderError> {
        self.upload(Commands::new(commands)?, CopyPass::new(pass)?)
    }

    /// [`upload_frame`](Self::upload_frame), for raw pointers.
    ///
    /// # Safety
    /// `pass` is open on `commands`, which is from this renderer's device.
    pub unsafe fn upload_frame_raw(
        &mut self,
        commands: *mut SDL_GPUCommandBuffer,
        pass: *mut SDL_GPUCopyPass,
    ) -> Result<(), RenderError> {
        // SAFETY: the caller's promise.
        let (commands, pass) =
            unsafe { (Commands::from_raw(commands)?, CopyPass::from_raw(pass)?) };
        self.upload(commands, pass)
    }

    fn upload(&mut self, commands: Commands, pass: CopyPass) -> Result<(), RenderError> {
        span!("SkinnedRenderer::upload_frame");
        let live = self.live_mut()?;
        installed(&live.rig, "upload_frame")?;
        let meter = live.gpu.meter();
        if !std::mem::take(&mut live.newly_staged) {
            meter.begin_frame();
        }
        let (_timer, _group) =
            (meter.time(Work::Record), commands.group(c"throng: upload palettes"));
        let uploads = live.frame.upload(&live.gpu, pass)?;
        meter.count(|stats| {
            (stats.uploads, stats.invalid_characters) = (uploads, live.frame.invalid)
        });
        Ok(())
    }

    /// Says that the last upload never reached the GPU, because its command buffer was cancelled. The
    /// next [`upload_frame`](Self::upload_frame) sends the frame again.
    pub fn forget_upload(&mut self) {
        if let Some(live) = &mut self.live {
            live.frame.uploaded = false;
        }
    }

    /// Draws the opaque materials with the default pipeline: one instanced draw for each mesh.
    pub fn draw(
        &self,
        pass: &gpu::RenderPass,
        commands: &CommandBuffer,
        view: &View,
    ) -> Result<(), RenderError> {
        self.paint(HostPass::new(pass, commands)?, view, None)
    }

    /// Draws with another pipeline. A blended one takes a draw for each character, from the back.
    pub fn draw_with(
        &self,
        pass: &gpu::RenderPass,
        commands: &CommandBuffer,
        view: &View,
        pipeline: &Pipeline,
    ) -> Result<(), RenderError> {
        self.paint(HostPass::new(pass, commands)?, view, Some(pipeline))
    }

    /// [`draw`](Self::draw), or with a pipeline [`draw_with`](Self::draw_with), for raw pointers.
    ///
    /// # Safety
    /// `pass` is open on `commands`, which is from this renderer's device, and has the pipeline's targets.
    pub unsafe fn draw_raw(
        &self,
        pass: *mut SDL_GPURenderPass,
        commands: *mut SDL_GPUCommandBuffer,
        view: &View,
        pipeline: Option<&Pipeline>,
    ) -> Result<(), RenderError> {
        // SAFETY: the caller's promise.
        self.paint(unsafe { HostPass::from_raw(pass, commands) }?, view, pipeline)
    }

    fn paint(
        &self,
        host: HostPass,
        view: &View,
        pipeline: Option<&Pipeline>,
    ) -> Result<(), RenderError> {
        span!("SkinnedRenderer::draw");
        let live = self.live()?;
        let rig = installed(&live.rig, "draw")?;
        if !live.frame.uploaded && !live.frame.instances.is_empty() {
            return Err(RenderError::OutOfOrder { first: "upload_frame", then: "draw" });
        }
        let pipeline = pipeline.unwrap_or(&live.pipeline);
        let painter = Painter::begin(host, (&live.gpu, &rig.samplers, &self.look), view, pipeline)?;
        let mut drawing = draw::Drawing { rig, frame: &live.frame, view, painter };
        if drawing.painter.is_blending() {
            drawing.blended(&mut live.blend_order.borrow_mut())
        } else {
            drawing.opaque()
        }
    }

    /// The light and the colours of effects, for later draws.
    pub fn look_mut(&mut self) -> &mut Look {
        &mut self.look
    }

    /// Releases everything, as dropping the renderer does. A second call does nothing.
    pub fn shutdown(&mut self) {
        self.look.shadow_map = None;
        self.live = None;
    }

    /// The installed rig's joints, or 0.
    pub fn joint_count(&self) -> usize {
        self.live.as_ref().and_then(|live| live.rig.as_ref()).map_or(0, |rig| rig.joints)
    }

    /// Whether a rig is installed.
    pub fn rig_installed(&self) -> bool {
        self.live.as_ref().is_some_and(|live| live.rig.is_some())
    }

    /// Instances in the staged frame.
    pub fn pending_instance_count(&self) -> usize {
        self.live.as_ref().map_or(0, |live| live.frame.instances.len())
    }

    /// The latest frame's cost.
    pub fn stats(&self) -> FrameStats {
        self.live.as_ref().map_or_else(FrameStats::default, |live| live.gpu.stats())
    }

    fn live(&self) -> Result<&Live, RenderError> {
        self.live.as_ref().ok_or(RenderError::ShutDown)
    }

    fn live_mut(&mut self) -> Result<&mut Live, RenderError> {
        self.live.as_mut().ok_or(RenderError::ShutDown)
    }

    fn without_rig(&mut self) -> Result<&mut Live, RenderError> {
        Some(self.live_mut()?).filter(|live| live.rig.is_none()).ok_or(RenderError::RigAlreadySet)
    }
}

impl Live {
    fn begin_frame(&mut self) {
        self.gpu.meter().begin_frame();
        self.newly_staged = true;
    }

    fn pose(
        &mut self,
        rigs: &Rigs,
        id: RigId,
        frame: &Frame,
        previous: Option<&Frame>,
    ) -> Result<(), RenderError> {
        span!("SkinnedRenderer::pose_frame");
        self.begin_frame();
        let installed = self
            .rig
            .as_mut()
            .ok_or(RenderError::OutOfOrder { first: "set_rig", then: "pose_frame" })?;
        let rig = rigs.get(id).ok_or(RenderError::OtherRig)?;
        installed.follow(&self.gpu, id, rig)?;
        let _timer = self.gpu.meter().time(Work::Pack);
        let posed =
            match previous.map(|previous| self.motion.align(&self.gpu, rigs, previous, frame)) {
                Some(aligned) => self.frame.pose(&self.gpu, id, rig, installed, &[frame, aligned]),
                None => self.frame.pose(&self.gpu, id, rig, installed, &[frame]),
            };
        // Half a frame must not be drawn.
        posed.inspect_err(|_| self.frame.instances.clear())
    }
}

fn installed<'a>(
    rig: &'a Option<Installed>,
    then: &'static str,
) -> Result<&'a Installed, RenderError> {
    rig.as_ref().ok_or(RenderError::OutOfOrder { first: "set_rig", then })
}

impl std::fmt::Debug for SkinnedRenderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SkinnedRenderer").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
