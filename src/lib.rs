//! throng draws crowds of skinned characters inside a host engine's SDL3 GPU frame.

mod animation;
#[cfg(feature = "hecs")]
pub mod ecs;
mod parallel;
mod rig;

pub use animation::*;
pub use glam;
#[cfg(feature = "hecs")]
pub use hecs;
pub use rig::*;
