//! Loading a recording's rigs as its frames need them, from the host's files.

use std::collections::HashMap;
use std::io::{self, Cursor};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use throng::replay::{Precision, Recorder, Recording, ReplayFault, RigSearch};
use throng::{CharacterState, Frame, RigHash, Rigs};

use crate::rigs::{export, named_export};
use crate::session::{open, options, read};

const RIGS: usize = 80;
const FRAMES_EACH: usize = 4;
/// Two frames' rigs, 32 that are kept after use, and one that has just been loaded.
const MOST_HELD: usize = 35;

/// One character, on one rig after another, over three chunks.
struct Fixture {
    bytes: Vec<u8>,
    hashes: Vec<RigHash>,
    pak: HashMap<String, Vec<u8>>,
}

/// The thread that each rig was read on.
type Reads = Arc<Mutex<Vec<ThreadId>>>;

impl Fixture {
    fn new(embed: bool) -> Self {
        let mut options = options(Precision::Compact);
        options.embed_rigs = embed;
        let mut recorder = Recorder::in_memory(f64::INFINITY, options).unwrap();
        let (mut rigs, mut hashes, mut pak) = (Rigs::new(), Vec::new(), HashMap::new());
        let id = rigs.add(export(["left", "right"], &[]));
        for name in (0..RIGS).map(|number| format!("unit{number}")) {
            rigs.replace(id, named_export(&name, ["left", "right"], &[&name]));
            hashes.push(rigs[id].hash());
            pak.insert(format!("{name}.rig"), rigs[id].to_bytes());
            let frame = Frame::from_iter([CharacterState::new(1, id)]);
            (0..FRAMES_EACH).for_each(|_| recorder.record(&rigs, &frame).unwrap());
        }
        Self { bytes: recorder.snapshot().unwrap(), hashes, pak }
    }

    fn open_on_pak(&self) -> (Recording, Reads) {
        let (pak, reads, mut search) = (self.pak.clone(), Reads::default(), RigSearch::default());
        let log = reads.clone();
        search.files = Some(Arc::new(move |name: &str| {
            let file = pak.get(name).ok_or(io::ErrorKind::NotFound)?;
            log.lock().unwrap().push(thread::current().id());
            Ok(file.clone())
        }));
        (Recording::from_reader_with(Cursor::new(self.bytes.clone()), search).unwrap(), reads)
    }

    #[track_caller]
    fn show(&self, recording: &mut Recording, index: usize, rigs: &mut Rigs) {
        recording.release_rigs(rigs);
        assert!(recording.load_rigs_at(index, rigs).unwrap().is_empty());
        let rig = read(recording, index).0.characters()[0].rig();
        assert_eq!(rigs[rig].hash(), self.hashes[index / FRAMES_EACH], "frame {index}");
    }
}

#[test]
fn playback_holds_few_rigs_and_loads_each_ahead_in_either_direction() {
    let (fixture, frames) = (Fixture::new(false), 0..RIGS * FRAMES_EACH);
    for order in [Vec::from_iter(frames.clone()), frames.rev().collect()] {
        let ((mut recording, reads), mut rigs) = (fixture.open_on_pak(), Rigs::new());
        for index in order {
            fixture.show(&mut recording, index, &mut rigs);
            assert!(rigs.iter().count() <= MOST_HELD);
        }
        let reads = reads.lock().unwrap();
        let waited_for = reads.iter().filter(|&&id| id == thread::current().id()).count();
        assert_eq!((reads.len(), waited_for), (RIGS, 1));
    }
}

#[test]
fn one_frame_loads_only_its_own_rigs() {
    let fixture = Fixture::new(false);
    let ((mut recording, reads), mut rigs) = (fixture.open_on_pak(), Rigs::new());
    fixture.show(&mut recording, 40 * FRAMES_EACH, &mut rigs);
    drop(recording);
    assert_eq!((reads.lock().unwrap().len(), rigs.iter().count()), (1, 1));
}

#[test]
fn two_recordings_seek_anywhere_on_embedded_rigs_and_release_none_of_the_hosts() {
    let (fixture, mut rigs) = (Fixture::new(true), Rigs::new());
    let own = rigs.add(named_export("unit3", ["left", "right"], &["unit3"]));
    let mut pair = [open(&fixture.bytes), open(&fixture.bytes)];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let indices = [(); 2].map(|()| rng.usize(..RIGS * FRAMES_EACH));
        pair.iter_mut().for_each(|recording| recording.release_rigs(&mut rigs));
        for (recording, index) in pair.iter_mut().zip(indices) {
            assert!(recording.load_rigs_at(index, &mut rigs).unwrap().is_empty());
        }
        for (recording, index) in pair.iter_mut().zip(indices) {
            let rig = read(recording, index).0.characters()[0].rig();
            assert_eq!(rigs[rig].hash(), fixture.hashes[index / FRAMES_EACH]);
            assert_eq!(rig == own, index / FRAMES_EACH == 3);
        }
    }
    assert!(rigs.get(own).is_some() && pair.iter().all(|each| each.warnings().is_empty()));
}

#[test]
fn rigs_that_were_all_loaded_at_once_are_never_released() {
    let (fixture, mut rigs) = (Fixture::new(false), Rigs::new());
    let (mut recording, _) = fixture.open_on_pak();
    fixture.show(&mut recording, 0, &mut rigs);
    recording.load_rigs(&mut rigs, &[]).unwrap();
    (0..RIGS).for_each(|rig| fixture.show(&mut recording, rig * FRAMES_EACH, &mut rigs));
    assert_eq!(rigs.iter().count(), RIGS);
}

#[test]
fn a_hosts_file_that_is_absent_or_spoilt_is_named() {
    let mut fixture = Fixture::new(false);
    fixture.pak.remove("unit0.rig");
    fixture.pak.get_mut("unit1.rig").unwrap().truncate(100);
    let (mut recording, _) = fixture.open_on_pak();
    let errors = recording.load_rigs_at(FRAMES_EACH - 1, &mut Rigs::new()).unwrap();
    let [absent, spoilt] = &errors[..] else { panic!("{errors:?}") };
    assert!(matches!(absent.cause(), ReplayFault::MissingRig { name, .. } if name == "unit0"));
    assert!(spoilt.to_string().contains("unit1.rig"), "{spoilt}");
}
