//! Mipmaps, and block compression.

mod bc7;
mod coverage;
mod filter;
pub(crate) mod srgb;

use std::collections::BTreeSet;

use glam::Vec2;
use rayon::prelude::*;

use super::pool;
use crate::rig::mipmaps::{ImageKey, Mipmaps, Role};
use crate::rig::texture::{Storage, is_whole_blocks};
use crate::rig::validate::check_texture_sizes;
use crate::rig::{Limits, Mesh, Rig, RigError, Texture, TextureId, TextureMapping, Wrap};

/// An atlas's mipmaps stop at about this many texels along its longer side. Smaller ones would bleed
/// each part's colour into the others, and the unused space into all.
const SMALLEST_ATLAS: u32 = 64;
/// A texture is no atlas if a mesh spans it this many times.
const TILED: f32 = 1.9;

impl Rig {
    /// Block-compresses (BC7) each texture with more than `pixels` pixels, to a quarter of its size in
    /// memory and on the GPU. It loses a little detail and takes time, so do it before
    /// [`to_bytes`](Self::to_bytes). The hash stays.
    ///
    /// A texture whose sides are not multiples of four is left as it is.
    #[must_use]
    pub fn compress_textures_over(mut self, pixels: usize) -> Self {
        let mut large =
            self.textures.iter_mut().filter(|own| own.texels().len() > pixels).peekable();
        if large.peek().is_some() {
            large.for_each(|texture| texture.storage = Storage::ToCompress);
            pool::install(|| cook(&mut self));
        }
        self
    }
}

/// A texture counts once for each of its roles.
pub(super) fn check_limits(rig: &Rig, limits: &Limits) -> Result<(), RigError> {
    let size_of = |id: TextureId| rig.textures[id.index()].size();
    check_texture_sizes(rig.image_keys().into_iter().map(|key| key.size(size_of)), limits)
}

/// Makes a rig's mipmaps, and compresses the textures that wait for it.
pub(super) fn cook(rig: &mut Rig) {
    for texture in rig.textures.iter_mut().filter(|texture| !is_whole_blocks(texture.size())) {
        texture.storage = Storage::Pixels;
    }
    let tiled = tiled_textures(rig);
    let make = |key: ImageKey| (key, mipmaps(key, &rig.textures, tiled.contains(&key.texture)));
    rig.mipmaps = rig.image_keys().into_iter().map(make).collect();
    for texture in rig.textures.iter_mut().filter(|own| own.storage == Storage::ToCompress) {
        *texture = bc7::compress(texture);
    }
    rig.decoded_textures.take();
}

fn mipmaps(key: ImageKey, textures: &[Texture], is_tiled: bool) -> Mipmaps {
    let (stored, role) = (&textures[key.texture.index()], key.role);
    let (source, mut is_compressed) = (stored.decoded(), stored.storage != Storage::Pixels);
    let first = match role {
        Role::Color | Role::Data => None,
        Role::Cutout(least) => filter::without_hidden_colors(&source, least),
        Role::Translucent => filter::without_hidden_colors(&source, 1),
        Role::Occlusion(factors) => {
            let factors = factors.map(|id| &textures[id.index()]);
            let size = key.size(|id| textures[id.index()].size());
            is_compressed |= factors.is_some_and(|own| own.storage != Storage::Pixels);
            is_compressed &= is_whole_blocks(size);
            Some(with_occlusion(&source, factors.map(Texture::decoded).as_deref(), size))
        }
    };
    let largest = first.as_ref().unwrap_or(&source);
    let smallest = if is_tiled { 1 } else { SMALLEST_ATLAS };
    let count = (largest.width.max(largest.height) / smallest).max(1).ilog2();
    let smaller = filter::smaller_levels(largest, role, count);
    let store = |level: Texture| if is_compressed { bc7::compress(&level) } else { level };
    Mipmaps { first: first.map(store), smaller: smaller.into_iter().map(store).collect() }
}

fn with_occlusion(occlusion: &Texture, factors: Option<&Texture>, size: [u32; 2]) -> Texture {
    let texel = |index| {
        let [_, g, b, _] = factors.map_or([255; 4], |factors| factors.stretched(size, index));
        [occlusion.stretched(size, index)[0], g, b, 255]
    };
    let texels: Vec<_> =
        (0..size[0] as usize * size[1] as usize).into_par_iter().map(texel).collect();
    factors.unwrap_or(occlusion).with_pixels(size, texels.into_flattened())
}

fn tiled_textures(rig: &Rig) -> BTreeSet<TextureId> {
    let spans = |mesh: &Mesh, mapping: TextureMapping| {
        let uvs = mesh.uvs_for(&mapping).iter().map(|&uv| mapping.transform.transform_point2(uv));
        let (low, high) =
            uvs.fold((Vec2::MAX, Vec2::MIN), |(low, high), uv| (low.min(uv), high.max(uv)));
        (high - low).min_element() > TILED
    };
    let mut tiled = BTreeSet::new();
    for mesh in &rig.meshes {
        let (material, plain) = (rig.material_of(mesh), TextureMapping::default());
        let [factors, normal, emissive, occlusion] = material.mappings();
        let mappings = [plain, factors, normal, emissive, plain, occlusion];
        let each = material.textures().into_iter().zip(mappings);
        tiled.extend(each.filter_map(|(id, mapping)| id.filter(|_| spans(mesh, mapping))));
        let own = rig.customization.swaps().filter(|&(id, _)| Some(id) == mesh.material);
        tiled.extend(own.filter(|_| spans(mesh, plain)).map(|(_, texture)| texture));
    }
    tiled
}

/// The texel that the GPU reads a `step` of at most one from another.
#[inline]
fn neighbour(at: usize, step: isize, side: u32, wrap: Wrap) -> usize {
    match at.checked_add_signed(step).filter(|&next| next < side as usize) {
        Some(next) => next,
        None if wrap == Wrap::Repeat => side as usize - 1 - at,
        None => at,
    }
}
