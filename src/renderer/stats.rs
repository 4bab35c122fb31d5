//! What a frame cost.

/// What a renderer did for its latest frame, and what it holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Bytes copied to the GPU's buffers for the frame. Installing a rig does not count.
    pub upload_bytes: u64,
    /// Draw calls recorded since then.
    pub draw_calls: u32,
    /// Characters left out because a number was not finite, or an id named nothing.
    pub invalid_characters: usize,
    /// GPU buffers held.
    pub buffers: usize,
    /// Bytes of buffers, transfer buffers and textures held, not counting the copies that SDL keeps
    /// for frames in flight.
    pub gpu_bytes: u64,
}

/// For a host with several renderers.
impl std::iter::Sum for FrameStats {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            upload_bytes: a.upload_bytes + b.upload_bytes,
            draw_calls: a.draw_calls + b.draw_calls,
            invalid_characters: a.invalid_characters + b.invalid_characters,
            buffers: a.buffers + b.buffers,
            gpu_bytes: a.gpu_bytes + b.gpu_bytes,
        })
    }
}

impl FrameStats {
    pub(super) fn with_memory(self, gpu: &super::sdl::Gpu) -> Self {
        Self { buffers: gpu.held().buffers, gpu_bytes: gpu.held().bytes, ..self }
    }
}
