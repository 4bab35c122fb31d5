//! Connections that are yet to state their request. They hold no thread and nobody's place.

use std::io::Write;
use std::net::{IpAddr, SocketAddr, TcpStream};

use tungstenite::handshake::server::{Request, create_response, write_response};
use tungstenite::protocol::Role;

use super::PublisherOptions;
use super::access::{self, Route};
use super::feed::Feed;
use super::http::{self, RequestReader};
use super::viewer::Resource;
use crate::replay::ReplayFault;
use crate::replay::bytes::Parsed;
use crate::replay::live::Monitor;
use crate::replay::live::socket::{self, Socket, TimedStream, fault};

/// A request follows its connection at once, so only those that are silent stay for long.
const CAPACITY: usize = 64;
/// Room for a ping, or for a close with its reason.
const INCOMING_BYTES: usize = 128;

pub(super) struct Lobby<'a> {
    feed: &'a Monitor<Feed>,
    options: &'a PublisherOptions,
    /// The oldest first.
    waiting: Vec<Waiting>,
}

/// A connection whose request was granted. It does not block yet.
pub(super) enum Admitted<'a> {
    WebSocket(Box<Socket>, Route<'a>),
    Http(TcpStream, Box<Request>, Resource),
}

impl Admitted<'_> {
    pub fn stream(&self) -> &TcpStream {
        match self {
            Self::WebSocket(socket, _) => &socket.get_ref().stream,
            Self::Http(stream, ..) => stream,
        }
    }
}

struct Waiting {
    peer: SocketAddr,
    stream: TimedStream,
    reader: RequestReader,
}

impl<'a> Lobby<'a> {
    pub fn new(feed: &'a Monitor<Feed>, options: &'a PublisherOptions) -> Self {
        Self { feed, options, waiting: Vec::new() }
    }

    /// When it is full, another connection makes way: refusing the newcomer would let silent ones
    /// keep everybody out.
    pub fn add(&mut self, stream: TcpStream, peer: SocketAddr) -> Parsed<()> {
        let stream = TimedStream::new(stream, self.options.handshake_timeout)?;
        stream.stream.set_nonblocking(true)?;
        if self.waiting.len() == CAPACITY {
            let hosts = Vec::from_iter(self.waiting.iter().map(|each| each.peer.ip()));
            let silent = self.waiting.remove(oldest_of_the_busiest(&hosts)).peer;
            log::info!("{silent}: it made no request, and others are waiting");
        }
        self.waiting.push(Waiting { peer, stream, reader: RequestReader::default() });
        Ok(())
    }

    /// Reads each request as far as it goes without waiting.
    pub fn admit(&mut self) -> Vec<(SocketAddr, Admitted<'a>)> {
        let mut admitted = Vec::new();
        for mut each in std::mem::take(&mut self.waiting) {
            let peer = each.peer;
            let Some(request) = each.reader.poll(&mut each.stream).transpose() else {
                self.waiting.push(each);
                continue;
            };
            match request.and_then(|request| self.answer(each.stream, request)) {
                Ok(connection) => admitted.push((peer, connection)),
                Err(why) => log::info!("{peer}: {why}"),
            }
        }
        admitted
    }

    /// What it writes is short, and a new connection has room for that without blocking.
    fn answer(&self, mut stream: TimedStream, request: Request) -> Parsed<Admitted<'a>> {
        let Self { feed, options, .. } = *self;
        let upgrade = match create_response(&request) {
            Err(error)
                if !options.viewer || request.headers().contains_key("sec-websocket-key") =>
            {
                return Err(fault(error));
            }
            upgrade => upgrade.ok(),
        };
        let checked =
            access::check(&request, upgrade.is_some(), stream.stream.local_addr()?, options);
        let status = match upgrade {
            Some(upgrade) => match checked.and_then(|()| access::route(&request, options, feed)) {
                Ok(route) => {
                    let mut head = Vec::new();
                    write_response(&mut head, &upgrade).map_err(fault)?;
                    stream.write_all(&head)?;
                    let config = socket::config(INCOMING_BYTES);
                    let socket = Socket::from_raw_socket(stream, Role::Server, config);
                    return Ok(Admitted::WebSocket(socket.into(), route));
                }
                Err(status) => status,
            },
            None => match checked.and_then(|()| Resource::find(&request, feed)) {
                Ok(found) => return Ok(Admitted::Http(stream.stream, request.into(), found)),
                Err(status) => status,
            },
        };
        http::refuse(&mut stream, &request, status)?;
        Err(ReplayFault::Refused { status: status.as_u16() })
    }
}

/// The first place of the host that has the most, so that its flood displaces only itself.
fn oldest_of_the_busiest(hosts: &[IpAddr]) -> usize {
    let share = |&at: &usize| hosts.iter().filter(|&&host| host == hosts[at]).count();
    (0..hosts.len()).rev().max_by_key(share).unwrap_or(0)
}

#[test]
fn a_flood_from_one_host_displaces_no_other() {
    let hosts = |last: [u8; 4]| last.map(|last| IpAddr::from([127, 0, 0, last]));
    assert_eq!(oldest_of_the_busiest(&hosts([1, 2, 3, 2])), 1);
    assert_eq!(oldest_of_the_busiest(&hosts([1, 2, 3, 4])), 0);
}
