//! Poses, playback, interpolation, sockets and picking, through the public API.

#[path = "../common/random.rs"]
mod random;

mod poses;
