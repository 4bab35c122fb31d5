//! A thread that accepts connections, and one for each that is let in.

use std::io;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread::{self, JoinHandle, ScopedJoinHandle};
use std::time::{Duration, Instant};

use tungstenite::protocol::CloseFrame;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::{Bytes, Error, Message as Packet};

use super::PublisherOptions;
use super::access::{Route, WatcherSlot};
use super::feed::Feed;
use super::lobby::{Admitted, Lobby};
use crate::replay::ReplayFault;
use crate::replay::bytes::Parsed;
use crate::replay::live::Monitor;
use crate::replay::live::protocol::{HEARTBEAT, Message};
use crate::replay::live::socket::{Socket, fault};

/// The standard library cannot interrupt a wait for connections, so it looks this often.
const POLL: Duration = Duration::from_millis(20);
/// How long watchers have to take the end of the stream.
const FAREWELL: Duration = Duration::from_secs(5);

pub(super) struct Server {
    pub address: SocketAddr,
    pub feed: Arc<Monitor<Feed>>,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    pub fn start(
        listener: TcpListener,
        feed: Arc<Monitor<Feed>>,
        options: PublisherOptions,
    ) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        let (address, shared) = (listener.local_addr()?, feed.clone());
        let builder = thread::Builder::new().name("throng server".into());
        let thread = builder.spawn(move || accept(&listener, &shared, &options))?;
        Ok(Self { address, feed, thread: Some(thread) })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.feed.change(|feed| feed.is_closing = true);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn accept(listener: &TcpListener, feed: &Monitor<Feed>, options: &PublisherOptions) {
    thread::scope(|scope| {
        let mut open: Vec<(TcpStream, ScopedJoinHandle<'_, ()>)> = Vec::new();
        let (mut lobby, mut closing_since) = (Lobby::new(feed, options), None);
        loop {
            open.retain(|(_, thread)| !thread.is_finished());
            if feed.lock().is_closing {
                let since = closing_since.get_or_insert_with(Instant::now);
                if open.is_empty() || since.elapsed() > FAREWELL {
                    break;
                }
            }
            match listener.accept() {
                Ok((stream, peer)) => {
                    lobby.add(stream, peer).unwrap_or_else(|why| log::info!("{peer}: {why}"));
                }
                Err(_) => thread::sleep(POLL),
            }
            for (peer, admitted) in lobby.admit() {
                // Watchers have their own count, so fetches cannot take their places.
                let has_place = matches!(admitted, Admitted::WebSocket(_, Route::Stream { .. }))
                    || open.len() / 2 < options.max_watchers;
                if has_place && let Ok(handle) = admitted.stream().try_clone() {
                    let run = move || {
                        serve(admitted).unwrap_or_else(|why| log::info!("{peer}: {why}"));
                    };
                    let builder = thread::Builder::new().name("throng connection".into());
                    open.extend(builder.spawn_scoped(scope, run).map(|thread| (handle, thread)));
                }
            }
        }
        open.iter().for_each(|(stream, _)| _ = stream.shutdown(Shutdown::Both));
    });
}

fn serve(admitted: Admitted<'_>) -> Parsed<()> {
    admitted.stream().set_nonblocking(false)?;
    match admitted {
        Admitted::WebSocket(socket, route) => serve_socket(*socket, route),
        Admitted::Http(mut stream, request, resource) => resource.send(&mut stream, &request),
    }
}

fn serve_socket(mut socket: Socket, route: Route<'_>) -> Parsed<()> {
    socket.get_mut().allow_each_read(FAREWELL)?;

    let (served, lingers) = match route {
        Route::Stream { slot, from, lingers } => {
            let served = stream_to(&mut socket, &slot, from);
            let has_ended = served.is_ok() && slot.0.lock().has_ended;
            (served, lingers && has_ended)
        }
        Route::RigFiles(files) => (send(&mut socket, files), false),
    };
    if !lingers && !matches!(served, Err(ReplayFault::Io(_))) {
        let code = if served.is_ok() { CloseCode::Normal } else { CloseCode::Protocol };
        _ = socket.close(Some(CloseFrame { code, reason: "".into() }));
    }
    // Hanging up before the answer could reset the connection, and lose what is on its way.
    let since = Instant::now();
    while served.is_ok() && since.elapsed() < FAREWELL && socket.read().is_ok() {}
    served
}

fn stream_to(
    socket: &mut Socket,
    WatcherSlot(shared): &WatcherSlot<'_>,
    mut sequence: u64,
) -> Parsed<()> {
    let hello = shared.lock().hello.clone();
    send(socket, hello)?;
    let mut rigs_sent = 0;
    loop {
        expect_silence(socket)?;
        let feed = shared.wait(HEARTBEAT, |feed| feed.batch(sequence).is_some() || feed.is_closing);
        let (rigs, batch) = (feed.rigs[rigs_sent..].to_vec(), feed.batch(sequence).cloned());
        let (is_closing, has_ended) = (feed.is_closing, feed.has_ended);
        drop(feed);

        rigs_sent += rigs.len();
        rigs.into_iter().try_for_each(|rig| send(socket, rig))?;
        match batch {
            Some(batch) => {
                sequence = batch.frames.end;
                send(socket, batch.message)?;
            }
            None if has_ended => return send(socket, Message::End.to_bytes()?.into()),
            None if is_closing => return Ok(()),
            None => socket.send(Packet::Ping(Bytes::new())).map_err(fault)?,
        }
    }
}

fn send(socket: &mut Socket, message: Bytes) -> Parsed<()> {
    socket.send(Packet::Binary(message)).map_err(fault)
}

/// Answers a ping or a close that has come. A watcher has nothing else to say.
fn expect_silence(socket: &mut Socket) -> Parsed<()> {
    /// A flood of pings must not keep the thread busy.
    const AT_A_TIME: usize = 8;
    socket.get_ref().stream.set_nonblocking(true)?;
    for _ in 0..AT_A_TIME {
        match socket.read() {
            Ok(Packet::Ping(_) | Packet::Pong(_) | Packet::Close(_)) => {}
            Ok(_) => return Err(ReplayFault::invalid("a watcher may send no messages")),
            Err(Error::Io(error)) if error.kind() == io::ErrorKind::WouldBlock => break,
            Err(error) => return Err(fault(error)),
        }
    }
    Ok(socket.get_ref().stream.set_nonblocking(false)?)
}
