//! The receiving side of a stream.

mod client;
#[cfg(any(test, fuzzing))]
pub(super) mod fuzz;
mod receiver;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use self::client::Client;
use self::receiver::Receiver;
use super::playback::{Connection, Inbox, Status, StreamPlayer};
use super::protocol::Hello;
use super::{Monitor, hidden};
use crate::animation::Frame;
use crate::replay::bytes::Parsed;
use crate::replay::file::{ChunkWriter, FileWriter};
use crate::replay::header::Header;
use crate::replay::{Converted, Moment, ReplayError, ReplayFault, RigSearch, Sink};
use crate::rig::{Rigs, Warning};

/// How to watch. `Debug` does not show the token.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct WatcherOptions {
    /// The publisher's token, if it has one.
    pub token: Option<String>,
    /// A folder that keeps fetched rigs for the next time. By default there is none.
    pub cache: Option<PathBuf>,
    /// Where to look for rigs that the publisher does not share.
    pub rig_folders: Vec<PathBuf>,
    /// Whether a rig may refer to files [outside its folder](crate::LoadOptions::allow_outside_folder).
    pub allow_outside_folder: bool,
    /// How far playback stays behind the newest frame, and no less than two frames. Default 250 ms.
    pub delay: Duration,
    /// How long it tries to reconnect. Default 5 seconds.
    pub patience: Duration,
}

impl Default for WatcherOptions {
    fn default() -> Self {
        Self {
            token: None,
            cache: None,
            rig_folders: Vec::new(),
            allow_outside_folder: false,
            delay: StreamPlayer::DELAY,
            patience: Duration::from_secs(5),
        }
    }
}

impl std::fmt::Debug for WatcherOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WatcherOptions")
            .field("token", &hidden(&self.token))
            .field("cache", &self.cache)
            .field("rig_folders", &self.rig_folders)
            .field("allow_outside_folder", &self.allow_outside_folder)
            .field("delay", &self.delay)
            .field("patience", &self.patience)
            .finish()
    }
}

/// Receives a [`Publisher`](super::Publisher)'s frames on a thread of its own, to play or to save.
pub struct Watcher {
    inbox: Arc<Monitor<Inbox>>,
    url: String,
    header: Header,
    player: StreamPlayer,
    first_played: Option<Instant>,
}

impl Watcher {
    /// Connects to an address such as `ws://127.0.0.1:7878`.
    pub fn connect(url: &str, options: WatcherOptions) -> Result<Self, ReplayError> {
        let client = Client::new(url, &options)?;
        let url = client.url.clone();
        let (socket, hello) = client.join(None).map_err(|fault| fault.at(&url))?;
        let (stream, patience) = (hello.stream, options.patience);
        let watcher = Self::new(url, hello, options);
        let receiver = Receiver::new(client, watcher.inbox.clone(), stream, patience);
        thread::Builder::new().name("throng watcher".into()).spawn(move || receiver.run(socket))?;
        Ok(watcher)
    }

    /// With an empty inbox, which nobody fills yet.
    fn new(url: String, hello: Hello, options: WatcherOptions) -> Self {
        let mut search = RigSearch { folders: options.rig_folders, ..RigSearch::default() };
        search.options.allow_outside_folder = options.allow_outside_folder;
        let player = StreamPlayer::new(&hello, options.delay, search);
        Self { inbox: player.inbox.clone(), url, header: hello.header, player, first_played: None }
    }

    /// Its address, without any token.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// What the game says about the stream.
    pub fn metadata(&self) -> &BTreeMap<String, String> {
        &self.header.metadata
    }

    /// What has been wrong with the rigs that it has played. The list only grows.
    pub fn warnings(&self) -> &[Warning] {
        self.player.warnings()
    }

    /// How it is going.
    pub fn status(&self) -> Status {
        self.player.status()
    }

    /// Fills `frame` with what a spectator should see at `now`. It never waits for the network: if
    /// frames are late it holds the last, and before the first it returns `None`.
    ///
    /// It adds to `rigs` those that the frame needs, loading ahead on other threads, and takes them
    /// out again as [`Recording::release_rigs`](crate::replay::Recording::release_rigs) does.
    ///
    /// The moment has the events of all frames since the last call. A stream that was lost gives
    /// an error, once, when its frames have been played.
    pub fn play(
        &mut self,
        now: Instant,
        rigs: &mut Rigs,
        frame: &mut Frame,
    ) -> Result<Option<Moment>, ReplayError> {
        let seconds = (now - *self.first_played.get_or_insert(now)).as_secs_f64();
        self.player.play(seconds, rigs, frame).map_err(|fault| fault.at(&self.url))
    }

    /// Writes the stream as a `.throng` recording with its rigs embedded, until the game ends or
    /// there are `max_frames`. It holds each frame back until no rollback can rewrite it.
    ///
    /// If the publisher goes away, what has come is saved, with a warning. If it sends nonsense,
    /// the frames before that are saved too, and this fails.
    pub fn save(
        self,
        out: impl Write,
        max_frames: Option<usize>,
    ) -> Result<Converted, ReplayError> {
        let mut writer =
            ChunkWriter::new(FileWriter::new(out, &self.header)?, self.header.precision);
        let (mut saved, mut frame) = (Converted::default(), Frame::new());
        let (mut declared, mut last_time, mut dropped) = (0, f64::MIN, 0);
        let mut ending = Ok(());
        while Some(saved.frames) != max_frames {
            let next = self.next_final(&mut frame, last_time);
            let Ok(Some(moment)) = next else {
                ending = next.map(drop);
                break;
            };
            let rigs = self.inbox.lock().rigs[declared..].to_vec();
            rigs.iter().try_for_each(|rig| writer.declare(rig))?;
            writer.push(&frame, &moment)?;
            (declared, last_time) = (declared + rigs.len(), moment.time);
            dropped += u64::from(moment.dropped);
            saved.frames += 1;
        }
        writer.finish()?;

        if dropped > 0 {
            let message = format!("{dropped} frames were dropped");
            saved.warnings.push(Warning::new("frames-dropped", &self.url, message));
        }
        match ending {
            Err(why @ (ReplayFault::Io(_) | ReplayFault::Refused { .. })) if saved.frames > 0 => {
                let message = format!("the stream was lost before its end: {why}");
                saved.warnings.push(Warning::new("stream-lost", &self.url, message));
            }
            ending => ending.map_err(|fault| fault.at(&self.url))?,
        }
        Ok(saved)
    }

    /// Waits for a frame that will not be rewritten, or that there is no room to hold back.
    fn next_final(&self, frame: &mut Frame, last_time: f64) -> Parsed<Option<Moment>> {
        let mut inbox = self.inbox.wait(Duration::MAX, |inbox| {
            inbox.buffer.is_next_final() || inbox.buffer.is_full() || inbox.is_over()
        });
        self.inbox.changed.notify_all();
        match inbox.buffer.pop(frame)? {
            Some(moment) => moment.check(last_time).map(|()| Some(moment)),
            None => inbox.failure.take().map_or(Ok(None), Err),
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.inbox.change(|inbox| inbox.connection = Connection::Lost);
    }
}

impl std::fmt::Debug for Watcher {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Watcher").field("url", &self.url).finish_non_exhaustive()
    }
}
