//! What a profile found. Serialised, this is `--json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::advice::Advice;
use super::breakdown::Breakdown;
use super::row::{Row, Step};
use super::strategy::Strategy;

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub setup: Setup,
    pub software_adapter: bool,
    pub method: &'static str,
    pub budget_ms: f64,
    /// The share of the retained population that was set in each frame.
    pub changing: f64,
    pub strategies: Vec<Series>,
    /// `None` if no crowd could be measured as states.
    #[serde(flatten)]
    pub explanation: Option<Explanation>,
    #[serde(rename = "baseline", skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
}

impl Report {
    pub const METHOD: &str = "SDL has no GPU timers, so transfer, compute and draw are differences \
        between the submit-to-fence times of frames that stop after each.";

    pub fn rows(&self) -> impl Iterator<Item = (Strategy, &Row)> {
        self.strategies.iter().flat_map(|series| series.rows.iter().map(|row| (series.name, row)))
    }
}

/// Why one frame costs what it does, and what to try.
#[derive(Serialize)]
pub struct Explanation {
    pub breakdown: Breakdown,
    pub advice: Vec<Advice>,
}

/// What must be the same for two runs to be compared.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub adapter: String,
    /// The rig's name, or the recording's.
    pub subject: String,
    pub fingerprint: String,
    pub settings: BTreeMap<String, String>,
}

/// One strategy, at each size.
#[derive(Serialize)]
pub struct Series {
    pub name: Strategy,
    /// The largest that was seen to fit the budget.
    pub largest_crowd: usize,
    /// Whether a larger one was seen not to.
    pub limit_found: bool,
    /// Of the first crowd that was drawn and missed the budget, or else of the largest drawn.
    pub bottleneck: Option<Step>,
    pub rows: Vec<Row>,
    pub skipped: Vec<Skipped>,
}

#[derive(Serialize)]
pub struct Skipped {
    pub characters: usize,
    pub reason: String,
}

#[derive(Serialize)]
pub struct Comparison {
    /// Rows that both runs have.
    pub compared: usize,
    pub regressions: Vec<Regression>,
}

#[derive(Debug, Serialize)]
pub struct Regression {
    pub strategy: Strategy,
    pub characters: usize,
    /// A field of [`Figures`].
    pub figure: &'static str,
    pub old: f64,
    pub new: f64,
    /// The most that would have passed.
    pub limit: f64,
}
