//! Appearances in recordings. The round trips have them too, through `Session::eventful`.

use throng::replay::{ConvertOptions, Form, Moment, Precision, Tolerance, diff};
use throng::{Appearance, CharacterState, ClipId, Frame, Layer, Rig, Rigs};

use crate::session::{Session, converted, open, read, try_open, walker};
use crate::wardrobe::{self, describe, dressed};

fn record(rig: Rig, appearances: &[Option<Appearance>]) -> Vec<u8> {
    let (mut rigs, mut frame) = (Rigs::new(), Frame::new());
    let rig = rigs.add(rig);
    for (id, appearance) in (0..).zip(appearances) {
        let index = frame.push(CharacterState::new(id, rig));
        appearance.iter().for_each(|&own| frame.set_appearance(index, own));
    }
    Session { rigs, frames: vec![(frame, Moment::default())] }.bytes(Precision::Compact)
}

/// Of the first frame, played on `rig`.
fn played(bytes: &[u8], rig: Rig) -> Vec<String> {
    let (mut recording, mut rigs) = (open(bytes), Rigs::new());
    let id = rigs.add(rig);
    recording.bind_rig(0, &rigs, id);
    let (frame, _) = read(&mut recording, 0);
    (0..frame.len()).map(|index| describe(&rigs[id], frame.appearance(index).unwrap())).collect()
}

#[test]
fn they_play_on_a_later_export_by_names() {
    let cases = wardrobe::reloaded();
    let binary = record(wardrobe::first(), &cases.map(|case| Some(case.0)));
    let mut one = ConvertOptions::default();
    one.character = Some(1);
    assert_eq!(played(&binary, wardrobe::second()), cases.map(|case| case.1));
    let text = converted(&binary, Form::Text, &one).unwrap();
    assert_eq!(played(&text, wardrobe::second()), [cases[1].1]);
}

#[test]
fn text_may_name_parts_colours_and_texture_sets() {
    let text = |appearance: &str| {
        let rig = r#"{"name": "a", "parts": ["helm", "mail"], "colors": ["dye"], "texture_sets": ["clean", "torn"]}"#;
        let character =
            format!(r#"{{"id": 1, "position": [0, 0, 0], "appearance": {appearance}}}"#);
        format!(
            "{{\"throng\": 2, \"fps\": 60, \"rigs\": [{rig}]}}\n{{\"characters\": [{character}]}}"
        )
    };
    let full = r#"{"parts": ["mail", 0], "colors": [{"color": "dye", "value": [0, 1, 0]}], "texture_set": "torn"}"#;
    assert_eq!(
        played(text(full).as_bytes(), wardrobe::first()),
        ["helm mail skin=[1, 0, 0] dye=[0, 1, 0] torn"]
    );
    for (wrong, words) in [
        (r#"{"parts": ["cape"]}"#, r#"no part "cape""#),
        (r#"{"parts": [56]}"#, "no part 56"),
        (r#"{"texture_set": 32}"#, "no texture set 32"),
        (r#"{"colors": [{"color": 4, "value": [0, 0, 0]}]}"#, "no colour 4"),
    ] {
        let error = try_open(text(wrong).as_bytes()).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn diff_compares_them_by_names() {
    let (old, slots) = (wardrobe::first(), [("top", &["robe", "shirt"][..]), ("hat", &["cap"])]);
    let new = wardrobe::export(&slots, &["dye", "skin"], &["clean", "wet", "muddy"]);
    let ours = record(old.clone(), &[Some(dressed(&old, &["cap"], "muddy"))]);
    let fields = |appearance: Option<Appearance>| {
        let theirs = record(new.clone(), &[appearance]);
        let found = diff(&mut open(&ours), &mut open(&theirs), Tolerance::EXACT).unwrap();
        Vec::from_iter(found.fields.iter().map(|summary| summary.field))
    };
    let same = dressed(&new, &["shirt"], "muddy");
    assert!(fields(Some(same)).is_empty());
    assert_eq!(fields(None), ["appearance"]);
    assert_eq!(fields(Some(same.with_part(new.part("robe").unwrap(), true))), ["appearance.parts"]);
    assert_eq!(fields(Some(dressed(&new, &["shirt"], "wet"))), ["appearance.texture_set"]);
    let pale = same.with_color(new.color("skin").unwrap(), throng::glam::Vec3::ONE);
    assert_eq!(fields(Some(pale)), ["appearance.colors"]);
}

#[test]
fn one_that_does_not_change_is_stored_once_however_often_clips_do() {
    const COUNT: usize = 200;
    let mut session = Session::steady(100, |tick, rig| {
        let clip = |id| Layer::new(ClipId::new((tick as usize + id) / 5 % 2), 0.0);
        let state =
            |id| CharacterState::new(id as u64, rig).with_position(walker(tick, rig).position());
        (0..COUNT).map(|id| state(id).with_layers([clip(id)])).collect()
    });
    let (plain, rig) = (session.bytes(Precision::Compact).len(), wardrobe::first());
    for (frame, _) in &mut session.frames {
        (0..COUNT).for_each(|i| frame.set_appearance(i, rig.random_appearance(i as u64)));
    }
    let added = session.bytes(Precision::Compact).len() - plain;
    assert!(added < 12 * COUNT, "{added} bytes");
}
