//! The game's own renderer, which is plain SDL: coloured boxes with shadows.

use anyhow::Result;
use throng::glam::{Mat4, Vec4};
use throng::sdl3::gpu::*;
use throng::{Look, View};

use crate::level::Block;

pub const COLOR: TextureFormat = TextureFormat::R8g8b8a8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::D32Float;

/// A compiled shader, as SPIR-V and as MSL.
macro_rules! code {
    ($file:literal) => {
        [
            include_bytes!(concat!("../shaders/compiled/", $file, ".spv")),
            include_bytes!(concat!("../shaders/compiled/", $file, ".metal")),
        ]
    };
}

const VERTEX: [&[u8]; 2] = code!("arena_block.vert");
const LIT: [&[u8]; 2] = code!("arena_block.frag");
const DEPTH_ONLY: [&[u8]; 2] = code!("arena_depth.frag");

/// As in `arena_block.vert`.
#[repr(C)]
struct BlockUniforms {
    to_clip: Mat4,
    to_world: Mat4,
    color: Vec4,
}

/// As in `arena_block.frag`.
#[repr(C)]
pub struct Light {
    to_shadow: Mat4,
    to_sun: Vec4,
    sun_color: Vec4,
    sky_color: Vec4,
}

impl Light {
    pub fn new(look: &Look, sun: &View) -> Self {
        Self {
            to_shadow: sun.view_projection(),
            to_sun: look.sun_direction.normalize().extend(0.0),
            sun_color: look.sun_color.extend(0.0),
            sky_color: look.sky_color.extend(0.0),
        }
    }
}

pub struct Blocks {
    lit: GraphicsPipeline,
    casting: GraphicsPipeline,
    comparing: Sampler,
}

impl Blocks {
    pub fn new(device: &Device) -> Result<Self> {
        let shader = |[spirv, msl]: [&'static [u8]; 2], stage, samplers, uniforms| {
            let takes_msl = device.get_shader_formats() & ShaderFormat::MSL == ShaderFormat::MSL;
            let (format, code, entry) = match takes_msl {
                true => (ShaderFormat::MSL, msl, c"main0"),
                false => (ShaderFormat::SPIRV, spirv, c"main"),
            };
            (device.create_shader().with_code(format, code, stage))
                .with_entrypoint(entry)
                .with_samplers(samplers)
                .with_uniform_buffers(uniforms)
                .build()
        };
        let vertex = shader(VERTEX, ShaderStage::Vertex, 0, 1)?;
        let pipeline = |fragment: Shader, colors: &[ColorTargetDescription]| {
            let depth = DepthStencilState::new()
                .with_enable_depth_test(true)
                .with_enable_depth_write(true)
                .with_compare_op(CompareOp::LessOrEqual);
            let formats = GraphicsPipelineTargetInfo::new()
                .with_color_target_descriptions(colors)
                .with_has_depth_stencil_target(true)
                .with_depth_stencil_format(DEPTH);
            device
                .create_graphics_pipeline()
                .with_vertex_shader(&vertex)
                .with_fragment_shader(&fragment)
                .with_primitive_type(PrimitiveType::TriangleList)
                .with_rasterizer_state(RasterizerState::new().with_enable_depth_clip(true))
                .with_depth_stencil_state(depth)
                .with_target_info(formats)
                .build()
        };
        let color = ColorTargetDescription::new().with_format(COLOR);
        let comparing = SamplerCreateInfo::new()
            .with_min_filter(Filter::Linear)
            .with_mag_filter(Filter::Linear)
            .with_enable_compare(true)
            .with_compare_op(CompareOp::LessOrEqual);
        Ok(Self {
            lit: pipeline(shader(LIT, ShaderStage::Fragment, 1, 1)?, &[color])?,
            casting: pipeline(shader(DEPTH_ONLY, ShaderStage::Fragment, 0, 0)?, &[])?,
            comparing: device.create_sampler(comparing)?,
        })
    }

    pub fn bind_casting(&self, pass: &RenderPass) {
        pass.bind_graphics_pipeline(&self.casting);
    }

    pub fn bind_lit(
        &self,
        pass: &RenderPass,
        commands: &CommandBuffer,
        light: &Light,
        shadows: &Texture<'static>,
    ) {
        let shadows = TextureSamplerBinding::new().with_texture(shadows);
        pass.bind_graphics_pipeline(&self.lit);
        pass.bind_fragment_samplers(0, &[shadows.with_sampler(&self.comparing)]);
        commands.push_fragment_uniform_data(0, light);
    }
}

/// Draws with whichever of the two pipelines is bound.
pub fn draw(pass: &RenderPass, commands: &CommandBuffer, to_clip: Mat4, blocks: &[Block]) {
    for &Block { to_world, color } in blocks {
        let uniforms = BlockUniforms { to_clip, to_world: to_world.into(), color };
        commands.push_vertex_uniform_data(0, &uniforms);
        pass.draw_primitives(36, 1, 0, 0);
    }
}
