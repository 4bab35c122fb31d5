//! A manifest's slots, colours and texture sets.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Deserialize;

use super::patterns::select;
use super::{Import, Manifest, at, load_texture};
use crate::cook::RigBuilder;
use crate::rig::validate::require;
use crate::rig::{Appearance, RigError};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ChoiceEntry {
    part: Option<String>,
    meshes: Option<Vec<String>>,
    weight: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ColorEntry {
    #[serde(default)]
    materials: Vec<String>,
    #[serde(default)]
    meshes: Vec<String>,
    ranges: Vec<ColorRange>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TextureSetEntry {
    name: String,
    weight: Option<f32>,
    #[serde(default)]
    textures: BTreeMap<String, String>,
}

/// `#rrggbb` or `#rrggbb..#rrggbb`, in sRGB.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct ColorRange(Vec3, Vec3);

impl TryFrom<String> for ColorRange {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (from, to) = text.split_once("..").unwrap_or((&text, &text));
        let ends = parse_color(from).zip(parse_color(to));
        ends.map(|(from, to)| Self(from, to))
            .ok_or_else(|| format!(r##"{text:?} is not like "#c08040" or "#c08040..#402010""##))
    }
}

fn parse_color(text: &str) -> Option<Vec3> {
    let digits = text.trim().strip_prefix('#');
    let digits = digits.filter(|d| d.len() == 6 && d.bytes().all(|d| d.is_ascii_hexdigit()))?;
    let [_, channels @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    // In double precision, so that every machine's `powf` rounds to the same `f32`.
    let linear = |byte: u8| match f64::from(byte) / 255.0 {
        dark @ ..=0.04045 => (dark / 12.92) as f32,
        light => ((light + 0.055) / 1.055).powf(2.4) as f32,
    };
    Some(channels.map(linear).into())
}

pub(super) fn declare(import: &mut Import, manifest: &Manifest) -> Result<(), RigError> {
    // Each entry searches every mesh, or decodes pictures, so too many are refused first.
    let choices = manifest.slots.values().flatten();
    for (what, count, most) in [
        ("parts", choices.filter(|choice| choice.part.is_some()).count(), Appearance::MAX_PARTS),
        ("slots", manifest.slots.len(), Appearance::MAX_PARTS),
        ("colours", manifest.colors.len(), Appearance::MAX_COLORS),
        ("texture sets", manifest.texture_sets.len(), Appearance::MAX_TEXTURE_SETS),
    ] {
        require(count <= most, what, format_args!("there are {count}, and a rig may have {most}"))?;
    }
    for (name, choices) in &manifest.slots {
        let place = format_args!("slot {name:?}");
        require(!choices.is_empty(), place, "it has no part")?;
        let mut add = |choice| add_choice(&mut import.builder, name, choice);
        choices.iter().try_for_each(&mut add).map_err(|error| error.inside(place))?;
    }
    for (name, entry) in &manifest.colors {
        let in_entry = |error: RigError| error.inside(format_args!("colour {name:?}"));
        add_color(&mut import.builder, name, entry).map_err(in_entry)?;
    }
    manifest.texture_sets.iter().try_for_each(|entry| {
        let in_entry = |error: RigError| error.inside(format_args!("texture set {:?}", entry.name));
        add_texture_set(import, entry).map_err(in_entry)
    })
}

fn select_meshes(builder: &RigBuilder, patterns: &[String]) -> Result<Vec<String>, RigError> {
    let full = builder.meshes.iter().filter(|pending| pending.level == 0);
    select("", "mesh", patterns, full.map(|pending| &*pending.mesh.name))
}

fn add_choice(builder: &mut RigBuilder, slot: &str, entry: &ChoiceEntry) -> Result<(), RigError> {
    let weight = entry.weight.unwrap_or(1.0);
    let Some(name) = &entry.part else {
        require(entry.meshes.is_none(), "", "`meshes` needs a `part` to name them")?;
        builder.add_empty_choice(slot, weight);
        return Ok(());
    };
    let patterns = entry.meshes.as_deref().unwrap_or(std::slice::from_ref(name));
    let in_part = |error: RigError| error.inside(format_args!("part {name:?}"));
    builder.add_part(slot, name, select_meshes(builder, patterns).map_err(in_part)?, weight);
    Ok(())
}

fn add_color(builder: &mut RigBuilder, name: &str, entry: &ColorEntry) -> Result<(), RigError> {
    let applies = !(entry.materials.is_empty() && entry.meshes.is_empty());
    require(applies, "", "it needs `materials`, `meshes` or both")?;
    let color = builder.add_color(name, entry.ranges.iter().map(|range| (range.0, range.1)));
    let materials = builder.materials.iter().map(|material| &*material.name);
    for material in select("", "material", &entry.materials, materials)? {
        builder.color_material(&material, color);
    }
    for mesh in select_meshes(builder, &entry.meshes)? {
        builder.color_mesh(&mesh, color);
    }
    Ok(())
}

fn add_texture_set(import: &mut Import, entry: &TextureSetEntry) -> Result<(), RigError> {
    let (mut swaps, mut loaded) = (Vec::new(), BTreeMap::new());
    for (material, file) in &entry.textures {
        let replaced = import.builder.material_mut(material).map_err(at(""))?.base_color_texture;
        // A picture file does not say how to sample it, so it is sampled as the one it replaces.
        let replaced = replaced.and_then(|id| import.builder.textures.get(id.index()));
        let sampling = replaced.map(|own| (own.wrap, own.nearest));
        let known = loaded.get(file).filter(|(own, _)| *own == sampling).map(|&(_, id)| id);
        let id = known.map_or_else(|| load_texture(import, file), Ok)?;
        if let (Some(sampling), Some(new)) = (sampling, import.builder.textures.get_mut(id.index()))
        {
            (new.wrap, new.nearest) = sampling;
        }
        loaded.insert(file, (sampling, id));
        swaps.push((&**material, id));
    }
    import.builder.add_texture_set(&entry.name, swaps, entry.weight.unwrap_or(1.0));
    Ok(())
}
