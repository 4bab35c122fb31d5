//! Systems that move characters, for games that have none of their own.

use hecs::World;

use super::{AnimatedCharacter, Facing, Position, Scale, Velocity};
use crate::parallel::{self, STATES_PER_TASK};
use crate::rig::Rigs;

/// Moves every [`Position`] by its [`Velocity`] over `seconds`, as `f32` or `f64`.
pub fn integrate(world: &mut World, seconds: impl Into<f64>) {
    let seconds = seconds.into() as f32;
    for archetype in world.archetypes() {
        let columns = (archetype.get::<&mut Position>(), archetype.get::<&Velocity>());
        let (Some(mut positions), Some(velocities)) = columns else { continue };
        let velocities: &[Velocity] = &velocities;
        parallel::for_each_chunk(&mut positions, 4 * STATES_PER_TASK, |first, positions| {
            for (position, velocity) in positions.iter_mut().zip(&velocities[first..]) {
                position.0 += velocity.0 * seconds;
            }
        });
    }
}

/// Moves each character by the [root motion](crate::Animator::root_motion) of the last
/// [`animate`](super::animate), turned by its [`Facing`] and scaled or mirrored by its [`Scale`].
/// Characters that have a [`Velocity`] are left to that.
pub fn apply_root_motion(world: &mut World, rigs: &Rigs) {
    type Mover<'a> =
        (&'a AnimatedCharacter, &'a mut Position, Option<&'a Facing>, Option<&'a Scale>);
    for (character, position, facing, scale) in world.query_mut::<Mover>().without::<&Velocity>() {
        let Some(rig) = rigs.get(character.rig) else { continue };
        let motion = scale.copied().unwrap_or_default().0 * character.animator.root_motion(rig);
        position.0 += facing.map_or(motion, |facing| facing.0.normalize() * motion);
    }
}
