//! The spans of the `tracing` feature.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use crate::studio::*;

static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());

/// Notes the spans of one thread. It is set globally: other tests' threads could otherwise switch a
/// span off for good by reaching it first.
struct Listener(ThreadId);

impl Subscriber for Listener {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target() == "throng"
    }

    fn new_span(&self, span: &Attributes) -> Id {
        if thread::current().id() == self.0 {
            NAMES.lock().unwrap().insert(span.metadata().name());
        }
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn a_frame_opens_a_span_for_each_call_and_each_kind_of_work() {
    tracing::subscriber::set_global_default(Listener(thread::current().id())).unwrap();
    let mut studio = Studio::new();
    let frame = throng::Frame::from_iter([studio.add(plain_card())]);
    let skinned =
        ["SkinnedRenderer::pose_frame", "SkinnedRenderer::upload_frame", "SkinnedRenderer::draw"];
    for (poses, calls) in BOTH.into_iter().zip([&skinned[..], &["Crowd::prepare", "Crowd::draw"]]) {
        studio.shoot(poses, &frame, front());
        let expected = calls.iter().chain(&["install rig", "pose", "pack", "map", "record"]);
        assert_eq!(std::mem::take(&mut *NAMES.lock().unwrap()), expected.copied().collect());
    }
}
