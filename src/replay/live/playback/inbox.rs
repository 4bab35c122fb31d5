//! From a publisher's messages to rigs and frames in hand. It knows nothing of sockets.

use std::io;
use std::sync::Arc;

use blake3::Hash;

use super::Connection;
use super::buffer::{DecodedBatch, JitterBuffer};
use crate::replay::bytes::{Cursor, Parsed};
use crate::replay::declaration::{RigTally, parse_files};
use crate::replay::live::Monitor;
use crate::replay::live::protocol::Message;
use crate::replay::{ReplayFault, RigDeclaration};

/// What has come so far.
pub(in crate::replay::live) struct Inbox {
    pub buffer: JitterBuffer,
    pub rigs: Vec<RigDeclaration>,
    /// A watcher that goes away sets it to `Lost`, which ends the thread.
    pub connection: Connection,
    /// Why it was lost, until that has been told.
    pub failure: Option<ReplayFault>,
}

impl Inbox {
    pub fn is_over(&self) -> bool {
        matches!(self.connection, Connection::Ended | Connection::Lost)
    }

    /// Once it is over, it stays so.
    pub fn set(&mut self, connection: Connection) {
        if !self.is_over() {
            self.connection = connection;
        }
    }
}

/// What a message brought.
pub(in crate::replay::live) enum Arrival {
    Frames,
    End,
    Other,
}

/// Checks the messages that follow a greeting, and fills an inbox from them.
pub(in crate::replay::live) struct Intake {
    pub inbox: Arc<Monitor<Inbox>>,
    /// The sequence number that should come next.
    pub expected: Option<u64>,
    rigs: RigTally,
}

impl Intake {
    pub fn new(inbox: Arc<Monitor<Inbox>>) -> Self {
        Self { inbox, expected: None, rigs: RigTally::default() }
    }

    /// `fetch` gives the files of a rig, by their digest.
    pub fn take<B: AsRef<[u8]>>(
        &mut self,
        message: &[u8],
        fetch: impl FnOnce(Hash) -> Parsed<B>,
    ) -> Parsed<Arrival> {
        match Message::parse(message)? {
            // Each connection declares all rigs again.
            Some(Message::Rig { index, .. }) if index < self.rigs.count => Ok(Arrival::Other),
            Some(Message::Rig { index, .. }) if index > self.rigs.count => {
                Err(ReplayFault::invalid(format_args!("rig {} is not declared", self.rigs.count)))
            }
            Some(Message::Rig { files, rig, .. }) => {
                let bundle = files.map(fetch).transpose()?;
                self.declare(rig, bundle.as_ref().map(B::as_ref), message.len())?;
                Ok(Arrival::Other)
            }
            Some(Message::Batch { is_snapshot, sequence, block, .. }) => {
                self.add(is_snapshot, sequence, block).map(|()| Arrival::Frames)
            }
            Some(Message::End) => Ok(Arrival::End),
            Some(Message::Hello(_)) => Err(ReplayFault::invalid("it greets twice")),
            None => Ok(Arrival::Other),
        }
    }

    fn declare(
        &mut self,
        mut rig: RigDeclaration,
        bundle: Option<&[u8]>,
        mut stored: usize,
    ) -> Parsed<()> {
        if let Some(bundle) = bundle {
            rig.files = parse_files(&mut Cursor::new(bundle))?;
            stored += bundle.len();
        }
        self.rigs = self.rigs.with(&rig, stored)?;
        self.inbox.change(|inbox| inbox.rigs.push(rig));
        Ok(())
    }

    fn add(&mut self, is_snapshot: bool, sequence: u64, block: &[u8]) -> Parsed<()> {
        if !is_snapshot && self.expected != Some(sequence) {
            // A new connection brings the missing frames, or a snapshot.
            return Err(io::Error::other("frames are missing from the stream").into());
        }
        let batch = DecodedBatch::unpack(block, is_snapshot)?;
        let missed = sequence.checked_sub(self.expected.unwrap_or(sequence));
        let (missed, next) = (missed.zip(sequence.checked_add(batch.frames())))
            .ok_or_else(|| ReplayFault::invalid("its sequence numbers go back"))?;
        self.expected = Some(next);
        self.inbox.change(|inbox| inbox.buffer.push(batch, missed))
    }
}
