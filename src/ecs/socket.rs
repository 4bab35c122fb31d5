//! One joint of one entity.

use glam::Affine3A;
use hecs::{Entity, World};

use super::{AnimatedCharacter, Facing, Position, Scale};
use crate::animation::{self, CharacterState, Extras};
use crate::rig::{JointId, Rigs};

/// As [`Frame::socket`](crate::Frame::socket), from an entity's components as they are now.
/// To carry another character on a joint, [`AttachedTo`](super::AttachedTo) is cheaper.
///
/// # Panics
/// If a query holds one of the components that place and pose it mutably.
pub fn socket(world: &World, rigs: &Rigs, entity: Entity, joint: JointId) -> Option<Affine3A> {
    let entity = world.entity(entity).ok()?;
    let character = entity.get::<&AnimatedCharacter>()?;
    let rig = rigs.get(character.rig)?;
    let state = CharacterState::new(0, character.rig)
        .with_position(entity.get::<&Position>().as_deref().copied().unwrap_or_default().0)
        .with_rotation(entity.get::<&Facing>().as_deref().copied().unwrap_or_default().0)
        .with_scale(entity.get::<&Scale>().as_deref().copied().unwrap_or_default().0)
        .with_layers(character.animator.layers(rig));
    let extras = entity.get::<&Extras>();
    let extras = extras.as_deref().map(|extras| extras.followed(rig));
    animation::socket::socket(rig, &state, extras.as_deref(), joint)
}
