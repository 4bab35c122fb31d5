//! Runs the `throng` binary.

mod check;
mod recordings;

// These drive windows through X11.
#[cfg(target_os = "linux")]
mod demo;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod examples;
