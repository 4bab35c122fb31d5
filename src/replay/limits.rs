//! The format's limits. Writers refuse what readers would, and readers check before allocating.

pub const FRAMES: usize = u32::MAX as usize;
pub const RIGS: usize = 1 << 16;
pub const CHARACTERS_PER_FRAME: usize = 1 << 21;
/// Enough for the fullest `Crowd`. Decoding one takes 32 bytes, which 32-bit addresses cannot afford.
pub const NUMBERS_PER_FRAME: usize =
    if usize::BITS > 32 { 1 << 27 } else { NUMBERS_PER_FRAME_IN_VERSION_1 };
pub const NUMBERS_PER_FRAME_IN_VERSION_1: usize = 1 << 25;
/// Of a frame's events and the game's bytes together.
pub const MOMENT_BYTES: usize = 16 << 20;

pub const FRAMES_PER_BLOCK: usize = 1024;
pub const NUMBERS_PER_BLOCK: usize = 1 << 28;
pub const MOMENT_BYTES_PER_BLOCK: usize = 64 << 20;

/// Of one section, packed or not; of one line of text; of a frame's shapes; and of all rig
/// declarations together.
pub const BYTES: usize = 1 << 30;
/// Of a list of names, files or metadata.
pub const LIST: usize = 1 << 16;
