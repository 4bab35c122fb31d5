//! From a world to a frame.

use glam::Vec3Swizzles;
use hecs::{Archetype, World};

use super::{AnimatedCharacter, CharacterId, Facing, Position, Scale, Tint, Velocity, Visibility};
use crate::animation::{CharacterState, Extras, Frame};
use crate::parallel::{self, STATES_PER_TASK};
use crate::rig::Rigs;

/// Advances every character's clips by `seconds`, as `f32` or `f64`, and replaces the contents of
/// `frame` with the result. It moves nobody.
///
/// Characters come in the world's own order, whatever the number of threads. Entities that have a
/// [`CharacterState`] instead, as a [`Mirror`](super::Mirror)'s do, follow unchanged.
pub fn animate(world: &mut World, rigs: &Rigs, seconds: impl Into<f64>, frame: &mut Frame) {
    animate_world(world, rigs, seconds.into(), frame);
}

fn animate_world(world: &World, rigs: &Rigs, seconds: f64, frame: &mut Frame) {
    let archetypes = || world.archetypes().filter(|each| each.has::<AnimatedCharacter>());
    frame.reset_to(archetypes().map(|archetype| archetype.len() as usize).sum());

    let mut start = 0;
    for archetype in archetypes() {
        let count = archetype.len() as usize;
        let states = &mut frame.characters_mut()[start..][..count];
        animate_archetype(world, archetype, rigs, seconds, states);
        if let Some(all) = archetype.get::<&Extras>() {
            for (index, extras) in (start..).zip(all.iter()).filter(|(_, each)| !each.is_empty()) {
                frame.extras_mut(index).clone_from(extras);
            }
        }
        start += count;
    }

    let mut mirrored =
        world.query::<(&CharacterState, Option<&Extras>)>().without::<&AnimatedCharacter>();
    for (&state, extras) in &mut mirrored {
        let index = frame.push(state);
        extras.into_iter().for_each(|extras| frame.extras_mut(index).clone_from(extras));
    }
}

fn animate_archetype(
    world: &World,
    archetype: &Archetype,
    rigs: &Rigs,
    seconds: f64,
    states: &mut [CharacterState],
) {
    let mut characters = archetype.get::<&mut AnimatedCharacter>().expect("it was chosen for them");
    let borrows = (
        archetype.get::<&CharacterId>(),
        archetype.get::<&Position>(),
        archetype.get::<&Velocity>(),
        archetype.get::<&Facing>(),
        archetype.get::<&Scale>(),
        archetype.get::<&Tint>(),
        archetype.get::<&Visibility>(),
    );
    let columns = Columns {
        world,
        entities: archetype.ids(),
        ids: borrows.0.as_deref().unwrap_or_default(),
        positions: borrows.1.as_deref().unwrap_or_default(),
        velocities: borrows.2.as_deref().unwrap_or_default(),
        facings: borrows.3.as_deref().unwrap_or_default(),
        scales: borrows.4.as_deref().unwrap_or_default(),
        tints: borrows.5.as_deref().unwrap_or_default(),
        visibilities: borrows.6.as_deref().unwrap_or_default(),
    };
    parallel::for_each_chunk_pair(&mut characters, states, STATES_PER_TASK, |first, from, to| {
        columns.animate(rigs, seconds, first, from, to);
    });
}

/// One archetype's optional components; those that it lacks are empty.
struct Columns<'a> {
    world: &'a World,
    entities: &'a [u32],
    ids: &'a [CharacterId],
    positions: &'a [Position],
    velocities: &'a [Velocity],
    facings: &'a [Facing],
    scales: &'a [Scale],
    tints: &'a [Tint],
    visibilities: &'a [Visibility],
}

impl Columns<'_> {
    /// Handles the archetype's characters from row `first` on.
    fn animate(
        &self,
        rigs: &Rigs,
        seconds: f64,
        first: usize,
        characters: &mut [AnimatedCharacter],
        states: &mut [CharacterState],
    ) {
        for (row, (character, state)) in (first..).zip(characters.iter_mut().zip(states)) {
            let (rig, animator) = (rigs.get(character.rig), &mut character.animator);
            if let Some(layer) = rig.and_then(|rig| animator.advance_one_clip(rig, seconds)) {
                *state = self.state(row, character).with_layers([layer]);
            } else {
                self.animate_mixed(rigs, seconds, row, character, state);
            }
            character.teleported = false;
        }
    }

    #[inline(never)]
    fn animate_mixed(
        &self,
        rigs: &Rigs,
        seconds: f64,
        row: usize,
        character: &mut AnimatedCharacter,
        state: &mut CharacterState,
    ) {
        *state = self.state(row, character);
        let Some(rig) = rigs.get(character.rig) else { return };
        if let Some(Velocity(velocity)) = self.velocities.get(row) {
            character.animator.set_ground_speed(velocity.xz().length() / state.scale.z.abs());
        }
        character.animator.advance(rig, seconds);
        *state = state.with_layers(character.animator.layers(rig));
    }

    /// All but its layers.
    #[inline(always)]
    fn state(&self, row: usize, character: &AnimatedCharacter) -> CharacterState {
        let entity_bits = || {
            // SAFETY: the ids in an archetype are those of its world's live entities.
            unsafe { self.world.find_entity_from_id(self.entities[row]) }.to_bits().get()
        };
        CharacterState::new(self.ids.get(row).map_or_else(entity_bits, |id| id.0), character.rig)
            .with_position(self.positions.get(row).copied().unwrap_or_default().0)
            .with_rotation(self.facings.get(row).copied().unwrap_or_default().0)
            .with_scale(self.scales.get(row).copied().unwrap_or_default().0)
            .with_tint(self.tints.get(row).copied().unwrap_or_default().0)
            .with_views(self.visibilities.get(row).copied().unwrap_or_default().0)
            .with_highlighted(character.highlighted)
            .with_ghost(character.ghost)
            .with_teleported(character.teleported)
    }
}
