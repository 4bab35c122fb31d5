//! What a rig lets its characters' appearances choose from.

use glam::Vec3;

use super::error::find;
use super::{
    Appearance, ColorId, MaterialId, Mesh, MeshId, PartId, Rig, TextureId, TextureSetId,
    UnknownName,
};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Customization {
    pub parts: Vec<Part>,
    /// Without any, the parts are the rig's attached meshes, and all are shown by default.
    pub slots: Vec<PartSlot>,
    pub colors: Vec<NamedColor>,
    /// Empty, or else the first is the materials' own and swaps nothing.
    pub texture_sets: Vec<TextureSet>,
    /// For each of the rig's meshes.
    pub mesh_parts: Vec<Option<PartId>>,
    /// For each of the rig's meshes.
    pub mesh_colors: Vec<Option<ColorId>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Part {
    pub name: String,
}

/// Parts of which a character shows one, such as hats. Each part is in one slot.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct PartSlot {
    pub name: String,
    /// Each with its weight in a random draw. `None` leaves the slot empty. The first is the default.
    pub choices: Vec<(Option<PartId>, f32)>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct NamedColor {
    pub name: String,
    /// A random colour lies between the ends of one of these. The first one's start is the default.
    pub ranges: Vec<(Vec3, Vec3)>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TextureSet {
    pub name: String,
    /// In a random draw.
    pub weight: f32,
    /// The materials whose base colour texture it replaces.
    pub swaps: Vec<(MaterialId, TextureId)>,
}

impl Customization {
    /// For a rig that declares no slots: each attached mesh is a part, if there is a skinned body to
    /// carry it. Those past the limit stay with the body.
    pub fn infer_parts(&mut self, meshes: &[Mesh]) {
        let has_body = meshes.iter().any(|mesh| !mesh.attached);
        let mut part_of = |mesh: &Mesh| {
            let known = self.parts.iter().position(|part| part.name == mesh.name);
            let index = known.unwrap_or(self.parts.len());
            (has_body && mesh.attached && index < Appearance::MAX_PARTS).then(|| {
                self.parts.extend(known.is_none().then(|| Part { name: mesh.name.clone() }));
                PartId::new(index)
            })
        };
        self.mesh_parts = meshes.iter().map(&mut part_of).collect();
    }

    /// Whether the rig was given any of it. If not, its default appearance is the whole rig as it is.
    pub fn is_declared(&self) -> bool {
        !(self.slots.is_empty() && self.colors.is_empty() && self.texture_sets.is_empty())
    }

    /// A bit for each part.
    #[inline]
    pub fn all_parts(&self) -> u64 {
        (1 << self.parts.len()) - 1
    }

    /// Whether `appearance` leaves one of the rig's meshes in sight.
    #[inline]
    pub fn shows(&self, appearance: &Appearance, mesh: MeshId) -> bool {
        self.mesh_parts[mesh.index()].is_none_or(|part| appearance.shows(part))
    }

    /// `roll` gives numbers from 0 up to 1 for a slot, a colour or the textures, by that name.
    fn choose(&self, roll: impl Fn(&str, &str) -> [f32; 2], default: bool) -> Appearance {
        let pick = |weights: &mut dyn Iterator<Item = f32>, roll: f32| {
            let ends = Vec::from_iter(weights.scan(0.0, |sum, weight| {
                *sum += weight;
                Some(*sum)
            }));
            let point = roll * ends.last().unwrap_or(&0.0);
            ends.iter().position(|&end| default || point < end).unwrap_or(0)
        };
        let unslotted = if self.slots.is_empty() { self.all_parts() } else { 0 };
        let mut appearance = Appearance::BARE.with_parts(unslotted);
        for PartSlot { name, choices } in &self.slots {
            let index = pick(&mut choices.iter().map(|choice| choice.1), roll("slot", name)[0]);
            if let Some(part) = choices[index].0 {
                appearance = appearance.with_part(part, true);
            }
        }
        for (index, NamedColor { name, ranges }) in self.colors.iter().enumerate() {
            let [which, along] = roll("color", name);
            let (from, to) = ranges[pick(&mut ranges.iter().map(|_| 1.0), which)];
            // Even steps to the eye.
            let root = from.sqrt().lerp(to.sqrt(), along);
            appearance = appearance.with_color(ColorId::new(index), root * root);
        }
        let weights = &mut self.texture_sets.iter().map(|set| set.weight);
        appearance.with_texture_set(TextureSetId::new(pick(weights, roll("textures", "")[0])))
    }
}

impl Rig {
    /// What a character without an [`Appearance`] looks like: the first choice of each slot and colour,
    /// and the materials' own textures.
    pub fn appearance(&self) -> Appearance {
        self.customization.choose(|_, _| [0.0; 2], true)
    }

    /// Draws a part for each slot, each colour, and the textures. A seed gives the same on any machine,
    /// and the same for each slot or colour whatever others the rig has.
    pub fn random_appearance(&self, seed: u64) -> Appearance {
        let roll = |kind: &str, name: &str| {
            let hash = kind
                .bytes()
                .chain(name.bytes())
                .fold(mix(seed), |h, byte| mix(h ^ u64::from(byte)));
            [hash >> 40, hash & 0xff_ffff].map(|bits| bits as f32 / (1 << 24) as f32)
        };
        self.customization.choose(roll, false)
    }

    /// `appearance` with `part` shown in place of the others of its slot.
    #[must_use]
    pub fn equip(&self, appearance: Appearance, part: PartId) -> Appearance {
        let slots =
            self.customization.slots.iter().map(|slot| slot.choices.iter().filter_map(|c| c.0));
        let rivals = slots.filter(|parts| parts.clone().any(|own| own == part)).flatten();
        rivals.fold(appearance, |all, rival| all.with_part(rival, false)).with_part(part, true)
    }

    /// Finds a part by name.
    pub fn part(&self, name: &str) -> Result<PartId, UnknownName> {
        find("part", name, self.customization.parts.iter().map(|part| &*part.name)).map(PartId::new)
    }

    /// Finds a named colour.
    pub fn color(&self, name: &str) -> Result<ColorId, UnknownName> {
        let names = self.customization.colors.iter().map(|color| &*color.name);
        find("colour", name, names).map(ColorId::new)
    }

    /// Finds a texture set by name.
    pub fn texture_set(&self, name: &str) -> Result<TextureSetId, UnknownName> {
        let names = self.customization.texture_sets.iter().map(|set| &*set.name);
        find("texture set", name, names).map(TextureSetId::new)
    }
}

/// SplitMix64's step. It is written out because a seed's appearance must never change.
fn mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}
