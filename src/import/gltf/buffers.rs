//! Buffers and views: from URIs to checked slices of bytes.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::json::{Document, item};
use super::meshopt;
use crate::import::Import;
use crate::import::files::Bytes;
use crate::rig::error::within;
use crate::rig::{RigError, RigFault};

/// A document with its binary data.
pub(super) struct Data<'a> {
    pub document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    /// `None` for a buffer without a URI, or one that no view needs.
    buffers: Vec<Option<Bytes>>,
    /// For each view that is compressed and has been used.
    decompressed: Vec<OnceCell<Vec<u8>>>,
    decompressed_bytes: Cell<usize>,
    max_bytes: usize,
}

impl<'a> Data<'a> {
    pub fn load(
        import: &mut Import,
        document: &'a Document,
        binary_chunk: Option<&'a [u8]>,
    ) -> Result<Self, RigError> {
        let mut buffers = vec![None; document.buffers.len()];
        for view in &document.buffer_views {
            let index =
                view.extensions.meshopt.as_ref().map_or(view.buffer, |packed| packed.buffer);
            let uri = document.buffers.get(index).and_then(|buffer| buffer.uri.as_ref());
            if let Some(uri) = uri.filter(|_| buffers[index].is_none()) {
                let bytes = read_uri(import, uri);
                buffers[index] = Some(bytes.map_err(|e| e.inside(format_args!("buffer {index}")))?);
            }
        }
        Ok(Self {
            document,
            binary_chunk,
            buffers,
            decompressed: vec![OnceCell::new(); document.buffer_views.len()],
            decompressed_bytes: Cell::new(0),
            max_bytes: import.builder.options.limits.file_bytes,
        })
    }

    /// A view's bytes, and its stride if it has one.
    pub fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), RigError> {
        let view = item(&self.document.buffer_views, "buffer view", index)?;
        let bytes = match (&view.extensions.meshopt, self.decompressed[index].get()) {
            (None, _) => self.slice(view.buffer, view.byte_offset, view.byte_length),
            (Some(_), Some(bytes)) => Ok(&bytes[..]),
            (Some(packed), None) => {
                let size = packed.count.saturating_mul(packed.byte_stride);
                self.decompressed_bytes.update(|total| total.saturating_add(size));
                within("", "file_bytes", self.decompressed_bytes.get(), self.max_bytes)
                    .and_then(|()| {
                        self.slice(packed.buffer, packed.byte_offset, packed.byte_length)
                    })
                    .and_then(|bytes| meshopt::decode(packed, bytes))
                    .map(|bytes| &self.decompressed[index].get_or_init(|| bytes)[..])
            }
        };
        let bytes = bytes.map_err(|error| error.inside(format_args!("buffer view {index}")))?;
        Ok((bytes, view.byte_stride.filter(|&stride| stride > 0)))
    }

    fn slice(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8], RigError> {
        let bytes = match (item(&self.buffers, "buffer", buffer)?, self.binary_chunk) {
            (Some(bytes), _) => bytes,
            (None, Some(chunk)) if buffer == 0 => chunk,
            _ => return Err(RigError::invalid("", format_args!("buffer {buffer} has no data"))),
        };
        let end = offset.saturating_add(length);
        bytes.get(offset..end).ok_or_else(|| {
            let size = bytes.len();
            RigError::invalid("", format_args!("it ends at byte {end}; buffer {buffer} has {size}"))
        })
    }
}

/// The bytes in a data URI, or in the file that a URI names.
pub(super) fn read_uri(import: &mut Import, uri: &str) -> Result<Bytes, RigError> {
    if uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
        return decode_data_uri(uri).map(Arc::new);
    }
    let decoded = percent_decode_str(uri).decode_utf8_lossy();
    import.read_beside(&decoded).or_else(|error| match error.cause() {
        // Some writers do not encode, so `%20` may be part of the name.
        RigFault::Io(_) if decoded != uri => import.read_beside(uri).or(Err(error)),
        _ => Err(error),
    })
}

fn decode_data_uri(uri: &str) -> Result<Vec<u8>, RigError> {
    const LENIENT: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_padding_mode(DecodePaddingMode::Indifferent)
            .with_decode_allow_trailing_bits(true),
    );
    let (header, body) =
        uri.split_once(',').ok_or_else(|| RigError::invalid("data URI", "it has no comma"))?;
    let unescaped = || percent_decode_str(body);
    if !header.ends_with(";base64") {
        return Ok(unescaped().collect());
    }
    let tidied = || unescaped().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>();
    (LENIENT.decode(body).or_else(|_| LENIENT.decode(tidied())))
        .map_err(|error| RigError::invalid("data URI", format_args!("bad base64: {error}")))
}
