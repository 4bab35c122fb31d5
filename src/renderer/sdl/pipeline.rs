//! Shaders and pipelines.

use std::ffi::CStr;

use sdl3::gpu::{CompareOp, CullMode, ShaderFormat};
use sdl3_sys::gpu::*;

use super::texture::raw_format;
use super::{Gpu, Held, Owned};
use crate::renderer::{RenderError, Targets};

/// A compiled shader.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub name: &'a str,
    pub spirv: &'a [u8],
    /// Its entry point is `main0`.
    pub msl: Option<&'a str>,
    pub dxil: Option<&'a [u8]>,
    pub resources: Resources,
}

/// A shader in one format, and its entry point.
type Form<'a> = (ShaderFormat, &'a [u8], &'static CStr);

impl<'a> Code<'a> {
    fn form(&self, formats: SDL_GPUShaderFormat) -> Option<Form<'a>> {
        let spirv = (ShaderFormat::SPIRV, self.spirv, c"main");
        let msl = self.msl.map(|source| (ShaderFormat::MSL, source.as_bytes(), c"main0"));
        let dxil = self.dxil.map(|bytes| (ShaderFormat::DXIL, bytes, c"main"));
        [spirv].into_iter().chain(msl).chain(dxil).find(|(format, ..)| (formats & format.0).0 != 0)
    }
}

/// How many of each thing a shader binds.
#[derive(Debug, Clone, Copy, Default)]
pub struct Resources {
    pub samplers: u32,
    pub read_textures: u32,
    pub read_buffers: u32,
    pub write_textures: u32,
    pub write_buffers: u32,
    pub uniforms: u32,
}

impl Gpu {
    /// The form of `code` that this device takes.
    pub fn choose<'a>(&self, code: &Code<'a>) -> Result<Form<'a>, RenderError> {
        // SAFETY: the device is live.
        let formats = unsafe { SDL_GetGPUShaderFormats(self.raw()) };
        code.form(formats).ok_or_else(|| RenderError::NoShaderFormat(code.name.to_owned()))
    }

    fn shader(
        &self,
        code: &Code,
        stage: SDL_GPUShaderStage,
    ) -> Result<Owned<SDL_GPUShader>, RenderError> {
        let (format, bytes, entry) = self.choose(code)?;
        let info = SDL_GPUShaderCreateInfo {
            code_size: bytes.len(),
            code: bytes.as_ptr(),
            entrypoint: entry.as_ptr(),
            format: format.0,
            stage,
            num_samplers: code.resources.samplers,
            num_storage_textures: code.resources.read_textures,
            num_storage_buffers: code.resources.read_buffers,
            num_uniform_buffers: code.resources.uniforms,
            ..Default::default()
        };
        // SAFETY: the device is live, and `info` points at data that outlives the call.
        let raw = unsafe { SDL_CreateGPUShader(self.raw(), &info) };
        self.own(raw, SDL_ReleaseGPUShader, "create a shader", Held::default())
    }
}

pub struct ComputePipeline {
    owned: Owned<SDL_GPUComputePipeline>,
    pub(super) resources: Resources,
}

impl ComputePipeline {
    /// Threads to a work group, in every compute shader.
    pub const GROUP: usize = 64;

    pub fn new(gpu: &Gpu, code: &Code) -> Result<Self, RenderError> {
        let (format, bytes, entry) = gpu.choose(code)?;
        let info = SDL_GPUComputePipelineCreateInfo {
            code_size: bytes.len(),
            code: bytes.as_ptr(),
            entrypoint: entry.as_ptr(),
            format: format.0,
            num_samplers: code.resources.samplers,
            num_readonly_storage_textures: code.resources.read_textures,
            num_readwrite_storage_textures: code.resources.write_textures,
            num_readonly_storage_buffers: code.resources.read_buffers,
            num_readwrite_storage_buffers: code.resources.write_buffers,
            num_uniform_buffers: code.resources.uniforms,
            threadcount_x: Self::GROUP as u32,
            threadcount_y: 1,
            threadcount_z: 1,
            ..Default::default()
        };
        // SAFETY: the device is live, and `info` points at data that outlives the call.
        let raw = unsafe { SDL_CreateGPUComputePipeline(gpu.raw(), &info) };
        let owned = gpu.own(
            raw,
            SDL_ReleaseGPUComputePipeline,
            "create a compute pipeline",
            Held::default(),
        )?;
        Ok(Self { owned, resources: code.resources })
    }

    pub(super) fn raw(&self) -> *mut SDL_GPUComputePipeline {
        self.owned.raw
    }
}

/// One vertex buffer: its stride, and each attribute's format and offset. Locations count on from one
/// buffer to the next.
#[derive(Clone, Copy)]
pub struct VertexInput {
    pub stride: usize,
    pub attributes: &'static [(SDL_GPUVertexElementFormat, usize)],
}

impl VertexInput {
    /// As a stride: these are more attributes of the input before.
    pub const SAME_BUFFER: usize = 0;
}

/// A graphics pipeline's fixed state.
pub struct Raster<'a> {
    pub targets: &'a Targets,
    pub points: bool,
    pub cull: CullMode,
    pub clockwise: bool,
    pub depth_clamp: bool,
    pub depth_compare: CompareOp,
    pub depth_write: bool,
    /// Constant, and by slope.
    pub depth_bias: [f32; 2],
    pub color_write: bool,
    pub blend: bool,
}

pub struct GraphicsPipeline(Owned<SDL_GPUGraphicsPipeline>);

impl GraphicsPipeline {
    pub fn new(
        gpu: &Gpu,
        [vertex, fragment]: [&Code; 2],
        inputs: &[VertexInput],
        raster: &Raster,
    ) -> Result<Self, RenderError> {
        let vertex = gpu.shader(vertex, SDL_GPU_SHADERSTAGE_VERTEX)?;
        let fragment = gpu.shader(fragment, SDL_GPU_SHADERSTAGE_FRAGMENT)?;
        let (buffers, attributes) = describe_vertices(inputs);
        let Raster { targets, depth_bias, .. } = *raster;
        let describe = |&format| SDL_GPUColorTargetDescription {
            format: raw_format(format),
            blend_state: raster.blending(),
        };
        let colors: Vec<_> = targets.colors.iter().map(describe).collect();
        let info = SDL_GPUGraphicsPipelineCreateInfo {
            vertex_shader: vertex.raw,
            fragment_shader: fragment.raw,
            vertex_input_state: SDL_GPUVertexInputState {
                vertex_buffer_descriptions: buffers.as_ptr(),
                num_vertex_buffers: buffers.len() as u32,
                vertex_attributes: attributes.as_ptr(),
                num_vertex_attributes: attributes.len() as u32,
            },
            primitive_type: if raster.points {
                SDL_GPU_PRIMITIVETYPE_POINTLIST
            } else {
                SDL_GPU_PRIMITIVETYPE_TRIANGLELIST
            },
            rasterizer_state: SDL_GPURasterizerState {
                cull_mode: SDL_GPUCullMode(raster.cull as _),
                front_face: if raster.clockwise {
                    SDL_GPU_FRONTFACE_CLOCKWISE
                } else {
                    SDL_GPU_FRONTFACE_COUNTER_CLOCKWISE
                },
                depth_bias_constant_factor: depth_bias[0],
                depth_bias_slope_factor: depth_bias[1],
                enable_depth_bias: depth_bias != [0.0; 2],
                enable_depth_clip: !raster.depth_clamp,
                ..Default::default()
            },
            multisample_state: SDL_GPUMultisampleState {
                sample_count: SDL_GPUSampleCount(targets.samples as _),
                ..Default::default()
            },
            depth_stencil_state: SDL_GPUDepthStencilState {
                compare_op: SDL_GPUCompareOp(raster.depth_compare as _),
                enable_depth_test: targets.depth.is_some(),
                enable_depth_write: targets.depth.is_some() && raster.depth_write,
                ..Default::default()
            },
            target_info: SDL_GPUGraphicsPipelineTargetInfo {
                color_target_descriptions: colors.as_ptr(),
                num_color_targets: colors.len() as u32,
                depth_stencil_format: raw_format(targets.depth.unwrap_or_default()),
                has_depth_stencil_target: targets.depth.is_some(),
                ..Default::default()
            },
            ..Default::default()
        };
        // SAFETY: the device and shaders are live, and `info` points at lists that outlive the call.
        let raw = unsafe { SDL_CreateGPUGraphicsPipeline(gpu.raw(), &info) };
        gpu.own(raw, SDL_ReleaseGPUGraphicsPipeline, "create a pipeline", Held::default()).map(Self)
    }

    pub(super) fn raw(&self) -> *mut SDL_GPUGraphicsPipeline {
        self.0.raw
    }
}

impl Raster<'_> {
    fn blending(&self) -> SDL_GPUColorTargetBlendState {
        SDL_GPUColorTargetBlendState {
            enable_blend: self.blend,
            src_color_blendfactor: SDL_GPU_BLENDFACTOR_SRC_ALPHA,
            dst_color_blendfactor: SDL_GPU_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
            color_blend_op: SDL_GPU_BLENDOP_ADD,
            src_alpha_blendfactor: SDL_GPU_BLENDFACTOR_ONE,
            dst_alpha_blendfactor: SDL_GPU_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
            alpha_blend_op: SDL_GPU_BLENDOP_ADD,
            // The mask itself is left empty.
            enable_color_write_mask: !self.color_write,
            ..Default::default()
        }
    }
}

fn describe_vertices(
    inputs: &[VertexInput],
) -> (Vec<SDL_GPUVertexBufferDescription>, Vec<SDL_GPUVertexAttribute>) {
    let (mut buffers, mut attributes) = (Vec::new(), Vec::new());
    for input in inputs {
        if input.stride != VertexInput::SAME_BUFFER {
            let (slot, pitch) = (buffers.len() as u32, input.stride as u32);
            buffers.push(SDL_GPUVertexBufferDescription { slot, pitch, ..Default::default() });
        }
        for &(format, offset) in input.attributes {
            let location = attributes.len() as u32;
            attributes.push(SDL_GPUVertexAttribute {
                location,
                buffer_slot: buffers.len() as u32 - 1,
                format,
                offset: offset as u32,
            });
        }
    }
    (buffers, attributes)
}

#[test]
fn a_device_gets_the_form_that_it_takes() {
    let code = crate::renderer::shaders::POSE;
    let (_, spirv, _) = code.form(SDL_GPU_SHADERFORMAT_SPIRV).unwrap();
    assert_eq!(spirv[..4], 0x0723_0203_u32.to_le_bytes());
    let (_, msl, entry) =
        code.form(SDL_GPU_SHADERFORMAT_MSL | SDL_GPU_SHADERFORMAT_METALLIB).unwrap();
    let kernel = format!("kernel void {}(", entry.to_str().unwrap());
    assert!(str::from_utf8(msl).unwrap().contains(&kernel));
    let (format, dxil, _) =
        code.form(SDL_GPU_SHADERFORMAT_DXBC | SDL_GPU_SHADERFORMAT_DXIL).unwrap();
    assert!(format == ShaderFormat::DXIL && dxil.windows(4).any(|part| part == b"DXIL"));
    assert!(code.form(SDL_GPU_SHADERFORMAT_DXBC).is_none());
    assert!(Code { dxil: None, ..code }.form(SDL_GPU_SHADERFORMAT_DXIL).is_none());
}
