//! Summing up measured times, for `bench` and `profile`.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// How some times are distributed, in milliseconds, by nearest rank.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub median: f64,
    pub p95: f64,
    pub p99: f64,
    /// From the first quartile to the third.
    pub noise: f64,
}

impl Spread {
    /// # Panics
    /// If there are no times.
    pub fn of(times: impl IntoIterator<Item = Duration>) -> Self {
        let mut times = Vec::from_iter(times);
        times.sort();
        let at = |percent: usize| times[(percent * times.len()).div_ceil(100) - 1];
        let ms = |time: Duration| time.as_nanos() as f64 / 1e6;
        Self { median: ms(at(50)), p95: ms(at(95)), p99: ms(at(99)), noise: ms(at(75) - at(25)) }
    }
}

/// A clock that runs only while this thread does. By the wall clock, a thread that shares its core
/// with a software adapter is charged for that adapter's work.
#[cfg(unix)]
pub fn thread_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// The wall clock, since Windows counts a thread's time in steps of 16 ms.
#[cfg(not(unix))]
pub fn thread_time() -> Duration {
    static START: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
    START.get_or_init(std::time::Instant::now).elapsed()
}

/// To four decimal places.
pub fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

#[test]
fn percentiles_are_by_nearest_rank() {
    let spread = |count| Spread::of((1..=count).rev().map(Duration::from_millis));
    assert_eq!(spread(200), Spread { median: 100.0, p95: 190.0, p99: 198.0, noise: 100.0 });
    assert_eq!(spread(3), Spread { median: 2.0, p95: 3.0, p99: 3.0, noise: 2.0 });
    assert_eq!(spread(1), Spread { median: 1.0, p95: 1.0, p99: 1.0, noise: 0.0 });
}
