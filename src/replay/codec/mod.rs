//! Frames to bytes and back. `docs/format.md` has the layout.
//!
//! Each float of each character is a track, of which only the misses of a prediction are stored.
//! Frames come out in blocks of any length. A block continues the one before unless the encoder was
//! restarted in between: a file restarts at every block, and a stream need not.

mod appearance;
mod columns;
mod decoder;
mod encoder;
mod numbers;
mod roster;
mod shape;
mod size;
mod track;

pub(super) use decoder::{Block, Decoder};
pub(super) use encoder::Encoder;
pub(super) use size::FrameSize;

/// How exactly a recording keeps its characters.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// Within [`Tolerance::COMPACT`](super::Tolerance::COMPACT), at any distance from the origin.
    #[default]
    Compact,
    /// Bit for bit.
    Lossless,
}

/// The last first sample at each place in a character's list of numbers, which predicts the next.
#[derive(Default)]
struct Starts([i64; 32]);

impl Starts {
    fn last(&mut self, place: usize) -> &mut i64 {
        &mut self.0[place.min(31)]
    }
}
