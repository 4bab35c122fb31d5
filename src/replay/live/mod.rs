//! Watching a running game's crowd from another process, over WebSocket.
//!
//! A [`Publisher`] takes a game's frames as a [`Recorder`](super::Recorder) does. A [`Watcher`]
//! plays or saves them. `docs/live.md` has the protocol.
//!
//! ```
//! use throng::replay::live::{Publisher, PublisherOptions, Watcher, WatcherOptions};
//! use throng::{CharacterState, Frame, Rig, Rigs};
//!
//! let mut rigs = Rigs::new();
//! let frame = Frame::from_iter([CharacterState::new(7, rigs.add(Rig::mannequin()))]);
//! let mut publisher = Publisher::listen("127.0.0.1:0", PublisherOptions::default())?;
//! let url = format!("ws://{}", publisher.address());
//! let watcher = Watcher::connect(&url, WatcherOptions::default())?;
//!
//! publisher.publish(&rigs, &frame)?;
//! publisher.finish()?;
//! assert_eq!(watcher.save(Vec::new(), None)?.frames, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![allow(unexpected_cfgs, reason = "cargo-fuzz sets `fuzzing`")]

#[cfg(target_arch = "wasm32")]
pub(crate) mod browser;
mod playback;
mod protocol;
#[cfg(not(target_arch = "wasm32"))]
mod publisher;
#[cfg(not(target_arch = "wasm32"))]
mod socket;
#[cfg(not(target_arch = "wasm32"))]
mod watcher;

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use playback::{Connection, Status};
#[cfg(not(target_arch = "wasm32"))]
pub use publisher::{Publisher, PublisherOptions};
#[cfg(fuzzing)]
pub use watcher::fuzz::watch_bytes;
#[cfg(not(target_arch = "wasm32"))]
pub use watcher::{Watcher, WatcherOptions};

/// What `Debug` shows for a token, since options end up in logs and bug reports.
fn hidden(token: &Option<String>) -> Option<&'static str> {
    token.as_ref().map(|_| "<hidden>")
}

/// State that threads share, and wait on.
struct Monitor<T> {
    state: Mutex<T>,
    changed: Condvar,
}

impl<T> Monitor<T> {
    fn new(state: T) -> Self {
        Self { state: Mutex::new(state), changed: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, T> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let result = change(&mut self.lock());
        self.changed.notify_all();
        result
    }

    /// Gives the state once it `is_ready`, or after `timeout` as it is.
    fn wait(&self, timeout: Duration, is_ready: impl Fn(&T) -> bool) -> MutexGuard<'_, T> {
        let woken = self.changed.wait_timeout_while(self.lock(), timeout, |state| !is_ready(state));
        woken.unwrap_or_else(PoisonError::into_inner).0
    }
}
