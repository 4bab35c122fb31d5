//! `throng render`

use std::path::PathBuf;

use anyhow::Result;

use crate::args::{self, Global, Poses};
use crate::output::{check_name, write_png};
use crate::scene::{Scene, SceneArgs, SettingArgs};

/// Draws one picture of the benchmark scene: by default one character, framed.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  throng render fox.glb --characters 1000 --clip Walk --out foxes.png"
)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    setting: SettingArgs,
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

pub fn run(args: &Args, global: Global) -> Result<()> {
    check_name(&args.out, "png", args.scene.rig.as_slice())?;
    let poses = global.poses;
    let mut scene = Scene::new(&args.scene, global.load_options(poses == Poses::Gpu))?;
    if args.setting.retained {
        scene.retain(0.0);
    }
    scene.advance(args.time);
    let mut stage = scene.stage(&args.scene, &args.setting, poses)?;
    let view = match args.scene.camera {
        None if args.scene.characters == 1 => scene.close_up()?,
        camera => scene.view(camera.unwrap_or_default()),
    };
    stage.drawer.look_mut().color_by_level = args.levels;
    write_png(&args.out, &stage.picture(&scene.rigs, scene.cast(), view)?)
}
