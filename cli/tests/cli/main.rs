//! Runs the `throng` binary.

mod check;
mod recordings;
