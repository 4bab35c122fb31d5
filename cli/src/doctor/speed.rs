//! The standard scene, timed: that of `bench --characters 10000 --clip walk`.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use throng::LoadOptions;

use crate::args::{Poses, Size};
use crate::scene::{Camera, STEP_SECONDS, Scene, SceneArgs};
use crate::stage::Stage;
use crate::timing::{Spread, rounded};

const CHARACTERS: usize = 10_000;
const SIZE: [u32; 2] = [1280, 720];
const WARM_UP_FRAMES: usize = 3;
/// It stops at the most frames, or once it has the fewest and its time is up.
const FEWEST_FRAMES: usize = 5;
const MOST_FRAMES: usize = 600;
const TIME: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
pub struct Speed {
    pub characters: usize,
    pub size: [u32; 2],
    pub frames: usize,
    pub frame_ms_median: f64,
    pub frame_ms_p95: f64,
}

impl Speed {
    pub fn measure() -> Result<Self> {
        let args = SceneArgs {
            rig: None,
            characters: CHARACTERS,
            clip: "walk".into(),
            blend: Vec::new(),
            size: Size(SIZE),
            camera: None,
            no_lod: false,
            no_cull: false,
        };
        let mut scene = Scene::new(&args, LoadOptions::default())?;
        let mut stage = Stage::new(Poses::Gpu, args.crowd_options(), SIZE)?;
        let view = scene.view(Camera::Above);
        let mut frame = || {
            let start = Instant::now();
            scene.advance(STEP_SECONDS);
            let commands = stage.prepare(&scene.rigs, scene.cast(), view)?;
            stage.draw(&commands, &view)?;
            stage.gpu.submit(commands)?;
            anyhow::Ok(start.elapsed())
        };
        (0..WARM_UP_FRAMES).try_for_each(|_| frame().map(drop))?;
        let (start, mut times) = (Instant::now(), Vec::new());
        while times.len() < FEWEST_FRAMES || (times.len() < MOST_FRAMES && start.elapsed() < TIME) {
            times.push(frame()?);
        }
        stage.gpu.wait()?;
        let (frames, spread) = (times.len(), Spread::of(times));
        Ok(Self {
            characters: CHARACTERS,
            size: SIZE,
            frames,
            frame_ms_median: rounded(spread.median),
            frame_ms_p95: rounded(spread.p95),
        })
    }
}
