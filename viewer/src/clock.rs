//! The time that the viewer shows.

use std::time::Duration;

const SLOWEST: f64 = 1.0 / 64.0;
const FASTEST: f64 = 64.0;

/// Time is worked out from an anchor, never added up, so it cannot drift, and a late picture skips
/// the frames that it missed. Each change of course sets a new anchor.
pub struct Clock {
    start: f64,
    end: f64,
    anchor: Duration,
    time_at_anchor: f64,
    /// Negative in reverse.
    speed: f64,
    paused: bool,
}

impl Clock {
    /// Playing from `start`.
    pub fn new([start, end]: [f64; 2], now: Duration) -> Self {
        let end = end.max(start);
        Self { start, end, anchor: now, time_at_anchor: start, speed: 1.0, paused: false }
    }

    pub fn time(&self, now: Duration) -> f64 {
        let rate = if self.paused { 0.0 } else { self.speed };
        let elapsed = now.saturating_sub(self.anchor).as_secs_f64();
        (self.time_at_anchor + rate * elapsed).clamp(self.start, self.end)
    }

    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Neither paused, nor stopped at the end that it was heading for.
    pub fn is_running(&self, now: Duration) -> bool {
        !self.paused && self.time(now) != self.course()[1]
    }

    pub fn seek(&mut self, time: f64, now: Duration) {
        (self.anchor, self.time_at_anchor) = (now, time.clamp(self.start, self.end));
    }

    pub fn pause(&mut self, now: Duration) {
        self.seek(self.time(now), now);
        self.paused = true;
    }

    pub fn resume(&mut self, now: Duration) {
        self.seek(self.time(now), now);
        self.paused = false;
    }

    /// Resumes, or starts again if it has reached the end.
    pub fn play(&mut self, now: Duration) {
        let [from, to] = self.course();
        if self.time(now) == to {
            self.seek(from, now);
        }
        self.resume(now);
    }

    /// A negative factor turns it round.
    pub fn scale_speed(&mut self, factor: f64, now: Duration) {
        self.seek(self.time(now), now);
        let speed = self.speed * factor;
        self.speed = speed.abs().clamp(SLOWEST, FASTEST).copysign(speed);
    }

    fn course(&self) -> [f64; 2] {
        if self.speed > 0.0 { [self.start, self.end] } else { [self.end, self.start] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(span: [f64; 2]) -> (Clock, impl Fn(f64) -> Duration) {
        let zero = Duration::from_secs(7);
        (Clock::new(span, zero), move |seconds| zero + Duration::from_secs_f64(seconds))
    }

    #[test]
    fn it_is_exact_after_a_day_and_skips_a_stall() {
        let (clock, at) = clock([100.0, 1e6]);
        let times = [0.0, 0.25, 30.0, 86_400.0].map(|seconds| clock.time(at(seconds)));
        assert_eq!(times, [100.0, 100.25, 130.0, 86_500.0]);
    }

    #[test]
    fn a_change_of_course_never_jumps() {
        let (mut clock, at) = clock([0.0, 100.0]);
        clock.scale_speed(4.0, at(2.0));
        assert_eq!([clock.time(at(2.0)), clock.time(at(4.0))], [2.0, 10.0]);
        clock.pause(at(4.0));
        clock.scale_speed(-0.125, at(5.0));
        assert_eq!((clock.time(at(50.0)), clock.is_running(at(50.0))), (10.0, false));
        clock.play(at(50.0));
        assert_eq!((clock.time(at(52.0)), clock.is_running(at(52.0))), (9.0, true));
    }

    #[test]
    fn it_stops_at_either_end_and_leaves_at_once() {
        let (mut clock, at) = clock([10.0, 20.0]);
        assert_eq!((clock.time(at(60.0)), clock.is_running(at(60.0))), (20.0, false));
        clock.scale_speed(-1.0, at(60.0));
        assert_eq!([clock.time(at(61.0)), clock.time(at(99.0))], [19.0, 10.0]);
        clock.play(at(99.0));
        assert_eq!(clock.time(at(101.0)), 18.0);
        clock.seek(500.0, at(101.0));
        assert_eq!(clock.time(at(102.0)), 19.0);
    }

    #[test]
    fn its_speed_has_limits() {
        let (mut clock, at) = clock([0.0, 1.0]);
        for (factor, limit) in [(1e9, FASTEST), (-1e-9, -SLOWEST)] {
            clock.scale_speed(factor, at(0.0));
            assert_eq!(clock.speed(), limit);
        }
    }
}
