//! Decodes textures, within the limits.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::Import;
use crate::rig::error::within;
use crate::rig::{RigError, RigFault, Texture};

impl Import<'_> {
    /// Decodes a picture, whose header is checked against the limits first.
    pub fn decode_texture(&mut self, bytes: &[u8]) -> Result<Texture, RigError> {
        let unreadable = |error| RigError::invalid("", error);
        // TGA has no signature.
        let format = image::guess_format(bytes).ok().or(is_tga(bytes).then_some(ImageFormat::Tga));
        let Some(format) = format.filter(ImageFormat::reading_enabled) else {
            let why = "pictures other than PNG, JPEG, WebP, TGA and BMP";
            return Err(RigError::new("", RigFault::Unsupported(why.into())));
        };
        let reader = ImageReader::with_format(Cursor::new(bytes), format);
        let decoder = reader.into_decoder().map_err(unreadable)?;
        let (width, height) = decoder.dimensions();
        let max_size = self.builder.options.limits.texture_size;
        within("", "texture_size", width.max(height) as usize, max_size)?;
        if width == 0 || height == 0 {
            return Err(RigError::invalid("", "it has no pixels"));
        }
        self.budget.texture_bytes.spend((width as usize * 4).saturating_mul(height as usize))?;
        let pixels = DynamicImage::from_decoder(decoder).map_err(unreadable)?.into_rgba8();
        Ok(Texture::new(width, height, pixels.into_raw()))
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

fn is_tga(bytes: &[u8]) -> bool {
    matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..])
}
