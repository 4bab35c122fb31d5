//! `throng extract`

use std::path::PathBuf;

use anyhow::Result;
use throng::replay::ConvertOptions;

use crate::recordings;

/// Writes one character's track as a recording of its own, as for a ghost.
///
/// It keeps every frame, so that it lines up with the original.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng extract race.throng --character 7 --out ghost.throng")]
pub struct Args {
    /// A recording in either form.
    file: PathBuf,
    /// The character's id.
    #[arg(long, value_name = "ID")]
    character: u64,
    /// The .throng or .jsonl file to write.
    #[arg(long)]
    out: PathBuf,
    /// Keep every bit, instead of rounding to 1 mm, 0.1°, 1 ms and 1%.
    #[arg(long)]
    lossless: bool,
    /// Put its rig's files into the output, for sharing.
    #[arg(long)]
    embed_rigs: bool,
    /// A folder to look for rigs in; may be repeated.
    #[arg(long, value_name = "DIR")]
    rigs: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let form = recordings::form_of(&args.out, args.lossless)?;
    let mut options = ConvertOptions::default();
    options.character = Some(args.character);
    options.embed_rigs = args.embed_rigs;
    options.rig_folders.clone_from(&args.rigs);
    recordings::convert(&args.file, &args.out, form, options)
}
