//! throng draws crowds of skinned characters inside a host engine's SDL3 GPU frame. The host owns the
//! device, the window, the command buffer and the render pass; throng owns rigs, poses and its buffers.
//!
//! Everything meets in a [`Frame`]: plain data that says what every character is doing at one instant.
//!
//! | To | Use |
//! |---|---|
//! | Load a character from glTF or FBX, or build one | [`Rig::load`], [`RigBuilder`]; keep them in [`Rigs`] |
//! | Give it another skeleton's clips | [`RigBuilder::retarget_clips_from`] |
//! | Cook it offline, so that it opens fast | [`Rig::to_bytes`] |
//! | Make its characters differ | [`Appearance`], [`Rig::random_appearance`] |
//! | Fill a frame | [`ecs::animate`], or your own loop with an [`Animator`] for each [`CharacterState`] |
//! | Draw it, posed and culled on the GPU | [`Crowd`] |
//! | Keep a crowd on the GPU, and upload only its changes | [`Population`], [`Prepare`] |
//! | Draw your own palettes | [`SkinnedRenderer`] |
//! | Pose it without a GPU | [`Palettes`], [`Pose`] |
//! | Record, replay, compare or stream it | [`replay`] |
//! | Test rigs without a window | [`check`], [`Headless`], [`Offscreen`] |
//!
//! ```
//! # #[cfg(all(feature = "hecs", feature = "renderer"))] {
//! use throng::ecs::{self, AnimatedCharacter, Position};
//! use throng::glam::{Vec3, camera::rh};
//! use throng::{hecs::World, *};
//!
//! let mut rigs = Rigs::new();
//! let rig = rigs.add(Rig::mannequin()); // or Rig::load("knight.glb")?
//! let walk = rigs[rig].clip("walk")?;
//! let mut world = World::new();
//! world.spawn((AnimatedCharacter::new(rig).playing(walk), Position(Vec3::ZERO)));
//!
//! // These two stand in for your device and your render pass.
//! let mut gpu = Headless::new()?;
//! let mut target = Offscreen::new(gpu.device(), [256, 256], Targets::default())?;
//!
//! let mut crowd = Crowd::new(gpu.device(), CrowdOptions::default())?;
//! let lit = crowd.pipeline(PipelineDesc::opaque(Targets::default()))?;
//! let camera = View::new(
//!     rh::view::look_at_mat4(Vec3::new(0.0, 1.0, 3.0), Vec3::Y, Vec3::Y),
//!     rh::proj::directx::perspective(1.0, 1.0, 0.1, 100.0),
//!     target.size(),
//! );
//! let mut frame = Frame::new();
//!
//! // Each frame:
//! ecs::animate(&mut world, &rigs, 1.0 / 60.0, &mut frame);
//! let commands = gpu.begin()?;
//! crowd.prepare(&commands, &rigs, &frame, &[camera])?;
//! target.pass(&commands, |pass| crowd.draw(pass, &commands, 0, &lit))?;
//! gpu.submit(commands)?;
//! # assert_eq!(crowd.wait_for_counts()?.views[0].drawn, 1);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Cargo features
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `renderer` | on | Both renderers and the headless device. Without it there is no SDL. |
//! | `hecs` | on | [`ecs`] |
//! | `fbx` | on | The FBX importer |
//! | `replay` | on | [`replay`] |
//! | `export` | | `Rig::to_glb` |
//! | `live` | | A game's frames, streamed to other processes |
//! | `tracing` | | Spans around each step of a frame |
//! | `sdl-static`, `sdl-from-source` | | SDL built with cmake, in place of the system's |
//!
//! Built for `wasm32`, whatever the features, it has no importers, cooking, renderer, recorder or
//! live stream. It loads `.rig` files, poses characters and reads recordings.
//!
//! Units are metres and seconds, right-handed with Y up. [`glam`], [`hecs`], [`rayon`], [`sdl3`] and
//! [`sdl3_sys`] are re-exported, because a host must use the same versions.

// Rigs and poses keep some data for the optional parts alone. The default build still finds dead code.
#![cfg_attr(
    any(
        target_arch = "wasm32",
        not(all(feature = "renderer", feature = "hecs", feature = "replay", feature = "fbx"))
    ),
    allow(dead_code, rustdoc::broken_intra_doc_links)
)]
#![cfg_attr(target_arch = "wasm32", allow(unused_imports))]

mod animation;
#[cfg(all(feature = "live", target_arch = "wasm32"))]
#[doc(hidden)]
pub mod browser;
#[cfg(not(target_arch = "wasm32"))]
pub mod check;
#[cfg(not(target_arch = "wasm32"))]
mod cook;
#[cfg(feature = "hecs")]
pub mod ecs;
#[cfg(all(feature = "export", not(target_arch = "wasm32")))]
mod export;
#[cfg(not(target_arch = "wasm32"))]
mod import;
mod parallel;
#[cfg(all(feature = "renderer", not(target_arch = "wasm32")))]
mod renderer;
#[cfg(feature = "replay")]
pub mod replay;
mod rig;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use animation::*;
#[cfg(not(target_arch = "wasm32"))]
pub use cook::*;
pub use glam;
#[cfg(feature = "hecs")]
pub use hecs;
pub use parallel::with_thread_pool;
pub use rayon;
#[cfg(all(feature = "renderer", not(target_arch = "wasm32")))]
pub use renderer::*;
pub use rig::*;
#[cfg(all(feature = "renderer", not(target_arch = "wasm32")))]
pub use {sdl3, sdl3_sys};

#[cfg(all(doctest, feature = "hecs", feature = "renderer"))]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(all(doctest, feature = "renderer"))]
#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;

#[cfg(all(doctest, feature = "hecs"))]
#[doc = include_str!("../docs/animation.md")]
struct AnimationGuide;

#[cfg(all(doctest, feature = "renderer"))]
#[doc = include_str!("../docs/engine.md")]
struct EngineGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/rigs.md")]
struct RigsGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/retargeting.md")]
struct RetargetingGuide;

#[cfg(all(doctest, feature = "hecs"))]
#[doc = include_str!("../docs/appearance.md")]
struct AppearanceGuide;

#[cfg(all(doctest, feature = "renderer"))]
#[doc = include_str!("../docs/check.md")]
struct CheckGuide;

#[cfg(all(doctest, feature = "hecs", feature = "replay"))]
#[doc = include_str!("../docs/recordings.md")]
struct RecordingsGuide;

#[cfg(all(doctest, feature = "live"))]
#[doc = include_str!("../docs/live.md")]
struct LiveGuide;

// The random rigs are shared with the integration tests, and name the crate as those do.
#[cfg(test)]
extern crate self as throng;
#[cfg(test)]
#[path = "../tests/common/random.rs"]
mod random;
