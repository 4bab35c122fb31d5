//! A camera, as the host's matrices describe it.

use glam::{Affine3A, Mat4, Vec3, Vec4};

use crate::rig::Aabb;

/// A camera or a light: the host's matrices, its viewport's size, and whom it sees.
///
/// Depth runs from 0 to 1 with Y up, as in glam's `directx` projections. Reversed depth, an infinite
/// far plane and orthographic projections all work; an orthographic view must look down −Z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    pub(crate) view: Mat4,
    pub(crate) projection: Mat4,
    pub(crate) previous: Option<Mat4>,
    pub(crate) size: [u32; 2],
    pub(crate) mask: u16,
    pub(crate) depth_clamp: bool,
}

impl View {
    /// A view that sees every character that is not hidden. `size` is in pixels.
    pub const fn new(view: Mat4, projection: Mat4, size: [u32; 2]) -> Self {
        Self { view, projection, previous: None, size, mask: u16::MAX, depth_clamp: false }
    }

    /// Seeing only characters whose view mask shares a bit with `mask`.
    #[must_use]
    pub const fn with_mask(self, mask: u16) -> Self {
        Self { mask, ..self }
    }

    /// Clamping depth instead of clipping it, so that characters between a light and its near plane
    /// still cast shadows.
    #[must_use]
    pub const fn with_depth_clamp(self, depth_clamp: bool) -> Self {
        Self { depth_clamp, ..self }
    }

    /// With where the camera was a frame ago, for motion vectors.
    #[must_use]
    pub fn with_previous(self, previous: &View) -> Self {
        Self { previous: Some(previous.view_projection()), ..self }
    }

    /// From the world to clip space.
    pub fn view_projection(&self) -> Mat4 {
        self.projection * self.view
    }

    /// The viewport's width and height, in pixels.
    pub const fn size(&self) -> [u32; 2] {
        self.size
    }

    /// See [`with_mask`](Self::with_mask).
    pub const fn mask(&self) -> u16 {
        self.mask
    }

    /// Where the camera is, with `w` 1; or, if orthographic, the direction towards it, with `w` 0.
    pub(crate) fn eye(&self) -> Vec4 {
        let to_world = self.view.inverse();
        if self.projection.z_axis.w == 0.0 { to_world.z_axis } else { to_world.w_axis }
    }

    /// How far in front of the camera a point is.
    pub(crate) fn distance_to(&self, point: Vec3) -> f32 {
        self.view.row(2).dot(point.extend(1.0)) * self.forward_sign()
    }

    /// Whether it shows anticlockwise triangles as clockwise, as a mirror or a flipped Y does.
    pub(crate) fn flips_winding(&self) -> bool {
        let across = self.projection.x_axis.truncate().cross(self.projection.y_axis.truncate()).z;
        across * self.view.determinant() * self.forward_sign() > 0.0
    }

    /// Which way along its own Z the camera looks.
    fn forward_sign(&self) -> f32 {
        if self.projection.z_axis.w > 0.0 { 1.0 } else { -1.0 }
    }
}

/// What a view can see, and how large. `shaders/classify.comp` does the same sums on the same bytes.
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Frustum {
    /// Facing inwards, and not normalised. One that is all zeros culls nothing.
    pub planes: [Vec4; 6],
    /// Gives a point's clip-space `w`: its depth, or 1 in an orthographic view.
    pub w_row: Vec4,
    /// Pixels that a metre covers where `w` is 1.
    pub pixels_per_metre: f32,
    pub mask: u32,
    pub padding: [u32; 2],
}

impl Frustum {
    pub fn new(view: &View) -> Self {
        let clip = view.view_projection();
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip.row(row));
        let (near, far) = if view.depth_clamp { (Vec4::ZERO, Vec4::ZERO) } else { (z, w - z) };
        // Crossing with the view direction takes out the skew of an off-centre projection.
        let forward = w.truncate().normalize_or_zero();
        let spread = |row: Vec4| row.truncate().reject_from_normalized(forward).length();
        let [width, height] = view.size.map(|pixels| pixels as f32);
        Self {
            planes: [w + x, w - x, w + y, w - y, near, far],
            w_row: w,
            pixels_per_metre: (spread(x) * width).max(spread(y) * height) / 2.0,
            mask: view.mask.into(),
            padding: [0; 2],
        }
    }

    /// May keep a hidden box; never drops a visible one.
    pub fn may_see(&self, bounds: &Aabb, to_world: &Affine3A) -> bool {
        self.planes.iter().all(|&plane| furthest_along(plane, bounds, to_world) >= 0.0)
    }

    /// Pixels that a metre covers at the box's nearest point.
    pub fn magnification(&self, bounds: &Aabb, to_world: &Affine3A) -> f32 {
        self.pixels_per_metre / (-furthest_along(-self.w_row, bounds, to_world)).max(1e-6)
    }
}

/// The largest value that a plane's equation takes in a placed box.
fn furthest_along(plane: Vec4, bounds: &Aabb, to_world: &Affine3A) -> f32 {
    let local: Vec3 = to_world.matrix3.transpose() * plane.truncate();
    let origin = plane.dot(to_world.translation.extend(1.0));
    origin + local.dot(bounds.center()) + local.abs().dot(bounds.size() / 2.0)
}
