//! Pipelines

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use throng::sdl3::gpu::{CompareOp, SampleCount, TextureFormat};
use throng::sdl3_sys::gpu::{SDL_GPUCompareOp, SDL_GPUTextureFormat};
use throng::{FragmentShader, PipelineDesc, Targets};

use crate::error::Result;
use crate::ffi::*;
use crate::result::throng_result::*;

/// The first sampler and uniform slots that are your fragment shader's own.
pub const THRONG_FIRST_SAMPLER: u32 = 6;
pub const THRONG_FIRST_UNIFORM: u32 = 2;

const _: () = assert!(THRONG_FIRST_SAMPLER == FragmentShader::FIRST_SAMPLER);
const _: () = assert!(THRONG_FIRST_UNIFORM == FragmentShader::FIRST_UNIFORM);

/// One phase for one set of target formats. It belongs to the renderer that made it, and ends with
/// that. It makes SDL's pipelines as it first needs them, so draw a frame while loading.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct throng_pipeline {
    pub id: u64,
}

/// Which part of a frame a pipeline draws.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(C)]
pub enum throng_phase {
    /// Opaque and alpha-masked materials.
    THRONG_PHASE_OPAQUE = 0,
    /// Their depth alone, for shadow maps and pre-passes.
    THRONG_PHASE_DEPTH,
    /// Translucent materials and ghosts, back to front. Draw it last.
    THRONG_PHASE_BLENDED,
    /// A flat colour where the world hides a character. Draw it after the world and before the opaque.
    THRONG_PHASE_SILHOUETTE,
}

/// Whether the built-in shaders encode their output as sRGB.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(C)]
pub enum throng_encoding {
    /// They do for formats that a swapchain shows as sRGB without encoding, such as B8G8R8A8_UNORM.
    THRONG_ENCODING_BY_FORMAT = 0,
    THRONG_ENCODING_LINEAR,
    THRONG_ENCODING_SRGB,
}

/// The formats of a render pass.
#[repr(C)]
pub struct throng_targets {
    /// The first zero ends the list. Default: none for the depth phase, else R8G8B8A8_UNORM_SRGB.
    /// Only a shader of yours can write more than one.
    pub colors: [SDL_GPUTextureFormat; 4],
    /// Default D32_FLOAT.
    pub depth: SDL_GPUTextureFormat,
    /// 1, 2, 4 or 8 a pixel. Default 1.
    pub samples: u32,
    pub reserved: [u64; 2],
}

/// Your own fragment shader; docs/engine.md has its inputs and bindings. Those are checked against
/// the SPIR-V, which is needed on any back end. The code goes to the driver unchecked.
#[repr(C)]
pub struct throng_shader_desc {
    /// For messages. May be null.
    pub name: *const c_char,
    /// Sizes are in bytes. The entry point is `main`.
    pub spirv: *const c_void,
    pub spirv_size: usize,
    /// For Metal, as text, and for Direct3D 12. Each may be null.
    pub msl: *const c_char,
    pub dxil: *const c_void,
    pub dxil_size: usize,
    pub reserved: [u64; 4],
}

/// Describes a pipeline.
#[repr(C)]
pub struct throng_pipeline_desc {
    pub phase: MaybeUninit<throng_phase>,
    pub targets: throng_targets,
    /// Default LESS_OR_EQUAL. For reversed depth, GREATER_OR_EQUAL.
    pub depth_compare: SDL_GPUCompareOp,
    /// As SDL's constant and slope factors.
    pub depth_bias: f32,
    pub depth_bias_slope: f32,
    /// Draws the back faces of single-sided materials too.
    pub keep_back_faces: bool,
    pub encoding: MaybeUninit<throng_encoding>,
    /// By default, the phase's built-in shader.
    pub shader: *const throng_shader_desc,
    pub reserved: [u64; 8],
}
growable!(throng_targets, throng_shader_desc, throng_pipeline_desc);

fn texture_format(given: SDL_GPUTextureFormat) -> Result<TextureFormat> {
    if !(0..=TextureFormat::Astc12x12Float as i64).contains(&given.0.into()) {
        return Err(THRONG_ERROR_ARGUMENT.because(format_args!("{} is no texture format", given.0)));
    }
    // SAFETY: the enum is a `u32` with SDL's own numbers, which have no gaps.
    Ok(unsafe { std::mem::transmute::<u32, TextureFormat>(given.0 as u32) })
}

pub(crate) fn depth_format(given: SDL_GPUTextureFormat) -> Result<TextureFormat> {
    Ok(or_default(texture_format(given)?, TextureFormat::D32Float))
}

pub(crate) fn sample_count(samples: u32) -> Result<SampleCount> {
    Ok(match samples {
        0 | 1 => SampleCount::NoMultiSampling,
        2 => SampleCount::MSAA2x,
        4 => SampleCount::MSAA4x,
        8 => SampleCount::MSAA8x,
        _ => {
            return Err(
                THRONG_ERROR_ARGUMENT.because(format_args!("`samples` cannot be {samples}"))
            );
        }
    })
}

fn compare_op(given: SDL_GPUCompareOp) -> Result<CompareOp> {
    use CompareOp::*;
    let all = [Invalid, Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always];
    let found = all.into_iter().find(|&op| op as i64 == i64::from(given.0));
    let why = || THRONG_ERROR_ARGUMENT.because(format_args!("{} is no comparison", given.0));
    Ok(or_default(found.ok_or_else(why)?, LessOrEqual))
}

impl throng_targets {
    pub(crate) fn to_rust(&self, needs_color: bool) -> Result<Targets> {
        let mut targets = Targets::depth_only(depth_format(self.checked()?.depth)?)
            .with_samples(sample_count(self.samples)?);
        if needs_color && self.colors[0].0 == 0 {
            targets = targets.with_color(TextureFormat::R8g8b8a8UnormSrgb);
        }
        let mut colors = self.colors.iter().take_while(|format| format.0 != 0);
        colors.try_fold(targets, |targets, &format| Ok(targets.with_color(texture_format(format)?)))
    }
}

impl throng_shader_desc {
    /// # Safety
    /// Its pointers are as the header says.
    unsafe fn to_rust(&self) -> Result<FragmentShader> {
        // SAFETY: the caller's promise.
        let (name, spirv, msl, dxil) = unsafe {
            (
                optional_text("name", self.checked()?.name)?,
                array("spirv", self.spirv.cast(), self.spirv_size)?,
                optional_text("msl", self.msl)?,
                array("dxil", self.dxil.cast(), self.dxil_size)?,
            )
        };
        let shader = FragmentShader::from_spirv(name.unwrap_or("unnamed"), spirv)?;
        let shader = msl.into_iter().fold(shader, FragmentShader::with_msl);
        Ok(if dxil.is_empty() { shader } else { shader.with_dxil(dxil) })
    }
}

impl throng_pipeline_desc {
    /// # Safety
    /// Its pointers are as the header says.
    pub(crate) unsafe fn to_rust(&self) -> Result<PipelineDesc> {
        use {throng_encoding::*, throng_phase::*};
        let mut desc = match variant("phase", self.phase)? {
            THRONG_PHASE_OPAQUE => PipelineDesc::opaque(self.targets.to_rust(true)?),
            THRONG_PHASE_DEPTH => PipelineDesc::depth(self.targets.to_rust(false)?),
            THRONG_PHASE_BLENDED => PipelineDesc::blended(self.targets.to_rust(true)?),
            THRONG_PHASE_SILHOUETTE => PipelineDesc::silhouette(self.targets.to_rust(true)?),
        };
        desc.depth_compare = compare_op(self.depth_compare)?;
        finite("depth_bias", [self.depth_bias, self.depth_bias_slope])?;
        (desc.depth_bias, desc.depth_bias_slope) = (self.depth_bias, self.depth_bias_slope);
        desc.cull_back_faces = !self.keep_back_faces;
        desc.encode_srgb = match variant("encoding", self.encoding)? {
            THRONG_ENCODING_BY_FORMAT => desc.encode_srgb,
            THRONG_ENCODING_LINEAR => false,
            THRONG_ENCODING_SRGB => true,
        };
        // SAFETY: the caller's promise.
        desc.fragment_shader =
            unsafe { self.shader.as_ref().map(|own| own.to_rust()) }.transpose()?;
        Ok(desc)
    }
}

#[test]
fn every_texture_format_of_sdl_has_its_variant() {
    let formats = (0..).map_while(|number| texture_format(SDL_GPUTextureFormat(number)).ok());
    let names = std::collections::BTreeSet::from_iter(formats.map(|format| format!("{format:?}")));
    assert_eq!(names.len() as i64, i64::from(SDL_GPUTextureFormat::ASTC_12x12_FLOAT.0) + 1);
}
