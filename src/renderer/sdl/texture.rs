//! Textures and samplers.

use sdl3::gpu::{SampleCount, TextureFormat};
use sdl3_sys::gpu::*;

use super::{Gpu, Held, HostTexture, Owned, named};
use crate::renderer::RenderError;
use crate::rig::Wrap;

/// A texture that throng samples.
pub struct Texture {
    owned: Owned<SDL_GPUTexture>,
    size: [u32; 2],
    levels: u32,
    format: TextureFormat,
}

impl Texture {
    /// It has no more `levels` than its size allows.
    pub fn color(
        gpu: &Gpu,
        size: [u32; 2],
        levels: u32,
        format: TextureFormat,
    ) -> Result<Self, RenderError> {
        Self::new(gpu, size, levels, format, SDL_GPUTextureUsageFlags::default())
    }

    /// One pixel of depth, to bind where there is no shadow map.
    pub fn depth(gpu: &Gpu) -> Result<Self, RenderError> {
        Self::new(
            gpu,
            [1, 1],
            1,
            TextureFormat::D16Unorm,
            SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET,
        )
    }

    fn new(
        gpu: &Gpu,
        [width, height]: [u32; 2],
        levels: u32,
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
            num_levels: levels,
            ..Default::default()
        };
        let raw = named(SDL_PROP_GPU_TEXTURE_CREATE_NAME_STRING, c"throng texture", |props| {
            // SAFETY: the device is live.
            unsafe { SDL_CreateGPUTexture(gpu.raw(), &SDL_GPUTextureCreateInfo { props, ..info }) }
        });
        let bytes =
            (0..levels).map(|level| level_of([width, height], format, level).1 as u64).sum();
        let owned =
            gpu.own(raw, SDL_ReleaseGPUTexture, "create a texture", Held { buffers: 0, bytes })?;
        Ok(Self { owned, size: [width, height], levels, format })
    }

    /// The size and the bytes of one of its levels.
    pub fn level(&self, level: u32) -> ([u32; 2], usize) {
        assert!(level < self.levels);
        level_of(self.size, self.format, level)
    }

    pub(super) fn raw(&self) -> *mut SDL_GPUTexture {
        self.owned.raw
    }
}

fn level_of(size: [u32; 2], format: TextureFormat, level: u32) -> ([u32; 2], usize) {
    let [width, height] = size.map(|side| (side >> level).max(1));
    // SAFETY: it only does sums.
    let bytes = unsafe { SDL_CalculateGPUTextureFormatSize(raw_format(format), width, height, 1) };
    ([width, height], bytes as usize)
}

/// How a texture is filtered.
pub struct Sampler(Owned<SDL_GPUSampler>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub wrap: [Wrap; 2],
    /// Whether to magnify without smoothing.
    pub nearest: bool,
    /// Whether to mix the two nearest mipmaps.
    pub trilinear: bool,
}

impl Sampler {
    pub fn color(gpu: &Gpu, sampling: Sampling) -> Result<Self, RenderError> {
        let Sampling { wrap, nearest, trilinear } = sampling;
        let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => SDL_GPU_SAMPLERADDRESSMODE_REPEAT,
            Wrap::Mirror => SDL_GPU_SAMPLERADDRESSMODE_MIRRORED_REPEAT,
            Wrap::Clamp => SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
        });
        let info = SDL_GPUSamplerCreateInfo {
            min_filter: SDL_GPU_FILTER_LINEAR,
            mag_filter: if nearest { SDL_GPU_FILTER_NEAREST } else { SDL_GPU_FILTER_LINEAR },
            mipmap_mode: match trilinear {
                true => SDL_GPU_SAMPLERMIPMAPMODE_LINEAR,
                false => SDL_GPU_SAMPLERMIPMAPMODE_NEAREST,
            },
            address_mode_u,
            address_mode_v,
            max_lod: 1000.0,
            ..Default::default()
        };
        Self::new(gpu, &info)
    }

    /// For a shader that fetches whole texels.
    pub fn point(gpu: &Gpu) -> Result<Self, RenderError> {
        Self::new(gpu, &SDL_GPUSamplerCreateInfo::default())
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
        Sampled { texture: texture.raw(), sampler: self }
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
    pub fn can_sample(&self, format: TextureFormat) -> bool {
        let (format, usage) = (raw_format(format), SDL_GPU_TEXTUREUSAGE_SAMPLER);
        // SAFETY: the device is live.
        unsafe { SDL_GPUTextureSupportsFormat(self.raw(), format, SDL_GPU_TEXTURETYPE_2D, usage) }
    }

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
