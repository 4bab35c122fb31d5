//! The buildings of `--walls`: a host's own world, which hides most of the crowd.

use anyhow::Result;
use throng::glam::{Mat4, Vec4};
use throng::sdl3::gpu::*;
use throng::{Headless, Occluders, Offscreen, Targets, View};

use crate::shaders::{Code, code};

const WIDTH: f32 = 12.0;
const HEIGHT: f32 = 10.0;
const STREET: f32 = 6.0;
/// Those of [`Targets::default`].
const COLOR: TextureFormat = TextureFormat::R8g8b8a8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::D32Float;

pub struct Walls {
    lit: GraphicsPipeline,
    /// Even, so that streets cross at the origin.
    in_a_row: u32,
    /// `None` if they are not to hide anybody from the crowd.
    pre_pass: Option<PrePass>,
}

struct PrePass {
    pipeline: GraphicsPipeline,
    target: Offscreen,
    occluders: Occluders,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Town {
    view_projection: Mat4,
    building: Vec4,
}

impl Walls {
    /// Over a square about the origin, of side `extent`.
    pub fn new(device: &Device, extent: f32) -> Result<Self> {
        let lit = pipeline(device, code!("wall.frag", samplers: 0, uniforms: 0), &[COLOR])?;
        let in_a_row = 2 * (extent / 2.0 / (WIDTH + STREET)).ceil().max(1.0) as u32;
        Ok(Self { lit, in_a_row, pre_pass: None })
    }

    /// With a depth pre-pass, for views of `size` pixels.
    pub fn occluding(self, device: &Device, size: [u32; 2]) -> Result<Self> {
        let target = Offscreen::new(device, size, Targets::depth_only(DEPTH))?;
        let occluders = Occluders::new(target.depth().expect("it has depth"), target.targets())?;
        let pipeline = pipeline(device, code!("wall_depth.frag", samplers: 0, uniforms: 0), &[])?;
        Ok(Self { pre_pass: Some(PrePass { pipeline, target, occluders }), ..self })
    }

    /// Submits the pre-pass, if there is one.
    pub fn occluders(&mut self, gpu: &Headless, view: &View) -> Result<Option<&Occluders>> {
        let Some(PrePass { pipeline, target, occluders }) = &mut self.pre_pass else {
            return Ok(None);
        };
        let commands = gpu.begin()?;
        target.pass(&commands, |pass| {
            draw(pass, &commands, pipeline, view, self.in_a_row);
            anyhow::Ok(())
        })?;
        commands.submit()?;
        Ok(Some(occluders))
    }

    pub fn draw(&self, pass: &RenderPass, commands: &CommandBuffer, view: &View) {
        draw(pass, commands, &self.lit, view, self.in_a_row);
    }
}

fn draw(
    pass: &RenderPass,
    commands: &CommandBuffer,
    with: &GraphicsPipeline,
    view: &View,
    in_a_row: u32,
) {
    let building = Vec4::new(WIDTH, HEIGHT, STREET, in_a_row as f32);
    pass.bind_graphics_pipeline(with);
    commands
        .push_vertex_uniform_data(0, &Town { view_projection: view.view_projection(), building });
    pass.draw_primitives(36, in_a_row.pow(2) as usize, 0, 0);
}

fn pipeline(device: &Device, fragment: Code, colors: &[TextureFormat]) -> Result<GraphicsPipeline> {
    let vertex = code!("wall.vert", samplers: 0, uniforms: 1).load(device, ShaderStage::Vertex)?;
    let fragment = fragment.load(device, ShaderStage::Fragment)?;
    let colors =
        Vec::from_iter(colors.iter().map(|&it| ColorTargetDescription::new().with_format(it)));
    let formats = GraphicsPipelineTargetInfo::new()
        .with_color_target_descriptions(&colors)
        .with_has_depth_stencil_target(true)
        .with_depth_stencil_format(DEPTH);
    let depth = DepthStencilState::new()
        .with_enable_depth_test(true)
        .with_enable_depth_write(true)
        .with_compare_op(CompareOp::Less);
    Ok(device
        .create_graphics_pipeline()
        .with_vertex_shader(&vertex)
        .with_fragment_shader(&fragment)
        .with_primitive_type(PrimitiveType::TriangleList)
        .with_rasterizer_state(
            RasterizerState::new().with_cull_mode(CullMode::Back).with_enable_depth_clip(true),
        )
        .with_depth_stencil_state(depth)
        .with_target_info(formats)
        .build()?)
}
