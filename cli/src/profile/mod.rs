//! Measuring where a frame's time and bytes go. See `docs/profiling.md`.
//!
//! A [`Sweep`] takes each strategy through crowds of growing size. At each, `measure` has a `Runner`
//! time frames of the [`Subject`] and sums them up as a row of the report, which `output` presents.

mod bare_copy;
mod baseline;
mod excerpt;
mod host;
mod measure;
pub mod output;
mod report;
mod runner;
mod strategy;
mod subject;
mod sweep;

pub use baseline::Baseline;
pub use subject::Subject;
pub use sweep::{Limits, Sweep};
