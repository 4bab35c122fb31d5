//! Tells what a file is from how it starts.

use std::borrow::Cow;

use crate::rig::file::MAGIC;
use crate::rig::{RigError, RigFault};

/// How much of a file [`Format::of`] looks at.
pub(super) const SNIFFED_BYTES: usize = 4096;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Gltf,
    Fbx,
    Bvh,
    Manifest,
    Cooked,
}

/// What people mistake for a rig, by its first bytes in lower case.
const MISTAKES: &[(&[u8], &str)] = &[
    (b"version https://git-lfs", "it is a Git LFS pointer; run `git lfs pull` to get the file"),
    (b"<!doctype html", "it is an HTML page; download the raw file instead"),
    (b"<html", "it is an HTML page; download the raw file instead"),
    (b"<", "it is XML or HTML; export glTF or FBX"),
    (b"blender", "it is a .blend file; export glTF or FBX from Blender"),
    (b"\x28\xb5\x2f\xfd", "it is compressed, as a .blend file is; export glTF or FBX"),
    (b"\x1f\x8b", "it is compressed with gzip; unpack it, or export glTF or FBX from a .blend"),
    (b"pk\x03\x04", "it is a ZIP archive; unpack it"),
    (b"//maya", "it is a Maya scene; export FBX"),
    (b"\x89thrng", "it is a recording"),
    (br#"{"throng""#, "it is a recording"),
    (b"\x89png", "it is a PNG picture"),
    (b"\xff\xd8\xff", "it is a JPEG picture"),
];

impl Format {
    /// The content decides. Only a manifest, and BVH that starts wrongly, are also known by name.
    pub fn of(name: &str, bytes: &[u8]) -> Result<Self, RigError> {
        let text = as_utf8(&bytes[..bytes.len().min(SNIFFED_BYTES)]);
        let start = text.trim_ascii_start().to_ascii_lowercase();
        let has_line = |key: &[u8]| {
            start.split(|&byte| byte == b'\n').any(|line| line.trim_ascii_start().starts_with(key))
        };
        let not_a_rig = |why: &str| Err(RigError::new("", RigFault::NotARig(why.into())));
        let mistake = MISTAKES.iter().find(|(magic, _)| start.starts_with(magic));

        // Only its first half, so that the reader can explain a file whose line ends were changed.
        if bytes.starts_with(&MAGIC[..4]) {
            Ok(Self::Cooked)
        } else if bytes.starts_with(b"glTF") || start.starts_with(b"{") && mistake.is_none() {
            Ok(Self::Gltf)
        } else if [&b"kaydara fbx"[..], b"; fbx", b"fbxheaderextension"].into_iter().any(has_line) {
            Ok(Self::Fbx)
        } else if start.split(u8::is_ascii_whitespace).next() == Some(b"hierarchy") {
            Ok(Self::Bvh)
        } else if let Some((_, why)) = mistake {
            not_a_rig(why)
        } else if start.is_empty() {
            not_a_rig("it is empty")
        } else if name.to_lowercase().ends_with(".toml") || has_line(b"model =") {
            Ok(Self::Manifest)
        } else if name.to_lowercase().ends_with(".bvh") {
            Ok(Self::Bvh)
        } else {
            not_a_rig("it is not glTF, FBX or a rig manifest, nor BVH or a cooked rig")
        }
    }
}

/// Text without its byte-order mark, converted if that says UTF-16, as Windows tools may save it.
pub(super) fn as_utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    let from_utf16 = |text: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = text.as_chunks().0.iter().copied().map(unit).collect();
        Cow::Owned(String::from_utf16_lossy(&units).into_bytes())
    };
    match bytes {
        [0xef, 0xbb, 0xbf, text @ ..] => Cow::Borrowed(text),
        [0xff, 0xfe, text @ ..] => from_utf16(text, u16::from_le_bytes),
        [0xfe, 0xff, text @ ..] => from_utf16(text, u16::from_be_bytes),
        _ => Cow::Borrowed(bytes),
    }
}
