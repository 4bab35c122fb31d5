//! `throng cook`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::args::Global;
use crate::output::{byte_size, check_name, write_file};
use crate::rigs;

/// Cooks a rig into a .rig file, which works wherever a rig file does and opens many times faster.
///
/// It holds the whole rig, with its baked clips and levels of detail. The same input gives the same
/// bytes.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng cook knight.glb --out knight.rig")]
pub struct Args {
    /// A glTF file, an FBX file, a rig manifest, or a rig cooked by another release.
    rig: PathBuf,
    /// The file to write.
    #[arg(long, value_name = "F.rig")]
    out: PathBuf,
    /// Which textures to block-compress, to a quarter of their memory and with a little loss.
    #[arg(long, value_enum, value_name = "WHICH", default_value_t = Compress::Large)]
    compress: Compress,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Compress {
    /// Only those that came compressed.
    None,
    /// Those with more pixels than 1024x1024.
    Large,
    /// Every one whose sides are multiples of four.
    All,
}

pub fn run(args: &Args, global: Global) -> Result<()> {
    check_name(&args.out, "rig", std::slice::from_ref(&args.rig))?;
    let options = global.load_options(true);
    let rig = rigs::load(Some(&args.rig), &options)?;
    check_name(&args.out, "rig", &Vec::from_iter(rig.files().map(Path::to_owned)))?;
    let rig = rig.compress_textures_over(match args.compress {
        Compress::None => usize::MAX,
        Compress::Large => 1024 * 1024,
        Compress::All => 0,
    });

    let (bytes, limit) = (rig.to_bytes(), options.limits.file_bytes);
    ensure!(
        bytes.len() <= limit,
        "{}: cooked, it takes {}, which is over the limit `file_bytes` of {}",
        args.rig.display(),
        byte_size(bytes.len() as u64),
        byte_size(limit as u64),
    );
    write_file(&args.out, |file| Ok(file.write_all(&bytes)?))
}
