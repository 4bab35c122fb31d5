//! The recorder's thread: declares rigs, thins frames out, encodes and writes.

use std::collections::hash_map::{Entry, HashMap};
use std::io::Write;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use super::RecorderOptions;
use super::ring::ChunkRing;
use super::thinning::{Omitted, Thinner};
use crate::animation::Frame;
use crate::replay::bytes::Parsed;
use crate::replay::declaration::declared_id;
use crate::replay::embed::Embedder;
use crate::replay::file::{ChunkWriter, FileWriter};
use crate::replay::{Moment, ReplayFault, RigDeclaration, Sink};
use crate::rig::{Rig, RigHash, Rigs};

/// With no frame for this long, the game is taken to have paused.
const PAUSE: Duration = Duration::from_millis(100);

/// Where a recorder's frames go.
pub(in crate::replay) trait Destination: Sink + Send + 'static {
    /// All that it holds, as a file.
    fn snapshot(&mut self) -> Parsed<Vec<u8>> {
        Err(ReplayFault::invalid("the recorder is not in memory"))
    }

    /// No frame has come for a while.
    fn idle(&mut self) -> Parsed<()> {
        Ok(())
    }
}

impl<W: Write + Send + 'static> Destination for ChunkWriter<FileWriter<W>> {}

impl Destination for ChunkWriter<ChunkRing> {
    fn snapshot(&mut self) -> Parsed<Vec<u8>> {
        self.close_chunk()?;
        self.store.to_file()
    }
}

#[expect(clippy::large_enum_variant, reason = "nearly every message is the large one")]
pub(super) enum Message {
    Frame { rigs: Rigs, frame: Frame, moment: Moment, omitted: Omitted },
    Snapshot(Sender<Parsed<Vec<u8>>>),
    Finish(Omitted),
}

pub(super) struct Worker {
    writer: Box<dyn Destination>,
    thinner: Option<Thinner>,
    embedder: Option<Embedder>,
    /// By slot, hash and name, so that a rig which is replaced under its id is declared afresh, and
    /// one which the game loads again and again is not. `None` for one that was left out.
    numbers: HashMap<(usize, RigHash, String), Option<usize>>,
    declared: usize,
    /// The last frame written.
    last: Frame,
}

impl Worker {
    pub fn new(writer: Box<dyn Destination>, options: &RecorderOptions) -> Self {
        Self {
            writer,
            thinner: options.max_fps.map(Thinner::new),
            embedder: options.embed_rigs.then(Embedder::default),
            numbers: HashMap::new(),
            declared: 0,
            last: Frame::new(),
        }
    }

    /// Gives back a frame through `done` for each that it gets.
    pub fn run(mut self, messages: &Receiver<Message>, done: &Sender<Frame>) -> Parsed<()> {
        loop {
            match messages.recv_timeout(PAUSE) {
                Ok(Message::Frame { rigs, mut frame, mut moment, omitted }) => {
                    omitted.hand_to(&mut frame, &mut moment);
                    self.declare_rigs(&rigs, &mut frame)?;
                    self.offer(&mut frame, moment)?;
                    _ = done.send(frame);
                }
                Ok(Message::Snapshot(reply)) => {
                    self.write_held_frame()?;
                    _ = reply.send(self.writer.snapshot());
                }
                Ok(Message::Finish(omitted)) => {
                    self.write_held_frame()?;
                    // The last frame stands in for those dropped after it, to carry their events.
                    if let Some(moment) = omitted.moment {
                        self.writer.push(&self.last, &Moment { data: Vec::new(), ..moment })?;
                    }
                    break;
                }
                Err(RecvTimeoutError::Timeout) => self.writer.idle()?,
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.writer.finish()
    }

    fn offer(&mut self, frame: &mut Frame, moment: Moment) -> Parsed<()> {
        let kept = match &mut self.thinner {
            Some(thinner) => thinner.offer(frame, moment),
            None => Some(moment),
        };
        kept.map_or(Ok(()), |moment| self.write(frame, &moment))
    }

    fn write_held_frame(&mut self) -> Parsed<()> {
        let held = self.thinner.as_mut().and_then(Thinner::take_last);
        held.map_or(Ok(()), |(mut frame, moment)| self.write(&mut frame, &moment))
    }

    /// Leaves another frame in place of `frame`.
    fn write(&mut self, frame: &mut Frame, moment: &Moment) -> Parsed<()> {
        std::mem::swap(&mut self.last, frame);
        self.writer.push(&self.last, moment)
    }

    /// Exchanges the game's rig ids for the recording's.
    fn declare_rigs(&mut self, rigs: &Rigs, frame: &mut Frame) -> Parsed<()> {
        let mut by_slot = vec![None; rigs.slot_count()];
        for state in frame.characters_mut() {
            let (id, slot) = (state.rig, state.rig.slot as usize);
            let Some(rig) = rigs.get(id) else {
                state.rig = declared_id(None);
                continue;
            };
            if by_slot[slot].is_none() {
                by_slot[slot] = Some(declared_id(self.number(slot, rig)?));
            }
            state.rig = by_slot[slot].expect("it was just set");
        }
        Ok(())
    }

    /// Declares a rig if it is new. A recording without one of its rigs is better than none, so
    /// one that is over a limit gets no number.
    fn number(&mut self, slot: usize, rig: &Rig) -> Parsed<Option<usize>> {
        let entry = match self.numbers.entry((slot, rig.hash(), rig.name().to_owned())) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(entry) => entry,
        };
        let mut declaration = RigDeclaration::of(rig);
        if let Some(embedder) = &mut self.embedder
            && let Err(why) = embedder.embed(rig, &mut declaration)
        {
            log::warn!("cannot embed rig {:?}: {why}", rig.name());
        }
        let number = match self.writer.declare(&declaration) {
            Ok(()) => Some(self.declared),
            Err(why @ ReplayFault::OverLimit { .. }) => {
                log::warn!("characters of rig {:?} are recorded without it: {why}", rig.name());
                None
            }
            Err(fault) => return Err(fault),
        };
        self.declared += usize::from(number.is_some());
        Ok(*entry.insert(number))
    }
}
