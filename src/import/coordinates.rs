//! Shares a mesh's two sets of texture coordinates out among a material's textures.

use glam::Affine2;

use crate::rig::TextureMapping;

/// Where a texture's coordinates come from. `Set` is how its file names a set.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Mapping<Set> {
    pub set: Set,
    pub transform: Affine2,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Coordinates<Set> {
    /// That of the material's first texture. Its transform is baked into the mesh.
    pub first: Option<Mapping<Set>>,
    pub second_set: Option<Set>,
}

impl<Set: Clone + PartialEq> Coordinates<Set> {
    /// Whether a texture can take the first set as it is.
    pub fn claim_first(&mut self, own: &Mapping<Set>) -> bool {
        self.first.get_or_insert_with(|| own.clone()) == own
    }

    /// `None` if both sets are taken.
    pub fn claim(&mut self, own: Mapping<Set>) -> Option<TextureMapping> {
        if self.claim_first(&own) {
            return Some(TextureMapping::default());
        }
        let Mapping { set, transform: baked } = self.first.as_ref()?;
        if *set == own.set && baked.matrix2.determinant().is_normal() {
            let transform = own.transform * baked.inverse();
            return Some(TextureMapping { second_uvs: false, transform });
        }
        let is_free = *self.second_set.get_or_insert_with(|| own.set.clone()) == own.set;
        is_free.then_some(TextureMapping { second_uvs: true, transform: own.transform })
    }
}
