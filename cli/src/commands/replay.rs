//! `throng replay`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use throng::replay::{PageOptions, RigSearch, write_page};
use throng_viewer::{CameraController, CameraMode};

use crate::args::{self, Global, Size};
use crate::output::{ensure_distinct, write_file};
use crate::recordings::print_warnings;
use crate::viewer::{Export, Player, Viewport, open_playback};

/// Plays a recording in a window, or exports pictures, a video or a web page of it without a display.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  throng replay match.throng --ghost best.throng\n  \
    throng replay match.throng --frame 120 --out bug.png\n  \
    throng replay match.throng --from 0 --to 299 --out frames/%05d.qoi\n  \
    throng replay match.throng --follow 7 --out match.mp4\n  \
    throng replay match.throng --out match.html")]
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
    /// Export to a .png or .qoi file, to a numbered sequence such as frames/%05d.png, to one .html
    /// page that plays it, or through ffmpeg to a .mp4, .mkv, .mov, .webm or .gif file.
    #[arg(long)]
    out: Option<PathBuf>,
    #[command(flatten)]
    rigs: args::RigFolders,
}

pub fn run(args: &Args, global: Global) -> Result<()> {
    let search = args.rigs.search(global.load_options(true));
    let is_page = |out: &&Path| out.extension().is_some_and(|end| end.eq_ignore_ascii_case("html"));
    if let Some(out) = args.out.as_deref().filter(is_page) {
        return export_page(args, search, out);
    }
    let is_range = args.from.or(args.to).is_some();
    let export = args.out.as_deref().map(|path| Export::to(path, is_range)).transpose()?;
    let playback = open_playback(&args.file, &args.ghost, &search)?;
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

/// The frame and the camera that were asked for are where the page opens.
fn export_page(args: &Args, search: RigSearch, out: &Path) -> Result<()> {
    std::iter::once(&args.file)
        .chain(&args.ghost)
        .try_for_each(|file| ensure_distinct(file, out))?;
    let mut options = PageOptions::default();
    options.frames = Some(args.from.unwrap_or(0)..=args.to.unwrap_or(usize::MAX));
    (options.ghosts, options.search) = (args.ghost.clone(), search);
    let settings = [
        args.frame.map(|frame| format!("frame={frame}")),
        args.follow.map(|id| format!("follow={id}")),
        (args.camera == CameraMode::Fit).then(|| "camera=fit".to_owned()),
    ];
    options.fragment = Vec::from_iter(settings.into_iter().flatten()).join("&");

    // In memory first, so that a fault of the input is not told as a failure to write.
    let mut page = Vec::new();
    let written = write_page(&args.file, &mut page, &options)?;
    print_warnings(&args.file, &written.warnings);
    let (frame, last) = (args.frame.unwrap_or(0), written.frames - 1);
    ensure!(
        frame <= last,
        "{}: there is no frame {frame}; its last is {last}",
        args.file.display()
    );
    write_file(out, |file| Ok(file.write_all(&page)?))
}
