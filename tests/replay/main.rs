//! Recordings, through the public API.

#![cfg(feature = "replay")]

#[path = "../common/random.rs"]
mod random;
#[path = "../common/wardrobe.rs"]
mod wardrobe;

mod appearance;
mod damage;
mod diff;
mod fixture;
mod limits;
#[cfg(feature = "live")]
mod live;
mod loading;
#[cfg(feature = "hecs")]
mod mirror;
mod page;
mod playback;
mod recorder;
mod rigs;
mod round_trip;
mod session;
mod text;
