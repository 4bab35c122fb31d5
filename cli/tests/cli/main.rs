//! Runs the `throng` binary.

mod check;
