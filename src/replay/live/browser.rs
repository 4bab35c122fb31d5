//! A watcher whose socket and clock are a web page's.

use std::collections::BTreeMap;

use super::playback::{Arrival, Connection, Intake, Status, StreamPlayer};
use super::protocol::{Hello, Message, cooked_rig_name};
use crate::animation::Frame;
use crate::replay::{Moment, ReplayFault, RigSearch};
use crate::rig::{Rigs, Warning};

/// A page that is paused or hidden plays nothing, so frames that are older than this are let go.
const KEPT_SECONDS: f64 = 10.0;

/// Plays one run of a game, over any number of connections.
pub struct Stream {
    hello: Hello,
    intake: Intake,
    player: StreamPlayer,
}

impl Stream {
    /// From the first message of a connection.
    pub fn new(greeting: &[u8]) -> Result<Self, ReplayFault> {
        let Some(Message::Hello(hello)) = Message::parse(greeting)? else {
            return Err(ReplayFault::invalid("the stream does not start with a greeting"));
        };
        let player = StreamPlayer::new(&hello, StreamPlayer::DELAY, RigSearch::default());
        Ok(Self { hello, intake: Intake::new(player.inbox.clone()), player })
    }

    /// Whether both are of one run of the game.
    pub fn is_same_run(&self, other: &Self) -> bool {
        self.hello.stream == other.hello.stream
    }

    /// The sequence number that a new connection should start from.
    pub fn resume_from(&self) -> Option<u64> {
        self.intake.expected
    }

    /// The name to fetch a rig by, if `message` declares a new one.
    pub fn rig_wanted_by(&self, message: &[u8]) -> Option<String> {
        let Ok(Some(Message::Rig { index, rig, .. })) = Message::parse(message) else {
            return None;
        };
        rig.hash.filter(|_| index == self.player.inbox.lock().rigs.len()).map(cooked_rig_name)
    }

    /// Takes a message that follows the greeting, with the rig that it wanted if that was found.
    /// After a [`ReplayFault::Io`], a new connection resumes.
    pub fn take(&mut self, message: &[u8], rig: Option<Vec<u8>>) -> Result<(), ReplayFault> {
        /// A list of no files, since a browser cannot load a rig's own.
        const NO_FILES: [u8; 1] = [0];
        let arrival = self.intake.take(message, |_| Ok(NO_FILES))?;
        let inbox = &mut *self.player.inbox.lock();
        if let Some((declared, bytes)) = inbox.rigs.last_mut().zip(rig) {
            declared.files = [(format!("{}.rig", declared.name), bytes)].into();
        }
        if let Arrival::End = arrival {
            inbox.set(Connection::Ended);
        }
        if let Some(newest) = inbox.buffer.newest {
            let kept = if inbox.buffer.is_full() { 0.0 } else { KEPT_SECONDS };
            inbox.buffer.skip_towards(newest - kept).for_each(drop);
        }
        match inbox.buffer.is_full() {
            true => Err(ReplayFault::invalid("the stream is too large for a browser")),
            false => Ok(()),
        }
    }

    /// As `Watcher::play`, with `now` in seconds.
    pub fn play(
        &mut self,
        now: f64,
        rigs: &mut Rigs,
        frame: &mut Frame,
    ) -> Result<Option<Moment>, ReplayFault> {
        self.player.play(now, rigs, frame)
    }

    /// It knows of the game's end, but nothing else of the connection.
    pub fn status(&self) -> Status {
        self.player.status()
    }

    /// What the game says about the stream.
    pub fn metadata(&self) -> &BTreeMap<String, String> {
        &self.hello.header.metadata
    }

    /// What has been wrong with its rigs. The list only grows.
    pub fn warnings(&self) -> &[Warning] {
        self.player.warnings()
    }
}
