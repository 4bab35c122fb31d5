//! What a fragment's textures say.

use throng::glam::Vec4;
use throng::{AlphaMode, TextureId};

use super::instance::Instance;
use super::raster::Fragment;
use super::texture::{Encoding, sample};

/// `None` in a hole.
pub fn base_color(instance: &Instance, fragment: &Fragment) -> Option<Vec4> {
    let Instance { mesh, material, .. } = instance;
    let mapped = texel(instance, fragment, material.base_color_texture, Encoding::Srgb);
    let painted = fragment.interpolate(&mesh.colors);
    let color = material.base_color * painted.unwrap_or(Vec4::ONE) * mapped.unwrap_or(Vec4::ONE);
    let is_hole = matches!(material.alpha, AlphaMode::Mask(cutoff) if color.w < cutoff);
    (!is_hole).then_some(color)
}

pub fn texel(
    instance: &Instance,
    fragment: &Fragment,
    id: Option<TextureId>,
    encoding: Encoding,
) -> Option<Vec4> {
    let (texture, uvs) = (&instance.rig.textures()[id?.index()], &instance.mesh.uvs);
    let uv = fragment.interpolate(uvs)?;
    let [a, b, c] = fragment.corners.map(|corner| uvs[corner]);
    Some(sample(texture, encoding, uv, (b - a).perp_dot(c - a).abs() / fragment.area))
}
