//! What a surface looks like.

use glam::{Vec3, Vec4};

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
        }
    }
}

impl Material {
    /// Base colour, metallic-roughness, normal, emissive and tint mask.
    pub(crate) fn textures(&self) -> [Option<TextureId>; 5] {
        let mask = if let Tinting::Mask(mask) = self.tinting { Some(mask) } else { None };
        [
            self.base_color_texture,
            self.metallic_roughness_texture,
            self.normal_texture,
            self.emissive_texture,
            mask,
        ]
    }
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

/// A picture and how to sample it.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texture {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Red, green, blue and alpha bytes, top row first.
    pub pixels: Vec<u8>,
    /// Along U and V.
    pub wrap: [Wrap; 2],
    /// Whether to magnify without smoothing.
    pub nearest: bool,
}

impl Texture {
    /// A smoothed, repeating texture.
    pub fn new(width: u32, height: u32, pixels: Vec<u8>) -> Self {
        Self { width, height, pixels, wrap: [Wrap::Repeat; 2], nearest: false }
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({}x{})", self.width, self.height)
    }
}

/// What a texture shows outside 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// Itself again.
    Repeat,
    /// Itself again, mirrored each time.
    Mirror,
    /// Its edge.
    Clamp,
}
