//! `throng record`

use std::fs::File;
use std::path::PathBuf;

use anyhow::Result;
use throng::replay::{Recorder, RecorderOptions};

use crate::args::{self, Global};
use crate::output::write_growing;
use crate::recordings;
use crate::wander::Wander;

/// Records the demo's wandering crowd, without drawing it.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  throng record knight.glb --characters 500 --frames 600 --out crowd.throng"
)]
pub struct Args {
    /// .glb, .gltf, .fbx or .rig files, or rig manifests, to mix [default: the built-in mannequin]
    #[arg(value_name = "RIG")]
    rigs: Vec<PathBuf>,
    /// How many characters.
    #[arg(long, default_value_t = 1000, value_parser = args::characters)]
    characters: usize,
    /// How many frames.
    #[arg(long, default_value_t = 600)]
    frames: u32,
    /// Frames a second.
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u16).range(1..=1000))]
    fps: u16,
    /// The .throng file to write.
    #[arg(long)]
    out: PathBuf,
    #[command(flatten)]
    storage: args::Storage,
}

pub fn run(args: &Args, global: Global) -> Result<()> {
    recordings::ensure_binary(&args.out)?;
    let mut crowd =
        Wander::load(&args.rigs, throng::RigBuilder::mannequin, &global.load_options(false))?;
    crowd.resize(args.characters);
    write_growing(&args.out, |file| record(args, crowd, file))
}

fn record(args: &Args, mut crowd: Wander, file: File) -> Result<()> {
    let mut options = RecorderOptions::default();
    options.fps = args.fps.into();
    options.precision = args.storage.rounding.precision();
    options.embed_rigs = args.storage.embed_rigs;
    (options.wait, options.queue_frames) = (true, 2);
    let mut recorder = Recorder::new(file, options)?;
    for _ in 0..args.frames {
        crowd.step(1.0 / f64::from(args.fps));
        recorder.record(&crowd.rigs, &crowd.frame)?;
    }
    Ok(recorder.finish()?)
}
