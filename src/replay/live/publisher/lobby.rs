//! Connections that are yet to state their request. They hold no thread and nobody's place.

use std::cell::Cell;
use std::net::{IpAddr, SocketAddr, TcpStream};
use std::rc::Rc;

use tungstenite::handshake::server::{Callback, ErrorResponse, Request, Response, ServerHandshake};
use tungstenite::handshake::{HandshakeError, MidHandshake};

use super::PublisherOptions;
use super::access::{self, Route};
use super::feed::Feed;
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
    waiting: Vec<Waiting<'a>>,
}

/// A connection whose request was granted. Its socket does not block yet.
pub(super) struct Admitted<'a> {
    pub peer: SocketAddr,
    pub socket: Socket,
    pub route: Route<'a>,
}

struct Waiting<'a> {
    peer: SocketAddr,
    handshake: MidHandshake<ServerHandshake<TimedStream, RequestCheck<'a>>>,
    route: Rc<Cell<Option<Route<'a>>>>,
}

struct RequestCheck<'a> {
    own: SocketAddr,
    feed: &'a Monitor<Feed>,
    options: &'a PublisherOptions,
    route: Rc<Cell<Option<Route<'a>>>>,
}

impl Callback for RequestCheck<'_> {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        match access::admit(request, self.own, self.options, self.feed) {
            Ok(route) => {
                self.route.set(Some(route));
                Ok(response)
            }
            Err(status) => {
                let mut refusal = ErrorResponse::new(None);
                *refusal.status_mut() = status;
                Err(refusal)
            }
        }
    }
}

impl<'a> Lobby<'a> {
    pub fn new(feed: &'a Monitor<Feed>, options: &'a PublisherOptions) -> Self {
        Self { feed, options, waiting: Vec::new() }
    }

    /// When it is full, another connection makes way: refusing the newcomer would let silent ones
    /// keep everybody out.
    pub fn add(&mut self, stream: TcpStream, peer: SocketAddr) -> Parsed<()> {
        let (own, route) = (stream.local_addr()?, Rc::new(Cell::new(None)));
        let stream = TimedStream::new(stream, self.options.handshake_timeout)?;
        stream.stream.set_nonblocking(true)?;
        if self.waiting.len() == CAPACITY {
            let hosts = Vec::from_iter(self.waiting.iter().map(|each| each.peer.ip()));
            let silent = self.waiting.remove(oldest_of_the_busiest(&hosts)).peer;
            log::info!("{silent}: it made no request, and others are waiting");
        }
        let (feed, options) = (self.feed, self.options);
        let check = RequestCheck { own, feed, options, route: route.clone() };
        let handshake = ServerHandshake::start(stream, check, socket::config(INCOMING_BYTES));
        self.waiting.push(Waiting { peer, handshake, route });
        Ok(())
    }

    /// Takes each handshake as far as it goes without waiting.
    pub fn admit(&mut self) -> Vec<Admitted<'a>> {
        let mut admitted = Vec::new();
        for Waiting { peer, handshake, route } in std::mem::take(&mut self.waiting) {
            match handshake.handshake() {
                Ok(socket) => {
                    let route = route.take().expect("the request was checked");
                    admitted.push(Admitted { peer, socket, route });
                }
                Err(HandshakeError::Interrupted(handshake)) => {
                    self.waiting.push(Waiting { peer, handshake, route });
                }
                Err(HandshakeError::Failure(error)) => log::info!("{peer}: {}", fault(error)),
            }
        }
        admitted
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
