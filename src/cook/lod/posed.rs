//! Posed meshes, and rendering them in software.

use glam::{IVec2, Vec2, Vec3, Vec3A};

use super::poses::{Camera, Pose};
use super::raster::{CoverageMask, may_cover, scan, signed_area};
use super::surface::{Submesh, SurfacePoint};

/// Drawing stops once the squares around the triangles have covered the picture this many times.
/// That bounds the time that a heap of huge triangles takes.
pub(super) const MAX_OVERDRAW: f32 = 1000.0;

/// Some submeshes in one pose.
pub(super) struct PosedModel<'a> {
    submeshes: &'a [Submesh<'a>],
    pub positions: Vec<Vec<Vec3>>,
    normals: Vec<Vec<Vec3>>,
}

/// The surface that one pixel shows.
#[derive(Clone, Copy)]
pub(super) struct Fragment {
    /// Counted row by row.
    pub pixel: usize,
    pub submesh: usize,
    pub point: SurfacePoint,
    pub is_back: bool,
}

/// A triangle in pixels.
#[derive(Clone, Copy)]
struct ScreenTriangle {
    submesh: usize,
    corners: [u32; 3],
    points: [Vec2; 3],
    depths: Vec3,
    inverse_area: f32,
}

impl ScreenTriangle {
    /// The depth at the first pixel of the picture, and its change from one pixel to the next.
    #[inline]
    fn depth_plane(&self) -> (f32, Vec2) {
        let ([a, b, c], z) = (self.points, self.depths);
        let slope = ((b - a) * (z.z - z.x) - (c - a) * (z.y - z.x)).perp() * self.inverse_area;
        (z.x + slope.dot(0.5 - a), slope)
    }

    #[inline]
    fn point(&self, x: usize, y: usize) -> SurfacePoint {
        let ([a, b, c], at) = (self.points, Vec2::new(x as i32 as f32, y as i32 as f32) + 0.5);
        let u = signed_area([a, at, c]) * self.inverse_area;
        let v = signed_area([a, b, at]) * self.inverse_area;
        SurfacePoint { corners: self.corners, barycentrics: [1.0 - u - v, u, v] }
    }
}

impl<'a> PosedModel<'a> {
    pub fn new(submeshes: &'a [Submesh<'a>], pose: &Pose) -> Self {
        let skin = |submesh: &Submesh| submesh.mesh.skinned(&pose.palette, &pose.morph_weights);
        let (positions, normals) = submeshes.iter().map(skin).unzip();
        Self { submeshes, positions, normals }
    }

    /// The vertices that are part of some triangle.
    pub fn points(&self) -> Vec<Vec3> {
        let mut points = Vec::new();
        for (submesh, positions) in self.submeshes.iter().zip(&self.positions) {
            let mut unseen = vec![true; positions.len()];
            let indices = submesh.mesh.indices.iter().map(|&index| index as usize);
            let first_uses = indices.filter(|&index| std::mem::take(&mut unseen[index]));
            points.extend(first_uses.map(|index| positions[index]));
        }
        points
    }

    pub fn silhouette(&self, camera: &Camera, size: usize) -> CoverageMask {
        let mut mask = CoverageMask::new(size);
        self.project(camera, size, |triangle| {
            let submesh = &self.submeshes[triangle.submesh];
            match submesh.cutoff() {
                None => scan(triangle.points, size, |y, span| mask.fill(y, span)),
                Some(cutoff) => scan(triangle.points, size, |y, span| {
                    let solid = span.filter(|&x| submesh.opacity(&triangle.point(x, y)) >= cutoff);
                    solid.for_each(|x| mask.fill(y, x..x + 1));
                }),
            }
        });
        mask
    }

    /// The nearest surface at each covered pixel.
    pub fn fragments(&self, camera: &Camera, size: usize) -> Vec<Fragment> {
        let mut nearest = vec![(f32::NEG_INFINITY, u32::MAX); size * size];
        let mut drawn = Vec::new();
        self.project(camera, size, |triangle| {
            let submesh = &self.submeshes[triangle.submesh];
            let (cutoff, mut shows) = (submesh.cutoff(), false);
            let (origin, slope) = triangle.depth_plane();
            scan(triangle.points, size, |y, span| {
                let mut depth =
                    origin + slope.dot(IVec2::new(span.start as i32, y as i32).as_vec2());
                for (x, held) in span.clone().zip(&mut nearest[y * size..][span]) {
                    if depth > held.0
                        && cutoff
                            .is_none_or(|cutoff| submesh.opacity(&triangle.point(x, y)) >= cutoff)
                    {
                        (*held, shows) = ((depth, drawn.len() as u32), true);
                    }
                    depth += slope.x;
                }
            });
            if shows {
                drawn.push(*triangle);
            }
        });
        let mut fragments = Vec::with_capacity(size * size / 4);
        for (y, row) in nearest.chunks(size).enumerate() {
            for (x, &(_, index)) in row.iter().enumerate() {
                let Some(triangle) = drawn.get(index as usize) else { continue };
                let (point, is_back) = (triangle.point(x, y), triangle.inverse_area < 0.0);
                fragments.push(Fragment {
                    pixel: y * size + x,
                    submesh: triangle.submesh,
                    point,
                    is_back,
                });
            }
        }
        fragments
    }

    /// The normal that shades a fragment, in model space.
    pub fn normal(&self, fragment: &Fragment, camera: &Camera) -> Vec3 {
        let normal = if self.normals[fragment.submesh].is_empty() {
            let positions = &self.positions[fragment.submesh];
            let [a, b, c] = fragment.point.corners.map(|corner| positions[corner as usize]);
            let scale = camera.width.recip();
            ((b - a) * scale).cross((c - a) * scale)
        } else {
            fragment.point.interpolate(&self.normals[fragment.submesh])
        };
        if fragment.is_back { -normal } else { normal }.normalize_or_zero()
    }

    /// Calls `draw` with each triangle that is not culled.
    fn project(&self, camera: &Camera, size: usize, mut draw: impl FnMut(&ScreenTriangle)) {
        let to_pixels = camera.to_pixels(size);
        let mut projected: Vec<Vec3A> = Vec::new();
        let mut allowance = (size * size) as f32 * MAX_OVERDRAW;
        for (index, (submesh, positions)) in self.submeshes.iter().zip(&self.positions).enumerate()
        {
            projected.clear();
            projected.extend(positions.iter().map(|&p| to_pixels.transform_point3a(p.into())));
            let double_sided = submesh.material.double_sided;
            for &corners in submesh.mesh.indices.as_chunks::<3>().0 {
                let at = |corner: usize| projected[corners[corner] as usize];
                let (a, b, c) = (at(0), at(1), at(2));
                if !may_cover([a, b, c]) {
                    continue;
                }
                let points = [a.truncate(), b.truncate(), c.truncate()];
                let area = signed_area(points);
                if area.is_normal() && (area > 0.0 || double_sided) {
                    let extent = (a.max(b).max(c) - a.min(b).min(c)).truncate().max_element();
                    allowance -= extent.min(size as f32).powi(2);
                    if allowance < 0.0 {
                        return;
                    }
                    let (depths, inverse_area) = (Vec3::new(a.z, b.z, c.z), area.recip());
                    draw(&ScreenTriangle { submesh: index, corners, points, depths, inverse_area });
                }
            }
        }
    }
}

/// Unit normals that are alike wherever vertices meet.
pub(super) fn smooth_normals(positions: &[Vec3], indices: &[u32]) -> Vec<Vec3> {
    let first_at = meshopt::generate_position_remap(&adapter(positions));
    let scale = positions.iter().fold(0.0, |most, p| p.abs().max_element().max(most)).recip();
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for corners in indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|corner| positions[corner as usize] * scale);
        let normal = (b - a).cross(c - a);
        corners.iter().for_each(|&corner| sums[first_at[corner as usize] as usize] += normal);
    }
    first_at.iter().map(|&first| sums[first as usize].normalize_or_zero()).collect()
}

/// Positions as `meshopt` takes them.
pub(super) fn adapter(positions: &[Vec3]) -> meshopt::VertexDataAdapter<'_> {
    meshopt::VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<Vec3>(), 0)
        .expect("the stride is the element's size")
}
