//! Presenting a report. The terminal and the page share their `words`, `tables` and `why`.

mod chart;
pub mod html;
mod tables;
pub mod terminal;
pub mod trace;
mod why;
mod words;
