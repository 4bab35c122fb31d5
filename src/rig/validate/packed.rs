//! The packed levels of detail, whose offsets the shaders trust.

use std::ops::Range;

use crate::rig::packed::{
    BatchHeader, ClipSharing, LevelHeader, MAX_COPIES, MAX_LEVELS, MeshRange, Packed, PackedBatch,
};
use crate::rig::regions::Region;
use crate::rig::{Appearance, Rig};

/// Or one for each morph, if that is more. A mesh may move a vertex twice by one morph.
const MAX_DELTAS_PER_VERTEX: usize = 1024;

impl Packed {
    /// Proves that a renderer can trust all of it, whoever wrote it. Only the lengths of `rig`'s lists
    /// are read.
    pub fn check(&self, rig: &Rig) -> Result<(), String> {
        self.check_levels(rig)?;
        self.check_headers()?;
        for (number, batch) in self.batches().enumerate() {
            batch.check(rig, &self.levels).map_err(|cause| format!("batch {number}: {cause}"))?;
        }
        self.check_vertex_map(rig)?;
        self.check_reaches(rig)?;
        let is_sound = |clip: &ClipSharing| {
            clip.steps <= ClipSharing::MAX_STEPS && (0.0..=f32::MAX).contains(&clip.error)
        };
        ensure(self.sharing.len() == rig.clips.len() + 1, "shared poses are not one to a clip")?;
        ensure(self.far_bounds.len() == self.sharing.len(), "far bounds are not one to a clip")?;
        ensure(self.sharing.iter().all(is_sound), "a clip's shared poses are out of range")
    }

    fn check_levels(&self, rig: &Rig) -> Result<(), String> {
        let is_chain = |chain: Range<usize>| {
            (1..=MAX_LEVELS).contains(&chain.len())
                && (0..)
                    .zip(&self.levels[chain])
                    .all(|(n, level)| level.number == n && level.error >= 0.0)
        };
        ensure(self.chains().into_iter().all(is_chain), "the levels do not make chains")?;
        let sets = rig.customization.texture_sets.len().max(1);
        // An opaque and a blended proxy for the body and each part, in each set.
        let proxies = 2 * (1 + rig.customization.parts.len()) * sets;
        let most = rig.source_meshes().count() + proxies;
        let are_few = self.batches.chunk_by(|a, b| a.level == b.level).all(|level| {
            level.len() <= most
                && level.iter().filter(|b| b.absent_from_sets != 0).count() <= proxies
        });
        ensure(are_few, "a level has more batches than the rig has meshes")?;
        let are_sound = self.regions.len().is_multiple_of(sets)
            && self.regions.len() / sets <= Region::MAX
            && self.regions.iter().all(Region::is_sound);
        ensure(are_sound, "the regions are out of range")
    }

    fn check_headers(&self) -> Result<(), String> {
        let fills = |count: fn(&BatchHeader) -> u32, length: usize| {
            self.batches.iter().map(|header| u64::from(count(header))).sum::<u64>() == length as u64
        };
        let is_whole = fills(|header| header.mesh_ranges, self.mesh_ranges.len())
            && fills(|header| header.vertices, self.vertices.len())
            && fills(|header| header.wide_vertices, self.wide_vertices.len())
            && fills(|header| header.tangent_vertices, self.tangent_vertices.len())
            && fills(|header| header.morph_deltas, self.morph_deltas.len())
            && fills(|header| header.indices, self.indices.len());
        ensure(is_whole, "the batches' counts do not add up to their arrays")?;
        ensure(
            self.batches.is_sorted_by_key(|batch| batch.level),
            "the batches are not in order of level",
        )
    }

    fn check_reaches(&self, rig: &Rig) -> Result<(), String> {
        let is_whole = self.joint_reaches.len() == rig.joints.len()
            && self.morph_reaches.len() == rig.morphs.len();
        ensure(is_whole, "reaches are not one to a joint and one to a morph")?;
        let mut all = bytemuck::cast_slice(&self.joint_reaches).iter().chain(&self.morph_reaches);
        ensure(all.all(|reach| (0.0..=f32::MAX).contains(reach)), "a reach is out of range")
    }

    fn check_vertex_map(&self, rig: &Rig) -> Result<(), String> {
        let count = |(_, mesh): (usize, usize)| rig.meshes[mesh].positions.len() as u64;
        let is_whole = self.full_meshes().map(count).sum::<u64>() == self.vertex_map.len() as u64;
        ensure(is_whole, "the vertex map does not match the meshes")?;
        let in_range = self.mapped_meshes(rig).all(|(batch, _, places)| {
            let header = &self.batches[batch];
            places.iter().all(|&place| place < header.vertices / header.copies)
        });
        ensure(in_range, "the vertex map names a vertex that its batch lacks")
    }
}

impl PackedBatch<'_> {
    fn check(&self, rig: &Rig, levels: &[LevelHeader]) -> Result<(), String> {
        ensure(self.level < levels.len(), "the rig lacks its level")?;
        let is_within = |id: u32, count: usize| id == BatchHeader::NONE || (id as usize) < count;
        ensure(is_within(self.part, rig.customization.parts.len()), "the rig lacks its part")?;
        ensure(is_within(self.color, 1 + Appearance::MAX_COLORS), "there is no such colour")?;
        ensure(self.material < rig.materials.len(), "the rig lacks its material")?;
        let copies = self.copies as usize;
        let is_whole = (1..=MAX_COPIES).contains(&self.copies)
            && self.vertices.len().is_multiple_of(copies)
            && self.indices.len().is_multiple_of(3 * copies)
            && !self.indices.is_empty();
        ensure(is_whole, "it is not whole copies of some triangles")?;
        let in_range = self.indices.iter().all(|&index| (index as usize) < self.vertices.len());
        ensure(in_range, "an index is past its vertices")?;
        self.check_mesh_ranges(rig)?;
        self.check_vertices(rig)?;
        let is_whole = [0, self.vertices.len()].contains(&self.tangent_vertices.len());
        ensure(is_whole, "only some of its vertices have tangents")?;
        ensure(self.tangent_vertices.iter().all(|own| are_finite(&own.second_uv)), NOT_FINITE)?;
        self.check_wide_vertices(rig)
    }

    fn check_mesh_ranges(&self, rig: &Rig) -> Result<(), String> {
        let mut next = 0;
        for range in self.mesh_ranges {
            let is_merged = self.level > 0 && range.mesh == MeshRange::SEVERAL;
            ensure(
                is_merged || (range.mesh as usize) < rig.meshes.len(),
                "the rig lacks its mesh",
            )?;
            let follows = u64::from(range.first_index) == next && range.index_count % 3 == 0;
            ensure(follows, "its meshes' triangles do not follow each other")?;
            next += u64::from(range.index_count);
        }
        ensure(next == self.index_count() as u64, "its meshes do not cover its triangles")
    }

    fn check_vertices(&self, rig: &Rig) -> Result<(), String> {
        self.vertices.iter().try_for_each(|vertex| {
            ensure(are_finite(&vertex.position) && are_finite(&vertex.uv), NOT_FINITE)?;
            ensure(has_joints(rig, vertex.joints), NO_SUCH_JOINT)?;
            let has_mesh = usize::from(vertex.mesh) < rig.meshes.len().max(1);
            ensure(has_mesh, "a vertex names a mesh that the rig lacks")?;
            ensure(u32::from(vertex.copy) < self.copies, "a vertex is in a copy that it lacks")
        })
    }

    fn check_wide_vertices(&self, rig: &Rig) -> Result<(), String> {
        let is_whole = [0, self.vertices.len()].contains(&self.wide_vertices.len());
        ensure(is_whole, "only some of its vertices are wide")?;
        let (deltas, mut read) = (self.morph_deltas.len() as u64, 0);
        for vertex in self.wide_vertices {
            ensure(are_finite(&vertex.weights), NOT_FINITE)?;
            ensure(has_joints(rig, vertex.joints), NO_SUCH_JOINT)?;
            let [first, count] = vertex.morphs.map(u64::from);
            ensure(first + count <= deltas, "a vertex is past its morph deltas")?;
            let most = rig.morphs.len().max(MAX_DELTAS_PER_VERTEX) as u64;
            ensure(count <= most, "a vertex has more deltas than the rig has morphs")?;
            read += count;
        }
        // Vertices that all looped over every delta could hang the GPU.
        ensure(read == deltas * u64::from(self.copies), "its vertices share morph deltas")?;
        self.morph_deltas.iter().try_for_each(|delta| {
            ensure(are_finite(&delta.position) && are_finite(&delta.normal), NOT_FINITE)?;
            let has_morph = (0.0..rig.morphs.len() as f32).contains(&delta.position[3]);
            ensure(has_morph, "a delta names a morph that the rig lacks")
        })
    }
}

const NOT_FINITE: &str = "a vertex has a number that is not finite";
const NO_SUCH_JOINT: &str = "a vertex names a joint that the rig lacks";

fn ensure(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

fn are_finite(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.is_finite())
}

fn has_joints(rig: &Rig, joints: [u16; 4]) -> bool {
    joints.iter().all(|&joint| usize::from(joint) < rig.joints.len())
}
