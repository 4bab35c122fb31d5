//! Levels of detail.

use super::builder::PendingMesh;
use super::{LoadOptions, Rig};

/// Fills `rig.levels`, finest first, and adds any materials that they need.
pub(super) fn add_levels(_rig: &mut Rig, _supplied: Vec<PendingMesh>, _options: &LoadOptions) {}
