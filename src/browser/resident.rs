//! A rig in use, and what each of its levels draws.

use std::sync::Arc;

use crate::animation::parts::PartLookup;
use crate::rig::draws::{Condition, LevelPicker, in_texture_sets, retextures};
use crate::rig::packed::BatchHeader;
use crate::rig::shading::solid_core;
use crate::rig::{AlphaMode, Rig};

pub(super) struct Resident {
    pub rig: Arc<Rig>,
    /// What the page knows it by. No other rig ever has it.
    pub number: u32,
    pub parts: PartLookup,
    pub picker: LevelPicker,
    /// For each level.
    pub draws: Vec<Vec<LevelDraw>>,
    pub has_blended: bool,
    /// Whether its vertex shader reads appearances.
    pub is_colored: bool,
    pub largest_correction: f32,
}

/// One batch in one material.
pub(super) struct LevelDraw {
    pub batch: u32,
    pub material: u32,
    pub condition: Condition,
    pub is_blended: bool,
    /// Whether it has anything for the depth buffer.
    pub is_solid: bool,
}

impl Resident {
    pub fn new(rig: Arc<Rig>, number: u32) -> Self {
        let (materials, retextures) = (rig.drawn_materials(), retextures(&rig));
        let mut draws = Vec::from_iter(rig.packed.levels.iter().map(|_| Vec::new()));
        for (batch, own) in (0..).zip(rig.packed.batches()) {
            let each = in_texture_sets(&rig, &retextures, own.material, own.condition());
            draws[own.level].extend(each.map(|(material, condition)| {
                let is_blended = materials[material].alpha == AlphaMode::Blend;
                let is_solid = !is_blended || solid_core(&materials[material]).is_some();
                LevelDraw { batch, material: material as u32, condition, is_blended, is_solid }
            }));
        }
        Self {
            number,
            parts: PartLookup::of(&rig),
            picker: LevelPicker::of(&rig),
            has_blended: draws.iter().flatten().any(|draw| draw.is_blended),
            is_colored: rig.packed.batches().any(|batch| batch.color != BatchHeader::NONE)
                || rig.packed.levels.iter().any(|level| level.is_aggregate != 0),
            largest_correction: rig.largest_correction(),
            draws,
            rig,
        }
    }
}
