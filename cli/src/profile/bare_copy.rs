//! The yardstick for an upload: a `memcpy` into a transfer buffer, and the GPU's copy out of it.

use std::time::{Duration, Instant};

use anyhow::Result;
use throng::Headless;
use throng::sdl3;
use throng::sdl3::gpu::{
    Buffer, BufferRegion, BufferUsageFlags, Device, TransferBuffer, TransferBufferLocation,
    TransferBufferUsage,
};

/// The largest storage buffer that every device takes.
const PAGE_BYTES: usize = 128 << 20;

pub struct BareCopy {
    source: Vec<u8>,
    pages: Vec<(TransferBuffer, Buffer)>,
}

impl BareCopy {
    pub fn new(device: &Device, bytes: usize) -> Result<Self, sdl3::Error> {
        let source = vec![0; bytes];
        let page = |part: &[u8]| {
            let size = part.len() as u32;
            let transfer = device.create_transfer_buffer().with_usage(TransferBufferUsage::UPLOAD);
            let buffer = device.create_buffer().with_usage(BufferUsageFlags::GRAPHICS_STORAGE_READ);
            Ok((transfer.with_size(size).build()?, buffer.with_size(size).build()?))
        };
        Ok(Self { pages: source.chunks(PAGE_BYTES).map(page).collect::<Result<_, _>>()?, source })
    }

    /// From mapping to the fence.
    pub fn time(&mut self, gpu: &mut Headless) -> Result<Duration> {
        // Just written, and so as warm in the cache as a frame is.
        self.source.iter_mut().for_each(|byte| *byte = byte.wrapping_add(1));
        let (device, commands) = (gpu.device(), gpu.begin()?);
        let start = Instant::now();
        let pass = device.begin_copy_pass(&commands)?;
        for (part, (transfer, buffer)) in self.source.chunks(PAGE_BYTES).zip(&self.pages) {
            let mut mapped = transfer.map::<u8>(device, true);
            mapped.mem_mut().copy_from_slice(part);
            mapped.unmap();
            let from = TransferBufferLocation::new().with_transfer_buffer(transfer);
            let to = BufferRegion::new().with_buffer(buffer).with_size(part.len() as u32);
            pass.upload_to_gpu_buffer(from, to, true);
        }
        device.end_copy_pass(pass);
        gpu.submit(commands)?;
        gpu.wait()?;
        Ok(start.elapsed())
    }
}
