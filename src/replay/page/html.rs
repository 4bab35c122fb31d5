//! Puts the page together from its committed parts.

use std::io::{self, Write};

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;

const TEMPLATE: &str = include_str!("../../../assets/viewer/viewer.html");
const MODULE: &[u8] = include_bytes!("../../../assets/viewer/viewer.wasm.gz");
const PLACEHOLDER: &str = "<!-- payload -->";

/// Without `contents`, the page watches the stream at its own address. All that comes from a
/// recording is in base64, so none of it can be taken for markup.
pub(in crate::replay) fn write(out: &mut impl Write, contents: Option<&[u8]>) -> io::Result<()> {
    let (before, after) = TEMPLATE.split_once(PLACEHOLDER).expect("the template has a place");
    out.write_all(before.as_bytes())?;
    for (id, bytes) in [("module", Some(MODULE)), ("contents", contents)] {
        let Some(bytes) = bytes else { continue };
        write!(out, r#"<script type="application/octet-stream" id="{id}">"#)?;
        let mut encoder = EncoderWriter::new(&mut *out, &STANDARD);
        encoder.write_all(bytes)?;
        encoder.finish()?.write_all(b"</script>\n")?;
    }
    out.write_all(after.as_bytes())?;
    out.flush()
}
