//! The viewers' light, and how finely they draw. Colours are linear.

use throng::View;
use throng::glam::{Vec3, vec3};

use crate::{Orbit, shadows};

pub const TO_SUN: Vec3 = vec3(-1.0, 0.95, 0.55);
pub const SUN_COLOR: Vec3 = vec3(1.05, 0.92, 0.74);
pub const SKY_COLOR: Vec3 = vec3(0.27, 0.33, 0.46);
pub const GROUND_COLOR: Vec3 = vec3(0.24, 0.20, 0.16);
pub const HIGHLIGHT_COLOR: Vec3 = vec3(1.0, 0.75, 0.1);
pub const GHOST_OPACITY: f32 = 0.4;

/// In pixels. At the library's default, faces blur while they are still large enough to look at.
pub const LEVEL_ERROR: f32 = 0.5;
/// Along a side of the shadow map, on a device that can afford it.
pub const SHADOW_TEXELS: u32 = 3072;
/// Times a caster's slope.
pub const SHADOW_BIAS: f32 = 2.0;

/// The sun's view, for a shadow map of `texels` along a side.
pub fn sun_view(camera: &Orbit, screen: [u32; 2], texels: u32) -> View {
    // Understating the map's size gets coarser casters, which is enough for a shadow. The price is
    // that this view cannot cull by samples.
    shadows::sun_view(camera, screen, TO_SUN, texels / 4)
}

/// How far off a surface its shadow is looked up, in metres.
pub fn shadow_normal_offset(camera: &Orbit) -> f32 {
    0.02 + 0.002 * camera.distance
}

pub fn sunlight_on_ground() -> Vec3 {
    SUN_COLOR * TO_SUN.normalize().y
}
