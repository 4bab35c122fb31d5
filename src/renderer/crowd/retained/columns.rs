//! The buffers that hold a population's members, and the passes that patch them.

use super::records::{Changes, Column};
use crate::parallel;
use crate::renderer::RenderError;
use crate::renderer::memory::{Stream, grow};
use crate::renderer::sdl::{Bindings, Buffer, ComputePipeline, Gpu, Groups};
use crate::renderer::shaders::{self, shader_struct};

shader_struct!(Patch { first: u32, count: u32, words: u32 });

pub(super) struct Columns {
    /// Each reaches as far as the last slot that has had anything in it.
    pub buffers: [Buffer; Column::ALL.len()],
    changes: Stream,
    patch: ComputePipeline,
}

fn column_buffer(gpu: &Gpu, bytes: usize) -> Result<Buffer, RenderError> {
    Buffer::new(gpu, c"throng population", Buffer::COMPUTE_READS | Buffer::COMPUTE_WRITES, bytes)
}

fn change_stream() -> Stream {
    Stream::new(c"throng population changes", Buffer::COMPUTE_READS)
}

impl Columns {
    pub fn new(gpu: &Gpu) -> Result<Self, RenderError> {
        let empty = || column_buffer(gpu, 0);
        Ok(Self {
            buffers: [empty()?, empty()?, empty()?, empty()?],
            changes: change_stream(),
            patch: ComputePipeline::new(gpu, &shaders::PATCH)?,
        })
    }

    /// Lets go of the memory that a whole population went through.
    pub fn shrink(&mut self) {
        self.changes = change_stream();
    }

    /// On a command buffer of its own, since the host may cancel the frame's. The slots are in order.
    /// Returns the bytes uploaded.
    pub fn patch(&mut self, gpu: &Gpu, tasks: &[Changes]) -> Result<u64, RenderError> {
        let parts = |column: Column| tasks.iter().map(move |task| &task.columns[column as usize]);
        let lengths = Column::ALL.map(|column| parts(column).map(Vec::len).sum::<usize>());
        self.changes.outbox.write(gpu, lengths.iter().sum(), |mut out: &mut [u32]| {
            for (column, length) in lengths.into_iter().enumerate() {
                let out = out.split_off_mut(..length).expect("counted");
                parallel::concatenate(out, tasks, &|task| &task.columns[column]);
            }
        })?;
        let commands = gpu.commands()?;
        let bytes = commands.copy(|pass| {
            for (column, buffer) in Column::ALL.into_iter().zip(&mut self.buffers) {
                let last =
                    parts(column).rev().find_map(|words| words.rchunks(1 + column.words()).next());
                let needed = last.map_or(0, |last| (last[0] as usize + 1) * column.words() * 4);
                if needed > buffer.bytes() {
                    let bytes = grow(gpu, buffer.bytes(), needed, Buffer::MAX_STORAGE);
                    let old = std::mem::replace(buffer, column_buffer(gpu, bytes)?);
                    pass.duplicate(&old, buffer, old.bytes());
                }
            }
            self.changes.upload(gpu, pass, false)
        })??;
        let mut first = 0;
        for ((column, buffer), length) in Column::ALL.into_iter().zip(&self.buffers).zip(lengths) {
            let (count, words) = (length / (1 + column.words()), column.words() as u32);
            if count > 0 {
                commands.compute_uniform(0, &Patch { first, count: count as u32, words });
                commands.compute(
                    c"throng: patch population",
                    &self.patch,
                    Bindings::buffers(&[self.changes.buffer()], &[buffer]),
                    Groups::covering(count, 1),
                )?;
            }
            first += length as u32;
        }
        commands.submit().map(|()| bytes)
    }
}
