//! The frames that have arrived and are yet to be used, still encoded.

use std::collections::VecDeque;

use crate::animation::Frame;
use crate::replay::bytes::Parsed;
use crate::replay::codec::{Block, Decoder};
use crate::replay::error::Brief;
use crate::replay::live::protocol::order;
use crate::replay::{Moment, ReplayFault};

/// With this much in hand, a watcher stops reading, and the publisher sees it as slow.
const FULL_BYTES: usize = 256 << 20;

pub(in crate::replay::live) struct DecodedBatch {
    block: Block,
    /// Of the frames that are left. There is always one.
    moments: VecDeque<Moment>,
    /// Whether its next frame decodes alone.
    is_snapshot: bool,
    /// The rigs that characters take up in it.
    rigs: Vec<usize>,
    bytes: usize,
}

impl DecodedBatch {
    pub fn unpack(packed: &[u8], is_snapshot: bool) -> Parsed<Self> {
        let (block, moments) = Block::unpack(packed)?;
        if moments.is_empty() {
            return Err(ReplayFault::invalid("a batch has no frames"));
        }
        let events: usize = moments.iter().map(|moment| size_of_val(&*moment.events)).sum();
        let rigs = block.rigs();
        let lists = size_of_val(&*moments) + size_of_val(&*rigs);
        let bytes = size_of::<Self>() + block.bytes() + lists + events;
        Ok(Self { block, moments: moments.into(), is_snapshot, rigs, bytes })
    }

    pub fn frames(&self) -> u64 {
        self.moments.len() as u64
    }
}

#[derive(Default)]
pub(in crate::replay::live) struct JitterBuffer {
    /// The time of the frame that came last.
    pub newest: Option<f64>,
    pub received: u64,
    pub dropped: u64,
    batches: VecDeque<DecodedBatch>,
    bytes: usize,
    decoder: Decoder,
    max_rollback: f64,
    /// No rollback can reach a frame before this time.
    final_before: f64,
}

impl JitterBuffer {
    pub fn new(max_rollback: f64) -> Self {
        Self { max_rollback, final_before: f64::MIN, ..Self::default() }
    }

    /// Adds a batch that comes after `missed` frames, in place of those that it rewrites.
    pub fn push(&mut self, mut batch: DecodedBatch, mut missed: u64) -> Parsed<()> {
        let (first, final_before) = (order(&batch.moments[0]), self.final_before);
        let earliest = self.newest.filter(|_| !batch.is_snapshot).unwrap_or(final_before);
        if first.0 < earliest.max(final_before) {
            return Err(ReplayFault::invalid(format_args!(
                "time goes back too far, to {}",
                Brief(first.0)
            )));
        }
        if missed > 0 {
            // What was missed may have rewritten them.
            missed = missed.saturating_add(self.cut(|moment| moment.time >= final_before));
        } else if batch.is_snapshot {
            self.cut(|moment| order(moment) >= first);
        }
        let dropped = &mut batch.moments[0].dropped;
        *dropped = dropped.saturating_add(missed.try_into().unwrap_or(u32::MAX));

        for moment in &batch.moments {
            self.received += 1;
            self.dropped = self.dropped.saturating_add(moment.dropped.into());
            self.newest = Some(moment.time);
            self.final_before = self.final_before.max(moment.time - self.max_rollback);
        }
        self.bytes += batch.bytes;
        self.batches.push_back(batch);
        Ok(())
    }

    /// Takes frames off the end, and counts them.
    fn cut(&mut self, is_stale: impl Fn(&Moment) -> bool) -> u64 {
        let mut count = 0;
        while let Some(last) = self.batches.back_mut()
            && last.moments.pop_back_if(|moment| is_stale(moment)).is_some()
        {
            count += 1;
            let spent = self.batches.pop_back_if(|last| last.moments.is_empty());
            self.bytes -= spent.map_or(0, |batch| batch.bytes);
        }
        count
    }

    pub fn is_full(&self) -> bool {
        self.bytes >= FULL_BYTES
    }

    pub fn peek(&self) -> Option<&Moment> {
        self.batches.front()?.moments.front()
    }

    /// The rigs that its frames bring in, the soonest first.
    pub fn upcoming_rigs(&self) -> Vec<usize> {
        self.batches.iter().flat_map(|batch| &batch.rigs).copied().collect()
    }

    pub fn is_next_final(&self) -> bool {
        self.peek().is_some_and(|moment| moment.time < self.final_before)
    }

    /// Decodes the next frame, if there is one. Its rigs are declared ids.
    pub fn pop(&mut self, frame: &mut Frame) -> Parsed<Option<Moment>> {
        let Some(batch) = self.batches.front_mut() else { return Ok(None) };
        if std::mem::take(&mut batch.is_snapshot) {
            self.decoder = Decoder::default();
        }
        if let Err(fault) = self.decoder.advance(&mut batch.block) {
            self.cut(|_| true);
            return Err(fault);
        }
        self.decoder.current(frame);
        let moment = batch.moments.pop_front();
        let spent = self.batches.pop_front_if(|first| first.moments.is_empty());
        self.bytes -= spent.map_or(0, |batch| batch.bytes);
        Ok(moment)
    }

    /// Passes over the frames that one at `time` can be decoded without.
    pub fn skip_towards(&mut self, time: f64) -> impl Iterator<Item = Moment> {
        let is_start = |batch: &DecodedBatch| batch.is_snapshot && batch.moments[0].time <= time;
        let skipped = self.batches.iter().rposition(is_start).unwrap_or(0);
        self.bytes -= self.batches.range(..skipped).map(|batch| batch.bytes).sum::<usize>();
        self.batches.drain(..skipped).flat_map(|batch| batch.moments)
    }
}
