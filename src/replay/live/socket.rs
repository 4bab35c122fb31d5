//! A WebSocket that no peer can keep waiting for ever.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use tungstenite::handshake::{HandshakeError, HandshakeRole};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Error, WebSocket};

use crate::replay::ReplayFault;

/// A peer that takes nothing for this long is hung up on. A watcher can come back.
const STALL: Duration = Duration::from_secs(60);

pub(super) type Socket = WebSocket<TimedStream>;

/// A connection whose reads share one deadline, so that a trickle of bytes does not put it off.
pub(super) struct TimedStream {
    pub stream: TcpStream,
    deadline: Option<Instant>,
}

impl TimedStream {
    pub fn new(stream: TcpStream, time_allowed: Duration) -> io::Result<Self> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(STALL))?;
        Ok(Self { stream, deadline: Instant::now().checked_add(time_allowed) })
    }

    /// From now on, each read has its own time.
    pub fn allow_each_read(&mut self, time: Duration) -> io::Result<()> {
        self.deadline = None;
        self.stream.set_read_timeout(Some(time))
    }
}

impl Read for TimedStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(deadline) = self.deadline {
            let left = deadline.saturating_duration_since(Instant::now());
            if left.is_zero() {
                return Err(io::ErrorKind::TimedOut.into());
            }
            self.stream.set_read_timeout(Some(left))?;
        }
        self.stream.read(buffer)
    }
}

impl Write for TimedStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

/// For a socket that accepts messages of up to `bytes`.
pub(super) fn config(bytes: usize) -> Option<WebSocketConfig> {
    let config = WebSocketConfig::default().read_buffer_size(bytes.min(64 << 10));
    Some(config.max_message_size(Some(bytes)).max_frame_size(Some(bytes)))
}

pub(super) fn handshake_fault<R: HandshakeRole>(error: HandshakeError<R>) -> ReplayFault {
    match error {
        HandshakeError::Interrupted(_) => io::Error::from(io::ErrorKind::TimedOut).into(),
        HandshakeError::Failure(error) => fault(error),
    }
}

/// Whatever a new connection might cure becomes [`ReplayFault::Io`].
pub(super) fn fault(error: Error) -> ReplayFault {
    use tungstenite::error::ProtocolError::{HandshakeIncomplete, ResetWithoutClosingHandshake};
    match error {
        Error::Io(error) if error.kind() == io::ErrorKind::WouldBlock => {
            io::Error::from(io::ErrorKind::TimedOut).into()
        }
        Error::Io(error) => error.into(),
        Error::ConnectionClosed
        | Error::AlreadyClosed
        | Error::Protocol(HandshakeIncomplete | ResetWithoutClosingHandshake) => {
            io::Error::new(io::ErrorKind::UnexpectedEof, "the connection was closed").into()
        }
        Error::Http(response) => ReplayFault::Refused { status: response.status().as_u16() },
        error => ReplayFault::invalid(error),
    }
}
