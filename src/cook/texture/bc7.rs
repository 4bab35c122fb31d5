//! BC7: a byte to a pixel, with alpha, on every desktop GPU. The encoder is Basis Universal's real-time
//! one, since KTX2 and DDS pictures go through it at every import.

use basisu::fastenc::bc7f::{fast_pack_bc7_auto_rgba, flags};
use rayon::prelude::*;

use crate::rig::Texture;
use crate::rig::texture::{BLOCK_SIDE, Storage};

pub(super) fn compress(texture: &Texture) -> Texture {
    let ([width, height], side) = (texture.size().map(|side| side as usize), BLOCK_SIDE as usize);
    let columns = width.div_ceil(side);
    let block = |index: usize| {
        let (left, top) = (index % columns * side, index / columns * side);
        // A block that hangs over the edge repeats it.
        let texels = std::array::from_fn(|at| {
            let (x, y) = ((left + at % side).min(width - 1), (top + at / side).min(height - 1));
            texture.texels()[y * width + x]
        });
        let mut block = [0; 16];
        fast_pack_bc7_auto_rgba(&mut block, &texels, flags::DEFAULT);
        block
    };
    let blocks: Vec<_> = (0..columns * height.div_ceil(side)).into_par_iter().map(block).collect();
    let storage = Storage::Bc7(blocks.into_flattened());
    Texture { storage, ..texture.with_pixels(texture.size(), Vec::new()) }
}

#[test]
fn any_picture_comes_back_within_its_own_noise() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let (size, noise) = ([rng.u32(1..14), rng.u32(1..14)], 255 >> rng.u32(..8));
        let color = [(); 4].map(|()| rng.u8(..));
        let texels = (0..size[0] * size[1]).flat_map(|_| color);
        let pixels = texels.map(|byte| byte.saturating_add(rng.u8(..=noise))).collect();
        let texture = Texture::new(size[0], size[1], pixels);
        let back = compress(&texture).decoded().into_owned();
        assert_eq!(back.pixels.len(), texture.pixels.len());
        let mut bytes = back.pixels.iter().zip(&texture.pixels);
        assert!(bytes.all(|(a, &b)| a.abs_diff(b) <= noise.saturating_add(4)), "{size:?}, {noise}");
    }
}
