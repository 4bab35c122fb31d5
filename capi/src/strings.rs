//! Text on its way to C.

use std::cell::RefCell;
use std::ffi::{CString, c_char};

/// A name from a file may hold a zero byte, which would end it early in C.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Keeps a copy until this thread lends another.
pub fn lend(text: &str) -> *const c_char {
    thread_local!(static LENT: RefCell<CString> = RefCell::default());
    LENT.set(c_string(text));
    LENT.with_borrow(|lent| lent.as_ptr())
}
