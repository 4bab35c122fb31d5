//! Triangles into fragments.

use std::ops::{Add, Mul};

use throng::View;
use throng::glam::{UVec2, Vec2, Vec3, Vec4};

use super::instance::Instance;

pub struct Fragment {
    pub pixel: usize,
    pub depth: f32,
    pub is_front: bool,
    pub corners: [usize; 3],
    /// Barycentric, and corrected for perspective.
    weights: Vec3,
    /// Twice its triangle's, in pixels.
    pub area: f32,
}

impl Fragment {
    /// A vertex attribute here, or `None` if the mesh lacks it.
    pub fn interpolate<T>(&self, values: &[T]) -> Option<T>
    where
        T: Copy + Add<Output = T> + Mul<f32, Output = T>,
    {
        let term = |corner: usize| Some(*values.get(self.corners[corner])? * self.weights[corner]);
        Some(term(0)? + term(1)? + term(2)?)
    }
}

/// Samples each pixel at `sample` from its top left corner. A triangle that reaches behind the eye is
/// dropped, not clipped, so no scene may have one in sight.
pub fn rasterize(instance: &Instance, view: &View, sample: Vec2, mut emit: impl FnMut(Fragment)) {
    let (to_clip, size) = (view.view_projection(), UVec2::from(view.size()).as_vec2());
    // In these coordinates the samples are at whole numbers.
    let project = |place: &Vec3| {
        let clip = to_clip * place.extend(1.0);
        let at = (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * size - sample;
        Vec4::new(at.x, at.y, clip.z / clip.w, clip.w)
    };
    let projected = Vec::from_iter(instance.posed.positions.iter().map(project));
    for triangle in instance.mesh.indices.as_chunks::<3>().0 {
        let corners = triangle.map(|index| index as usize);
        let vertices = corners.map(|corner| projected[corner]);
        let [a, b, c] = vertices.map(|vertex| Vec2::new(vertex.x, vertex.y));
        let [depths, ws] = [2, 3].map(|axis| Vec3::from(vertices.map(|vertex| vertex[axis])));
        let area = (b - a).perp_dot(c - a);
        // Y runs down, so an anticlockwise triangle has a negative area.
        let is_front = (area < 0.0) != instance.is_mirrored();
        if ws.min_element() <= 0.0 || !(is_front || instance.material.double_sided) {
            continue;
        }
        let first = a.min(b).min(c).ceil().max(Vec2::ZERO).as_ivec2();
        let last = a.max(b).max(c).floor().min(size - 1.0).as_ivec2();
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            let [a, b, c] = [a, b, c].map(|corner| corner - Vec2::new(x as f32, y as f32));
            let on_screen = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
            let depth = on_screen.dot(depths);
            if on_screen.cmpge(Vec3::ZERO).all() && (0.0..=1.0).contains(&depth) {
                let pixel = y as usize * size.x as usize + x as usize;
                let weights = on_screen / ws / (on_screen / ws).element_sum();
                emit(Fragment { pixel, depth, is_front, corners, weights, area: area.abs() });
            }
        }
    }
}
