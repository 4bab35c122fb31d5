//! A texture in the file. QOI is lossless, near PNG in size, and several times faster to decode.

use super::wire::{Fault, Wire, record};
use crate::rig::{RigError, Texture, Wrap};

/// Each band is an image of its own, so memory is spent only as fast as real pixels arrive.
const BAND_ROWS: u32 = 256;

pub(super) struct Picture {
    pub size: [u32; 2],
    wrap: (Wrap, Wrap),
    nearest: bool,
    bands: Vec<Vec<u8>>,
}

record!(Picture { size, wrap, nearest, bands });

impl Picture {
    pub fn encode(texture: &Texture) -> Self {
        let row_bytes = texture.width as usize * 4;
        let encode = |band: &[u8]| {
            let rows = (band.len() / row_bytes) as u32;
            qoi::encode_to_vec(band, texture.width, rows).expect("a band is whole rows")
        };
        Self {
            size: [texture.width, texture.height],
            wrap: texture.wrap.into(),
            nearest: texture.nearest,
            bands: texture.pixels.chunks(row_bytes * BAND_ROWS as usize).map(encode).collect(),
        }
    }

    /// Its size must be within the limits.
    pub fn decode(&self) -> Result<Texture, RigError> {
        let invalid = |error: qoi::Error| RigError::invalid("", error);
        let [width, height] = self.size;
        let misfit =
            || RigError::invalid("", format_args!("its bands do not make {width}x{height} pixels"));
        if height == 0 || self.bands.len() != height.div_ceil(BAND_ROWS) as usize {
            return Err(misfit());
        }
        let mut pixels = Vec::new();
        for (band, top) in self.bands.iter().zip((0..height).step_by(BAND_ROWS as usize)) {
            let mut decoder = qoi::Decoder::new(band).map_err(invalid)?;
            let header = decoder.header();
            let expected = (width, BAND_ROWS.min(height - top), qoi::Channels::Rgba);
            if (header.width, header.height, header.channels) != expected {
                return Err(misfit());
            }
            let start = pixels.len();
            pixels.resize(start + decoder.required_buf_len(), 0);
            decoder.decode_to_buf(&mut pixels[start..]).map_err(invalid)?;
        }
        pixels.shrink_to_fit();
        Ok(Texture { width, height, pixels, wrap: self.wrap.into(), nearest: self.nearest })
    }
}
