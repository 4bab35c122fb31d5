//! What the page can ask. Pixels are the canvas's own, and `now` is in seconds.

use serde::Deserialize;
use throng_viewer::{CameraMode, Control};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    /// The bytes are the page's own data.
    OpenPage {},
    /// The bytes are a recording.
    Open {
        name: String,
    },
    /// The bytes are a `.rig` file.
    AddRig {
        name: String,
    },
    /// Opens the recordings again, to look for rigs that were missing.
    Reopen {},
    Transport {
        now: f64,
        control: Button,
    },
    Camera {
        size: [u32; 2],
        action: CameraAction,
    },
    Draw {
        now: f64,
        size: [u32; 2],
    },
    DescribeRig {
        number: u32,
    },
    /// The bytes are a connection's first message.
    Greeting {},
    /// The bytes are a later message, followed from `split` on by the rig that it wanted. Without
    /// `split`, a message that wants a rig is not taken.
    Message {
        split: Option<usize>,
    },
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "camelCase")]
pub enum Button {
    Toggle,
    StepForward,
    StepBack,
    NextEvent,
    PreviousEvent,
    GoTo(f64),
    ScaleSpeed(f64),
    Scrub(f64),
    Release,
}

impl From<Button> for Control {
    fn from(button: Button) -> Self {
        match button {
            Button::Toggle => Self::Toggle,
            Button::StepForward => Self::StepForward,
            Button::StepBack => Self::StepBack,
            Button::NextEvent => Self::NextEvent,
            Button::PreviousEvent => Self::PreviousEvent,
            Button::GoTo(frame) => Self::GoTo(frame as usize),
            Button::ScaleSpeed(factor) => Self::ScaleSpeed(factor),
            Button::Scrub(time) => Self::Scrub(time),
            Button::Release => Self::Release,
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum CameraAction {
    Switch(#[serde(with = "Mode")] CameraMode),
    /// As a link has it. Ids are text, since JavaScript's numbers cannot hold them all.
    Restore {
        #[serde(with = "Mode")]
        mode: CameraMode,
        follow: Option<String>,
        settings: Option<[f32; 9]>,
    },
    Pick([f32; 2]),
    FollowNext,
    Turn([f32; 2]),
    Pan([[f32; 2]; 2]),
    Zoom {
        notches: f32,
        at: [f32; 2],
    },
}

#[derive(Deserialize, serde::Serialize)]
#[serde(remote = "CameraMode", rename_all = "camelCase")]
pub enum Mode {
    Recorded,
    Free,
    Fit,
    Follow,
}
