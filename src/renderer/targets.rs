//! The formats of a render pass.

use sdl3::gpu::{SampleCount, TextureFormat};

use super::RenderError;
use super::sdl::Gpu;

/// The formats and sample count of the textures that a pass draws into.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Targets {
    pub(super) colors: Vec<TextureFormat>,
    pub(super) depth: Option<TextureFormat>,
    pub(super) samples: SampleCount,
}

impl Targets {
    /// The most colour targets that every SDL back end has.
    const MAX_COLORS: usize = 4;

    /// One colour target and a depth target.
    pub fn new(color: TextureFormat, depth: TextureFormat) -> Self {
        Self::depth_only(depth).with_color(color)
    }

    /// For a shadow map or a depth pre-pass.
    pub fn depth_only(depth: TextureFormat) -> Self {
        Self { colors: Vec::new(), depth: Some(depth), samples: SampleCount::NoMultiSampling }
    }

    /// With one more colour target, up to four, for a fragment shader of the host's to write.
    #[must_use]
    pub fn with_color(mut self, color: TextureFormat) -> Self {
        self.colors.push(color);
        self
    }

    /// Multisampled.
    #[must_use]
    pub fn with_samples(self, samples: SampleCount) -> Self {
        Self { samples, ..self }
    }

    pub(super) fn check(&self, gpu: &Gpu) -> Result<(), RenderError> {
        RenderError::within("colour targets", self.colors.len(), Self::MAX_COLORS)?;
        let colors = self.colors.iter().map(|&format| (format, "colour"));
        for (format, role) in colors.chain(self.depth.map(|format| (format, "depth"))) {
            let as_depth = role == "depth";
            if is_depth(format) != as_depth || !gpu.can_target(format, as_depth, self.samples) {
                let samples = self.samples;
                return Err(RenderError::Targets(format!(
                    "this device cannot draw {role} into {format:?} with {samples:?}"
                )));
            }
        }
        Ok(())
    }
}

impl Default for Targets {
    /// Eight-bit sRGB colour and 32-bit depth.
    fn default() -> Self {
        Self::new(TextureFormat::R8g8b8a8UnormSrgb, TextureFormat::D32Float)
    }
}

fn is_depth(format: TextureFormat) -> bool {
    use TextureFormat::*;
    matches!(format, D16Unorm | D24Unorm | D32Float | D24UnormS8Uint | D32FloatS8Uint)
}

/// Whether a format is one that is shown as sRGB but does not encode by itself, like most swapchains.
pub(super) fn needs_srgb_encoding(format: TextureFormat) -> bool {
    use TextureFormat::*;
    matches!(format, R8g8b8a8Unorm | B8g8r8a8Unorm | R10g10b10a2Unorm | B5g6r5Unorm)
}
