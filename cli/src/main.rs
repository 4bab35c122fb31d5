//! The `throng` command line.

mod args;
mod commands;
mod doctor;
mod drawer;
mod memory;
mod output;
mod profile;
mod progress;
mod recordings;
mod retained;
mod rigs;
mod scene;
mod shaders;
mod sheet;
mod stage;
mod timing;
mod viewer;
mod walls;
mod wander;
mod window;

use std::process::ExitCode;

use clap::Parser;

/// Views, checks, records and profiles crowds of animated characters.
#[derive(Parser)]
#[command(
    name = "throng",
    version,
    after_help = "Example:\n  throng demo knight.glb --characters 10000"
)]
struct Cli {
    #[command(flatten)]
    global: args::Global,
    #[command(subcommand)]
    command: commands::Command,
}

/// How a command that ran to its end came out.
enum Outcome {
    Fine,
    /// A check failed, or files differ.
    Failed,
}

fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| {
        // The error quotes an argument as it is, and a wildcard makes one of any file's name.
        let words = std::env::args_os().map(|word| output::printable(&word.to_string_lossy()));
        let escaped = Cli::try_parse_from(words).err().filter(|own| own.kind() == error.kind());
        escaped.unwrap_or(error).exit()
    });
    match cli.command.run(cli.global) {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::tell(format_args!("{error:#}"));
            ExitCode::from(2)
        }
    }
}
