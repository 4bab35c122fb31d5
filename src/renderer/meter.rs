//! Gathering a frame's [`FrameStats`], and the spans that show the same work to `tracing`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Instant;

use super::FrameStats;

/// With the `tracing` feature, opens a span until the end of the block.
macro_rules! span {
    ($name:literal) => {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!(target: "throng", $name).entered();
    };
}
pub(super) use span;

/// The kinds of work that [`FrameStats`] has a time for.
#[derive(Clone, Copy)]
pub enum Work {
    Pose,
    Pack,
    Map,
    Record,
}

/// One renderer's running totals.
#[derive(Default)]
pub struct Meter {
    stats: RefCell<FrameStats>,
    running: Cell<Option<(Work, Instant)>>,
}

impl Meter {
    pub fn begin_frame(&self) {
        self.stats.take();
    }

    pub fn count(&self, change: impl FnOnce(&mut FrameStats)) {
        change(&mut self.stats.borrow_mut());
    }

    /// The frame so far.
    pub fn stats(&self) -> FrameStats {
        let stats = *self.stats.borrow();
        FrameStats { upload_bytes: stats.uploads.iter().map(|(_, bytes)| bytes).sum(), ..stats }
    }

    /// Charges the time until the result is dropped to `work`. A timer that was running pauses.
    #[must_use]
    pub fn time(self: &Rc<Self>, work: Work) -> Timer {
        Timer {
            #[cfg(feature = "tracing")]
            _span: work.span().entered(),
            paused: self.switch_to(Some(work)),
            meter: self.clone(),
        }
    }

    /// Returns the work that was running.
    fn switch_to(&self, work: Option<Work>) -> Option<Work> {
        let now = Instant::now();
        let (stopped, since) = self.running.replace(work.map(|work| (work, now)))?;
        self.count(|stats| {
            *match stopped {
                Work::Pose => &mut stats.pose_time,
                Work::Pack => &mut stats.pack_time,
                Work::Map => &mut stats.map_time,
                Work::Record => &mut stats.record_time,
            } += now - since;
        });
        Some(stopped)
    }
}

pub struct Timer {
    meter: Rc<Meter>,
    paused: Option<Work>,
    #[cfg(feature = "tracing")]
    _span: tracing::span::EnteredSpan,
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.meter.switch_to(self.paused);
    }
}

#[cfg(feature = "tracing")]
impl Work {
    fn span(self) -> tracing::Span {
        match self {
            Self::Pose => tracing::info_span!(target: "throng", "pose"),
            Self::Pack => tracing::info_span!(target: "throng", "pack"),
            Self::Map => tracing::info_span!(target: "throng", "map"),
            Self::Record => tracing::info_span!(target: "throng", "record"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn an_inner_timer_pauses_the_outer_one() {
        let (meter, nap, start) =
            (Rc::<Meter>::default(), Duration::from_millis(3), Instant::now());
        {
            let _outer = meter.time(Work::Pack);
            let inner = meter.time(Work::Pose);
            std::thread::sleep(nap);
            drop(inner);
            std::thread::sleep(nap);
        }
        let (whole, stats) = (start.elapsed(), meter.stats.take());
        assert!(stats.pose_time >= nap && stats.pack_time >= nap);
        assert!(stats.pose_time + stats.pack_time <= whole);
    }
}
