//! throng draws crowds of skinned characters inside a host engine's SDL3 GPU frame.

mod animation;
mod parallel;
mod rig;

pub use animation::*;
pub use glam;
pub use rig::*;
