//! The light, and the colours of the built-in effects.

use glam::{Mat4, Vec3, Vec4};
use sdl3_sys::gpu::SDL_GPUTexture;

use super::RenderError;
use super::sdl::HostTexture;
use super::shaders::shader_struct;
use crate::animation::View;
use crate::animation::view::Frustum;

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
    /// What distance fades characters into.
    pub fog: Option<Fog>,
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
            fog: None,
            highlight_color: Vec3::new(1.0, 0.75, 0.1),
            silhouette_color: Vec3::splat(0.6),
            ghost_opacity: 0.4,
            color_by_level: false,
        }
    }
}

/// Fades characters into a linear colour, by their distance from the eye. Under an orthographic camera
/// it goes by their depth.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fog {
    color: Vec3,
    /// As `Scene::fog` in `surface.glsl`.
    curve: Vec4,
}

impl Fog {
    /// Thickens evenly from nothing at `start` metres to hiding all at `end`.
    pub fn linear(color: Vec3, start: f32, end: f32) -> Self {
        Self { color, curve: Vec4::new(start, (end - start).max(1e-6).recip(), 0.0, 0.0) }
    }

    /// Lets through `exp(-density * distance)`.
    pub fn exponential(color: Vec3, density: f32) -> Self {
        Self { color, curve: Vec4::Z * density.max(0.0) }
    }

    /// Lets through `exp(-(density * distance)²)`.
    pub fn exponential_squared(color: Vec3, density: f32) -> Self {
        Self { color, curve: Vec4::W * density * density }
    }
}

/// The host's depth texture, drawn from the sun.
#[derive(Clone)]
pub struct ShadowMap {
    pub(super) texture: HostTexture,
    pub(super) reversed: bool,
    /// Finest first; at least one.
    cascades: Vec<Cascade>,
    normal_offset: f32,
}

#[derive(Debug, Clone, Copy)]
struct Cascade {
    light: View,
    /// Its top left texel. Without one, it fills the texture.
    corner: Option<[u32; 2]>,
}

impl Cascade {
    fn texels_per_metre(&self) -> f32 {
        Frustum::new(&self.light).pixels_per_metre
    }
}

impl ShadowMap {
    /// The most cascades.
    pub const MAX_CASCADES: usize = 4;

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
        let cascades = vec![Cascade { light: *light, corner: None }];
        Self { texture, reversed: false, cascades, normal_offset: 0.03 }
    }

    /// For a texture that holds several maps side by side, in place of the one. Each is the view that
    /// drew it, which has its viewport's size, and that viewport's top left texel. A point takes the first
    /// that holds it, so give the finest first. Fails if there are more than
    /// [`MAX_CASCADES`](Self::MAX_CASCADES).
    pub fn with_cascades(self, cascades: &[(View, [u32; 2])]) -> Result<Self, RenderError> {
        RenderError::within("shadow cascades", cascades.len(), Self::MAX_CASCADES)?;
        if cascades.is_empty() {
            return Ok(self);
        }
        let each = cascades.iter().map(|&(light, corner)| Cascade { light, corner: Some(corner) });
        Ok(Self { cascades: each.collect(), ..self })
    }

    /// For a map in which nearer means a greater depth.
    #[must_use]
    pub fn with_reversed_depth(self, reversed: bool) -> Self {
        Self { reversed, ..self }
    }

    /// Looks the shadow up this many metres off the surface, against acne. About a texel's width is
    /// right; the default is 0.03. It is the first cascade's, and grows with the texels of the others.
    #[must_use]
    pub fn with_normal_offset(self, normal_offset: f32) -> Self {
        Self { normal_offset, ..self }
    }
}

impl std::fmt::Debug for ShadowMap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ShadowMap").field("cascades", &self.cascades).finish_non_exhaustive()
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
    fog_color: Vec4,
    fog_origin: Vec4,
    fog: Vec4,
    to_cascade: [Mat4; ShadowMap::MAX_CASCADES],
    cascade_regions: [Vec4; ShadowMap::MAX_CASCADES],
    cascade_offsets: Vec4,
    cascades: u32,
} padded by 3);

impl Scene {
    /// For positions that count from `origin`.
    pub fn new(look: &Look, view: &View, origin: Vec3, encode_srgb: bool) -> Self {
        let shadow = look.shadow_map.as_ref();
        let cascades = shadow.map_or(&[][..], |map| &map.cascades);
        let to_clip = |cascade: &Cascade| cascade.light.clip_matrices_from(origin)[0];
        let eye = view.eye() - origin.extend(0.0) * view.eye().w;
        let eye_plane = -(view.view * Mat4::from_translation(origin)).row(2);
        let mut scene = Self {
            to_shadow: cascades.first().map_or(Mat4::IDENTITY, to_clip),
            eye,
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
            fog_color: look.fog.map_or(Vec4::ZERO, |fog| fog.color.extend(0.0)),
            fog_origin: if eye.w == 0.0 { eye_plane } else { eye },
            fog: look.fog.map_or(Vec4::ZERO, |fog| fog.curve),
            cascades: cascades.len() as u32,
            ..Self::default()
        };
        for (index, cascade) in cascades.iter().enumerate() {
            scene.to_cascade[index] = to_clip(cascade);
            let [width, height] = cascade.light.size();
            let region = cascade.corner.map_or([0; 4], |[x, y]| [x, y, width, height]);
            scene.cascade_regions[index] = region.map(|texels| texels as f32).into();
            let coarseness = cascades[0].texels_per_metre() / cascade.texels_per_metre();
            let coarseness = if coarseness.is_finite() { coarseness } else { 1.0 };
            scene.cascade_offsets[index] = scene.shadow_normal_offset * coarseness;
        }
        scene
    }
}
