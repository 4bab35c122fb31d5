//! Buffers that grow with the frames.

use std::ffi::CStr;

use bytemuck::Pod;
use sdl3_sys::gpu::SDL_GPUBufferUsageFlags as Usage;

use super::RenderError;
use super::meter::Work;
use super::sdl::{Buffer, CopyPass, Gpu, Rows, Transfer};

/// Counts a growth, and gives the new size: half as much again as `old`, so that a growing crowd
/// reallocates only now and then.
pub(super) fn grow(gpu: &Gpu, old: usize, needed: usize, max: usize) -> usize {
    gpu.meter().count(|stats| stats.buffer_growths += 1);
    (old + old / 2).min(max).max(needed)
}

/// A buffer whose contents last one frame.
pub(super) struct Scratch {
    name: &'static CStr,
    usage: Usage,
    buffer: Option<Buffer>,
}

impl Scratch {
    pub const fn new(name: &'static CStr, usage: Usage) -> Self {
        Self { name, usage, buffer: None }
    }

    pub fn reserve(&mut self, gpu: &Gpu, bytes: usize) -> Result<&Buffer, RenderError> {
        let old = self.buffer.as_ref().map(Buffer::bytes);
        if old.is_none_or(|old| old < bytes) {
            let size = grow(gpu, old.unwrap_or(0), bytes, Buffer::MAX_STORAGE);
            self.buffer = Some(Buffer::new(gpu, self.name, self.usage, size)?);
        }
        Ok(self.buffer())
    }

    /// # Panics
    /// If nothing was ever reserved.
    pub fn buffer(&self) -> &Buffer {
        self.buffer.as_ref().expect("reserved before use")
    }
}

/// [`Rows`] whose contents last one frame.
pub(super) struct ScratchRows {
    name: &'static CStr,
    rows: Option<Rows>,
}

impl ScratchRows {
    pub const fn new(name: &'static CStr) -> Self {
        Self { name, rows: None }
    }

    /// Keeps no spare room past `budget`.
    pub fn reserve(
        &mut self,
        gpu: &Gpu,
        count: usize,
        budget: usize,
    ) -> Result<&Rows, RenderError> {
        let old = self.rows.as_ref().map(Rows::capacity);
        if old.is_none_or(|old| old < count) {
            self.rows =
                Some(Rows::new(gpu, self.name, grow(gpu, old.unwrap_or(0), count, budget))?);
        }
        Ok(self.rows())
    }

    /// # Panics
    /// If nothing was ever reserved.
    pub fn rows(&self) -> &Rows {
        self.rows.as_ref().expect("reserved before use")
    }
}

/// A transfer buffer that is rewritten each frame.
#[derive(Default)]
pub(super) struct Outbox {
    transfer: Option<Transfer>,
    bytes: usize,
}

impl Outbox {
    /// Lends out mapped memory for `count` items, all of which `fill` must write. Its time counts as
    /// packing, unless it starts a timer of its own.
    pub fn write<T: Pod, R>(
        &mut self,
        gpu: &Gpu,
        count: usize,
        fill: impl FnOnce(&mut [T]) -> R,
    ) -> Result<R, RenderError> {
        let bytes = count * size_of::<T>();
        self.bytes = 0;
        if bytes == 0 {
            return Ok(fill(&mut []));
        }
        let _timer = gpu.meter().time(Work::Map);
        let transfer = match self.transfer.take() {
            Some(roomy) if roomy.bytes() >= bytes => roomy,
            small => {
                let size =
                    grow(gpu, small.map_or(0, |old| old.bytes()), bytes, Buffer::MAX_STORAGE);
                Transfer::for_upload(gpu, size)?
            }
        };
        let result = self.transfer.insert(transfer).write(count, |mapped| {
            let _timer = gpu.meter().time(Work::Pack);
            fill(mapped)
        })?;
        self.bytes = bytes;
        Ok(result)
    }

    pub fn copy_from<T: Pod>(&mut self, gpu: &Gpu, data: &[T]) -> Result<(), RenderError> {
        self.write(gpu, data.len(), |mapped| mapped.copy_from_slice(data))
    }

    /// Records the copy of what was last written, and returns its size.
    pub fn send(&self, pass: CopyPass, to: &Buffer, offset: usize, cycle: bool) -> u64 {
        if let Some(transfer) = &self.transfer {
            pass.upload(transfer, 0..self.bytes, to, offset, cycle);
        }
        self.bytes as u64
    }

    /// [`send`](Self::send), in equal parts that start `stride` bytes apart.
    pub fn send_apart(&self, pass: CopyPass, to: &Buffer, parts: usize, stride: usize) -> u64 {
        let each = self.bytes / parts;
        for (part, transfer) in (0..parts).zip(self.transfer.iter().cycle()) {
            pass.upload(transfer, part * each..(part + 1) * each, to, part * stride, false);
        }
        self.bytes as u64
    }

    /// [`send`](Self::send), to rows from the start of a line.
    pub fn send_rows(&self, pass: CopyPass, to: &Rows, first: usize) -> u64 {
        if let Some(transfer) = self.transfer.as_ref().filter(|_| self.bytes > 0) {
            pass.upload_rows(transfer, self.bytes / Rows::ROW_BYTES, to, first);
        }
        self.bytes as u64
    }
}

/// A buffer that the CPU refills each frame.
pub(super) struct Stream {
    pub outbox: Outbox,
    pub on_gpu: Scratch,
}

impl Stream {
    pub fn new(name: &'static CStr, usage: Usage) -> Self {
        Self { outbox: Outbox::default(), on_gpu: Scratch::new(name, usage) }
    }

    /// Records the upload of what is in the outbox, and returns its size.
    pub fn upload(&mut self, gpu: &Gpu, pass: CopyPass, cycle: bool) -> Result<u64, RenderError> {
        Ok(self.outbox.send(pass, self.on_gpu.reserve(gpu, self.outbox.bytes)?, 0, cycle))
    }

    pub fn buffer(&self) -> &Buffer {
        self.on_gpu.buffer()
    }
}
