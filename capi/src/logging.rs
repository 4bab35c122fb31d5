//! Hands the library's log to the host's callback, or to SDL.

use std::ffi::{c_char, c_void};
use std::sync::Once;

use log::{Level, LevelFilter, Metadata, Record};
use parking_lot::Mutex;
use throng::sdl3_sys::log::*;

use crate::strings::c_string;

pub struct Sink {
    pub callback: Option<unsafe extern "C" fn(*mut c_void, SDL_LogPriority, *const c_char)>,
    pub user: *mut c_void,
}

// SAFETY: the host has been told that its callback may come on any thread.
unsafe impl Send for Sink {}

pub static SINK: Mutex<Sink> = Mutex::new(Sink { callback: None, user: std::ptr::null_mut() });

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn log(&self, record: &Record) {
        let priority = match record.level() {
            Level::Error => SDL_LOG_PRIORITY_ERROR,
            Level::Warn => SDL_LOG_PRIORITY_WARN,
            _ => SDL_LOG_PRIORITY_INFO,
        };
        let (message, sink) = (c_string(&record.args().to_string()), SINK.lock());
        let (category, message) = (SDL_LOG_CATEGORY_APPLICATION.0, message.as_ptr());
        match sink.callback {
            // SAFETY: the host gave the two together, and the lock keeps them from being withdrawn.
            Some(callback) => unsafe { callback(sink.user, priority, message) },
            // SAFETY: the format takes one C string.
            None => unsafe { SDL_LogMessage(category, priority, c"throng: %s".as_ptr(), message) },
        }
    }

    fn flush(&self) {}
}

pub fn start() {
    static START: Once = Once::new();
    START
        .call_once(|| _ = log::set_logger(&Logger).map(|()| log::set_max_level(LevelFilter::Info)));
}
