//! A view, in the form that tests a whole crowd fastest on one thread.

use glam::{Mat4, Vec3, Vec3A, Vec4, Vec4Swizzles};

use crate::animation::view::Frustum;
use crate::animation::{Matrix3x4, View};
use crate::rig::Aabb;

/// Its places count from some origin.
pub(super) struct Culler {
    pub to_clip: Mat4,
    /// Where clip-space `w` is 1.
    pub pixels_per_metre: f32,
    /// Gives how far a point is inside each of the four sides.
    to_sides: Mat4,
    /// The plane whose value is clip-space `w`.
    depth: Vec4,
}

impl Culler {
    pub fn new(view: &View, origin: Vec3) -> Self {
        let [to_clip, _] = view.clip_matrices_from(origin);
        let [x, y, w] = [0, 1, 3].map(|row| to_clip.row(row));
        let [a, b, c, d] = [w + x, w - x, w + y, w - y].map(|side| side / side.xyz().length());
        Self {
            to_clip,
            pixels_per_metre: Frustum::new(view).pixels_per_metre,
            to_sides: Mat4::from_cols(a, b, c, d).transpose(),
            depth: w,
        }
    }

    /// May keep a hidden sphere; never drops a visible one.
    #[inline]
    pub fn may_see(&self, center: Vec3A, radius: f32) -> bool {
        (self.to_sides * center.extend(1.0)).cmpge(Vec4::splat(-radius)).all()
    }

    /// The least clip-space `w` in a box of model space.
    #[inline]
    pub fn nearest(&self, bounds: &Aabb, to_world: &Matrix3x4) -> f32 {
        let [x, y, z] = to_world.rows.map(Vec4::from);
        let plane = x * self.depth.x + y * self.depth.y + z * self.depth.z;
        let [low, high] = [bounds.min, bounds.max].map(|corner| plane * corner.extend(1.0));
        low.min(high).element_sum() + self.depth.w
    }
}
