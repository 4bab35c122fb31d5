//! Cooking: from a [`RigBuilder`] to a checked, baked [`Rig`](crate::Rig) with levels of detail.

mod bake;
mod bounds;
pub(crate) mod builder;
pub(crate) mod hash;
mod lod;
mod magnitude;
pub(crate) mod pack;
mod pose_error;
mod prune;
mod root_motion;
mod transfer;
mod validate;

pub use builder::RigBuilder;
pub use transfer::ClipReport;
