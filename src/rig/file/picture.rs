//! A texture in the file. QOI is lossless, near PNG in size, and several times faster to decode.

use super::wire::{Fault, Input, Wire, record};
use crate::rig::texture::{Storage, compressed_bytes};
use crate::rig::{Texture, Wrap};

/// Each band is an image of its own, since one QOI image holds only so many pixels.
const BAND_ROWS: u32 = 256;
const QOI_HEADER_BYTES: usize = 14;
const QOI_END: [u8; 8] = [0, 0, 0, 0, 0, 0, 0, 1];

pub(super) struct Picture {
    pub size: [u32; 2],
    wrap: (Wrap, Wrap),
    nearest: bool,
    /// Whether it has one band, of BC7 blocks.
    pub is_compressed: bool,
    bands: Vec<Vec<u8>>,
}

record!(Picture { size, wrap, nearest, is_compressed, bands });

impl Picture {
    pub fn encode(texture: &Texture) -> Self {
        let row_bytes = texture.width as usize * 4;
        let encode = |band: &[u8]| {
            let rows = (band.len() / row_bytes) as u32;
            qoi::encode_to_vec(band, texture.width, rows).expect("a band is whole rows")
        };
        let bands = match &texture.storage {
            Storage::Bc7(blocks) => vec![blocks.clone()],
            _ => texture.pixels.chunks(row_bytes * BAND_ROWS as usize).map(encode).collect(),
        };
        Self {
            size: texture.size(),
            wrap: texture.wrap.into(),
            nearest: texture.nearest,
            is_compressed: texture.is_compressed(),
            bands,
        }
    }

    /// Whether [`decode`](Self::decode) will find all its pixels. A flat picture decodes to 248 times its
    /// size, so all are checked before any is decoded.
    pub fn is_whole(&self) -> bool {
        let [width, height] = self.size;
        if self.is_compressed {
            let bytes = compressed_bytes(self.size);
            return bytes > 0 && matches!(&self.bands[..], [blocks] if blocks.len() == bytes);
        }
        let band_is_whole = |(band, top): (&Vec<u8>, u32)| {
            let rows = BAND_ROWS.min(height - top);
            let expected =
                qoi::Header::try_new(width, rows, qoi::Channels::Rgba, Default::default());
            let ops = band.get(QOI_HEADER_BYTES..).and_then(|ops| ops.strip_suffix(&QOI_END));
            qoi::decode_header(band)
                .ok()
                .is_some_and(|header| expected.is_ok_and(|own| own == header))
                && ops.and_then(count_pixels) == Some(width as usize * rows as usize)
        };
        height > 0
            && self.bands.len() == height.div_ceil(BAND_ROWS) as usize
            && self.bands.iter().zip((0..height).step_by(BAND_ROWS as usize)).all(band_is_whole)
    }

    /// It must be whole, and within the limits.
    pub fn decode(mut self) -> Result<Texture, qoi::Error> {
        let [width, height] = self.size;
        let mut texture = Texture::new(width, height, Vec::new());
        (texture.wrap, texture.nearest) = (self.wrap.into(), self.nearest);
        if self.is_compressed {
            return Ok(Texture { storage: Storage::Bc7(self.bands.remove(0)), ..texture });
        }
        texture.pixels = vec![0; width as usize * height as usize * 4];
        let rows = texture.pixels.chunks_mut(width as usize * BAND_ROWS as usize * 4);
        rows.zip(&self.bands)
            .try_for_each(|(rows, band)| qoi::decode_to_buf(rows, band).map(drop))?;
        Ok(texture)
    }
}

/// `None` if the last of the QOI operations is cut short.
fn count_pixels(mut ops: &[u8]) -> Option<usize> {
    let mut pixels = 0;
    while let Some(&op) = ops.first() {
        let (bytes, run) = match op {
            0x00..0x80 => (1, 1),
            0x80..0xc0 => (2, 1),
            0xc0..0xfe => (1, op - 0xbf),
            0xfe => (4, 1),
            0xff => (5, 1),
        };
        (ops, pixels) = (ops.get(bytes..)?, pixels + usize::from(run));
    }
    Some(pixels)
}
