//! The states in which a draw can differ, each of which needs its own SDL pipeline.

use super::vertices::VertexKind;
use crate::rig::shading::Surface;

/// What tells one of a `Pipeline`'s SDL pipelines from another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub vertices: VertexKind,
    pub wide: bool,
    /// Whether the mesh has them.
    pub tangents: bool,
    /// Whether the draw does not depend on appearances.
    pub plain: bool,
    pub surface: Surface,
    pub sides: Sides,
    pub effects: Effects,
    pub clockwise: bool,
    pub depth_clamp: bool,
}

/// The faces to draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Sides {
    Both,
    Front,
    /// A mirrored character's outside.
    Back,
}

/// What the look adds to the lighting.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Effects {
    pub shadowed: bool,
    pub fogged: bool,
}
