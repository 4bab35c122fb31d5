//! `throng render`

use std::path::PathBuf;

use anyhow::Result;

use crate::args::{self, Poses};
use crate::output::{check_name, write_png};
use crate::scene::{Scene, SceneArgs};
use crate::stage::Stage;

/// Draws one picture of the benchmark scene: by default one character, framed.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  throng render fox.glb --characters 1000 --clip Walk --out foxes.png"
)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Seconds since the scene started.
    #[arg(long, default_value_t = 0.0, value_parser = args::seconds, allow_negative_numbers = true)]
    time: f64,
    /// Colour each character by its level of detail.
    #[arg(long)]
    levels: bool,
    /// The PNG file to write.
    #[arg(long)]
    out: PathBuf,
}

pub fn run(args: &Args, poses: Poses) -> Result<()> {
    check_name(&args.out, "png", args.scene.rig.as_slice())?;
    let mut scene = Scene::new(&args.scene, poses == Poses::Gpu)?;
    scene.advance(args.time);
    let view = match args.scene.camera {
        None if args.scene.characters == 1 => scene.close_up()?,
        camera => scene.view(camera.unwrap_or_default()),
    };
    let mut stage = Stage::new(poses, args.scene.crowd_options(), args.scene.size.0)?;
    stage.drawer.look_mut().color_by_level = args.levels;
    write_png(&args.out, &stage.picture(&scene.rigs, &scene.frame, view)?)
}
