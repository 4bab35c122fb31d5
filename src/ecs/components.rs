//! What an entity can have.

use glam::{Quat, Vec3, Vec4};

use crate::animation::{Animator, Playback};
use crate::rig::RigId;
use crate::rig::history::Epoch;

/// Makes an entity a character.
///
/// Its flags are fields and not components of their own, so that setting one leaves the entity in
/// its archetype and the frame in its order.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct AnimatedCharacter {
    /// Its rig.
    pub rig: RigId,
    /// What it is playing.
    pub animator: Animator,
    /// Drawn with a glowing rim, as for a selection.
    pub highlighted: bool,
    /// Drawn translucent.
    pub ghost: bool,
    /// Set this when it jumps to another place, so that nothing interpolates across the jump.
    /// [`animate`](super::animate) clears it.
    pub teleported: bool,
    /// Which export of its rig the ids in its entity's `Appearance` count in.
    pub(super) appearance_epoch: Epoch,
}

const _: () = assert!(size_of::<AnimatedCharacter>() <= 56, "a large crowd is bound by memory");

impl AnimatedCharacter {
    /// A character in its rest pose.
    pub fn new(rig: RigId) -> Self {
        Self {
            rig,
            animator: Animator::new(),
            highlighted: false,
            ghost: false,
            teleported: false,
            appearance_epoch: Epoch::now(),
        }
    }

    /// Looping a clip, or playing any other [`Playback`].
    #[must_use]
    pub fn playing(mut self, playback: impl Into<Playback>) -> Self {
        self.animator.play(playback);
        self
    }

    /// `seconds` into what [`playing`](Self::playing) has given it.
    #[must_use]
    pub fn at_time(mut self, seconds: f64) -> Self {
        self.animator.set_time(seconds);
        self
    }

    /// See [`Animator::set_speed`].
    #[must_use]
    pub fn with_speed(mut self, speed: f32) -> Self {
        self.animator.set_speed(speed);
        self
    }
}

/// Where a character stands. Without one, at the origin.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Position(pub Vec3);

/// In metres a second. [`integrate`](super::integrate) moves an entity by it, and its part along the
/// ground, divided by the [`Scale`] along Z, drives a [`SpeedBlend`](crate::SpeedBlend).
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Velocity(pub Vec3);

/// How a character is turned.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Facing(pub Quat);

impl Facing {
    /// Turned about +Y, so that +Z swings towards +X.
    #[inline]
    pub fn yaw(radians: f32) -> Self {
        Self(Quat::from_rotation_y(radians))
    }

    /// Upright, with its +Z along the ground towards `direction`.
    #[inline]
    pub fn towards(direction: Vec3) -> Self {
        Self::yaw(direction.x.atan2(direction.z))
    }
}

/// A character's scale along its own axes. A negative one mirrors it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale(pub Vec3);

impl Default for Scale {
    fn default() -> Self {
        Self(Vec3::ONE)
    }
}

/// See [`CharacterState::with_tint`](crate::CharacterState::with_tint).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tint(pub Vec4);

impl Default for Tint {
    fn default() -> Self {
        Self(Vec4::ONE)
    }
}

/// A character is seen only by views whose mask shares a bit with this one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Visibility(pub u16);

impl Visibility {
    /// Seen by every view: the default.
    pub const ALL: Self = Self(u16::MAX);
    /// Seen by none. Its clips play on, and it stays in the frame.
    pub const HIDDEN: Self = Self(0);
}

impl Default for Visibility {
    fn default() -> Self {
        Self::ALL
    }
}

/// A character's id in the frame. Without one, that is [`Entity::to_bits`](hecs::Entity::to_bits),
/// which is never below 2³².
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CharacterId(pub u64);
