//! Quaternions and matrices with one character in each lane.
//!
//! Nothing here uses a closure: one that was not inlined would be compiled without AVX2.

use glam::{Affine3A, Vec4};

use super::lanes::Lanes;

/// Four components of eight characters: a quaternion, a padded vector or a matrix row.
#[derive(Clone, Copy)]
pub(super) struct Quad<L>(pub [L; 4]);

impl<L: Lanes> Quad<L> {
    #[inline(always)]
    pub fn splat(value: Vec4) -> Self {
        Self([L::splat(value.x), L::splat(value.y), L::splat(value.z), L::splat(value.w)])
    }

    #[inline(always)]
    pub fn times(self, factor: L) -> Self {
        let [x, y, z, w] = self.0;
        Self([x * factor, y * factor, z * factor, w * factor])
    }

    /// `self + other * factor`
    #[inline(always)]
    pub fn plus_times(mut self, other: Self, factor: L) -> Self {
        for i in 0..4 {
            self.0[i] = other.0[i].mul_add(factor, self.0[i]);
        }
        self
    }

    #[inline(always)]
    pub fn minus(mut self, other: Self) -> Self {
        for i in 0..4 {
            self.0[i] = self.0[i] - other.0[i];
        }
        self
    }

    #[inline(always)]
    pub fn dot(self, Self(b): Self) -> L {
        let a = self.0;
        a[0].mul_add(b[0], a[1] * b[1]) + a[2].mul_add(b[2], a[3] * b[3])
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        self.times(L::splat(1.0) / self.dot(self).sqrt())
    }

    /// One over the length of a quaternion lerped between two baked rows. Those are close enough
    /// for the series at one, which spares a square root and a division.
    #[inline(always)]
    pub fn near_unit_correction(self) -> L {
        let short = L::splat(1.0) - self.dot(self);
        short.mul_add(short.mul_add(L::splat(0.375), L::splat(0.5)), L::splat(1.0))
    }

    /// From one unit quaternion towards another, along the shorter arc.
    #[inline(always)]
    pub fn nlerp(self, to: Self, weight: L) -> Self {
        self.times(L::splat(1.0) - weight)
            .plus_times(to, weight.negate_where(self.dot(to)))
            .normalized()
    }

    #[inline(always)]
    pub fn conjugate(self) -> Self {
        let ([x, y, z, w], zero) = (self.0, L::splat(0.0));
        Self([zero - x, zero - y, zero - z, w])
    }

    /// The product of two quaternions.
    #[inline(always)]
    pub fn compose(self, Self([bx, by, bz, bw]): Self) -> Self {
        let [x, y, z, w] = self.0;
        Self([
            w.mul_add(bx, x * bw) + z.mul_sub_from(by, y * bz),
            w.mul_add(by, y * bw) + x.mul_sub_from(bz, z * bx),
            w.mul_add(bz, z * bw) + y.mul_sub_from(bx, x * by),
            x.mul_sub_from(bx, w * bw) - y.mul_add(by, z * bz),
        ])
    }
}

/// The top three rows of eight affine matrices.
#[derive(Clone, Copy)]
pub(super) struct Matrix<L>(pub [[L; 4]; 3]);

impl<L: Lanes> Matrix<L> {
    #[inline(always)]
    pub fn splat(matrix: &Affine3A) -> Self {
        let columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis, matrix.translation];
        let mut rows = [[L::splat(0.0); 4]; 3];
        for (r, row) in rows.iter_mut().enumerate() {
            for (element, column) in row.iter_mut().zip(&columns) {
                *element = L::splat(column[r]);
            }
        }
        Self(rows)
    }

    /// The rotation need not be of unit length.
    #[inline(always)]
    pub fn compose(translation: Quad<L>, rotation: Quad<L>, scale: Quad<L>) -> Self {
        let ([tx, ty, tz, _], [x, y, z, w], [sx, sy, sz, _]) = (translation.0, rotation.0, scale.0);
        let [x2, y2, z2, _] = rotation.times(L::splat(2.0) / rotation.dot(rotation)).0;
        let (one, wx, wy, wz) = (L::splat(1.0), w * x2, w * y2, w * z2);
        let (not_xx, not_yy) = (x.mul_sub_from(x2, one), y.mul_sub_from(y2, one));
        Self([
            [z.mul_sub_from(z2, not_yy) * sx, (x * y2 - wz) * sy, x.mul_add(z2, wy) * sz, tx],
            [x.mul_add(y2, wz) * sx, z.mul_sub_from(z2, not_xx) * sy, (y * z2 - wx) * sz, ty],
            [(x * z2 - wy) * sx, y.mul_add(z2, wx) * sy, y.mul_sub_from(y2, not_xx) * sz, tz],
        ])
    }

    #[inline(always)]
    pub fn times(&self, Self([x, y, z]): &Self) -> Self {
        let mut rows = self.0;
        for row in &mut rows {
            let [a, b, c, d] = *row;
            for column in 0..3 {
                row[column] = a.mul_add(x[column], b.mul_add(y[column], c * z[column]));
            }
            row[3] = a.mul_add(x[3], b.mul_add(y[3], c.mul_add(z[3], d)));
        }
        Self(rows)
    }
}
