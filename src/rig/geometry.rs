//! Transforms and boxes.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

/// Scale, then rotation, then translation.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transform {
    /// In metres.
    pub translation: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// Along each local axis; a negative one mirrors.
    pub scale: Vec3,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// Only moves.
    pub const fn from_translation(translation: Vec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// The same transform as a matrix.
    #[inline]
    pub fn to_affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// An axis-aligned box.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Aabb {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Aabb {
    /// Holds nothing; the start of a union.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest box around some points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, p| all.union(Self { min: p, max: p }))
    }

    /// The smallest box around both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether it holds no point.
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The middle.
    pub fn center(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// The length of each edge.
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    pub(crate) fn padded(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// The box around this one, moved. It must not be empty.
    pub(crate) fn transformed(&self, by: &Affine3A) -> Self {
        let center = by.transform_point3a(self.center().into());
        let half = by.matrix3.abs() * Vec3A::from(self.size() * 0.5);
        Self { min: (center - half).into(), max: (center + half).into() }
    }

    pub(crate) fn corners(self) -> impl Iterator<Item = Vec3> {
        (0..8).map(move |i| {
            Vec3::select(glam::BVec3::new(i & 1 > 0, i & 2 > 0, i & 4 > 0), self.max, self.min)
        })
    }
}

/// The matrix that carries normals where `linear` carries points, up to a positive factor. Unlike
/// the inverse transpose, it exists for a flattening matrix too.
pub(crate) fn normal_matrix(linear: Mat3A) -> Mat3A {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = linear;
    Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * linear.determinant().signum()
}

/// The inverse, if there is one.
pub(crate) fn invert(matrix: &Affine3A) -> Option<Affine3A> {
    (matrix.matrix3.determinant() != 0.0).then(|| matrix.inverse()).filter(Affine3A::is_finite)
}
