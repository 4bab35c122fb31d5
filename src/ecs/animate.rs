//! From a world to a frame.

use glam::{Quat, Vec3, Vec3Swizzles, Vec4};
use hecs::{Archetype, World};

use super::{AnimatedCharacter, CharacterId, Facing, Position, Scale, Tint, Velocity, Visibility};
use crate::animation::{Animator, CharacterState, Extras, Frame, Layer, MAX_LAYERS};
use crate::parallel::{self, STATES_PER_TASK};
use crate::rig::history::Epoch;
use crate::rig::{Appearance, Rig, Rigs};

/// Advances every character's clips by `seconds`, as `f32` or `f64`, and replaces the contents of
/// `frame` with the result. It moves nobody but those who are [`AttachedTo`](super::AttachedTo) another.
///
/// Characters come in the world's own order, whatever the number of threads. Entities that have a
/// [`CharacterState`] instead, as a [`Mirror`](super::Mirror)'s do, follow unchanged.
pub fn animate(world: &mut World, rigs: &Rigs, seconds: impl Into<f64>, frame: &mut Frame) {
    animate_world(world, rigs, seconds.into(), frame);
    super::attach::attach(world, rigs, frame);
}

fn animate_world(world: &World, rigs: &Rigs, seconds: f64, frame: &mut Frame) {
    let archetypes = || world.archetypes().filter(|each| each.has::<AnimatedCharacter>());
    frame.reset_to(archetypes().map(|archetype| archetype.len() as usize).sum());

    if rigs.iter().any(|(_, rig)| rig.history.has_changed_since(Epoch::FIRST)) {
        archetypes().for_each(|archetype| follow_appearances(archetype, rigs));
    }

    let mut start = 0;
    for archetype in archetypes() {
        let count = archetype.len() as usize;
        let states = &mut frame.characters_mut()[start..][..count];
        animate_archetype(world, archetype, rigs, seconds, states);
        if let Some(mut extras) = archetype.get::<&mut Extras>() {
            copy_extras(&mut extras, rigs, frame, start);
        }
        if let Some(appearances) = archetype.get::<&Appearance>().filter(|_| count > 0) {
            frame.set_appearances(start, &appearances);
        }
        start += count;
    }

    type Mirrored<'a> = (&'a CharacterState, Option<&'a Extras>, Option<&'a Appearance>);
    for (&state, extras, appearance) in
        &mut world.query::<Mirrored>().without::<&AnimatedCharacter>()
    {
        let index = frame.push(state);
        appearance.into_iter().for_each(|&appearance| frame.set_appearance(index, appearance));
        extras.into_iter().for_each(|extras| frame.extras_mut(index).clone_from(extras));
    }
}

/// An appearance has no room to say which export its ids count in, so its character does. That goes
/// for one without an appearance too, which may be given one later.
fn follow_appearances(archetype: &Archetype, rigs: &Rigs) {
    let mut characters = archetype.get::<&mut AnimatedCharacter>().expect("it was chosen for them");
    let (mut appearances, now) = (archetype.get::<&mut Appearance>(), Epoch::now());
    for (row, character) in characters.iter_mut().enumerate() {
        if !character.appearance_epoch.is_before(now) {
            continue;
        }
        let then = std::mem::replace(&mut character.appearance_epoch, now);
        if let (Some(all), Some(rig)) = (&mut appearances, rigs.get(character.rig)) {
            all[row] =
                rig.history.between(then, now).fold(all[row], |old, to| to.fit_appearance(old));
        }
    }
}

/// Gives the characters from `first` on a copy each.
fn copy_extras(all: &mut [Extras], rigs: &Rigs, frame: &mut Frame, first: usize) {
    let ((states, table), now) = (frame.split_extras(), Epoch::now());
    table.fill_from(first, all, |index, extras, slot| {
        if extras.epoch.is_before(now)
            && let Some(rig) = rigs.get(states[index].rig)
        {
            extras.follow(rig);
        }
        if !extras.is_empty() {
            slot.set(extras);
        }
    });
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
        let now = Epoch::now();
        for (row, (character, state)) in (first..).zip(characters.iter_mut().zip(states)) {
            self.describe(row, character, state);
            character.teleported = false;
            let Some(rig) = rigs.get(character.rig) else { continue };
            if let Some(layer) = character.animator.advance_one_clip(rig, seconds, now) {
                (state.layers[0], state.layer_count) = (layer, 1);
            } else {
                self.animate_mixed(rig, seconds, row, &mut character.animator, state);
            }
        }
    }

    #[inline(never)]
    fn animate_mixed(
        &self,
        rig: &Rig,
        seconds: f64,
        row: usize,
        animator: &mut Animator,
        state: &mut CharacterState,
    ) {
        if let Some(Velocity(velocity)) = self.velocities.get(row) {
            animator.set_ground_speed(velocity.xz().length() / state.scale.z.abs());
        }
        animator.advance(rig, seconds);
        animator.stack(rig).write_to(state);
    }

    /// Overwrites `state`, leaving it without layers. Field by field is faster than building a state
    /// and copying it, since wide reads of fresh narrow writes stall.
    #[inline(always)]
    fn describe(&self, row: usize, character: &AnimatedCharacter, state: &mut CharacterState) {
        let entity_bits = || {
            // SAFETY: the ids in an archetype are those of its world's live entities.
            unsafe { self.world.find_entity_from_id(self.entities[row]) }.to_bits().get()
        };
        // Naming every field makes a new one an error here.
        let CharacterState {
            id,
            rig,
            position,
            rotation,
            scale,
            tint,
            views,
            flags,
            layers,
            layer_count,
        } = state;
        *id = self.ids.get(row).map_or_else(entity_bits, |id| id.0);
        *rig = character.rig;
        *position = self.positions.get(row).unwrap_or(&Position(Vec3::ZERO)).0;
        *rotation = self.facings.get(row).unwrap_or(&Facing(Quat::IDENTITY)).0;
        *scale = self.scales.get(row).unwrap_or(&Scale(Vec3::ONE)).0;
        *tint = self.tints.get(row).unwrap_or(&Tint(Vec4::ONE)).0;
        *views = self.visibilities.get(row).unwrap_or(&Visibility::ALL).0;
        *flags = (u8::from(character.teleported) * CharacterState::TELEPORTED)
            | (u8::from(character.highlighted) * CharacterState::HIGHLIGHTED)
            | (u8::from(character.ghost) * CharacterState::GHOST);
        (*layers, *layer_count) = (const { [Layer::UNUSED; MAX_LAYERS] }, 0);
    }
}
