//! throng draws crowds of skinned characters inside a host engine's SDL3 GPU frame.

mod rig;

pub use glam;
pub use rig::*;
