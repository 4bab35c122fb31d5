//! How a rig's ids have changed through hot reloads.
//!
//! An id is a bare index, and `Animator::play` sees no rig, so nothing there tells an id of the old
//! rig from one of the new. What holds ids therefore notes the [`Epoch`] at which it got them, and a
//! rig notes the epoch of each reload that renumbered it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::Rig;
use super::remap::{Names, Remap, missing};

/// How many reloads have renumbered a rig, in the whole process. It only orders events, so those of
/// other rigs change no result.
static RENUMBERINGS: AtomicU32 = AtomicU32::new(0);

/// A time, counted in [`RENUMBERINGS`]. Three bytes, which is what a playhead has to spare.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Epoch([u8; 3]);

impl Epoch {
    pub const FIRST: Self = Self([0; 3]);

    #[inline]
    pub fn now() -> Self {
        Self::from_count(RENUMBERINGS.load(Relaxed))
    }

    fn next() -> Self {
        Self::from_count(RENUMBERINGS.fetch_add(1, Relaxed) + 1)
    }

    #[inline]
    fn from_count(count: u32) -> Self {
        let [bytes @ .., _] = count.min(0xff_ffff).to_le_bytes();
        Self(bytes)
    }

    #[inline]
    pub fn is_before(self, other: Self) -> bool {
        let count = |Self([a, b, c])| u32::from_le_bytes([a, b, c, 0]);
        count(self) < count(other)
    }
}

impl Default for Epoch {
    fn default() -> Self {
        Self::now()
    }
}

/// Bookkeeping, and no part of the value that holds it: all are equal.
impl PartialEq for Epoch {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The reloads that led to a rig. Empty unless one of them renumbered it.
#[derive(Debug, Clone, Default)]
pub(crate) struct History {
    /// Oldest first.
    remaps: Vec<(Epoch, Arc<Remap>)>,
    /// Clips and masks that it once had. Their ids follow the last of its own, so that they count as
    /// missing for now and play again if a later reload brings them back.
    lost: Names,
}

impl History {
    /// That of `new`, as it replaces `old`.
    pub fn after(old: &Rig, new: &Rig) -> Self {
        let (mut from, mut to) = (Names::of(old), Names::of(new));
        from.clips.extend_from_slice(&old.history.lost.clips);
        from.masks.extend_from_slice(&old.history.lost.masks);
        let lost = Names {
            clips: missing(&from.clips, &to.clips),
            masks: missing(&from.masks, &to.masks),
            ..Names::default()
        };
        to.clips.extend_from_slice(&lost.clips);
        to.masks.extend_from_slice(&lost.masks);

        let mut remaps = old.history.remaps.clone();
        remaps.extend(Remap::onto(&from, &to, new).map(|remap| (Epoch::next(), remap.into())));
        Self { remaps, lost }
    }

    pub fn is_empty(&self) -> bool {
        self.remaps.is_empty() && self.lost == Names::default()
    }

    /// Whether ids from `epoch` need remapping.
    #[inline]
    pub fn has_changed_since(&self, epoch: Epoch) -> bool {
        self.remaps.last().is_some_and(|&(last, _)| epoch.is_before(last))
    }

    /// The remaps that take ids from one epoch to a later one, in order.
    pub fn between(&self, from: Epoch, to: Epoch) -> impl Iterator<Item = &Remap> {
        let is_between = move |at: Epoch| from.is_before(at) && !to.is_before(at);
        self.remaps.iter().filter(move |(at, _)| is_between(*at)).map(|(_, remap)| &**remap)
    }
}
