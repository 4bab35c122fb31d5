//! Holding a run against an earlier one.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::report::{Comparison, Regression, Series, Setup};
use super::row::Figures;
use super::strategy::Strategy;
use crate::timing::{Spread, rounded};

/// A hundred times a long report.
const MOST_BYTES: u64 = 4 << 20;
/// Two runs differ by more than the frames of one do, so a time is also allowed this share of
/// itself, and this many milliseconds.
const DRIFT: (f64, f64) = (0.15, 0.05);

#[derive(Deserialize)]
pub struct Baseline {
    #[serde(skip)]
    path: PathBuf,
    #[serde(flatten)]
    setup: Setup,
    strategies: Vec<OldSeries>,
}

#[derive(Deserialize)]
struct OldSeries {
    name: Strategy,
    rows: Vec<Figures>,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let read =
            serde_json::from_reader(BufReader::new(file.take(MOST_BYTES))).with_context(|| {
                format!("{}: it is not from `throng profile --json`", path.display())
            })?;
        Ok(Self { path: path.to_owned(), ..read })
    }

    /// Refuses a baseline that measured something else.
    pub(super) fn check(&self, now: &Setup, sizes: &[usize]) -> Result<()> {
        let (file, old) = (self.path.display(), &self.setup);
        ensure!(
            old.adapter == now.adapter,
            "{file}: the baseline is from the adapter \"{}\", and this is \"{}\"",
            old.adapter,
            now.adapter
        );
        let another = if old.subject == now.subject { "another version of " } else { "" };
        ensure!(
            old.fingerprint == now.fingerprint,
            "{file}: the baseline is of {another}\"{}\", and this is \"{}\"",
            old.subject,
            now.subject
        );
        for key in old.settings.keys().chain(now.settings.keys()) {
            let [was, is] = [old, now].map(|run| run.settings.get(key).map_or("unset", |it| it));
            ensure!(was == is, "{file}: the baseline has {key} {was}, and this run has {is}");
        }
        let mut rows = self.strategies.iter().flat_map(|series| &series.rows);
        ensure!(
            rows.any(|row| sizes.contains(&row.characters)),
            "{file}: the baseline has none of this run's crowd sizes, {sizes:?}"
        );
        Ok(())
    }

    pub(super) fn row(&self, strategy: Strategy, characters: usize) -> Option<&Figures> {
        let series = self.strategies.iter().find(|series| series.name == strategy)?;
        series.rows.iter().find(|row| row.characters == characters)
    }

    pub(super) fn compare(&self, all: &[Series]) -> Comparison {
        let mut comparison = Comparison { compared: 0, regressions: Vec::new() };
        for series in all {
            for new in series.rows.iter().map(|row| &row.figures) {
                if let Some(old) = self.row(series.name, new.characters) {
                    comparison.compared += 1;
                    comparison.regressions.extend(regressions(series.name, old, new));
                }
            }
        }
        comparison
    }
}

pub(super) fn regressions(strategy: Strategy, old: &Figures, new: &Figures) -> Vec<Regression> {
    let time = |figure, old: Spread, new: Spread| {
        let slack = old.noise + new.noise + DRIFT.0 * old.median + DRIFT.1;
        (figure, old.median, new.median, rounded(old.median + slack))
    };
    let bytes = old.upload_bytes as f64;
    let figures = [
        ("upload_bytes", bytes, new.upload_bytes as f64, bytes),
        time("upload_ms", old.upload_ms, new.upload_ms),
        time("cycled_ms", old.cycled_ms, new.cycled_ms),
    ];
    let characters = new.characters;
    (figures.into_iter().filter(|(.., new, limit)| new > limit))
        .map(|(figure, old, new, limit)| Regression {
            strategy,
            characters,
            figure,
            old,
            new,
            limit,
        })
        .collect()
}

#[test]
fn only_what_passes_the_noise_of_both_runs_is_a_regression() {
    let row = |upload_bytes, median, noise| Figures {
        characters: 10,
        with_draws: true,
        upload_bytes,
        upload_ms: Spread::default(),
        cycled_ms: Spread { median, noise, ..Spread::default() },
    };
    let worse = |new| {
        let found = regressions(Strategy::States, &row(600, 10.0, 1.0), &new);
        Vec::from_iter(found.iter().map(|regression| regression.figure))
    };
    assert!(worse(row(590, 2.0, 0.0)).is_empty() && worse(row(600, 12.5, 0.0)).is_empty());
    assert!(worse(row(600, 13.0, 0.5)).is_empty());
    assert_eq!(worse(row(600, 13.0, 0.4)), ["cycled_ms"]);
    assert_eq!(worse(row(601, 10.0, 9.0)), ["upload_bytes"]);
}
