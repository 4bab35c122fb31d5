//! Gets the JSON out of a `.glb` or `.gltf` file, and refuses what throng cannot read rightly.

use serde_json::Value;

use super::json::{Asset, Document, Header};
use crate::import::format::as_utf8;
use crate::import::shortened;
use crate::rig::error::within;
use crate::rig::{RigError, RigFault};

/// An object takes far more memory than its text. Characters with a thousand clips have fewer.
const MAX_JSON_OBJECTS: usize = 2_000_000;
const MAX_LENIENT_BYTES: usize = 8 << 20;

/// Extensions that a file may require, by the start of their names: those that throng reads, and
/// those that change neither shape nor motion.
const ACCEPTED: &[&str] = &[
    "KHR_mesh_quantization",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_node_visibility",
    "KHR_animation_pointer",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "EXT_lights_",
];

/// The document, and a GLB's binary chunk.
pub(super) fn parse(file: &[u8]) -> Result<(Document, Option<&[u8]>), RigError> {
    let (json, binary) = if file.starts_with(b"glTF") { split_glb(file)? } else { (file, None) };
    let json = as_utf8(json);
    // Some writers pad with zeros where spaces belong.
    let json = &json[..json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let objects = json.iter().filter(|&&byte| byte == b'{').count();
    within("", "JSON objects", objects, MAX_JSON_OBJECTS)?;

    let document: Document = serde_json::from_slice(json).or_else(|error| {
        if let Some(document) = error.is_data().then(|| parse_leniently(json)).flatten() {
            return Ok(document);
        }
        if let Ok(Header { asset }) = serde_json::from_slice(json) {
            check_version(asset.as_ref())?;
        }
        let cut = if error.is_eof() { "the file is cut short: " } else { "" };
        Err(RigError::invalid("JSON", format_args!("{cut}{error}")))
    })?;
    check_version(document.asset.as_ref())?;
    let accepted = |name: &&String| ACCEPTED.iter().any(|start| name.starts_with(start));
    match document.extensions_required.iter().find(|name| !accepted(name)) {
        Some(name) => Err(unsupported(format!("the required extension {name:?}"))),
        None => Ok((document, binary)),
    }
}

/// Those that a file may do without, and that would change how it looks. A material reports its own.
pub(super) fn unread_extensions(document: &Document) -> impl Iterator<Item = String> {
    const UNREAD: [&str; 5] =
        ["KHR_materials_variants", "KHR_texture_procedurals", "MSFT_lod", "VRM", "KHR_gaussian"];
    let unread = UNREAD
        .into_iter()
        .filter_map(|start| document.extensions_used.iter().find(|name| name.starts_with(start)));
    unread.map(|name| format!("{:?}", shortened(name)))
}

/// Written as `3` or as `3.0`.
pub(super) fn whole_number(value: &Value) -> Option<u32> {
    value.as_f64().filter(|&n| f64::from(n as u32) == n).map(|n| n as u32)
}

/// The slow way, for writers that put `3.0` for an integer, or `null` for what they leave out.
fn parse_leniently(json: &[u8]) -> Option<Document> {
    fn tidy(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(tidy),
            Value::Object(fields) => {
                fields.retain(|_, field| !field.is_null());
                fields.values_mut().for_each(tidy);
            }
            _ => {
                if let Some(whole) = whole_number(value) {
                    *value = whole.into();
                }
            }
        }
    }
    if json.len() > MAX_LENIENT_BYTES {
        return None;
    }
    let mut value = serde_json::from_slice(json).ok()?;
    tidy(&mut value);
    serde_json::from_value(value).ok()
}

fn check_version(asset: Option<&Asset>) -> Result<(), RigError> {
    let Some(Asset { version }) = asset else {
        return Err(RigError::new("", RigFault::NotARig("it is JSON, but not glTF".into())));
    };
    let version = version.to_string();
    match version.trim_matches('"').split('.').next() {
        Some("2") => Ok(()),
        _ => Err(unsupported(format!("glTF version {version}; export glTF 2.0"))),
    }
}

fn split_glb(file: &[u8]) -> Result<(&[u8], Option<&[u8]>), RigError> {
    let cut_short = |needed: usize| {
        let cause = format_args!("the file is cut short: it has {} of {needed} bytes", file.len());
        RigError::invalid("", cause)
    };
    let bytes = |at: usize, length: usize| {
        let end = at.saturating_add(length);
        file.get(at..end).ok_or_else(|| cut_short(end))
    };
    let word = |at| bytes(at, 4).map(|b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as usize);

    let version = word(4)?;
    if version != 2 {
        return Err(unsupported(format!("GLB version {version}; export glTF 2.0")));
    }
    let end = bytes(0, word(8)?)?.len();
    let (mut json, mut binary, mut at) = (None, None, 12);
    while at + 8 <= end {
        let chunk = bytes(at + 8, word(at)?)?;
        match bytes(at + 4, 4)? {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at += 8 + chunk.len();
    }
    Ok((json.ok_or_else(|| RigError::invalid("", "the GLB has no JSON chunk"))?, binary))
}

fn unsupported(what: String) -> RigError {
    RigError::new("", RigFault::Unsupported(what))
}
