//! Eight floats at once, on any CPU.

use std::ops::{Add, Div, Mul, Sub};

use glam::{Mat4, Vec4};

/// Eight floats, as two halves of four.
pub(super) trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn splat(value: f32) -> Self;
    fn load(halves: &[Vec4; 2]) -> Self;
    fn split(self) -> [Vec4; 2];
    /// `self * by + plus`
    fn mul_add(self, by: Self, plus: Self) -> Self;
    /// `from - self * by`
    fn mul_sub_from(self, by: Self, from: Self) -> Self;
    fn sqrt(self) -> Self;
    /// Negated in the lanes where `sign` is below zero.
    fn negate_where(self, sign: Self) -> Self;
    /// Transposes the low halves as one 4×4 matrix, and the high halves as another.
    fn transpose(rows: [Self; 4]) -> [Self; 4];

    #[inline(always)]
    fn from_array(values: [f32; 8]) -> Self {
        Self::load(&bytemuck::cast(values))
    }
}

/// Two of glam's vectors: SSE2 or NEON, whichever the target has.
#[derive(Clone, Copy)]
pub(super) struct Portable(Vec4, Vec4);

macro_rules! operator {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Portable {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    )*};
}
operator!(Add add, Sub sub, Mul mul, Div div);

impl Lanes for Portable {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(Vec4::splat(value), Vec4::splat(value))
    }

    #[inline(always)]
    fn load(&[low, high]: &[Vec4; 2]) -> Self {
        Self(low, high)
    }

    #[inline(always)]
    fn split(self) -> [Vec4; 2] {
        [self.0, self.1]
    }

    #[inline(always)]
    fn mul_add(self, by: Self, plus: Self) -> Self {
        self * by + plus
    }

    #[inline(always)]
    fn mul_sub_from(self, by: Self, from: Self) -> Self {
        from - self * by
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt(), self.1.sqrt())
    }

    #[inline(always)]
    fn negate_where(self, sign: Self) -> Self {
        let half = |value: Vec4, sign: Vec4| Vec4::select(sign.cmplt(Vec4::ZERO), -value, value);
        Self(half(self.0, sign.0), half(self.1, sign.1))
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let low = Mat4::from_cols(a.0, b.0, c.0, d.0).transpose();
        let high = Mat4::from_cols(a.1, b.1, c.1, d.1).transpose();
        [0, 1, 2, 3].map(|column| Self(low.col(column), high.col(column)))
    }
}
