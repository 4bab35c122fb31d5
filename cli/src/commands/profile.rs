//! `throng profile`

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::Outcome;
use crate::args::{self, Global};
use crate::memory;
use crate::output::{ensure_distinct, print_json, print_lines, write_file};
use crate::profile::output::{html, terminal, trace};
use crate::profile::{Baseline, Limits, Subject, Sweep, TuningArgs};
use crate::scene::SceneArgs;

/// For systems that do not say what they have.
const ASSUMED_MEMORY_MIB: u64 = 4096;

/// Shows how large a crowd fits a budget, why a frame is slow, and what to try.
///
/// It measures each way to upload a crowd, whatever --poses says, at 10, 100, 1000... characters.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  throng profile knight.glb --budget-ms 4 --html profile.html\n  \
        throng profile battle.throng --frame 1200",
    // So that the flags it advises can be added to any command.
    args_override_self = true,
    mut_arg("rig", |arg| arg
        .value_name("RIG or RECORDING")
        .help("A rig, or a .throng or .jsonl recording [default: the built-in mannequin]")),
    mut_arg("characters", |arg| arg
        .value_parser(clap::value_parser!(usize))
        .default_value("0")
        .hide_default_value(true)
        .help("The largest crowd to try [default: a recording's own; else 1000000, or 100000 on \
               a software adapter]")),
)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    tuning: TuningArgs,
    #[command(flatten)]
    rigs: args::RigFolders,
    /// The time that a frame may take.
    #[arg(long, value_name = "MS", default_value_t = 16.7, value_parser = args::positive)]
    budget_ms: f64,
    /// About how long to measure for. Crowds that would take far longer are not drawn.
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// Time this many frames in every run and draw every crowd, however long that takes.
    #[arg(long, conflicts_with = "seconds", value_parser = args::frames)]
    frames: Option<NonZero<u32>>,
    /// Skip crowds that need more memory than this [default: what is available]
    #[arg(long, value_name = "MIB")]
    memory_mib: Option<u64>,
    /// Print one JSON object instead of tables.
    #[arg(long)]
    json: bool,
    /// Write a page with charts to this file.
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a trace for ui.perfetto.dev to this file.
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Compare with an earlier run's --json, and exit 1 if this one is worse beyond the noise.
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<PathBuf>,
}

pub fn run(args: &Args, global: Global) -> Result<Outcome> {
    check_outputs(args)?;
    let baseline = args.baseline.as_deref().map(Baseline::read).transpose()?;
    let limits = Limits {
        characters: NonZero::new(args.scene.characters),
        budget_ms: args.budget_ms,
        time: Duration::from_secs(args.seconds.into()),
        frames: args.frames,
        memory_mib: args.memory_mib.or_else(memory::available_mib).unwrap_or(ASSUMED_MEMORY_MIB),
    };
    let search = args.rigs.search(global.load_options(true));
    let subject = Subject::open(&args.scene, &args.tuning, &search)?;
    let report = Sweep::new(subject, (&args.scene, &args.tuning), limits, baseline)?.run()?;

    // The results are printed even if a file cannot be written, and the other way about.
    let printed = if args.json {
        print_json(&report)
    } else {
        print_lines(terminal::text(&report)).map_err(Into::into)
    };
    if let Some(path) = &args.html {
        write_file(path, |file| Ok(file.write_all(html::page(&report).as_bytes())?))?;
    }
    if let Some(path) = &args.trace {
        write_file(path, |file| Ok(serde_json::to_writer(file, &trace::events(&report))?))?;
    }
    if report.comparison.is_some_and(|comparison| !comparison.regressions.is_empty()) {
        return Ok(Outcome::Failed);
    }
    printed.map(|()| Outcome::Fine)
}

/// Finds mistakes in the files' names before half a minute is spent.
fn check_outputs(args: &Args) -> Result<()> {
    ensure!(args.html.is_none() || args.html != args.trace, "--html and --trace name one file");
    for output in args.html.iter().chain(&args.trace) {
        let folder = std::path::absolute(output)?.parent().map(|folder| folder.is_dir());
        ensure!(folder == Some(true), "cannot write {}: there is no such folder", output.display());
        let mut inputs = args.scene.rig.iter().chain(&args.baseline);
        inputs.try_for_each(|input| ensure_distinct(input, output))?;
    }
    Ok(())
}
