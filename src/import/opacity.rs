//! Opacity, as files give it in other forms than a base colour's alpha.

use super::Import;
use crate::cook::RigBuilder;
use crate::rig::texture::Storage;
use crate::rig::{AlphaMode, Material, RigError, Texture, Warning};

/// What glass does not reflect, seen head on.
const CLEAR_GLASS: f32 = 0.96;

/// The share of the light that a material with a transmission of one lets through. Blending stands in
/// for transmission: it neither bends nor filters, so tinted glass shows its colour by being less clear.
pub(super) fn clarity(material: &Material) -> f32 {
    let metallic = material.metallic_roughness_texture.map_or(material.metallic, |_| 0.0);
    let tint = (material.base_color.truncate().element_sum() / 3.0).clamp(0.0, 1.0);
    CLEAR_GLASS * tint * (1.0 - metallic)
}

/// Blends a material so that a `share` of what is behind it shows.
pub(super) fn let_through(material: &mut Material, share: f32) {
    if share > 0.0 {
        let own = if material.alpha == AlphaMode::Opaque { 1.0 } else { material.base_color.w };
        (material.alpha, material.base_color.w) = (AlphaMode::Blend, own * (1.0 - share.min(1.0)));
    }
}

impl Import<'_> {
    /// `color`, or else white, with the alpha that a function makes of each texel and the `map`'s.
    pub fn with_alpha_from(
        &mut self,
        color: Option<Texture>,
        map: &Texture,
        alpha: impl Fn([u8; 4], [u8; 4]) -> u8,
    ) -> Result<Texture, RigError> {
        let like = color.as_ref().unwrap_or(map);
        let size = [like.width.max(map.width), like.height.max(map.height)];
        let texel = |index| {
            let own @ [r, g, b, _] =
                color.as_ref().map_or([255; 4], |own| own.stretched(size, index));
            [r, g, b, alpha(own, map.stretched(size, index))]
        };
        // Where it takes the place of one of the two, that one has been counted.
        let is_new = size != like.size() && size != map.size();
        let count = if is_new {
            self.reserve_texture(size)? / 4
        } else {
            size[0] as usize * size[1] as usize
        };
        let merged = like.with_pixels(size, (0..count).flat_map(texel).collect());
        let storage =
            if like.storage == Storage::Pixels { Storage::Pixels } else { Storage::ToCompress };
        Ok(Texture { storage, ..merged })
    }
}

/// Converters often read FBX's transparency as an opacity of zero. One invisible material may be meant,
/// for a collider say; a character with no other kind is not.
pub(super) fn reveal_if_invisible(builder: &mut RigBuilder) {
    let RigBuilder { meshes, materials, warnings, .. } = builder;
    let mut used = meshes.iter().map(|pending| materials.get(pending.mesh.material?.index()));
    if meshes.is_empty() || !used.all(|material| material.is_some_and(is_invisible)) {
        return;
    }
    for material in materials.iter_mut().filter(|material| is_invisible(material)) {
        material.base_color.w = 1.0;
        if material.base_color_texture.is_none() {
            material.alpha = AlphaMode::Opaque;
        }
    }
    let message = "an opacity of zero hid every mesh, and is now one";
    warnings.push(Warning::new("materials-invisible", "materials", message));
}

fn is_invisible(material: &Material) -> bool {
    let uses_alpha = match material.alpha {
        AlphaMode::Opaque => false,
        AlphaMode::Mask(cutoff) => cutoff > 0.0,
        AlphaMode::Blend => true,
    };
    uses_alpha && material.base_color.w <= 0.0
}
