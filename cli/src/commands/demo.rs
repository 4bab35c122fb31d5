//! `throng demo`

use std::path::{Path, PathBuf};

use anyhow::Result;
use throng::glam::Vec3;
use throng::sdl3::event::Event;
use throng::sdl3::keyboard::Keycode;
use throng::{Headless, MAX_CHARACTERS, RenderError};
use throng_viewer::Orbit;

use crate::args::{self, Global, Poses, Size};
use crate::output::{check_name, grouped, print, tell, write_png};
use crate::wander::{Reloader, Wander};
use crate::window::{Corner, Outdoors, Panel, Quality, Readings, Window, steer};

const FALLBACK_PICTURE: &str = "throng-demo.png";
/// After a stall, the crowd carries on from where it was.
const LONGEST_STEP: f64 = 0.25;
/// Radians a second that the camera circles by, until it is touched.
const DRIFT: f32 = 0.03;

const KEYS: [(&str, &str); 9] = [
    ("drag", "turn"),
    ("right-drag", "move"),
    ("wheel", "zoom"),
    ("up/down", "more/fewer"),
    ("L", "levels of detail"),
    ("S", "stats"),
    ("space", "pause"),
    ("H", "hide"),
    ("esc", "quit"),
];

/// Shows a wandering crowd in a window, reloading rigs as their files change. With no display, writes
/// throng-demo.png instead.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng demo knight.glb fox.glb --characters 10000")]
pub struct Args {
    /// .glb, .gltf, .fbx or .rig files, or rig manifests, to mix [default: the built-in pedestrian]
    #[arg(value_name = "RIG")]
    rigs: Vec<PathBuf>,
    /// How many to start with [default: 100000, or fewer without a GPU or with CPU poses]
    #[arg(long, value_parser = args::characters)]
    characters: Option<usize>,
    /// Exit after this many frames.
    #[arg(long)]
    frames: Option<u64>,
    /// The size of the window or picture.
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Write a PNG picture instead of opening a window.
    #[arg(long)]
    out: Option<PathBuf>,
}

pub fn run(args: &Args, global: Global) -> Result<()> {
    let poses = global.poses;
    let options = global.load_options(poses == Poses::Gpu);
    let crowd = Wander::load(&args.rigs, throng::RigBuilder::pedestrian, &options)?;
    if let Some(path) = &args.out {
        check_name(path, "png", &args.rigs)?;
        return photograph(args, poses, crowd, path);
    }
    let Some(mut window) = Window::open("throng", args.size.map(|size| size.0))? else {
        photograph(args, poses, crowd, Path::new(FALLBACK_PICTURE))?;
        return Ok(print(format_args!(
            "There is no display, so the demo wrote {FALLBACK_PICTURE}"
        ))?);
    };
    let count = args.characters.unwrap_or_else(|| live_count(window.gpu(), poses));
    let mut demo = Demo::new(&window, poses, crowd, count)?;
    let mut frames = 0;
    while args.frames != Some(frames) && demo.take_input(&mut window) {
        demo.show(&mut window)?;
        frames += 1;
    }
    Ok(print(format_args!("{frames} frames; at the end, {}", demo.summary()))?)
}

/// A crowd that stays interactive.
fn live_count(gpu: &Headless, poses: Poses) -> usize {
    let (count, reason) = match (gpu.is_software(), poses) {
        (false, Poses::Gpu) => return 100_000,
        (false, Poses::Cpu) => (2000, "CPU poses draw everybody in full".to_owned()),
        (true, _) => (
            if poses == Poses::Gpu { 200 } else { 20 },
            format!("{} is a software adapter", gpu.adapter()),
        ),
    };
    tell(format_args!("{reason}, so the crowd starts at {count}; --characters sets its size"));
    count
}

fn photograph(args: &Args, poses: Poses, mut crowd: Wander, path: &Path) -> Result<()> {
    let mut gpu = Headless::new()?;
    crowd.resize(args.characters.unwrap_or(match (gpu.is_software(), poses) {
        (false, Poses::Gpu) => 100_000,
        (true, Poses::Gpu) => 10_000,
        (false, Poses::Cpu) => 2000,
        (true, Poses::Cpu) => 200,
    }));
    let size = args.size.map_or([1280, 720], |size| size.0);
    let mut scene = Outdoors::new(gpu.device(), poses, Quality::Fine)?;
    let camera = opening_shot(&crowd);
    write_png(path, &scene.picture(&mut gpu, (&crowd.rigs, crowd.cast()), &camera, size)?)
}

/// A small crowd is seen whole, and a large one from within, out to the horizon.
fn opening_shot(crowd: &Wander) -> Orbit {
    match crowd.radius() {
        radius @ ..25.0 => Orbit::new(Vec3::Y, 1.3 * radius + 4.0, 0.28),
        _ => Orbit::new(Vec3::Y, 13.0, 0.23),
    }
}

struct Demo {
    crowd: Wander,
    reloader: Reloader,
    /// How large the crowd was when it was last drawn.
    drawn: Option<usize>,
    scene: Outdoors,
    camera: Orbit,
    readings: Readings,
    drifting: bool,
    paused: bool,
    show_keys: bool,
}

impl Demo {
    fn new(window: &Window, poses: Poses, mut crowd: Wander, count: usize) -> Result<Self> {
        crowd.resize(count);
        Ok(Self {
            scene: Outdoors::new(window.device(), poses, Quality::live(window.gpu()))?,
            camera: opening_shot(&crowd),
            reloader: Reloader::new(&crowd)?,
            crowd,
            drawn: None,
            readings: Readings::new(window.gpu(), false),
            drifting: true,
            paused: false,
            show_keys: true,
        })
    }

    /// False once it is time to quit.
    fn take_input(&mut self, window: &mut Window) -> bool {
        while let Some(event) = window.poll() {
            self.drifting &= !steer(&mut self.camera, &event);
            let key = match event {
                Event::Quit { .. } => return false,
                Event::KeyDown { keycode: Some(key), repeat: false, .. } => key,
                _ => continue,
            };
            let count = self.crowd.count();
            match key {
                Keycode::Escape | Keycode::Q => return false,
                Keycode::Up | Keycode::Plus | Keycode::Equals | Keycode::KpPlus => {
                    self.crowd.resize((2 * count).clamp(1, MAX_CHARACTERS));
                }
                Keycode::Down | Keycode::Minus | Keycode::KpMinus => {
                    self.crowd.resize(count.div_ceil(2));
                }
                Keycode::L => self.scene.drawer.look_mut().color_by_level ^= true,
                Keycode::S => self.readings.detailed ^= true,
                Keycode::Space => self.paused ^= true,
                Keycode::H => self.show_keys ^= true,
                _ => {}
            }
        }
        true
    }

    fn show(&mut self, window: &mut Window) -> Result<()> {
        let elapsed = self.readings.times.tick().min(LONGEST_STEP);
        let seconds = if self.paused { 0.0 } else { elapsed };
        self.reloader.update(&mut self.crowd);
        self.crowd.advance(seconds);
        if self.drifting {
            self.camera.yaw += DRIFT * seconds as f32;
        }
        self.scene.panels =
            vec![self.readings.panel(self.crowd.count(), &self.scene.drawer.stats())];
        self.scene.panels.extend(self.show_keys.then(|| Panel::keys(Corner::BottomLeft, &KEYS)));
        window.set_title(&format!("throng: {}", self.summary()))?;

        let crowd = (&self.crowd.rigs, self.crowd.cast());
        let shown =
            window.show(|commands, size| self.scene.draw(commands, crowd, &self.camera, size));
        let is_too_many = |error: &anyhow::Error| {
            matches!(error.downcast_ref(), Some(RenderError::OverLimit { .. }))
        };
        match (shown, self.drawn) {
            (Err(error), Some(drawn)) if drawn < self.crowd.count() && is_too_many(&error) => {
                tell(format_args!("the crowd cannot grow: {error}"));
                self.crowd.resize(drawn);
            }
            (shown, _) => shown?,
        }
        self.drawn = Some(self.crowd.count());
        Ok(())
    }

    fn summary(&self) -> String {
        format!(
            "{} characters, {:.1} ms",
            grouped(self.crowd.count() as u64),
            self.readings.times.typical()
        )
    }
}
