//! The game's side of a stream: a recorder whose frames go to watchers.

mod access;
mod batcher;
mod feed;
mod http;
mod lobby;
mod server;
mod viewer;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use self::batcher::Batcher;
use self::feed::Feed;
use self::server::Server;
use super::protocol::{Hello, Message, check_seconds};
use super::{Monitor, hidden};
use crate::animation::Frame;
use crate::replay::error::Brief;
use crate::replay::{Moment, Precision, Recorder, RecorderOptions, ReplayError, ReplayFault};
use crate::rig::Rigs;

/// How to publish, and to whom. `Debug` does not show the token.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct PublisherOptions {
    /// The game's frames a second, or about that if it gives each frame a time. Default 60.
    pub fps: f64,
    /// Compact by default.
    pub precision: Precision,
    /// Whether to wait for the encoder when it is 16 frames behind, as tests and tools should. By
    /// default the frame is dropped, and the next says so. Nothing ever waits for a watcher.
    pub wait: bool,
    /// Whatever the game wants to say about it, such as its version or the level.
    pub metadata: BTreeMap<String, String>,
    /// How many seconds a rollback may go back. A watcher saves no frame until it is older.
    /// Default 1.
    pub max_rollback: f64,
    /// How many seconds a watcher may fall behind, or be away, and miss nothing. Default 5.
    pub backlog: f64,
    /// Whether watchers may fetch the files of the rigs that frames use. Default true.
    pub share_rigs: bool,
    /// What a watcher must give. It is required unless the address is loopback.
    pub token: Option<String>,
    /// The web pages that may watch, such as `https://example.com`. By default, none.
    pub allowed_origins: Vec<String>,
    /// Default 64. There may be as many connections again, to fetch rigs.
    pub max_watchers: usize,
    /// How long a new connection has to state its request. Default 5 seconds.
    pub handshake_timeout: Duration,
    /// Whether a browser that opens `http://ADDRESS/` gets the viewer. Default false.
    pub viewer: bool,
}

impl Default for PublisherOptions {
    fn default() -> Self {
        Self {
            fps: 60.0,
            precision: Precision::Compact,
            wait: false,
            metadata: BTreeMap::new(),
            max_rollback: 1.0,
            backlog: 5.0,
            share_rigs: true,
            token: None,
            allowed_origins: Vec::new(),
            max_watchers: 64,
            handshake_timeout: Duration::from_secs(5),
            viewer: false,
        }
    }
}

impl std::fmt::Debug for PublisherOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PublisherOptions")
            .field("fps", &self.fps)
            .field("precision", &self.precision)
            .field("wait", &self.wait)
            .field("metadata", &self.metadata)
            .field("max_rollback", &self.max_rollback)
            .field("backlog", &self.backlog)
            .field("share_rigs", &self.share_rigs)
            .field("token", &hidden(&self.token))
            .field("allowed_origins", &self.allowed_origins)
            .field("max_watchers", &self.max_watchers)
            .field("handshake_timeout", &self.handshake_timeout)
            .field("viewer", &self.viewer)
            .finish()
    }
}

/// Streams frames to any number of watchers, encoding them once on a thread of its own.
///
/// Dropping it ends the stream as [`finish`](Self::finish) does.
pub struct Publisher {
    /// Before the server, so that it is dropped first and the end is announced.
    recorder: Recorder,
    server: Server,
    max_rollback: f64,
    /// The greatest time so far.
    horizon: f64,
}

impl Publisher {
    /// Listens at an address such as `127.0.0.1:7878`. With port 0, the system chooses one.
    pub fn listen(
        address: impl ToSocketAddrs,
        options: PublisherOptions,
    ) -> Result<Self, ReplayError> {
        let addresses: Vec<SocketAddr> = address.to_socket_addrs()?.collect();
        if options.token.as_deref() == Some("") {
            return Err(ReplayFault::invalid("the token is empty").into());
        }
        let public = addresses.iter().find(|address| !address.ip().to_canonical().is_loopback());
        if let (Some(address), None) = (public, &options.token) {
            let why = "other machines can reach this address, so it needs a token";
            return Err(ReplayFault::invalid(why).at(address));
        }

        let recording = RecorderOptions {
            fps: options.fps,
            precision: options.precision,
            wait: options.wait,
            embed_rigs: options.share_rigs,
            metadata: options.metadata.clone(),
            ..RecorderOptions::default()
        };
        let max_rollback = check_seconds("max_rollback", options.max_rollback)?;
        let stream = RandomState::new().hash_one(());
        let hello = Message::Hello(Hello { stream, max_rollback, header: recording.header()? });
        let backlog = check_seconds("backlog", options.backlog)? * options.fps;
        let feed = Arc::new(Monitor::new(Feed::new(hello.to_bytes()?.into(), backlog as u64)));

        let place = addresses.first().map(SocketAddr::to_string).unwrap_or_default();
        let listener = TcpListener::bind(&*addresses).map_err(|e| ReplayFault::Io(e).at(place))?;
        let recorder = Recorder::start(Batcher::new(feed.clone(), options.precision), recording)?;
        let server = Server::start(listener, feed, options)?;
        Ok(Self { recorder, server, max_rollback, horizon: f64::MIN })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.server.address
    }

    /// Publishes the next frame at a steady rate. It copies the frame, and never waits for a watcher.
    ///
    /// A frame that is over one of the format's limits is refused, and publishing can go on.
    pub fn publish(&mut self, rigs: &Rigs, frame: &Frame) -> Result<(), ReplayError> {
        self.publish_with(rigs, frame, self.next_moment())
    }

    /// The moment that [`publish`](Self::publish) would give the next frame: one tick after the last.
    pub fn next_moment(&self) -> Moment {
        self.recorder.next_moment()
    }

    /// Publishes a frame with its own time, and with a camera, events or the game's bytes.
    ///
    /// After a rollback, publish the rewritten frames again. A frame replaces all that have a later
    /// time, or the same time and no earlier tick. One that goes back further than
    /// [`max_rollback`](PublisherOptions::max_rollback) is refused, and publishing can go on.
    pub fn publish_with(
        &mut self,
        rigs: &Rigs,
        frame: &Frame,
        moment: Moment,
    ) -> Result<(), ReplayError> {
        let (time, earliest) = (moment.time, self.horizon - self.max_rollback);
        if time < earliest {
            let (from, to) = (Brief(self.horizon), Brief(time));
            let why = format!("time goes back from {from} to {to}, past max_rollback");
            return Err(ReplayFault::Invalid(why).into());
        }
        self.recorder.record_from(earliest, rigs, frame, moment)?;
        self.horizon = self.horizon.max(time);
        Ok(())
    }

    /// How many are watching now.
    pub fn watcher_count(&self) -> usize {
        self.server.feed.lock().watchers
    }

    /// How many frames it has dropped because the encoder was behind.
    pub fn dropped_frames(&self) -> u64 {
        self.recorder.dropped_frames()
    }

    /// Announces the end of the game, and gives watchers up to five seconds to hear of it.
    pub fn finish(self) -> Result<(), ReplayError> {
        self.recorder.finish()
    }
}

impl std::fmt::Debug for Publisher {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Publisher").field("address", &self.address()).finish_non_exhaustive()
    }
}
