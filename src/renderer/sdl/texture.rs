//! Textures and samplers.

use sdl3::gpu::{SampleCount, TextureFormat};
use sdl3_sys::gpu::*;

use super::{Gpu, Held, Owned, given, named};
use crate::renderer::RenderError;
use crate::rig::Wrap;

/// A texture that throng samples.
pub struct Texture {
    owned: Owned<SDL_GPUTexture>,
    pub(super) size: [u32; 2],
}

impl Texture {
    /// Four bytes to a pixel, with room for its mipmaps.
    pub fn color(gpu: &Gpu, size: [u32; 2], srgb: bool) -> Result<Self, RenderError> {
        let format =
            if srgb { TextureFormat::R8g8b8a8UnormSrgb } else { TextureFormat::R8g8b8a8Unorm };
        Self::new(gpu, size, format, SDL_GPU_TEXTUREUSAGE_COLOR_TARGET)
    }

    /// One pixel of depth, to bind where there is no shadow map.
    pub fn depth(gpu: &Gpu) -> Result<Self, RenderError> {
        Self::new(gpu, [1, 1], TextureFormat::D16Unorm, SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET)
    }

    fn new(
        gpu: &Gpu,
        [width, height]: [u32; 2],
        format: TextureFormat,
        usage: SDL_GPUTextureUsageFlags,
    ) -> Result<Self, RenderError> {
        let info = SDL_GPUTextureCreateInfo {
            r#type: SDL_GPU_TEXTURETYPE_2D,
            format: raw_format(format),
            usage: usage | SDL_GPU_TEXTUREUSAGE_SAMPLER,
            width,
            height,
            layer_count_or_depth: 1,
            num_levels: Self::mip_levels([width, height]),
            ..Default::default()
        };
        let raw = named(SDL_PROP_GPU_TEXTURE_CREATE_NAME_STRING, c"throng texture", |props| {
            // SAFETY: the device is live.
            unsafe { SDL_CreateGPUTexture(gpu.raw(), &SDL_GPUTextureCreateInfo { props, ..info }) }
        });
        let held = Held { buffers: 0, bytes: u64::from(width) * u64::from(height) * 16 / 3 };
        let owned = gpu.own(raw, SDL_ReleaseGPUTexture, "create a texture", held)?;
        Ok(Self { owned, size: [width, height] })
    }

    /// Mipmaps stop at 64 pixels. Characters' textures are atlases, and smaller ones would bleed each
    /// part's colour into the others, and the unused space into all.
    pub(super) fn mip_levels([width, height]: [u32; 2]) -> u32 {
        (width.max(height) / 64).max(1).ilog2() + 1
    }

    pub(super) fn raw(&self) -> *mut SDL_GPUTexture {
        self.owned.raw
    }
}

/// A texture of the host's that throng samples.
#[derive(Clone)]
pub struct HostTexture {
    raw: *mut SDL_GPUTexture,
    _owner: Option<sdl3::gpu::Texture<'static>>,
}

impl HostTexture {
    pub fn new(texture: &sdl3::gpu::Texture<'static>) -> Self {
        Self { raw: texture.raw(), _owner: Some(texture.clone()) }
    }

    /// # Safety
    /// `raw` is null, or a texture that outlives the result and its clones.
    pub unsafe fn from_raw(raw: *mut SDL_GPUTexture) -> Result<Self, RenderError> {
        Ok(Self { raw: given(raw, "texture")?, _owner: None })
    }
}

/// How a texture is filtered.
pub struct Sampler(Owned<SDL_GPUSampler>);

impl Sampler {
    /// Trilinear.
    pub fn color(gpu: &Gpu, wrap: [Wrap; 2], nearest: bool) -> Result<Self, RenderError> {
        let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => SDL_GPU_SAMPLERADDRESSMODE_REPEAT,
            Wrap::Mirror => SDL_GPU_SAMPLERADDRESSMODE_MIRRORED_REPEAT,
            Wrap::Clamp => SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
        });
        let info = SDL_GPUSamplerCreateInfo {
            min_filter: SDL_GPU_FILTER_LINEAR,
            mag_filter: if nearest { SDL_GPU_FILTER_NEAREST } else { SDL_GPU_FILTER_LINEAR },
            mipmap_mode: SDL_GPU_SAMPLERMIPMAPMODE_LINEAR,
            address_mode_u,
            address_mode_v,
            max_lod: 1000.0,
            ..Default::default()
        };
        Self::new(gpu, &info)
    }

    /// Gives 1 where a point is lit.
    pub fn shadow(gpu: &Gpu, reversed: bool) -> Result<Self, RenderError> {
        let info = SDL_GPUSamplerCreateInfo {
            min_filter: SDL_GPU_FILTER_LINEAR,
            mag_filter: SDL_GPU_FILTER_LINEAR,
            address_mode_u: SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
            address_mode_v: SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
            enable_compare: true,
            compare_op: if reversed {
                SDL_GPU_COMPAREOP_GREATER_OR_EQUAL
            } else {
                SDL_GPU_COMPAREOP_LESS_OR_EQUAL
            },
            ..Default::default()
        };
        Self::new(gpu, &info)
    }

    fn new(gpu: &Gpu, info: &SDL_GPUSamplerCreateInfo) -> Result<Self, RenderError> {
        // SAFETY: the device is live.
        let raw = unsafe { SDL_CreateGPUSampler(gpu.raw(), info) };
        gpu.own(raw, SDL_ReleaseGPUSampler, "create a sampler", Held::default()).map(Self)
    }

    pub fn with<'a>(&'a self, texture: &'a Texture) -> Sampled<'a> {
        Sampled { texture: texture.raw(), sampler: self }
    }

    pub fn with_host<'a>(&'a self, texture: &'a HostTexture) -> Sampled<'a> {
        Sampled { texture: texture.raw, sampler: self }
    }
}

/// A live texture and its sampler, ready to bind.
#[derive(Clone, Copy)]
pub struct Sampled<'a> {
    texture: *mut SDL_GPUTexture,
    sampler: &'a Sampler,
}

impl Sampled<'_> {
    pub(super) fn raw(self) -> SDL_GPUTextureSamplerBinding {
        SDL_GPUTextureSamplerBinding { texture: self.texture, sampler: self.sampler.0.raw }
    }
}

pub(super) fn raw_format(format: TextureFormat) -> SDL_GPUTextureFormat {
    SDL_GPUTextureFormat(format as _)
}

impl Gpu {
    /// Whether a pass can draw into this format, as colour or as depth.
    pub fn can_target(&self, format: TextureFormat, depth: bool, samples: SampleCount) -> bool {
        let usage = if depth {
            SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET
        } else {
            SDL_GPU_TEXTUREUSAGE_COLOR_TARGET
        };
        let (raw, samples) = (raw_format(format), SDL_GPUSampleCount(samples as _));
        // SAFETY: the device is live, and the format is a real one.
        format != TextureFormat::Invalid
            && unsafe {
                SDL_GPUTextureSupportsFormat(self.raw(), raw, SDL_GPU_TEXTURETYPE_2D, usage)
                    && SDL_GPUTextureSupportsSampleCount(self.raw(), raw, samples)
            }
    }
}
