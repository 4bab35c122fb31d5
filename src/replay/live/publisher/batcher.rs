//! From frames to the stream's messages.

use std::sync::Arc;

use super::feed::{EncodedBatch, Feed};
use super::viewer::CookedRig;
use crate::animation::Frame;
use crate::replay::bytes::Parsed;
use crate::replay::codec::{Encoder, FrameSize};
use crate::replay::declaration::{RigTally, put_files};
use crate::replay::file::is_long_chunk;
use crate::replay::live::Monitor;
use crate::replay::live::protocol::{Message, RIG_FILES_BYTES, cooked_rig_name, order};
use crate::replay::recorder::Destination;
use crate::replay::{Moment, Precision, RigDeclaration, Sink};

/// Longer batches are smaller, and later.
const BATCH_SECONDS: f64 = 0.07;

pub(super) struct Batcher {
    feed: Arc<Monitor<Feed>>,
    encoder: Encoder,
    rigs: RigTally,
    /// The next frame's.
    sequence: u64,
    last: Option<(f64, u64)>,
    /// Where the open batch began, and the latest snapshot.
    batch: Option<Start>,
    snapshot: Option<Start>,
}

#[derive(Clone, Copy)]
struct Start {
    sequence: u64,
    time: f64,
}

impl Batcher {
    pub fn new(feed: Arc<Monitor<Feed>>, precision: Precision) -> Self {
        let (encoder, rigs) = (Encoder::new(precision), RigTally::default());
        Self { feed, encoder, rigs, sequence: 0, last: None, batch: None, snapshot: None }
    }

    fn send_batch(&mut self) -> Parsed<()> {
        let Some(Start { sequence, .. }) = self.batch.take() else { return Ok(()) };
        let (mut block, needs_version_2) = (Vec::new(), self.encoder.needs_version_2());
        self.encoder.close_block(&mut block)?;
        let is_snapshot = self.snapshot.is_some_and(|start| start.sequence == sequence);
        let message = Message::Batch { is_snapshot, sequence, needs_version_2, block: &block };
        let batch =
            EncodedBatch { frames: sequence..self.sequence, message: message.to_bytes()?.into() };
        self.feed.change(|feed| feed.push(batch, is_snapshot));
        Ok(())
    }
}

impl Sink for Batcher {
    fn declare(&mut self, rig: &RigDeclaration) -> Parsed<()> {
        let (mut rig, mut bundle) = (rig.clone(), Vec::new());
        put_files(&rig.files, &mut bundle)?;
        if bundle.len() > RIG_FILES_BYTES {
            let name = &rig.name;
            log::warn!("cannot share rig {name:?}: its files are over {RIG_FILES_BYTES} bytes");
            (rig.files, bundle) = Default::default();
        }
        let files = (!rig.files.is_empty()).then(|| blake3::hash(&bundle));
        // The folders of this machine are nobody else's business.
        let path = rig.path().and_then(|path| path.file_name()).map(Into::into);
        let bare = RigDeclaration { path, files: Default::default(), ..rig.clone() };
        let message =
            Message::Rig { index: self.rigs.count, files, rig: bare.clone() }.to_bytes()?;
        // As a watcher will count it.
        self.rigs = self.rigs.with(&rig, message.len() + bundle.len())?;
        self.feed.change(|feed| {
            let shared = files.map(|digest| feed.share(digest, bundle));
            if let Some(name) = bare.hash.map(cooked_rig_name) {
                let cooked = || CookedRig::new(bare, shared).into();
                feed.cooked_rigs.entry(name).or_insert_with(cooked);
            }
            feed.rigs.push(message.into());
        });
        Ok(())
    }

    fn push(&mut self, frame: &Frame, moment: &Moment) -> Parsed<()> {
        let has_room = self.encoder.has_room_for(FrameSize::of(frame)?);
        let now = Start { sequence: self.sequence, time: moment.time };
        let is_rollback = self.last.replace(order(moment)) >= Some(order(moment));
        let is_due = self.snapshot.is_none_or(|start| {
            is_long_chunk((now.sequence - start.sequence) as usize, now.time - start.time)
        });
        if is_rollback || is_due || !has_room {
            self.send_batch()?;
            self.encoder.restart();
            self.snapshot = Some(now);
        }
        self.encoder.push(frame, moment)?;
        self.sequence += 1;
        let start = *self.batch.get_or_insert(now);
        if now.time - start.time >= BATCH_SECONDS || self.encoder.is_full() {
            self.send_batch()?;
        }
        Ok(())
    }

    fn finish(&mut self) -> Parsed<()> {
        self.send_batch()?;
        self.feed.change(|feed| feed.has_ended = true);
        Ok(())
    }
}

impl Destination for Batcher {
    fn idle(&mut self) -> Parsed<()> {
        self.send_batch()
    }
}
