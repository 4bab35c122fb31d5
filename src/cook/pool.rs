//! Cooking's own threads. A rayon thread runs a task to its end, and one of cooking's takes many
//! frames, so on a pool shared with frame work it would hold the frame up.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let named = ThreadPoolBuilder::new().thread_name(|index| format!("throng-cook-{index}"));
    named.build().expect("the system can start threads")
});

/// Runs `work`, and every parallel iterator in it, on cooking's threads.
pub(super) fn install<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    POOL.install(work)
}
