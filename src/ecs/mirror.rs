//! From a frame to a world.

use std::collections::HashMap;

use hecs::{Entity, World};

use super::{CharacterId, Facing, Position, Scale, Tint, Visibility};
use crate::animation::{Extras, Frame};
use crate::rig::Appearance;

/// Keeps an entity for each character of a frame that comes from elsewhere, such as a recording.
///
/// Each has its [`CharacterState`](crate::CharacterState) as a component, with any [`Extras`]
/// and [`Appearance`], and [`animate`](super::animate) passes those on as they are. For the game's own systems to
/// read, it also has a [`CharacterId`], [`Position`], [`Facing`], [`Scale`], [`Tint`] and
/// [`Visibility`].
#[derive(Debug, Default)]
pub struct Mirror {
    entities: HashMap<u64, Entity>,
    /// Empty between updates, and kept for its memory.
    unseen: HashMap<u64, Entity>,
}

impl Mirror {
    /// A mirror with no entities yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Spawns, updates and despawns its entities until they match `frame`. They keep any components
    /// that the game has added. Of characters that share an id, the last counts.
    pub fn update(&mut self, world: &mut World, frame: &Frame) {
        std::mem::swap(&mut self.entities, &mut self.unseen);
        for (index, &state) in frame.characters().iter().enumerate() {
            let known = self.unseen.remove(&state.id).or_else(|| self.entity(state.id));
            let entity = known.filter(|&e| world.contains(e)).unwrap_or_else(|| world.spawn(()));
            self.entities.insert(state.id, entity);
            let components = (
                state,
                CharacterId(state.id),
                Position(state.position),
                Facing(state.rotation),
                Scale(state.scale),
                Tint(state.tint),
                Visibility(state.views),
            );
            world.insert(entity, components).expect("it is alive");
            match (frame.extras(index), world.query_one_mut::<&mut Extras>(entity)) {
                (Some(extras), Ok(own)) => own.clone_from(extras),
                (Some(extras), Err(_)) => _ = world.insert_one(entity, extras.clone()),
                (None, Ok(_)) => _ = world.remove_one::<Extras>(entity),
                (None, Err(_)) => {}
            }
            match (frame.appearance(index), world.query_one_mut::<&mut Appearance>(entity)) {
                (Some(appearance), Ok(own)) => *own = appearance,
                (Some(appearance), Err(_)) => _ = world.insert_one(entity, appearance),
                (None, Ok(_)) => _ = world.remove_one::<Appearance>(entity),
                (None, Err(_)) => {}
            }
        }
        // In order, since despawning decides the order of those that stay.
        let mut gone: Vec<Entity> = self.unseen.drain().map(|(_, entity)| entity).collect();
        gone.sort_unstable();
        gone.into_iter().for_each(|entity| _ = world.despawn(entity));
    }

    /// The entity of the character with this id in the last frame.
    pub fn entity(&self, id: u64) -> Option<Entity> {
        self.entities.get(&id).copied()
    }
}
