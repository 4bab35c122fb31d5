//! A rig's levels of detail on the GPU: their draws, and the lists of characters that those read.

use std::ops::Range;

use crate::animation::parts::Resolved;
use crate::renderer::RenderError;
use crate::renderer::mesh::{GpuMesh, MeshData, MeshHeaps};
use crate::renderer::upload::{Upload, borrowed};
use crate::renderer::vertices::VertexKind;
use crate::rig::Rig;
use crate::rig::draws::{Condition, LevelPicker, in_texture_sets, retextures};
use crate::rig::packed::{BatchHeader, LevelHeader, PackedBatch};

pub(super) struct Levels {
    /// Both chains', as [`Packed::levels`](crate::rig::packed::Packed::levels) has them.
    pub all: Vec<Level>,
    picker: LevelPicker,
    pub meshes: Vec<GpuMesh>,
}

pub(super) struct Level {
    pub header: LevelHeader,
    pub draws: Vec<LevelDraw>,
    /// One for each of its lists. The first asks nothing.
    pub conditions: Vec<Condition>,
}

/// One batch in one material.
pub(super) struct LevelDraw {
    /// In [`Levels::meshes`].
    pub mesh: usize,
    pub material: usize,
    /// Among its level's.
    pub list: usize,
    /// As in its [`BatchHeader`].
    pub color: u32,
}

impl Level {
    pub fn uses_appearance(&self) -> bool {
        self.header.is_aggregate != 0
            || self.conditions.len() > 1
            || self.draws.iter().any(|draw| draw.color != BatchHeader::NONE)
    }
}

impl Levels {
    pub fn install<'a>(
        upload: &mut Upload<'a>,
        rig: &'a Rig,
        heaps: &mut MeshHeaps,
    ) -> Result<Self, RenderError> {
        let empty =
            |&header| Level { header, draws: Vec::new(), conditions: vec![Condition::default()] };
        let mut all = Vec::from_iter(rig.packed.levels.iter().map(empty));
        let (retextures, mut meshes) = (retextures(rig), Vec::new());
        for (mesh, batch) in rig.packed.batches().enumerate() {
            meshes.push(heaps.add(upload, mesh_data(batch))?);
            let Level { draws, conditions, .. } = &mut all[batch.level];
            let own = batch.condition();
            for (material, condition) in in_texture_sets(rig, &retextures, batch.material, own) {
                let list =
                    conditions.iter().position(|&known| known == condition).unwrap_or_else(|| {
                        conditions.push(condition);
                        conditions.len() - 1
                    });
                draws.push(LevelDraw { mesh, material, list, color: batch.color });
            }
        }
        Ok(Self { all, picker: LevelPicker::of(rig), meshes })
    }

    /// The chains that a frame can use: for characters with every part, and for the others.
    pub fn chains(&self, frame_has_appearances: bool) -> [Range<usize>; 2] {
        [0, usize::from(frame_has_appearances)].map(|chain| self.picker.chains[chain].clone())
    }

    /// The coarsest level that strays by less than `max_error` pixels, as `classify.comp` picks it.
    pub fn pick(&self, character: &Resolved, pixels_per_unit: f32, max_error: f32) -> usize {
        self.picker.pick(
            (&character.appearance, character.hides_meshes),
            pixels_per_unit,
            max_error,
        )
    }

    /// A bit for each level that passes a test.
    pub fn bits(&self, test: impl Fn(&Level) -> bool) -> u32 {
        (0..).zip(&self.all).fold(0, |bits, (at, level)| bits | u32::from(test(level)) << at)
    }
}

fn mesh_data(batch: PackedBatch<'_>) -> MeshData<'_> {
    MeshData {
        kind: VertexKind::Crowd,
        material: batch.material,
        copies: batch.copies,
        streams: vec![borrowed(batch.vertices)],
        wide_vertices: borrowed(batch.wide_vertices),
        tangent_vertices: borrowed(batch.tangent_vertices),
        morph_deltas: borrowed(batch.morph_deltas),
        indices: batch.indices,
    }
}
