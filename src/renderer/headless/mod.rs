//! A device and a target that need no window, for tests and tools.

mod offscreen;
mod picture;
mod vertices;

use sdl3::gpu::{CommandBuffer, Device, Fence, ShaderFormat};
use sdl3_sys::gpu::SDL_GPUShaderFormat;

pub use offscreen::Offscreen;
pub use picture::Picture;
pub use vertices::{Poses, VertexReader};

use super::RenderError;
use super::sdl::{Gpu, system};

/// The shader formats to ask for when you create the device: SPIR-V for Vulkan and MSL for Metal.
///
/// throng ships DXIL too, which no device has run. With `SHADER_FORMATS | ShaderFormat::DXIL`, SDL
/// prefers Direct3D 12 to Vulkan.
pub const SHADER_FORMATS: ShaderFormat =
    ShaderFormat(SDL_GPUShaderFormat(ShaderFormat::SPIRV.0.0 | ShaderFormat::MSL.0.0));

/// A GPU device with no window, and a frame loop that keeps two frames in flight.
///
/// Unless SDL's video subsystem is running, it starts it with the `offscreen` driver and leaves it so
/// for the rest of the process. Any thread may make one. On Apple's systems the driver is Cocoa or UIKit,
/// and the first must be made on the main thread.
pub struct Headless {
    /// The fence of the frame submitted last.
    last: Option<Fence>,
    device: system::LockedDevice,
}

impl Headless {
    /// Opens the machine's best device; without a graphics card, that is a software one.
    pub fn new() -> Result<Self, RenderError> {
        Self::open(false)
    }

    /// [`new`](Self::new), with SDL's own checks and the driver's validation layer, if it is installed.
    pub fn with_validation() -> Result<Self, RenderError> {
        Self::open(true)
    }

    fn open(validate: bool) -> Result<Self, RenderError> {
        Ok(Self { device: system::open_device(SHADER_FORMATS, validate)?, last: None })
    }

    /// The device.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The adapter's name, as its driver gives it.
    pub fn adapter(&self) -> String {
        Gpu::new(&self.device).adapter()
    }

    /// Whether the CPU stands in for a GPU, in which case its timings say little about a real one.
    pub fn is_software(&self) -> bool {
        let name = self.adapter().to_lowercase();
        ["llvmpipe", "swiftshader", "basic render"].iter().any(|known| name.contains(known))
    }

    /// Starts a frame's command buffer.
    pub fn begin(&self) -> Result<CommandBuffer, RenderError> {
        self.device
            .acquire_command_buffer()
            .map_err(|e| RenderError::sdl("acquire a command buffer", e))
    }

    /// Submits a frame, then waits for the one before it, as a swapchain would. Without that, the
    /// buffers that frames cycle through would pile up.
    pub fn submit(&mut self, commands: CommandBuffer) -> Result<(), RenderError> {
        let fence = commands.submit_and_acquire_fence(&self.device);
        let fence = fence.map_err(|error| RenderError::sdl("submit a command buffer", error))?;
        let waited = self.wait();
        self.last = Some(fence);
        waited
    }

    /// Waits for every submitted frame.
    pub fn wait(&mut self) -> Result<(), RenderError> {
        let Some(fence) = self.last.take() else { return Ok(()) };
        self.device
            .wait_fences(true, &[fence])
            .map_err(|error| RenderError::sdl("wait for the GPU", error))
    }
}

/// A fence must not be released before it is reached.
impl Drop for Headless {
    fn drop(&mut self) {
        _ = self.wait();
    }
}

impl std::fmt::Debug for Headless {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Headless").field(&self.adapter()).finish()
    }
}
