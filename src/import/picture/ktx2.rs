//! KTX2 pictures: Basis Universal, as glTF has them, or one of the GPU's own formats.

use std::borrow::Cow;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use dds::Format;
use ktx2::{Format as Vulkan, Header, LevelIndex, SupercompressionScheme};

use super::dds::decode_surface;
use super::{kept_compressed, unreadable, unsupported};
use crate::import::Import;
use crate::rig::{RigError, Texture};

pub(super) const MAGIC: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

pub(super) fn decode(import: &mut Import, file: &[u8]) -> Result<Texture, RigError> {
    let cut_short = || unreadable("the picture is cut short");
    let (header, rest) = file.split_first_chunk().ok_or_else(cut_short)?;
    let header = Header::from_bytes(header).map_err(unreadable)?;
    if header.face_count > 1 || header.layer_count > 1 || header.pixel_depth > 1 {
        return Err(unsupported("KTX2 cube maps, arrays and volumes"));
    }
    let [width, height] = [header.pixel_width, header.pixel_height.max(1)];
    import.reserve_texture([width, height])?;
    let level = LevelIndex::from_bytes(rest.first_chunk().ok_or_else(cut_short)?);
    let [start, length] =
        [level.byte_offset, level.byte_length].map(|n| n.try_into().unwrap_or(usize::MAX));
    let stored = file.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(cut_short)?;
    // The decoders allocate what the file claims.
    let most = [width, height].map(|side| u64::from(side) + 4).iter().product::<u64>() * 4;
    if level.uncompressed_byte_length > most {
        return Err(unreadable("its first level is too long for its size"));
    }

    let Some(format) = header.format else {
        let damaged = |error| unreadable(format_args!("its Basis data cannot be read ({error:?})"));
        let transcoder = Transcoder::new(file).map_err(damaged)?;
        let pixels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE);
        return Ok(kept_compressed(Texture::new(width, height, pixels.map_err(damaged)?)));
    };
    let format = same_as(format).ok_or_else(|| unsupported(format!("KTX2 in {format:?}")))?;
    let data = match header.supercompression_scheme {
        None => Cow::Borrowed(stored),
        Some(SupercompressionScheme::Zstandard) => {
            let length = level.uncompressed_byte_length as usize;
            Cow::Owned(zstd::bulk::decompress(stored, length).map_err(unreadable)?)
        }
        Some(other) => return Err(unsupported(format!("KTX2 compressed with {other:?}"))),
    };
    decode_surface(&data, format, [width, height])
}

/// A material says whether a picture is in sRGB, whatever its file does.
fn same_as(format: Vulkan) -> Option<Format> {
    Some(match format {
        Vulkan::R8_UNORM | Vulkan::R8_SRGB => Format::R8_UNORM,
        Vulkan::R8G8_UNORM => Format::R8G8_UNORM,
        Vulkan::R8G8B8_UNORM | Vulkan::R8G8B8_SRGB => Format::R8G8B8_UNORM,
        Vulkan::R8G8B8A8_UNORM | Vulkan::R8G8B8A8_SRGB => Format::R8G8B8A8_UNORM,
        Vulkan::B8G8R8A8_UNORM | Vulkan::B8G8R8A8_SRGB => Format::B8G8R8A8_UNORM,
        Vulkan::BC1_RGB_UNORM_BLOCK
        | Vulkan::BC1_RGB_SRGB_BLOCK
        | Vulkan::BC1_RGBA_UNORM_BLOCK
        | Vulkan::BC1_RGBA_SRGB_BLOCK => Format::BC1_UNORM,
        Vulkan::BC2_UNORM_BLOCK | Vulkan::BC2_SRGB_BLOCK => Format::BC2_UNORM,
        Vulkan::BC3_UNORM_BLOCK | Vulkan::BC3_SRGB_BLOCK => Format::BC3_UNORM,
        Vulkan::BC4_UNORM_BLOCK => Format::BC4_UNORM,
        Vulkan::BC5_UNORM_BLOCK => Format::BC5_UNORM,
        Vulkan::BC7_UNORM_BLOCK | Vulkan::BC7_SRGB_BLOCK => Format::BC7_UNORM,
        _ => return None,
    })
}
