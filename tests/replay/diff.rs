//! Comparing recordings.

use throng::glam::Vec3;
use throng::replay::{Diff, Precision, Tolerance, diff};

use crate::session::{Session, open, walker};

fn compare(a: &[u8], b: &[u8], tolerance: Tolerance) -> Diff {
    diff(&mut open(a), &mut open(b), tolerance).unwrap()
}

#[test]
fn it_names_the_first_frame_character_and_field() {
    let session = |frames, nudge: f32, reversed: bool| {
        let cast = |tick, rig| {
            let nudge = if tick >= 130 { Vec3::Y * nudge } else { Vec3::ZERO };
            let mut cast = vec![walker(tick, rig), walker(0, rig).with_id(9).with_position(nudge)];
            cast.rotate_left(reversed.into());
            cast
        };
        Session::steady(frames, cast).bytes(Precision::Lossless)
    };
    let plain = session(150, 0.0, false);
    assert_eq!(compare(&plain, &session(150, 0.0, true), Tolerance::EXACT).first, None);
    assert_eq!(compare(&plain, &session(150, 0.0009, true), Tolerance::COMPACT).first, None);

    let found = compare(&plain, &session(140, 0.25, true), Tolerance::COMPACT);
    let first = "frame 130, character 9: position is [0.0, 0.0, 0.0] against [0.0, 0.25, 0.0]";
    assert_eq!(found.first.unwrap().to_string(), first);
    assert_eq!((found.frames_differing, found.characters_differing), (10, 1));
    let fields: Vec<_> = found.fields.iter().map(|f| (f.field, f.count, f.largest)).collect();
    assert_eq!(fields, [("position", 10, 0.25), ("frames", 1, f64::INFINITY)]);
}

/// Changes each value of a frame that has every field, one at a time.
#[test]
fn it_notices_a_change_to_any_value() {
    fn mutants(value: &serde_json::Value) -> Vec<serde_json::Value> {
        use serde_json::Value::{Array, Bool, Number, Object, String};
        let mut all = Vec::new();
        match value {
            Bool(flag) => all.push((!flag).into()),
            Number(number) => all.push(match number.as_u64() {
                Some(whole) => (whole ^ 1).into(),
                None => (number.as_f64().unwrap() + 0.0625).into(),
            }),
            String(_) => all.push("AAAA".into()),
            Array(items) => (0..items.len()).for_each(|at| {
                for mutant in mutants(&items[at]) {
                    all.push(value.clone());
                    all.last_mut().unwrap()[at] = mutant;
                }
            }),
            Object(entries) => entries.iter().for_each(|(key, item)| {
                for mutant in mutants(item) {
                    all.push(value.clone());
                    all.last_mut().unwrap()[key] = mutant;
                }
            }),
            serde_json::Value::Null => {}
        }
        all
    }

    let lines: Vec<&str> = include_str!("fixtures/v1.jsonl").lines().collect();
    let mut frame: serde_json::Value = serde_json::from_str(lines[2]).unwrap();
    frame.as_object_mut().unwrap().retain(|key, _| !["frame", "tick", "dropped"].contains(&&**key));
    let newer = serde_json::json!({"id": 70, "position": [0.5, 0.5, 0.5], "overrides": [
        {"joint": 0, "aim_chain":
            {"end": 1, "axis": [0, 0, 1], "target": [1, 2, 3], "max_yaw": 1.5, "max_pitch": 0.5}},
        {"joint": 0, "two_bone_ik": {"middle": 1, "end": 1, "target": [1, 2, 3], "pole": [4, 5, 6]}},
    ]});
    frame["characters"].as_array_mut().unwrap().push(newer);
    let file = |frame| format!("{}\n{}\n{frame}\n", lines[0], lines[1]).into_bytes();
    let (original, mutants) = (file(&frame), mutants(&frame));
    assert!(mutants.len() > 90);
    for mutant in &mutants {
        assert!(compare(&original, &file(mutant), Tolerance::COMPACT).first.is_some(), "{mutant}");
    }
}

#[test]
fn clips_match_by_name_across_exports() {
    let file = |clips, clip| {
        let character =
            format!(r#"{{"id": 1, "position": [0, 0, 0], "clips": [{{"clip": {clip}}}]}}"#);
        let rig = format!(r#"{{"name": "hero", "clips": {clips}}}"#);
        format!(
            "{{\"throng\": 1, \"fps\": 1, \"rigs\": [{rig}]}}\n{{\"characters\": [{character}]}}"
        )
    };
    let first = |b: String| {
        let a = file(r#"["idle", "walk"]"#, 1);
        compare(a.as_bytes(), b.as_bytes(), Tolerance::EXACT).first.map(|first| first.field)
    };
    assert_eq!(first(file(r#"["walk", "run"]"#, 0)), None);
    assert_eq!(first(file(r#"["walk", "run"]"#, 1)), Some("clips"));
}
