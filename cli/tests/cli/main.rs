//! Runs the `throng` binary.

mod check;
mod doctor;
#[path = "../../../tests/common/gltf_file.rs"]
mod gltf_file;
#[cfg(unix)]
mod interrupt;
mod live;
mod output;
mod page;
mod profile;
mod recordings;
mod replay;

// These drive windows through X11.
#[cfg(target_os = "linux")]
mod demo;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod examples;

mod retarget;
mod rigs;
mod statues;
