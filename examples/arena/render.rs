//! A frame: the shadow pass, then the scene, with the crowd drawn in among the game's own blocks.

use anyhow::{Context, Result};
use throng::glam::camera::rh::proj::directx::orthographic;
use throng::glam::{Vec2, Vec3, Vec4, vec2};
use throng::sdl3::gpu::{BlitInfo, CommandBuffer, Device, LoadOp};
use throng::sdl3::video::Window;
use throng::{
    Crowd, CrowdOptions, Frame, Offscreen, Pipeline, PipelineDesc, Rigs, ShadowMap, Targets, View,
};

use crate::blocks::{self, Blocks, COLOR, DEPTH, Light};
use crate::game::SILHOUETTED;
use crate::level::{self, Block};
use crate::terrain;

const SHADOW_TEXELS: u32 = 2048;

/// Places in the list of views.
const CAMERA: usize = 0;
const SUN: usize = 1;
const THROUGH_WALLS: usize = 2;

pub struct Scene<'a> {
    pub rigs: &'a Rigs,
    pub frame: &'a Frame,
    pub camera: View,
    /// What the camera follows.
    pub focus: Vec3,
    /// The camera's distance, as a multiple of the usual.
    pub zoom: f32,
    pub props: &'a [Block],
    /// The corners of a box to outline, in pixels.
    pub outline: Option<[Vec2; 2]>,
}

pub struct Renderer {
    crowd: Crowd,
    lit: Pipeline,
    casting: Pipeline,
    silhouette: Pipeline,
    blocks: Blocks,
    shadows: Offscreen,
    target: Offscreen,
    device: Device,
}

impl Renderer {
    pub fn new(device: &Device) -> Result<Self> {
        let mut options = CrowdOptions::default();
        options.level_error = 0.5;
        let mut crowd = Crowd::new(device, options)?;
        crowd.look_mut().sun_direction = level::TO_SUN;
        crowd.look_mut().silhouette_color = Vec3::ONE;
        let (targets, depth) = (Targets::new(COLOR, DEPTH), Targets::depth_only(DEPTH));
        let mut casting = PipelineDesc::depth(depth.clone());
        casting.depth_bias_slope = 2.0;
        Ok(Self {
            lit: crowd.pipeline(PipelineDesc::opaque(targets.clone()))?,
            silhouette: crowd.pipeline(PipelineDesc::silhouette(targets.clone()))?,
            casting: crowd.pipeline(casting)?,
            crowd,
            blocks: Blocks::new(device)?,
            shadows: Offscreen::new(device, [SHADOW_TEXELS; 2], depth)?,
            target: Offscreen::new(device, [1, 1], targets)?,
            device: device.clone(),
        })
    }

    pub fn draw(&mut self, window: &Window, scene: &Scene) -> Result<()> {
        let size = scene.camera.size();
        if self.target.size() != size {
            self.target = Offscreen::new(&self.device, size, self.target.targets().clone())?;
        }
        let commands = self.device.acquire_command_buffer()?;
        self.record(&commands, scene)?;
        if let Some(screen) = commands.wait_and_acquire_swapchain_texture(window)? {
            commands.blit_texture(
                BlitInfo::default()
                    .with_source_texture(self.target.color(0).context("no colour target")?)
                    .with_source_region(0, 0, 0, size[0], size[1])
                    .with_destination_texture(&screen)
                    .with_destination_region(0, 0, 0, screen.width(), screen.height())
                    .with_load_op(LoadOp::DONT_CARE),
            );
        }
        Ok(commands.submit()?)
    }

    fn record(&mut self, commands: &CommandBuffer, scene: &Scene) -> Result<()> {
        let (camera, sun) = (scene.camera, level::sun(scene.focus, SHADOW_TEXELS));
        let shadows = self.shadows.depth().context("no shadow map")?.clone();
        let look = self.crowd.look_mut();
        look.shadow_map = Some(ShadowMap::new(&shadows, &sun).with_normal_offset(0.06));
        let light = Light::new(look, &sun);
        let views = [camera, sun, camera.with_mask(SILHOUETTED)];
        self.crowd.prepare(commands, scene.rigs, scene.frame, &views)?;

        self.shadows.pass(commands, |pass| {
            self.blocks.bind_casting(pass);
            blocks::draw(pass, commands, sun.view_projection(), &level::walls());
            blocks::draw(pass, commands, sun.view_projection(), scene.props);
            self.crowd.draw(pass, commands, SUN, &self.casting)
        })?;

        self.target.pass(commands, |pass| {
            // Only what is drawn before the silhouettes counts as hiding anybody.
            self.blocks.bind_lit(pass, commands, &light, &shadows);
            blocks::draw(pass, commands, camera.view_projection(), &level::walls());
            self.crowd.draw(pass, commands, THROUGH_WALLS, &self.silhouette)?;
            self.crowd.draw(pass, commands, CAMERA, &self.lit)?;

            // The crowd has left its own pipeline, samplers and uniforms bound.
            self.blocks.bind_lit(pass, commands, &light, &shadows);
            blocks::draw(pass, commands, camera.view_projection(), scene.props);
            let reach = 25.0 + 25.0 * scene.zoom;
            let hills = terrain::blocks(scene.focus - Vec3::Z * reach / 2.0, reach);
            blocks::draw(pass, commands, camera.view_projection(), &hills);
            if let Some(corners) = scene.outline {
                let [width, height] = camera.size().map(|pixels| pixels as f32);
                let from_pixels = orthographic(0.0, width, height, 0.0, -1.0, 1000.0);
                blocks::draw(pass, commands, from_pixels, &outline(corners));
            }
            Ok(())
        })
    }
}

/// Four bars, brighter than any shadow can dim.
fn outline([a, c]: [Vec2; 2]) -> [Block; 4] {
    let (b, d) = (vec2(a.x, c.y), vec2(c.x, a.y));
    [(a, b), (b, c), (c, d), (d, a)].map(|(from, to)| {
        let size = (to - from).abs() + 2.0;
        Block::new(from.midpoint(to).extend(0.0), size.extend(1.0), Vec4::splat(10.0).with_w(0.0))
    })
}
