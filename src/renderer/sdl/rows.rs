//! Textures that hold numbers, not pictures. See `shaders/include/rows.glsl`.

use std::ffi::CStr;

use sdl3_sys::gpu::*;

use super::{CopyPass, Gpu, Held, Owned, RenderPass, Transfer, named};
use crate::renderer::RenderError;

/// Rows of sixteen bytes, which compute passes write and vertex shaders read.
pub struct Rows(Owned<SDL_GPUTexture>);

impl Rows {
    pub const ROW_BYTES: usize = 16;
    pub const PER_LINE: usize = 4096;
    /// A square of the side that every device allows.
    pub const MAX: usize = Self::PER_LINE * Self::PER_LINE;

    pub fn new(gpu: &Gpu, name: &'static CStr, rows: usize) -> Result<Self, RenderError> {
        RenderError::within(name.to_str().unwrap_or_default(), rows, Self::MAX)?;
        let (width, height) = (rows.clamp(1, Self::PER_LINE), rows.div_ceil(Self::PER_LINE).max(1));
        let info = SDL_GPUTextureCreateInfo {
            r#type: SDL_GPU_TEXTURETYPE_2D,
            format: SDL_GPU_TEXTUREFORMAT_R32G32B32A32_UINT,
            usage: SDL_GPU_TEXTUREUSAGE_GRAPHICS_STORAGE_READ
                | SDL_GPU_TEXTUREUSAGE_COMPUTE_STORAGE_READ
                | SDL_GPU_TEXTUREUSAGE_COMPUTE_STORAGE_WRITE,
            width: width as u32,
            height: height as u32,
            layer_count_or_depth: 1,
            num_levels: 1,
            ..Default::default()
        };
        let raw = named(SDL_PROP_GPU_TEXTURE_CREATE_NAME_STRING, name, |props| {
            // SAFETY: the device is live.
            unsafe { SDL_CreateGPUTexture(gpu.raw(), &SDL_GPUTextureCreateInfo { props, ..info }) }
        });
        let held = Held { buffers: 1, bytes: (width * height * Self::ROW_BYTES) as u64 };
        gpu.own(raw, SDL_ReleaseGPUTexture, "create a texture", held).map(Self)
    }

    pub fn capacity(&self) -> usize {
        self.0.size.bytes as usize / Self::ROW_BYTES
    }

    pub(super) fn raw(&self) -> *mut SDL_GPUTexture {
        self.0.raw
    }
}

impl CopyPass<'_> {
    /// Copies the first `count` rows of `from` to `first` in `to`, which starts a line.
    pub fn upload_rows(self, from: &Transfer, count: usize, to: &Rows, first: usize) {
        assert!(count * Rows::ROW_BYTES <= from.bytes() && first + count <= to.capacity());
        assert!(first.is_multiple_of(Rows::PER_LINE));
        let (lines, rest) = (count / Rows::PER_LINE, count % Rows::PER_LINE);
        for (start, w, h) in [(0, Rows::PER_LINE, lines), (count - rest, rest, 1)] {
            let source = SDL_GPUTextureTransferInfo {
                transfer_buffer: from.raw(),
                offset: (start * Rows::ROW_BYTES) as u32,
                ..Default::default()
            };
            let [y, w, h] = [(first + start) / Rows::PER_LINE, w, h].map(|number| number as u32);
            let region =
                SDL_GPUTextureRegion { texture: to.raw(), y, w, h, d: 1, ..Default::default() };
            if w * h > 0 {
                // SAFETY: the pass is open, both are live, and the region lies within them.
                unsafe { SDL_UploadToGPUTexture(self.0, &source, &region, false) };
            }
        }
    }
}

impl RenderPass<'_> {
    pub fn rows<const N: usize>(self, rows: [&Rows; N]) {
        let raw = rows.map(Rows::raw);
        // SAFETY: the pass is open and the textures are live.
        unsafe { SDL_BindGPUVertexStorageTextures(self.0, 0, raw.as_ptr(), N as u32) };
    }
}
