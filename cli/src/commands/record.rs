//! `throng record`

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use throng::replay::{Form, Recorder, RecorderOptions};

use crate::output::write_growing;
use crate::wander::Wander;
use crate::{args, recordings};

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
    /// Keep every bit, instead of rounding to 1 mm, 0.1°, 1 ms and 1%.
    #[arg(long)]
    lossless: bool,
    /// Put the rigs' files into the recording, for sharing.
    #[arg(long)]
    embed_rigs: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let out = args.out.display();
    let is_binary = recordings::form_of(&args.out, false)? != Form::Text;
    ensure!(is_binary, "{out}: record to a .throng file, then convert that to text");
    let mut crowd = Wander::load(&args.rigs, throng::RigBuilder::mannequin, false)?;
    crowd.resize(args.characters);
    write_growing(&args.out, |file| record(args, crowd, file))
}

fn record(args: &Args, mut crowd: Wander, file: File) -> Result<()> {
    let mut options = RecorderOptions::default();
    options.fps = args.fps.into();
    options.precision = recordings::precision(args.lossless);
    options.embed_rigs = args.embed_rigs;
    (options.wait, options.queue_frames) = (true, 2);
    let mut recorder = Recorder::new(file, options)?;
    for _ in 0..args.frames {
        crowd.step(1.0 / f64::from(args.fps));
        recorder.record(&crowd.rigs, &crowd.frame)?;
    }
    Ok(recorder.finish()?)
}
