//! A GPU buffer that rigs take ranges of and give back.

use std::ffi::CStr;
use std::ops::Range;

use bytemuck::Pod;
use sdl3_sys::gpu::SDL_GPUBufferUsageFlags as Usage;

use crate::renderer::RenderError;
use crate::renderer::memory::{grow, write_at};
use crate::renderer::sdl::{Buffer, Gpu, OwnCommands};

/// Arenas count in rows of four words.
pub(super) const ROW_BYTES: usize = 16;

pub(super) struct Arena {
    name: &'static CStr,
    /// What errors call its size.
    limit: &'static str,
    usage: Usage,
    pub max_rows: usize,
    pub buffer: Buffer,
    /// In order.
    taken: Vec<Range<usize>>,
}

impl Arena {
    pub fn new(
        gpu: &Gpu,
        name: &'static CStr,
        usage: Usage,
        (limit, max_bytes): (&'static str, usize),
    ) -> Result<Self, RenderError> {
        let buffer = Buffer::new(gpu, name, usage, 0)?;
        Ok(Self { name, limit, usage, max_rows: max_bytes / ROW_BYTES, buffer, taken: Vec::new() })
    }

    /// The first row past every range.
    pub fn top(&self) -> usize {
        self.taken.last().map_or(0, |range| range.end)
    }

    pub fn rows_taken(&self) -> usize {
        self.taken.iter().map(Range::len).sum()
    }

    /// Stores `data` in the first gap that it fits, and returns its first row.
    pub fn store<T: Pod>(
        &mut self,
        commands: &OwnCommands,
        data: &[T],
    ) -> Result<usize, RenderError> {
        let rows = size_of_val(data).div_ceil(ROW_BYTES).max(1);
        let gap_start = |at: usize| at.checked_sub(1).map_or(0, |before| self.taken[before].end);
        let fits = |&at: &usize| gap_start(at) + rows <= self.taken[at].start;
        let at = (0..self.taken.len()).find(fits).unwrap_or(self.taken.len());
        let start = gap_start(at);
        self.reserve(commands.gpu, start + rows)?;
        write_at(commands, &self.buffer, start * ROW_BYTES, data)?;
        self.taken.insert(at, start..start + rows);
        Ok(start)
    }

    pub fn release(&mut self, first_row: usize) {
        self.taken.retain(|range| range.start != first_row);
    }

    /// Grows to at least `rows`, keeping what earlier command buffers stored.
    pub fn reserve(&mut self, gpu: &Gpu, rows: usize) -> Result<(), RenderError> {
        let (bytes, max) = (rows * ROW_BYTES, self.max_rows * ROW_BYTES);
        RenderError::within(self.limit, bytes, max)?;
        if bytes > self.buffer.bytes() {
            let larger = Buffer::new(
                gpu,
                self.name,
                self.usage,
                grow(gpu, self.buffer.bytes(), bytes, max),
            )?;
            let commands = gpu.commands()?;
            commands.copy(|pass| pass.duplicate(&self.buffer, &larger, self.top() * ROW_BYTES))?;
            commands.submit()?;
            self.buffer = larger;
        }
        Ok(())
    }
}
