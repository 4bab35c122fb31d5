//! The stream's recent messages. All watchers share them, each at a place of its own.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use blake3::Hash;
use tungstenite::Bytes;

use super::viewer::CookedRig;

/// The backlog is cut to this, but never past the latest snapshot.
const BACKLOG_BYTES: usize = 256 << 20;

#[derive(Default)]
pub(super) struct Feed {
    pub hello: Bytes,
    /// The message that declares each rig.
    pub rigs: Vec<Bytes>,
    /// All that may be fetched.
    pub rig_files: Vec<(Hash, Bytes)>,
    /// The same rigs, as browsers ask for them.
    pub cooked_rigs: HashMap<String, Arc<CookedRig>>,
    pub watchers: usize,
    pub has_ended: bool,
    /// The publisher is going away, whether or not it could end the stream.
    pub is_closing: bool,
    batches: VecDeque<EncodedBatch>,
    bytes: usize,
    /// The sequence number of the latest snapshot.
    snapshot: u64,
    backlog_frames: u64,
}

#[derive(Clone)]
pub(super) struct EncodedBatch {
    /// Sequence numbers.
    pub frames: Range<u64>,
    pub message: Bytes,
}

impl Feed {
    pub fn new(hello: Bytes, backlog_frames: u64) -> Self {
        Self { hello, backlog_frames, ..Self::default() }
    }

    pub fn push(&mut self, batch: EncodedBatch, is_snapshot: bool) {
        if is_snapshot {
            self.snapshot = batch.frames.start;
        }
        let wanted = batch.frames.end.saturating_sub(self.backlog_frames);
        self.bytes += batch.message.len();
        self.batches.push_back(batch);
        while let Some(oldest) = self.batches.pop_front_if(|oldest| {
            let is_surplus = oldest.frames.end <= wanted || self.bytes > BACKLOG_BYTES;
            is_surplus && oldest.frames.start < self.snapshot
        }) {
            self.bytes -= oldest.message.len();
        }
    }

    /// Lets watchers fetch a rig's files, and gives the one copy that is kept of them.
    pub fn share(&mut self, digest: Hash, files: Vec<u8>) -> Bytes {
        let known = self.rig_files.iter().find(|(own, _)| *own == digest);
        let known = known.map(|(_, files)| files.clone());
        known.unwrap_or_else(|| self.rig_files.push_mut((digest, files.into())).1.clone())
    }

    /// Where a newcomer starts.
    pub fn snapshot(&self) -> u64 {
        self.snapshot
    }

    /// The batch that starts at `sequence` or, if that is gone, the latest snapshot. `None` if it
    /// is yet to come.
    pub fn batch(&self, sequence: u64) -> Option<&EncodedBatch> {
        self.batches.back().filter(|last| last.frames.end != sequence)?;
        let find = |start| self.batches.binary_search_by_key(&start, |batch| batch.frames.start);
        self.batches.get(find(sequence).or_else(|_| find(self.snapshot)).ok()?)
    }
}

#[test]
fn it_keeps_the_backlog_and_the_latest_snapshot_and_no_more() {
    for (backlog, oldest) in [(0, 960), (100, 900)] {
        let mut feed = Feed::new(Bytes::new(), backlog);
        assert!(feed.batch(0).is_none());
        for start in (0..1000).step_by(4) {
            feed.push(
                EncodedBatch { frames: start..start + 4, message: vec![0].into() },
                start % 80 == 0,
            );
        }
        assert_eq!(feed.bytes as u64, (1000 - oldest) / 4);
        let start = |sequence| feed.batch(sequence).map(|batch| batch.frames.start);
        assert_eq!([oldest, 996, 1000].map(start), [Some(oldest), Some(996), None]);
        assert_eq!([oldest - 4, 997, 5000].map(start), [Some(960); 3]);
    }
}
