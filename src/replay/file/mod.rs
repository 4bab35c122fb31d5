//! The binary form: checksummed sections of chunks that decode alone, and an index.

mod contents;
mod player;
mod section;
mod writer;

pub(super) use contents::Source;
pub(super) use player::Player;
#[cfg(feature = "live")]
pub(super) use writer::is_long_chunk;
pub(super) use writer::{ChunkStore, ChunkWriter, FileWriter, Span};

/// The high bit and the line ending show up a transfer as text.
const MAGIC: [u8; 8] = *b"\x89THRNG\r\n";
/// The magic number and the version.
const PREAMBLE: u64 = 12;

/// Whether a file that starts so is in the binary form, perhaps cut short.
pub(super) fn is_binary(start: &[u8]) -> bool {
    !start.is_empty() && start.iter().zip(MAGIC).all(|(&byte, magic)| byte == magic)
}
