//! Views

use throng::sdl3_sys::gpu::{SDL_GPUTexture, SDL_GPUTextureFormat};
use throng::{Occluders, Targets, View};

use crate::error::Result;
use crate::ffi::*;
use crate::library::throng_mat4;
use crate::pipeline::{depth_format, sample_count};
use crate::result::throng_result::*;

pub const THRONG_MAX_VIEWS: usize = 16;

const _: () = assert!(THRONG_MAX_VIEWS == throng::MAX_VIEWS);

/// A camera or a light. It looks down its own -Z, and depth runs from 0 to 1 with Y up, as SDL's does.
/// Reversed, infinite and orthographic projections all work.
#[repr(C)]
pub struct throng_view {
    /// From the world to the eye, and from there to clip space.
    pub view: throng_mat4,
    pub projection: throng_mat4,
    /// The same a frame ago, for motion vectors. By default the camera has not moved.
    pub previous_view: throng_mat4,
    pub previous_projection: throng_mat4,
    /// The viewport's, in pixels.
    pub width: u32,
    pub height: u32,
    /// 1, 2, 4 or 8 a pixel. Given it, a crowd leaves out the characters that fall between the samples,
    /// which changes no pixel and spares most of a far crowd.
    pub samples: u32,
    /// Whom it sees; see `hidden_from`. Default 0xffff.
    pub mask: u16,
    /// Clamps depth, so that characters between a light and its near plane still cast shadows.
    pub depth_clamp: bool,
    /// This frame's depth of your world, drawn from this view before the crowd is prepared. Those whom
    /// it hides are neither posed nor drawn here. It has the view's size, one sample and the sampler
    /// usage. On a device with no window, submit its pass first. May be null.
    pub occluders: *mut SDL_GPUTexture,
    /// Default SDL_GPU_TEXTUREFORMAT_D32_FLOAT.
    pub occluder_format: SDL_GPUTextureFormat,
    pub reserved: [u64; 4],
}
growable!(throng_view);

impl throng_view {
    pub(crate) fn to_rust(&self) -> Result<View> {
        let size = [self.checked()?.width, self.height];
        if size.contains(&0) || [self.view, self.projection].contains(&throng_mat4::default()) {
            let why = "a throng_view needs `view`, `projection`, `width` and `height`";
            return Err(THRONG_ERROR_ARGUMENT.because(why));
        }
        let matrices = [self.view, self.projection, self.previous_view, self.previous_projection];
        finite("throng_view", matrices.iter().flat_map(|matrix| matrix.m))?;
        let mut view = View::new(self.view.to_glam(), self.projection.to_glam(), size)
            .with_mask(or_default(self.mask, u16::MAX))
            .with_depth_clamp(self.depth_clamp);
        if self.samples != 0 {
            sample_count(self.samples)?;
            view = view.with_samples(self.samples);
        }
        if [self.previous_view, self.previous_projection] != [throng_mat4::default(); 2] {
            let previous_view = or_default(self.previous_view, self.view).to_glam();
            let projection = or_default(self.previous_projection, self.projection).to_glam();
            view = view.with_previous(&View::new(previous_view, projection, size));
        }
        Ok(view)
    }

    /// # Safety
    /// Its texture is as the header says, and outlives the result.
    pub(crate) unsafe fn occluders(&self) -> Result<Option<Occluders>> {
        if self.occluders.is_null() {
            return Ok(None);
        }
        let targets = Targets::depth_only(depth_format(self.occluder_format)?);
        // SAFETY: the caller's promise.
        Ok(Some(unsafe {
            Occluders::from_raw(self.occluders, [self.width, self.height], &targets)
        }?))
    }
}
