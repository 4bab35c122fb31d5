//! `throng completions`

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;

/// Prints a script that completes throng's commands in a shell.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  throng completions bash > ~/.local/share/bash-completion/completions/throng"
)]
pub struct Args {
    /// The shell.
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "throng", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
