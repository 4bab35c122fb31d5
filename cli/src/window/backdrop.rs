//! The sky and the ground.

use anyhow::Result;
use throng::View;
use throng::glam::{Mat4, Vec4};
use throng::sdl3::gpu::*;
use throng_viewer::{Orbit, outdoors};

use super::pipeline;
use crate::shaders::code;

/// Fills whatever the crowd has left uncovered, so the ground never hides anybody.
pub struct Backdrop {
    pipeline: GraphicsPipeline,
    sampler: Sampler,
}

/// As in `backdrop.frag`.
#[repr(C)]
pub struct Uniforms {
    to_shadow: Mat4,
    to_ray: Mat4,
    eye: Vec4,
    sunlight: Vec4,
    skylight: Vec4,
}

impl Uniforms {
    pub fn new(camera: &Orbit, size: [u32; 2], sun: &View) -> Self {
        Self {
            to_shadow: sun.view_projection(),
            to_ray: camera.screen_to_ray(size),
            eye: camera.eye().extend(1.0),
            sunlight: outdoors::sunlight_on_ground().extend(0.0),
            skylight: outdoors::SKY_COLOR.extend(0.0),
        }
    }
}

impl Backdrop {
    pub fn new(device: &Device, samples: SampleCount) -> Result<Self> {
        let shaders = [
            code!("backdrop.vert", samplers: 0, uniforms: 0),
            code!("backdrop.frag", samplers: 1, uniforms: 1),
        ];
        let comparing = SamplerCreateInfo::new()
            .with_min_filter(Filter::Linear)
            .with_mag_filter(Filter::Linear)
            .with_address_mode_u(SamplerAddressMode::ClampToEdge)
            .with_address_mode_v(SamplerAddressMode::ClampToEdge)
            .with_enable_compare(true)
            .with_compare_op(CompareOp::LessOrEqual);
        Ok(Self {
            pipeline: pipeline::build(device, shaders, samples, ColorTargetBlendState::new())?,
            sampler: device.create_sampler(comparing)?,
        })
    }

    pub fn draw(
        &self,
        pass: &RenderPass,
        commands: &CommandBuffer,
        uniforms: &Uniforms,
        shadows: &Texture<'static>,
    ) {
        let shadows =
            TextureSamplerBinding::new().with_texture(shadows).with_sampler(&self.sampler);
        pass.bind_graphics_pipeline(&self.pipeline);
        pass.bind_fragment_samplers(0, &[shadows]);
        commands.push_fragment_uniform_data(0, uniforms);
        pass.draw_primitives(3, 1, 0, 0);
    }
}
