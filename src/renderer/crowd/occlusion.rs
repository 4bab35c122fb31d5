//! The depth of the host's world, and the pyramid made from it. See `shaders/include/pyramid.glsl`.

use sdl3::gpu::{SampleCount, Texture, TextureFormat};
use sdl3_sys::gpu::SDL_GPUTexture;

use super::MAX_VIEWS;
use crate::animation::View;
use crate::animation::view::Frustum;
use crate::renderer::memory::Scratch;
use crate::renderer::sdl::{
    Bindings, Buffer, Commands, ComputePipeline, Gpu, Groups, HostTexture, Sampler,
};
use crate::renderer::shaders::constants::{PYRAMID_LEVELS, TILE_SIDE};
use crate::renderer::shaders::{self, shader_struct};
use crate::renderer::{RenderError, Targets};

/// The depth of the host's world in one view, for [`Prepare::occluders`](crate::Prepare::occluders).
///
/// Draw the world's depth before `prepare`, with that view's own matrices. Which way depth runs is read
/// from the view, so reversed depth needs nothing more. On a device with no window, submit that pass
/// first: there SDL may move a texture whenever throng submits work of its own.
#[derive(Clone)]
pub struct Occluders {
    texture: HostTexture,
    size: [u32; 2],
    /// Depths that are closer than this may be stored alike.
    depth_step: f32,
}

impl Occluders {
    /// `depth` is the depth texture of a pass with `targets`. It must have the sampler usage, which
    /// neither throng nor SDL can check.
    ///
    /// SDL cannot read multisampled depth, so that is refused. A multisampled view takes the depth of
    /// a pre-pass with one sample, and then loses whoever shows only through gaps narrower than a pixel.
    pub fn new(depth: &Texture<'static>, targets: &Targets) -> Result<Self, RenderError> {
        Self::of(HostTexture::new(depth), [depth.width(), depth.height()], targets)
    }

    /// [`new`](Self::new), for a raw texture of `size` pixels.
    ///
    /// # Safety
    /// The texture is on the crowd's device, and outlives every `prepare` that is given this.
    pub unsafe fn from_raw(
        depth: *mut SDL_GPUTexture,
        size: [u32; 2],
        targets: &Targets,
    ) -> Result<Self, RenderError> {
        // SAFETY: the caller's promise.
        Self::of(unsafe { HostTexture::from_raw(depth) }?, size, targets)
    }

    fn of(texture: HostTexture, size: [u32; 2], targets: &Targets) -> Result<Self, RenderError> {
        let refuse = |cause: &str| Err(RenderError::Targets(format!("occluders {cause}")));
        match targets.depth {
            _ if targets.samples != SampleCount::NoMultiSampling => {
                refuse("cannot be multisampled depth; draw them in a pre-pass with one sample")
            }
            _ if size.contains(&0) => refuse("have no pixels"),
            None => refuse("need a depth target"),
            Some(TextureFormat::D16Unorm) => Ok(Self { texture, size, depth_step: 1.0 / 65535.0 }),
            Some(TextureFormat::D24Unorm | TextureFormat::D24UnormS8Uint) => {
                Ok(Self { texture, size, depth_step: f32::EPSILON })
            }
            Some(_) => Ok(Self { texture, size, depth_step: 0.0 }),
        }
    }

    pub(super) fn check(&self, view: &View) -> Result<(), RenderError> {
        let [[width, height], [view_width, view_height]] = [self.size, view.size];
        if self.size == view.size {
            return Ok(());
        }
        Err(RenderError::Targets(format!(
            "occluders of {width}x{height} pixels do not fit a view of {view_width}x{view_height}"
        )))
    }

    /// The size of the texture, and then of each level of its pyramid.
    fn sizes(&self) -> [[u32; 2]; 1 + PYRAMID_LEVELS as usize] {
        std::array::from_fn(|level| {
            self.size.map(|side| side.div_ceil(TILE_SIDE.pow(level as u32)))
        })
    }
}

impl std::fmt::Debug for Occluders {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Occluders").field("size", &self.size).finish_non_exhaustive()
    }
}

shader_struct!(Reduction { width: u32, height: u32, from: u32, to: u32, away: f32 });

/// Those of all views, one after another.
pub(super) struct Pyramids {
    from_depth: ComputePipeline,
    from_tiles: ComputePipeline,
    sampler: Sampler,
    tiles: Scratch,
}

impl Pyramids {
    pub fn new(gpu: &Gpu) -> Result<Self, RenderError> {
        Ok(Self {
            from_depth: ComputePipeline::new(gpu, &shaders::REDUCE_DEPTH)?,
            from_tiles: ComputePipeline::new(gpu, &shaders::REDUCE)?,
            sampler: Sampler::point(gpu)?,
            // On Vulkan, SDL makes only draws wait for a depth pass. Writing a buffer that draws may read
            // waits for draws in turn.
            tiles: Scratch::new(
                c"throng pyramids",
                Buffer::COMPUTE_READS | Buffer::COMPUTE_WRITES | Buffer::DRAW_READS,
            ),
        })
    }

    /// Makes one for each view that has occluders, and tells its frustum where that is.
    pub fn record(
        &mut self,
        gpu: &Gpu,
        on: Commands,
        occluders: &[Option<&Occluders>; MAX_VIEWS],
        frustums: &mut [Frustum; MAX_VIEWS],
    ) -> Result<&Buffer, RenderError> {
        let levels = occluders.iter().flatten().flat_map(|own| own.sizes().into_iter().skip(1));
        let tiles: usize = levels.map(|[width, height]| width as usize * height as usize).sum();
        let tiles = self.tiles.reserve(gpu, tiles * size_of::<f32>())?;
        let (mut from, mut to) = (0, 0);
        for (occluders, frustum) in occluders.iter().zip(frustums) {
            let Some(occluders) = occluders else { continue };
            occluders.texture.claim(gpu)?;
            (frustum.pyramid, frustum.depth_step) = (to, occluders.depth_step);
            let mut sampled = Some(self.sampler.with_host(&occluders.texture));
            for &[[width, height], [across, down]] in occluders.sizes().array_windows() {
                on.compute_uniform(0, &Reduction { width, height, from, to, away: frustum.away });
                let pipeline = if sampled.is_some() { &self.from_depth } else { &self.from_tiles };
                let bindings =
                    Bindings { sampled: sampled.take(), write: &[tiles], ..Bindings::default() };
                let groups = Groups::covering(across as usize, down);
                on.compute(c"throng: reduce depth", pipeline, bindings, groups)?;
                (from, to) = (to, to + across * down);
            }
        }
        Ok(tiles)
    }
}
