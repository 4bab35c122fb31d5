//! The engine's own thin layer over SDL's C API. Nothing here is throng's.

use std::ffi::CStr;
use std::ptr;

use anyhow::{Result, ensure};
use bytemuck::Pod;
use throng::glam::Vec3;
use throng::sdl3_sys::everything::*;

/// Turns SDL's report of failure into an error with its message.
pub fn check(succeeded: bool) -> Result<()> {
    // SAFETY: SDL's message is never null, and is copied at once.
    ensure!(succeeded, "SDL: {}", unsafe { CStr::from_ptr(SDL_GetError()) }.to_string_lossy());
    Ok(())
}

pub struct Shader {
    pub spirv: &'static [u8],
    pub msl: &'static [u8],
    pub dxil: &'static [u8],
    pub samplers: u32,
    pub uniforms: u32,
}

macro_rules! shader {
    ($file:literal, samplers: $samplers:literal, uniforms: $uniforms:literal) => {
        $crate::device::Shader {
            spirv: include_bytes!(concat!("../shaders/compiled/", $file, ".spv")),
            msl: include_bytes!(concat!("../shaders/compiled/", $file, ".metal")),
            dxil: include_bytes!(concat!("../shaders/compiled/", $file, ".dxil")),
            samplers: $samplers,
            uniforms: $uniforms,
        }
    };
}
pub(crate) use shader;

pub struct Device(*mut SDL_GPUDevice);

/// An SDL object, released on drop.
pub struct Owned<'d, T> {
    device: &'d Device,
    raw: *mut T,
    release: unsafe extern "C" fn(*mut SDL_GPUDevice, *mut T),
}

impl Device {
    pub fn new(video_driver: Option<&CStr>) -> Result<Self> {
        // SAFETY: these calls take only constants and strings, which SDL copies.
        let raw = unsafe {
            if let Some(name) = video_driver {
                SDL_SetHintWithPriority(SDL_HINT_VIDEO_DRIVER, name.as_ptr(), SDL_HINT_OVERRIDE);
            }
            check(SDL_Init(SDL_INIT_VIDEO))?;
            let open = |formats| SDL_CreateGPUDevice(formats, cfg!(test), ptr::null());
            // Asked for both at once, SDL would prefer Direct3D 12, which is untried.
            let tried = open(throng::SHADER_FORMATS.0);
            if tried.is_null() && cfg!(windows) { open(SDL_GPU_SHADERFORMAT_DXIL) } else { tried }
        };
        check(!raw.is_null())?;
        Ok(Self(raw))
    }

    pub fn raw(&self) -> *mut SDL_GPUDevice {
        self.0
    }

    /// Makes an object with one of SDL's `Create` calls. What `info` points at must be live.
    pub fn create<I, T>(
        &self,
        create: unsafe extern "C" fn(*mut SDL_GPUDevice, *const I) -> *mut T,
        release: unsafe extern "C" fn(*mut SDL_GPUDevice, *mut T),
        info: &I,
    ) -> Result<Owned<'_, T>> {
        // SAFETY: the device is live, and so is all that `info` points at.
        let raw = unsafe { create(self.0, info) };
        check(!raw.is_null())?;
        Ok(Owned { device: self, raw, release })
    }

    /// A texture to draw into and then sample.
    pub fn target(
        &self,
        format: SDL_GPUTextureFormat,
        [width, height]: [u32; 2],
    ) -> Result<Owned<'_, SDL_GPUTexture>> {
        let usage = match format {
            SDL_GPU_TEXTUREFORMAT_D32_FLOAT => SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET,
            _ => SDL_GPU_TEXTUREUSAGE_COLOR_TARGET,
        };
        let info = SDL_GPUTextureCreateInfo {
            format,
            usage: usage | SDL_GPU_TEXTUREUSAGE_SAMPLER,
            width,
            height,
            layer_count_or_depth: 1,
            num_levels: 1,
            ..Default::default()
        };
        self.create(SDL_CreateGPUTexture, SDL_ReleaseGPUTexture, &info)
    }

    pub fn sampler(&self, compare: Option<SDL_GPUCompareOp>) -> Result<Owned<'_, SDL_GPUSampler>> {
        let info = SDL_GPUSamplerCreateInfo {
            min_filter: SDL_GPU_FILTER_LINEAR,
            mag_filter: SDL_GPU_FILTER_LINEAR,
            address_mode_u: SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
            address_mode_v: SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
            enable_compare: compare.is_some(),
            compare_op: compare.unwrap_or_default(),
            ..Default::default()
        };
        self.create(SDL_CreateGPUSampler, SDL_ReleaseGPUSampler, &info)
    }

    fn shader(
        &self,
        shader: &Shader,
        stage: SDL_GPUShaderStage,
    ) -> Result<Owned<'_, SDL_GPUShader>> {
        // SAFETY: the device is live.
        let formats = unsafe { SDL_GetGPUShaderFormats(self.0) };
        let (format, code, entry) = if (formats & SDL_GPU_SHADERFORMAT_SPIRV).0 != 0 {
            (SDL_GPU_SHADERFORMAT_SPIRV, shader.spirv, c"main")
        } else if (formats & SDL_GPU_SHADERFORMAT_DXIL).0 != 0 {
            (SDL_GPU_SHADERFORMAT_DXIL, shader.dxil, c"main")
        } else {
            (SDL_GPU_SHADERFORMAT_MSL, shader.msl, c"main0")
        };
        let info = SDL_GPUShaderCreateInfo {
            code_size: code.len(),
            code: code.as_ptr(),
            entrypoint: entry.as_ptr(),
            format,
            stage,
            num_samplers: shader.samplers,
            num_uniform_buffers: shader.uniforms,
            ..Default::default()
        };
        self.create(SDL_CreateGPUShader, SDL_ReleaseGPUShader, &info)
    }

    /// Draws triangles with no vertex buffers. Depth is reversed.
    pub fn pipeline(
        &self,
        [vertex, fragment]: [&Shader; 2],
        color: Option<SDL_GPUTextureFormat>,
        depth: Option<SDL_GPUTextureFormat>,
    ) -> Result<Owned<'_, SDL_GPUGraphicsPipeline>> {
        let vertex = self.shader(vertex, SDL_GPU_SHADERSTAGE_VERTEX)?;
        let fragment = self.shader(fragment, SDL_GPU_SHADERSTAGE_FRAGMENT)?;
        let color =
            color.map(|format| SDL_GPUColorTargetDescription { format, ..Default::default() });
        let info = SDL_GPUGraphicsPipelineCreateInfo {
            vertex_shader: vertex.raw,
            fragment_shader: fragment.raw,
            rasterizer_state: SDL_GPURasterizerState {
                enable_depth_clip: true,
                ..Default::default()
            },
            depth_stencil_state: SDL_GPUDepthStencilState {
                compare_op: SDL_GPU_COMPAREOP_GREATER_OR_EQUAL,
                enable_depth_test: depth.is_some(),
                enable_depth_write: depth.is_some(),
                ..Default::default()
            },
            target_info: SDL_GPUGraphicsPipelineTargetInfo {
                color_target_descriptions: pointer(&color),
                num_color_targets: color.is_some().into(),
                depth_stencil_format: depth.unwrap_or_default(),
                has_depth_stencil_target: depth.is_some(),
                ..Default::default()
            },
            ..Default::default()
        };
        self.create(SDL_CreateGPUGraphicsPipeline, SDL_ReleaseGPUGraphicsPipeline, &info)
    }

    /// Records a command buffer and submits it.
    pub fn submit(&self, record: impl FnOnce(&Commands) -> Result<()>) -> Result<()> {
        // SAFETY: the device is live.
        let commands = Commands(unsafe { SDL_AcquireGPUCommandBuffer(self.0) });
        check(!commands.0.is_null())?;
        let recorded = record(&commands);
        // SAFETY: it is open, with no pass, and is not used again.
        recorded.and(check(unsafe { SDL_SubmitGPUCommandBuffer(commands.0) }))
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: everything made from the device borrowed it, and so is gone.
        unsafe {
            SDL_DestroyGPUDevice(self.0);
            SDL_Quit();
        }
    }
}

impl<T> Owned<'_, T> {
    pub fn raw(&self) -> *mut T {
        self.raw
    }
}

impl<T> Drop for Owned<'_, T> {
    fn drop(&mut self) {
        // SAFETY: the object came from this live device, and is released only here.
        unsafe { (self.release)(self.device.0, self.raw) };
    }
}

/// A command buffer that is being recorded.
pub struct Commands(*mut SDL_GPUCommandBuffer);

impl Commands {
    pub fn raw(&self) -> *mut SDL_GPUCommandBuffer {
        self.0
    }

    pub fn vertex_uniform<T: Pod>(&self, slot: u32, value: &T) {
        let (data, length) = (ptr::from_ref(value).cast(), size_of::<T>() as u32);
        // SAFETY: the command buffer is open, and SDL copies exactly the bytes of `value`.
        unsafe { SDL_PushGPUVertexUniformData(self.0, slot, data, length) };
    }

    pub fn fragment_uniform<T: Pod>(&self, slot: u32, value: &T) {
        let (data, length) = (ptr::from_ref(value).cast(), size_of::<T>() as u32);
        // SAFETY: the command buffer is open, and SDL copies exactly the bytes of `value`.
        unsafe { SDL_PushGPUFragmentUniformData(self.0, slot, data, length) };
    }

    /// Records a render pass that first clears its targets: one to a colour, and depth to zero.
    pub fn pass(
        &self,
        color: Option<(*mut SDL_GPUTexture, Vec3)>,
        depth: Option<*mut SDL_GPUTexture>,
        draw: impl FnOnce(&Pass) -> Result<()>,
    ) -> Result<()> {
        let color = color.map(|(texture, clear)| SDL_GPUColorTargetInfo {
            texture,
            clear_color: SDL_FColor { r: clear.x, g: clear.y, b: clear.z, a: 1.0 },
            load_op: SDL_GPU_LOADOP_CLEAR,
            ..Default::default()
        });
        let depth = depth.map(|texture| SDL_GPUDepthStencilTargetInfo {
            texture,
            load_op: SDL_GPU_LOADOP_CLEAR,
            stencil_load_op: SDL_GPU_LOADOP_DONT_CARE,
            ..Default::default()
        });
        // SAFETY: the command buffer is open, and the engine passes only live textures.
        let pass = Pass(unsafe {
            SDL_BeginGPURenderPass(self.0, pointer(&color), color.is_some().into(), pointer(&depth))
        });
        check(!pass.0.is_null())?;
        let drawn = draw(&pass);
        // SAFETY: the pass is open, and `draw` could not keep it.
        unsafe { SDL_EndGPURenderPass(pass.0) };
        drawn
    }
}

/// An open render pass.
pub struct Pass(*mut SDL_GPURenderPass);

impl Pass {
    pub fn raw(&self) -> *mut SDL_GPURenderPass {
        self.0
    }

    pub fn texture(&self, texture: &Owned<SDL_GPUTexture>, sampler: &Owned<SDL_GPUSampler>) {
        let binding = SDL_GPUTextureSamplerBinding { texture: texture.raw, sampler: sampler.raw };
        // SAFETY: the pass is open, and the texture and the sampler are live.
        unsafe { SDL_BindGPUFragmentSamplers(self.0, 0, &binding, 1) };
    }

    pub fn draw(&self, pipeline: &Owned<SDL_GPUGraphicsPipeline>, vertices: u32) {
        // SAFETY: the pass is open and the pipeline is live.
        unsafe {
            SDL_BindGPUGraphicsPipeline(self.0, pipeline.raw);
            SDL_DrawGPUPrimitives(self.0, vertices, 1, 0, 0);
        }
    }
}

fn pointer<T>(value: &Option<T>) -> *const T {
    value.as_ref().map_or(ptr::null(), ptr::from_ref)
}
