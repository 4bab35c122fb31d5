//! Checks what a rig's appearances choose from.

use std::collections::BTreeSet;
use std::fmt::Display;

use glam::Vec3;

use super::require;
use crate::rig::customization::Customization;
use crate::rig::error::within;
use crate::rig::{Appearance, Rig, RigError};

const MAX_COLOR_RANGES: usize = 256;

/// `textures` are counted apart, since a file's are decoded last.
pub(crate) fn check(rig: &Rig, textures: usize) -> Result<(), RigError> {
    let all = &rig.customization;
    check_names("part", all.parts.iter().map(|part| &*part.name), Appearance::MAX_PARTS)?;
    check_names("slot", all.slots.iter().map(|slot| &*slot.name), Appearance::MAX_PARTS)?;
    check_names("colour", all.colors.iter().map(|color| &*color.name), Appearance::MAX_COLORS)?;
    let set_names = all.texture_sets.iter().map(|set| &*set.name);
    check_names("texture set", set_names, Appearance::MAX_TEXTURE_SETS)?;
    check_slots(all)?;

    for color in &all.colors {
        let place = format_args!("colour {:?}", color.name);
        require(!color.ranges.is_empty(), place, "it needs a range")?;
        within(place, "ranges", color.ranges.len(), MAX_COLOR_RANGES)?;
        let is_color = |end: Vec3| end.cmpge(Vec3::ZERO).all() && end.cmple(Vec3::ONE).all();
        let sound = color.ranges.iter().all(|&(from, to)| is_color(from) && is_color(to));
        require(sound, place, "its ranges must lie in 0..=1")?;
    }

    check_weights("texture sets", all.texture_sets.iter().map(|set| set.weight))?;
    for (index, set) in all.texture_sets.iter().enumerate() {
        let place = format_args!("texture set {:?}", set.name);
        require(index > 0 || set.swaps.is_empty(), place, "the first set replaces nothing")?;
        let mut swapped = BTreeSet::new();
        for &(id, texture) in &set.swaps {
            require(texture.index() < textures, place, "names a texture that does not exist")?;
            let material = rig.materials.get(id.index());
            let Some(material) = material.filter(|own| own.base_color_texture.is_some()) else {
                return Err(RigError::invalid(place, "names a material without a texture"));
            };
            let cause = format_args!("material {:?} gets two textures", material.name);
            require(swapped.insert(id), place, cause)?;
        }
    }

    let sound = [all.mesh_parts.len(), all.mesh_colors.len()] == [rig.meshes.len(); 2]
        && all.mesh_parts.iter().flatten().all(|part| part.index() < all.parts.len())
        && all.mesh_colors.iter().flatten().all(|color| color.index() < all.colors.len());
    require(sound, "meshes", "each needs a known part or none, and a known colour or none")
}

fn check_slots(all: &Customization) -> Result<(), RigError> {
    let mut slotted = 0;
    for slot in &all.slots {
        let place = format_args!("slot {:?}", slot.name);
        check_weights(place, slot.choices.iter().map(|choice| choice.1))?;
        let empty = slot.choices.iter().filter(|choice| choice.0.is_none()).count();
        require(empty < slot.choices.len(), place, "it has no part")?;
        require(empty <= 1, place, "it has more than one empty choice")?;
        for part in slot.choices.iter().filter_map(|choice| choice.0) {
            let free = part.bit() & all.all_parts() & !slotted != 0;
            require(free, place, "a part does not exist, or is in a slot already")?;
            slotted |= part.bit();
        }
    }
    require(all.slots.is_empty() || slotted == all.all_parts(), "slots", "a part is in none")
}

fn check_names<'a>(
    kind: &str,
    mut names: impl ExactSizeIterator<Item = &'a str>,
    most: usize,
) -> Result<(), RigError> {
    let cause = format_args!("there are {}, and a rig may have {most}", names.len());
    require(names.len() <= most, format_args!("{kind}s"), cause)?;
    let mut seen = BTreeSet::new();
    names.try_for_each(|name| {
        require(seen.insert(name), format_args!("{kind} {name:?}"), "there are two of that name")
    })
}

fn check_weights(
    place: impl Display,
    mut weights: impl Iterator<Item = f32> + Clone,
) -> Result<(), RigError> {
    let sound = weights.clone().sum::<f32>().is_finite() && weights.all(|weight| weight >= 0.0);
    require(sound, place, "a weight is negative, or not finite")
}
