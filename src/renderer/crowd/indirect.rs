//! The buffer of indirect commands that all of a crowd's draws come from.

use super::plan::Plan;
use crate::renderer::RenderError;
use crate::renderer::memory::{Outbox, Scratch};
use crate::renderer::sdl::{Buffer, Commands, CopyPass, Gpu, Transfer};

/// As SDL reads one: indices, instances, first index, base vertex and first instance.
pub(super) type DrawCommand = [u32; 5];

/// The GPU writes the opaque draws, and the CPU's blended ones follow. Nobody can tell whether the host
/// has cancelled that work, so the buffer is zeroed first, and a draw after a cancel draws nothing.
pub(super) struct Indirect {
    pub blended: Outbox,
    /// This frame's, then the last one's, whose draws may be yet to be submitted.
    buffers: [Scratch; 2],
    zeros: Option<Buffer>,
}

impl Indirect {
    pub fn new() -> Self {
        let buffer =
            || Scratch::new(c"throng indirect draws", Buffer::COMPUTE_WRITES | Buffer::INDIRECT);
        Self { blended: Outbox::default(), buffers: [buffer(), buffer()], zeros: None }
    }

    /// Makes room for `draws` empty ones, on a command buffer of its own.
    pub fn begin(&mut self, gpu: &Gpu, draws: u32) -> Result<(), RenderError> {
        let bytes = Plan::command_offset(draws);
        self.buffers.reverse();
        self.buffers.iter_mut().try_for_each(|buffer| buffer.reserve(gpu, bytes).map(drop))?;
        let (commands, capacity) = (gpu.commands()?, self.buffer().bytes());
        let zeros = match self.zeros.take() {
            Some(enough) if enough.bytes() >= bytes => enough,
            _ => zeros(gpu, *commands, capacity)?,
        };
        commands.copy(|pass| pass.duplicate(&zeros, self.buffer(), bytes))?;
        commands.submit()?;
        self.zeros = Some(zeros);
        Ok(())
    }

    pub fn upload_blended(&self, pass: CopyPass, plan: &Plan) {
        self.blended.send(pass, self.buffer(), Plan::command_offset(plan.draws()), false);
    }

    pub fn buffer(&self) -> &Buffer {
        self.buffers[0].buffer()
    }
}

fn zeros(gpu: &Gpu, on: Commands, bytes: usize) -> Result<Buffer, RenderError> {
    let buffer = Buffer::new(gpu, c"throng zeros", Buffer::COMPUTE_READS, bytes)?;
    let mut transfer = Transfer::for_upload(gpu, bytes)?;
    transfer.write(bytes, |out: &mut [u8]| out.fill(0))?;
    on.copy(|pass| pass.upload(&transfer, 0..bytes, &buffer, 0, false))?;
    Ok(buffer)
}
