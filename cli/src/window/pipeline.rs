//! Pipelines for the command line's own shaders, which take no vertex buffers.

use anyhow::Result;
use throng::Targets;
use throng::sdl3::gpu::*;

use crate::shaders::Code;

/// The shaders encode sRGB themselves, so a blit to the swapchain is a plain copy.
pub const COLOR: TextureFormat = TextureFormat::R8g8b8a8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::D32Float;

pub fn targets(samples: SampleCount) -> Targets {
    Targets::new(COLOR, DEPTH).with_samples(samples)
}

/// Draws triangles into [`targets`], testing reversed depth and writing none.
pub fn build(
    device: &Device,
    [vertex, fragment]: [Code; 2],
    samples: SampleCount,
    blend: ColorTargetBlendState,
) -> Result<GraphicsPipeline> {
    let vertex = vertex.load(device, ShaderStage::Vertex)?;
    let fragment = fragment.load(device, ShaderStage::Fragment)?;
    let colors = [ColorTargetDescription::new().with_format(COLOR).with_blend_state(blend)];
    let formats = GraphicsPipelineTargetInfo::new()
        .with_color_target_descriptions(&colors)
        .with_has_depth_stencil_target(true)
        .with_depth_stencil_format(DEPTH);
    let depth = DepthStencilState::new()
        .with_enable_depth_test(true)
        .with_compare_op(CompareOp::GreaterOrEqual);
    Ok(device
        .create_graphics_pipeline()
        .with_vertex_shader(&vertex)
        .with_fragment_shader(&fragment)
        .with_primitive_type(PrimitiveType::TriangleList)
        .with_depth_stencil_state(depth)
        .with_multisample_state(MultisampleState::new().with_sample_count(samples))
        .with_target_info(formats)
        .build()?)
}
