//! What reaches a watcher, whenever it joins and however the network behaves.

use std::fs;
use std::sync::atomic::Ordering;

use throng::replay::Event;
use throng::replay::live::Connection;
use throng::{CharacterState, Frame, Rig, Rigs};

use super::relay::Relay;
use super::*;
use crate::rigs::{export, playing, reloads, walking};
use crate::session::write;

#[test]
fn every_watcher_saves_what_was_published() {
    let session = Session::eventful(1, 200, 100.0);
    for (precision, tolerance) in
        [(Precision::Lossless, Tolerance::EXACT), (Precision::Compact, Tolerance::COMPACT)]
    {
        let mut publisher = listen(|options| options.precision = precision);
        let watchers = [(); 3].map(|()| watch(&url(&publisher)));
        assert_eq!(publisher.watcher_count(), 3);
        publish(&mut publisher, &session, 0..200);
        publisher.finish().unwrap();
        for watcher in watchers {
            until(|| watcher.status().connection == Connection::Ended);
            assert_saves(watcher, &session, tolerance);
        }
    }
}

#[test]
fn a_late_joiner_starts_at_the_latest_snapshot() {
    let (mut session, mut publisher) = (stroll(300), listen(|_| {}));
    let early = watch(&url(&publisher));
    publish(&mut publisher, &session, 0..202);
    // A game that pauses leaves no frame waiting for a batch to fill.
    until(|| early.status().received_frames == 202);
    let late = watch(&url(&publisher));
    publish(&mut publisher, &session, 202..300);
    drop(publisher);
    assert_eq!(early.save(Vec::new(), Some(17)).unwrap().frames, 17);
    session.frames.drain(..120);
    assert_saves(late, &session, Tolerance::EXACT);
}

#[test]
fn a_cut_connection_resumes_and_loses_nothing() {
    let session = Session::eventful(2, 200, 100.0);
    // No rig would get through whole.
    let mut publisher = listen(|options| options.share_rigs = false);
    let relay = Relay::to(&publisher, 8000);
    let watcher = watch(&relay.url);
    publish(&mut publisher, &session, 0..200);
    until(|| watcher.status().received_frames == 200);
    assert!(relay.connections.load(Ordering::Relaxed) > 3);
    let mut source = open(&session.bytes(Precision::Lossless));
    let mut bytes = Vec::new();
    watcher.save(&mut bytes, Some(150)).unwrap();
    let found = diff(&mut source, &mut open(&bytes), Tolerance::EXACT).unwrap();
    assert_eq!(found.first.map(|first| (first.field, first.frame)), Some(("frames", 150)));
}

#[test]
fn a_stalled_watcher_skips_to_a_snapshot_and_holds_nobody_up() {
    // Far more than the sockets' buffers hold.
    let (mut session, mut rng) = (stroll(300), fastrand::Rng::with_seed(1));
    for (_, moment) in &mut session.frames {
        moment.data = vec![0; 150_000];
        rng.fill(&mut moment.data);
    }
    let mut publisher = listen(|options| options.backlog = 1.0);
    let relay = Relay::to(&publisher, u64::MAX);
    let (quick, slow) = (watch(&url(&publisher)), watch(&relay.url));
    let mut stall = None;
    for end in (30..=300).step_by(30) {
        publish(&mut publisher, &session, end - 30..end);
        until(|| quick.status().received_frames == end as u64);
        if end == 90 {
            until(|| slow.status().received_frames == 90);
            stall = Some(relay.valve.lock());
        }
    }
    drop(stall);
    until(|| slow.status().dropped_frames > 0);
    publisher.finish().unwrap();
    assert_eq!(ticks(&mut save(quick).0), Vec::from_iter(0..300));

    let (mut recording, saved) = save(slow);
    assert_eq!(saved.warnings[0].code, "frames-dropped");
    let mut next = 0;
    for (frame, moment) in read_all(&mut recording) {
        assert_eq!(moment.tick, next + u64::from(moment.dropped));
        let sent = &session.frames[moment.tick as usize].0;
        assert_eq!(frame.characters()[0].position(), sent.characters()[0].position());
        next = moment.tick + 1;
    }
    assert!(next == 300 && saved.frames < 300);
}

#[test]
fn a_rollback_replaces_frames_and_the_newest_wins() {
    let truth = stroll(200);
    let guess = |off| Session::steady(200, |tick, rig| vec![walker(tick + off, rig)]);
    let mut publisher = listen(|_| {});
    let watcher = watch(&url(&publisher));
    // It saves while they come, so it has to hold frames back.
    let saver = std::thread::spawn(|| assert_saves(watcher, &stroll(200), Tolerance::EXACT));
    publish(&mut publisher, &truth, 0..100);
    publish(&mut publisher, &guess(7), 100..150);
    std::thread::sleep(Duration::from_millis(200));
    publish(&mut publisher, &guess(9), 110..131);
    publish(&mut publisher, &truth, 100..170);
    publish(&mut publisher, &guess(5), 170..171);

    let (frame, moment) = truth.frames[100].clone();
    let refusal = publisher.publish_with(&truth.rigs, &frame, moment).unwrap_err();
    assert!(refusal.to_string().contains("past max_rollback"), "{refusal}");
    publish(&mut publisher, &truth, 170..200);
    publisher.finish().unwrap();
    saver.join().unwrap();
}

#[test]
fn playback_keeps_its_own_time() {
    let (mut session, mut publisher) = (stroll(400), listen(|_| {}));
    session.frames[200].1.events.push(Event::new("goal", 3.0));
    let (mut watcher, zero) = (watch(&url(&publisher)), Instant::now());
    let (mut rigs, mut frame) = (session.rigs.clone(), Frame::new());
    assert_eq!(watcher.play(zero, &mut rigs, &mut frame).unwrap(), None);

    // Where the walker is, which is also the time; what is buffered; and how many events came.
    let mut sent = 0;
    let mut check = |from: &Session, frames: Range<usize>, at: f64, wanted: (f32, f64, usize)| {
        sent += frames.len() as u64;
        publish(&mut publisher, from, frames);
        until(|| watcher.status().received_frames == sent);
        let now = zero + Duration::from_secs_f64(at);
        let events = watcher.play(now, &mut rigs, &mut frame).unwrap().unwrap().events.len();
        let (state, buffered) = (frame.characters()[0], watcher.status().buffered);
        assert!(rigs.get(state.rig()).is_some());
        let is_near =
            (state.position().x - wanted.0).abs() + (buffered - wanted.1).abs() as f32 <= 1e-4;
        assert!(is_near && events == wanted.2, "{at}: {}, {buffered}, {events}", state.position());
    };
    check(&session, 0..61, 0.0, (0.75, 0.25, 0));
    check(&session, 61..91, 0.107, (0.857, 0.643, 0));
    // Starved, it holds the last frame, and goes on from there.
    check(&session, 0..0, 5.0, (1.5, 0.0, 0));
    check(&session, 91..121, 5.1, (1.6, 0.4, 0));
    // Far behind, it jumps, and loses no event.
    check(&session, 121..361, 5.2, (5.75, 0.25, 1));
    let rewritten = Session::steady(400, |tick, rig| vec![walker(tick + 60, rig)]);
    check(&rewritten, 330..361, 5.21, (6.76, 0.24, 0));
}

#[test]
fn a_rig_is_fetched_once_and_only_if_it_is_shared() {
    let home = tempfile::tempdir().unwrap();
    let model = include_bytes!("../../../assets/rigs/mannequin.glb");
    let (path, cache) = (write(home.path(), "secret/hero.glb", model), home.path().join("cache"));
    let mut rigs = Rigs::new();
    let rig = rigs.add(Rig::load(path).unwrap());
    let frame = Frame::from_iter([CharacterState::new(1, rig)]);

    // How many times it fetches, and whether it ends up with the rig.
    let run = |share_rigs| {
        let mut publisher = listen(|options| options.share_rigs = share_rigs);
        let (relay, mut options) = (Relay::to(&publisher, u64::MAX), WatcherOptions::default());
        options.cache = Some(cache.clone());
        let watcher = Watcher::connect(&relay.url, options).unwrap();
        publisher.publish(&rigs, &frame).unwrap();
        until(|| watcher.status().received_frames == 1);
        publisher.finish().unwrap();
        let (recording, _) = save(watcher);
        let [declared] = recording.rigs() else { panic!("{recording:?}") };
        assert_eq!(declared.path(), Some("hero.glb".as_ref()));
        assert_eq!(declared.hash(), Some(rigs[rig].hash()));
        (relay.connections.load(Ordering::Relaxed) - 1, declared.is_embedded())
    };
    assert_eq!([false, true, true].map(run), [(0, false), (1, true), (0, true)]);
    let kept = fs::read_dir(&cache).unwrap().next().unwrap().unwrap().path();
    fs::write(kept, "spoilt").unwrap();
    assert_eq!([true, true].map(run), [(1, true), (0, true)]);
}

#[test]
fn a_watcher_follows_a_rig_that_is_made_in_code_and_replaced() {
    let mut publisher = listen(|_| {});
    let (mut watcher, zero) = (watch(&url(&publisher)), Instant::now());
    let (mut rigs, mut seen, mut frame) = (Rigs::new(), Rigs::new(), Frame::new());
    let id = rigs.add(export(["left", "right"], &[]));
    for (step, rig) in (1..).zip(reloads()) {
        rigs.replace(id, rig);
        (0..30).for_each(|_| publisher.publish(&rigs, &walking(&rigs, id)).unwrap());
        until(|| watcher.status().received_frames == 30 * step);
        watcher.play(zero + Duration::from_secs(step), &mut seen, &mut frame).unwrap().unwrap();
        assert_eq!(playing(&seen, &frame), (rigs[id].hash(), "walk"));
    }
    assert_eq!(watcher.warnings(), []);
}

#[test]
fn a_late_watcher_loads_only_the_rigs_in_use() {
    let (mut publisher, mut rigs) = (listen(|_| {}), Rigs::new());
    let mut early = watch(&url(&publisher));
    let id = rigs.add(export(["left", "right"], &[]));
    for version in 0..50 {
        rigs.replace(id, export(["left", "right"], &["walk", &version.to_string()]));
        publisher.publish(&rigs, &walking(&rigs, id)).unwrap();
    }
    (0..200).for_each(|_| publisher.publish(&rigs, &walking(&rigs, id)).unwrap());
    until(|| early.status().received_frames == 250);
    let mut late = watch(&url(&publisher));
    until(|| late.status().received_frames > 0);
    for watcher in [&mut early, &mut late] {
        let (mut seen, mut frame) = (Rigs::new(), Frame::new());
        watcher.play(Instant::now(), &mut seen, &mut frame).unwrap().unwrap();
        assert_eq!((playing(&seen, &frame).0, seen.iter().count()), (rigs[id].hash(), 1));
    }
}

#[test]
fn an_oversize_frame_is_refused_at_once_and_publishing_goes_on() {
    let (session, mut publisher) = (stroll(60), listen(|_| {}));
    let (watcher, rig) = (watch(&url(&publisher)), session.frames[0].0.characters()[0].rig());
    publish(&mut publisher, &session, 0..30);
    crate::limits::assert_refuses_oversize(rig, |frame| publisher.publish(&session.rigs, frame));
    publish(&mut publisher, &session, 30..60);
    publisher.finish().unwrap();
    assert_saves(watcher, &session, Tolerance::EXACT);
}

#[test]
fn a_rig_too_many_is_left_out_and_publishing_goes_on() {
    let mut publisher = listen(|options| options.share_rigs = false);
    let watcher = watch(&url(&publisher));
    for (rigs, frame) in crate::limits::with_too_many_rigs() {
        publisher.publish(&rigs, &frame).unwrap();
    }
    // So that none of it has to fit into the publisher's last five seconds.
    until(|| watcher.status().received_frames == 256);
    publisher.finish().unwrap();
    crate::limits::assert_lacks_only_the_last_rigs(save(watcher).0);
}

#[test]
fn a_rig_that_is_not_shared_leaves_its_folder_only_if_allowed() {
    let (home, mut loading) = (tempfile::tempdir().unwrap(), throng::LoadOptions::default());
    let model = include_bytes!("../../../assets/rigs/mannequin.glb");
    crate::session::write(home.path(), "body.glb", model);
    let path = crate::session::write(home.path(), "rigs/hero.toml", "model = '../body.glb'");
    (loading.allow_outside_folder, loading.levels_of_detail) = (true, false);
    let mut rigs = Rigs::new();
    let hero = rigs.add(throng::RigBuilder::load(path, &loading).unwrap().build().unwrap());
    let mut publisher = listen(|options| options.share_rigs = false);
    publisher.publish(&rigs, &Frame::from_iter([walker(0, hero)])).unwrap();

    for is_allowed in [false, true] {
        let mut options = WatcherOptions::default();
        options.rig_folders = vec![home.path().join("rigs")];
        options.allow_outside_folder = is_allowed;
        let mut watcher = Watcher::connect(&url(&publisher), options).unwrap();
        let (mut rigs, mut frame) = (Rigs::new(), Frame::new());
        until(|| watcher.play(Instant::now(), &mut rigs, &mut frame).unwrap().is_some());
        assert_eq!(rigs.get(frame.characters()[0].rig()).is_some(), is_allowed);
    }
}
