//! Decodes textures, within the limits.

mod dds;
mod ktx2;

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::Import;
use crate::rig::error::within;
use crate::rig::texture::Storage;
use crate::rig::{RigError, RigFault, Texture};

/// A picture that came compressed is kept so if it has more pixels than this.
const SMALL: usize = 256 * 256;

impl Import<'_> {
    /// Decodes a picture, whose header is checked against the limits first.
    pub fn decode_texture(&mut self, bytes: &[u8]) -> Result<Texture, RigError> {
        if bytes.starts_with(dds::MAGIC) {
            return dds::decode(self, bytes);
        } else if bytes.starts_with(ktx2::MAGIC) {
            return ktx2::decode(self, bytes);
        }
        // TGA has no signature.
        let format = image::guess_format(bytes).ok().or(is_tga(bytes).then_some(ImageFormat::Tga));
        let Some(format) = format.filter(ImageFormat::reading_enabled) else {
            return Err(unsupported("pictures other than PNG, JPEG, WebP, TGA, BMP, KTX2 and DDS"));
        };
        let reader = ImageReader::with_format(Cursor::new(bytes), format);
        let decoder = reader.into_decoder().map_err(unreadable)?;
        let (width, height) = decoder.dimensions();
        self.reserve_texture([width, height])?;
        let pixels = DynamicImage::from_decoder(decoder).map_err(unreadable)?.into_rgba8();
        Ok(Texture::new(width, height, pixels.into_raw()))
    }

    /// Counts a picture against the limits, and returns its bytes.
    pub fn reserve_texture(&mut self, size: [u32; 2]) -> Result<usize, RigError> {
        let [width, height] = size.map(|side| side as usize);
        within("", "texture_size", width.max(height), self.builder.options.limits.texture_size)?;
        if width == 0 || height == 0 {
            return Err(RigError::invalid("", "it has no pixels"));
        }
        let bytes = (width * 4).saturating_mul(height);
        self.budget.texture_bytes.spend(bytes).map(|()| bytes)
    }

    /// A material can do without a texture, so only a limit stops the load.
    pub fn forgive_texture<T>(
        &mut self,
        material: &str,
        loaded: Result<T, RigError>,
    ) -> Result<Option<T>, RigError> {
        let place = format_args!("material {material:?}");
        let error = match loaded {
            Ok(texture) => return Ok(Some(texture)),
            Err(error) => error,
        };
        let code = match error.cause() {
            RigFault::OverLimit { .. } => return Err(error.inside(place)),
            RigFault::Io(_) => "texture-missing",
            RigFault::Forbidden(_) => "texture-forbidden",
            _ => "texture-unreadable",
        };
        self.warn(code, place, format_args!("a texture is left out: {error}"));
        Ok(None)
    }
}

/// Its blocks cannot be kept as they are: its mipmaps, and the colour under its holes, are made anew.
fn kept_compressed(texture: Texture) -> Texture {
    let storage =
        if texture.texels().len() > SMALL { Storage::ToCompress } else { Storage::Pixels };
    Texture { storage, ..texture }
}

fn unreadable(cause: impl std::fmt::Display) -> RigError {
    RigError::invalid("", cause)
}

fn unsupported(what: impl Into<String>) -> RigError {
    RigError::new("", RigFault::Unsupported(what.into()))
}

fn is_tga(bytes: &[u8]) -> bool {
    matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..])
}
