//! Texture sampling. Each takes the nearest texel: over many samples, that is as good as a filter.

use std::sync::OnceLock;

use glam::{UVec2, Vec2, Vec4};

use super::poses::golden;
use crate::cook::srgb;
use crate::rig::{Texture, Wrap};

pub(super) struct Sampler<'a> {
    texture: &'a Texture,
    alpha: OnceLock<AlphaMap>,
}

impl<'a> Sampler<'a> {
    pub fn new(texture: &'a Texture) -> Self {
        Self { texture, alpha: OnceLock::new() }
    }

    /// Linear channels from 0 to 1.
    pub fn sample(&self, uv: Vec2, is_srgb: bool) -> Vec4 {
        let Texture { width, height, wrap, .. } = *self.texture;
        let index = texel_index(uv, UVec2::new(width, height), wrap);
        let bytes: [u8; 4] = self.texture.pixels.as_chunks().0[index];
        let unorm = Vec4::from(bytes.map(f32::from)) / 255.0;
        let linear = |channel: usize| srgb::TO_LINEAR[usize::from(bytes[channel])];
        if is_srgb { Vec4::new(linear(0), linear(1), linear(2), unorm.w) } else { unorm }
    }

    pub fn alpha_map(&self) -> &AlphaMap {
        self.alpha.get_or_init(|| AlphaMap::new(self.texture))
    }
}

/// A texture's alpha, small enough to stay in the cache. In a small picture of a large texture,
/// nearly every alpha test would miss it.
pub(super) struct AlphaMap {
    size: UVec2,
    wrap: [Wrap; 2],
    texels: Vec<u8>,
    /// The least of the texels.
    pub min: u8,
}

impl AlphaMap {
    pub const MAX_SIZE: u32 = 512;

    fn new(texture: &Texture) -> Self {
        let full = UVec2::new(texture.width, texture.height);
        let size = full.min(UVec2::splat(Self::MAX_SIZE));
        // One texel of each block, since a mean would change the share that passes a cutoff. It is
        // at another place in each, so that a fine mesh or fence does not alias.
        let pick = |block: u32, axis: usize, jitter: f32| {
            let at = (block as f32 + jitter * 0.99) * (full[axis] as f32 / size[axis] as f32);
            (at as usize).min(full[axis] as usize - 1)
        };
        let jitters = Vec::from_iter((0..3 * Self::MAX_SIZE as usize).map(golden));
        let mut texels = Vec::with_capacity(size.element_product() as usize);
        for y in 0..size.y {
            texels.extend((0..size.x).map(|x| {
                let column = pick(x, 0, jitters[(x + 2 * y) as usize]);
                let row = pick(y, 1, jitters[(2 * x + y) as usize]);
                texture.pixels[(row * full.x as usize + column) * 4 + 3]
            }));
        }
        let min = texels.iter().copied().min().unwrap_or(0);
        Self { size, wrap: texture.wrap, texels, min }
    }

    #[inline]
    pub fn sample(&self, uv: Vec2) -> u8 {
        self.texels[texel_index(uv, self.size, self.wrap)]
    }
}

#[inline]
fn texel_index(uv: Vec2, size: UVec2, modes: [Wrap; 2]) -> usize {
    wrap(uv.y, size.y, modes[1]) * size.x as usize + wrap(uv.x, size.x, modes[0])
}

#[inline]
fn wrap(coordinate: f32, size: u32, mode: Wrap) -> usize {
    let size = i64::from(size);
    let texel = (coordinate * size as f32) as i64;
    if coordinate >= 0.0 && texel < size {
        return texel as usize;
    }
    wrap_outside(texel.saturating_sub(i64::from(coordinate < 0.0)), size, mode)
}

fn wrap_outside(texel: i64, size: i64, mode: Wrap) -> usize {
    (match mode {
        Wrap::Repeat => texel.rem_euclid(size),
        Wrap::Mirror => texel.rem_euclid(2 * size).min((!texel).rem_euclid(2 * size)),
        Wrap::Clamp => texel.clamp(0, size - 1),
    }) as usize
}
