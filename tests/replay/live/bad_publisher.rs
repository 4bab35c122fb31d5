//! A watcher trusts a publisher no more than a file.

use std::io::{ErrorKind, Write};
use std::net::TcpListener;
use std::thread;

use throng::glam::Vec3;
use throng::replay::{ReplayError, ReplayFault};
use throng::{Frame, JointChange, JointId, JointOverride, Rigs};
use tungstenite::Message;

use super::*;

type Script = Vec<Vec<u8>>;

/// All that a real publisher sends: the greeting, the rigs, the batches and the end.
fn overhear(session: &Session) -> Script {
    // A script has no answer to a request for a rig.
    let mut publisher = listen(|options| options.share_rigs = false);
    let (mut socket, _) = tungstenite::connect(url(&publisher)).unwrap();
    let listener = thread::spawn(move || {
        let messages = std::iter::from_fn(|| socket.read().ok()).filter(Message::is_binary);
        messages.map(|message| message.into_data().to_vec()).collect()
    });
    publish(&mut publisher, session, 0..session.frames.len());
    publisher.finish().unwrap();
    listener.join().unwrap()
}

/// Watches a server that recites a script to each connection in turn, and hangs up.
fn watch_scripts(scripts: Vec<Script>) -> Result<Watcher, ReplayError> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, mut options) = (listener.local_addr().unwrap(), WatcherOptions::default());
    // It must not call again once the port may be another test's.
    options.patience = if scripts.len() > 1 { PATIENCE } else { Duration::ZERO };
    thread::spawn(move || {
        for script in scripts {
            let mut socket = tungstenite::accept(listener.accept().unwrap().0).unwrap();
            _ = script.into_iter().all(|message| socket.send(Message::binary(message)).is_ok());
        }
    });
    Watcher::connect(&format!("ws://{address}"), options)
}

fn failure(scripts: Vec<Script>) -> String {
    watch_scripts(scripts).and_then(|w| w.save(Vec::new(), None)).unwrap_err().to_string()
}

#[test]
fn a_gap_makes_it_ask_again() {
    let session = stroll(60);
    let whole = overhear(&session);
    let (gapped, rest) = ([&whole[..4], &whole[5..]].concat(), [&whole[..2], &whole[4..]].concat());
    assert_saves(watch_scripts(vec![gapped, rest]).unwrap(), &session, Tolerance::EXACT);
}

#[test]
fn a_publisher_that_dies_or_starts_again_leaves_a_whole_recording() {
    let [mut cut, other] = [(); 2].map(|()| overhear(&stroll(60)));
    cut.pop();
    for scripts in [vec![cut.clone()], vec![cut, other]] {
        let (recording, saved) = save(watch_scripts(scripts).unwrap());
        assert_eq!((recording.frame_count(), recording.is_recovered()), (60, false));
        assert_eq!(saved.warnings[0].code, "stream-lost");
    }
}

#[test]
fn a_greeting_that_trickles_in_does_not_keep_it_waiting() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("ws://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        let socket = tungstenite::accept(listener.accept().unwrap().0).unwrap();
        let (mut stream, start) = (socket.get_ref(), Instant::now());
        _ = stream.write_all(b"\x82\x7e\xff\xff");
        while start.elapsed() < PATIENCE && stream.write_all(b"H").is_ok() {
            thread::sleep(Duration::from_millis(100));
        }
    });
    let error = Watcher::connect(&url, WatcherOptions::default()).unwrap_err();
    let timed_out = matches!(error.cause(), ReplayFault::Io(e) if e.kind() == ErrorKind::TimedOut);
    assert!(timed_out, "{error}");
}

#[test]
fn nonsense_is_named() {
    let whole = overhear(&stroll(60));
    let changed = |change: fn(&mut Script)| {
        let mut script = whole.clone();
        change(&mut script);
        script
    };
    for (script, cause) in [
        (changed(|s| s[0][7] = 3), "protocol version 3 needs a newer throng"),
        (changed(|s| _ = s.remove(0)), "does not start with a greeting"),
        (changed(|s| s[1][1] = 5), "rig 0 is not declared"),
        (changed(|s| s[4] = s[2].clone()), "sequence numbers go back"),
        (changed(|s| s[4][0] = b'X'), "not of throng's protocol"),
    ] {
        let error = failure(vec![script]);
        assert!(error.contains(cause), "{error}");
    }
    let with_files = changed(|s| _ = s[1].splice(2..3, [1; 33]));
    assert!(failure(vec![with_files, vec![vec![0]]]).contains("do not match their hash"));

    let with_more = changed(|s| s.insert(3, b"x is for later versions".to_vec()));
    assert_eq!(save(watch_scripts(vec![with_more]).unwrap()).1.frames, 60);
}

#[test]
fn only_batches_that_need_version_2_turn_an_older_watcher_away() {
    let is_version_2 = |message: &Vec<u8>| message.starts_with(b"Hthrong\x02");
    let mut session = stroll(60);
    assert!(!overhear(&session).iter().any(is_version_2));

    let [top, middle, end] = [0, 1, 2].map(JointId::new);
    let reach = JointChange::TwoBoneIk { middle, end, target: Vec3::X, pole: Vec3::Z };
    session.frames[50].0.extras_mut(0).overrides.push(JointOverride::new(top, reach));
    let script = overhear(&session);
    assert!(script[0].starts_with(b"Hthrong\x01"));
    assert_eq!(script.iter().filter(|message| is_version_2(message)).count(), 1);
    assert_saves(watch_scripts(vec![script]).unwrap(), &session, Tolerance::EXACT);
}

#[test]
fn damage_anywhere_gives_an_error_or_a_sound_recording() {
    let (whole, mut rng) = (overhear(&Session::eventful(3, 60, 10.0)), fastrand::Rng::with_seed(1));
    let mut failures = 0;
    for round in 0..300 {
        let mut script = whole.clone();
        let message = &mut script[rng.usize(..whole.len())];
        let reach = if rng.bool() { message.len().min(8) } else { message.len() };
        let at = rng.usize(..reach);
        if rng.u8(..4) == 0 {
            message.truncate(at)
        } else {
            message[at] ^= rng.u8(1..)
        }

        let Ok(mut watcher) = watch_scripts(vec![script]) else { continue };
        if round % 2 == 0 {
            let mut bytes = Vec::new();
            failures += usize::from(watcher.save(&mut bytes, None).is_err());
            read_all(&mut open(&bytes));
        } else {
            until(|| watcher.status().connection != throng::replay::live::Connection::Live);
            _ = watcher.play(Instant::now(), &mut Rigs::new(), &mut Frame::new());
        }
    }
    assert!(failures > 30, "{failures}");
}
