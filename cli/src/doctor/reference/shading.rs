//! The built-in material, as far as the fixtures use it.

use throng::glam::{FloatExt, Vec2, Vec3, Vec4};
use throng::{AlphaMode, Tinting};

use super::instance::Instance;
use super::raster::Fragment;
use super::shadows::Shadows;
use super::surface::{base_color, texel};
use super::texture::Encoding;
use crate::doctor::renderer::Setup;

/// A fragment's light and opacity, or `None` in a hole.
pub fn shade(
    instance: &Instance,
    fragment: &Fragment,
    setup: &Setup,
    shadows: &Shadows,
) -> Option<Vec4> {
    let (Instance { state, material, .. }, look) = (instance, &setup.look);
    let map = |id, encoding| texel(instance, fragment, id, encoding).unwrap_or(Vec4::ONE);
    let color = base_color(instance, fragment)?;
    let tint = if material.tinting == Tinting::All { state.tint().truncate() } else { Vec3::ONE };
    let factors = map(material.metallic_roughness_texture, Encoding::Linear);
    let (base, metallic) = (color.truncate() * tint, material.metallic * factors.z);
    let (diffuse, specular) = (base * (1.0 - metallic), Vec3::splat(0.04).lerp(base, metallic));

    let position = fragment.interpolate(&instance.posed.positions)?;
    let width = setup.view.size()[0] as usize;
    let pixel = Vec2::new((fragment.pixel % width) as f32, (fragment.pixel / width) as f32);
    let to_eye = -setup.view.ray(pixel + 0.5).direction();
    let (normal, to_sun) = (normal(instance, fragment), look.sun_direction.normalize());
    let gloss = ggx([normal, to_eye, to_sun], material.roughness * factors.y, specular);
    let sun = look.sun_color * normal.dot(to_sun).max(0.0) * shadows.sunlight(position, normal);
    let sky = look.ground_color.lerp(look.sky_color, normal.y * 0.5 + 0.5);
    let emission = material.emissive * map(material.emissive_texture, Encoding::Srgb).truncate();
    let mut light = (diffuse + gloss) * sun + (diffuse + specular) * sky + emission;

    let rim = (1.0 - normal.dot(to_eye).clamp(0.0, 1.0)).powi(2);
    if state.is_highlighted() {
        light += look.highlight_color * (0.25 + rim);
    }
    if let Some((color, density)) = setup.fog {
        // A perspective takes the eye to a point with only a Z.
        let eye = setup.view.view_projection().inverse() * Vec4::Z;
        light = color.lerp(light, (-density * position.distance(eye.truncate() / eye.w)).exp());
    }
    let own = if material.alpha == AlphaMode::Blend { color.w } else { 1.0 };
    let ghost = if state.is_ghost() { (look.ghost_opacity * (1.0 + rim)).min(1.0) } else { 1.0 };
    Some(light.extend(own * ghost * state.tint().w))
}

fn normal(instance: &Instance, fragment: &Fragment) -> Vec3 {
    let [a, b, c] = fragment.corners.map(|corner| instance.posed.positions[corner]);
    let facet = (b - a).cross(c - a) * if instance.is_mirrored() { -1.0 } else { 1.0 };
    let mut normal = fragment.interpolate(&instance.posed.normals).unwrap_or(facet).normalize();
    let tilt = texel(instance, fragment, instance.material.normal_texture, Encoding::Linear);
    if let Some((tilt, tangent)) = tilt.zip(fragment.interpolate(&instance.mesh.tangents)) {
        // The fixtures with normal maps are rigid, so only the character turns a tangent.
        let (tilt, right) = (tilt * 2.0 - 1.0, instance.state.rotation() * tangent.truncate());
        let up = normal.cross(right) * tangent.w;
        normal = (right * tilt.x + up * tilt.y + normal * tilt.z).normalize();
    }
    if fragment.is_front { normal } else { -normal }
}

/// GGX with Hammon's visibility and Schlick's Fresnel term, times π.
fn ggx([normal, to_eye, to_light]: [Vec3; 3], roughness: f32, specular: Vec3) -> Vec3 {
    let (halfway, alpha) = ((to_eye + to_light).normalize(), roughness.powi(2).max(0.01));
    let (n_l, n_v) = (normal.dot(to_light).max(0.0), normal.dot(to_eye).max(1e-4));
    let n_h = normal.dot(halfway).max(0.0);
    let distribution = (alpha / (n_h * n_h * (alpha * alpha - 1.0) + 1.0)).powi(2);
    let visibility = 0.5 / FloatExt::lerp(2.0 * n_l * n_v, n_l + n_v, alpha);
    specular.lerp(Vec3::ONE, (1.0 - to_eye.dot(halfway)).powi(5)) * distribution * visibility
}
