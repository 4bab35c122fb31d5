//! `throng doctor`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::builder::PossibleValuesParser;

use crate::Outcome;
use crate::doctor::{CHECKS, Device, Report, Supervisor, worker};
use crate::output::{check_name, is_closed_pipe, print_json, print_lines, tell, warn, write_file};
use crate::progress::Progress;

const DEFAULT_REPORT: &str = "throng-doctor.txt";

/// Tests this machine's adapter against the CPU, and writes a report to attach to a bug.
///
/// It exits with 1 if a check fails. The report holds no user's or machine's name.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng doctor --pictures doctor")]
pub struct Args {
    /// Run only these checks, and time nothing. Repeat, or separate them with commas.
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(CHECKS.iter().map(|check| check.name)))]
    only: Vec<String>,
    /// The report to write [default: throng-doctor.txt]
    #[arg(long, value_name = "F.txt")]
    out: Option<PathBuf>,
    /// Write each picture into this folder, beside its reference and where they differ.
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    /// Print one JSON object instead of text.
    #[arg(long)]
    json: bool,
    /// Do jobs for the process that started this one.
    #[arg(long, hide = true)]
    worker: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let pictures = args.pictures.as_deref();
    if args.worker {
        worker::serve(pictures)?;
        return Ok(Outcome::Fine);
    }
    let path = args.out.as_deref().unwrap_or(Path::new(DEFAULT_REPORT));
    check_name(path, "txt", &[])?;
    if let Some(folder) = pictures {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot write {}", folder.display()))?;
    }

    let mut supervisor = Supervisor::new(pictures);
    let (report, no_device) = match supervisor.device() {
        Ok(device) => (examine(supervisor, device, &args.only), None),
        Err(fault) => (Report::without_device(fault.clone()), Some(fault)),
    };
    let written = write_file(path, |file| Ok(write!(file, "{report}")?));
    let printed =
        if args.json { print_json(&report) } else { print_lines(&report).map_err(Into::into) };
    // The verdict stands even if nobody reads to the end.
    printed.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })?;
    match written {
        Ok(()) => tell(format_args!("wrote {}", path.display())),
        // A folder that is read-only says nothing about the adapter.
        Err(error) if args.out.is_none() => warn(format_args!("{error:#}")),
        Err(error) => return Err(error),
    }
    if let Some(fault) = no_device {
        bail!("cannot open a device: {fault}");
    }
    Ok(if report.passed { Outcome::Fine } else { Outcome::Failed })
}

fn examine(mut supervisor: Supervisor, device: Device, only: &[String]) -> Report {
    let names = CHECKS.iter().map(|check| check.name);
    let names =
        Vec::from_iter(names.filter(|name| only.is_empty() || only.iter().any(|it| it == name)));
    let mut progress = Progress::new(names.len(), "checks");
    let verdicts = names.iter().map(|name| supervisor.check(name));
    let verdicts = verdicts.inspect(|_| progress.advance()).collect();
    Report::new(device, verdicts, only.is_empty().then(|| supervisor.time()))
}
