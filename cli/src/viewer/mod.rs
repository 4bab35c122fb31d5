//! Showing a recording or a live stream in a window, and a recording as pictures and video.

mod camera;
mod clock;
mod export;
mod frame;
mod live;
mod playback;
mod player;
mod timeline;
mod video;
mod viewport;

pub use camera::{CameraController, CameraMode};
pub use export::Export;
pub use frame::ShownFrame;
pub use live::show_live;
pub use playback::{Playback, Seek};
pub use player::Player;
pub use viewport::Viewport;
