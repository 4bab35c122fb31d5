//! A crowd on sunlit ground, drawn the same way for a window and for a file.

use anyhow::{Context, Result};
use throng::sdl3::gpu::{CommandBuffer, CompareOp, Device, SampleCount, Texture};
use throng::{
    CrowdOptions, Headless, Offscreen, Picture, Pipeline, PipelineDesc, Rigs, ShadowMap, Targets,
};
use throng_viewer::{Orbit, outdoors};

use super::backdrop::{Backdrop, Uniforms};
use super::overlay::Overlay;
use super::{Panel, pipeline};
use crate::args::Poses;
use crate::drawer::{Cast, Drawer};

const CAMERA: usize = 0;
const SUN: usize = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quality {
    /// Smooth edges and sharp shadows.
    Fine,
    /// For a CPU that stands in for a GPU and has to keep up.
    Draft,
}

impl Quality {
    /// The best that `gpu` can do in real time.
    pub fn live(gpu: &Headless) -> Self {
        if gpu.is_software() { Self::Draft } else { Self::Fine }
    }
}

pub struct Outdoors {
    pub drawer: Drawer,
    /// Shown over the scene.
    pub panels: Vec<Panel>,
    opaque: Pipeline,
    blended: Pipeline,
    casting: Pipeline,
    backdrop: Backdrop,
    overlay: Overlay,
    shadows: Offscreen,
    target: Offscreen,
    /// To each of its pixels.
    samples: u32,
    device: Device,
}

impl Outdoors {
    pub fn new(device: &Device, poses: Poses, quality: Quality) -> Result<Self> {
        let (samples, texels) = match quality {
            Quality::Fine => (SampleCount::MSAA4x, outdoors::SHADOW_TEXELS),
            Quality::Draft => (SampleCount::NoMultiSampling, 1024),
        };
        let mut options = CrowdOptions::default();
        options.level_error = outdoors::LEVEL_ERROR;
        let mut drawer = Drawer::new(device, poses, options)?;
        let look = drawer.look_mut();
        (look.sun_direction, look.sun_color) = (outdoors::TO_SUN, outdoors::SUN_COLOR);
        (look.sky_color, look.ground_color) = (outdoors::SKY_COLOR, outdoors::GROUND_COLOR);
        look.highlight_color = outdoors::HIGHLIGHT_COLOR;
        look.ghost_opacity = outdoors::GHOST_OPACITY;

        let (targets, depth) = (pipeline::targets(samples), Targets::depth_only(pipeline::DEPTH));
        let reversed = |mut desc: PipelineDesc| {
            desc.depth_compare = CompareOp::GreaterOrEqual;
            drawer.pipeline(desc)
        };
        let mut casting = PipelineDesc::depth(depth.clone());
        casting.depth_bias_slope = outdoors::SHADOW_BIAS;
        Ok(Self {
            opaque: reversed(PipelineDesc::opaque(targets.clone()))?,
            blended: reversed(PipelineDesc::blended(targets.clone()))?,
            casting: drawer.pipeline(casting)?,
            drawer,
            panels: Vec::new(),
            backdrop: Backdrop::new(device, samples)?,
            overlay: Overlay::new(device, samples)?,
            shadows: Offscreen::new(device, [texels; 2], depth)?,
            target: Offscreen::new(device, [1, 1], targets)?.with_reversed_depth(true),
            samples: 1 << samples as u32,
            device: device.clone(),
        })
    }

    /// Records a frame, and gives the texture that will hold it.
    pub fn draw<'a>(
        &mut self,
        commands: &CommandBuffer,
        (rigs, cast): (&Rigs, impl Into<Cast<'a>>),
        camera: &Orbit,
        size: [u32; 2],
    ) -> Result<Texture<'static>> {
        if self.target.size() != size {
            let targets = self.target.targets().clone();
            self.target = Offscreen::new(&self.device, size, targets)?.with_reversed_depth(true);
        }
        let shadow_texture = self.shadows.depth().context("shadows need depth")?.clone();
        let sun = outdoors::sun_view(camera, size, self.shadows.size()[0]);
        let offset = outdoors::shadow_normal_offset(camera);
        let map = ShadowMap::new(&shadow_texture, &sun).with_normal_offset(offset);
        self.drawer.look_mut().shadow_map = Some(map);
        let uniforms = Uniforms::new(camera, size, &sun);

        let views = [camera.view(size).with_samples(self.samples), sun];
        self.drawer.prepare(commands, rigs, cast.into(), (&views, None))?;
        self.overlay.upload(commands, &self.panels)?;
        self.shadows.pass(commands, |pass| self.drawer.draw(pass, commands, SUN, &self.casting))?;
        self.target.pass(commands, |pass| {
            self.drawer.draw(pass, commands, CAMERA, &self.opaque)?;
            self.backdrop.draw(pass, commands, &uniforms, &shadow_texture);
            self.drawer.draw(pass, commands, CAMERA, &self.blended)?;
            self.overlay.draw(pass, commands, size);
            anyhow::Ok(())
        })?;
        self.target.color(0).cloned().context("the target needs colour")
    }

    /// Draws one frame and waits for its picture.
    pub fn picture<'a>(
        &mut self,
        gpu: &mut Headless,
        crowd: (&Rigs, impl Into<Cast<'a>>),
        camera: &Orbit,
        size: [u32; 2],
    ) -> Result<Picture> {
        let mut commands = gpu.begin()?;
        self.draw(&commands, crowd, camera, size).inspect_err(|_| commands.cancel())?;
        gpu.submit(commands)?;
        Ok(self.target.read()?)
    }
}
