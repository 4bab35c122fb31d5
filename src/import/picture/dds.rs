//! DDS pictures, and the GPU's formats in any container.

use dds::header::ParseOptions;
use dds::{ColorFormat, DecodeOptions, Decoder, Format, ImageViewMut, PixelInfo, Size};
use glam::Vec2;

use super::{kept_compressed, unreadable, unsupported};
use crate::import::Import;
use crate::rig::{RigError, Texture};

pub(super) const MAGIC: &[u8] = b"DDS ";

pub(super) fn decode(import: &mut Import, file: &[u8]) -> Result<Texture, RigError> {
    let options = ParseOptions::new_permissive(Some(file.len() as u64));
    let decoder = Decoder::new_with_options(file, &options).map_err(unreadable)?;
    if decoder.header().is_cube_map() || decoder.header().is_volume() {
        return Err(unsupported("DDS cube maps and volumes"));
    }
    let (Size { width, height }, format) = (decoder.main_size(), decoder.format());
    import.reserve_texture([width, height])?;
    decode_surface(decoder.into_reader(), format, [width, height])
}

/// The size has been counted against the limits.
pub(super) fn decode_surface(
    mut data: &[u8],
    format: Format,
    [width, height]: [u32; 2],
) -> Result<Texture, RigError> {
    let (size, layout) = (Size::new(width, height), PixelInfo::from(format));
    if layout.surface_bytes(size).is_none_or(|bytes| bytes > data.len() as u64) {
        return Err(unreadable("the picture is cut short"));
    }
    let mut pixels = vec![0; width as usize * height as usize * 4];
    let image =
        ImageViewMut::new(&mut pixels, size, ColorFormat::RGBA_U8).expect("it is that size");
    dds::decode(&mut data, image, format, &DecodeOptions::default()).map_err(unreadable)?;
    // Two channels are how normal maps are stored.
    if matches!(
        format,
        Format::BC5_UNORM | Format::BC5_SNORM | Format::R8G8_UNORM | Format::R8G8_SNORM
    ) {
        for [x, y, z, _] in pixels.as_chunks_mut().0 {
            let tilt = Vec2::new((*x).into(), (*y).into()) / 127.5 - 1.0;
            *z = ((1.0 - tilt.length_squared()).max(0.0).sqrt() * 127.5 + 128.0) as u8;
        }
    }
    let texture = Texture::new(width, height, pixels);
    Ok(if matches!(layout, PixelInfo::Block(_)) { kept_compressed(texture) } else { texture })
}
