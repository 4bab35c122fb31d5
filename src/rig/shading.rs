//! A material as the fragment shaders take it. See `shaders/include/surface.glsl`.

use glam::Vec4;

use super::draws::{Retexture, retextures};
use super::{AlphaMode, Material, Rig, Tinting};

/// How much of the fragment shader a material needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Surface {
    Plain,
    /// A base colour texture.
    Textured,
    /// Other textures too, or no lighting.
    Mapped,
    /// Holes, whose `discard` costs the early depth test.
    Masked,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct MaterialUniform {
    pub base_color: Vec4,
    pub emissive: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub alpha_cutoff: f32,
    pub tint: f32,
    pub tint_by_vertex_alpha: u32,
    pub blended: u32,
    pub unlit: u32,
    pub mappings: [Vec4; 8],
    pub occlusion_strength: f32,
    padding: [u32; 3],
}

impl Rig {
    /// Its own materials, then one for each of its [`retextures`].
    pub(crate) fn drawn_materials(&self) -> Vec<Material> {
        let retextured = |Retexture { material, texture, .. }| Material {
            base_color_texture: Some(texture),
            ..self.materials[material.index()].clone()
        };
        self.materials.iter().cloned().chain(retextures(self).into_iter().map(retextured)).collect()
    }
}

pub(crate) fn surface(material: &Material) -> Surface {
    let [base_color, others @ ..] = material.textures();
    match material.alpha {
        AlphaMode::Mask(_) => Surface::Masked,
        _ if material.unlit || others.iter().any(Option::is_some) => Surface::Mapped,
        _ if base_color.is_some() => Surface::Textured,
        _ => Surface::Plain,
    }
}

pub(crate) fn uniform(material: &Material) -> MaterialUniform {
    MaterialUniform {
        base_color: material.base_color,
        emissive: material.emissive.extend(0.0),
        metallic: material.metallic.clamp(0.0, 1.0),
        roughness: material.roughness.clamp(0.0, 1.0),
        normal_scale: material.normal_texture.map_or(0.0, |_| material.normal_scale),
        alpha_cutoff: if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 },
        tint: f32::from(material.tinting != Tinting::None),
        tint_by_vertex_alpha: (material.tinting == Tinting::VertexAlpha).into(),
        blended: (material.alpha == AlphaMode::Blend).into(),
        unlit: material.unlit.into(),
        mappings: bytemuck::cast(material.mappings().map(|mapping| {
            let [u, v, offset] = mapping.transform.to_cols_array_2d();
            [0, 1].map(|row| Vec4::new(u[row], v[row], offset[row], mapping.second_uvs.into()))
        })),
        occlusion_strength: (material.occlusion_texture)
            .map_or(0.0, |_| material.occlusion_strength.clamp(0.0, 1.0)),
        padding: [0; 3],
    }
}

/// For a blended material whose texture may be solid in places: one with holes everywhere else.
pub(crate) fn solid_core(material: &Material) -> Option<MaterialUniform> {
    let has_core = material.alpha == AlphaMode::Blend
        && material.base_color_texture.is_some()
        && material.base_color.w >= Material::SOLID;
    has_core.then(|| MaterialUniform { alpha_cutoff: Material::SOLID, ..uniform(material) })
}
