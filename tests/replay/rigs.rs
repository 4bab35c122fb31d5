//! Finding a recording's rigs, and playing on changed ones.

use std::fs;
use std::path::{Path, PathBuf};

use throng::glam::{Affine3A, Quat, Vec3};
use throng::replay::{ConvertOptions, Form, Precision, Recorder, Recording, ReplayFault, convert};
use throng::{
    CharacterState, Clip, ClipId, Frame, JointChange, JointId, JointOverride, Layer, Mesh, Rig,
    RigBuilder, RigHash, RigId, Rigs, Transform,
};

use crate::session::{open, options, read, write};

const MODEL: &[u8] = include_bytes!("../../assets/rigs/mannequin.glb");

fn record(rig: Rig, path: &Path, embed: bool) {
    let (mut rigs, mut options) = (Rigs::new(), options(Precision::Compact));
    options.embed_rigs = embed;
    let frame = Frame::from_iter([CharacterState::new(1, rigs.add(rig))]);
    let mut recorder = Recorder::create(path, options).unwrap();
    recorder.record(&rigs, &frame).unwrap();
    recorder.finish().unwrap();
}

/// The rig of the recording's one character.
fn loaded(path: &Path, folders: &[PathBuf]) -> Rig {
    let (mut recording, mut rigs) = (Recording::open(path).unwrap(), Rigs::new());
    recording.load_rigs(&mut rigs, folders).unwrap();
    assert_eq!(recording.warnings(), []);
    rigs[read(&mut recording, 0).0.characters()[0].rig()].clone()
}

#[test]
fn a_moved_rig_is_named_and_then_found_in_a_folder() {
    let home = tempfile::tempdir().unwrap();
    let (model, path) = (write(home.path(), "art/hero.glb", MODEL), home.path().join("a.throng"));
    let rig = Rig::load(&model).unwrap();
    record(rig.clone(), &path, false);
    assert_eq!(loaded(&path, &[]).hash(), rig.hash());

    let elsewhere = home.path().join("elsewhere");
    fs::rename(home.path().join("art"), &elsewhere).unwrap();
    let error = Recording::open(&path).unwrap().load_rigs(&mut Rigs::new(), &[]).unwrap_err();
    assert_eq!(error.to_string(), format!("{path:?}: rig \"hero\" was not found at {model:?}"));
    assert_eq!(loaded(&path, &[elsewhere]).hash(), rig.hash());

    write(home.path(), "shared/art/hero.glb", MODEL);
    let shared = write(home.path(), "shared/a.throng", fs::read(&path).unwrap());
    assert_eq!(loaded(&shared, &[]).hash(), rig.hash());

    fs::write(home.path().join("hero.glb"), "no model").unwrap();
    let error = Recording::open(&path).unwrap().load_rigs(&mut Rigs::new(), &[]).unwrap_err();
    assert!(matches!(error.cause(), ReplayFault::Rig(_)), "{error}");
}

#[test]
fn embedded_and_built_in_rigs_need_no_file() {
    let home = tempfile::tempdir().unwrap();
    let model = write(home.path(), "hero.glb", MODEL);
    let rig = Rig::load(&model).unwrap();
    let [plain, recorded, text, built_in] = ["a", "b", "c", "d"].map(|name| home.path().join(name));
    record(rig.clone(), &plain, false);
    record(rig.clone(), &recorded, true);
    record(Rig::mannequin(), &built_in, true);
    let mut options = ConvertOptions::default();
    options.embed_rigs = true;
    convert(&plain, fs::File::create(&text).unwrap(), Form::Text, &options).unwrap();

    fs::remove_file(model).unwrap();
    assert_eq!([&recorded, &text].map(|path| loaded(path, &[]).hash()), [rig.hash(); 2]);
    assert_eq!(loaded(&built_in, &[]).hash(), Rig::mannequin().hash());
    let error = convert(&plain, Vec::new(), Form::Text, &options).unwrap_err();
    assert!(matches!(error.cause(), ReplayFault::MissingRig { .. }), "{error}");
}

#[test]
fn a_rig_that_was_made_or_edited_in_code_is_embedded() {
    let home = tempfile::tempdir().unwrap();
    let (model, path) = (write(home.path(), "hero.glb", MODEL), home.path().join("a.throng"));
    let edit = |mut builder: RigBuilder| {
        builder.retain_clips(|name| name == "run");
        let hat = Mesh::new("hat", vec![Vec3::X, Vec3::Y, Vec3::Z], vec![0, 1, 2]);
        builder.attach_mesh(hat, builder.joint("head").unwrap());
        builder.build().unwrap()
    };
    let from_file = edit(RigBuilder::load(model, &Default::default()).unwrap());
    for rig in [from_file, edit(RigBuilder::mannequin()), export(["left", "right"], &["idle"])] {
        record(rig.clone(), &path, true);
        let back = loaded(&path, &[]);
        assert_eq!((back.name(), back.hash(), back.clips()), (rig.name(), rig.hash(), rig.clips()));
        assert_eq!(back.level_triangle_counts(), rig.level_triangle_counts());
    }
}

#[test]
fn a_rig_is_found_once_it_has_been_cooked() {
    let home = tempfile::tempdir().unwrap();
    let (model, path) = (write(home.path(), "art/hero.glb", MODEL), home.path().join("a.throng"));
    let rig = Rig::load(&model).unwrap();
    record(rig.clone(), &path, false);
    fs::remove_file(model).unwrap();
    write(home.path(), "art/hero.rig", rig.to_bytes());
    assert_eq!(loaded(&path, &[]).hash(), rig.hash());
}

#[test]
fn the_pedestrian_is_known_by_its_hash() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("a.throng");
    let mut builder = RigBuilder::pedestrian();
    builder.options_mut().levels_of_detail = false;
    let rig = builder.build().unwrap();
    record(rig.clone(), &path, true);
    assert!(!Recording::open(&path).unwrap().rigs()[0].is_embedded());
    assert_eq!(loaded(&path, &[]).hash(), rig.hash());
}

#[test]
fn the_mannequin_is_known_by_its_hash_and_not_by_its_name() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("a.throng");
    let is_embedded = || Recording::open(&path).unwrap().rigs()[0].is_embedded();
    record(Rig::mannequin(), &path, true);
    assert!(!is_embedded());

    let namesake = Rig::from_bytes("mannequin.glb", MODEL).unwrap();
    assert_ne!(namesake.hash(), Rig::mannequin().hash());
    record(namesake.clone(), &path, true);
    assert!(is_embedded());
    assert_eq!(loaded(&path, &[]).hash(), namesake.hash());

    record(named_export("mannequin", ["left", "right"], &[]), &path, false);
    let error = Recording::open(&path).unwrap().load_rigs(&mut Rigs::new(), &[]).unwrap_err();
    assert!(matches!(error.cause(), ReplayFault::MissingRig { .. }), "{error}");
}

#[test]
fn an_edit_of_the_mannequin_that_is_lost_plays_on_the_original() {
    let home = tempfile::tempdir().unwrap();
    let (path, mut builder) = (home.path().join("a.throng"), RigBuilder::mannequin());
    builder.retain_clips(|name| name == "walk");
    record(builder.build().unwrap(), &path, false);
    let (mut recording, mut rigs) = (Recording::open(&path).unwrap(), Rigs::new());
    recording.load_rigs(&mut rigs, &[]).unwrap();
    assert_eq!(recording.warnings()[0].code, "rig-changed");
    assert_eq!(rigs.iter().next().unwrap().1.hash(), Rig::mannequin().hash());
}

#[test]
fn a_missing_rig_is_told_once_and_the_others_play_and_embed() {
    let home = tempfile::tempdir().unwrap();
    let (model, path) = (write(home.path(), "knight.glb", MODEL), home.path().join("a.throng"));
    let mut rigs = Rigs::new();
    let ids = [export(["left", "right"], &[]), Rig::load(&model).unwrap()].map(|r| rigs.add(r));
    let mut recorder = Recorder::create(&path, options(Precision::Compact)).unwrap();
    recorder
        .record(&rigs, &ids.map(|id| CharacterState::new(1, id)).into_iter().collect())
        .unwrap();
    recorder.finish().unwrap();

    let (mut recording, mut rigs) = (Recording::open(&path).unwrap(), Rigs::new());
    let [missing] = &recording.load_rigs_at(0, &mut rigs).unwrap()[..] else { panic!() };
    assert_eq!(missing.to_string(), format!("{path:?}: rig \"hero\" was not found"));
    assert!(recording.load_rigs_at(0, &mut rigs).unwrap().is_empty());
    let mut are_drawn = |rigs: &mut Rigs| {
        recording.load_rigs_at(0, rigs).unwrap();
        let (frame, _) = read(&mut recording, 0);
        Vec::from_iter(frame.characters().iter().map(|state| rigs.get(state.rig()).is_some()))
    };
    assert_eq!(are_drawn(&mut rigs), [false, true]);
    rigs.add(export(["left", "right"], &[]));
    assert_eq!(are_drawn(&mut rigs), [true, true]);

    let (mut options, mut bytes) = (ConvertOptions::default(), Vec::new());
    options.embed_rigs = true;
    let converted = convert(&path, &mut bytes, Form::Binary(Precision::Compact), &options).unwrap();
    let [warning] = &converted.warnings[..] else { panic!("{converted:?}") };
    assert_eq!((warning.code, &*warning.place), ("rig-missing", "rig \"hero\""));
    assert!(open(&bytes).rigs().iter().map(|rig| rig.is_embedded()).eq([false, true]));
}

pub fn export(joints: [&str; 2], clips: &[&str]) -> Rig {
    named_export("hero", joints, clips)
}

pub fn named_export(name: &str, joints: [&str; 2], clips: &[&str]) -> Rig {
    let mut builder = RigBuilder::new(name);
    let joints = joints.map(|name| builder.add_joint(name, None, Transform::IDENTITY));
    for joint in joints {
        let triangle = Mesh::new("part", vec![Vec3::X, Vec3::Y, Vec3::Z], vec![0, 1, 2]);
        builder.attach_mesh(triangle, joint);
    }
    clips.iter().for_each(|&name| _ = builder.add_clip(Clip::new(name, [])));
    builder.build().unwrap()
}

#[test]
fn a_changed_rig_plays_by_names_with_a_warning() {
    let mut old = Rigs::new();
    let rig = old.add(export(["left", "right"], &["idle", "walk", "dance"]));
    let layers = [1, 2, 0].map(|clip| Layer::new(ClipId::new(clip), 0.5));
    let mut frame = Frame::from_iter([CharacterState::new(1, rig).with_layers(layers)]);
    let turn = JointOverride::new(JointId::new(0), JointChange::Turn(Quat::IDENTITY));
    let palette = [Vec3::X, Vec3::Y].map(Affine3A::from_translation);
    frame.extras_mut(0).overrides.push(turn);
    frame.extras_mut(0).palette.extend(palette);
    let mut recorder = Recorder::in_memory(1.0, options(Precision::Lossless)).unwrap();
    recorder.record(&old, &frame).unwrap();

    let (mut recording, mut new) = (open(&recorder.snapshot().unwrap()), Rigs::new());
    new.add(export(["right", "left"], &["walk", "run", "idle"]));
    recording.load_rigs(&mut new, &[]).unwrap();
    let [warning] = recording.warnings() else { panic!("{:?}", recording.warnings()) };
    assert!(warning.code == "rig-changed" && warning.message.ends_with("lacks clip \"dance\""));
    let (frame, _) = read(&mut recording, 0);
    assert!(frame.characters()[0].layers().iter().map(|layer| layer.clip().index()).eq([0, 2]));
    assert_eq!(frame.extras(0).unwrap().overrides[0].joint, JointId::new(1));
    assert_eq!(frame.extras(0).unwrap().palette, [palette[1], palette[0]]);
}

#[test]
fn a_rig_that_is_loaded_again_is_not_declared_again() {
    let mut recorder = Recorder::in_memory(9.0, options(Precision::Compact)).unwrap();
    let (mut rigs, clips) = (Rigs::new(), ["idle", "walk"]);
    for level in 0..10 {
        let rig = rigs.add(export(["left", "right"], &[clips[level % 2]]));
        recorder.record(&rigs, &Frame::from_iter([CharacterState::new(1, rig)])).unwrap();
        rigs.remove(rig);
    }
    let mut recording = open(&recorder.snapshot().unwrap());
    assert_eq!(recording.rigs().len(), 2);

    let ids = clips.map(|clip| rigs.add(export(["left", "right"], &[clip])));
    recording.load_rigs(&mut rigs, &[]).unwrap();
    for level in 0..10 {
        assert_eq!(read(&mut recording, level).0.characters()[0].rig(), ids[level % 2]);
    }
}

/// A character that plays `walk`.
pub fn walking(rigs: &Rigs, id: RigId) -> Frame {
    let layer = Layer::new(rigs[id].clip("walk").unwrap(), 0.0);
    Frame::from_iter([CharacterState::new(1, id).with_layers([layer])])
}

/// The hash of the first character's rig, and the name of the clip that it plays.
pub fn playing<'a>(rigs: &'a Rigs, frame: &Frame) -> (RigHash, &'a str) {
    let state = frame.characters()[0];
    let rig = &rigs[state.rig()];
    (rig.hash(), rig.clips()[state.layers()[0].clip().index()].name())
}

/// Exports of one rig, each with `walk` in another place. The first comes back last.
pub fn reloads() -> [Rig; 3] {
    let clips: [&[&str]; 3] = [&["idle", "walk"], &["walk", "run"], &["idle", "walk"]];
    clips.map(|clips| export(["left", "right"], clips))
}

#[test]
fn a_rig_that_is_replaced_under_its_id_is_recorded_anew() {
    let (mut rigs, mut options) = (Rigs::new(), options(Precision::Compact));
    options.embed_rigs = true;
    let mut recorder = Recorder::in_memory(9.0, options).unwrap();
    let id = rigs.add(export(["left", "right"], &[]));
    for rig in reloads() {
        rigs.replace(id, rig);
        recorder.record(&rigs, &walking(&rigs, id)).unwrap();
    }
    let (mut recording, mut rigs) = (open(&recorder.snapshot().unwrap()), Rigs::new());
    recording.load_rigs(&mut rigs, &[]).unwrap();
    assert_eq!((recording.rigs().len(), recording.warnings()), (2, &[][..]));
    for (index, rig) in reloads().iter().enumerate() {
        assert_eq!(playing(&rigs, &read(&mut recording, index).0), (rig.hash(), "walk"));
    }
}

#[test]
fn playback_follows_a_rig_that_the_host_replaces() {
    let mut rigs = Rigs::new();
    let id = rigs.add(export(["left", "right"], &["idle", "walk"]));
    let mut recorder = Recorder::in_memory(1.0, options(Precision::Compact)).unwrap();
    recorder.record(&rigs, &walking(&rigs, id)).unwrap();
    let (mut recording, mut frame) = (open(&recorder.snapshot().unwrap()), Frame::new());
    recording.load_rigs(&mut rigs, &[]).unwrap();

    rigs.replace(id, export(["left", "right"], &["walk", "run"]));
    recording.sample(0.0, &rigs, &mut frame).unwrap();
    assert_eq!(playing(&rigs, &frame), (rigs[id].hash(), "walk"));
    assert_eq!(recording.warnings()[0].code, "rig-changed");
}
