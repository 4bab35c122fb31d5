//! A population's members in the form that goes to the GPU. See `shaders/advance.comp`.

use bytemuck::Pod;

use super::census::Entry;
use crate::animation::population::Record;
use crate::animation::{Layer, MAX_LAYERS, Motion, Population};
use crate::renderer::appearance;
use crate::renderer::crowd::state::{State, mode_of};
use crate::renderer::crowd::usage::Usage;
use crate::renderer::shaders::constants::*;
use crate::renderer::shaders::shader_struct;
use crate::rig::{Rig, Rigs};

shader_struct!(Body {
    position: [f32; 3],
    head: u32,
    scale: [f32; 3],
    rotation: [u32; 2],
    tint: [u32; 2],
    velocity: [f32; 3],
    turn: f32,
    since_seconds: u32,
    since_fraction: f32,
});
shader_struct!(MovingLayer { choice: u32, time: f32, rate: f32, weight: f32, fade: f32 });

const _: () = assert!(LATER_LAYERS as usize == MAX_LAYERS - 1);

/// A member is spread over buffers, so that it uploads only what it has.
#[derive(Clone, Copy)]
pub(super) enum Column {
    Body,
    FirstLayer,
    LaterLayers,
    Appearance,
}

impl Column {
    pub const ALL: [Self; 4] = [Self::Body, Self::FirstLayer, Self::LaterLayers, Self::Appearance];

    /// For each slot.
    pub const fn words(self) -> usize {
        let bytes = match self {
            Self::Body => size_of::<Body>(),
            Self::FirstLayer => size_of::<MovingLayer>(),
            Self::LaterLayers => size_of::<[MovingLayer; LATER_LAYERS as usize]>(),
            Self::Appearance => size_of::<appearance::Words>(),
        };
        bytes / size_of::<u32>()
    }
}

/// Whole seconds, which wrap, and the rest.
#[inline]
pub(super) fn split_time(time: f64) -> (u32, f32) {
    let whole = time as i64;
    (whole as u32, (time - whole as f64) as f32)
}

/// What one task made of some changed slots.
#[derive(Default)]
pub(super) struct Changes {
    /// For each column, each slot and then its words.
    pub columns: [Vec<u32>; Column::ALL.len()],
    /// One for each slot.
    pub entries: Vec<Entry>,
}

impl Changes {
    pub fn pack(&mut self, population: &Population, rigs: &Rigs, usage: &Usage, slots: &[u32]) {
        self.columns.iter_mut().for_each(Vec::clear);
        self.entries.clear();
        for &slot in slots {
            let entry = self.pack_slot(population, rigs, usage, slot);
            if !matches!(entry, Entry::Drawn(_)) {
                self.push(Column::Body, slot, &Body::default());
            }
            self.entries.push(entry);
        }
    }

    #[inline]
    fn pack_slot(
        &mut self,
        population: &Population,
        rigs: &Rigs,
        usage: &Usage,
        slot: u32,
    ) -> Entry {
        let Some(record) = population.record(slot) else { return Entry::Vacant };
        let Some((record, rig)) = record.resolve(rigs) else { return Entry::Invalid };
        let (state, appearance) = (&record.state, record.appearance.if_set());
        let Some(used) = usage.get(state.rig) else { return Entry::Uninstalled };
        if state.is_ghost() || used.may_blend_with(|| appearance) {
            return Entry::Blended;
        }
        self.push(Column::Body, slot, &body(&record, used.number));
        let [first, later @ ..] = layers(rig, &record);
        self.push(Column::FirstLayer, slot, &first);
        if first.choice & LAYER_IS_FOLLOWED != 0 {
            self.push(Column::LaterLayers, slot, &later);
        }
        if let Some(appearance) = &appearance {
            self.push(Column::Appearance, slot, &appearance::words(appearance));
        }
        Entry::drawn(&record, rig, used.number)
    }

    #[inline]
    fn push<T: Pod>(&mut self, column: Column, slot: u32, value: &T) {
        let words = &mut self.columns[column as usize];
        words.push(slot);
        words.extend_from_slice(bytemuck::cast_slice(std::slice::from_ref(value)));
    }
}

#[inline]
fn body(record: &Record, rig_number: u32) -> Body {
    let has_appearance = u32::from(record.appearance.if_set().is_some()) * BODY_HAS_APPEARANCE;
    let State { position, head, scale, rotation, tint, .. } =
        State::new(&record.state, rig_number << RIG_SHIFT | has_appearance, [0; 4]);
    let (since_seconds, since_fraction) = split_time(record.since);
    let (velocity, turn) = (record.motion.velocity.into(), record.motion.turn);
    Body { position, head, scale, rotation, tint, velocity, turn, since_seconds, since_fraction }
}

/// Plain ones first. With none at all, the first has no weight.
#[inline]
fn layers(rig: &Rig, Record { state, motion, .. }: &Record) -> [MovingLayer; MAX_LAYERS] {
    let (mut all, mut count) = ([MovingLayer::default(); MAX_LAYERS], 0);
    for overlays in [false, true] {
        for (at, layer) in state.layers().iter().enumerate() {
            if layer.is_overlay() == overlays {
                all[count] = moving(rig, layer, motion.rates[at], motion.fades[at]);
                count += 1;
                all[count - 1].choice |=
                    u32::from(count < state.layers().len()) * LAYER_IS_FOLLOWED;
            }
        }
    }
    all
}

#[inline]
fn moving(rig: &Rig, layer: &Layer, rate: f32, fade: f32) -> MovingLayer {
    let choice = u32::from(layer.clip.0) | mode_of(layer) << 16;
    let once = MovingLayer { choice, time: layer.time, rate, weight: layer.weight, fade };
    Motion::frequency(rig, layer, rate).map_or(once, |(rate, duration)| {
        let cycles = f64::from(layer.time) / f64::from(duration);
        let time = if cycles.abs() < 1.0 { cycles } else { cycles.fract() } as f32;
        MovingLayer { choice: choice | LAYER_LOOPS, time, rate, ..once }
    })
}
