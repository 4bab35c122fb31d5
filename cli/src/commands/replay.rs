//! `throng replay`

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::args::{self, Global, Size};
use crate::viewer::{CameraController, CameraMode, Export, Playback, Player, Viewport};

/// Plays a recording in a window, or exports pictures or a video of it without a display.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  throng replay match.throng --ghost best.throng\n  \
    throng replay match.throng --frame 120 --out bug.png\n  \
    throng replay match.throng --from 0 --to 299 --out frames/%05d.qoi\n  \
    throng replay match.throng --follow 7 --out match.mp4")]
pub struct Args {
    /// A recording in either form.
    file: PathBuf,
    /// Another recording to lay over it, translucent, starting when it does; may be repeated.
    #[arg(long, value_name = "FILE")]
    ghost: Vec<PathBuf>,
    /// The one frame to export, or to open paused at, counting from 0.
    #[arg(long, value_name = "K", conflicts_with_all = ["from", "to"])]
    frame: Option<usize>,
    /// The first frame to play or export.
    #[arg(long, value_name = "K")]
    from: Option<usize>,
    /// The last frame to play or export.
    #[arg(long, value_name = "K")]
    to: Option<usize>,
    /// Where it is seen from.
    #[arg(long, value_enum, default_value_t)]
    camera: CameraMode,
    /// Follow the character with this id.
    #[arg(long, value_name = "ID", conflicts_with = "camera")]
    follow: Option<u64>,
    /// The size of the window or pictures [default: 1280x720]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Export to a .png or .qoi file, to a numbered sequence such as frames/%05d.png, or through
    /// ffmpeg to a .mp4, .mkv, .mov, .webm or .gif file.
    #[arg(long)]
    out: Option<PathBuf>,
    #[command(flatten)]
    rigs: args::RigFolders,
}

pub fn run(args: &Args, global: Global) -> Result<()> {
    let is_range = args.from.or(args.to).is_some();
    let export = args.out.as_deref().map(|path| Export::to(path, is_range)).transpose()?;
    let search = args.rigs.search(global.load_options(true));
    let playback = Playback::open(&args.file, &args.ghost, &search)?;
    let controller = CameraController::new(args.camera, args.follow);
    let size = args.size.map(|size| size.0);

    if let Some(export) = export {
        let only = args.frame.or(export.is_one_picture().then_some(0));
        let frames = playback.range(only.or(args.from), only.or(args.to))?;
        return export.run(
            playback,
            frames,
            &controller,
            size.unwrap_or([1280, 720]),
            global.poses,
        );
    }
    let frames = playback.range(args.from, args.to)?;
    playback.range(args.frame, None)?;
    let viewport = Viewport::open(size, controller, global.poses)?;
    let viewport =
        viewport.context("there is no display; --out writes pictures or a video instead")?;
    Player::new(viewport, playback, frames)?.run(args.frame)
}
