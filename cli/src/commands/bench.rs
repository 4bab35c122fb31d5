//! `throng bench`

use std::hint::black_box;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use throng::{Frame, Headless, Offscreen, Palettes, Targets};

use super::statues::Statues;
use crate::args::{self, Global, Poses};
use crate::drawer::Drawer;
use crate::memory::peak_rss_mib;
use crate::output::{check_name, print_json, write_png};
use crate::scene::{STEP_SECONDS, Scene, SceneArgs, SettingArgs};
use crate::stage::BACKGROUND;
use crate::timing::{Spread, rounded, thread_time};

/// Times the benchmark scene without a window, and prints one line of JSON.
///
/// A frame is the ECS update, the upload, the draws and the GPU's completion, with two frames in flight.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng bench fox.glb --characters 10000 --frames 120 --clip 1")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    setting: SettingArgs,
    /// The share of the population that is set anew in each frame, from 0 to 1.
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, requires = "retained", value_parser = args::share)]
    changing: f64,
    /// Frames to time, after a warm-up.
    #[arg(long, default_value = "120", value_parser = args::frames)]
    frames: NonZero<u32>,
    /// How much of a frame to run.
    #[arg(long, value_enum, default_value_t)]
    stage: Part,
    /// Draw the same triangles, at full detail, as plain instances with no skinning: a baseline.
    #[arg(long = "static", conflicts_with_all = ["stage", "retained", "walls"])]
    statues: bool,
    /// Threads for the CPU's share [default: one for each core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Write the last frame to this PNG file.
    #[arg(long)]
    png: Option<PathBuf>,
    /// Changes nothing: the result is always JSON.
    #[arg(long = "json")]
    _json: bool,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Part {
    /// The ECS update and every palette, on the CPU; no GPU.
    Pose,
    /// The whole frame but its draws.
    Upload,
    /// The whole frame.
    #[default]
    Frame,
}

pub fn run(args: &Args, global: Global) -> Result<()> {
    if let Some(path) = &args.png {
        ensure!(args.stage != Part::Pose, "`--stage pose` draws no picture for `--png`");
        check_name(path, "png", args.scene.rig.as_slice())?;
    }
    let poses = global.poses;
    let levels_of_detail = poses == Poses::Gpu && args.stage != Part::Pose && !args.statues;
    let mut scene = Scene::new(&args.scene, global.load_options(levels_of_detail))?;
    if args.setting.retained {
        scene.retain(args.changing);
    }
    // The game's thread is one of the pool's, and is the main one, which macOS needs for a device.
    let pool = rayon::ThreadPoolBuilder::new().use_current_thread();
    let pool = pool.num_threads(args.threads.unwrap_or(0).into()).build()?;
    let mut report = pool.install(|| match args.stage {
        _ if args.statues => time_statues(args, &mut scene),
        Part::Pose => time_poses(args, &mut scene),
        Part::Upload | Part::Frame => time_frames(args, poses, &mut scene),
    })?;
    report["stage"] = json!(args.stage);
    report["characters"] = json!(args.scene.characters);
    report["frames"] = json!(args.frames);
    report["threads"] = json!(pool.current_num_threads());
    report["joints"] = json!(scene.rigs[scene.rig].joints().len());
    report["peak_rss_mib"] = json!(peak_rss_mib());
    print_json(&report)
}

fn time_poses(args: &Args, scene: &mut Scene) -> Result<Value> {
    let (mut palettes, mut spare) = (Palettes::new(), Frame::new());
    let timings = measure(args.frames, || {
        scene.advance(STEP_SECONDS);
        palettes.pose(&scene.rigs, scene.cast().framed(&scene.rigs, &mut spare));
        black_box(&mut palettes);
        Ok(Duration::ZERO)
    })?;
    let frame_ms = Spread::of(timings.iter().map(|timing| timing.frame));
    Ok(json!({
        "ns_per_character": rounded(frame_ms.median * 1e6 / args.scene.characters.max(1) as f64),
        "frame_ms_median": rounded(frame_ms.median),
        "frame_ms_p95": rounded(frame_ms.p95),
        "checksum": checksum(&palettes, args.scene.characters),
    }))
}

/// The mean magnitude of the palettes' elements, as 4×4 matrices, to compare with other programs'.
fn checksum(palettes: &Palettes, characters: usize) -> f64 {
    let matrices = (0..characters).filter_map(|index| palettes.palette(index)).flatten();
    let (count, sum) = matrices.fold((0_u64, 0.0), |(count, sum), matrix| {
        let stored: f32 = matrix.rows.as_flattened().iter().map(|element| element.abs()).sum();
        (count + 16, sum + f64::from(stored) + 1.0)
    });
    sum / count.max(1) as f64
}

fn time_frames(args: &Args, poses: Poses, scene: &mut Scene) -> Result<Value> {
    let mut stage = scene.stage(&args.scene, &args.setting, poses)?;
    let view = scene.view(args.scene.camera.unwrap_or_default());
    let timings = measure(args.frames, || {
        let start = thread_time();
        scene.advance(STEP_SECONDS);
        let commands = stage.prepare(&scene.rigs, scene.cast(), view)?;
        if args.stage == Part::Frame {
            stage.draw(&commands, &view)?;
        }
        let cpu = thread_time() - start;
        stage.gpu.submit(commands)?;
        Ok(cpu)
    })?;

    let stats = stage.drawer.settled_stats()?;
    let mut report = frame_report(args, &stage.gpu, &timings);
    report["poses"] = json!(poses);
    report["upload_bytes_per_frame"] = json!(stats.upload_bytes);
    report["draw_calls"] = json!(stats.draw_calls);
    report["gpu_mib"] = json!(stats.gpu_bytes >> 20);
    report["triangles"] = json!(stats.triangles);
    if let Drawer::Gpu(crowd) = &stage.drawer {
        let counts = crowd.counts();
        report["drawn"] = json!(counts.views[0].drawn);
        report["occluded"] = json!(counts.views[0].occluded);
        report["too_small"] = json!(counts.views[0].too_small);
        report["levels"] = json!(counts.views[0].levels());
        report["own_poses"] = json!(counts.own_poses);
        report["over_budget"] = json!(counts.over_budget);
    }
    if args.stage == Part::Upload {
        report["triangles"] = json!(0);
    }
    if let Some(path) = &args.png {
        let picture = match args.stage {
            Part::Frame => stage.target.read()?,
            _ => stage.picture(&scene.rigs, scene.cast(), view)?,
        };
        write_png(path, &picture)?;
    }
    stage.gpu.wait()?;
    Ok(report)
}

fn time_statues(args: &Args, scene: &mut Scene) -> Result<Value> {
    let mut gpu = Headless::new()?;
    let mut target = Offscreen::new(gpu.device(), args.scene.size.0, Targets::default())?
        .with_background(BACKGROUND);
    scene.advance(0.0);
    let statues = Statues::new(gpu.device(), &scene.rigs[scene.rig], scene.frame.characters())?;
    let view = scene.view(args.scene.camera.unwrap_or_default());
    let timings = measure(args.frames, || {
        let start = thread_time();
        let commands = gpu.begin()?;
        target.pass(&commands, |pass| {
            statues.draw(pass, &commands, &view);
            anyhow::Ok(())
        })?;
        let cpu = thread_time() - start;
        gpu.submit(commands)?;
        Ok(cpu)
    })?;
    gpu.wait()?;
    if let Some(path) = &args.png {
        write_png(path, &target.read()?)?;
    }
    let mut report = frame_report(args, &gpu, &timings);
    report["poses"] = json!("static");
    report["upload_bytes_per_frame"] = json!(0);
    report["draw_calls"] = json!(statues.draw_calls());
    report["gpu_mib"] = json!(statues.gpu_bytes >> 20);
    report["triangles"] = json!(statues.triangles());
    report["drawn"] = json!(args.scene.characters);
    Ok(report)
}

fn frame_report(args: &Args, gpu: &Headless, timings: &[Timing]) -> Value {
    let frame_ms = Spread::of(timings.iter().map(|timing| timing.frame));
    let cpu_ms = Spread::of(timings.iter().map(|timing| timing.cpu)).median;
    json!({
        "adapter": gpu.adapter(),
        "frame_ms_median": rounded(frame_ms.median),
        "frame_ms_p95": rounded(frame_ms.p95),
        "cpu_ms_median": rounded(cpu_ms),
        "cpu_ns_per_character": rounded(cpu_ms * 1e6 / args.scene.characters.max(1) as f64),
    })
}

struct Timing {
    frame: Duration,
    /// The game thread's work before the frame is submitted.
    cpu: Duration,
}

/// Warms up for two frames, or up to ten if that takes under a second, and then times each frame.
fn measure(
    frames: NonZero<u32>,
    mut frame: impl FnMut() -> Result<Duration>,
) -> Result<Vec<Timing>> {
    let start = Instant::now();
    for _ in (0..10).take_while(|&done| done < 2 || start.elapsed() < Duration::from_secs(1)) {
        frame()?;
    }
    let time = |_| {
        let start = Instant::now();
        frame().map(|cpu| Timing { frame: start.elapsed(), cpu })
    };
    (0..frames.get()).map(time).collect()
}
