//! Choosing what to measure: which sizes, which of them to draw, and the search for the largest crowd.

use std::num::NonZero;
use std::time::Duration;

use anyhow::Result;
use throng::{Headless, MAX_CHARACTERS, RenderError, sdl3};

use super::TuningArgs;
use super::advice::{self, Choices};
use super::baseline::{Baseline, regressions};
use super::breakdown::Breakdown;
use super::measure::{self, Pace};
use super::report::{Explanation, Report, Series, Setup, Skipped};
use super::row::Row;
use super::runner::{Depth, Runner, Timing};
use super::strategy::Strategy;
use super::subject::Subject;
use crate::args::Poses;
use crate::output::{grouped, warn};
use crate::progress::Progress;
use crate::scene::SceneArgs;
use crate::timing::Spread;

/// Halvings of the gap between two sizes, which leave it under 8%.
const PROBES: u32 = 5;
/// A row that is worse than its baseline is measured again, in case something else was running.
const RETRIES: usize = 2;
/// The explained frame is timed even if it is this many times slower than a row's may be.
const EXPLAINED_SLACK: f64 = 4.0;

pub struct Limits {
    pub characters: Option<NonZero<usize>>,
    pub budget_ms: f64,
    pub time: Duration,
    /// Overrides `time`.
    pub frames: Option<NonZero<u32>>,
    pub memory_mib: u64,
}

pub struct Sweep<'a> {
    subject: Subject,
    scene: &'a SceneArgs,
    tuning: &'a TuningArgs,
    limits: Limits,
    baseline: Option<Baseline>,
    setup: Setup,
    software_adapter: bool,
    sizes: Vec<usize>,
    /// The largest crowd that `states` drew. `retained` draws as far, to be set against it.
    drawn_as_states: usize,
}

/// A measurement, or why a crowd has none.
type Attempt<T> = Result<Result<T, String>>;

impl<'a> Sweep<'a> {
    pub fn new(
        mut subject: Subject,
        (scene, tuning): (&'a SceneArgs, &'a TuningArgs),
        limits: Limits,
        baseline: Option<Baseline>,
    ) -> Result<Self> {
        let gpu = Headless::new()?;
        let own_size = subject.recording().map(|excerpt| match excerpt.only_frame() {
            Some((_, characters)) if tuning.frame.is_some() => characters,
            _ => excerpt.characters,
        });
        let largest = (limits.characters.map(NonZero::get).or(own_size))
            .unwrap_or(if gpu.is_software() { 100_000 } else { 1_000_000 });
        let tens = std::iter::successors(Some(10_usize), |size| size.checked_mul(10));
        let sizes = Vec::from_iter(tens.take_while(|&size| size < largest).chain([largest]));
        let mut setup = Setup {
            adapter: gpu.adapter(),
            subject: subject.name(),
            fingerprint: subject.fingerprint(),
            settings: settings(scene).map(|(key, value)| (key.to_owned(), value)).into(),
        };
        setup.settings.extend(tuning.settings());
        baseline.iter().try_for_each(|baseline| baseline.check(&setup, &sizes))?;
        let software_adapter = gpu.is_software();
        Ok(Self {
            subject,
            scene,
            tuning,
            limits,
            baseline,
            setup,
            software_adapter,
            sizes,
            drawn_as_states: 0,
        })
    }

    pub fn run(mut self) -> Result<Report> {
        let mut progress = Progress::new(self.steps(), "steps");
        let (mut strategies, mut explanation) = (Vec::new(), None);
        for strategy in Strategy::ALL {
            let mut runner = self.runner(strategy)?;
            let series = self.series(&mut runner, &mut progress)?;
            // This leaves a recording with one frame, which is the one to retain.
            if strategy == Strategy::States {
                self.drawn_as_states =
                    largest_drawn(&series.rows).map_or(0, |row| row.figures.characters);
                explanation = self.explain(&mut runner, &series.rows)?;
                progress.advance();
            }
            strategies.push(series);
        }
        Ok(Report {
            setup: self.setup,
            software_adapter: self.software_adapter,
            method: Report::METHOD,
            budget_ms: self.limits.budget_ms,
            comparison: self.baseline.map(|baseline| baseline.compare(&strategies)),
            changing: self.tuning.changing(),
            strategies,
            explanation,
        })
    }

    fn runner(&self, strategy: Strategy) -> Result<Runner> {
        Runner::new(strategy, self.tuning.crowd_options(self.scene), self.scene.size.0)
    }

    fn series(&mut self, runner: &mut Runner, progress: &mut Progress) -> Result<Series> {
        let (mut rows, mut skipped) = (Vec::new(), Vec::new());
        for characters in self.sizes.clone() {
            match self.row(runner, characters, rows.last())? {
                Ok(row) => rows.push(row),
                Err(reason) => skipped.push(Skipped { characters, reason }),
            }
            progress.advance();
        }
        let drawn = rows.iter().filter(|row| row.figures.with_draws);
        let largest_fit = drawn.take_while(|row| self.fits(row)).last();
        let limiting = self.limiting(&rows);
        let (bottleneck, missed) =
            (limiting.map(|row| row.bottleneck), limiting.is_some_and(|row| !self.fits(row)));
        let (largest_crowd, limit_found) =
            self.search(runner, largest_fit.map_or(0, |row| row.figures.characters), missed)?;
        progress.advance();
        Ok(Series { name: runner.strategy, largest_crowd, limit_found, bottleneck, rows, skipped })
    }

    fn fits(&self, row: &Row) -> bool {
        row.figures.cycled_ms.median <= self.limits.budget_ms
    }

    /// The first that was drawn and missed the budget, or else the largest drawn.
    fn limiting<'r>(&self, rows: &'r [Row]) -> Option<&'r Row> {
        let misses = |row: &&Row| row.figures.with_draws && !self.fits(row);
        rows.iter().find(misses).or(largest_drawn(rows))
    }

    /// Of a grid, explains the crowd that sets its limit; of a recording, the heaviest frame.
    fn explain(&mut self, runner: &mut Runner, rows: &[Row]) -> Result<Option<Explanation>> {
        let row =
            if self.subject.recording().is_some() { rows.last() } else { self.limiting(rows) };
        let Some(row) = row else { return Ok(None) };
        let (mut size, mut number) = (row.figures.characters, None);
        if let Some(excerpt) = self.subject.recording() {
            excerpt.keep_heaviest(size, |shot| {
                runner
                    .probe(shot, Depth::Compute)
                    .map(|stats| (stats.triangles, stats.upload_bytes))
            })?;
            let (kept, characters) = excerpt.only_frame().expect("it has kept one");
            number = Some(kept);
            if self.limits.characters.is_none() {
                size = size.min(characters);
            }
        }
        let (pace, choices) = (
            self.pace(),
            Choices {
                options: self.tuning.crowd_options(self.scene),
                has_levels: !self.scene.no_lod,
                changing: self.tuning.changing(),
            },
        );
        let with_draws = largest_drawn(rows).is_some_and(|drawn| {
            let ms = drawn.fastest_ms * row.triangles as f64 / drawn.triangles.max(1) as f64;
            row.figures.with_draws || ms <= EXPLAINED_SLACK * self.slowest_frame_ms()
        });
        // Without `--frame`, a recording's row has the times of several frames in turn.
        let is_timed = number == self.tuning.frame && with_draws == row.figures.with_draws;
        let explained = self.attempt(runner, size, |runner, subject| {
            let own = (!is_timed).then(|| measure::row(runner, subject, size, with_draws, pace));
            let (own, shot) = (own.transpose()?, subject.advance());
            let breakdown = Breakdown::of(runner, shot, number, own.as_ref().unwrap_or(row))?;
            Ok(Explanation {
                advice: advice::gather(runner, shot, &breakdown, &choices)?,
                breakdown,
            })
        })?;
        Ok(explained
            .inspect_err(|reason| warn(format_args!("no frame is explained: {reason}")))
            .ok())
    }

    /// The row for a smaller crowd tells whether this one can be measured in reasonable time.
    fn row(&mut self, runner: &mut Runner, size: usize, smaller: Option<&Row>) -> Attempt<Row> {
        let (strategy, pace, slowest) = (runner.strategy, self.pace(), self.slowest_frame_ms());
        // What a baseline has is measured however slow it has become.
        let old = self.baseline.as_ref().and_then(|baseline| baseline.row(strategy, size)).cloned();
        let growth = |row: &Row| size as f64 / row.figures.characters as f64;
        let undrawn_ms = smaller.map_or(0.0, |row| row.fastest_undrawn_ms * growth(row));
        if old.is_none() && undrawn_ms > 2.0 * slowest && self.has_room(strategy, size).is_ok() {
            let seconds = undrawn_ms / 1e3;
            return Ok(Err(format!(
                "a frame would take about {seconds:.1} s; allow more --seconds"
            )));
        }
        let must_draw = size <= self.drawn_as_states;
        self.attempt(runner, size, |runner, subject| {
            let triangles = runner.count(subject, Depth::Compute)?.triangles;
            let can_draw = smaller.is_none_or(|row| {
                // Only a `Crowd` knows its triangles before it draws, and only its do not keep pace.
                let more = match triangles {
                    0 => growth(row),
                    _ => triangles as f64 / row.triangles.max(1) as f64,
                };
                row.figures.with_draws && row.fastest_ms * more <= slowest
            });
            let with_draws = old.as_ref().map_or(must_draw || can_draw, |old| old.with_draws);
            let mut row = measure::row(runner, subject, size, with_draws, pace)?;
            for _ in 0..RETRIES {
                if old.iter().any(|old| !regressions(strategy, old, &row.figures).is_empty()) {
                    row = measure::row(runner, subject, size, with_draws, pace)?;
                }
            }
            Ok(row)
        })
    }

    /// Bisects between a size that fits the budget and the next. Also says whether any size missed it.
    fn search(
        &mut self,
        runner: &mut Runner,
        mut fits: usize,
        mut missed: bool,
    ) -> Result<(usize, bool)> {
        let next = self.sizes.iter().copied().find(|&size| size > fits);
        let is_affordable = missed || self.limits.budget_ms < self.slowest_frame_ms();
        let Some(mut above) = next.filter(|_| is_affordable) else { return Ok((fits, missed)) };
        let pace = match self.pace() {
            Pace::Time(run) => Pace::Time(run * measure::RUNS / PROBES),
            frames => frames,
        };
        for _ in 0..PROBES {
            let size = ((fits as f64 * above as f64).sqrt() as usize).max(fits + 1);
            if size >= above {
                break;
            }
            let frame_ms = self.attempt(runner, size, |runner, subject| {
                let frames = measure::cycled(runner, subject, Depth::Draw, pace)?;
                Ok(Spread::of(frames.iter().map(Timing::whole)).median)
            })?;
            match frame_ms {
                Ok(ms) if ms <= self.limits.budget_ms => fits = size,
                _ => (above, missed) = (size, missed || frame_ms.is_ok()),
            }
        }
        Ok((fits, missed))
    }

    /// Measures a crowd, unless memory or the renderer has no room for it.
    fn attempt<T>(
        &mut self,
        runner: &mut Runner,
        size: usize,
        measure: impl FnOnce(&mut Runner, &mut Subject) -> Result<T>,
    ) -> Attempt<T> {
        if let Err(reason) = self.has_room(runner.strategy, size) {
            return Ok(Err(reason));
        }
        let changing = (runner.strategy == Strategy::Retained).then(|| self.tuning.changing());
        self.subject.resize(size, changing);
        let is_refusal = |error: &anyhow::Error| {
            error.is::<sdl3::Error>()
                || matches!(
                    error.downcast_ref(),
                    Some(RenderError::Sdl { .. } | RenderError::OverLimit { .. })
                )
        };
        match measure(runner, &mut self.subject) {
            Err(error) if is_refusal(&error) => {
                // Lets go of whatever the attempt had taken.
                *runner = self.runner(runner.strategy)?;
                Ok(Err(format!("it does not fit on the GPU: {error}")))
            }
            result => result.map(Ok),
        }
    }

    fn has_room(&self, strategy: Strategy, size: usize) -> Result<(), String> {
        let bytes = size.saturating_mul(strategy.footprint(self.subject.most_joints()));
        let (mib, limit) = (bytes.div_ceil(1 << 20) as u64, self.limits.memory_mib);
        let needs = format!("it does not fit in memory: it needs about {} MiB", grouped(mib));
        if mib > limit {
            Err(format!("{needs} of {}", grouped(limit)))
        } else if std::hint::black_box(Vec::<u8>::new()).try_reserve_exact(bytes).is_err() {
            Err(format!("{needs}, which the system refuses"))
        } else if strategy.poses() == Poses::Gpu && size > MAX_CHARACTERS {
            Err(format!("it does not fit in one Crowd: {} do", grouped(MAX_CHARACTERS as u64)))
        } else {
            Ok(())
        }
    }

    /// A series' search takes as long as one of its rows, and so does the explanation.
    fn steps(&self) -> usize {
        Strategy::ALL.len() * (self.sizes.len() + 1) + 1
    }

    fn pace(&self) -> Pace {
        let runs = self.steps() as u32 * measure::RUNS;
        self.limits.frames.map_or(Pace::Time(self.limits.time / runs), Pace::Frames)
    }

    /// A row takes ten frames at the least, so a few of these are all that there is time for.
    fn slowest_frame_ms(&self) -> f64 {
        match self.limits.frames {
            Some(_) => f64::INFINITY,
            None => self.limits.time.as_secs_f64() * 1e3 / 50.0,
        }
    }
}

fn largest_drawn(rows: &[Row]) -> Option<&Row> {
    rows.iter().rfind(|row| row.figures.with_draws)
}

fn settings(scene: &SceneArgs) -> [(&'static str, String); 6] {
    let switch = |off: bool| if off { "off" } else { "on" }.to_owned();
    let clips = Vec::from_iter(std::iter::once(&scene.clip).chain(&scene.blend).cloned());
    [
        ("size", format!("{}x{}", scene.size.0[0], scene.size.0[1])),
        ("camera", format!("{:?}", scene.camera.unwrap_or_default()).to_lowercase()),
        ("clip", clips.join("+")),
        ("lod", switch(scene.no_lod)),
        ("cull", switch(scene.no_cull)),
        ("threads", rayon::current_num_threads().to_string()),
    ]
}
