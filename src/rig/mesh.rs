//! Triangles, and what moves them.

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec4};

use super::geometry::normal_matrix;
use super::{JointId, MaterialId, MorphId, TextureMapping};

/// Triangles that share a material. Each vertex list is empty or as long as `positions`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Its name in the file. The parts of a mesh with several materials share one.
    pub name: String,
    /// In the bind pose.
    pub positions: Vec<Vec3>,
    /// Without them, the mesh is flat-shaded.
    pub normals: Vec<Vec3>,
    /// Texture coordinates, with V down.
    pub uvs: Vec<Vec2>,
    /// For textures whose [`TextureMapping`] asks for them.
    pub second_uvs: Vec<Vec2>,
    /// For a normal texture, as in glTF: `w` times the normal crossed with `xyz` points up the picture.
    /// Building makes MikkTSpace's where they are needed, and may split vertices for that.
    pub tangents: Vec<Vec4>,
    /// Linear colours, from 0 to 1.
    pub colors: Vec<Vec4>,
    /// The joints that move each vertex.
    pub influences: Vec<Influences>,
    /// Three to a triangle, anticlockwise from outside.
    pub indices: Vec<u32>,
    /// In a built rig, always set.
    pub material: Option<MaterialId>,
    /// Shapes that morph weights add to it.
    pub morphs: Vec<MorphTarget>,
    pub(crate) attached: bool,
}

impl Mesh {
    /// Bare triangles.
    pub fn new(name: impl Into<String>, positions: Vec<Vec3>, indices: Vec<u32>) -> Self {
        Self { name: name.into(), positions, indices, ..Self::default() }
    }

    /// Whether it came without a skin, and was hung on a joint: a sword or a helmet, say.
    pub fn is_attached(&self) -> bool {
        self.attached
    }

    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    /// Its material's index, in a built rig.
    pub(crate) fn material_index(&self) -> usize {
        self.material.map_or(0, MaterialId::index)
    }

    /// The same for vertices that a seam has split.
    pub(crate) fn place(&self, vertex: u32) -> [u32; 3] {
        // Adding zero makes −0 into 0.
        self.positions[vertex as usize].to_array().map(|x| (x + 0.0).to_bits())
    }

    /// The coordinates that a mapping starts from. There may be none.
    pub(crate) fn uvs_for(&self, mapping: &TextureMapping) -> &[Vec2] {
        if mapping.second_uvs { &self.second_uvs } else { &self.uvs }
    }

    /// Moves the vertices for good, keeping the outside out.
    pub(crate) fn transform(&mut self, by: &Affine3A) {
        let for_normals = by.matrix3.try_inverse().map_or(Mat3A::IDENTITY, |m| m.transpose());
        self.positions.iter_mut().for_each(|p| *p = by.transform_point3(*p));
        for delta in self.morphs.iter_mut().flat_map(|target| &mut target.deltas) {
            delta.position = by.transform_vector3(delta.position);
            // A delta keeps its proportion to the normal, which is made unit again below.
            let normal = self.normals.get(delta.vertex as usize).map(|&n| for_normals * n);
            let shrink = normal.map_or(0.0, |n| n.length().max(f32::MIN_POSITIVE).recip());
            delta.normal = for_normals * delta.normal * shrink;
        }
        self.normals.iter_mut().for_each(|n| *n = (for_normals * *n).normalize_or_zero());
        let is_mirror = by.matrix3.determinant() < 0.0;
        for tangent in &mut self.tangents {
            let along = by.transform_vector3(tangent.truncate()).normalize_or_zero();
            *tangent = along.extend(if is_mirror { -tangent.w } else { tangent.w });
        }
        if is_mirror {
            self.indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }
    }

    /// Morphs and skins a mesh of a built rig. Returns its positions and its normals.
    pub(crate) fn skinned(&self, palette: &[Affine3A], weights: &[f32]) -> (Vec<Vec3>, Vec<Vec3>) {
        let (mut positions, mut normals) = (self.positions.clone(), self.normals.clone());
        for target in &self.morphs {
            let weight = weights[target.morph.index()];
            for delta in &target.deltas {
                positions[delta.vertex as usize] += delta.position * weight;
                if let Some(normal) = normals.get_mut(delta.vertex as usize) {
                    *normal += delta.normal * weight;
                }
            }
        }
        for (vertex, influences) in self.influences.iter().enumerate() {
            let matrix = influences.blend(palette);
            positions[vertex] = matrix.transform_point3(positions[vertex]);
            if let Some(normal) = normals.get_mut(vertex) {
                *normal = (normal_matrix(matrix.matrix3) * *normal).normalize_or_zero();
            }
        }
        (positions, normals)
    }
}

/// Up to eight joints that move a vertex. In a built rig the weights are sorted, largest first, and
/// sum to one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Influences {
    pub(crate) joints: [JointId; Self::MAX],
    pub(crate) weights: [f32; Self::MAX],
}

impl Influences {
    pub(crate) const MAX: usize = 8;

    /// Keeps the eight largest weights.
    pub fn new(pairs: impl IntoIterator<Item = (JointId, f32)>) -> Self {
        let mut all = Self { joints: [JointId(0); Self::MAX], weights: [0.0; Self::MAX] };
        let mut count = 0;
        for (joint, weight) in pairs {
            let rank = all.weights[..count].iter().take_while(|&&held| held >= weight).count();
            if rank < Self::MAX {
                count = Self::MAX.min(count + 1);
                all.joints[rank..count].rotate_right(1);
                all.weights[rank..count].rotate_right(1);
                (all.joints[rank], all.weights[rank]) = (joint, weight);
            }
        }
        all
    }

    /// Follows one joint rigidly.
    pub fn single(joint: JointId) -> Self {
        Self::new([(joint, 1.0)])
    }

    /// The joints that have any weight.
    pub fn iter(&self) -> impl Iterator<Item = (JointId, f32)> + use<> {
        self.joints.into_iter().zip(self.weights).filter(|&(_, weight)| weight > 0.0)
    }

    /// The weighted sum of its joints' matrices.
    pub(crate) fn blend(&self, palette: &[Affine3A]) -> Affine3A {
        self.iter().fold(Affine3A::ZERO, |sum, (joint, weight)| Affine3A {
            matrix3: sum.matrix3 + palette[joint.index()].matrix3 * weight,
            translation: sum.translation + palette[joint.index()].translation * weight,
        })
    }
}

/// What one morph weight does to one mesh.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MorphTarget {
    /// The weight that drives it.
    pub morph: MorphId,
    /// Only the vertices that it moves.
    pub deltas: Vec<MorphDelta>,
}

impl MorphTarget {
    /// A target driven by `morph`.
    pub fn new(morph: MorphId, deltas: Vec<MorphDelta>) -> Self {
        Self { morph, deltas }
    }
}

/// How a vertex changes at a morph weight of one.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MorphDelta {
    /// Its index in the mesh.
    pub vertex: u32,
    /// Added to its position.
    pub position: Vec3,
    /// Added to its normal.
    pub normal: Vec3,
}

impl MorphDelta {
    /// A change to one vertex.
    pub fn new(vertex: u32, position: Vec3, normal: Vec3) -> Self {
        Self { vertex, position, normal }
    }
}
