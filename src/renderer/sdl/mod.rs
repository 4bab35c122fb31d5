//! Owning types over SDL's raw GPU calls. Everything above this module is safe code.
//!
//! The `sdl3` crate's wrappers cannot be made from raw pointers and lack indirect draws and
//! downloads, so these are built on `sdl3-sys`.

mod buffer;
mod commands;
mod pipeline;
pub mod system;
mod texture;

use std::cell::Cell;
use std::rc::Rc;

use sdl3_sys::gpu::*;

pub use buffer::{Buffer, Transfer};
pub use commands::{Commands, CopyPass, Fence, Groups, OwnCommands, RenderPass};
pub use pipeline::{Code, ComputePipeline, GraphicsPipeline, Raster, Resources, VertexInput};
pub use texture::{HostTexture, Sampled, Sampler, Texture};

use super::RenderError;

/// A device, alive for as long as anything made from it.
#[derive(Clone)]
pub struct Gpu(Rc<Shared>);

struct Shared {
    raw: *mut SDL_GPUDevice,
    _owner: Option<sdl3::gpu::Device>,
    held: Cell<Held>,
}

/// What has been made through one [`Gpu`] and not yet released.
#[derive(Debug, Clone, Copy, Default)]
pub struct Held {
    pub buffers: usize,
    pub bytes: u64,
}

impl Gpu {
    pub fn new(device: &sdl3::gpu::Device) -> Self {
        Self(Rc::new(Shared {
            raw: device.raw(),
            _owner: Some(device.clone()),
            held: Cell::default(),
        }))
    }

    /// # Safety
    /// `raw` is null, or a device that outlives the result and everything made from it.
    pub unsafe fn from_raw(raw: *mut SDL_GPUDevice) -> Result<Self, RenderError> {
        let raw = given(raw, "device")?;
        Ok(Self(Rc::new(Shared { raw, _owner: None, held: Cell::default() })))
    }

    fn raw(&self) -> *mut SDL_GPUDevice {
        self.0.raw
    }

    pub fn is(&self, other: &Self) -> bool {
        self.raw() == other.raw()
    }

    pub fn held(&self) -> Held {
        self.0.held.get()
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

/// Turns SDL's report of failure into an error with its message.
fn check(succeeded: bool, action: &'static str) -> Result<(), RenderError> {
    if succeeded { Ok(()) } else { Err(RenderError::sdl(action, sdl3::get_error())) }
}

/// Refuses a null pointer from the host.
fn given<T>(raw: *mut T, what: &'static str) -> Result<*mut T, RenderError> {
    if raw.is_null() { Err(RenderError::NullPointer(what)) } else { Ok(raw) }
}
