//! The part of the world behind a box on the screen.

use glam::{Vec2, Vec3, Vec4};

use super::to_clip;
use crate::animation::View;
use crate::rig::Aabb;

pub(super) struct Volume {
    /// Facing inwards.
    planes: [Vec4; 6],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Overlap {
    Outside,
    Unsure,
    Inside,
}

impl Volume {
    /// `None` if the box misses the viewport, or is not finite.
    pub fn behind(view: &View, corner: Vec2, opposite: Vec2) -> Option<Self> {
        let (a, b) = (to_clip(view, corner), to_clip(view, opposite));
        let (low, high) = (a.min(b).max(Vec2::NEG_ONE), a.max(b).min(Vec2::ONE));
        let clip = view.view_projection();
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip.row(row));
        let planes = [x - w * low.x, w * high.x - x, y - w * low.y, w * high.y - y, z, w - z];
        let is_sound = a.is_finite() && b.is_finite() && clip.is_finite();
        (is_sound && low.cmple(high).all()).then_some(Self { planes })
    }

    #[inline]
    pub fn overlap(&self, bounds: &Aabb) -> Overlap {
        let (center, half) = (bounds.center().extend(1.0), (bounds.size() / 2.0).extend(0.0));
        let mut overlap = Overlap::Inside;
        for plane in self.planes {
            let (middle, spread) = (plane.dot(center), plane.abs().dot(half));
            if middle + spread < 0.0 {
                return Overlap::Outside;
            } else if middle - spread < 0.0 {
                overlap = Overlap::Unsure;
            }
        }
        overlap
    }

    /// Whether anything is left of a triangle once every plane has clipped it.
    pub fn touches(&self, triangle: [Vec3; 3]) -> bool {
        let corners = triangle.map(|corner| corner.extend(1.0));
        if self.planes.iter().any(|plane| corners.iter().all(|&corner| plane.dot(corner) < 0.0)) {
            return false;
        }
        let clipped =
            self.planes.iter().fold(corners.to_vec(), |polygon, &plane| clip(&polygon, plane));
        !clipped.is_empty()
    }
}

fn clip(polygon: &[Vec4], plane: Vec4) -> Vec<Vec4> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (start, end) = (plane.dot(from), plane.dot(to));
        if start >= 0.0 {
            kept.push(from);
        }
        if (start >= 0.0) != (end >= 0.0) {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}
