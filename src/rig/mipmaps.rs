//! Textures as the GPU samples them. How one is filtered depends on what a material does with it.

use std::collections::BTreeSet;

use super::{AlphaMode, Material, Rig, Texture, TextureId};

/// A texture in one role.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ImageKey {
    pub texture: TextureId,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Role {
    /// In sRGB.
    Color,
    /// The same, with holes where alpha is below this byte.
    Cutout(u8),
    /// The same, blended by its alpha.
    Translucent,
    /// Four linear channels.
    Data,
    /// Its red, beside the green and blue of a metallic-roughness texture or else white. Hosts' shaders
    /// rely on the bindings, so occlusion cannot have one of its own.
    Occlusion(Option<TextureId>),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Mipmaps {
    /// In place of the texture itself, if that will not do.
    pub first: Option<Texture>,
    /// Each half the size of the one before.
    pub smaller: Vec<Texture>,
}

impl Role {
    pub fn is_srgb(self) -> bool {
        matches!(self, Self::Color | Self::Cutout(_) | Self::Translucent)
    }
}

impl ImageKey {
    /// That of its first level, given each texture's.
    pub fn size(self, size_of: impl Fn(TextureId) -> [u32; 2]) -> [u32; 2] {
        let other = if let Role::Occlusion(Some(other)) = self.role { other } else { self.texture };
        let [own, other] = [self.texture, other].map(size_of);
        [own[0].max(other[0]), own[1].max(other[1])]
    }
}

/// The size of the next level.
pub(crate) fn halved(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| (side / 2).max(1))
}

impl Material {
    /// What is bound for it, slot by slot.
    pub(crate) fn images(&self) -> [Option<ImageKey>; 5] {
        let [base_color, factors, normal, emissive, tint, occlusion] = self.textures();
        let key = |texture: Option<TextureId>, role| Some(ImageKey { texture: texture?, role });
        let own_occlusion = occlusion.filter(|_| occlusion != factors);
        [
            key(base_color, self.base_color_role()),
            key(own_occlusion, Role::Occlusion(factors)).or(key(factors, Role::Data)),
            key(normal, Role::Data),
            key(emissive, Role::Color),
            key(tint, Role::Data),
        ]
    }

    fn base_color_role(&self) -> Role {
        match self.alpha {
            AlphaMode::Opaque => Role::Color,
            AlphaMode::Blend => Role::Translucent,
            AlphaMode::Mask(cutoff) => match (cutoff / self.base_color.w * 255.0).ceil() {
                least @ 1.0..=255.0 => Role::Cutout(least as u8),
                _ => Role::Color,
            },
        }
    }
}

impl Rig {
    /// All that its materials bind, in any texture set.
    pub(crate) fn image_keys(&self) -> BTreeSet<ImageKey> {
        let swapped = self.customization.swaps().map(|(material, texture)| ImageKey {
            texture,
            role: self.materials[material.index()].base_color_role(),
        });
        self.materials.iter().flat_map(Material::images).flatten().chain(swapped).collect()
    }

    /// The levels of one of its [`image_keys`](Self::image_keys), largest first.
    pub(crate) fn image(&self, key: ImageKey) -> Vec<&Texture> {
        let Mipmaps { first, smaller } = &self.mipmaps[&key];
        let first = first.as_ref().unwrap_or(&self.textures[key.texture.index()]);
        std::iter::once(first).chain(smaller).collect()
    }

    /// What its textures and their mipmaps take in memory.
    pub(crate) fn texture_bytes(&self) -> usize {
        let derived = self.mipmaps.values().flat_map(|each| each.first.iter().chain(&each.smaller));
        self.textures.iter().chain(derived).map(|texture| texture.bytes().len()).sum()
    }
}
