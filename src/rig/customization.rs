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

/// Meshes that an [`Appearance`] shows or hides together.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// What the game calls it.
    pub name: String,
}

/// Parts of which a character shows one, such as hats. Each part is in one slot.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PartSlot {
    /// What the game calls it.
    pub name: String,
    /// Each with its weight in a random draw. `None` leaves the slot empty. The first is the default.
    pub choices: Vec<(Option<PartId>, f32)>,
}

/// A colour that each [`Appearance`] sets, and that multiplies the base colour of some meshes.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct NamedColor {
    /// What the game calls it.
    pub name: String,
    /// A random colour lies between the linear ends of one of these. The first one's start is the
    /// default.
    pub ranges: Vec<(Vec3, Vec3)>,
}

/// Other base colour textures for some of a rig's materials.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TextureSet {
    /// What the game calls it.
    pub name: String,
    /// In a random draw.
    pub weight: f32,
    /// The materials whose base colour texture it replaces. Each is here once, and has one of its own.
    pub(crate) swaps: Vec<(MaterialId, TextureId)>,
}

impl PartSlot {
    /// A bit for each of its parts.
    pub(crate) fn parts(&self) -> u64 {
        self.choices.iter().filter_map(|choice| choice.0).fold(0, |bits, part| bits | part.bit())
    }
}

impl Customization {
    /// Those of every texture set.
    pub fn swaps(&self) -> impl Iterator<Item = (MaterialId, TextureId)> {
        self.texture_sets.iter().flat_map(|set| set.swaps.iter().copied())
    }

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

    /// Makes every choice at random, or without a `seed` takes the first.
    fn choose(&self, seed: Option<u64>) -> Appearance {
        let roll = |kind, name| seed.map(|seed| roll(seed, kind, name));
        let mut parts = if self.slots.is_empty() { self.all_parts() } else { 0 };
        for PartSlot { name, choices } in &self.slots {
            let index = pick(choices.iter().map(|choice| choice.1), roll("slot", name));
            parts |= choices[index].0.map_or(0, PartId::bit);
        }
        let mut appearance = Appearance::BARE.with_parts(parts);
        for (index, NamedColor { name, ranges }) in self.colors.iter().enumerate() {
            let roll = roll("color", name);
            let (from, to) = ranges[pick(ranges.iter().map(|_| 1.0), roll)];
            // Even steps to the eye.
            let root = from.sqrt().lerp(to.sqrt(), roll.map_or(0.0, |[_, along]| along));
            appearance = appearance.with_color(ColorId::new(index), root * root);
        }
        let weights = self.texture_sets.iter().map(|set| set.weight);
        appearance.with_texture_set(TextureSetId::new(pick(weights, roll("textures", ""))))
    }
}

impl Rig {
    /// What a character without an [`Appearance`] looks like: the first choice of each slot and colour,
    /// and the materials' own textures.
    pub fn appearance(&self) -> Appearance {
        self.customization.choose(None)
    }

    /// Draws a part for each slot, each colour, and the textures. A seed gives the same on any machine,
    /// and the same for each slot or colour whatever others the rig has.
    pub fn random_appearance(&self, seed: u64) -> Appearance {
        self.customization.choose(Some(seed))
    }

    /// `appearance` with `part` shown in place of the others of its slot.
    #[must_use]
    pub fn equip(&self, appearance: Appearance, part: PartId) -> Appearance {
        let slot = self.slots().iter().map(PartSlot::parts).find(|parts| parts & part.bit() != 0);
        appearance.with_parts(appearance.parts() & !slot.unwrap_or(0) | part.bit())
    }

    /// Its parts. In a rig without slots, they are the meshes that hang on its joints.
    pub fn parts(&self) -> &[Part] {
        &self.customization.parts
    }

    /// Its slots.
    pub fn slots(&self) -> &[PartSlot] {
        &self.customization.slots
    }

    /// Its named colours.
    pub fn colors(&self) -> &[NamedColor] {
        &self.customization.colors
    }

    /// Its texture sets, if it has a choice. The first is the materials' own.
    pub fn texture_sets(&self) -> &[TextureSet] {
        &self.customization.texture_sets
    }

    /// The part that a mesh belongs to. Without one, every appearance shows it.
    pub fn part_of(&self, mesh: MeshId) -> Option<PartId> {
        *self.customization.mesh_parts.get(mesh.index())?
    }

    /// Finds a part by name.
    pub fn part(&self, name: &str) -> Result<PartId, UnknownName> {
        find("part", name, self.parts().iter().map(|part| &*part.name)).map(PartId::new)
    }

    /// Finds a named colour.
    pub fn color(&self, name: &str) -> Result<ColorId, UnknownName> {
        find("colour", name, self.colors().iter().map(|color| &*color.name)).map(ColorId::new)
    }

    /// Finds a texture set by name.
    pub fn texture_set(&self, name: &str) -> Result<TextureSetId, UnknownName> {
        let names = self.texture_sets().iter().map(|set| &*set.name);
        find("texture set", name, names).map(TextureSetId::new)
    }
}

/// Two numbers from 0 up to 1, for the slot or colour of a name.
fn roll(seed: u64, kind: &str, name: &str) -> [f32; 2] {
    let bytes = kind.bytes().chain(name.bytes());
    let hash = bytes.fold(mix(seed), |hash, byte| mix(hash ^ u64::from(byte)));
    [hash >> 40, hash & 0xff_ffff].map(|bits| bits as f32 / (1 << 24) as f32)
}

/// The first, without a `roll` or without any weight.
fn pick(mut weights: impl Iterator<Item = f32> + Clone, roll: Option<[f32; 2]>) -> usize {
    let Some([roll, _]) = roll else { return 0 };
    let (point, mut end) = (roll * weights.clone().sum::<f32>(), 0.0);
    let reaches_point = |weight| {
        end += weight;
        point < end
    };
    weights.position(reaches_point).unwrap_or(0)
}

/// SplitMix64's step. It is written out because a seed's appearance must never change.
fn mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}
