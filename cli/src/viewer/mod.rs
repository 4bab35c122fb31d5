//! Showing a recording or a live stream in a window, and a recording as pictures and video.

mod export;
mod live;
mod playback;
mod player;
mod timeline;
mod video;
mod viewport;

pub use export::Export;
pub use live::show_live;
pub use playback::{Playback, open_playback};
pub use player::Player;
pub use viewport::Viewport;
