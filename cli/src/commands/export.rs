//! `throng export`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::args::Global;
use crate::output::{check_name, write_file};
use crate::rigs;

/// Writes an assembled rig as binary glTF, to open in Blender or another engine.
///
/// It holds the skeleton, every mesh at full detail, the materials and the clips.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng export guard.toml --out guard.glb")]
pub struct Args {
    /// A .glb, .gltf, .fbx or .rig file, or a rig manifest.
    rig: PathBuf,
    /// The file to write.
    #[arg(long, value_name = "F.glb")]
    out: PathBuf,
}

pub fn run(args: &Args, global: Global) -> Result<()> {
    check_name(&args.out, "glb", std::slice::from_ref(&args.rig))?;
    let rig = rigs::load(Some(&args.rig), &global.load_options(false))?;
    check_name(&args.out, "glb", &Vec::from_iter(rig.files().map(Path::to_owned)))?;
    let bytes = rig.to_glb()?;
    write_file(&args.out, |file| Ok(file.write_all(&bytes)?))
}
