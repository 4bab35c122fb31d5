//! `throng serve`

use std::io::IsTerminal;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use throng::replay::ReplayFault;
use throng::replay::live::{Publisher, PublisherOptions};
use throng::{Frame, RigBuilder, Rigs};

use crate::args::{self, Global};
use crate::output::{print, tell, warn};
use crate::recordings::Playable;
use crate::wander::Wander;

/// Streams a recording, or the demo's crowd, in real time.
///
/// It prints the address to watch, which a browser can open as `http://ADDR/`, and exits when the
/// recording ends.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  throng serve match.throng\n  \
    throng serve --characters 5000 --listen 0.0.0.0:7878 --token swordfish")]
pub struct Args {
    /// A recording in either form [default: the demo's crowd, without end]
    file: Option<PathBuf>,
    /// Where to listen; with port 0, the system chooses. Any but loopback needs a token.
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7878")]
    listen: String,
    /// How many characters the demo has.
    #[arg(long, default_value_t = 1000, value_parser = args::characters)]
    characters: usize,
    /// Frames a second [default: the recording's own rate, or 60]
    #[arg(long, value_name = "R", value_parser = rate)]
    fps: Option<f64>,
    /// How long to hold the first frame back if nobody is watching yet.
    #[arg(long, value_name = "SECONDS", default_value_t = 10.0, value_parser = args::seconds)]
    wait: f64,
    #[command(flatten)]
    token: args::Token,
    /// A web page that may watch, such as https://example.com; may be repeated.
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<String>,
    #[command(flatten)]
    rounding: args::Rounding,
    #[command(flatten)]
    rigs: args::RigFolders,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|rate| (0.1..=10_000.0).contains(rate));
    rate.ok_or("expected a number from 0.1 to 10000")
}

pub fn run(args: &Args, global: Global) -> Result<()> {
    let mut options = PublisherOptions::default();
    options.token = args.token.get();
    options.allowed_origins.clone_from(&args.allow_origin);
    options.precision = args.rounding.precision();
    (options.wait, options.max_rollback, options.viewer) = (true, 0.0, true);
    let search = args.rigs.search(global.load_options(false));
    match &args.file {
        Some(path) => stream_recording(Playable::open(path, &search)?, args, options),
        None => {
            stream_demo(Wander::load(&[], RigBuilder::mannequin, &search.options)?, args, options)
        }
    }
}

fn stream_demo(mut crowd: Wander, args: &Args, mut options: PublisherOptions) -> Result<()> {
    crowd.resize(args.characters);
    options.fps = args.fps.unwrap_or(60.0);
    let step = 1.0 / options.fps;
    let (mut publisher, start) = listen(args, options)?;
    loop {
        crowd.step(step);
        sleep_until(start, publisher.next_moment().time);
        publisher.publish(&crowd.rigs, &crowd.frame)?;
    }
}

/// At another rate than its own, its frames still keep their times.
fn stream_recording(mut input: Playable, args: &Args, mut options: PublisherOptions) -> Result<()> {
    let (mut rigs, mut frame) = (Rigs::new(), Frame::new());
    // Before the clock starts.
    input.load_rigs_at(0, &mut rigs)?;
    let recording = &input.recording;
    options.fps = recording.fps();
    options.metadata.clone_from(recording.metadata());
    let speed = args.fps.map_or(1.0, |fps| fps / recording.fps());
    let (mut publisher, start) = listen(args, options)?;

    let (mut index, mut lost) = (0, 0);
    while index < input.recording.frame_count() {
        input.recording.release_rigs(&mut rigs);
        input.load_rigs_at(index, &mut rigs)?;
        match input.recording.read(index, &mut frame) {
            Ok(mut moment) => {
                moment.dropped = moment.dropped.saturating_add(std::mem::take(&mut lost));
                sleep_until(start, (moment.time - input.recording.start_time()) / speed);
                publisher.publish_with(&rigs, &frame, moment)?;
                index += 1;
            }
            Err(error) => {
                let ReplayFault::Damaged { frames, .. } = error.cause() else {
                    return Err(error.into());
                };
                warn(&error);
                (index, lost) = (frames.end, lost + (frames.end - index) as u32);
            }
        }
    }
    Ok(publisher.finish()?)
}

/// Returns when the stream starts, too.
fn listen(args: &Args, options: PublisherOptions) -> Result<(Publisher, Instant)> {
    let query = if options.token.is_some() { "?token=..." } else { "" };
    let publisher = Publisher::listen(&*args.listen, options)
        .map_err(|error| anyhow::anyhow!("{}", error.cause()))
        .with_context(|| format!("cannot listen at {}", args.listen))?;
    // The stream goes on if nobody reads this.
    _ = print(format_args!("ws://{}", publisher.address()));
    if std::io::stderr().is_terminal() {
        let address = match publisher.address() {
            any if any.ip().is_unspecified() => format!("localhost:{}", any.port()),
            one => one.to_string(),
        };
        tell(format_args!("watch it in a browser at http://{address}/{query}"));
    }
    let since = Instant::now();
    while publisher.watcher_count() == 0 && since.elapsed().as_secs_f64() < args.wait {
        thread::sleep(Duration::from_millis(10));
    }
    Ok((publisher, Instant::now()))
}

fn sleep_until(start: Instant, seconds: f64) {
    let left = (seconds - start.elapsed().as_secs_f64()).max(0.0);
    thread::sleep(Duration::try_from_secs_f64(left).unwrap_or(Duration::MAX));
}
