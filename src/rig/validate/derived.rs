//! Checks the derived sections of a `.rig` file against its sources. The shaders trust every offset
//! in them.

use glam::Vec4;

use super::magnitude::{Extremes, size};
use super::{Counts, is_unit, require};
use crate::rig::bounds::Bounds;
use crate::rig::error::within;
use crate::rig::ids::MAX_IDS;
use crate::rig::table::{Slot, Table, Timeline};
use crate::rig::{Limits, Rig, RigError};

pub fn check(
    rig: &Rig,
    sources: Counts,
    extremes: &Extremes,
    limits: &Limits,
) -> Result<(), RigError> {
    check_table(rig, extremes, limits)?;
    within("levels of detail", "materials", rig.materials.len(), MAX_IDS)?;
    rig.materials.iter().try_for_each(|material| sources.check_material(material))?;
    require(bounds_fit(&rig.bounds, rig), "bounds", "they do not fit the rig")?;
    rig.packed.check(rig).map_err(|cause| RigError::invalid("packed vertices", cause))
}

fn check_table(rig: &Rig, extremes: &Extremes, limits: &Limits) -> Result<(), RigError> {
    let table = &rig.table;
    let channels = table.morph_channel(rig.morphs.len());
    let shaped = table.timelines.len() == rig.clips.len() + 1 && table.values.len() >= channels;
    require(shaped, "baked clips", "they do not fit the rig's clips and joints")?;
    // As in baking, a row counts even where nothing moves.
    let rows: usize = table.timelines.iter().map(|timeline| timeline.times.len()).sum();
    let values = (table.values.len() - channels).max(rows);
    within("baked clips", "baked_bytes", values * size_of::<Vec4>(), limits.baked_bytes)?;
    // Clips that shared rows would make checking them take far longer than reading them.
    let apart = table.timelines.is_sorted_by(|a, b| rows_end(a) <= b.first.into());
    require(apart, "baked clips", "their rows overlap")?;

    // A value that its keys cannot reach could overflow a pose, which `extremes` has ruled out.
    let is_reachable = |channel: usize, value: Vec4| match extremes.of_channel(channel) {
        Some(largest) => value.is_finite() && size(value) <= 2.0 * largest,
        None => is_unit(value),
    };
    let rest = table.values[..channels].iter().enumerate().all(|(at, &v)| is_reachable(at, v));
    require(rest, "baked clips", "a rest value is out of range")?;

    let clips = rig.clips.iter().map(|clip| (&*clip.name, clip.duration));
    for (timeline, (name, duration)) in
        table.timelines.iter().zip(clips.chain([("rest pose", 0.0)]))
    {
        let place = format_args!("baked clip {name:?}");
        let times = &timeline.times;
        let spans = times.first() == Some(&0.0) && times.last() == Some(&duration);
        require(spans && times.is_sorted(), place, "its rows do not run from start to end")?;
        require(slots_fit(timeline, table, channels), place, "a channel is outside the table")?;
        for (channel, &slot) in timeline.slots.iter().enumerate() {
            let rows = if slot.moves() { times.len() as u32 } else { 1 };
            let values = (0..rows).map(|row| table.values[slot.index(row * timeline.stride)]);
            // Half way between opposite quaternions there is no rotation.
            let mut steps = values.clone().zip(values.clone().skip(1));
            let sound = values.clone().all(|value| is_reachable(channel, value))
                && (extremes.of_channel(channel).is_some() || steps.all(|(a, b)| a.dot(b) > -0.5));
            require(sound, place, "a value is out of its keys' range")?;
        }
    }
    Ok(())
}

fn rows_end(timeline: &Timeline) -> u64 {
    u64::from(timeline.first) + timeline.times.len() as u64 * u64::from(timeline.stride)
}

/// Whether the moving channels are a row's columns in order, and all rows and constants are there.
fn slots_fit(timeline: &Timeline, table: &Table, channels: usize) -> bool {
    let Timeline { first, stride, slots, .. } = timeline;
    let moving = slots.iter().filter(|slot| slot.moves()).copied();
    slots.len() == channels
        && rows_end(timeline) <= (table.values.len() as u64).min(Slot::MOVES.into())
        && moving.eq((*first..first + stride).map(|index| Slot(index | Slot::MOVES)))
        && slots.iter().all(|slot| slot.index(0) < table.values.len())
}

fn bounds_fit(bounds: &Bounds, rig: &Rig) -> bool {
    let Bounds { parts, clips, reach, morph_extremes } = bounds;
    let boxes = clips.iter().chain(parts.iter().map(|part| &part.unmorphed));
    let morphs = parts.iter().flat_map(|part| &part.morphs);
    let distances = reach.iter().chain(morph_extremes).chain(morphs.clone().map(|(_, d)| d));
    clips.len() == rig.table.timelines.len()
        && morph_extremes.len() == rig.morphs.len()
        && !parts.is_empty()
        && parts.iter().all(|part| part.joint < rig.joints.len())
        && morphs.into_iter().all(|&(morph, _)| morph < rig.morphs.len())
        && boxes.into_iter().all(|aabb| !aabb.is_empty())
        && distances.into_iter().all(|&distance| distance >= 0.0)
}
