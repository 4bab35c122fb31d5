//! What a surface looks like.

use glam::{Affine2, Vec3, Vec4};

use super::TextureId;

/// A metallic-roughness material, as glTF defines it. Colours are linear.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Its name in the file.
    pub name: String,
    /// Multiplies the base colour texture and the vertex colours.
    pub base_color: Vec4,
    /// In sRGB.
    pub base_color_texture: Option<TextureId>,
    /// What the base colour's alpha means.
    pub alpha: AlphaMode,
    /// Whether its back faces are meant to be seen.
    pub double_sided: bool,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// Roughness in green, metalness in blue.
    pub metallic_roughness_texture: Option<TextureId>,
    /// In tangent space, with green up.
    pub normal_texture: Option<TextureId>,
    /// Scales the normal texture's tilt.
    pub normal_scale: f32,
    /// Light given off; multiplies the emissive texture.
    pub emissive: Vec3,
    /// In sRGB.
    pub emissive_texture: Option<TextureId>,
    /// Where a character's tint shows.
    pub tinting: Tinting,
    /// Red says how much of the ambient light reaches the surface.
    pub occlusion_texture: Option<TextureId>,
    /// How far the occlusion texture applies, from 0 to 1.
    pub occlusion_strength: f32,
    /// Whether it shows its base colour as it is, in any light.
    pub unlit: bool,
    /// Where the metallic-roughness texture lies. The base colour and the tint mask always take
    /// [`Mesh::uvs`](super::Mesh::uvs) as they are.
    pub metallic_roughness_mapping: TextureMapping,
    /// Where the normal texture lies.
    pub normal_mapping: TextureMapping,
    /// Where the emissive texture lies.
    pub emissive_mapping: TextureMapping,
    /// Where the occlusion texture lies.
    pub occlusion_mapping: TextureMapping,
}

impl Default for Material {
    /// Plain, matt and white.
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::ONE,
            base_color_texture: None,
            alpha: AlphaMode::Opaque,
            double_sided: false,
            metallic: 0.0,
            roughness: 0.8,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            emissive: Vec3::ZERO,
            emissive_texture: None,
            tinting: Tinting::All,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            unlit: false,
            metallic_roughness_mapping: TextureMapping::default(),
            normal_mapping: TextureMapping::default(),
            emissive_mapping: TextureMapping::default(),
            occlusion_mapping: TextureMapping::default(),
        }
    }
}

impl Material {
    /// An opacity from here up hides what is behind it. Exporters and compression leave a little less
    /// than one.
    pub(crate) const SOLID: f32 = 0.98;

    /// Base colour, metallic-roughness, normal, emissive, tint mask and occlusion.
    pub(crate) fn textures(&self) -> [Option<TextureId>; 6] {
        let mask = if let Tinting::Mask(mask) = self.tinting { Some(mask) } else { None };
        [
            self.base_color_texture,
            self.metallic_roughness_texture,
            self.normal_texture,
            self.emissive_texture,
            mask,
            self.occlusion_texture,
        ]
    }

    /// Metallic-roughness, normal, emissive and occlusion.
    pub(crate) fn mappings(&self) -> [TextureMapping; 4] {
        [
            self.metallic_roughness_mapping,
            self.normal_mapping,
            self.emissive_mapping,
            self.occlusion_mapping,
        ]
    }

    /// Whether it reads its meshes' tangents or second texture coordinates.
    pub(crate) fn needs_tangent_vertices(&self) -> bool {
        self.normal_texture.is_some() || self.mappings().iter().any(|mapping| mapping.second_uvs)
    }
}

/// How a texture's coordinates follow from a mesh's. By default they are the same.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct TextureMapping {
    /// Whether to start from [`Mesh::second_uvs`](super::Mesh::second_uvs).
    pub second_uvs: bool,
    /// From the mesh's coordinates to the texture's.
    pub transform: Affine2,
}

/// What a material's alpha means.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// The surface has holes where alpha is below this value.
    Mask(f32),
    /// The surface is translucent, and drawn in the blended phase.
    Blend,
}

/// Where a character's tint (its team colour) multiplies a material's base colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tinting {
    /// Everywhere.
    All,
    /// Nowhere: for skin and eyes.
    None,
    /// As far as this texture's red channel says.
    Mask(TextureId),
    /// As far as the vertex colours' alpha says, which then leaves opacity alone.
    VertexAlpha,
}
