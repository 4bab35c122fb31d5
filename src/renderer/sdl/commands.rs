//! Command buffers and passes: the host's, borrowed, and throng's own.

use std::ffi::CStr;
use std::marker::PhantomData;
use std::ops::{Deref, Range};

use bytemuck::Pod;
use sdl3_sys::gpu::*;

use super::{Buffer, Gpu, GraphicsPipeline, Held, Owned, Sampled, Texture, Transfer};
use super::{check, given};
use crate::renderer::RenderError;

macro_rules! borrowed {
    ($(#[$doc:meta])* $name:ident, $raw:ty, $safe:ty, $what:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'a>(pub(super) *mut $raw, PhantomData<&'a ()>);

        impl<'a> $name<'a> {
            pub fn new(host: &'a $safe) -> Result<Self, RenderError> {
                Ok(Self(given(host.raw(), $what)?, PhantomData))
            }

            /// # Safety
            /// `raw` is null, or is open for as long as the result is used.
            pub unsafe fn from_raw(raw: *mut $raw) -> Result<Self, RenderError> {
                Ok(Self(given(raw, $what)?, PhantomData))
            }
        }
    };
}

borrowed!(
    /// A command buffer that is being recorded.
    Commands, SDL_GPUCommandBuffer, sdl3::gpu::CommandBuffer, "command buffer"
);
borrowed!(
    /// An open copy pass.
    CopyPass, SDL_GPUCopyPass, sdl3::gpu::CopyPass, "copy pass"
);
borrowed!(
    /// An open render pass.
    RenderPass, SDL_GPURenderPass, sdl3::gpu::RenderPass, "render pass"
);

/// Commands under one name, for tools such as RenderDoc. It must end in the pass where it began.
pub struct DebugGroup<'a>(Commands<'a>);

impl Drop for DebugGroup<'_> {
    fn drop(&mut self) {
        // SAFETY: the command buffer is still open, and a group was pushed on it.
        unsafe { SDL_PopGPUDebugGroup(self.0.0) };
    }
}

impl<'a> Commands<'a> {
    /// Names what is recorded until the result is dropped.
    #[must_use]
    pub fn group(self, name: &CStr) -> DebugGroup<'a> {
        // SAFETY: the command buffer is open, and SDL copies the name.
        unsafe { SDL_PushGPUDebugGroup(self.0, name.as_ptr()) };
        DebugGroup(self)
    }

    pub fn vertex_uniform<T: Pod>(self, slot: u32, value: &T) {
        self.push(SDL_PushGPUVertexUniformData, slot, value);
    }

    pub fn fragment_uniform<T: Pod>(self, slot: u32, value: &T) {
        self.push(SDL_PushGPUFragmentUniformData, slot, value);
    }

    pub fn compute_uniform<T: Pod>(self, slot: u32, value: &T) {
        self.push(SDL_PushGPUComputeUniformData, slot, value);
    }

    fn push<T: Pod>(
        self,
        push: unsafe extern "C" fn(*mut SDL_GPUCommandBuffer, u32, *const std::ffi::c_void, u32),
        slot: u32,
        value: &T,
    ) {
        // SAFETY: the command buffer is open, and SDL copies exactly the bytes of `value`.
        unsafe { push(self.0, slot, std::ptr::from_ref(value).cast(), size_of::<T>() as u32) };
    }

    /// Records a copy pass.
    pub fn copy<R>(self, record: impl FnOnce(CopyPass) -> R) -> Result<R, RenderError> {
        // SAFETY: the command buffer is open.
        let pass = unsafe { SDL_BeginGPUCopyPass(self.0) };
        check(!pass.is_null(), "begin a copy pass")?;
        let result = record(CopyPass(pass, PhantomData));
        // SAFETY: the pass is open, and `record` could not keep it.
        unsafe { SDL_EndGPUCopyPass(pass) };
        Ok(result)
    }
}

impl CopyPass<'_> {
    /// Copies a range of `from` to `offset` in `to`. With `cycle`, the rest of `to` is lost, and
    /// frames in flight keep what it held.
    pub fn upload(
        self,
        from: &Transfer,
        range: Range<usize>,
        to: &Buffer,
        offset: usize,
        cycle: bool,
    ) {
        let bytes = range.len();
        assert!(range.end <= from.bytes() && offset + bytes <= to.bytes());
        let source = SDL_GPUTransferBufferLocation {
            transfer_buffer: from.raw(),
            offset: range.start as u32,
        };
        let region =
            SDL_GPUBufferRegion { buffer: to.raw(), offset: offset as u32, size: bytes as u32 };
        if bytes > 0 {
            // SAFETY: the pass is open, both buffers are live, and the range lies within them.
            unsafe { SDL_UploadToGPUBuffer(self.0, &source, &region, cycle) };
        }
    }

    pub fn upload_texture(self, from: &Transfer, start: usize, to: &Texture, mip_level: u32) {
        let ([w, h], bytes) = to.level(mip_level);
        assert!(start + bytes <= from.bytes());
        let source = SDL_GPUTextureTransferInfo {
            transfer_buffer: from.raw(),
            offset: start as u32,
            ..Default::default()
        };
        let region =
            SDL_GPUTextureRegion { texture: to.raw(), mip_level, w, h, d: 1, ..Default::default() };
        // SAFETY: the pass is open, both are live, and `from` holds every pixel.
        unsafe { SDL_UploadToGPUTexture(self.0, &source, &region, false) };
    }

    /// Copies the first `bytes` of one buffer to another.
    pub fn duplicate(self, from: &Buffer, to: &Buffer, bytes: usize) {
        assert!(bytes <= from.bytes().min(to.bytes()));
        let [from, to] =
            [from, to].map(|buffer| SDL_GPUBufferLocation { buffer: buffer.raw(), offset: 0 });
        if bytes > 0 {
            // SAFETY: the pass is open, both buffers are live, and the range lies within them.
            unsafe { SDL_CopyGPUBufferToBuffer(self.0, &from, &to, bytes as u32, false) };
        }
    }

    pub fn download(self, from: &Buffer, to: &Transfer) {
        assert!(from.bytes() <= to.bytes());
        let region =
            SDL_GPUBufferRegion { buffer: from.raw(), offset: 0, size: from.bytes() as u32 };
        let place = SDL_GPUTransferBufferLocation { transfer_buffer: to.raw(), offset: 0 };
        // SAFETY: the pass is open, both buffers are live, and `to` is large enough.
        unsafe { SDL_DownloadFromGPUBuffer(self.0, &region, &place) };
    }

    pub fn download_texture(self, from: &sdl3::gpu::Texture, pixel_bytes: usize, to: &Transfer) {
        let (w, h) = (from.width(), from.height());
        assert!(w as usize * h as usize * pixel_bytes <= to.bytes());
        let region = SDL_GPUTextureRegion { texture: from.raw(), w, h, d: 1, ..Default::default() };
        let place = SDL_GPUTextureTransferInfo { transfer_buffer: to.raw(), ..Default::default() };
        // SAFETY: the pass is open, both are live, and `to` has room for every pixel.
        unsafe { SDL_DownloadFromGPUTexture(self.0, &region, &place) };
    }
}

impl RenderPass<'_> {
    pub fn pipeline(self, pipeline: &GraphicsPipeline) {
        // SAFETY: the pass is open and the pipeline is live.
        unsafe { SDL_BindGPUGraphicsPipeline(self.0, pipeline.raw()) };
    }

    pub fn vertices(self, slot: u32, buffer: &Buffer, offset: usize) {
        assert!(offset < buffer.bytes());
        let binding = SDL_GPUBufferBinding { buffer: buffer.raw(), offset: offset as u32 };
        // SAFETY: the pass is open and the buffer is live.
        unsafe { SDL_BindGPUVertexBuffers(self.0, slot, &binding, 1) };
    }

    /// It binds whole: lavapipe 22 ignores an index buffer's offset in indirect draws.
    pub fn indices(self, buffer: &Buffer, short: bool) {
        let binding = SDL_GPUBufferBinding { buffer: buffer.raw(), offset: 0 };
        let size =
            if short { SDL_GPU_INDEXELEMENTSIZE_16BIT } else { SDL_GPU_INDEXELEMENTSIZE_32BIT };
        // SAFETY: the pass is open and the buffer is live.
        unsafe { SDL_BindGPUIndexBuffer(self.0, &binding, size) };
    }

    pub fn storage<const N: usize>(self, first_slot: u32, buffers: [&Buffer; N]) {
        // SAFETY: the pass is open and the buffers are live.
        unsafe {
            SDL_BindGPUVertexStorageBuffers(
                self.0,
                first_slot,
                buffers.map(Buffer::raw).as_ptr(),
                N as u32,
            )
        };
    }

    pub fn textures<const N: usize>(self, first_slot: u32, textures: [Sampled; N]) {
        // SAFETY: the pass is open, and the textures and samplers are live.
        unsafe {
            SDL_BindGPUFragmentSamplers(
                self.0,
                first_slot,
                textures.map(Sampled::raw).as_ptr(),
                N as u32,
            )
        };
    }

    /// The first instance is always zero, because back ends disagree on what another would mean.
    pub fn draw(self, [first_index, base_vertex]: [u32; 2], indices: u32, instances: u32) {
        // SAFETY: the pass is open; indices were checked against their vertices when they were made.
        unsafe {
            SDL_DrawGPUIndexedPrimitives(
                self.0,
                indices,
                instances,
                first_index,
                base_vertex as i32,
                0,
            )
        };
    }

    pub fn draw_indirect(self, commands: &Buffer, offset: usize) {
        assert!(offset + size_of::<SDL_GPUIndexedIndirectDrawCommand>() <= commands.bytes());
        // SAFETY: the pass is open, and the command lies within the live buffer.
        unsafe { SDL_DrawGPUIndexedPrimitivesIndirect(self.0, commands.raw(), offset as u32, 1) };
    }

    pub fn draw_points(self, count: u32) {
        // SAFETY: the pass is open.
        unsafe { SDL_DrawGPUPrimitives(self.0, count, 1, 0, 0) };
    }
}

/// A command buffer of throng's own. Unless submitted, it is cancelled.
pub struct OwnCommands<'a> {
    pub gpu: &'a Gpu,
    commands: Commands<'a>,
}

impl Gpu {
    pub fn commands(&self) -> Result<OwnCommands<'_>, RenderError> {
        // SAFETY: the device is live.
        let raw = unsafe { SDL_AcquireGPUCommandBuffer(self.raw()) };
        check(!raw.is_null(), "acquire a command buffer")?;
        Ok(OwnCommands { gpu: self, commands: Commands(raw, PhantomData) })
    }
}

impl OwnCommands<'_> {
    pub fn submit(self) -> Result<(), RenderError> {
        let this = std::mem::ManuallyDrop::new(self);
        // SAFETY: the command buffer is open, and is not used again.
        check(unsafe { SDL_SubmitGPUCommandBuffer(this.commands.0) }, "submit a command buffer")
    }

    pub fn submit_with_fence(self) -> Result<Fence, RenderError> {
        let this = std::mem::ManuallyDrop::new(self);
        // SAFETY: the command buffer is open, and is not used again.
        let fence = unsafe { SDL_SubmitGPUCommandBufferAndAcquireFence(this.commands.0) };
        this.gpu
            .own(fence, SDL_ReleaseGPUFence, "submit a command buffer", Held::default())
            .map(Fence)
    }
}

impl<'a> Deref for OwnCommands<'a> {
    type Target = Commands<'a>;

    fn deref(&self) -> &Commands<'a> {
        &self.commands
    }
}

impl Drop for OwnCommands<'_> {
    fn drop(&mut self) {
        // SAFETY: it was not submitted, and has no swapchain texture.
        unsafe { SDL_CancelGPUCommandBuffer(self.commands.0) };
    }
}

/// Reached when the GPU has run a command buffer.
pub struct Fence(Owned<SDL_GPUFence>);

impl Fence {
    pub fn is_reached(&self) -> bool {
        // SAFETY: the device and the fence are live.
        unsafe { SDL_QueryGPUFence(self.0.gpu.raw(), self.0.raw) }
    }

    pub fn wait(&self) -> Result<(), RenderError> {
        // SAFETY: the device and the fence are live.
        check(
            unsafe { SDL_WaitForGPUFences(self.0.gpu.raw(), true, &self.0.raw, 1) },
            "wait for the GPU",
        )
    }
}

/// SDL hands a released fence to the next command buffer even while its own is still running.
impl Drop for Fence {
    fn drop(&mut self) {
        _ = self.wait();
    }
}
