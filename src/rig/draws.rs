//! What any renderer draws of a rig: which level, and each batch in which materials and for whom.

use std::ops::Range;

use super::packed::{BatchHeader, LevelHeader, PackedBatch};
use super::regions::{Correction, Region};
use super::{Appearance, MaterialId, PartId, Rig, TextureId};

/// What a draw asks of a character's appearance. The default asks nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Condition {
    pub part: Option<PartId>,
    /// A bit for each texture set in which it is not drawn.
    pub absent_from_sets: u32,
}

impl Condition {
    /// As the shaders take it.
    pub fn words(self) -> [u32; 2] {
        [self.part.map_or(0, |part| u32::from(part.0) + 1), self.absent_from_sets]
    }
}

/// A material with another base colour texture, in some texture sets.
pub(crate) struct Retexture {
    pub material: MaterialId,
    pub texture: TextureId,
    sets: u32,
}

/// On the GPU, these follow the rig's own materials.
pub(crate) fn retextures(rig: &Rig) -> Vec<Retexture> {
    let mut all = Vec::<Retexture>::new();
    for (number, set) in rig.customization.texture_sets.iter().enumerate() {
        for &(material, texture) in &set.swaps {
            match all.iter_mut().find(|own| (own.material, own.texture) == (material, texture)) {
                Some(known) => known.sets |= 1 << number,
                None => all.push(Retexture { material, texture, sets: 1 << number }),
            }
        }
    }
    all
}

/// The draws of a mesh with `material`: one for each texture that the sets give it, each with its
/// material on the GPU.
pub(crate) fn in_texture_sets(
    rig: &Rig,
    retextures: &[Retexture],
    material: usize,
    condition: Condition,
) -> impl Iterator<Item = (usize, Condition)> {
    let own = (rig.materials().len()..)
        .zip(retextures)
        .filter(move |(_, each)| each.material.index() == material);
    let replaced = own.clone().fold(0, |sets, (_, each)| sets | each.sets);
    let draws =
        std::iter::once((material, replaced)).chain(own.map(|(index, each)| (index, !each.sets)));
    draws.map(move |(material, absent)| {
        (material, Condition { absent_from_sets: condition.absent_from_sets | absent, ..condition })
    })
}

impl PackedBatch<'_> {
    /// Before texture sets give it other materials.
    pub fn condition(&self) -> Condition {
        let part = (self.part != BatchHeader::NONE).then(|| PartId::new(self.part as usize));
        Condition { part, absent_from_sets: self.absent_from_sets }
    }
}

/// Picks levels of detail as `classify.comp` does.
pub(crate) struct LevelPicker {
    levels: Vec<LevelHeader>,
    pub chains: [Range<usize>; 2],
    /// A character that lacks any of these parts takes the second chain.
    whole_parts: u64,
}

impl LevelPicker {
    pub fn of(rig: &Rig) -> Self {
        let (levels, chains) = (rig.packed.levels.clone(), rig.packed.chains());
        Self { levels, chains, whole_parts: rig.appearance().parts() }
    }

    /// The coarsest level that strays by less than `max_error` pixels.
    #[inline]
    pub fn pick(
        &self,
        (appearance, hides_meshes): (&Appearance, bool),
        pixels_per_unit: f32,
        max_error: f32,
    ) -> usize {
        let chain = &self.chains[usize::from(self.whole_parts & !appearance.parts() != 0)];
        let will_do = |&level: &usize| {
            let LevelHeader { error, is_separable, .. } = self.levels[level];
            (!hides_meshes || is_separable != 0) && error * pixels_per_unit < max_error
        };
        chain.clone().rev().find(will_do).unwrap_or(chain.start)
    }
}

impl Rig {
    /// What corrects an aggregate level, for each texture set.
    pub(crate) fn regions_by_set(&self) -> impl Iterator<Item = &[Region]> {
        let sets = self.customization.texture_sets.len().max(1);
        self.packed.regions.chunks(self.packed.regions.len().div_ceil(sets).max(1))
    }

    /// The most that a correction may scale an aggregate level by.
    pub(crate) fn largest_correction(&self) -> f32 {
        let everything = self.appearance().with_parts(u64::MAX);
        let scales = self.regions_by_set().map(|own| Correction::of(own, &everything).scale);
        scales.filter(|scale| scale.is_finite()).fold(1.0, f32::max)
    }
}
