//! The game's side of recording: copy the frame and go on.

mod ring;
mod thinning;
mod worker;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use self::ring::ChunkRing;
use self::thinning::Omitted;
pub(super) use self::worker::Destination;
use self::worker::{Message, Worker};
use super::bytes::Parsed;
use super::codec::FrameSize;
use super::error::Brief;
use super::file::{ChunkWriter, FileWriter};
use super::header::{Header, check_rate};
use super::{Moment, Precision, ReplayError, ReplayFault};
use crate::animation::Frame;
use crate::rig::Rigs;

/// How to record.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct RecorderOptions {
    /// The game's frames a second, or about that if it gives each frame a time. Default 60.
    pub fps: f64,
    /// Keeps no more frames a second than this; playback interpolates between them. Teleports and
    /// events in the frames left out move to the next that is kept.
    pub max_fps: Option<f64>,
    /// Compact by default.
    pub precision: Precision,
    /// Whether to wait when the queue is full, and so lose nothing, as tests and tools should. By
    /// default the frame is dropped, and the next says so.
    pub wait: bool,
    /// How many frames may be waiting for the encoder, at 128 bytes a character. Default 16.
    pub queue_frames: usize,
    /// Whether to put the rigs into the recording, for sharing: their files, or a `.rig` file of one
    /// that was made or changed in code.
    pub embed_rigs: bool,
    /// Whatever the game wants to say about it, such as its version, the level or a seed.
    pub metadata: BTreeMap<String, String>,
}

impl Default for RecorderOptions {
    fn default() -> Self {
        Self {
            fps: 60.0,
            max_fps: None,
            precision: Precision::Compact,
            wait: false,
            queue_frames: 16,
            embed_rigs: false,
            metadata: BTreeMap::new(),
        }
    }
}

impl RecorderOptions {
    pub(super) fn header(&self) -> Parsed<Header> {
        let fps = check_rate(self.fps)?.min(check_rate(self.max_fps.unwrap_or(self.fps))?);
        Header { fps, precision: self.precision, metadata: self.metadata.clone() }.checked()
    }
}

/// Records frames, encoding them on a thread of its own.
///
/// Dropping it finishes the recording, but only [`finish`](Self::finish) says whether that worked.
#[derive(Debug)]
pub struct Recorder {
    /// `None` once the worker has ended.
    link: Option<Link>,
    path: Option<PathBuf>,
    fps: f64,
    wait: bool,
    /// Copies that the worker is done with, the warmest in cache last.
    spare: Vec<Frame>,
    /// How many more copies may be made.
    unmade: usize,
    last: Option<(f64, u64)>,
    /// The time and tick from which steady frames are counted.
    anchor: (f64, u64),
    omitted: Omitted,
    dropped: u64,
    /// What ended the worker, to be told again.
    failure: Option<(io::ErrorKind, String)>,
}

#[derive(Debug)]
struct Link {
    queue: Sender<Message>,
    returns: Receiver<Frame>,
    thread: JoinHandle<Parsed<()>>,
}

impl Recorder {
    /// Records to a file, replacing any that is there.
    pub fn create(path: impl AsRef<Path>, options: RecorderOptions) -> Result<Self, ReplayError> {
        let path = path.as_ref();
        let start = || {
            // Bad options must not cost the old file.
            options.header()?;
            Self::new(File::create(path)?, options)
        };
        let mut recorder = start().map_err(|error| error.in_file(Some(path)))?;
        recorder.path = Some(path.to_owned());
        Ok(recorder)
    }

    /// Records to a writer, a whole chunk at a time. It never seeks.
    pub fn new(
        out: impl Write + Send + 'static,
        options: RecorderOptions,
    ) -> Result<Self, ReplayError> {
        let file = FileWriter::new(out, &options.header()?)?;
        Self::start(ChunkWriter::new(file, options.precision), options)
    }

    /// Keeps the last `seconds` in memory, and up to two more, for [`snapshot`](Self::snapshot).
    /// With infinity it keeps everything.
    pub fn in_memory(seconds: f64, options: RecorderOptions) -> Result<Self, ReplayError> {
        if seconds.is_nan() || seconds < 0.0 {
            let why = format_args!("cannot keep {} seconds", Brief(seconds));
            return Err(ReplayFault::invalid(why).into());
        }
        let ring = ChunkRing::new(options.header()?, seconds);
        Self::start(ChunkWriter::new(ring, options.precision), options)
    }

    pub(super) fn start(
        to: impl Destination,
        options: RecorderOptions,
    ) -> Result<Self, ReplayError> {
        let ((queue, messages), (done, returns)) = (mpsc::channel(), mpsc::channel());
        let worker = Worker::new(Box::new(to), &options);
        let builder = thread::Builder::new().name("throng recorder".into());
        let thread = builder.spawn(move || worker.run(&messages, &done))?;
        Ok(Self {
            link: Some(Link { queue, returns, thread }),
            path: None,
            fps: options.fps,
            wait: options.wait,
            spare: Vec::new(),
            unmade: options.queue_frames.max(1),
            last: None,
            anchor: (0.0, 0),
            omitted: Omitted::default(),
            dropped: 0,
            failure: None,
        })
    }

    /// Records the next frame at a steady rate.
    ///
    /// A frame that is over one of the format's limits is refused, and recording can go on as if
    /// it had not been offered. A failure to write, as on a full disk, comes back from a later
    /// call, and from all after it.
    pub fn record(&mut self, rigs: &Rigs, frame: &Frame) -> Result<(), ReplayError> {
        self.record_with(rigs, frame, self.next_moment())
    }

    /// The moment that [`record`](Self::record) would give the next frame: one tick after the last.
    pub fn next_moment(&self) -> Moment {
        let Some((last_time, last_tick)) = self.last else { return Moment::default() };
        let tick = last_tick.wrapping_add(1);
        let time = self.anchor.0 + tick.wrapping_sub(self.anchor.1) as f64 / self.fps;
        Moment::new(time.max(last_time), tick)
    }

    /// Records a frame with its own time, and with a camera, events or the game's bytes.
    ///
    /// A moment whose time goes back or is not finite is refused, like a frame over a limit.
    pub fn record_with(
        &mut self,
        rigs: &Rigs,
        frame: &Frame,
        moment: Moment,
    ) -> Result<(), ReplayError> {
        self.record_from(self.last.map_or(f64::MIN, |(time, _)| time), rigs, frame, moment)
    }

    /// Records a frame whose time may be as early as `earliest`.
    pub(super) fn record_from(
        &mut self,
        earliest: f64,
        rigs: &Rigs,
        frame: &Frame,
        moment: Moment,
    ) -> Result<(), ReplayError> {
        moment
            .check(earliest)
            .and_then(|()| FrameSize::of(frame))
            .map_err(|fault| self.locate(fault))?;
        let (steady, now) = (self.next_moment(), (moment.time, moment.tick));
        if now != (steady.time, steady.tick) {
            self.anchor = now;
        }
        self.last = Some(now);

        let Some(mut copy) = self.spare_frame()? else {
            self.omitted.add(frame, Moment { dropped: moment.dropped.saturating_add(1), ..moment });
            self.dropped += 1;
            return Ok(());
        };
        copy.clone_from(frame);
        let omitted = std::mem::take(&mut self.omitted);
        self.send(Message::Frame { rigs: rigs.clone(), frame: copy, moment, omitted })
    }

    /// How many frames it has dropped because the queue was full.
    pub fn dropped_frames(&self) -> u64 {
        self.dropped
    }

    /// What a recorder [`in_memory`](Self::in_memory) holds now, as the bytes of a file. It waits
    /// for the frames in the queue, and recording goes on.
    pub fn snapshot(&mut self) -> Result<Vec<u8>, ReplayError> {
        let (reply, answer) = mpsc::channel();
        self.send(Message::Snapshot(reply))?;
        answer.recv().map_err(|_| self.failed())?.map_err(|fault| self.locate(fault))
    }

    /// Waits for the frames in the queue, and writes the index.
    pub fn finish(mut self) -> Result<(), ReplayError> {
        self.stop()
    }

    /// `None` if the queue is full.
    fn spare_frame(&mut self) -> Result<Option<Frame>, ReplayError> {
        let Some(link) = self.link.as_ref().filter(|link| !link.thread.is_finished()) else {
            return Err(self.failed());
        };
        self.spare.extend(link.returns.try_iter());
        if self.spare.is_empty() && self.unmade > 0 {
            self.unmade -= 1;
            return Ok(Some(Frame::new()));
        }
        if self.spare.is_empty() && self.wait {
            return link.returns.recv().map(Some).map_err(|_| self.failed());
        }
        Ok(self.spare.pop())
    }

    fn send(&mut self, message: Message) -> Result<(), ReplayError> {
        let sent = self.link.as_ref().is_some_and(|link| link.queue.send(message).is_ok());
        if sent { Ok(()) } else { Err(self.failed()) }
    }

    fn failed(&mut self) -> ReplayError {
        self.stop().expect_err("the worker ends early only by failing")
    }

    fn stop(&mut self) -> Result<(), ReplayError> {
        let Some(Link { queue, thread, .. }) = self.link.take() else {
            let Some((kind, message)) = self.failure.clone() else { return Ok(()) };
            return Err(self.locate(io::Error::new(kind, message).into()));
        };
        // If the worker has gone, joining it says why.
        _ = queue.send(Message::Finish(std::mem::take(&mut self.omitted)));
        let ended =
            thread.join().unwrap_or_else(|_| Err(io::Error::other("the writer panicked").into()));
        ended.map_err(|fault| {
            let kind = if let ReplayFault::Io(error) = &fault {
                error.kind()
            } else {
                io::ErrorKind::Other
            };
            self.failure = Some((kind, fault.to_string()));
            self.locate(fault)
        })
    }

    fn locate(&self, fault: ReplayFault) -> ReplayError {
        ReplayError::from(fault).in_file(self.path.as_deref())
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if self.link.is_some() {
            self.stop().unwrap_or_else(|error| log::error!("cannot finish a recording: {error}"));
        }
    }
}
