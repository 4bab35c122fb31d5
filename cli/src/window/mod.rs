//! A window onto a crowd, and what the viewers share: a sunlit ground and an overlay.

mod backdrop;
mod frame_times;
mod outdoors;
mod overlay;
mod panel;
mod pipeline;
mod readings;
mod steering;

use std::time::Duration;

use anyhow::{Context, Result};
use throng::Headless;
use throng::sdl3::event::Event;
use throng::sdl3::gpu::{BlitInfo, CommandBuffer, Device, LoadOp, Texture};
use throng::sdl3::{self, EventPump};
use throng::sdl3_sys::gpu::SDL_ReleaseWindowFromGPUDevice;

pub use outdoors::{Outdoors, Quality};
pub use panel::{Corner, Panel};
pub use readings::Readings;
pub use steering::steer;

/// A resizable window, and the device that draws into it.
pub struct Window {
    /// Opens the device, and paces frames even while there is no swapchain to.
    gpu: Headless,
    /// The same device. This handle keeps SDL's video subsystem alive.
    device: Device,
    window: sdl3::video::Window,
    events: EventPump,
}

impl Window {
    /// `None` without a display. With no `size`, it takes one that the device can keep up with.
    pub fn open(title: &str, size: Option<[u32; 2]>) -> Result<Option<Self>> {
        let sdl = sdl3::init().context("cannot start SDL")?;
        let Ok(video) = sdl.video() else { return Ok(None) };
        if matches!(video.current_video_driver(), "offscreen" | "dummy") {
            return Ok(None);
        }
        let gpu = Headless::new()?;
        let [width, height] =
            size.unwrap_or(if gpu.is_software() { [960, 540] } else { [1280, 720] });
        let window = video.window(title, width, height).resizable().high_pixel_density().build();
        let window = window.context("cannot open a window")?;
        let events = sdl.event_pump()?;
        let device = gpu.device().clone().with_window(&window);
        let device = device.with_context(|| format!("{} cannot draw here", gpu.adapter()))?;
        Ok(Some(Self { gpu, device, window, events }))
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    pub fn gpu(&self) -> &Headless {
        &self.gpu
    }

    pub fn set_title(&mut self, title: &str) -> Result<()> {
        Ok(self.window.set_title(title)?)
    }

    /// Width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.window.size_in_pixels().into()
    }

    /// How many pixels one unit of the mouse's position is.
    pub fn pixel_density(&self) -> f32 {
        self.window.pixel_density()
    }

    /// The next event that is waiting. Closing the window, or Ctrl+C, gives [`Event::Quit`].
    pub fn poll(&mut self) -> Option<Event> {
        self.events.poll_event()
    }

    /// Shows the texture that `draw` fills, at the size in pixels that it is given. While the
    /// window is minimised, it rests instead.
    pub fn show(
        &mut self,
        draw: impl FnOnce(&CommandBuffer, [u32; 2]) -> Result<Texture<'static>>,
    ) -> Result<()> {
        let size = self.size();
        if self.window.is_minimized() || size.contains(&0) {
            std::thread::sleep(Duration::from_millis(50));
            return Ok(());
        }
        let mut commands = self.gpu.begin()?;
        let picture = draw(&commands, size).inspect_err(|_| commands.cancel())?;
        if let Some(screen) = commands.wait_and_acquire_swapchain_texture(&self.window)? {
            commands.blit_texture(
                BlitInfo::default()
                    .with_source_texture(&picture)
                    .with_source_region(0, 0, 0, picture.width(), picture.height())
                    .with_destination_texture(&screen)
                    .with_destination_region(0, 0, 0, screen.width(), screen.height())
                    .with_load_op(LoadOp::DONT_CARE),
            );
        }
        Ok(self.gpu.submit(commands)?)
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        // SAFETY: both are live, and the device claimed the window when it opened.
        unsafe { SDL_ReleaseWindowFromGPUDevice(self.device.raw(), self.window.raw()) }
    }
}
