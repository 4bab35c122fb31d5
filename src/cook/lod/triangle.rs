//! Triangle set-up for the software rasteriser: interpolation, the alpha test, and what both cost.

use glam::{IVec2, Vec2, Vec3, Vec3A};

use super::raster::signed_area;
use super::surface::{Submesh, SurfacePoint};
use super::texture::AlphaMap;

/// A triangle in pixels.
#[derive(Clone, Copy)]
pub(super) struct ScreenTriangle {
    pub submesh: usize,
    pub corners: [u32; 3],
    pub points: [Vec2; 3],
    pub depths: Vec3,
    /// One over [`signed_area`].
    pub inverse_area: f32,
}

#[inline]
fn pixel_center(x: usize, y: usize) -> Vec2 {
    IVec2::new(x as i32, y as i32).as_vec2() + 0.5
}

impl ScreenTriangle {
    /// The depth at the first pixel of the picture, and its change from one pixel to the next.
    #[inline]
    pub fn depth_plane(&self) -> (f32, Vec2) {
        let ([a, b, c], z) = (self.points, self.depths);
        let slope = ((b - a) * (z.z - z.x) - (c - a) * (z.y - z.x)).perp() * self.inverse_area;
        (z.x + slope.dot(0.5 - a), slope)
    }

    #[inline]
    pub fn surface_point(&self, x: usize, y: usize) -> SurfacePoint {
        let ([a, b, c], at) = (self.points, pixel_center(x, y));
        let u = signed_area([a, at, c]) * self.inverse_area;
        let v = signed_area([a, b, at]) * self.inverse_area;
        SurfacePoint { corners: self.corners, barycentrics: [1.0 - u - v, u, v] }
    }
}

/// Compares [`Submesh::opacity`] with a cutoff, over one triangle.
pub(super) struct AlphaTest<'a> {
    map: Option<&'a AlphaMap>,
    /// For a texel's alpha from 0 to 255.
    cutoff: f32,
    origin: Vec2,
    /// U, V and the factor on the texel's alpha: at `origin`, and their changes across a pixel.
    values: Vec3A,
    along_x: Vec3A,
    along_y: Vec3A,
}

#[cfg(test)]
thread_local! {
    /// How many pixels this thread has alpha-tested.
    pub(super) static ALPHA_TESTS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

impl<'a> AlphaTest<'a> {
    pub fn new(submesh: &Submesh<'a>, triangle: &ScreenTriangle, cutoff: f32) -> Self {
        let [values, second, third] = triangle.corners.map(|corner| {
            let uv = submesh.mesh.uvs.get(corner as usize).copied().unwrap_or_default();
            Vec3A::from(uv.extend(submesh.alpha_factor(corner)))
        });
        let [origin, b, c] = triangle.points;
        let (b, c) = ((b - origin) * triangle.inverse_area, (c - origin) * triangle.inverse_area);
        let (second, third) = (second - values, third - values);
        Self {
            map: submesh.alpha_map(),
            cutoff: cutoff * 255.0,
            origin,
            values,
            along_x: second * c.y - third * b.y,
            along_y: third * b.x - second * c.x,
        }
    }

    #[inline]
    pub fn passes(&self, x: usize, y: usize) -> bool {
        #[cfg(test)]
        ALPHA_TESTS.set(ALPHA_TESTS.get() + 1);
        let offset = pixel_center(x, y) - self.origin;
        let values = self.values + self.along_y * offset.y + self.along_x * offset.x;
        let alpha = self.map.map_or(255, |map| map.sample(values.truncate()));
        f32::from(alpha) * values.z >= self.cutoff
    }
}

/// An estimate of the time that a picture takes to rasterise, in alpha tests.
#[derive(Default)]
pub(super) struct RasterCost {
    triangles: usize,
    rows: f32,
    pixels: f32,
}

impl RasterCost {
    pub const ALPHA_TEST: f32 = 1.0;
    pub const DEPTH_TEST: f32 = 0.4;
    const ROW: f32 = 2.0;
    /// What any picture may cost: three alpha-tested layers over the whole of the largest.
    const BUDGET: f32 = 200_000.0;
    /// What each triangle adds to that, so that a dense mesh is drawn in full.
    const BUDGET_PER_TRIANGLE: f32 = 24.0;

    /// Adds a triangle that spans so many `rows`, and whose pixels cost so much in all.
    #[inline]
    pub fn add(&mut self, rows: f32, pixels: f32) {
        self.triangles += 1;
        self.rows += rows;
        self.pixels += pixels;
    }

    /// By how much the resolution must be divided to keep within the budget.
    pub fn downscale(&self) -> usize {
        let budget = Self::BUDGET + Self::BUDGET_PER_TRIANGLE * self.triangles as f32;
        // The root of: rows / x + pixels / x² = budget.
        let (rows, pixels) = (self.rows * Self::ROW / budget, self.pixels / budget);
        ((rows / 2.0 + (rows * rows / 4.0 + pixels).sqrt()).ceil() as usize).max(1)
    }
}
