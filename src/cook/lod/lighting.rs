//! A view's mean colour, under several directional lights at once.

use glam::{Vec3, Vec3A, Vec4};

use super::poses::direction;

pub(super) const LIGHTS: usize = 4;
/// Ambient light, as a share of one directional light.
const AMBIENT: f32 = 0.2;

/// What shades a pixel.
#[derive(Clone, Copy)]
pub(super) struct Shading {
    /// See [`Submesh::albedo`](super::surface::Submesh::albedo).
    pub albedo: Vec4,
    pub normal: Vec3A,
}

pub(super) fn luminance(albedo: Vec4) -> f32 {
    albedo.dot(Vec4::new(0.3, 0.5, 0.2, 0.0))
}

/// Directions all over the sky, one to a lane.
#[derive(Clone, Copy)]
pub(super) struct Lights([Vec4; 3]);

impl Lights {
    /// Each number of `turns` about the vertical gives other lights.
    pub fn new(turns: f32) -> Self {
        let light = |index: usize| {
            direction((index as f32 + 0.5) / LIGHTS as f32, turns + index as f32 * 0.382)
        };
        let lights: [Vec3; LIGHTS] = std::array::from_fn(light);
        Self([0, 1, 2].map(|axis| lights.map(|light| light[axis]).into()))
    }

    /// The irradiance from each light, with the ambient term.
    #[inline]
    pub fn shade(&self, normal: Vec3A) -> Vec4 {
        self.cosines(normal).max(Vec4::ZERO) + AMBIENT
    }

    /// The gradient, with respect to the normal, of a weighted sum of the shades.
    #[inline]
    pub fn gradient(&self, normal: Vec3A, weights: Vec4) -> Vec3A {
        let lit = Vec4::select(self.cosines(normal).cmpgt(Vec4::ZERO), weights, Vec4::ZERO);
        let [x, y, z] = self.0;
        Vec3A::new(x.dot(lit), y.dot(lit), z.dot(lit))
    }

    pub fn directions(&self) -> [Vec3A; LIGHTS] {
        let [x, y, z] = self.0;
        std::array::from_fn(|light| Vec3A::new(x[light], y[light], z[light]))
    }

    #[inline]
    fn cosines(&self, normal: Vec3A) -> Vec4 {
        self.0[0] * normal.x + self.0[1] * normal.y + self.0[2] * normal.z
    }
}

/// Means over a view.
#[derive(Clone, Copy)]
pub(super) struct MeanShading {
    /// As bright as the mean in linear light, but with the hue of the gamma-encoded mean. In linear
    /// light, a few white pixels would wash out a strong colour more than they seem to.
    pub albedo: Vec4,
    /// The luminance under each light.
    pub lit: Vec4,
}

impl MeanShading {
    pub const ZERO: Self = Self { albedo: Vec4::ZERO, lit: Vec4::ZERO };

    pub fn of(shadings: &[Shading], lights: &Lights) -> Self {
        let (mut sum, mut roots) = (Self::ZERO, Vec4::ZERO);
        for shading in shadings {
            sum.albedo += shading.albedo;
            roots += shading.albedo.max(Vec4::ZERO).sqrt();
            sum.lit += lights.shade(shading.normal) * luminance(shading.albedo);
        }
        let hue = roots * roots;
        sum.albedo =
            (hue * (luminance(sum.albedo) / luminance(hue).max(1e-12))).with_w(sum.albedo.w);
        let count = shadings.len().max(1) as f32;
        Self { albedo: sum.albedo / count, lit: sum.lit / count }
    }
}
