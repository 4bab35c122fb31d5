//! Measuring where a frame's time and bytes go. See `docs/profiling.md`.
//!
//! A [`Sweep`] takes each strategy through crowds of growing size. At each, `measure` has a `Runner`
//! time frames of the [`Subject`] and sums them up as a row of the report, which `output` presents.
//! One frame is then taken apart in `breakdown`, and `advice` finds what would make it cheaper.

mod advice;
mod bare_copy;
mod baseline;
mod breakdown;
mod excerpt;
mod feature;
mod host;
mod measure;
pub mod output;
mod report;
mod row;
mod runner;
mod shot;
mod strategy;
mod subject;
mod sweep;
mod tuning;

pub use baseline::Baseline;
pub use subject::Subject;
pub use sweep::{Limits, Sweep};
pub use tuning::TuningArgs;
