//! Frames drawn without a window, on a flat background.

use anyhow::Result;
use throng::sdl3::gpu::CommandBuffer;
use throng::sdl3::pixels::Color;
use throng::{
    CrowdOptions, Headless, Offscreen, Picture, Pipeline, PipelineDesc, Rigs, Targets, View,
};

use crate::args::Poses;
use crate::drawer::{Cast, Drawer};
use crate::walls::Walls;

/// Linear: a dark blue that few characters wear.
pub const BACKGROUND: Color = Color::RGB(3, 8, 22);

pub struct Stage {
    pub drawer: Drawer,
    opaque: Pipeline,
    blended: Pipeline,
    pub walls: Option<Walls>,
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
            walls: None,
            drawer,
            gpu,
        })
    }

    /// Starts a frame, with all but its draws.
    pub fn prepare(&mut self, rigs: &Rigs, cast: Cast, view: View) -> Result<CommandBuffer> {
        let occluders = self.walls.as_mut().map(|walls| walls.occluders(&self.gpu, &view));
        let commands = self.gpu.begin()?;
        self.drawer.prepare(&commands, rigs, cast, (&[view], occluders.transpose()?.flatten()))?;
        Ok(commands)
    }

    pub fn draw(&mut self, commands: &CommandBuffer, view: &View) -> Result<()> {
        self.target.pass(commands, |pass| {
            self.walls.iter().for_each(|walls| walls.draw(pass, commands, view));
            self.drawer.draw(pass, commands, 0, &self.opaque)?;
            self.drawer.draw(pass, commands, 0, &self.blended)
        })
    }

    /// Draws one frame and waits for its picture.
    pub fn picture(&mut self, rigs: &Rigs, cast: Cast, view: View) -> Result<Picture> {
        let commands = self.prepare(rigs, cast, view)?;
        self.draw(&commands, &view)?;
        self.gpu.submit(commands)?;
        Ok(self.target.read()?)
    }
}
