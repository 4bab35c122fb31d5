//! What a profile found. Serialised, this is `--json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::advice::Advice;
use super::breakdown::Breakdown;
use super::runner::Timing;
use super::strategy::Strategy;
use crate::timing::Spread;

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

/// The part of a row that is held against a baseline.
#[derive(Clone, Serialize, Deserialize)]
pub struct Figures {
    pub characters: usize,
    /// False if drawing would have taken too long, so that frames stop before it.
    pub with_draws: bool,
    pub upload_bytes: u64,
    pub upload_ms: Spread,
    pub cycled_ms: Spread,
}

#[derive(Serialize)]
pub struct Row {
    #[serde(flatten)]
    pub figures: Figures,
    pub waiting_ms: Spread,
    /// In the shorter of the cycled and the waiting run.
    pub frames: usize,
    pub bare_copy_ms: Spread,
    pub upload_ratio: f64,
    pub stages_ms: Stages,
    /// Their sum, over the median waiting frame.
    pub stages_ratio: f64,
    pub bottleneck: Step,
    pub uploads: BTreeMap<&'static str, u64>,
    pub draw_calls: u32,
    pub triangles: u64,
    pub drawn: usize,
    pub culled: usize,
    pub gpu_bytes: u64,
    /// Of the waiting frames, and of those without draws. One stall cannot inflate these, so they
    /// predict the next size.
    #[serde(skip)]
    pub fastest_ms: f64,
    #[serde(skip)]
    pub fastest_undrawn_ms: f64,
    #[serde(skip)]
    pub traced: Vec<Timing>,
}

pub type Stages = BTreeMap<Step, f64>;

/// A stage of a frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Step {
    Update,
    Pose,
    Pack,
    Map,
    Record,
    Transfer,
    Compute,
    Draw,
}

impl Step {
    pub const NAMES: [&str; 8] =
        ["update", "pose", "pack", "map", "record", "transfer", "compute", "draw"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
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
