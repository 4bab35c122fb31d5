//! Mends a model that its materials hide altogether.

use crate::cook::RigBuilder;
use crate::rig::{AlphaMode, Material, Warning};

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
