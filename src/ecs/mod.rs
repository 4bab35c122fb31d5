//! Components and systems for [`hecs`].
//!
//! An entity with an [`AnimatedCharacter`] is a character. All other components are optional,
//! [`Appearance`](crate::Appearance) and [`Extras`](crate::Extras) among them.
//!
//! ```
//! use throng::ecs::{self, AnimatedCharacter, Position};
//! use throng::{Frame, Rig, Rigs, glam::Vec3, hecs::World};
//!
//! let mut rigs = Rigs::new();
//! let rig = rigs.add(Rig::mannequin());
//! let walk = rigs[rig].clip("walk")?;
//! let mut world = World::new();
//! world.spawn((AnimatedCharacter::new(rig).playing(walk), Position(Vec3::X)));
//!
//! let mut frame = Frame::new();
//! ecs::animate(&mut world, &rigs, 0.25, &mut frame);
//! assert_eq!(frame.characters()[0].layers()[0].time(), 0.25);
//! # Ok::<(), throng::UnknownName>(())
//! ```

mod animate;
mod attach;
mod components;
mod mirror;
mod movement;
mod socket;

pub use animate::animate;
pub use attach::AttachedTo;
pub use components::{
    AnimatedCharacter, CharacterId, Facing, Position, Scale, Tint, Velocity, Visibility,
};
pub use mirror::Mirror;
pub use movement::{apply_root_motion, integrate};
pub use socket::socket;
