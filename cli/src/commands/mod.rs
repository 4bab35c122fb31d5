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
use crate::args::Poses;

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
    pub fn run(self, poses: Poses) -> Result<Outcome> {
        match self {
            Self::Demo(args) => demo::run(&args, poses)?,
            Self::Inspect(args) => inspect::run(&args)?,
            Self::Cook(args) => cook::run(&args)?,
            Self::Export(args) => export::run(&args)?,
            Self::Pose(args) => pose::run(&args, poses)?,
            Self::Render(args) => render::run(&args, poses)?,
            Self::Check(args) => return check::run(&args, poses),
            Self::Doctor(args) => return doctor::run(&args),
            Self::Bench(args) => bench::run(&args, poses)?,
            Self::Profile(args) => return profile::run(&args),
            Self::Record(args) => record::run(&args)?,
            Self::Replay(args) => replay::run(&args, poses)?,
            Self::Convert(args) => convert::run(&args)?,
            Self::Extract(args) => extract::run(&args)?,
            Self::Diff(args) => return diff::run(&args),
            Self::Serve(args) => serve::run(&args)?,
            Self::Watch(args) => watch::run(&args, poses)?,
            Self::Completions(args) => completions::run(&args)?,
        }
        Ok(Outcome::Fine)
    }
}
