//! What goes into a web page. `web/tests/` plays such pages.

use std::fs::File;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;
use throng::replay::{Converted, Form, PageOptions, Precision, ReplayFault, convert, write_page};

use crate::session::{open, read_all, write};

const MODEL: &[u8] = include_bytes!("../../assets/rigs/mannequin.glb");

/// Text in which a character of each rig plays one of `clips` in each frame.
fn script(rigs: &[&Path], clips: &[&str]) -> String {
    let declared = Vec::from_iter(rigs.iter().map(|path| json!({"path": path})));
    let frames = clips.iter().map(|clip| {
        let character = |rig| {
            let clips = if rig == 0 { json!([{"clip": clip}]) } else { json!([]) };
            json!({"id": rig, "rig": rig, "position": [0, 0, 0], "clips": clips})
        };
        json!({"characters": Vec::from_iter((0..rigs.len()).map(character))})
    });
    let header = json!({"throng": 1, "fps": 10, "rigs": declared});
    std::iter::once(header).chain(frames).map(|line| format!("{line}\n")).collect()
}

/// The page's data.
fn contents(input: &Path, options: &PageOptions) -> (Vec<u8>, Converted) {
    let mut page = Vec::new();
    let written = write_page(input, &mut page, options).unwrap();
    let page = String::from_utf8(page).unwrap();
    let (text, _) = page.split_once(r#"id="contents">"#).unwrap().1.split_once('<').unwrap();
    (STANDARD.decode(text).unwrap(), written)
}

/// The recording is number 0, and its ghosts follow.
fn recording_in(contents: &[u8], number: usize) -> &[u8] {
    let find = |mark: &[u8]| {
        (0..contents.len()).filter(|&at| contents[at..].starts_with(mark)).nth(number)
    };
    &contents[find(b"\x89THRNG").unwrap()..find(b"ends").unwrap() + 24]
}

fn ticks(recording: &[u8]) -> Vec<u64> {
    read_all(&mut open(recording)).iter().map(|(_, at)| at.tick).collect()
}

#[test]
fn a_page_has_only_the_frames_and_clips_in_use_and_names_no_folder() {
    let home = tempfile::tempdir().unwrap();
    let model = write(home.path(), "art/hero.glb", MODEL);
    let input = write(home.path(), "a.jsonl", script(&[&model], &["idle", "run", "walk", "wave"]));
    let mut options = PageOptions::default();
    let (whole, _) = contents(&input, &options);
    options.frames = Some(2..=2);
    let (part, written) = contents(&input, &options);
    assert_eq!((written.frames, written.warnings), (1, Vec::new()));
    assert!(part.len() + 20_000 < whole.len(), "{} of {}", part.len(), whole.len());

    assert_eq!(open(recording_in(&part, 0)).rigs()[0].path(), Some(Path::new("hero.rig")));
    assert_eq!(ticks(recording_in(&part, 0)), [2]);
}

#[test]
fn a_ghost_is_cut_to_the_frames_that_play_beside_the_recording() {
    let home = tempfile::tempdir().unwrap();
    let model = write(home.path(), "hero.glb", MODEL);
    let text = script(&[&model], &["walk"; 12]);
    let mut options = PageOptions::default();
    options.ghosts.push(write(home.path(), "b.jsonl", text.replace(r#""fps":10"#, r#""fps":4"#)));
    options.frames = Some(6..=9);
    let (page, _) = contents(&write(home.path(), "a.jsonl", text), &options);
    // From 0.6 s to 0.9 s, between the ghost's frames at 0.5 s and 1 s.
    assert_eq!(ticks(recording_in(&page, 1)), [2, 3, 4]);
}

#[test]
fn a_missing_rig_is_left_out_unless_all_are() {
    let home = tempfile::tempdir().unwrap();
    let (model, lost) = (write(home.path(), "hero.glb", MODEL), home.path().join("lost.glb"));
    let input = write(home.path(), "a.jsonl", script(&[&model, &lost], &["walk"]));
    let warnings = contents(&input, &PageOptions::default()).1.warnings;
    assert_eq!(Vec::from_iter(warnings.iter().map(|warning| warning.code)), ["rig-missing"]);

    let text = script(&[&lost], &["walk"]).replace("\"walk\"", "0");
    let input = write(home.path(), "b.jsonl", text);
    let error = write_page(input, Vec::new(), &PageOptions::default()).unwrap_err();
    assert!(matches!(error.cause(), ReplayFault::MissingRig { .. }), "{error}");
}

#[test]
fn a_rig_that_has_changed_is_told_of_under_the_name_of_its_ghost() {
    let home = tempfile::tempdir().unwrap();
    let model = write(home.path(), "hero.glb", MODEL);
    let input = write(home.path(), "a.jsonl", script(&[&model], &["walk"]));
    let ghost = home.path().join("b.throng");
    let (file, form) = (File::create(&ghost).unwrap(), Form::Binary(Precision::Compact));
    convert(&input, file, form, &Default::default()).unwrap();
    write(home.path(), "hero.glb", include_bytes!("../../assets/rigs/pedestrian.glb"));
    let input = write(home.path(), "a.jsonl", script(&[&model], &[]) + r#"{"characters": []}"#);

    let mut options = PageOptions::default();
    options.ghosts.push(ghost);
    let warnings = contents(&input, &options).1.warnings;
    let told = Vec::from_iter(warnings.iter().map(|warning| (warning.code, &*warning.place)));
    assert_eq!(told, [("rig-changed", r#"ghost b.throng, rig "hero""#)]);
}
