//! What the native viewer and the browser's share: the clock, the cameras, the timeline and the
//! light. It has no window, GPU or clock of its own.
//!
//! It is a part of `throng-cli`, and changes with it.

#![allow(missing_docs, reason = "it has no users but the two viewers")]

mod camera;
mod clock;
mod frame;
mod orbit;
pub mod outdoors;
mod playback;
mod shadows;
mod timeline;
mod transport;

pub use camera::{CameraController, CameraMode};
pub use frame::{ShownFrame, posed_bounds};
pub use orbit::Orbit;
pub use playback::{Playback, Seek, Source};
pub use timeline::Timeline;
pub use transport::{Control, Transport};
