//! Clips over time: from what a game asks a character to play, to the layers of each frame.

mod animator;
mod journal;
mod mixer;
mod playhead;
mod playing;
mod request;
mod speed_blend;
mod voice;

pub use animator::{Animator, PassedEvent};
pub use request::Playback;
pub use speed_blend::SpeedBlend;
