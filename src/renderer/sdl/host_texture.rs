//! Textures of the host's that throng samples.

use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};

use sdl3::gpu::Texture;
use sdl3_sys::gpu::SDL_GPUTexture;

use super::{Gpu, given};
use crate::renderer::RenderError;

#[derive(Clone)]
pub struct HostTexture {
    raw: *mut SDL_GPUTexture,
    /// `None` for a raw one, which the host answers for.
    shared: Option<Rc<Shared>>,
}

/// SDL does not say which device a texture is on, so it is taken to be the first that claims it.
struct Shared {
    texture: Texture<'static>,
    device: OnceCell<Gpu>,
}

thread_local! {
    /// So that a claim holds for every handle to a texture. Textures cannot leave their thread.
    static IN_USE: RefCell<Vec<Weak<Shared>>> = const { RefCell::new(Vec::new()) };
}

impl HostTexture {
    pub fn new(texture: &Texture<'static>) -> Self {
        let raw = texture.raw();
        let shared = IN_USE.with_borrow_mut(|all| {
            all.retain(|shared| shared.strong_count() > 0);
            let known = all.iter().filter_map(Weak::upgrade).find(|it| it.texture.raw() == raw);
            known.unwrap_or_else(|| {
                let new = Rc::new(Shared { texture: texture.clone(), device: OnceCell::new() });
                all.push(Rc::downgrade(&new));
                new
            })
        });
        Self { raw, shared: Some(shared) }
    }

    /// # Safety
    /// `raw` is null, or a texture that outlives the result and its clones.
    pub unsafe fn from_raw(raw: *mut SDL_GPUTexture) -> Result<Self, RenderError> {
        Ok(Self { raw: given(raw, "texture")?, shared: None })
    }

    /// Keeps `gpu` alive for it, unless another device has claimed it.
    pub fn claim(&self, gpu: &Gpu) -> Result<(), RenderError> {
        let device = self.shared.as_ref().map(|it| it.device.get_or_init(|| gpu.clone()));
        device.is_none_or(|device| device.is(gpu)).then_some(()).ok_or(RenderError::OtherDevice)
    }

    pub(super) fn raw(&self) -> *mut SDL_GPUTexture {
        self.raw
    }
}
