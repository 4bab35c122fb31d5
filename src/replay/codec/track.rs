//! Predicts one number of one character from its past.
//!
//! Samples are whole steps, so a prediction from the last two alone inherits their rounding: it
//! misses half the time even on a straight line. An alpha-beta-gamma filter averages that away, and
//! knows where a value is within its step. Encoder and decoder run it alike, in integers.

use super::numbers::Field;

/// The [`Pace`] of a frame that comes after the usual interval.
pub(super) const USUAL_PACE: Pace = 1 << PACE_BITS;
pub(super) const MAX_PACE: Pace = 64 * USUAL_PACE;
/// The time since the frame before, relative to the usual. Never zero.
pub(super) type Pace = i64;
const PACE_BITS: u32 = 10;

/// How many kinds of [`Prediction::context`] there are.
pub(super) const CONTEXTS: usize = 8;
/// That of a track that [is resting](Track::is_resting).
pub(super) const RESTING: usize = 6;

const FRACTION_BITS: u32 = 20;
const STEP: i64 = 1 << FRACTION_BITS;
const GAIN_BITS: u32 = 16;
const MAX_CALM: usize = 12;
/// A miss of more steps than this, out of the blue, is a teleport or a loop's end.
const JUMP: u64 = 64;

/// For each [`Track::calm`], the share of an error that goes to offset, velocity and acceleration.
/// The first two are those of a least-squares line through the last `k` samples.
const GAINS: [[i64; 3]; MAX_CALM + 1] = {
    let mut gains = [[0; 3]; MAX_CALM + 1];
    let mut calm = 0;
    while calm <= MAX_CALM {
        let k = calm as i64 + 3;
        let beta = (6 << GAIN_BITS) / (k * (k + 1));
        let alpha = ((4 * k - 2) << GAIN_BITS) / (k * (k + 1));
        gains[calm] = [alpha, beta, (5 * beta * beta) >> (GAIN_BITS + 3)];
        calm += 1;
    }
    gains
};

#[derive(Debug, Clone, Copy)]
pub(super) struct Track {
    pub field: Field,
    /// Whether it has had a sample.
    pub started: bool,
    /// The last sample.
    pub value: i64,
    /// These three are in fractions of a step. The offset is from `value`.
    offset: i32,
    velocity: i64,
    acceleration: i32,
    /// For how long predictions have been good.
    calm: u8,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Prediction {
    value: i64,
    /// How far from the middle of that step.
    lean: i64,
    /// Groups predictions that are about as likely to be right.
    pub context: usize,
}

impl Prediction {
    /// How far off it is, positive on the side that it leans to.
    #[inline]
    pub fn residual(self, sample: i64) -> i64 {
        self.oriented(sample.wrapping_sub(self.value))
    }

    #[inline]
    fn oriented(self, steps: i64) -> i64 {
        if self.lean < 0 { steps.wrapping_neg() } else { steps }
    }
}

impl Track {
    pub fn new(field: Field) -> Self {
        Self { field, started: false, value: 0, offset: 0, velocity: 0, acceleration: 0, calm: 0 }
    }

    pub fn start(&mut self, value: i64) {
        (self.started, self.value) = (true, value);
    }

    /// Whether it predicts its last sample, and that sample again would change nothing. Most do.
    #[inline]
    pub fn is_resting(&self) -> bool {
        let motion = self.velocity | i64::from(self.offset | self.acceleration);
        (motion == 0) & (usize::from(self.calm) == MAX_CALM)
    }

    #[inline]
    pub fn predict(&self, pace: Pace) -> Prediction {
        let travel = (self.velocity.wrapping_mul(pace) >> PACE_BITS) + i64::from(self.offset);
        let steps = (travel + STEP / 2) >> FRACTION_BITS;
        let lean = travel - (steps << FRACTION_BITS);
        let trust = [0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3][usize::from(self.calm)];
        let near_edge = usize::from(lean.abs() > STEP * 5 / 16);
        Prediction { value: self.value.wrapping_add(steps), lean, context: 2 * trust + near_edge }
    }

    /// Takes the sample that is `residual` away from `predicted`.
    #[inline(always)]
    pub fn correct(&mut self, predicted: Prediction, residual: i64, pace: Pace) {
        let miss = predicted.oriented(residual);
        let before = std::mem::replace(&mut self.value, predicted.value.wrapping_add(miss));
        if miss | predicted.lean | i64::from(self.acceleration) == 0 {
            // What `smooth` would come to.
            (self.offset, self.calm) = (0, (self.calm + 1).min(MAX_CALM as u8));
            return;
        }
        if miss.unsigned_abs() <= self.field.largest_smooth_miss() {
            self.smooth((miss << FRACTION_BITS) - predicted.lean);
            return;
        }
        if self.calm < 2 || miss.unsigned_abs() <= JUMP {
            let moved = self.value.wrapping_sub(before) << (FRACTION_BITS + PACE_BITS);
            self.velocity = moved / pace;
        }
        (self.offset, self.acceleration, self.calm) = (0, 0, 0);
    }

    #[inline]
    fn smooth(&mut self, error: i64) {
        let missed = error.abs() > STEP * 11 / 16;
        self.calm = if missed { self.calm / 4 } else { (self.calm + 1).min(MAX_CALM as u8) };
        let share = |gain: i64| (error * gain) >> GAIN_BITS;
        let [alpha, beta, gamma] = GAINS[usize::from(self.calm)];
        self.offset = (share(alpha) - error) as i32;
        self.acceleration += share(gamma) as i32 - (self.acceleration >> 4);
        self.velocity = self.velocity.wrapping_add(share(beta) + i64::from(self.acceleration));
    }
}
