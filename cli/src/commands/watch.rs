//! `throng watch`

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result};
use throng::replay::ReplayFault;
use throng::replay::live::{Watcher, WatcherOptions};
use throng_viewer::{CameraController, CameraMode};

use crate::args::{self, Global, Size};
use crate::output::{warn, write_growing};
use crate::recordings;
use crate::viewer::{Viewport, show_live};

/// A publisher that was started at the same time has this long to begin listening.
const HEAD_START: Duration = Duration::from_secs(3);

/// Shows a live stream in a window, or saves it without a display.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  throng watch ws://127.0.0.1:7878\n  \
    throng watch ws://10.0.0.5:7878 --token swordfish --frames 600 --out match.throng")]
pub struct Args {
    /// The publisher's address, such as ws://127.0.0.1:7878
    url: String,
    /// Stop after this many frames.
    #[arg(long, value_name = "F")]
    frames: Option<usize>,
    /// The .throng file to save it to, with its rigs.
    #[arg(long)]
    out: Option<PathBuf>,
    #[command(flatten)]
    token: args::Token,
    /// Follow the character with this id.
    #[arg(long, value_name = "ID", conflicts_with = "out")]
    follow: Option<u64>,
    /// The size of the window.
    #[arg(long, value_name = "WxH", conflicts_with = "out")]
    size: Option<Size>,
    #[command(flatten)]
    rigs: args::RigFolders,
    /// Where fetched rigs are kept [default: throng/rigs in the user's cache]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
}

pub fn run(args: &Args, global: Global) -> Result<()> {
    match &args.out {
        Some(out) => save(args, global, out),
        None => {
            let controller = CameraController::new(CameraMode::Recorded, args.follow);
            let viewport = Viewport::open(args.size.map(|size| size.0), controller, global.poses)?;
            let viewport =
                viewport.context("there is no display; --out saves the stream instead")?;
            show_live(viewport, connect(args, global)?, args.frames)
        }
    }
}

fn save(args: &Args, global: Global, out: &Path) -> Result<()> {
    recordings::ensure_binary(out)?;
    let watcher = connect(args, global)?;
    let saved = write_growing(out, |file| Ok(watcher.save(file, args.frames)?))?;
    saved.warnings.iter().for_each(warn);
    Ok(())
}

fn connect(args: &Args, global: Global) -> Result<Watcher> {
    let mut options = WatcherOptions::default();
    options.token = args.token.get();
    options.rig_folders.clone_from(&args.rigs.folders);
    options.allow_outside_folder = global.allow_outside_folder;
    options.cache = args.cache.clone().or_else(|| Some(user_cache()?.join("throng/rigs")));
    let is_early = |fault: &ReplayFault| matches!(fault, ReplayFault::Io(error) if error.kind() == ErrorKind::ConnectionRefused);
    let since = Instant::now();
    loop {
        match Watcher::connect(&args.url, options.clone()) {
            Err(error) if is_early(error.cause()) && since.elapsed() < HEAD_START => {
                thread::sleep(Duration::from_millis(50));
            }
            result => return Ok(result?),
        }
    }
}

fn user_cache() -> Option<PathBuf> {
    let named = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let in_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    let stated = named("XDG_CACHE_HOME").or_else(|| named("LOCALAPPDATA"));
    stated.or_else(|| Some(env::home_dir()?.join(in_home)))
}
