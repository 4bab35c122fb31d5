//! The watcher's thread: takes messages off the socket, and reconnects when that is cut.

use std::io;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use tungstenite::Message as Packet;

use super::client::Client;
use crate::replay::ReplayFault;
use crate::replay::bytes::Parsed;
use crate::replay::live::Monitor;
use crate::replay::live::playback::{Arrival, Connection, Inbox, Intake};
use crate::replay::live::socket::{Socket, fault};

const BETWEEN_TRIES: Duration = Duration::from_millis(100);

pub(super) struct Receiver {
    client: Client,
    intake: Intake,
    stream: u64,
    patience: Duration,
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
        Self { client, intake: Intake::new(inbox), stream, patience, cut_at: None }
    }

    pub fn run(mut self, socket: Socket) {
        let mut result = self.follow(socket);
        while matches!(result, Err(ReplayFault::Io(_) | ReplayFault::Refused { .. }))
            && self.cut_at.get_or_insert_with(Instant::now).elapsed() < self.patience
            && !self.intake.inbox.lock().is_over()
        {
            self.intake.inbox.change(|inbox| inbox.set(Connection::Reconnecting));
            thread::sleep(BETWEEN_TRIES);
            result = self.client.join(self.intake.expected).and_then(|(socket, hello)| {
                if hello.stream != self.stream {
                    self.patience = Duration::ZERO;
                    return Err(io::Error::other("the publisher has started again").into());
                }
                self.intake.inbox.change(|inbox| inbox.set(Connection::Live));
                self.follow(socket)
            });
        }
        self.intake.inbox.change(|inbox| {
            inbox.set(if result.is_ok() { Connection::Ended } else { Connection::Lost });
            inbox.failure = result.err();
        });
    }

    /// Until the end of the game, or of the watcher.
    fn follow(&mut self, mut socket: Socket) -> Parsed<()> {
        let has_room = |inbox: &Inbox| !inbox.buffer.is_full() || inbox.is_over();
        while !self.intake.inbox.wait(Duration::MAX, has_room).is_over() {
            match socket.read().map_err(fault)? {
                Packet::Binary(message) => {
                    match self.intake.take(&message, |digest| self.client.fetch(digest))? {
                        Arrival::Frames => self.cut_at = None,
                        Arrival::End => break,
                        Arrival::Other => {}
                    }
                }
                Packet::Text(_) => return Err(ReplayFault::invalid("a message is text")),
                Packet::Ping(_) => self.cut_at = None,
                _ => {}
            }
        }
        _ = socket.close(None);
        Ok(())
    }
}
