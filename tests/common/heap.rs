//! Measures how much memory a call needs.

#![allow(dead_code, reason = "each binary uses a part")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

static ALL_HELD: AtomicIsize = AtomicIsize::new(0);
static ALL_PEAK: AtomicIsize = AtomicIsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's promise is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller's promise is the same.
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: the caller's promise is the same.
        unsafe { System.realloc(pointer, layout, size) }
    }
}

fn count(change: isize) {
    HELD.set(HELD.get() + change);
    PEAK.set(PEAK.get().max(HELD.get()));
    ALL_PEAK.fetch_max(ALL_HELD.fetch_add(change, Relaxed) + change, Relaxed);
}

/// The call's result, and the most bytes that it held at once on its own thread.
pub fn peak<T>(call: impl FnOnce() -> T) -> (T, usize) {
    HELD.set(0);
    PEAK.set(0);
    (call(), PEAK.get() as usize)
}

/// The call's result, and the bytes that it left held on its own thread.
pub fn held_by<T>(call: impl FnOnce() -> T) -> (T, usize) {
    (peak(call).0, HELD.get() as usize)
}

/// As [`peak`], over all threads.
pub fn peak_of_process<T>(call: impl FnOnce() -> T) -> (T, usize) {
    ALL_HELD.store(0, Relaxed);
    ALL_PEAK.store(0, Relaxed);
    (call(), ALL_PEAK.load(Relaxed) as usize)
}
