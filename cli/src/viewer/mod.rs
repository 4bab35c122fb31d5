//! Showing a recording or a live stream in a window, and a recording as pictures and video.

mod cast;
mod clock;
mod director;
mod export;
mod player;
mod reel;
mod screen;
mod spectator;
mod timeline;
mod video;

pub use director::{Director, Mode};
pub use export::Export;
pub use player::Player;
pub use reel::{Cue, Reel};
pub use screen::Screen;
pub use spectator::spectate;
