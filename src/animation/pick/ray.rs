//! A ray, and where it meets boxes and triangles.

use glam::{DVec4, Vec2, Vec3};

use super::to_clip;
use crate::animation::View;
use crate::rig::Aabb;

/// A ray in the world, for [`Frame::pick`](crate::Frame::pick).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ray {
    origin: Vec3,
    direction: Vec3,
    length: f32,
    pub(super) mask: u16,
}

impl View {
    /// The ray from the near plane to the far one through a point, in pixels from the viewport's top
    /// left. It meets only characters that this view sees.
    pub fn ray(&self, pixel: Vec2) -> Ray {
        let clip = to_clip(self, pixel).as_dvec2();
        let (to_view, to_world) =
            (self.projection.as_dmat4().inverse(), self.view.as_dmat4().inverse());
        let at_depth = |depth: f64| to_view * clip.extend(depth).extend(1.0);
        // Nearer is a larger `w` in perspective, and a larger Z in an orthographic view.
        let (zero, one) = (at_depth(0.0), at_depth(1.0));
        let (near, far) = if (zero.w, zero.z) > (one.w, one.z) { (zero, one) } else { (one, zero) };
        let place = |point: DVec4| to_world.transform_point3(point.truncate() / point.w);

        let ray = Ray::new(place(near).as_vec3(), (place(near + far) - place(near)).as_vec3());
        let length = if far.w > 0.0 { place(far).distance(place(near)) } else { f64::INFINITY };
        ray.with_length(length as f32).with_mask(self.mask)
    }
}

impl Ray {
    /// An endless ray that meets every character that is not hidden. Without a direction it meets none.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self {
            origin,
            direction: direction.normalize_or_zero(),
            length: f32::INFINITY,
            mask: u16::MAX,
        }
    }

    /// Ending after `length`, as at a wall.
    #[must_use]
    pub const fn with_length(self, length: f32) -> Self {
        Self { length, ..self }
    }

    /// Meeting only characters whose view mask shares a bit with `mask`.
    #[must_use]
    pub const fn with_mask(self, mask: u16) -> Self {
        Self { mask, ..self }
    }

    /// Where it starts.
    pub const fn origin(&self) -> Vec3 {
        self.origin
    }

    /// Of unit length.
    pub const fn direction(&self) -> Vec3 {
        self.direction
    }

    /// The point at `distance` along it.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The distance at which it is first within a box.
    #[inline]
    pub(super) fn enters(&self, bounds: &Aabb) -> Option<f32> {
        // Rounding must not lose a triangle that lies in one of the box's faces.
        let bounds = bounds.padded(bounds.min.abs().max(bounds.max.abs()).max_element() * 1e-5);
        let [low, high] =
            [bounds.min, bounds.max].map(|side| (side - self.origin) / self.direction);
        let (entry, exit) = (low.min(high).max_element().max(0.0), low.max(high).min_element());
        (entry <= exit && entry <= self.length && entry.is_finite()).then_some(entry)
    }

    /// The distance at which it meets either side of a triangle, after Möller and Trumbore.
    pub(super) fn meets(&self, [a, b, c]: [Vec3; 3]) -> Option<f32> {
        /// Closes the cracks that rounding opens along shared edges.
        const OVERLAP: f32 = 1e-4;
        let (ab, ac, offset) = (b - a, c - a, self.origin - a);
        let (across_ac, across_ab) = (self.direction.cross(ac), offset.cross(ab));
        let scaled =
            Vec3::new(offset.dot(across_ac), self.direction.dot(across_ab), ac.dot(across_ab));
        let [u, v, distance] = (scaled / ab.dot(across_ac)).to_array();
        let is_within = u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP;
        (is_within && (0.0..=self.length).contains(&distance)).then_some(distance)
    }
}
