//! throng draws crowds of skinned characters inside a host engine's SDL3 GPU frame.

mod animation;
pub mod check;
#[cfg(feature = "hecs")]
pub mod ecs;
mod parallel;
#[cfg(feature = "renderer")]
mod renderer;
#[cfg(feature = "replay")]
pub mod replay;
mod rig;

pub use animation::*;
pub use glam;
#[cfg(feature = "hecs")]
pub use hecs;
#[cfg(feature = "renderer")]
pub use renderer::*;
pub use rig::*;
#[cfg(feature = "renderer")]
pub use {sdl3, sdl3_sys};

#[cfg(all(doctest, feature = "hecs"))]
#[doc = include_str!("../docs/animation.md")]
struct AnimationGuide;

#[cfg(all(doctest, feature = "renderer"))]
#[doc = include_str!("../docs/engine.md")]
struct EngineGuide;

// The random rigs are shared with the integration tests, and name the crate as those do.
#[cfg(test)]
extern crate self as throng;
#[cfg(test)]
#[path = "../tests/common/random.rs"]
mod random;
