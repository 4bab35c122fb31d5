//! `throng extract`

use std::path::PathBuf;

use anyhow::Result;
use throng::replay::ConvertOptions;

use crate::args::Global;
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
    #[command(flatten)]
    conversion: recordings::Conversion,
}

pub fn run(args: &Args, global: Global) -> Result<()> {
    let mut options = ConvertOptions::default();
    options.character = Some(args.character);
    recordings::convert(&args.file, &args.out, options, &args.conversion, global)
}
