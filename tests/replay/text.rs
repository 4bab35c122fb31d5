//! The text form, as people and other programs write it.

use throng::Rigs;
use throng::glam::{Quat, Vec3, Vec4};
use throng::replay::{ConvertOptions, Form, Recording};

use crate::session::{converted, open, read, read_all, try_open, write};

const HEADER: &str = r#"{"throng": 1, "fps": 50}"#;

fn with_character(keys: &str) -> String {
    format!("{HEADER}\n\n{{\"characters\": [{{\"id\": 7, \"position\": [1, 2, 3]{keys}}}]}}\n")
}

#[test]
fn only_an_id_and_a_position_are_needed() {
    let (mut recording, mut rigs) = (open(with_character("").as_bytes()), Rigs::new());
    recording.load_rigs(&mut rigs, &[]).unwrap();
    let state = read(&mut recording, 0).0.characters()[0];
    let plain = throng::CharacterState::new(7, state.rig());
    assert_eq!(state, plain.with_position(Vec3::new(1.0, 2.0, 3.0)));
    assert_eq!(rigs[state.rig()].name(), "mannequin");
}

#[test]
fn short_forms_and_names_are_understood() {
    let home = tempfile::tempdir().unwrap();
    write(home.path(), "art/hero.glb", include_bytes!("../../assets/rigs/mannequin.glb"));
    let text = r#"{"throng": 1, "fps": 50, "metadata": {"seed": 4}, "rigs": [{"path": "art/hero.glb"}]}
{"frame": 5, "characters": [{"id": 1, "rig": "hero", "position": [0, 0, 0], "yaw": 0.4, "scale": 2, "tint": [1, 0, 0], "clips": [{"clip": "run"}]}], "events": null}
{"characters": null, "events": [{"name": "spawn", "character": 7}]}"#;
    let mut recording = Recording::open(write(home.path(), "a.jsonl", text)).unwrap();
    let frames = read_all(&mut recording);
    let state = frames[0].0.characters()[0];
    assert_eq!(state.rotation(), Quat::from_rotation_y(0.4));
    assert_eq!((state.scale(), state.tint()), (Vec3::splat(2.0), Vec4::new(1.0, 0.0, 0.0, 1.0)));
    let layer = state.layers()[0];
    assert_eq!(recording.rigs()[0].clips()[layer.clip().index()], "run");
    assert_eq!((layer.time(), layer.weight(), layer.is_looping()), (0.0, 1.0, true));
    let moment = &frames[1].1;
    assert_eq!((moment.tick, moment.time, moment.events[0].time), (6, 0.12, 0.12));
    assert_eq!(recording.metadata()["seed"], "4");
}

#[test]
fn line_ends_marks_blank_lines_and_unknown_keys_change_nothing() {
    let plain = with_character("");
    let odd = with_character(r#", "mood": {"x": [1]}"#).replace('\n', " \r\n\t\r\n");
    let as_text = |text: &str| converted(text.as_bytes(), Form::Text, &ConvertOptions::default());
    assert_eq!(as_text(&format!("\u{feff}\r\n{odd}")).unwrap(), as_text(&plain).unwrap());
}

#[test]
fn a_whole_number_may_be_written_as_a_float() {
    let text = r#"{"throng": 1#, "fps": 50}
{"frame": 2#, "tick": 30#, "dropped": 1#, "events": [{"name": "a", "character": 7#}], "characters": [{"id": 7#, "rig": 0#, "position": [0, 0, 0], "views": 3#, "clips": [{"clip": 1#}], "hidden_meshes": [0#], "overrides": [{"joint": 1#, "two_bone_ik": {"middle": 2#, "end": 3#, "target": [0, 0, 0], "pole": [0, 0, 1]}}]}]}"#;
    let [plain, with_point, with_exponent] = ["", ".0", "e0"].map(|ending| {
        let text = text.replace('#', ending);
        converted(text.as_bytes(), Form::Text, &ConvertOptions::default()).unwrap()
    });
    assert!(with_point == plain && with_exponent == plain);
}

#[test]
fn errors_give_the_line_and_the_cause() {
    let frames =
        |lines: &str| format!("{HEADER}\n\n{}\n", lines.replace('}', r#", "characters": []}"#));
    let cases = [
        (with_character(r#", "yaw": "left""#), "line 3", "expected a number"),
        (with_character(r#", "yaw": 1e39"#), "line 3", "1e39 is too large for a 32-bit float"),
        (with_character(r#", "yaw": NaN"#), "line 3", "NaN and Infinity need quotes"),
        (with_character(r#", "views": 1.5"#), "line 3", "`1.5`, expected a whole number"),
        (with_character(r#", "views": 65536.0"#), "line 3", "expected a whole number in range"),
        (with_character(r#", "views": -1.0"#), "line 3", "expected a whole number in range"),
        (with_character(r#", "rig": 0.5"#), "line 3", "`0.5`, expected a whole number"),
        (frames(r#"{"tick": 9007199254740993.0}"#), "line 3", "expected a whole number in range"),
        (with_character(r#", "tint": [1]"#), "line 3", "a tint is three numbers or four"),
        (with_character(r#", "rig": 1"#), "line 3", "character 7: rig 1 is not declared"),
        (with_character(r#", "id": 8"#), "line 3", "duplicate field `id`"),
        (with_character(r#", "clips": [{"clip": 9}]"#), "line 3", "its rig has no clip 9"),
        (with_character(r#", "clips": [{"clip": "fly"}]"#), "line 3", r#"no clip "fly", only ["#),
        (
            with_character(&format!(r#", "clips": [{}]"#, [r#"{"clip": 0}"#; 5].join(","))),
            "line 3",
            "5 clips are over the limit of 4",
        ),
        (format!("{HEADER}\n{{\"frame\": 0}}\n"), "line 2", "missing field `characters`"),
        (format!("{HEADER}\n{{\"frame\": 0\n"), "line 2", "the line ends before its object does"),
        (frames("{\"frame\": 1}\n{\"frame\": 1}"), "line 4", "frame 1 follows frame 1"),
        (frames("{\"time\": 2}\n{\"time\": 1}"), "line 4", "time goes back from 2 to 1"),
        (r#"{"throng": 3, "fps": {}}"#.into(), "line 1", "format version 3 needs a newer throng"),
        (r#"{"throng": 1, "fps": 0}"#.into(), "line 1", "0 fps is not between"),
        (r#"{"throng": 1, "fps": 1e300}"#.into(), "line 1", "1e300 fps is not between"),
        (r#"{"throng": 1, "fps": 1e-300}"#.into(), "line 1", "1e-300 fps is not between"),
        (frames("{\"time\": 1e300}\n{\"time\": -1e300}"), "line 4", "from 1e300 to -1e300"),
        (r#"{"frame": 0}"#.into(), "line 1", "it must start with a header"),
        ("{\0\"\0".into(), "", "UTF-16"),
    ];
    for (text, place, cause) in cases {
        let error = try_open(text.as_bytes()).unwrap_err();
        assert!(error.place() == place && error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn text_cut_anywhere_in_its_last_line_is_recovered() {
    let last = r#"{"time": 1.5e0, "characters": [{"id": 1, "rig": null, "position": [-1, 2, 3], "ghost": true}], "events": [{"name": "é\n"}]}"#;
    for len in 1..last.len() {
        let first = format!("{HEADER}\n{{\"characters\": []}}\n");
        let recording = open(&[first.as_bytes(), &last.as_bytes()[..len]].concat());
        assert_eq!((recording.frame_count(), recording.is_recovered()), (1, true), "cut at {len}");
    }
}

#[test]
fn doubtful_input_is_kept_with_a_warning() {
    let text = r#"{"throng": 1, "fps": 50, "rigs": [{"name": "fox", "path": "nowhere.glb"}]}
{"characters": [{"id": 1, "position": [0, 0, 0], "clips": [{"clip": 9}]}, {"id": 1, "position": ["NaN", 0, 0]}]}"#;
    let mut recording = open(text.as_bytes());
    let codes: Vec<_> = recording.warnings().iter().map(|warning| warning.code).collect();
    assert_eq!(codes, ["rig-missing", "duplicate-id", "invalid-character"]);
    assert_eq!(read(&mut recording, 0).0.characters()[0].layers()[0].clip().index(), 9);
}
