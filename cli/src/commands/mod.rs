//! A file for each command.

mod bench;
mod check;
mod completions;
mod convert;
mod cook;
mod demo;
mod diff;
mod doctor;
mod export;
mod extract;
mod inspect;
mod inspect_recording;
mod pose;
mod profile;
mod record;
mod render;
mod replay;
mod serve;
mod statues;
mod watch;

use anyhow::Result;

use crate::Outcome;
use crate::args::Global;

#[derive(clap::Subcommand)]
pub enum Command {
    Demo(demo::Args),
    Inspect(inspect::Args),
    Cook(cook::Args),
    Export(export::Args),
    Pose(pose::Args),
    Render(render::Args),
    Check(check::Args),
    Doctor(doctor::Args),
    Bench(bench::Args),
    Profile(profile::Args),
    Record(record::Args),
    Replay(replay::Args),
    Convert(convert::Args),
    Extract(extract::Args),
    Diff(diff::Args),
    Serve(serve::Args),
    Watch(watch::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, global: Global) -> Result<Outcome> {
        match self {
            Self::Demo(args) => demo::run(&args, global)?,
            Self::Inspect(args) => inspect::run(&args, global)?,
            Self::Cook(args) => cook::run(&args, global)?,
            Self::Export(args) => export::run(&args, global)?,
            Self::Pose(args) => pose::run(&args, global)?,
            Self::Render(args) => render::run(&args, global)?,
            Self::Check(args) => return check::run(&args, global),
            Self::Doctor(args) => return doctor::run(&args),
            Self::Bench(args) => bench::run(&args, global)?,
            Self::Profile(args) => return profile::run(&args, global),
            Self::Record(args) => record::run(&args, global)?,
            Self::Replay(args) => replay::run(&args, global)?,
            Self::Convert(args) => convert::run(&args, global)?,
            Self::Extract(args) => extract::run(&args, global)?,
            Self::Diff(args) => return diff::run(&args, global),
            Self::Serve(args) => serve::run(&args, global)?,
            Self::Watch(args) => watch::run(&args, global)?,
            Self::Completions(args) => completions::run(&args)?,
        }
        Ok(Outcome::Fine)
    }
}
