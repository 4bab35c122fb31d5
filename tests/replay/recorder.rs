//! The recorder's queue, its errors and its memory.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use throng::replay::{Event, Moment, Precision, Recorder, RecorderOptions, Recording, ReplayFault};
use throng::{Frame, Rig, Rigs};

use crate::session::{open, options, read, read_all, small_rig, walker};

/// Stalls while somebody holds its lock, and is full at `capacity`.
#[derive(Clone)]
struct Disk {
    bytes: Arc<Mutex<Vec<u8>>>,
    capacity: usize,
}

impl Write for Disk {
    fn write(&mut self, new: &[u8]) -> io::Result<usize> {
        let mut bytes = self.bytes.lock().unwrap();
        if bytes.len() + new.len() > self.capacity {
            return Err(io::ErrorKind::StorageFull.into());
        }
        bytes.write(new)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_stalled_disk_drops_frames_but_not_their_events() {
    let (rigs, rig) = small_rig();
    let disk = Disk { bytes: Arc::default(), capacity: usize::MAX };
    let mut recorder = Recorder::new(disk.clone(), RecorderOptions::default()).unwrap();
    let stall = disk.bytes.lock().unwrap();
    for tick in 0..100 {
        let mut moment = recorder.next_moment();
        moment.events.push(Event::new(tick.to_string(), moment.time));
        recorder.record_with(&rigs, &Frame::from_iter([walker(tick, rig)]), moment).unwrap();
    }
    assert_eq!(recorder.dropped_frames(), 84);
    drop(stall);
    recorder.finish().unwrap();

    let mut recording = open(&disk.bytes.lock().unwrap());
    let last = recording.moment(16).unwrap();
    assert_eq!((recording.frame_count(), last.dropped, last.tick), (17, 84, 99));
    let names = recording.events().unwrap().into_iter().map(|(_, event)| event.name);
    assert!(names.eq((0..100).map(|tick: u32| tick.to_string())));
}

#[test]
fn a_full_disk_is_an_error_from_then_on_and_keeps_what_fitted() {
    let (rigs, rig) = small_rig();
    let disk = Disk { bytes: Arc::default(), capacity: 2000 };
    let mut recorder = Recorder::new(disk.clone(), options(Precision::Compact)).unwrap();
    let mut record = |tick| recorder.record(&rigs, &Frame::from_iter([walker(tick, rig)]));
    let first = (0..10_000).try_for_each(&mut record).unwrap_err();
    for error in [first, record(0).unwrap_err(), recorder.finish().unwrap_err()] {
        let ReplayFault::Io(cause) = error.cause() else { panic!("{error}") };
        assert_eq!(cause.kind(), io::ErrorKind::StorageFull);
    }
    let recording = open(&disk.bytes.lock().unwrap());
    assert!(recording.is_recovered() && recording.frame_count() >= 121);
}

#[test]
fn dropping_a_recorder_finishes_its_file() {
    let (rigs, rig) = small_rig();
    let folder = tempfile::tempdir().unwrap();
    let (path, mut options) = (folder.path().join("a.throng"), options(Precision::Compact));
    options.fps = 40.0;
    options.metadata.insert("level".into(), "docks".into());
    let mut recorder = Recorder::create(&path, options.clone()).unwrap();
    (0..201).for_each(|tick| {
        recorder.record(&rigs, &[walker(tick, rig)].into_iter().collect()).unwrap()
    });
    drop(recorder);

    options.fps = 0.0;
    assert_eq!(Recorder::create(&path, options).unwrap_err().file(), Some(&*path));
    let recording = Recording::open(&path).unwrap();
    assert!(!recording.is_recovered());
    assert_eq!((recording.frame_count(), recording.fps(), recording.end_time()), (201, 40.0, 5.0));
    assert_eq!(recording.metadata()["level"], "docks");
}

#[test]
fn memory_keeps_only_the_last_seconds() {
    let (rigs, rig) = small_rig();
    let mut recorder = Recorder::in_memory(5.0, options(Precision::Lossless)).unwrap();
    for tick in 0..3000 {
        let frame = Frame::from_iter([walker(tick, rig)]);
        recorder.record(&rigs, &frame).unwrap();
        if tick % 700 == 699 {
            let mut recent = open(&recorder.snapshot().unwrap());
            recent.load_rigs(&mut rigs.clone(), &[]).unwrap();
            assert!((5.0..7.1).contains(&(recent.end_time() - recent.start_time())));
            assert_eq!(read_all(&mut recent).pop().unwrap().0, frame);
        }
    }
}

#[test]
fn a_bad_moment_is_refused_and_recording_goes_on() {
    let (rigs, frame) = (small_rig().0, Frame::new());
    let mut recorder = Recorder::in_memory(9.0, options(Precision::Compact)).unwrap();
    recorder.record_with(&rigs, &frame, Moment::new(3.0, 50)).unwrap();
    let mut huge = Moment::new(4.0, 0);
    huge.data = vec![0; (16 << 20) + 1];
    for bad in [Moment::new(2.0, 0), Moment::new(f64::NAN, 0), huge] {
        assert!(recorder.record_with(&rigs, &frame, bad).is_err());
    }
    recorder.record(&rigs, &frame).unwrap();
    let next = open(&recorder.snapshot().unwrap()).moment(1).unwrap();
    assert_eq!(next, Moment::new(3.0 + 1.0 / 60.0, 51));
}

#[test]
fn rigs_come_and_go() {
    let (mut rigs, first) = small_rig();
    let mut recorder = Recorder::in_memory(9.0, options(Precision::Compact)).unwrap();
    recorder.record(&rigs, &Frame::from_iter([walker(0, first)])).unwrap();
    let kept = rigs.remove(first).unwrap();
    let second = rigs.add(Rig::mannequin());
    recorder.record(&rigs, &Frame::from_iter([walker(1, first), walker(1, second)])).unwrap();

    let mut recording = open(&recorder.snapshot().unwrap());
    let again = rigs.add(kept);
    recording.load_rigs(&mut rigs, &[]).unwrap();
    assert_eq!(read(&mut recording, 0).0.characters()[0].rig(), again);
    let (frame, _) = read(&mut recording, 1);
    assert!(rigs.get(frame.characters()[0].rig()).is_none());
    assert_eq!(frame.characters()[1].rig(), second);
}

#[test]
fn more_events_than_a_frame_holds_cost_the_oldest_and_not_the_recording() {
    let mut options = options(Precision::Compact);
    options.max_fps = Some(1.0);
    let mut recorder = Recorder::in_memory(9.0, options).unwrap();
    for tick in 0..6 {
        let mut moment = recorder.next_moment();
        moment.events.push(Event::new(tick.to_string(), moment.time).with_data(vec![0; 5 << 20]));
        recorder.record_with(&Rigs::new(), &Frame::new(), moment).unwrap();
    }
    let events = open(&recorder.snapshot().unwrap()).events().unwrap();
    assert_eq!(Vec::from_iter(events.iter().map(|(_, event)| &*event.name)), ["0", "3", "4", "5"]);
}
