//! The light, and the colours of the built-in effects.

use glam::{Mat4, Vec3, Vec4};
use sdl3_sys::gpu::SDL_GPUTexture;

use super::RenderError;
use super::sdl::HostTexture;
use super::shaders::shader_struct;
use crate::animation::View;

/// How the built-in shaders light and mark characters. Colours are linear.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Look {
    /// Towards the sun.
    pub sun_direction: Vec3,
    /// How bright a white, matt surface is when it faces the sun.
    pub sun_color: Vec3,
    /// Ambient light on surfaces that face up.
    pub sky_color: Vec3,
    /// Ambient light on surfaces that face down.
    pub ground_color: Vec3,
    /// The sun's shadows.
    pub shadow_map: Option<ShadowMap>,
    /// The glow of a highlighted character.
    pub highlight_color: Vec3,
    /// Times a character's tint, the colour of its silhouette.
    pub silhouette_color: Vec3,
    /// Times its tint's alpha, the opacity of a ghost.
    pub ghost_opacity: f32,
    /// Colours each character by its level of detail, the full one red.
    pub color_by_level: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            sun_direction: Vec3::new(1.0, 2.0, 1.5),
            sun_color: Vec3::new(0.80, 0.76, 0.68),
            sky_color: Vec3::new(0.26, 0.29, 0.35),
            ground_color: Vec3::new(0.13, 0.12, 0.11),
            shadow_map: None,
            highlight_color: Vec3::new(1.0, 0.75, 0.1),
            silhouette_color: Vec3::splat(0.6),
            ghost_opacity: 0.4,
            color_by_level: false,
        }
    }
}

/// The host's depth texture, drawn from the sun.
#[derive(Clone)]
pub struct ShadowMap {
    pub(super) texture: HostTexture,
    pub(super) reversed: bool,
    to_clip: Mat4,
    normal_offset: f32,
}

impl ShadowMap {
    /// `texture` is a two-dimensional depth texture that can be sampled, drawn from `light`.
    pub fn new(texture: &sdl3::gpu::Texture<'static>, light: &View) -> Self {
        Self::of(HostTexture::new(texture), light)
    }

    /// [`new`](Self::new), for a raw texture.
    ///
    /// # Safety
    /// The texture is on the renderer's device, and outlives every draw that uses this map.
    pub unsafe fn from_raw(
        texture: *mut SDL_GPUTexture,
        light: &View,
    ) -> Result<Self, RenderError> {
        // SAFETY: the caller's promise.
        Ok(Self::of(unsafe { HostTexture::from_raw(texture) }?, light))
    }

    fn of(texture: HostTexture, light: &View) -> Self {
        Self { texture, reversed: false, to_clip: light.view_projection(), normal_offset: 0.03 }
    }

    /// For a map in which nearer means a greater depth.
    #[must_use]
    pub fn with_reversed_depth(self, reversed: bool) -> Self {
        Self { reversed, ..self }
    }

    /// Looks the shadow up this many metres off the surface, against acne. About a texel's width is
    /// right; the default is 0.03.
    #[must_use]
    pub fn with_normal_offset(self, normal_offset: f32) -> Self {
        Self { normal_offset, ..self }
    }
}

impl std::fmt::Debug for ShadowMap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ShadowMap").field("to_clip", &self.to_clip).finish_non_exhaustive()
    }
}

shader_struct!(Scene {
    to_shadow: Mat4,
    eye: Vec4,
    to_sun: Vec4,
    sun_color: Vec4,
    sky_color: Vec4,
    ground_color: Vec4,
    highlight_color: Vec4,
    silhouette_color: Vec4,
    ghost_opacity: f32,
    shadow_normal_offset: f32,
    encode_srgb: u32,
    color_by_level: u32,
});

impl Scene {
    pub fn new(look: &Look, view: &View, encode_srgb: bool) -> Self {
        let shadow = look.shadow_map.as_ref();
        Self {
            to_shadow: shadow.map_or(Mat4::IDENTITY, |map| map.to_clip),
            eye: view.eye(),
            to_sun: look.sun_direction.normalize_or(Vec3::Y).extend(0.0),
            sun_color: look.sun_color.extend(0.0),
            sky_color: look.sky_color.extend(0.0),
            ground_color: look.ground_color.extend(0.0),
            highlight_color: look.highlight_color.extend(0.0),
            silhouette_color: look.silhouette_color.extend(0.0),
            ghost_opacity: look.ghost_opacity,
            shadow_normal_offset: shadow.map_or(0.0, |map| map.normal_offset),
            encode_srgb: encode_srgb.into(),
            color_by_level: look.color_by_level.into(),
        }
    }
}
