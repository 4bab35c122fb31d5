//! The live stream, over loopback.

mod bad_publisher;
mod bad_watcher;
mod delivery;
mod http;
mod relay;

use std::ops::Range;
use std::time::{Duration, Instant};

use throng::replay::live::{Publisher, PublisherOptions, Watcher, WatcherOptions};
use throng::replay::{Converted, Precision, Recording, Tolerance, diff};

use crate::session::{Session, open, read_all, walker};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

fn listen(change: impl FnOnce(&mut PublisherOptions)) -> Publisher {
    let mut options = PublisherOptions::default();
    (options.wait, options.precision) = (true, Precision::Lossless);
    change(&mut options);
    Publisher::listen("127.0.0.1:0", options).unwrap()
}

fn url(publisher: &Publisher) -> String {
    format!("ws://{}", publisher.address())
}

fn watch(url: &str) -> Watcher {
    let mut options = WatcherOptions::default();
    options.patience = PATIENCE;
    Watcher::connect(url, options).unwrap()
}

fn stroll(frames: u32) -> Session {
    Session::steady(frames, |tick, rig| vec![walker(tick, rig)])
}

fn publish(publisher: &mut Publisher, session: &Session, frames: Range<usize>) {
    for (frame, moment) in &session.frames[frames] {
        publisher.publish_with(&session.rigs, frame, moment.clone()).unwrap();
    }
}

fn save(watcher: Watcher) -> (Recording, Converted) {
    let mut bytes = Vec::new();
    let saved = watcher.save(&mut bytes, None).unwrap();
    (open(&bytes), saved)
}

fn ticks(recording: &mut Recording) -> Vec<u64> {
    read_all(recording).into_iter().map(|(_, moment)| moment.tick).collect()
}

#[track_caller]
fn assert_saves(watcher: Watcher, session: &Session, tolerance: Tolerance) {
    let mut source = open(&session.bytes(Precision::Lossless));
    assert_eq!(diff(&mut source, &mut save(watcher).0, tolerance).unwrap().first, None);
}

#[track_caller]
fn until(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting");
        std::thread::sleep(Duration::from_millis(5));
    }
}
