//! From what characters are doing to how they stand: frames, poses and palettes.

mod attach;
pub(crate) mod blend;
pub(crate) mod bounds;
#[cfg(test)]
mod bounds_tests;
mod extras;
mod extras_table;
mod frame;
mod ik;
pub(crate) mod instance;
mod interpolate;
pub(crate) mod layer;
pub(crate) mod margins;
pub(crate) mod matcher;
pub(crate) mod overrides;
pub(crate) mod palettes;
pub(crate) mod parts;
mod pick;
mod playback;
pub(crate) mod population;
mod pose;
mod remap;
mod simd;
pub(crate) mod socket;
mod stack;
mod state;
pub(crate) mod view;

pub use attach::Attachment;
pub use extras::Extras;
pub use frame::Frame;
pub use layer::{Layer, MAX_LAYERS};
pub use overrides::{JointChange, JointOverride};
pub use palettes::{Matrix3x4, Palettes};
pub use pick::{Hit, Ray};
pub use playback::{Animator, PassedEvent, Playback, SpeedBlend};
pub use population::{Member, Motion, Population};
pub use pose::{Pose, PoseError, PosedMesh};
pub use state::CharacterState;
pub use view::View;
