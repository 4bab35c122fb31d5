//! Posed meshes, and rendering them in software.
//!
//! A picture that would cost too much, as a heap of leaf cards does, is drawn at a lower resolution
//! and magnified. So its time is bounded by the number of triangles, whatever their size.

use std::hint::select_unpredictable;

use glam::{IVec2, Vec3, Vec3A, Vec4};

use super::poses::{Camera, Pose};
use super::raster::{CoverageMask, may_cover, scan, signed_area};
use super::surface::{Submesh, SurfacePoint};
use super::triangle::{AlphaTest, RasterCost, ScreenTriangle};
use crate::rig::regions::apply_colors;
use crate::rig::{Aabb, Appearance};

/// Some submeshes in one pose.
pub(super) struct PosedModel<'a> {
    submeshes: &'a [Submesh<'a>],
    /// Empty for a submesh that the pose does not show.
    pub positions: Vec<Vec<Vec3>>,
    normals: Vec<Vec<Vec3>>,
    cutoffs: Vec<Option<f32>>,
    appearance: Appearance,
    gain: Vec4,
}

/// The surface that one pixel shows.
#[derive(Clone, Copy)]
pub(super) struct Fragment {
    pub pixel: IVec2,
    pub submesh: usize,
    pub point: SurfacePoint,
    pub is_back: bool,
}

impl<'a> PosedModel<'a> {
    pub fn new(submeshes: &'a [Submesh<'a>], pose: &Pose) -> Self {
        let skin = |submesh: &Submesh| match submesh.variation.is_shown(&pose.appearance) {
            true => submesh.mesh.skinned(&pose.palette, &pose.morph_weights),
            false => Default::default(),
        };
        let (mut positions, normals): (Vec<Vec<Vec3>>, _) = submeshes.iter().map(skin).unzip();
        let mut gain = Vec4::ONE;
        if submeshes.iter().any(|submesh| submesh.variation.is_aggregate) {
            let center = Aabb::around(positions.iter().flatten().copied()).center();
            positions
                .iter_mut()
                .flatten()
                .for_each(|p| *p += (*p - center) * (pose.correction.scale - 1.0));
            gain = pose.correction.gain;
        }
        let cutoffs = submeshes.iter().map(Submesh::cutoff).collect();
        Self { submeshes, positions, normals, cutoffs, appearance: pose.appearance, gain }
    }

    fn shown(&self) -> impl Iterator<Item = (usize, &Submesh<'a>, &[Vec3])> {
        let all = self.submeshes.iter().zip(&self.positions).enumerate();
        all.map(|(index, (submesh, positions))| (index, submesh, &positions[..]))
            .filter(|each| !each.2.is_empty())
    }

    /// The vertices that are part of some triangle.
    pub fn points(&self) -> Vec<Vec3> {
        let mut points = Vec::new();
        for (_, submesh, positions) in self.shown() {
            let mut unseen = vec![true; positions.len()];
            let indices = submesh.mesh.indices.iter().map(|&index| index as usize);
            let first_uses = indices.filter(|&index| std::mem::take(&mut unseen[index]));
            points.extend(first_uses.map(|index| positions[index]));
        }
        points
    }

    pub fn silhouette(&self, camera: &Camera, size: usize) -> CoverageMask {
        let (triangles, downscale) = self.set_up(camera, size, 0.0, &|_| true);
        let (mut mask, drawn_size) = (CoverageMask::new(size), size.div_ceil(downscale));
        for triangle in &triangles {
            match self.alpha_test(triangle) {
                None => scan(triangle.points, drawn_size, |y, span| mask.fill(y, span)),
                Some(test) => scan(triangle.points, drawn_size, |y, span| {
                    mask.fill_where(y, span, |x| test.passes(x, y));
                }),
            }
        }
        if downscale == 1 { mask } else { mask.magnified(downscale) }
    }

    /// The nearest surface at each covered pixel.
    pub fn fragments(&self, camera: &Camera, size: usize) -> Vec<Fragment> {
        self.fragments_of(camera, size, |_| true)
    }

    /// As [`fragments`](Self::fragments), with only some submeshes there.
    pub fn fragments_of(
        &self,
        camera: &Camera,
        size: usize,
        is_drawn: impl Fn(&Submesh) -> bool,
    ) -> Vec<Fragment> {
        let (triangles, downscale) = self.set_up(camera, size, RasterCost::DEPTH_TEST, &is_drawn);
        let drawn_size = size.div_ceil(downscale);
        let visible = self.visibility_buffer(&triangles, drawn_size);
        let mut fragments = Vec::with_capacity(size * size / 2);
        let drawn_at = Vec::from_iter((0..size).map(|at| at / downscale));
        for (y, &drawn_y) in drawn_at.iter().enumerate() {
            let row = &visible[drawn_y * drawn_size..][..drawn_size];
            for (x, &drawn_x) in drawn_at.iter().enumerate() {
                let Some(triangle) = triangles.get(row[drawn_x] as usize) else { continue };
                fragments.push(Fragment {
                    pixel: IVec2::new(x as i32, y as i32),
                    submesh: triangle.submesh,
                    point: triangle.surface_point(drawn_x, drawn_y),
                    is_back: triangle.inverse_area < 0.0,
                });
            }
        }
        fragments
    }

    /// Larger is nearer.
    pub fn depth(&self, fragment: &Fragment, camera: &Camera) -> f32 {
        let position = fragment.point.interpolate(&self.positions[fragment.submesh]);
        camera.to_frame.transform_point3(position).z
    }

    /// A fragment's [`albedo`](Submesh::albedo) in the pose's named colours.
    #[inline]
    pub fn color(&self, fragment: &Fragment) -> Vec4 {
        let (albedo, weights) = self.submeshes[fragment.submesh].colors(&fragment.point);
        if weights == Vec4::ZERO && self.gain == Vec4::ONE {
            return albedo;
        }
        let colored = apply_colors(albedo.truncate(), weights, &self.appearance);
        (colored.extend(albedo.w) * self.gain).min(Vec4::ONE)
    }

    /// The normal that shades a fragment, in model space.
    #[inline]
    pub fn normal(&self, fragment: &Fragment, camera: &Camera) -> Vec3 {
        let edges = || {
            let positions = &self.positions[fragment.submesh];
            let [a, b, c] = fragment.point.corners.map(|corner| positions[corner as usize]);
            [b - a, c - a].map(|edge| edge * camera.width.recip())
        };
        let mut normal = if self.normals[fragment.submesh].is_empty() {
            let [first, second] = edges();
            first.cross(second)
        } else {
            fragment.point.interpolate(&self.normals[fragment.submesh])
        };
        let submesh = &self.submeshes[fragment.submesh];
        if submesh.material.normal_texture.is_some() {
            normal = submesh.tilted(normal.normalize_or_zero(), edges(), &fragment.point);
        }
        if fragment.is_back { -normal } else { normal }.normalize_or_zero()
    }

    /// The index of the nearest triangle at each pixel, or `u32::MAX`.
    fn visibility_buffer(&self, triangles: &[ScreenTriangle], size: usize) -> Vec<u32> {
        let mut depths = vec![f32::NEG_INFINITY; size * size];
        let mut visible = vec![u32::MAX; size * size];
        for (index, triangle) in (0..).zip(triangles) {
            let (test, (origin, slope)) = (self.alpha_test(triangle), triangle.depth_plane());
            scan(triangle.points, size, |y, span| {
                let first = IVec2::new(span.start as i32, y as i32);
                let mut depth = origin + slope.dot(first.as_vec2());
                let pixels = y * size + span.start..y * size + span.end;
                let held = depths[pixels.clone()].iter_mut().zip(&mut visible[pixels]);
                for (x, (held_depth, held_index)) in span.zip(held) {
                    let shows = match &test {
                        None => depth > *held_depth,
                        Some(test) => depth > *held_depth && test.passes(x, y),
                    };
                    *held_index = select_unpredictable(shows, index, *held_index);
                    *held_depth = select_unpredictable(shows, depth, *held_depth);
                    depth += slope.x;
                }
            });
        }
        visible
    }

    #[inline]
    fn alpha_test(&self, triangle: &ScreenTriangle) -> Option<AlphaTest<'a>> {
        let cutoff = self.cutoffs[triangle.submesh]?;
        Some(AlphaTest::new(&self.submeshes[triangle.submesh], triangle, cutoff))
    }

    /// The triangles to draw, and by how much their picture is smaller than `size`. `pixel_cost`
    /// leaves out the alpha test.
    fn set_up(
        &self,
        camera: &Camera,
        size: usize,
        pixel_cost: f32,
        is_drawn: &dyn Fn(&Submesh) -> bool,
    ) -> (Vec<ScreenTriangle>, usize) {
        let (triangles, cost) = self.project(camera, size as f32, pixel_cost, is_drawn);
        let downscale = cost.downscale();
        if downscale == 1 {
            return (triangles, 1);
        }
        drop(triangles);
        (self.project(camera, size as f32 / downscale as f32, pixel_cost, is_drawn).0, downscale)
    }

    /// The triangles that are not culled, and what they cost to draw.
    fn project(
        &self,
        camera: &Camera,
        size: f32,
        pixel_cost: f32,
        is_drawn: &dyn Fn(&Submesh) -> bool,
    ) -> (Vec<ScreenTriangle>, RasterCost) {
        let to_pixels = camera.to_pixels(size);
        let (mut triangles, mut cost) = (Vec::new(), RasterCost::default());
        let mut projected: Vec<Vec3A> = Vec::new();
        for (index, submesh, positions) in self.shown().filter(|each| is_drawn(each.1)) {
            projected.clear();
            projected.extend(positions.iter().map(|&p| to_pixels.transform_point3a(p.into())));
            let double_sided = submesh.material.double_sided;
            let pixel_cost =
                pixel_cost + self.cutoffs[index].map_or(0.0, |_| RasterCost::ALPHA_TEST);
            for &corners in submesh.mesh.indices.as_chunks::<3>().0 {
                let at = |corner: usize| projected[corners[corner] as usize];
                let (a, b, c) = (at(0), at(1), at(2));
                let points = [a.truncate(), b.truncate(), c.truncate()];
                let area = signed_area(points);
                // One branch for both tests, since neither can be predicted.
                if may_cover([a, b, c]) & ((area > 0.0) | double_sided) && area.is_normal() {
                    let rows = (a.max(b).max(c) - a.min(b).min(c)).y.min(size);
                    cost.add(rows, (area.abs() / 2.0).min(size * size) * pixel_cost);
                    let (depths, inverse_area) = (Vec3::new(a.z, b.z, c.z), area.recip());
                    triangles.push(ScreenTriangle {
                        submesh: index,
                        corners,
                        points,
                        depths,
                        inverse_area,
                    });
                }
            }
        }
        (triangles, cost)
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
