//! Files of format version 1, which every later release must read the same. Never regenerate them.

use std::path::{Path, PathBuf};

use throng::replay::{ConvertOptions, Form, Precision, Recording, Tolerance, convert, diff};

use crate::session::read_all;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/replay/fixtures").join(name)
}

fn open(name: &str) -> Recording {
    let recording = Recording::open(path(name)).unwrap();
    assert_eq!(recording.warnings(), []);
    recording
}

#[test]
fn the_lossless_fixture_is_the_text_one() {
    let mut text = Vec::new();
    convert(path("v1-lossless.throng"), &mut text, Form::Text, &ConvertOptions::default()).unwrap();
    let parse = |text: &str| -> Vec<serde_json::Value> {
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let mut expected = parse(include_str!("fixtures/v1.jsonl"));
    expected[0]["throng"] = 2.into();
    assert_eq!(parse(str::from_utf8(&text).unwrap()), expected);
    assert_eq!(read_all(&mut open("v1-lossless.throng")), read_all(&mut open("v1.jsonl")));
}

#[test]
fn the_compact_fixture_is_within_its_error_of_the_text_one() {
    let mut compact = open("v1-compact.throng");
    assert_eq!((compact.frame_count(), compact.precision()), (80, Precision::Compact));
    assert_eq!(diff(&mut compact, &mut open("v1.jsonl"), Tolerance::COMPACT).unwrap().first, None);
}
