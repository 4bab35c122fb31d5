//! Presenting a report. The terminal and the page share their `words` and `tables`.

mod chart;
pub mod html;
mod tables;
pub mod terminal;
pub mod trace;
mod words;
