//! Files of each format version, which every later release must read the same. Never regenerate them.

use std::path::{Path, PathBuf};

use throng::replay::{ConvertOptions, Form, Precision, Recording, Tolerance, convert, diff};

use crate::session::read_all;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/replay/fixtures").join(name)
}

fn open(name: &str) -> Recording {
    let recording = Recording::open(path(name)).unwrap();
    // Version 2's has two characters with one id, which only the text reader looks for.
    let expected: &[&str] = if name == "v2.jsonl" { &["duplicate-id"] } else { &[] };
    assert_eq!(Vec::from_iter(recording.warnings().iter().map(|warning| warning.code)), expected);
    recording
}

#[test]
fn each_lossless_fixture_is_its_text_one() {
    for version in ["v1", "v2"] {
        let (binary, text) = (format!("{version}-lossless.throng"), format!("{version}.jsonl"));
        let mut converted = Vec::new();
        convert(path(&binary), &mut converted, Form::Text, &ConvertOptions::default()).unwrap();
        let parse = |text: &[u8]| -> Vec<serde_json::Value> {
            serde_json::Deserializer::from_slice(text).into_iter().map(Result::unwrap).collect()
        };
        let mut expected = parse(&std::fs::read(path(&text)).unwrap());
        expected[0]["throng"] = 2.into();
        assert_eq!(parse(&converted), expected);
        assert_eq!(read_all(&mut open(&binary)), read_all(&mut open(&text)));
    }
}

#[test]
fn each_compact_fixture_is_within_its_error_of_its_text_one() {
    for (version, frames) in [("v1", 80), ("v2", 24)] {
        let mut compact = open(&format!("{version}-compact.throng"));
        assert_eq!((compact.frame_count(), compact.precision()), (frames, Precision::Compact));
        let mut text = open(&format!("{version}.jsonl"));
        assert_eq!(diff(&mut compact, &mut text, Tolerance::COMPACT).unwrap().first, None);
    }
}
