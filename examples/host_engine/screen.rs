//! Where a frame ends up: a window, or a texture that is read back.

use anyhow::Result;
use image::RgbaImage;
use throng::sdl3_sys::everything::*;

use crate::device::{Commands, Device, Owned, check};

/// This frame's last target.
pub struct Screen {
    pub texture: *mut SDL_GPUTexture,
    pub size: [u32; 2],
}

pub struct Window<'d> {
    device: &'d Device,
    raw: *mut SDL_Window,
}

impl<'d> Window<'d> {
    pub fn new(device: &'d Device, size: [u32; 2]) -> Result<Self> {
        let (title, [width, height]) = (c"throng in a host engine", size.map(u32::cast_signed));
        // SAFETY: the device has started SDL's video subsystem.
        let raw = unsafe { SDL_CreateWindow(title.as_ptr(), width, height, SDL_WINDOW_RESIZABLE) };
        check(!raw.is_null())?;
        // SAFETY: the device and the window are live.
        check(unsafe { SDL_ClaimWindowForGPUDevice(device.raw(), raw) })?;
        Ok(Self { device, raw })
    }

    pub fn format(&self) -> SDL_GPUTextureFormat {
        // SAFETY: the device has claimed the window.
        unsafe { SDL_GetGPUSwapchainTextureFormat(self.device.raw(), self.raw) }
    }

    /// Until it is closed, or Escape is pressed.
    pub fn stays_open(&self) -> bool {
        let mut event = SDL_Event::default();
        // SAFETY: SDL fills the event in, and its type says which member to read.
        unsafe {
            while SDL_PollEvent(&mut event) {
                match SDL_EventType(event.r#type) {
                    SDL_EVENT_QUIT => return false,
                    SDL_EVENT_KEY_DOWN if event.key.key == SDLK_ESCAPE => return false,
                    _ => {}
                }
            }
        }
        true
    }

    /// `None` while the window is minimised.
    pub fn acquire(&self, commands: &Commands) -> Result<Option<Screen>> {
        let mut screen = Screen { texture: std::ptr::null_mut(), size: [0; 2] };
        let Screen { texture, size: [width, height] } = &mut screen;
        // SAFETY: the command buffer is open, and its device has claimed the window.
        check(unsafe {
            SDL_WaitAndAcquireGPUSwapchainTexture(commands.raw(), self.raw, texture, width, height)
        })?;
        if screen.texture.is_null() {
            std::thread::sleep(std::time::Duration::from_millis(20));
            return Ok(None);
        }
        Ok(Some(screen))
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        // SAFETY: the device has claimed the window, which is not used again.
        unsafe {
            SDL_ReleaseWindowFromGPUDevice(self.device.raw(), self.raw);
            SDL_DestroyWindow(self.raw);
        }
    }
}

pub struct Capture<'d> {
    device: &'d Device,
    texture: Owned<'d, SDL_GPUTexture>,
    size: [u32; 2],
}

impl<'d> Capture<'d> {
    pub const FORMAT: SDL_GPUTextureFormat = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM;

    pub fn new(device: &'d Device, size: [u32; 2]) -> Result<Self> {
        Ok(Self { device, texture: device.target(Self::FORMAT, size)?, size })
    }

    pub fn screen(&self) -> Screen {
        Screen { texture: self.texture.raw(), size: self.size }
    }

    /// Waits for what has been submitted.
    pub fn read(&self) -> Result<RgbaImage> {
        let (device, [w, h]) = (self.device, self.size);
        let (usage, size) = (SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, w * h * 4);
        let info = SDL_GPUTransferBufferCreateInfo { usage, size, ..Default::default() };
        let buffer =
            device.create(SDL_CreateGPUTransferBuffer, SDL_ReleaseGPUTransferBuffer, &info)?;
        let from =
            SDL_GPUTextureRegion { texture: self.texture.raw(), w, h, d: 1, ..Default::default() };
        let to = SDL_GPUTextureTransferInfo { transfer_buffer: buffer.raw(), ..Default::default() };
        device.submit(|commands| {
            // SAFETY: the command buffer is open, and the buffer has room for every pixel.
            unsafe {
                let pass = SDL_BeginGPUCopyPass(commands.raw());
                SDL_DownloadFromGPUTexture(pass, &from, &to);
                SDL_EndGPUCopyPass(pass);
            }
            Ok(())
        })?;
        let mut image = RgbaImage::new(w, h);
        // SAFETY: once the GPU is idle, the buffer holds as many bytes as the image.
        unsafe {
            check(SDL_WaitForGPUIdle(device.raw()))?;
            let pixels = SDL_MapGPUTransferBuffer(device.raw(), buffer.raw(), false);
            check(!pixels.is_null())?;
            image.copy_from_slice(std::slice::from_raw_parts(pixels.cast(), size as usize));
            SDL_UnmapGPUTransferBuffer(device.raw(), buffer.raw());
        }
        Ok(image)
    }
}
