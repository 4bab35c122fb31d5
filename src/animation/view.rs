//! A camera, as the host's matrices describe it.

use glam::{Affine3A, DMat4, Mat4, Vec2, Vec3, Vec4};

use crate::rig::Aabb;

/// A camera or a light: the host's matrices, its viewport's size, and whom it sees.
///
/// Depth runs from 0 to 1 with Y up, as in glam's `directx` projections. Reversed depth, an infinite
/// far plane and orthographic projections all work; an orthographic view must look down −Z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    pub(crate) view: Mat4,
    pub(crate) projection: Mat4,
    /// Those two, a frame ago.
    previous: Option<[Mat4; 2]>,
    pub(crate) samples: Option<u32>,
    pub(crate) size: [u32; 2],
    pub(crate) mask: u16,
    pub(crate) depth_clamp: bool,
}

impl View {
    /// A view that sees every character that is not hidden. `size` is in pixels.
    pub const fn new(view: Mat4, projection: Mat4, size: [u32; 2]) -> Self {
        Self {
            view,
            projection,
            previous: None,
            samples: None,
            size,
            mask: u16::MAX,
            depth_clamp: false,
        }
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

    /// Saying how many samples each pixel has: 1, 2, 4 or 8. A [`Crowd`](crate::Crowd) then leaves out
    /// the characters that fall between them, which changes no pixel and spares most of a far crowd.
    ///
    /// The view's size must be exactly its viewport's, and that must start at a whole pixel.
    #[must_use]
    pub const fn with_samples(self, samples: u32) -> Self {
        Self { samples: Some(samples), ..self }
    }

    /// With where the camera was a frame ago, for motion vectors.
    #[must_use]
    pub fn with_previous(self, previous: &View) -> Self {
        Self { previous: Some([previous.view, previous.projection]), ..self }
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

    /// A point at the camera. Floats are finest near zero, so the shaders count from here.
    pub(crate) fn origin(&self) -> Vec3 {
        let origin = self.view.as_dmat4().inverse().w_axis.truncate().as_vec3();
        if origin.is_finite() { origin } else { Vec3::ZERO }
    }

    /// From the world less `origin` to clip space: now, and a frame ago.
    pub(crate) fn clip_matrices_from(&self, origin: Vec3) -> [Mat4; 2] {
        let (now, shift) = ([self.view, self.projection], DMat4::from_translation(origin.into()));
        [now, self.previous.unwrap_or(now)]
            .map(|[view, projection]| (projection.as_dmat4() * (view.as_dmat4() * shift)).as_mat4())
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

    /// Whether nearer means a greater depth.
    fn is_depth_reversed(&self) -> bool {
        let Mat4 { z_axis: along, w_axis: at_eye, .. } = self.projection;
        (along.z * at_eye.w - at_eye.z * along.w) * self.forward_sign() < 0.0
    }

    /// Which way along its own Z the camera looks.
    fn forward_sign(&self) -> f32 {
        if self.projection.z_axis.w > 0.0 { 1.0 } else { -1.0 }
    }
}

/// What a view can see, and how large. `shaders/include/view.glsl` does the same sums on the same bytes.
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Frustum {
    /// From the world, less `origin`.
    to_clip: Mat4,
    pub origin: Vec3,
    /// Pixels that a metre covers where clip-space `w` is 1.
    pub pixels_per_metre: f32,
    pub size: Vec2,
    pub mask: u32,
    /// Which of [`Self::SIDES`] and [`Self::DEPTH`] cull.
    pub clipped: u32,
    /// To a pixel; zero if their pattern is not known.
    pub samples: u32,
    /// Where its occluders' tiles start, or all ones.
    pub pyramid: u32,
    /// 1 if depth grows with distance, else -1.
    pub away: f32,
    /// Its occluders' depths that are closer than this may be stored alike.
    pub depth_step: f32,
}

impl Frustum {
    pub const SIDES: u32 = 1;
    pub const DEPTH: u32 = 2;

    pub fn new(view: &View) -> Self {
        let origin = view.origin();
        let [to_clip, _] = view.clip_matrices_from(origin);
        let [x, y, w] = [0, 1, 3].map(|row| to_clip.row(row).truncate());
        // Crossing with the view direction takes out the skew of an off-centre projection.
        let spread = |row: Vec3| row.reject_from_normalized(w.normalize_or_zero()).length();
        let size = Vec2::from(view.size.map(|pixels| pixels as f32));
        Self {
            to_clip,
            origin,
            pixels_per_metre: (spread(x) * size.x).max(spread(y) * size.y) / 2.0,
            size,
            mask: view.mask.into(),
            clipped: if view.depth_clamp { Self::SIDES } else { Self::SIDES | Self::DEPTH },
            samples: view.samples.filter(|count| matches!(count, 1 | 2 | 4 | 8)).unwrap_or(0),
            pyramid: u32::MAX,
            away: if view.is_depth_reversed() { -1.0 } else { 1.0 },
            depth_step: 0.0,
        }
    }

    /// May keep a hidden box; never drops a visible one.
    pub fn may_see(&self, bounds: &Aabb, to_world: &Affine3A) -> bool {
        let (bounds, [x, y, z, w]) = (self.clip_box(bounds, to_world), Vec4::AXES);
        let is_inside = |plane: &Vec4| bounds.furthest_along(*plane) >= 0.0;
        // Far away, z and w differ by less than they round by.
        let is_nearly =
            |plane: &Vec4| bounds.furthest_along(*plane) >= -1e-6 * bounds.center.w.abs();
        (self.clipped & Self::SIDES == 0 || [w + x, w - x, w + y, w - y].iter().all(is_inside))
            && (self.clipped & Self::DEPTH == 0 || [z, w - z].iter().all(is_nearly))
    }

    /// Pixels that a metre covers at the box's nearest point.
    pub fn magnification(&self, bounds: &Aabb, to_world: &Affine3A) -> f32 {
        self.pixels_per_metre
            / (-self.clip_box(bounds, to_world).furthest_along(-Vec4::W)).max(1e-6)
    }

    fn clip_box(&self, bounds: &Aabb, to_world: &Affine3A) -> ClipBox {
        let to_clip = self.to_clip * (Affine3A::from_translation(-self.origin) * *to_world);
        let half_size = bounds.size() / 2.0;
        let edges = [0, 1, 2].map(|axis| to_clip.col(axis) * half_size[axis]);
        ClipBox { center: to_clip * bounds.center().extend(1.0), edges }
    }
}

/// A box in clip space: its centre, and half of each edge.
struct ClipBox {
    center: Vec4,
    edges: [Vec4; 3],
}

impl ClipBox {
    /// The largest value that a plane's equation takes in it.
    fn furthest_along(&self, plane: Vec4) -> f32 {
        plane.dot(self.center) + self.edges.iter().map(|&edge| plane.dot(edge).abs()).sum::<f32>()
    }
}
