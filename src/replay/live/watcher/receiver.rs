//! The watcher's thread: takes messages off the socket, and reconnects when that is cut.

use std::io;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use blake3::Hash;
use tungstenite::Message as Packet;

use super::Connection;
use super::buffer::{DecodedBatch, JitterBuffer};
use super::client::Client;
use crate::replay::bytes::{Cursor, Parsed};
use crate::replay::declaration::parse_files;
use crate::replay::error::within;
use crate::replay::live::Monitor;
use crate::replay::live::protocol::Message;
use crate::replay::live::socket::{Socket, fault};
use crate::replay::{ReplayFault, RigDeclaration, limits};

const BETWEEN_TRIES: Duration = Duration::from_millis(100);

/// What has come so far.
pub(super) struct Inbox {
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

pub(super) struct Receiver {
    client: Client,
    inbox: Arc<Monitor<Inbox>>,
    stream: u64,
    patience: Duration,
    /// The sequence number that should come next.
    expected: Option<u64>,
    rig_weight: usize,
    /// When it was cut, if no frame or ping has come since.
    cut_at: Option<Instant>,
}

impl Receiver {
    pub fn new(
        client: Client,
        inbox: Arc<Monitor<Inbox>>,
        stream: u64,
        patience: Duration,
    ) -> Self {
        Self { client, inbox, stream, patience, expected: None, rig_weight: 0, cut_at: None }
    }

    pub fn run(mut self, socket: Socket) {
        let mut result = self.follow(socket);
        while matches!(result, Err(ReplayFault::Io(_) | ReplayFault::Refused { .. }))
            && self.cut_at.get_or_insert_with(Instant::now).elapsed() < self.patience
            && !self.inbox.lock().is_over()
        {
            self.inbox.change(|inbox| inbox.set(Connection::Reconnecting));
            thread::sleep(BETWEEN_TRIES);
            result = self.client.join(self.expected).and_then(|(socket, hello)| {
                if hello.stream != self.stream {
                    self.patience = Duration::ZERO;
                    return Err(io::Error::other("the publisher has started again").into());
                }
                self.inbox.change(|inbox| inbox.set(Connection::Live));
                self.follow(socket)
            });
        }
        self.inbox.change(|inbox| {
            inbox.set(if result.is_ok() { Connection::Ended } else { Connection::Lost });
            inbox.failure = result.err();
        });
    }

    /// Until the end of the game, or of the watcher.
    fn follow(&mut self, mut socket: Socket) -> Parsed<()> {
        let has_room = |inbox: &Inbox| !inbox.buffer.is_full() || inbox.is_over();
        while !self.inbox.wait(Duration::MAX, has_room).is_over() {
            match socket.read().map_err(fault)? {
                Packet::Binary(message) => match Message::parse(&message)? {
                    Some(Message::Rig { index, files, rig }) => {
                        self.declare(index, files, rig, message.len())?;
                    }
                    Some(Message::Batch { is_snapshot, sequence, block, .. }) => {
                        self.add(is_snapshot, sequence, block)?;
                        self.cut_at = None;
                    }
                    Some(Message::End) => break,
                    Some(Message::Hello(_)) => return Err(ReplayFault::invalid("it greets twice")),
                    None => {}
                },
                Packet::Text(_) => return Err(ReplayFault::invalid("a message is text")),
                Packet::Ping(_) => self.cut_at = None,
                _ => {}
            }
        }
        _ = socket.close(None);
        Ok(())
    }

    /// Each connection declares all rigs again.
    fn declare(
        &mut self,
        index: usize,
        files: Option<Hash>,
        mut rig: RigDeclaration,
        mut stored: usize,
    ) -> Parsed<()> {
        let known = self.inbox.lock().rigs.len();
        if index < known {
            return Ok(());
        } else if index > known {
            return Err(ReplayFault::invalid(format_args!("rig {known} is not declared")));
        }
        within("rigs", known as u64 + 1, limits::RIGS)?;
        if let Some(digest) = files {
            let bundle = self.client.fetch(digest)?;
            rig.files = parse_files(&mut Cursor::new(&bundle[..]))?;
            stored += bundle.len();
        }
        let weight = self.rig_weight as u64 + rig.weight(stored) as u64;
        self.rig_weight = within("bytes of rigs", weight, limits::BYTES)?;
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
