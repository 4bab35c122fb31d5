//! Poses, playback, interpolation, sockets and picking, through the public API.

#[path = "../common/random.rs"]
mod random;
#[path = "../common/wardrobe.rs"]
mod wardrobe;

mod appearance;
mod attachments;
#[cfg(feature = "hecs")]
mod ecs;
mod events;
mod fixture;
mod ik;
mod interpolation;
mod picking;
mod playback;
mod population;
mod poses;
mod reload;
mod root_motion;
mod sockets;
mod speed_blend;
mod threads;
