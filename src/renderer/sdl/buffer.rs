//! GPU buffers, and the transfer buffers that feed them.

use std::ffi::CStr;

use bytemuck::Pod;
use sdl3_sys::gpu::*;

use super::{Gpu, Held, Owned, check, named};
use crate::renderer::RenderError;

/// Memory on the GPU.
pub struct Buffer(Owned<SDL_GPUBuffer>);

impl Buffer {
    /// The largest storage buffer that every Vulkan device can bind.
    pub const MAX_STORAGE: usize = 128 << 20;

    pub const VERTEX: SDL_GPUBufferUsageFlags = SDL_GPU_BUFFERUSAGE_VERTEX;
    pub const INDEX: SDL_GPUBufferUsageFlags = SDL_GPU_BUFFERUSAGE_INDEX;
    pub const INDIRECT: SDL_GPUBufferUsageFlags = SDL_GPU_BUFFERUSAGE_INDIRECT;
    pub const DRAW_READS: SDL_GPUBufferUsageFlags = SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ;
    pub const COMPUTE_READS: SDL_GPUBufferUsageFlags = SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ;
    pub const COMPUTE_WRITES: SDL_GPUBufferUsageFlags = SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE;

    pub fn new(
        gpu: &Gpu,
        name: &'static CStr,
        usage: SDL_GPUBufferUsageFlags,
        bytes: usize,
    ) -> Result<Self, RenderError> {
        let is_storage = usage != Self::VERTEX && usage != Self::INDEX;
        let size =
            checked_size(name, bytes, if is_storage { Self::MAX_STORAGE } else { MAX_BYTES })?;
        let raw = named(SDL_PROP_GPU_BUFFER_CREATE_NAME_STRING, name, |props| {
            // SAFETY: the device is live.
            unsafe {
                SDL_CreateGPUBuffer(gpu.raw(), &SDL_GPUBufferCreateInfo { usage, size, props })
            }
        });
        let held = Held { buffers: 1, bytes: size.into() };
        gpu.own(raw, SDL_ReleaseGPUBuffer, "create a buffer", held).map(Self)
    }

    pub fn bytes(&self) -> usize {
        self.0.size.bytes as usize
    }

    pub(super) fn raw(&self) -> *mut SDL_GPUBuffer {
        self.0.raw
    }
}

const MAX_BYTES: usize = 1 << 31;

/// Metal's validation wants room for one element in whatever is bound, even if it is never read.
const MIN_BYTES: usize = 256;

fn checked_size(name: &'static CStr, bytes: usize, max: usize) -> Result<u32, RenderError> {
    RenderError::within(name.to_str().unwrap_or_default(), bytes, max)?;
    Ok(bytes.max(MIN_BYTES).next_multiple_of(16) as u32)
}

/// Memory that the CPU writes for the GPU, or reads from it.
pub struct Transfer(Owned<SDL_GPUTransferBuffer>);

impl Transfer {
    pub fn for_upload(gpu: &Gpu, bytes: usize) -> Result<Self, RenderError> {
        Self::new(gpu, SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, bytes)
    }

    pub fn for_download(gpu: &Gpu, bytes: usize) -> Result<Self, RenderError> {
        Self::new(gpu, SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, bytes)
    }

    fn new(
        gpu: &Gpu,
        usage: SDL_GPUTransferBufferUsage,
        bytes: usize,
    ) -> Result<Self, RenderError> {
        let size = checked_size(c"bytes in one transfer", bytes, MAX_BYTES)?;
        let key = SDL_PROP_GPU_TRANSFERBUFFER_CREATE_NAME_STRING;
        let raw = named(key, c"throng transfer", |props| {
            let info = SDL_GPUTransferBufferCreateInfo { usage, size, props };
            // SAFETY: the device is live.
            unsafe { SDL_CreateGPUTransferBuffer(gpu.raw(), &info) }
        });
        let held = Held { buffers: 0, bytes: size.into() };
        gpu.own(raw, SDL_ReleaseGPUTransferBuffer, "create a transfer buffer", held).map(Self)
    }

    pub fn bytes(&self) -> usize {
        self.0.size.bytes as usize
    }

    /// Lends out the first `count` items to be overwritten. It cycles, so it never waits for the GPU,
    /// and what was there is lost.
    pub fn write<T: Pod, R>(
        &mut self,
        count: usize,
        fill: impl FnOnce(&mut [T]) -> R,
    ) -> Result<R, RenderError> {
        self.map(count, true, fill)
    }

    /// Lends out the first `count` items of a download whose fence has been reached.
    pub fn read<T: Pod, R>(
        &mut self,
        count: usize,
        take: impl FnOnce(&[T]) -> R,
    ) -> Result<R, RenderError> {
        self.map(count, false, |items| take(items))
    }

    fn map<T: Pod, R>(
        &mut self,
        count: usize,
        cycle: bool,
        access: impl FnOnce(&mut [T]) -> R,
    ) -> Result<R, RenderError> {
        let (device, bytes) = (self.0.gpu.raw(), count * size_of::<T>());
        assert!(bytes <= self.bytes());
        // SAFETY: both are live.
        let start = unsafe { SDL_MapGPUTransferBuffer(device, self.0.raw, cycle) };
        check(!start.is_null(), "map a transfer buffer")?;
        // SAFETY: the mapping is at least this long, and is ours alone until it is unmapped below.
        let mapped = unsafe { std::slice::from_raw_parts_mut(start.cast::<u8>(), bytes) };
        let result = access(bytemuck::cast_slice_mut(mapped));
        // SAFETY: it was mapped above, and the slice is gone.
        unsafe { SDL_UnmapGPUTransferBuffer(device, self.0.raw) };
        Ok(result)
    }

    pub(super) fn raw(&self) -> *mut SDL_GPUTransferBuffer {
        self.0.raw
    }
}
