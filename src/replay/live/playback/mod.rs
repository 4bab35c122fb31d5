//! From a stream's messages to the frame to show. It has no socket, thread or clock, so a browser
//! runs it too.

mod buffer;
mod inbox;
mod playout;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use self::buffer::JitterBuffer;
pub(super) use self::inbox::{Arrival, Inbox, Intake};
use self::playout::Playout;
use super::Monitor;
use super::protocol::Hello;
use crate::animation::Frame;
use crate::replay::bytes::Parsed;
use crate::replay::loader::{Catalog, Fetch, RigLoader, note_rigs};
use crate::replay::resolve::Resolver;
use crate::replay::{Moment, RigDeclaration, RigSearch};
use crate::rig::{Rigs, Warning};

/// How a watcher stands with its publisher.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Connection {
    /// It is connected.
    Live,
    /// It was cut, and will resume if it can.
    Reconnecting,
    /// The publisher has announced the end of the game.
    Ended,
    /// It has given up.
    Lost,
}

/// How a stream is going.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// Whether more is to come.
    pub connection: Connection,
    /// How many seconds of the game have come and are yet to be played.
    pub buffered: f64,
    /// How many frames have come, rewritten ones included.
    pub received_frames: u64,
    /// How many never will: the publisher dropped them, or this watcher was too slow.
    pub dropped_frames: u64,
}

/// Plays what an [`Intake`] puts into its inbox.
pub(super) struct StreamPlayer {
    pub inbox: Arc<Monitor<Inbox>>,
    pub loader: RigLoader,
    pub playout: Playout,
    catalog: StreamCatalog,
}

/// The inbox's rigs, copied so that loading one holds no lock.
#[derive(Default)]
struct StreamCatalog {
    rigs: Vec<RigDeclaration>,
    warnings: Vec<Warning>,
}

impl Catalog for StreamCatalog {
    fn declared(&self) -> &[RigDeclaration] {
        &self.rigs
    }

    fn warnings(&mut self) -> &mut Vec<Warning> {
        &mut self.warnings
    }

    fn fetch(&mut self, index: usize) -> Fetch {
        let rig = self.rigs[index].clone();
        Box::new(|| Ok(rig))
    }
}

impl StreamPlayer {
    /// How far playback stays behind the newest frame, by default.
    pub const DELAY: Duration = Duration::from_millis(250);

    pub fn new(hello: &Hello, delay: Duration, search: RigSearch) -> Self {
        let (buffer, connection) = (JitterBuffer::new(hello.max_rollback), Connection::Live);
        let inbox = Inbox { buffer, rigs: Vec::new(), connection, failure: None };
        Self {
            inbox: Arc::new(Monitor::new(inbox)),
            loader: RigLoader::new(Resolver { search, recording: None }),
            playout: Playout::new(delay.as_secs_f64().max(2.0 / hello.header.fps)),
            catalog: StreamCatalog::default(),
        }
    }

    pub fn warnings(&self) -> &[Warning] {
        &self.catalog.warnings
    }

    pub fn status(&self) -> Status {
        let Inbox { buffer, connection, .. } = &*self.inbox.lock();
        let ahead = buffer.newest.zip(self.playout.time).map(|(newest, played)| newest - played);
        Status {
            connection: *connection,
            buffered: ahead.unwrap_or(0.0).max(0.0),
            received_frames: buffer.received,
            dropped_frames: buffer.dropped,
        }
    }

    /// `now` is in seconds on any steady clock.
    pub fn play(&mut self, now: f64, rigs: &mut Rigs, frame: &mut Frame) -> Parsed<Option<Moment>> {
        let advanced = self.inbox.change(|inbox| {
            self.catalog.rigs.extend_from_slice(&inbox.rigs[self.catalog.rigs.len()..]);
            let advanced = self.playout.advance(now, &mut inbox.buffer);
            advanced.inspect_err(|_| inbox.connection = Connection::Lost)?;
            let failure = inbox.failure.take_if(|_| inbox.buffer.peek().is_none());
            failure.map_or_else(|| Ok(inbox.buffer.upcoming_rigs()), Err)
        });
        self.load_rigs(advanced?, rigs);
        Ok(self.playout.sample(rigs, &self.loader, frame))
    }

    fn load_rigs(&mut self, upcoming: Vec<usize>, rigs: &mut Rigs) {
        let mut needed = BTreeSet::new();
        self.playout.frames.iter().for_each(|frame| note_rigs(frame, &mut needed));
        for (index, why) in self.loader.load_needed(&mut self.catalog, &needed, rigs) {
            let place = format!("rig {:?}", self.catalog.rigs[index].name());
            self.catalog.warnings.push(Warning::new("rig-missing", place, why));
        }
        self.loader.prefetch(&mut self.catalog, upcoming, rigs);
        self.loader.release(rigs);
    }
}
