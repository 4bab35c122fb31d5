//! `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use std::ffi::{c_int, c_void};

use meshopt::ffi;

use super::json::Meshopt;
use crate::rig::RigError;

type Decoder = unsafe extern "C" fn(*mut c_void, usize, usize, *const u8, usize) -> c_int;
type Filter = unsafe extern "C" fn(*mut c_void, usize, usize);

/// Decompresses a view, whose size the caller has checked against the limits.
pub(super) fn decode(view: &Meshopt, packed: &[u8]) -> Result<Vec<u8>, RigError> {
    let Meshopt { count, byte_stride: stride, .. } = *view;
    let bad = |what: &str| {
        RigError::invalid("", format_args!("meshopt {what:?} cannot give {count} x {stride} bytes"))
    };
    // The library asserts these conditions; it checks the data itself.
    let decoder: Decoder = match (&*view.mode, stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => ffi::meshopt_decodeVertexBuffer,
        ("TRIANGLES", 2 | 4) if count % 3 == 0 => ffi::meshopt_decodeIndexBuffer,
        ("INDICES", 2 | 4) => ffi::meshopt_decodeIndexSequence,
        (mode, _) => return Err(bad(mode)),
    };
    let filter: Option<Filter> = match (view.filter.as_deref().unwrap_or("NONE"), stride) {
        ("NONE", _) => None,
        ("OCTAHEDRAL", 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
        ("QUATERNION", 8) => Some(ffi::meshopt_decodeFilterQuat),
        ("EXPONENTIAL", _) if stride % 4 == 0 => Some(ffi::meshopt_decodeFilterExp),
        ("COLOR", 4 | 8) => Some(ffi::meshopt_decodeFilterColor),
        (filter, _) => return Err(bad(filter)),
    };

    // Words, so that the library's 16- and 32-bit writes are aligned.
    let mut words = vec![0_u32; (count * stride).div_ceil(4)];
    let out = words.as_mut_ptr().cast();
    // SAFETY: `out` has room for `count` elements of `stride` bytes, which suit this decoder.
    if unsafe { decoder(out, count, stride, packed.as_ptr(), packed.len()) } != 0 {
        return Err(RigError::invalid("", "its meshopt data is damaged"));
    }
    if let Some(filter) = filter {
        // SAFETY: as above, and the stride suits this filter.
        unsafe { filter(out, count, stride) };
    }
    Ok(bytemuck::cast_slice(&words)[..count * stride].to_vec())
}
