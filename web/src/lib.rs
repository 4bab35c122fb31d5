//! The browser viewer's module. The page writes a request into its memory, calls it, and reads the
//! reply. Each is some JSON and some bytes; see `page/core.js`.

#![cfg(target_arch = "wasm32")]

mod library;
mod live;
mod picture;
mod replay;
mod request;
mod viewer;

use std::cell::RefCell;

use serde_json::json;
use throng::browser::Blob;

use crate::viewer::Viewer;

#[derive(Default)]
struct Module {
    viewer: Viewer,
    request: Vec<u8>,
    reply: Blob,
    /// The reply's address, and where its JSON starts and ends. Its bytes come before that.
    header: [usize; 3],
}

thread_local! {
    static MODULE: RefCell<Module> = RefCell::default();
}

/// Where to write a request of `length` bytes; null if there is no room.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
pub extern "C" fn throng_request(length: usize) -> *mut u8 {
    MODULE.with_borrow_mut(|Module { request, .. }| {
        request.clear();
        if request.try_reserve_exact(length).is_err() {
            return std::ptr::null_mut();
        }
        request.resize(length, 0);
        request.as_mut_ptr()
    })
}

/// Answers the request, whose last `json_length` bytes are JSON. The reply lasts until the next call.
// SAFETY: as above.
#[unsafe(no_mangle)]
pub extern "C" fn throng_call(json_length: usize) -> *const [usize; 3] {
    MODULE.with_borrow_mut(|Module { viewer, request, reply, header }| {
        let mut bytes = std::mem::take(request);
        let json = bytes.split_off(bytes.len().saturating_sub(json_length));
        reply.0.clear();
        let request = serde_json::from_slice(&json).map_err(anyhow::Error::from);
        let answer = match request.and_then(|request| viewer.answer(request, bytes, reply)) {
            Ok(value) => json!({ "value": value }),
            Err(error) => json!({ "error": format!("{error:#}") }),
        };
        let [start, length] = reply.add(answer.to_string().as_bytes());
        *header = [reply.0.as_ptr() as usize, start, start + length];
        &raw const *header
    })
}
