//! Owning types over SDL's raw GPU calls. Everything above this module is safe code.
//!
//! The `sdl3` crate's wrappers cannot be made from raw pointers and lack indirect draws and
//! downloads, so these are built on `sdl3-sys`.

mod buffer;
mod commands;
mod compute;
mod host_texture;
mod pipeline;
mod rows;
pub mod system;
mod texture;

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::rc::Rc;

use sdl3_sys::gpu::*;
use sdl3_sys::properties::*;

pub use buffer::{Buffer, Transfer};
pub use commands::{Commands, CopyPass, DebugGroup, Fence, RenderPass};
pub use compute::{Bindings, Groups};
pub use host_texture::HostTexture;
pub use pipeline::{Code, ComputePipeline, GraphicsPipeline, Raster, Resources, VertexInput};
pub use rows::Rows;
pub use texture::{Sampled, Sampler, Sampling, Texture};

use super::meter::Meter;
use super::{FrameStats, RenderError};

/// A device, alive for as long as anything made from it.
#[derive(Clone)]
pub struct Gpu(Rc<Shared>);

struct Shared {
    raw: *mut SDL_GPUDevice,
    _owner: Option<system::LockedDevice>,
    held: Cell<Held>,
    meter: Rc<Meter>,
}

/// What has been made through one [`Gpu`] and not yet released.
#[derive(Debug, Clone, Copy, Default)]
pub struct Held {
    pub buffers: usize,
    pub bytes: u64,
}

impl Gpu {
    pub fn new(device: &sdl3::gpu::Device) -> Self {
        Self::sharing(device.raw(), Some(device.into()))
    }

    /// # Safety
    /// `raw` is null, or a device that outlives the result and everything made from it.
    pub unsafe fn from_raw(raw: *mut SDL_GPUDevice) -> Result<Self, RenderError> {
        Ok(Self::sharing(given(raw, "device")?, None))
    }

    fn sharing(raw: *mut SDL_GPUDevice, owner: Option<system::LockedDevice>) -> Self {
        Self(Rc::new(Shared { raw, _owner: owner, held: Cell::default(), meter: Rc::default() }))
    }

    fn raw(&self) -> *mut SDL_GPUDevice {
        self.0.raw
    }

    pub fn is(&self, other: &Self) -> bool {
        self.raw() == other.raw()
    }

    /// The frame so far, and what is held now.
    pub fn stats(&self) -> FrameStats {
        let held = self.0.held.get();
        FrameStats { buffers: held.buffers, gpu_bytes: held.bytes, ..self.meter().stats() }
    }

    /// Each renderer makes its own `Gpu`, and so has its own meter.
    pub fn meter(&self) -> &Rc<Meter> {
        &self.0.meter
    }

    /// Takes ownership of what an SDL call has just made, or reports that the call failed.
    fn own<T>(
        &self,
        raw: *mut T,
        release: unsafe extern "C" fn(*mut SDL_GPUDevice, *mut T),
        action: &'static str,
        size: Held,
    ) -> Result<Owned<T>, RenderError> {
        check(!raw.is_null(), action)?;
        self.0.held.update(|held| Held {
            buffers: held.buffers + size.buffers,
            bytes: held.bytes + size.bytes,
        });
        Ok(Owned { gpu: self.clone(), raw, release, size })
    }
}

/// An SDL object, released on drop. SDL keeps it until the GPU has finished with it.
struct Owned<T> {
    gpu: Gpu,
    raw: *mut T,
    release: unsafe extern "C" fn(*mut SDL_GPUDevice, *mut T),
    size: Held,
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the object came from this live device, and is released only here.
        unsafe { (self.release)(self.gpu.raw(), self.raw) };
        self.gpu.0.held.update(|held| Held {
            buffers: held.buffers - self.size.buffers,
            bytes: held.bytes - self.size.bytes,
        });
    }
}

/// Runs `create` with properties that give its result a name, for tools such as RenderDoc.
fn named<R>(key: *const c_char, name: &CStr, create: impl FnOnce(SDL_PropertiesID) -> R) -> R {
    // SAFETY: `key` is one of SDL's constants, and SDL copies both strings.
    let properties = unsafe {
        let properties = SDL_CreateProperties();
        SDL_SetStringProperty(properties, key, name.as_ptr());
        properties
    };
    let made = create(properties);
    // SAFETY: they were made above, and SDL has taken what it needs of them.
    unsafe { SDL_DestroyProperties(properties) };
    made
}

/// Turns SDL's report of failure into an error with its message.
fn check(succeeded: bool, action: &'static str) -> Result<(), RenderError> {
    if succeeded { Ok(()) } else { Err(RenderError::sdl(action, sdl3::get_error())) }
}

/// Refuses a null pointer from the host.
fn given<T>(raw: *mut T, what: &'static str) -> Result<*mut T, RenderError> {
    if raw.is_null() { Err(RenderError::NullPointer(what)) } else { Ok(raw) }
}
