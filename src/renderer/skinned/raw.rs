//! Meshes and instances from an engine that has its own formats.

use glam::{Mat4, Vec4};

use crate::cook::RigBuilder;
use crate::renderer::{BoneInfluence, ModelVertex, RenderError};
use crate::rig::{Influences, JointId, Limits, Material, Mesh, Rig, Texture, Transform};

/// A mesh for [`SkinnedRenderer::set_rig`](super::SkinnedRenderer::set_rig).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RawMesh<'a> {
    /// In the bind pose.
    pub vertices: &'a [ModelVertex],
    /// One for each vertex.
    pub influences: &'a [BoneInfluence],
    /// Three to a triangle, anticlockwise from outside.
    pub indices: &'a [u32],
    /// The base colour texture, in sRGB. For whole materials, build a [`Rig`].
    pub texture: Option<&'a Texture>,
}

impl<'a> RawMesh<'a> {
    /// A mesh with no texture.
    pub fn new(
        vertices: &'a [ModelVertex],
        influences: &'a [BoneInfluence],
        indices: &'a [u32],
    ) -> Self {
        Self { vertices, influences, indices, texture: None }
    }
}

/// One character, for [`SkinnedRenderer::set_frame`](super::SkinnedRenderer::set_frame).
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SkinnedInstance {
    /// From model space to the world. It must be affine.
    pub transform: Mat4,
    /// Where its matrices start in the palette: its index times the joint count.
    pub palette_base: u32,
    /// A linear colour that multiplies its materials.
    pub tint: Vec4,
}

impl SkinnedInstance {
    /// An instance with no tint.
    pub const fn new(transform: Mat4, palette_base: u32) -> Self {
        Self { transform, palette_base, tint: Vec4::ONE }
    }

    /// With a tint.
    #[must_use]
    pub const fn with_tint(self, tint: Vec4) -> Self {
        Self { tint, ..self }
    }
}

/// Puts raw meshes through the same checks and repairs as any other rig.
pub(super) fn to_rig(meshes: &[RawMesh], joint_count: usize) -> Result<Rig, RenderError> {
    const MAX_JOINTS: usize = 65_000;
    RenderError::within("joints", joint_count, MAX_JOINTS)?;
    let mut builder = RigBuilder::new("raw meshes");
    builder.options_mut().levels_of_detail = false;
    builder.options_mut().limits = Limits { joints: MAX_JOINTS, ..Limits::default() };
    for _ in 0..joint_count {
        builder.add_joint("", None, Transform::IDENTITY);
    }
    for (index, raw) in meshes.iter().enumerate() {
        if raw.influences.len() != raw.vertices.len() {
            let cause = format!(
                "it has {} influences for {} vertices",
                raw.influences.len(),
                raw.vertices.len()
            );
            return Err(crate::rig::RigError::invalid(format!("mesh \"{index}\""), cause).into());
        }
        let base_color_texture = raw.texture.map(|texture| builder.add_texture(texture.clone()));
        let material = builder.add_material(Material { base_color_texture, ..Material::default() });
        let influences = |each: &BoneInfluence| {
            Influences::new(
                each.joints.map(|joint| JointId::new(joint as usize)).into_iter().zip(each.weights),
            )
        };
        builder.add_mesh(Mesh {
            name: index.to_string(),
            positions: raw.vertices.iter().map(|vertex| vertex.position.into()).collect(),
            normals: raw.vertices.iter().map(|vertex| vertex.normal.into()).collect(),
            uvs: raw.vertices.iter().map(|vertex| vertex.uv.into()).collect(),
            colors: raw.vertices.iter().map(|vertex| vertex.color.into()).collect(),
            influences: raw.influences.iter().map(influences).collect(),
            indices: raw.indices.to_vec(),
            material: Some(material),
            ..Mesh::default()
        });
    }
    Ok(builder.build()?)
}
