//! Bounds that hold for the animated mesh.
//!
//! A skinned vertex is a weighted mean of where each of its joints would put it, so it lies within
//! any convex shape around the moved boxes of the vertices that each joint touches.

use glam::Affine3A;

use super::Aabb;

/// The most additive layers that a character can have.
const ADDITIVE_LAYERS: usize = 4;

#[derive(Debug, Clone, Default)]
pub(crate) struct Bounds {
    /// Every joint that moves a vertex.
    pub parts: Vec<Part>,
    /// For each clip, then the rest pose: a box around all that it does, at every level of detail.
    pub clips: Vec<Aabb>,
    /// By the number of additive layers: a distance from the origin that no blend exceeds.
    pub reach: [f32; ADDITIVE_LAYERS + 1],
    /// For each morph, the largest magnitude that a clip gives its weight.
    pub morph_extremes: Vec<f32>,
}

/// The vertices that one joint touches.
#[derive(Debug, Clone)]
pub(crate) struct Part {
    pub joint: usize,
    /// Around them in the bind pose.
    pub unmorphed: Aabb,
    /// Each morph that moves them, and the furthest that it moves one.
    pub morphs: Vec<(usize, f32)>,
}

impl Part {
    pub fn morphed(&self, weight: impl Fn(usize) -> f32) -> Aabb {
        self.unmorphed.padded(self.morphs.iter().map(|&(m, reach)| weight(m).abs() * reach).sum())
    }
}

impl Bounds {
    /// A box around one pose.
    pub fn around_pose(&self, palette: &[Affine3A], morph_weights: &[f32]) -> Aabb {
        self.parts.iter().fold(Aabb::EMPTY, |all, part| {
            all.union(part.morphed(|morph| morph_weights[morph]).transformed(&palette[part.joint]))
        })
    }
}
