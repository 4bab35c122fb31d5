//! BC7: a byte to a pixel, with alpha, on every desktop GPU.

use dds::{ColorFormat, CompressionQuality, EncodeOptions, Format, ImageView, Size};
use rayon::prelude::*;

use crate::rig::Texture;
use crate::rig::texture::{BLOCK_SIDE, Storage, compressed_bytes};

pub(super) fn compress(texture: &Texture) -> Texture {
    let mut options = EncodeOptions::default();
    options.quality = CompressionQuality::Fast;
    let pitch = texture.width as usize * 4;
    let mut blocks = vec![0; compressed_bytes(texture.size())];
    let rows = texture.pixels.par_chunks(pitch * BLOCK_SIDE as usize);
    let block_rows = blocks.par_chunks_mut(compressed_bytes([texture.width, 1]));
    rows.zip(block_rows).for_each(|(rows, mut blocks)| {
        let size = Size::new(texture.width, (rows.len() / pitch) as u32);
        let image = ImageView::new(rows, size, ColorFormat::RGBA_U8).expect("they are whole rows");
        dds::encode(&mut blocks, image, Format::BC7_UNORM, None, &options).expect("there is room");
    });
    Texture { storage: Storage::Bc7(blocks), ..texture.with_pixels(texture.size(), Vec::new()) }
}
