//! A host's own fragment shaders, on both renderers.

mod fixture;
mod gbuffer;
mod mismatch;
mod motion;
