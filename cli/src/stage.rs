//! Frames drawn without a window, on a flat background.

use anyhow::Result;
use throng::sdl3::gpu::CommandBuffer;
use throng::sdl3::pixels::Color;
use throng::{
    CrowdOptions, Frame, Headless, Offscreen, Picture, Pipeline, PipelineDesc, Rigs, Targets, View,
};

use crate::args::Poses;
use crate::drawer::Drawer;

/// Linear: a dark blue that few characters wear.
pub const BACKGROUND: Color = Color::RGB(3, 8, 22);

pub struct Stage {
    pub drawer: Drawer,
    opaque: Pipeline,
    blended: Pipeline,
    pub target: Offscreen,
    pub gpu: Headless,
}

impl Stage {
    pub fn new(poses: Poses, options: CrowdOptions, size: [u32; 2]) -> Result<Self> {
        let gpu = Headless::new()?;
        let drawer = Drawer::new(gpu.device(), poses, options)?;
        Ok(Self {
            opaque: drawer.pipeline(PipelineDesc::opaque(Targets::default()))?,
            blended: drawer.pipeline(PipelineDesc::blended(Targets::default()))?,
            target: Offscreen::new(gpu.device(), size, Targets::default())?
                .with_background(BACKGROUND),
            drawer,
            gpu,
        })
    }

    /// Starts a frame, with all but its draws.
    pub fn prepare(&mut self, rigs: &Rigs, frame: &Frame, view: View) -> Result<CommandBuffer> {
        let commands = self.gpu.begin()?;
        self.drawer.prepare(&commands, rigs, frame, &[view])?;
        Ok(commands)
    }

    pub fn draw(&mut self, commands: &CommandBuffer) -> Result<()> {
        self.target.pass(commands, |pass| {
            self.drawer.draw(pass, commands, 0, &self.opaque)?;
            self.drawer.draw(pass, commands, 0, &self.blended)
        })
    }

    /// Draws one frame and waits for its picture.
    pub fn picture(&mut self, rigs: &Rigs, frame: &Frame, view: View) -> Result<Picture> {
        let commands = self.prepare(rigs, frame, view)?;
        self.draw(&commands)?;
        self.gpu.submit(commands)?;
        Ok(self.target.read()?)
    }
}
