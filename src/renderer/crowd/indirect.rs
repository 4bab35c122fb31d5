//! The buffer of indirect commands that all of a crowd's draws come from.

use super::plan::Plan;
use crate::renderer::RenderError;
use crate::renderer::memory::{Outbox, Scratch};
use crate::renderer::sdl::{Buffer, CopyPass, Gpu};

/// As SDL reads one: indices, instances, first index, base vertex and first instance.
pub(super) type DrawCommand = [u32; 5];

/// The GPU writes the opaque draws, and the CPU's blended ones follow. Nobody can tell whether the host
/// has cancelled that work, so the buffer is zeroed first, and a draw after a cancel draws nothing.
pub(super) struct Indirect {
    pub blended: Outbox,
    /// This frame's, then the last one's, whose draws may be yet to be submitted.
    buffers: [Scratch; 2],
    zeros: Outbox,
}

impl Indirect {
    pub fn new() -> Self {
        let buffer =
            || Scratch::new(c"throng indirect draws", Buffer::COMPUTE_WRITES | Buffer::INDIRECT);
        Self { blended: Outbox::default(), buffers: [buffer(), buffer()], zeros: Outbox::default() }
    }

    /// Makes room for `draws` empty ones, on a command buffer of its own.
    pub fn begin(&mut self, gpu: &Gpu, draws: u32) -> Result<(), RenderError> {
        let bytes = Plan::command_offset(draws);
        self.buffers.reverse();
        self.buffers.iter_mut().try_for_each(|buffer| buffer.reserve(gpu, bytes).map(drop))?;
        self.zeros.write(gpu, bytes, |out: &mut [u8]| out.fill(0))?;
        let commands = gpu.commands()?;
        commands.copy(|pass| self.zeros.send(pass, self.buffer(), 0, false))?;
        commands.submit()
    }

    pub fn upload_blended(&self, pass: CopyPass, plan: &Plan) {
        self.blended.send(pass, self.buffer(), Plan::command_offset(plan.draws()), false);
    }

    pub fn buffer(&self) -> &Buffer {
        self.buffers[0].buffer()
    }
}
