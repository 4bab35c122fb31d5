//! Entities that ride on others.

use std::ops::Range;

use hecs::{Archetype, Component, Entity, World};

use super::{AnimatedCharacter, Facing, Position, Scale};
use crate::animation::{Attachment, CharacterState, Frame};
use crate::parallel::{self, STATES_PER_TASK};
use crate::rig::history::Epoch;
use crate::rig::{JointId, Rigs, Transform};

/// Keeps a character on a joint of another, as [`Frame::attach`] does: a rider, or a banner.
///
/// [`animate`](super::animate) writes where that is to its [`Position`], [`Facing`] and [`Scale`],
/// if it has them. So it stays there once this is removed, or its parent despawned.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AttachedTo {
    /// An entity with an [`AnimatedCharacter`] or a [`CharacterState`].
    pub parent: Entity,
    /// A joint of the parent's rig. It follows a [hot reload](Rigs::replace) by name.
    pub joint: JointId,
    /// From the character's model space to the joint's own.
    pub offset: Transform,
    epoch: Epoch,
}

impl AttachedTo {
    /// With the character's origin and axes on the joint's.
    pub fn new(parent: Entity, joint: JointId) -> Self {
        Self { parent, joint, offset: Transform::IDENTITY, epoch: Epoch::now() }
    }

    /// With another offset.
    #[must_use]
    pub fn with_offset(self, offset: Transform) -> Self {
        Self { offset, ..self }
    }
}

const NOT_IN_FRAME: u32 = u32::MAX;

/// Moves the attached characters of `frame`, which has just been filled from `world`.
pub(super) fn attach(world: &World, rigs: &Rigs, frame: &mut Frame) {
    let attached = || in_frame(world).filter(|(each, _)| each.has::<AttachedTo>());
    let count = attached().map(|(_, places)| places.len()).sum();
    if count == 0 {
        return;
    }
    let mut indices = std::mem::take(&mut frame.attachments.indices);
    index_entities(world, &mut indices);
    let mut list = std::mem::take(&mut frame.attachments.list);
    list.resize(count, Attachment::new(0, 0, JointId::new(0)));

    let (mut rest, now) = (&mut list[..], Epoch::now());
    for (archetype, places) in attached() {
        let mut column = archetype.get::<&mut AttachedTo>().expect("it was chosen for them");
        let out = rest.split_off_mut(..places.len()).expect("they were counted");
        parallel::for_each_chunk_pair(&mut column, out, STATES_PER_TASK, |first, column, out| {
            for ((child, each), out) in (places.start + first..).zip(column).zip(out) {
                let index =
                    indices.get(each.parent.id() as usize).filter(|_| world.contains(each.parent));
                let parent = *index.unwrap_or(&NOT_IN_FRAME) as usize;
                if each.epoch.is_before(now)
                    && let Some(rig) =
                        frame.characters().get(parent).and_then(|state| rigs.get(state.rig))
                {
                    let remaps = rig.history.between(each.epoch, now);
                    each.joint = remaps.fold(each.joint, |joint, remap| remap.joint(joint));
                    each.epoch = now;
                }
                *out = Attachment { child, parent, joint: each.joint, offset: each.offset };
            }
        });
    }
    frame.attach(rigs, &list);
    (frame.attachments.list, frame.attachments.indices) = (list, indices);

    for (archetype, places) in attached() {
        let states = &frame.characters()[places];
        write_back(archetype, states, |state| Position(state.position));
        write_back(archetype, states, |state| Facing(state.rotation));
        write_back(archetype, states, |state| Scale(state.scale));
    }
}

/// Each archetype of characters, with their indices in the frame.
fn in_frame(world: &World) -> impl Iterator<Item = (&Archetype, Range<usize>)> {
    let animated = world.archetypes().filter(|each| each.has::<AnimatedCharacter>());
    let mirrored = (world.archetypes())
        .filter(|each| each.has::<CharacterState>() && !each.has::<AnimatedCharacter>());
    animated.chain(mirrored).scan(0, |end, archetype| {
        let start = std::mem::replace(end, *end + archetype.len() as usize);
        Some((archetype, start..*end))
    })
}

/// Notes each character's index in the frame, by its entity's id.
fn index_entities(world: &World, indices: &mut Vec<u32>) {
    indices.fill(NOT_IN_FRAME);
    for (archetype, places) in in_frame(world) {
        for (index, &id) in places.zip(archetype.ids()) {
            if indices.len() <= id as usize {
                indices.resize(id as usize + 1, NOT_IN_FRAME);
            }
            indices[id as usize] = index as u32;
        }
    }
}

fn write_back<T: Component>(
    archetype: &Archetype,
    states: &[CharacterState],
    component: impl Fn(&CharacterState) -> T + Sync,
) {
    let Some(mut column) = archetype.get::<&mut T>() else { return };
    parallel::for_each_chunk(&mut column, STATES_PER_TASK, |first, column| {
        column.iter_mut().zip(&states[first..]).for_each(|(own, state)| *own = component(state));
    });
}
