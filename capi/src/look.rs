//! Light, shadows and fog

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use throng::sdl3_sys::gpu::SDL_GPUTexture;
use throng::{Fog, Look, ShadowMap};

use crate::error::Result;
use crate::ffi::*;
use crate::result::throng_result::*;
use crate::view::throng_view;

pub const THRONG_MAX_CASCADES: usize = 4;

const _: () = assert!(THRONG_MAX_CASCADES == ShadowMap::MAX_CASCADES);

/// One view's part of a shadow map.
#[repr(C)]
pub struct throng_cascade {
    /// The view that drew it.
    pub light: *const throng_view,
    /// The top left texel of that view's viewport.
    pub x: u32,
    pub y: u32,
}

/// The sun's shadows. To cast them, prepare the light as one more view and draw the depth phase.
#[repr(C)]
pub struct throng_shadow_map {
    /// Your depth texture, with one sample and the sampler usage; null for no shadows. It is kept, and
    /// must outlive the draws that use it.
    pub texture: *mut SDL_GPUTexture,
    /// Finest first; the first without a light ends the list. A point takes the first that holds it.
    pub cascades: [throng_cascade; THRONG_MAX_CASCADES],
    /// Against acne, shadows are looked up this far off the surface. About a texel's width is right.
    pub normal_offset: f32,
    /// Nearer is a greater depth.
    pub reversed_depth: bool,
}

/// How fog thickens with distance.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(C)]
pub enum throng_fog {
    THRONG_FOG_NONE = 0,
    /// Evenly, from `fog_start` to `fog_end`.
    THRONG_FOG_LINEAR,
    /// It lets through exp(-fog_density * distance).
    THRONG_FOG_EXPONENTIAL,
    /// The same, with the product squared.
    THRONG_FOG_EXPONENTIAL_SQUARED,
}

/// How the built-in shaders light and mark characters. Black is a colour, so numbers are taken as
/// they are: start from throng_default_look().
#[repr(C)]
pub struct throng_look {
    /// Towards the sun.
    pub sun_direction: [f32; 3],
    pub sun_color: [f32; 3],
    /// Ambient light from above, and from below.
    pub sky_color: [f32; 3],
    pub ground_color: [f32; 3],
    pub highlight_color: [f32; 3],
    pub silhouette_color: [f32; 3],
    pub ghost_opacity: f32,
    /// Colours each character by its level of detail.
    pub color_by_level: bool,
    pub fog: MaybeUninit<throng_fog>,
    pub fog_color: [f32; 3],
    pub fog_start: f32,
    pub fog_end: f32,
    pub fog_density: f32,
    pub shadow_map: throng_shadow_map,
    pub reserved: [u64; 16],
}
growable!(throng_look);

/// The look that a renderer starts with: daylight, without shadows or fog.
#[unsafe(no_mangle)]
pub extern "C" fn throng_default_look() -> throng_look {
    let look = Look::default();
    throng_look {
        sun_direction: look.sun_direction.into(),
        sun_color: look.sun_color.into(),
        sky_color: look.sky_color.into(),
        ground_color: look.ground_color.into(),
        highlight_color: look.highlight_color.into(),
        silhouette_color: look.silhouette_color.into(),
        ghost_opacity: look.ghost_opacity,
        color_by_level: look.color_by_level,
        fog: MaybeUninit::new(throng_fog::THRONG_FOG_NONE),
        fog_color: [0.0; 3],
        fog_start: 0.0,
        fog_end: 0.0,
        fog_density: 0.0,
        shadow_map: throng_shadow_map {
            texture: std::ptr::null_mut(),
            cascades: std::array::from_fn(|_| throng_cascade {
                light: std::ptr::null(),
                x: 0,
                y: 0,
            }),
            normal_offset: 0.03,
            reversed_depth: false,
        },
        reserved: [0; 16],
    }
}

impl throng_shadow_map {
    /// # Safety
    /// Its pointers are as the header says.
    unsafe fn to_rust(&self) -> Result<Option<ShadowMap>> {
        if self.texture.is_null() {
            return Ok(None);
        }
        let cascades = self.cascades.iter().map_while(|cascade| {
            // SAFETY: the caller's promise.
            let light = unsafe { cascade.light.as_ref() }?;
            Some(light.to_rust().map(|light| (light, [cascade.x, cascade.y])))
        });
        let cascades: Vec<_> = cascades.collect::<Result<_>>()?;
        let Some((finest, _)) = cascades.first() else {
            return Err(THRONG_ERROR_ARGUMENT.because("a shadow map needs `cascades[0].light`"));
        };
        // SAFETY: the caller's promise.
        let map = unsafe { ShadowMap::from_raw(self.texture, finest) }?.with_cascades(&cascades)?;
        Ok(Some(
            map.with_normal_offset(self.normal_offset).with_reversed_depth(self.reversed_depth),
        ))
    }
}

impl throng_look {
    /// # Safety
    /// Its pointers are as the header says.
    pub(crate) unsafe fn to_rust(&self) -> Result<Look> {
        use throng_fog::*;
        let vectors = [
            self.sun_direction,
            self.sun_color,
            self.sky_color,
            self.ground_color,
            self.highlight_color,
            self.silhouette_color,
            self.fog_color,
            [self.fog_start, self.fog_end, self.fog_density],
        ];
        let scalars = [self.ghost_opacity, self.shadow_map.normal_offset];
        finite("throng_look", vectors.into_iter().flatten().chain(scalars))?;
        let mut look = Look::default();
        look.sun_direction = self.sun_direction.into();
        look.sun_color = self.sun_color.into();
        look.sky_color = self.sky_color.into();
        look.ground_color = self.ground_color.into();
        look.highlight_color = self.highlight_color.into();
        look.silhouette_color = self.silhouette_color.into();
        look.ghost_opacity = self.ghost_opacity;
        look.color_by_level = self.color_by_level;
        let (color, density) = (self.fog_color.into(), self.fog_density);
        look.fog = match variant("fog", self.fog)? {
            THRONG_FOG_NONE => None,
            THRONG_FOG_LINEAR => Some(Fog::linear(color, self.fog_start, self.fog_end)),
            THRONG_FOG_EXPONENTIAL => Some(Fog::exponential(color, density)),
            THRONG_FOG_EXPONENTIAL_SQUARED => Some(Fog::exponential_squared(color, density)),
        };
        // SAFETY: the caller's promise.
        look.shadow_map = unsafe { self.shadow_map.to_rust() }?;
        Ok(look)
    }
}
