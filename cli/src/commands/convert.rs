//! `throng convert`

use std::path::PathBuf;

use anyhow::Result;
use throng::replay::ConvertOptions;

use crate::args::Global;
use crate::recordings;

/// Converts a recording between .throng and .jsonl, whole or in part.
///
/// A recording that was cut short or is damaged converts as far as it can, with a warning.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  throng convert crowd.jsonl crowd.throng\n  \
    throng convert match.throng bug.throng --from 1200 --to 1500 --embed-rigs")]
pub struct Args {
    /// A recording in either form.
    input: PathBuf,
    /// The file to write; its extension chooses the form.
    output: PathBuf,
    /// The first frame to keep, counting from 0.
    #[arg(long, value_name = "K")]
    from: Option<usize>,
    /// The last frame to keep.
    #[arg(long, value_name = "K")]
    to: Option<usize>,
    #[command(flatten)]
    conversion: recordings::Conversion,
}

pub fn run(args: &Args, global: Global) -> Result<()> {
    let mut options = ConvertOptions::default();
    options.frames =
        args.from.or(args.to).map(|_| args.from.unwrap_or(0)..=args.to.unwrap_or(usize::MAX));
    recordings::convert(&args.input, &args.output, options, &args.conversion, global)
}
