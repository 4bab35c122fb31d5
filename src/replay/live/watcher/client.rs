//! Reaching a publisher: for its stream, and for the files of its rigs.

use std::fs;
use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use blake3::Hash;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tungstenite::http::Uri;
use tungstenite::{Bytes, Message as Packet};

use super::WatcherOptions;
use crate::replay::ReplayFault;
use crate::replay::bytes::Parsed;
use crate::replay::live::protocol::{HEARTBEAT, Hello, MESSAGE_BYTES, Message, RIG_FILES_BYTES};
use crate::replay::live::socket::{self, Socket, TimedStream, fault};

/// A connection that is silent for this long is taken to be cut.
const SILENCE: Duration = HEARTBEAT.saturating_mul(5);

pub(super) struct Client {
    /// Without a token, so that errors can name it.
    pub url: String,
    address: String,
    query: String,
    cache: Option<PathBuf>,
}

impl Client {
    pub fn new(url: &str, options: &WatcherOptions) -> Parsed<Self> {
        let uri = url.parse::<Uri>().ok().filter(|uri| uri.scheme_str() == Some("ws"));
        let (host, uri) = (uri.as_ref().and_then(|uri| uri.host().zip(Some(uri))))
            .ok_or_else(|| ReplayFault::invalid("a stream's address must be ws://HOST:PORT"))?;
        let address = format!("{host}:{}", uri.port_u16().unwrap_or(80));
        let query = match &options.token {
            Some(token) => format!("token={}", utf8_percent_encode(token, NON_ALPHANUMERIC)),
            None => uri.query().unwrap_or("").to_owned(),
        };
        let url = format!("ws://{address}{}", uri.path().trim_end_matches('/'));
        Ok(Self { url, address, query, cache: options.cache.clone() })
    }

    /// Opens the stream at a sequence number, or at the latest snapshot.
    pub fn join(&self, from: Option<u64>) -> Parsed<(Socket, Hello)> {
        let query = from.map_or(String::new(), |n| format!("from={n}&"));
        let mut socket = self.open("", &query, MESSAGE_BYTES)?;
        let greeting = receive(&mut socket)?;
        socket.get_mut().allow_each_read(SILENCE)?;
        match Message::parse(&greeting)? {
            Some(Message::Hello(hello)) => Ok((socket, hello)),
            _ => Err(ReplayFault::invalid("the stream does not start with a greeting")),
        }
    }

    /// The bytes that have this digest, from the cache if they are there and sound.
    pub fn fetch(&self, digest: Hash) -> Parsed<Bytes> {
        let cached = self.cache.as_ref().map(|folder| (folder, folder.join(&*digest.to_hex())));
        let kept = cached.as_ref().and_then(|(_, path)| fs::read(path).ok());
        if let Some(files) = kept.filter(|files| blake3::hash(files) == digest) {
            return Ok(files.into());
        }
        let mut socket = self.open(&format!("rigs/{digest}"), "", RIG_FILES_BYTES)?;
        socket.get_mut().allow_each_read(SILENCE)?;
        let files = receive(&mut socket)?;
        _ = socket.close(None);
        if blake3::hash(&files) != digest {
            return Err(ReplayFault::invalid("a rig's files do not match their hash"));
        }
        if let Some((folder, path)) = cached
            && let Err(error) = fs::create_dir_all(folder).and_then(|()| fs::write(&path, &files))
        {
            log::warn!("cannot cache a rig at {path:?}: {error}");
        }
        Ok(files)
    }

    /// Until they are allowed more, all reads of the socket share the handshake's deadline.
    fn open(&self, path: &str, query: &str, message_bytes: usize) -> Parsed<Socket> {
        let mut stream = Err(io::ErrorKind::NotFound.into());
        for address in self.address.to_socket_addrs()? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, SILENCE));
        }
        let url = format!("{}/{path}?{query}{}", self.url, self.query);
        let (stream, config) = (TimedStream::new(stream?, SILENCE)?, socket::config(message_bytes));
        let opened = tungstenite::client::client_with_config(url, stream, config);
        Ok(opened.map_err(socket::handshake_fault)?.0)
    }
}

/// A message that must come without delay.
fn receive(socket: &mut Socket) -> Parsed<Bytes> {
    match socket.read().map_err(fault)? {
        Packet::Binary(message) => Ok(message),
        _ => Err(ReplayFault::invalid("the server is not a throng publisher")),
    }
}
