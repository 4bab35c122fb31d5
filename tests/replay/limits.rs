//! Nothing that is over a limit costs a recording its other frames.

use std::sync::Arc;

use throng::glam::{Affine3A, Quat};
use throng::replay::{Precision, Recorder, Recording, ReplayError, ReplayFault};
use throng::{CharacterState, Extras, Frame, JointChange, JointId, JointOverride};
use throng::{MeshId, MorphId, RigId, Rigs};

use crate::random::{self, Shape};
use crate::session::{open, options, read, read_all, small_rig, walker};

const LIST: usize = 65_536;

/// Offers a frame that is one past each limit, all of which must be refused.
#[track_caller]
pub fn assert_refuses_oversize(
    rig: RigId,
    mut offer: impl FnMut(&Frame) -> Result<(), ReplayError>,
) {
    let mut crowded = Frame::new();
    crowded.fill(2_097_153, |index| CharacterState::new(index as u64, rig));
    for frame in with_long_lists(rig, LIST + 1).into_iter().chain([crowded]) {
        let error = offer(&frame).unwrap_err();
        let ReplayFault::OverLimit { count, max, .. } = error.cause() else { panic!("{error}") };
        assert_eq!(*count, max + 1);
    }
}

fn with_long_lists(rig: RigId, len: usize) -> [Frame; 4] {
    let with = |change: &dyn Fn(&mut Extras)| {
        let mut frame = Frame::from_iter([walker(0, rig)]);
        change(frame.extras_mut(0));
        frame
    };
    let turn = JointOverride::new(JointId::new(0), JointChange::Turn(Quat::IDENTITY));
    [
        with(&|extras| extras.morph_weights = vec![(MorphId::new(0), 1.0); len]),
        with(&|extras| extras.overrides = vec![turn; len]),
        with(&|extras| extras.palette = vec![Affine3A::IDENTITY; len]),
        with(&|extras| extras.hidden_meshes = vec![MeshId::new(0); len]),
    ]
}

/// Frames with 257 characters each, which between them have 256 more rigs than a recording holds.
pub fn with_too_many_rigs() -> impl Iterator<Item = (Rigs, Frame)> {
    (0..256).map(|seed| {
        let rig = Arc::new(random::rig(&mut fastrand::Rng::with_seed(seed), 2, Shape::Chain));
        let mut rigs = Rigs::new();
        let frame = (0..257).map(|id| CharacterState::new(id, rigs.add(rig.clone()))).collect();
        (rigs, frame)
    })
}

#[track_caller]
pub fn assert_lacks_only_the_last_rigs(mut recording: Recording) {
    assert_eq!((recording.frame_count(), recording.rigs().len()), (256, LIST));
    let (last, _) = read(&mut recording, 255);
    assert_eq!(last.len(), 257);
}

#[test]
fn an_oversize_frame_is_refused_at_once_and_recording_goes_on() {
    let ((rigs, rig), folder) = (small_rig(), tempfile::tempdir().unwrap());
    let (path, options) = (folder.path().join("a.throng"), options(Precision::Compact));
    let mut to_file = Recorder::create(&path, options.clone()).unwrap();
    let mut kill_cam = Recorder::in_memory(9.0, options).unwrap();
    for recorder in [&mut to_file, &mut kill_cam] {
        let good = Frame::from_iter([walker(0, rig)]);
        (0..200).for_each(|_| recorder.record(&rigs, &good).unwrap());
        assert_refuses_oversize(rig, |frame| recorder.record(&rigs, frame));
        recorder.record(&rigs, &good).unwrap();
    }
    to_file.finish().unwrap();
    for mut recording in [Recording::open(path).unwrap(), open(&kill_cam.snapshot().unwrap())] {
        assert!(read_all(&mut recording).iter().map(|(_, moment)| moment.tick).eq(0..201));
    }
}

#[test]
fn the_longest_lists_come_back() {
    let (mut rigs, rig) = small_rig();
    let mut recorder = Recorder::in_memory(9.0, options(Precision::Lossless)).unwrap();
    let frames = with_long_lists(rig, LIST);
    frames.iter().for_each(|frame| recorder.record(&rigs, frame).unwrap());
    let mut recording = open(&recorder.snapshot().unwrap());
    recording.load_rigs(&mut rigs, &[]).unwrap();
    assert!(read_all(&mut recording).into_iter().map(|(frame, _)| frame).eq(frames));
}

#[test]
fn a_rig_too_many_is_left_out_and_recording_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let (path, options) = (folder.path().join("a.throng"), options(Precision::Compact));
    let mut to_file = Recorder::create(&path, options.clone()).unwrap();
    let mut kill_cam = Recorder::in_memory(9.0, options).unwrap();
    for (rigs, frame) in with_too_many_rigs() {
        to_file.record(&rigs, &frame).unwrap();
        kill_cam.record(&rigs, &frame).unwrap();
    }
    to_file.finish().unwrap();
    assert_lacks_only_the_last_rigs(Recording::open(path).unwrap());
    assert_lacks_only_the_last_rigs(open(&kill_cam.snapshot().unwrap()));
}

#[cfg(all(feature = "renderer", feature = "live"))]
#[test]
#[ignore = "takes 5 GiB"]
fn the_fullest_crowd_is_published_saved_and_read() {
    use throng::replay::live::{Publisher, PublisherOptions, Watcher, WatcherOptions};

    let (rigs, rig) = small_rig();
    let layers = [throng::Layer::new(throng::ClipId::new(0), 0.5); throng::MAX_LAYERS];
    let (few, mut full) = (Frame::from_iter([walker(0, rig)]), Frame::new());
    full.fill(throng::MAX_CHARACTERS, |id| CharacterState::new(id as u64, rig).with_layers(layers));
    let mut publisher = Publisher::listen("127.0.0.1:0", PublisherOptions::default()).unwrap();
    let url = format!("ws://{}", publisher.address());
    let watcher = Watcher::connect(&url, WatcherOptions::default()).unwrap();
    [&few, &full, &few].into_iter().for_each(|frame| publisher.publish(&rigs, frame).unwrap());
    publisher.finish().unwrap();

    let mut file = Vec::new();
    assert_eq!(watcher.save(&mut file, None).unwrap().frames, 3);
    let (back, _) = read(&mut open(&file), 1);
    assert_eq!(back.len(), throng::MAX_CHARACTERS);
    assert_eq!(back.characters()[back.len() - 1].layers(), layers);
}
