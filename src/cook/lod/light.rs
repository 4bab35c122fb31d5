//! A picture's mean colour, under several suns at once.

use glam::{Vec3, Vec3A, Vec4};

use super::poses::direction;

pub(super) const SUNS: usize = 4;
/// Light from the sky, against one from a sun.
const AMBIENT: f32 = 0.2;

/// What shades a pixel.
#[derive(Clone, Copy)]
pub(super) struct Look {
    /// See [`Piece::paint`](super::surface::Piece::paint).
    pub paint: Vec4,
    pub normal: Vec3A,
}

pub(super) fn brightness(paint: Vec4) -> f32 {
    paint.dot(Vec4::new(0.3, 0.5, 0.2, 0.0))
}

/// Directions all over the sky, one to a lane.
#[derive(Clone, Copy)]
pub(super) struct Suns([Vec4; 3]);

impl Suns {
    /// Each number of `turns` about the vertical gives other suns.
    pub fn new(turns: f32) -> Self {
        let sun = |index: usize| {
            direction((index as f32 + 0.5) / SUNS as f32, turns + index as f32 * 0.382)
        };
        let suns: [Vec3; SUNS] = std::array::from_fn(sun);
        Self([0, 1, 2].map(|axis| suns.map(|sun| sun[axis]).into()))
    }

    /// How much light a surface gets from each sun and the sky.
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

    pub fn directions(&self) -> [Vec3A; SUNS] {
        let [x, y, z] = self.0;
        std::array::from_fn(|sun| Vec3A::new(x[sun], y[sun], z[sun]))
    }

    #[inline]
    fn cosines(&self, normal: Vec3A) -> Vec4 {
        self.0[0] * normal.x + self.0[1] * normal.y + self.0[2] * normal.z
    }
}

/// Means over a picture.
#[derive(Clone, Copy)]
pub(super) struct Means {
    /// As bright as the mean in linear light, but with the hue of the gamma-encoded mean. In linear
    /// light, a few white pixels would wash out a strong colour more than they seem to.
    pub paint: Vec4,
    /// The brightness under each sun.
    pub lit: Vec4,
}

impl Means {
    pub const ZERO: Self = Self { paint: Vec4::ZERO, lit: Vec4::ZERO };

    pub fn of(looks: &[Look], suns: &Suns) -> Self {
        let (mut sum, mut roots) = (Self::ZERO, Vec4::ZERO);
        for look in looks {
            sum.paint += look.paint;
            roots += look.paint.max(Vec4::ZERO).sqrt();
            sum.lit += suns.shade(look.normal) * brightness(look.paint);
        }
        let hue = roots * roots;
        sum.paint =
            (hue * (brightness(sum.paint) / brightness(hue).max(1e-12))).with_w(sum.paint.w);
        let count = looks.len().max(1) as f32;
        Self { paint: sum.paint / count, lit: sum.lit / count }
    }
}
