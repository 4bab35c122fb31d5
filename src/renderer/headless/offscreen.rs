//! Textures to draw into and read back.

use sdl3::gpu::{
    ColorTargetInfo, CommandBuffer, DepthStencilTargetInfo, Device, LoadOp, RenderPass,
    SampleCount, StoreOp, Texture, TextureCreateInfo, TextureFormat, TextureType, TextureUsage,
};
use sdl3::pixels::Color;

use super::picture::{Layout, Picture};
use crate::renderer::sdl::system::LockedDevice;
use crate::renderer::sdl::{Gpu, HostTexture, Transfer};
use crate::renderer::{RenderError, Targets};

/// Colour and depth textures in place of a window. With depth alone, it is a shadow map.
pub struct Offscreen {
    colors: Vec<Attachment>,
    depth: Option<Texture<'static>>,
    /// Lets a shadow map or occluders made from the depth know their device.
    _claim: Option<HostTexture>,
    targets: Targets,
    size: [u32; 2],
    background: Color,
    far_depth: f32,
    device: LockedDevice,
}

struct Attachment {
    drawn: Texture<'static>,
    /// Where a multisampled one ends up.
    resolved: Option<Texture<'static>>,
}

impl Offscreen {
    const MAX_SIDE: usize = 16_384;

    /// Textures of `size` pixels, in the formats of `targets`.
    pub fn new(device: &Device, size: [u32; 2], targets: Targets) -> Result<Self, RenderError> {
        let gpu = Gpu::new(device);
        targets.check(&gpu)?;
        RenderError::within(
            "pixels along a target's side",
            size[0].max(size[1]) as usize,
            Self::MAX_SIDE,
        )?;
        if size.contains(&0) {
            return Err(RenderError::Targets(format!("{}x{} pixels are none", size[0], size[1])));
        }
        let single = SampleCount::NoMultiSampling;
        let make = |format: TextureFormat, usage: TextureUsage, samples: SampleCount| {
            let info = TextureCreateInfo::new()
                .with_type(TextureType::_2D)
                .with_format(format)
                .with_usage(if samples == single { usage | TextureUsage::SAMPLER } else { usage })
                .with_width(size[0])
                .with_height(size[1])
                .with_layer_count_or_depth(1)
                .with_num_levels(1)
                .with_sample_count(samples);
            device.create_texture(info).map_err(|error| RenderError::sdl("create a target", error))
        };
        let attachment = |&format| {
            let drawn = make(format, TextureUsage::COLOR_TARGET, targets.samples)?;
            let resolved = (targets.samples != single)
                .then(|| make(format, TextureUsage::COLOR_TARGET, single));
            Ok(Attachment { drawn, resolved: resolved.transpose()? })
        };
        let depth = targets
            .depth
            .map(|format| make(format, TextureUsage::DEPTH_STENCIL_TARGET, targets.samples))
            .transpose()?;
        let claim = depth.as_ref().map(HostTexture::new);
        claim.iter().try_for_each(|texture| texture.claim(&gpu))?;
        Ok(Self {
            colors: targets.colors.iter().map(attachment).collect::<Result<_, RenderError>>()?,
            depth,
            _claim: claim,
            targets,
            size,
            background: Color::RGBA(0, 0, 0, 0),
            far_depth: 1.0,
            device: device.into(),
        })
    }

    /// Clearing to this colour instead of transparent black. An sRGB format takes it as linear.
    #[must_use]
    pub fn with_background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// Clearing depth to 0 instead of 1.
    #[must_use]
    pub fn with_reversed_depth(self, reversed: bool) -> Self {
        Self { far_depth: if reversed { 0.0 } else { 1.0 }, ..self }
    }

    /// Width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Its formats, for a pipeline.
    pub fn targets(&self) -> &Targets {
        &self.targets
    }

    /// A colour target, resolved if it is multisampled.
    pub fn color(&self, index: usize) -> Option<&Texture<'static>> {
        self.colors.get(index).map(|color| color.resolved.as_ref().unwrap_or(&color.drawn))
    }

    /// The depth target. Unless it is multisampled, it can be sampled.
    pub fn depth(&self) -> Option<&Texture<'static>> {
        self.depth.as_ref()
    }

    /// Records a render pass that clears the targets and then runs `draw`.
    pub fn pass<R, E: From<RenderError>>(
        &mut self,
        commands: &CommandBuffer,
        draw: impl FnOnce(&RenderPass) -> Result<R, E>,
    ) -> Result<R, E> {
        let colors: Vec<_> =
            self.colors.iter().map(|color| color.cleared_to(self.background)).collect();
        let depth = self.depth.as_mut().map(|texture| {
            DepthStencilTargetInfo::new()
                .with_texture(texture)
                .with_clear_depth(self.far_depth)
                .with_load_op(LoadOp::CLEAR)
                .with_store_op(StoreOp::STORE)
                .with_stencil_load_op(LoadOp::CLEAR)
                .with_stencil_store_op(StoreOp::DONT_CARE)
        });
        let pass = self.device.begin_render_pass(commands, &colors, depth.as_ref());
        let pass = pass.map_err(|error| RenderError::sdl("begin a render pass", error))?;
        let result = draw(&pass);
        self.device.end_render_pass(pass);
        result
    }

    /// Waits for what has been submitted, and reads the first colour target.
    pub fn read(&self) -> Result<Picture, RenderError> {
        self.read_color(0)
    }

    /// [`read`](Self::read), for any colour target. It must be RGBA or BGRA in 8 bits, or RGBA in 16-bit
    /// or 32-bit floats.
    pub fn read_color(&self, index: usize) -> Result<Picture, RenderError> {
        let format = self.targets.colors.get(index);
        let Some((texture, layout)) = self.color(index).zip(format.copied().and_then(Layout::of))
        else {
            return Err(RenderError::Targets(format!(
                "colour target {index} ({format:?}) cannot be read back"
            )));
        };
        let (gpu, bytes) = (
            Gpu::new(&self.device),
            self.size[0] as usize * self.size[1] as usize * layout.pixel_bytes(),
        );
        let mut download = Transfer::for_download(&gpu, bytes)?;
        let commands = gpu.commands()?;
        commands.copy(|pass| pass.download_texture(texture, layout.pixel_bytes(), &download))?;
        commands.submit_with_fence()?.wait()?;
        Ok(Picture { size: self.size, layout, bytes: download.read(bytes, <[u8]>::to_vec)? })
    }
}

impl Attachment {
    fn cleared_to(&self, background: Color) -> ColorTargetInfo<'_> {
        let info = ColorTargetInfo::default()
            .with_texture(&self.drawn)
            .with_load_op(LoadOp::CLEAR)
            .with_clear_color(background);
        match &self.resolved {
            Some(resolved) => info.with_store_op(StoreOp::RESOLVE).with_resolve_texture(resolved),
            None => info.with_store_op(StoreOp::STORE),
        }
    }
}

impl std::fmt::Debug for Offscreen {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Offscreen")
            .field("size", &self.size)
            .field("targets", &self.targets)
            .finish()
    }
}
