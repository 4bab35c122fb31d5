//! Compute passes.

use std::ffi::CStr;

use sdl3_sys::gpu::*;

use super::{Buffer, Commands, ComputePipeline, Rows, Sampled, check};
use crate::renderer::RenderError;

/// How many work groups to run.
#[derive(Clone, Copy)]
pub enum Groups<'a> {
    Counted([u32; 2]),
    /// As the first three words of a buffer say.
    Indirect(&'a Buffer),
}

impl Groups<'_> {
    /// Enough for `threads`, in each of `lines`.
    pub fn covering(threads: usize, lines: u32) -> Self {
        Self::Counted([threads.div_ceil(ComputePipeline::GROUP) as u32, lines])
    }
}

/// What a compute shader reads and writes, each kind in the order of its bindings.
#[derive(Clone, Copy, Default)]
pub struct Bindings<'a> {
    pub sampled: Option<Sampled<'a>>,
    pub read_rows: Option<&'a Rows>,
    pub read: &'a [&'a Buffer],
    pub write_rows: &'a [&'a Rows],
    pub write: &'a [&'a Buffer],
}

impl<'a> Bindings<'a> {
    pub fn buffers(read: &'a [&'a Buffer], write: &'a [&'a Buffer]) -> Self {
        Self { read, write, ..Self::default() }
    }
}

/// SDL has eight slots for each kind.
fn slots<T, U: Default>(all: &[T], raw: impl Fn(&T) -> U) -> [U; 8] {
    std::array::from_fn(|slot| all.get(slot).map(&raw).unwrap_or_default())
}

impl Commands<'_> {
    /// Records one dispatch, in a pass of its own so that it sees what came before.
    pub fn compute(
        self,
        name: &CStr,
        pipeline: &ComputePipeline,
        Bindings { sampled, read_rows, read, write_rows, write }: Bindings,
        groups: Groups,
    ) -> Result<(), RenderError> {
        let own = &pipeline.resources;
        let counts @ [_, _, reads, row_writes, writes] = [
            own.samplers,
            own.read_textures,
            own.read_buffers,
            own.write_textures,
            own.write_buffers,
        ];
        let given = [
            sampled.iter().len(),
            read_rows.iter().len(),
            read.len(),
            write_rows.len(),
            write.len(),
        ];
        assert_eq!(given.map(|count| count as u32), counts, "bindings of {name:?}");
        let read = slots(read, |buffer| buffer.raw());
        let write_rows = slots(write_rows, |rows| SDL_GPUStorageTextureReadWriteBinding {
            texture: rows.raw(),
            ..Default::default()
        });
        let write = slots(write, |buffer| SDL_GPUStorageBufferReadWriteBinding {
            buffer: buffer.raw(),
            ..Default::default()
        });
        let _group = self.group(name);
        // SAFETY: the command buffer is open and all that is written is live.
        let pass = unsafe {
            SDL_BeginGPUComputePass(self.0, write_rows.as_ptr(), row_writes, write.as_ptr(), writes)
        };
        check(!pass.is_null(), "begin a compute pass")?;
        // SAFETY: the pass is open until the last line, and gets all that its pipeline binds.
        unsafe {
            SDL_BindGPUComputePipeline(pass, pipeline.raw());
            if let Some(sampled) = sampled {
                SDL_BindGPUComputeSamplers(pass, 0, &sampled.raw(), 1);
            }
            if let Some(rows) = read_rows {
                SDL_BindGPUComputeStorageTextures(pass, 0, &rows.raw(), 1);
            }
            SDL_BindGPUComputeStorageBuffers(pass, 0, read.as_ptr(), reads);
            match groups {
                Groups::Counted([x, y]) => SDL_DispatchGPUCompute(pass, x, y, 1),
                Groups::Indirect(buffer) => SDL_DispatchGPUComputeIndirect(pass, buffer.raw(), 0),
            }
            SDL_EndGPUComputePass(pass);
        }
        Ok(())
    }
}
