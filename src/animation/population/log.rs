//! Which of a population's slots have changed, for any number of readers that each keep their place.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How far one reader has got, and in which log.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Bookmark {
    log: u64,
    entries: u64,
}

#[derive(Debug)]
pub(crate) struct Log {
    /// Where `slots` starts.
    start: Bookmark,
    slots: Vec<u32>,
}

impl Default for Log {
    fn default() -> Self {
        // From one, so that a default bookmark is in none.
        static LOGS: AtomicU64 = AtomicU64::new(1);
        Self { start: Bookmark { log: LOGS.fetch_add(1, Relaxed), entries: 0 }, slots: Vec::new() }
    }
}

impl Log {
    /// It keeps at least as many entries as there are slots. A reader further behind does no more work
    /// by starting afresh.
    #[inline]
    pub fn push(&mut self, slot: u32, slot_count: usize) {
        let kept = slot_count.max(64);
        if self.slots.len() >= 2 * kept {
            self.start.entries += self.slots.drain(..kept).len() as u64;
        }
        self.slots.push(slot);
    }

    pub fn end(&self) -> Bookmark {
        Bookmark { entries: self.start.entries + self.slots.len() as u64, ..self.start }
    }

    /// With repeats. `None` if the reader must start afresh.
    pub fn since(&self, bookmark: Bookmark) -> Option<&[u32]> {
        let read = bookmark.entries.checked_sub(self.start.entries)?;
        self.slots.get(read as usize..).filter(|_| bookmark.log == self.start.log)
    }
}
