//! An appearance, as JSON.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::lookup::Lookup;
use super::values::{Number, Reference, floats, list, numbers};
use crate::replay::bytes::Parsed;
use crate::rig::{Appearance, ColorId, PartId, TextureSetId};

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an appearance, as an object")]
pub(super) struct AppearanceJson {
    #[serde(default, deserialize_with = "list")]
    parts: Vec<Reference>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    colors: Vec<ColorJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    texture_set: Option<Reference>,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a colour, as an object")]
struct ColorJson {
    color: Reference,
    value: [Number; 3],
}

impl AppearanceJson {
    pub fn new(appearance: Appearance) -> Self {
        let color = |index| {
            let value = appearance.color(ColorId::new(index));
            let color = Reference::Index(index);
            (value != Vec3::ONE).then(|| ColorJson { color, value: numbers(value) })
        };
        let set = appearance.texture_set().index();
        Self {
            parts: appearance.shown().map(|part| Reference::Index(part.index())).collect(),
            colors: (0..Appearance::MAX_COLORS).filter_map(color).collect(),
            texture_set: (set > 0).then_some(Reference::Index(set)),
        }
    }

    pub fn to_appearance(&self, lookup: &Lookup<'_>) -> Parsed<Appearance> {
        let (names, mut appearance) = (lookup.names, Appearance::BARE);
        for part in &self.parts {
            let index = lookup.find("part", part, &names.parts, Appearance::MAX_PARTS - 1)?;
            appearance = appearance.with_part(PartId::new(index), true);
        }
        for ColorJson { color, value } in &self.colors {
            let index = lookup.find("colour", color, &names.colors, Appearance::MAX_COLORS - 1)?;
            appearance = appearance.with_color(ColorId::new(index), floats(*value).into());
        }
        // Every rig has set 0, even one that lists none.
        if let Some(set) =
            self.texture_set.as_ref().filter(|set| !matches!(set, Reference::Index(0)))
        {
            let last = Appearance::MAX_TEXTURE_SETS - 1;
            let index = lookup.find("texture set", set, &names.texture_sets, last)?;
            appearance = appearance.with_texture_set(TextureSetId::new(index));
        }
        Ok(appearance)
    }
}
