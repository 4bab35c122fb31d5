//! A bad network between a watcher and its publisher.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use socket2::SockRef;
use throng::replay::live::Publisher;

#[derive(Default)]
pub struct Relay {
    pub url: String,
    pub connections: AtomicUsize,
    /// Nothing gets through to the watcher while this is locked.
    pub valve: Mutex<()>,
}

impl Relay {
    /// It cuts each connection after `bytes` from the publisher.
    pub fn to(publisher: &Publisher, bytes: u64) -> Arc<Self> {
        let (listener, target) = (TcpListener::bind("127.0.0.1:0").unwrap(), publisher.address());
        let url = format!("ws://{}", listener.local_addr().unwrap());
        let relay = Arc::new(Self { url, ..Self::default() });
        let shared = relay.clone();
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                shared.connections.fetch_add(1, Ordering::Relaxed);
                let shared = shared.clone();
                thread::spawn(move || shared.carry(&near, &TcpStream::connect(target)?, bytes));
            }
        });
        relay
    }

    fn carry(&self, mut near: &TcpStream, far: &TcpStream, bytes: u64) -> io::Result<()> {
        // Left alone, Linux grows it to 32 MiB, and a closed valve might hold nothing back.
        SockRef::from(far).set_recv_buffer_size(256 << 10)?;
        let (mut up_from, mut up_to) = (near.try_clone()?, far.try_clone()?);
        thread::spawn(move || {
            _ = io::copy(&mut up_from, &mut up_to);
            up_to.shutdown(Shutdown::Both)
        });
        let (mut down, mut buffer) = (far.take(bytes), [0; 4096]);
        while let Ok(count @ 1..) = down.read(&mut buffer) {
            drop(self.valve.lock());
            near.write_all(&buffer[..count])?;
        }
        near.shutdown(Shutdown::Both)
    }
}
