//! The order in which a character's own blended surfaces are drawn: from the inside out.
//!
//! Where one surface that faces the eye covers another, it is the further along its own normal. So one
//! order serves every view of hair over a scalp, or of a veil over a lens.

use glam::Vec3;

use super::{Aabb, AlphaMode, Mesh, Rig};

/// Surfaces within this share of the rig's size of each other keep the artist's order.
const STEP: f32 = 1.0 / 4096.0;

pub(crate) struct Layering {
    middle: Vec3,
    step: f32,
}

impl Layering {
    pub fn of(rig: &Rig) -> Self {
        let bounds = Aabb::around(rig.meshes.iter().flat_map(|mesh| &mesh.positions).copied());
        Self { middle: (bounds.min + bounds.max) / 2.0, step: bounds.size().max_element() * STEP }
    }

    /// Sorts inner surfaces first.
    pub fn depth(&self, positions: &[Vec3], triangles: &[[u32; 3]]) -> i32 {
        let (mut sum, mut area) = (0.0, f32::MIN_POSITIVE);
        for corners in triangles {
            let [a, b, c] = corners.map(|at| (positions[at as usize] - self.middle) / self.step);
            let normal = (b - a).cross(c - a);
            (sum, area) = (sum + normal.dot(a), area + normal.length());
        }
        (sum / area).round() as i32
    }

    /// Sorts all that is not blended first, and then inner meshes.
    pub fn rank(&self, rig: &Rig, mesh: &Mesh) -> Option<i32> {
        let is_blended = rig.material_of(mesh).alpha == AlphaMode::Blend;
        is_blended.then(|| self.depth(&mesh.positions, mesh.indices.as_chunks().0))
    }
}
