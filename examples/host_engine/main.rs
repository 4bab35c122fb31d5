//! An engine with its own raw SDL device, shadow map, HDR pass, geometry and tone mapping, and a crowd
//! drawn into it through raw pointers. All that concerns throng is in `characters.rs`.
//!
//! ```sh
//! cargo run --release --features sdl-static --example host_engine            # in a window
//! cargo run --release --features sdl-static --example host_engine frame.png  # one frame, no display
//! ```

mod characters;
mod device;
mod engine;
mod screen;

use std::time::Instant;

use anyhow::Result;
use image::RgbaImage;

use device::Device;
use engine::Engine;
use screen::{Capture, Window};

const SIZE: [u32; 2] = [1280, 720];

fn main() -> Result<()> {
    match std::env::args_os().nth(1) {
        Some(path) => Ok(one_frame(SIZE)?.save(path)?),
        None => run_in_window(),
    }
}

fn run_in_window() -> Result<()> {
    let device = Device::new(None)?;
    let window = Window::new(&device, SIZE)?;
    let mut engine = Engine::new(&device, window.format())?;
    let start = Instant::now();
    while window.stays_open() {
        device.submit(|commands| match window.acquire(commands)? {
            Some(screen) => engine.render(commands, screen, start.elapsed().as_secs_f64()),
            None => Ok(()),
        })?;
    }
    Ok(())
}

fn one_frame(size: [u32; 2]) -> Result<RgbaImage> {
    // Metal comes only with the system's own video driver.
    let device = Device::new(cfg!(not(target_vendor = "apple")).then_some(c"offscreen"))?;
    let capture = Capture::new(&device, size)?;
    let mut engine = Engine::new(&device, Capture::FORMAT)?;
    device.submit(|commands| engine.render(commands, capture.screen(), 0.0))?;
    capture.read()
}

#[test]
fn a_frame_has_both_teams_the_engines_lamps_and_silhouettes() {
    let picture = one_frame([320, 180]).unwrap();
    let count = |is: fn([i32; 3]) -> bool| {
        picture.pixels().filter(|pixel| is([0, 1, 2].map(|channel| pixel[channel].into()))).count()
    };
    let red = count(|[r, g, b]| r > g + 50 && r > b + 50);
    let blue = count(|[r, g, b]| b > r + 60 && b > g + 30);
    // Only light far above 1 comes out this bright.
    let lamps = count(|[r, g, _]| r > 250 && g > 245);
    let silhouettes = count(|[r, g, b]| g > r + 30 && g > b + 30);
    let counts = [red, blue, lamps, silhouettes];
    assert!(counts.iter().all(|&pixels| pixels > 40), "{counts:?}");
}
