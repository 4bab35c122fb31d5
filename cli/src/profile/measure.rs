//! Measuring one strategy at one size.

use std::num::NonZero;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Subject;
use super::bare_copy::BareCopy;
use super::row::{Figures, Row, Stages, Step};
use super::runner::{Depth, Runner, Timing, Transfers};
use crate::args::Poses;
use crate::timing::{Spread, rounded};

/// How long each run lasts.
#[derive(Clone, Copy)]
pub enum Pace {
    Frames(NonZero<u32>),
    Time(Duration),
}

impl Pace {
    fn repeat<T>(self, mut round: impl FnMut() -> Result<T>) -> Result<Vec<T>> {
        const FEWEST: usize = 3;
        const MOST: usize = 500;
        let start = Instant::now();
        let goes_on = |&done: &usize| match self {
            Self::Frames(frames) => done < frames.get() as usize,
            Self::Time(time) => done < FEWEST || (done < MOST && start.elapsed() < time),
        };
        (0..).take_while(goes_on).map(|_| round()).collect()
    }
}

/// Runs in a [`row`].
pub const RUNS: u32 = 3;
/// Frames of each kind that are kept for the trace.
const TRACED: usize = 20;

/// Runs that are compared take turns frame by frame, so that other load falls on both alike.
pub fn row(
    runner: &mut Runner,
    subject: &mut Subject,
    characters: usize,
    with_draws: bool,
    pace: Pace,
) -> Result<Row> {
    let depth = if with_draws { Depth::Draw } else { Depth::Compute };
    let counts = runner.count(subject, depth)?;

    let mut bare = BareCopy::new(runner.stage.gpu.device(), counts.upload_bytes as usize)?;
    bare.time(&mut runner.stage.gpu)?;
    let (copies, uploads): (Vec<_>, Vec<_>) = (pace.repeat(|| {
        let copy = bare.time(&mut runner.stage.gpu)?;
        Ok((copy, runner.frame(subject, Depth::Upload, Transfers::Waiting)?))
    })?)
    .into_iter()
    .unzip();
    drop(bare);

    let computes = runner.strategy.poses() == Poses::Gpu;
    let (undrawn, fenced): (Vec<_>, Vec<_>) = (pace.repeat(|| {
        let mut run = |depth| runner.frame(subject, depth, Transfers::Waiting);
        let undrawn = run(Depth::Compute)?;
        Ok((undrawn, if with_draws { run(Depth::Draw)? } else { undrawn }))
    })?)
    .into_iter()
    .unzip();
    let cycled = cycled(runner, subject, depth, pace)?;

    let upload_ms = Spread::of(uploads.iter().map(|Timing { stats, wait, .. }| {
        stats.pack_time + stats.map_time + stats.record_time + *wait
    }));
    let (bare_copy_ms, waiting_ms) =
        (Spread::of(copies), Spread::of(fenced.iter().map(Timing::whole)));
    let stages_ms = stages(if computes { &uploads } else { &undrawn }, &undrawn, &fenced);
    let runs = [&uploads, &fenced, &cycled].into_iter().chain(with_draws.then_some(&undrawn));
    Ok(Row {
        figures: Figures {
            characters,
            with_draws,
            upload_bytes: counts.upload_bytes,
            upload_ms,
            cycled_ms: Spread::of(cycled.iter().map(Timing::whole)),
        },
        waiting_ms,
        frames: fenced.len().min(cycled.len()),
        bare_copy_ms,
        upload_ratio: rounded(upload_ms.median / bare_copy_ms.median),
        stages_ratio: rounded(stages_ms.values().sum::<f64>() / waiting_ms.median),
        bottleneck: *stages_ms.iter().max_by(|a, b| a.1.total_cmp(b.1)).expect("has stages").0,
        stages_ms,
        uploads: counts.uploads.iter().collect(),
        draw_calls: counts.draw_calls,
        triangles: counts.triangles,
        drawn: counts.drawn,
        culled: counts.culled,
        gpu_bytes: counts.gpu_bytes,
        fastest_ms: fastest(&fenced),
        fastest_undrawn_ms: fastest(&undrawn),
        traced: runs.flat_map(|run| run.iter().take(TRACED)).copied().collect(),
    })
}

/// Frames as a game runs them.
pub fn cycled(
    runner: &mut Runner,
    subject: &mut Subject,
    depth: Depth,
    pace: Pace,
) -> Result<Vec<Timing>> {
    let mut frame = || runner.frame(subject, depth, Transfers::Cycled);
    // The first has no frame to wait for, and the second makes the buffers to cycle to.
    frame()?;
    frame()?;
    let timings = pace.repeat(frame)?;
    runner.stage.gpu.wait()?;
    Ok(timings)
}

/// The CPU's stages are timed. The GPU's are differences between fenced frames that stop after each.
fn stages(uploaded: &[Timing], computed: &[Timing], whole: &[Timing]) -> Stages {
    let drawn = typical(whole, |frame| frame.wait);
    // Noise must not make a stage negative.
    let computed = typical(computed, |frame| frame.wait).min(drawn);
    let uploaded = typical(uploaded, |frame| frame.wait).min(computed);
    let stages = [
        (Step::Update, typical(whole, |frame| frame.update)),
        (Step::Pose, typical(whole, |frame| frame.stats.pose_time)),
        (Step::Pack, typical(whole, |frame| frame.stats.pack_time)),
        (Step::Map, typical(whole, |frame| frame.stats.map_time)),
        (Step::Record, typical(whole, |frame| frame.stats.record_time)),
        (Step::Transfer, uploaded),
        (Step::Compute, computed - uploaded),
        (Step::Draw, drawn - computed),
    ];
    stages.into_iter().map(|(step, ms)| (step, rounded(ms))).collect()
}

fn fastest(run: &[Timing]) -> f64 {
    run.iter().map(Timing::whole).min().unwrap_or_default().as_secs_f64() * 1e3
}

/// The mean of a time, in milliseconds, over the tenth of the frames around the median one. Each
/// stage's own median would leave out the stalls that strike one stage or another in most frames.
fn typical(run: &[Timing], time: fn(&Timing) -> Duration) -> f64 {
    let mut frames = Vec::from_iter(run);
    frames.sort_by_key(|frame| frame.whole());
    let (median, reach) = ((frames.len() - 1) / 2, frames.len() / 20);
    let middle = &frames[median - reach..=median + reach];
    1e3 * middle.iter().map(|frame| time(frame).as_secs_f64()).sum::<f64>() / middle.len() as f64
}
