//! What was measured of one strategy at one size.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::runner::Timing;
use crate::timing::Spread;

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
