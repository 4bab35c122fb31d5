//! Opacity, which each exporter writes in a way of its own.

use glam::Vec3;

use super::textures::{picture, wrap};
use super::{Reader, color_or, value_or};
use crate::rig::{AlphaMode, Material, RigError, Texture};

/// A material's opacity, if it has no map. Zero is an exporter's slip, and counts as one.
pub(super) fn factor(source: &ufbx::Material) -> f32 {
    // Programs disagree on what the transparency properties mean, but not on `Opacity`.
    let written = source.element.props.find_prop("Opacity").map(|prop| prop.value_vec4.x as f32);
    let from_transparency = || {
        let factor = value_or(&source.fbx.transparency_factor, 1.0);
        let color = color_or(&source.fbx.transparency_color, Vec3::ZERO).element_sum() / 3.0;
        // Maya leaves the factor at one and sets the colour; others leave the colour at black.
        1.0 - if color == 0.0 && factor < 1.0 { factor } else { factor * color }
    };
    let opacity = value_or(&source.pbr.opacity, written.unwrap_or_else(from_transparency));
    if 0.0 < opacity && opacity < 1.0 { opacity } else { 1.0 }
}

pub(super) fn map(source: &ufbx::Material) -> Option<&ufbx::Texture> {
    let (pbr, fbx) = (&source.pbr, &source.fbx);
    [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor].into_iter().find_map(picture)
}

impl Reader<'_, '_> {
    /// Gives a material its base colour texture, with the opacity map in its alpha. Returns whether
    /// the colour's own picture was had.
    pub fn base_color(
        &mut self,
        source: &ufbx::Material,
        material: &mut Material,
        color: Option<&ufbx::Texture>,
    ) -> Result<bool, RigError> {
        let (name, opacity) = (&material.name, map(source));
        let is_apart = |own: &&ufbx::Texture| color.is_none_or(|c| c.file_index != own.file_index);
        let mut has_color = color.is_some();
        material.base_color_texture = match (color, opacity.filter(is_apart)) {
            (None, None) => None,
            (Some(color), None) => self.texture(name, color)?,
            (_, Some(opacity)) => {
                let files = (color.map(|own| own.file_index), Some(opacity.file_index));
                let key = (files.0, files.1, wrap(color.unwrap_or(opacity)));
                let id = self.intern(key, |reader| {
                    let color = color.map(|own| reader.decode(name, own)).transpose()?.flatten();
                    has_color = color.is_some();
                    let Some(map) = reader.decode(name, opacity)? else { return Ok(color) };
                    let alpha = alpha_of(&map, reader.is_inverted(source, opacity));
                    reader.import.with_alpha_from(color, &map, |_, texel| alpha(texel)).map(Some)
                })?;
                // So that the next material to ask learns that the colour is missing too.
                if color.is_some() && !has_color {
                    self.textures.remove(&key);
                }
                id
            }
        };
        if let Some(id) = material.base_color_texture.filter(|_| opacity.is_some()) {
            let texture = &self.import.builder.textures[id.index()];
            if texture.texels().iter().any(|texel| texel[3] < u8::MAX) {
                material.alpha =
                    if is_soft(texture) { AlphaMode::Blend } else { AlphaMode::Mask(0.5) };
                material.base_color.w = 1.0;
            }
        }
        Ok(has_color && material.base_color_texture.is_some())
    }

    /// Whether white is clear in a grey map. Maya's older materials take a transparency, and every
    /// other program an opacity, though all export it to the same property.
    fn is_inverted(&self, source: &ufbx::Material, map: &ufbx::Texture) -> bool {
        let is_maya = self.scene.metadata.original_application.name.contains("Maya");
        let props = &map.element.props;
        let mut flags = ["Invert", "invert"].iter().filter_map(|name| props.find_prop(name));
        let is_flagged = flags.any(|prop| prop.value_int != 0);
        (is_maya && picture(&source.pbr.opacity).is_none()) != is_flagged
    }
}

/// A map's opacity is its alpha channel or, if it has none, its grey.
fn alpha_of(map: &Texture, is_inverted: bool) -> impl Fn([u8; 4]) -> u8 + use<> {
    let has_alpha = map.texels().iter().any(|texel| texel[3] < u8::MAX);
    let flip = if is_inverted { u8::MAX } else { 0 };
    // Nobody paints a map that hides everything.
    let hides_all = map.texels().iter().all(|texel| texel[0] ^ flip <= 2);
    let flip = if hides_all { !flip } else { flip };
    move |texel| if has_alpha { texel[3] } else { texel[0] ^ flip }
}

/// Whether it has areas that are half clear, as a veil does, and not only soft edges, as hair does.
/// Hair is better masked: it then needs no sorting.
fn is_soft(texture: &Texture) -> bool {
    let (texels, width) = (texture.texels(), texture.width as usize);
    let is_even = |&index: &usize| {
        let own = texels[index][3];
        let near = [2, 2 * width].map(|step| [index.checked_sub(step), Some(index + step)]);
        let mut near = near.into_iter().flatten().filter_map(|at| texels.get(at?));
        (16..240).contains(&own) && near.all(|texel| texel[3].abs_diff(own) <= 16)
    };
    let shown = texels.iter().filter(|texel| texel[3] >= 16).count();
    50 * (0..texels.len()).filter(is_even).count() > shown
}
