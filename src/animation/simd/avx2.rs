//! The kernel compiled for AVX2 and FMA, chosen at run time.

use std::arch::x86_64::*;
use std::ops::{Add, Div, Mul, Sub};

use glam::Vec4;

use super::lanes::Lanes;
use super::{LaneGroup, Outflow, kernel};
use crate::rig::Rig;

/// Poses the batch if this CPU can, and says whether it did.
pub(super) fn try_pose(
    rig: &Rig,
    batch: &LaneGroup,
    out: &mut [Vec4],
    earlier: &mut Outflow,
) -> bool {
    #[target_feature(enable = "avx2,fma")]
    fn pose(rig: &Rig, batch: &LaneGroup, out: &mut [Vec4], earlier: &mut Outflow) {
        kernel::pose::<Avx2>(rig, batch, out, earlier);
    }

    let supported = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    if supported {
        // SAFETY: both features were detected just above.
        unsafe { pose(rig, batch, out, earlier) };
    }
    supported
}

/// Private to this file, and used only once [`try_pose`] has seen that the CPU has AVX2 and FMA.
#[derive(Clone, Copy)]
struct Avx2(__m256);

macro_rules! avx2 {
    ($intrinsics:expr) => {
        // SAFETY: these touch no memory and need only AVX2 and FMA, which `Avx2` implies.
        unsafe { $intrinsics }
    };
}

macro_rules! operator {
    ($($trait:ident $method:ident $intrinsic:ident),*) => {$(
        impl $trait for Avx2 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx2!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}
operator!(Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);

impl Lanes for Avx2 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(avx2!(_mm256_set1_ps(value)))
    }

    #[inline(always)]
    fn load(halves: &[Vec4; 2]) -> Self {
        Self(bytemuck::cast(*halves))
    }

    #[inline(always)]
    fn split(self) -> [Vec4; 2] {
        avx2!([_mm256_castps256_ps128(self.0).into(), _mm256_extractf128_ps::<1>(self.0).into()])
    }

    #[inline(always)]
    fn mul_add(self, by: Self, plus: Self) -> Self {
        Self(avx2!(_mm256_fmadd_ps(self.0, by.0, plus.0)))
    }

    #[inline(always)]
    fn mul_sub_from(self, by: Self, from: Self) -> Self {
        Self(avx2!(_mm256_fnmadd_ps(self.0, by.0, from.0)))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(avx2!(_mm256_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn negate_where(self, sign: Self) -> Self {
        let below_zero = avx2!(_mm256_cmp_ps::<_CMP_LT_OQ>(sign.0, _mm256_setzero_ps()));
        Self(avx2!(_mm256_xor_ps(self.0, _mm256_and_ps(below_zero, _mm256_set1_ps(-0.0)))))
    }

    #[inline(always)]
    fn transpose([Self(a), Self(b), Self(c), Self(d)]: [Self; 4]) -> [Self; 4] {
        let (ab_front, ab_back) = avx2!((_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b)));
        let (cd_front, cd_back) = avx2!((_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d)));
        avx2!([
            Self(_mm256_shuffle_ps::<0x44>(ab_front, cd_front)),
            Self(_mm256_shuffle_ps::<0xEE>(ab_front, cd_front)),
            Self(_mm256_shuffle_ps::<0x44>(ab_back, cd_back)),
            Self(_mm256_shuffle_ps::<0xEE>(ab_back, cd_back)),
        ])
    }
}
