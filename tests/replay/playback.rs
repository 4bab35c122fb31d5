//! Seeking, playing backwards and sampling between frames.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use throng::glam::{Quat, Vec3};
use throng::replay::{Camera, Event, Lens, Precision, Recording, ReplayFault};
use throng::{ClipId, Frame, Layer};

use crate::session::{Session, open, options, read, read_all, walker};

#[test]
fn any_order_gives_the_same_frames() {
    let session = Session::eventful(8, 200, 30.0);
    let mut recording = session.open(&session.bytes(Precision::Lossless));
    let mut rng = fastrand::Rng::with_seed(0);
    for index in (0..200).rev().chain((0..300).map(|_| rng.usize(..200))) {
        assert_eq!(read(&mut recording, index), session.frames[index]);
        let time = session.frames[index].1.time;
        assert_eq!(recording.frame_at(time).unwrap(), index);
        assert_eq!(recording.frame_at(time - 1e-6).unwrap(), index.saturating_sub(1));
    }
    let error = recording.read(200, &mut Frame::new()).unwrap_err();
    assert!(matches!(error.cause(), ReplayFault::NoSuchFrame { index: 200, count: 200, .. }));
    let events = session.frames.iter().enumerate();
    let events =
        events.flat_map(|(at, (_, moment))| moment.events.iter().map(move |e| (at, e.clone())));
    assert_eq!(recording.events().unwrap(), events.collect::<Vec<_>>());
}

struct Metered(Cursor<Vec<u8>>, Arc<AtomicUsize>);

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&len| _ = self.1.fetch_add(len, Ordering::Relaxed))
    }
}

impl Seek for Metered {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn a_seek_reads_one_chunk_however_long_the_recording() {
    let bytes_read = |frames| {
        let file =
            Session::steady(frames, |tick, rig| vec![walker(tick, rig)]).bytes(Precision::Compact);
        let meter = Arc::new(AtomicUsize::new(0));
        let mut recording =
            Recording::from_reader(Metered(Cursor::new(file), meter.clone())).unwrap();
        meter.store(0, Ordering::Relaxed);
        read(&mut recording, frames as usize / 2);
        meter.load(Ordering::Relaxed)
    };
    let (short, long) = (bytes_read(1200), bytes_read(12_000));
    assert!(short > 0 && long < short * 3 / 2, "{short} and {long}");
}

#[test]
fn a_lower_rate_interpolates_but_keeps_jumps_and_loops() {
    let (rigs, rig) = crate::session::small_rig();
    let duration = rigs[rig].clips()[1].duration();
    let mut session = Session::steady(124, |tick, rig| {
        let layer = Layer::new(ClipId::new(1), tick as f32 / 60.0 % duration).with_looping(true);
        let state = walker(tick, rig).with_layers([layer]);
        let away = |from| state.position() + Vec3::Z * if tick >= from { 50.0 } else { 0.0 };
        let mut cast = vec![state.with_position(away(32)).with_teleported(tick == 32)];
        // Its id is reused by somebody else, between two frames that are kept.
        cast.extend((tick != 62).then(|| state.with_id(8).with_position(away(62))));
        cast
    });
    session.frames[33].1.events.push(Event::new("shot", 0.55));
    for (_, moment) in &mut session.frames {
        let position = Vec3::Y * moment.time as f32;
        moment.camera = Some(Camera::new(position, Quat::IDENTITY, Lens::Perspective(1.0)));
    }
    let mut options = options(Precision::Compact);
    options.max_fps = Some(10.0);
    let mut recording = session.open(&session.record(options));

    let ticks: Vec<u64> = read_all(&mut recording).iter().map(|(_, moment)| moment.tick).collect();
    assert_eq!(ticks, (0..=120).step_by(6).chain([123]).collect::<Vec<_>>());
    assert_eq!(recording.fps(), 10.0);
    assert_eq!(recording.events().unwrap(), [(6, Event::new("shot", 0.55))]);

    let mut frame = Frame::new();
    for (tick, (live, moment)) in session.frames.iter().enumerate().rev() {
        let camera = recording.sample(moment.time, &session.rigs, &mut frame).unwrap().camera;
        assert!((camera.unwrap().position.y - moment.time as f32).abs() < 1e-5);
        for state in frame.characters() {
            assert!([0.0, 50.0].contains(&state.position().z), "tick {tick}: {state:?}");
        }
        if !(31..36).contains(&tick) {
            let [ours, theirs] = [live, &frame].map(|frame| frame.characters()[0]);
            assert!(ours.position().distance(theirs.position()) < 1e-3, "tick {tick}");
            let apart = (ours.layers()[0].time() - theirs.layers()[0].time()).abs();
            assert!(apart.min(duration - apart) < 1e-3, "tick {tick}");
        }
    }
}

#[test]
fn a_slow_clip_never_steps_back() {
    let session = Session::steady(300, |tick, rig| {
        let time = 0.1 + 0.01 * (tick.min(200) as f32).sqrt();
        vec![walker(tick, rig).with_layers([Layer::new(ClipId::new(1), time)])]
    });
    let frames = read_all(&mut open(&session.bytes(Precision::Compact)));
    assert!(frames.iter().map(|(frame, _)| frame.characters()[0].layers()[0].time()).is_sorted());
}

#[test]
fn sampling_clamps_to_the_ends() {
    let session = Session::steady(3, |tick, rig| vec![walker(tick, rig)]);
    let mut recording = session.open(&session.bytes(Precision::Lossless));
    let mut frame = Frame::new();
    for (time, index) in [(-1.0, 0), (f64::NAN, 0), (9.0, 2), (f64::INFINITY, 2)] {
        let moment = recording.sample(time, &session.rigs, &mut frame).unwrap();
        assert_eq!((frame.clone(), moment), session.frames[index]);
    }
}
