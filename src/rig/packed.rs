//! A rig's levels of detail in the form that a crowd draws, so that installing them is a copy.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Vec3};

use super::regions::Region;
use super::{Aabb, Appearance, Mesh, Rig};

/// Levels of detail in a chain, the full rig included.
pub(crate) const MAX_LEVELS: usize = 12;
/// The most times that a batch repeats its triangles.
pub(crate) const MAX_COPIES: u32 = 64;

/// Flat arrays of plain data, with no padding. Each batch in turn takes its share of `mesh_ranges`,
/// `vertices`, `wide_vertices`, `tangent_vertices`, `morph_deltas` and `indices`.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Packed {
    /// One chain of levels after another, each starting with the full rig. The *whole* chain merges
    /// all that it can, and the *modular* one keeps parts apart. A rig without parts has only the first,
    /// and one that declares its appearances only the second.
    pub levels: Vec<LevelHeader>,
    /// Whether it has no levels only because they were turned off.
    pub levels_skipped: bool,
    /// For each texture set, what [`Correction::of`](super::regions::Correction::of) takes. It may be
    /// empty.
    pub regions: Vec<Region>,
    /// By level.
    pub batches: Vec<BatchHeader>,
    pub mesh_ranges: Vec<MeshRange>,
    pub vertices: Vec<PackedVertex>,
    pub wide_vertices: Vec<WideVertex>,
    pub tangent_vertices: Vec<TangentVertex>,
    pub morph_deltas: Vec<PackedDelta>,
    /// Counted from their batch's first vertex.
    pub indices: Vec<u32>,
    /// For each mesh range of level 0 in turn: where each vertex of that mesh is in its batch.
    pub vertex_map: Vec<u32>,
    /// One for each clip, then one for the rest pose.
    pub sharing: Vec<ClipSharing>,
    /// For each clip, then the rest pose: around all that the last level of each chain does in it.
    pub far_bounds: Vec<[Ellipsoid; 2]>,
    pub joint_reaches: Vec<JointReach>,
    /// For each morph, the furthest that a weight of one moves a vertex in any pose, in model space.
    pub morph_reaches: Vec<f32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LevelHeader {
    /// How far it strays from the full rig, in model space.
    pub error: f32,
    /// Within its chain.
    pub number: u16,
    /// Whether each of its meshes stands for one of the rig's, so that any can be hidden.
    pub is_separable: u8,
    /// Whether it has one shape for every choice of parts.
    pub is_aggregate: u8,
}

/// How much of each array belongs to one batch: a level's triangles that share a material, and depend
/// on a character's appearance in the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BatchHeader {
    /// In `levels`.
    pub level: u32,
    pub material: u32,
    /// It is drawn only with this part, unless that is [`Self::NONE`].
    pub part: u32,
    /// A bit for each texture set in which it is not drawn.
    pub absent_from_sets: u32,
    /// The named colour that multiplies it, or [`Self::NONE`], or [`Self::WEIGHTS_IN_UV`].
    pub color: u32,
    /// A tiny batch repeats its vertices and indices, so that one instance draws this many characters.
    pub copies: u32,
    pub mesh_ranges: u32,
    /// In all copies, as are `wide_vertices` and `indices`.
    pub vertices: u32,
    /// Zero, or as many as `vertices`; so are `tangent_vertices`.
    pub wide_vertices: u32,
    pub tangent_vertices: u32,
    pub morph_deltas: u32,
    pub indices: u32,
}

impl BatchHeader {
    pub const NONE: u32 = u32::MAX;
    /// A proxy has no texture, so each of its texture coordinates holds two named colours' weights: a
    /// whole number of 24 bits.
    pub const WEIGHTS_IN_UV: u32 = Appearance::MAX_COLORS as u32;
}

/// One mesh's triangles within the first copy of its batch. A batch's ranges follow each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MeshRange {
    /// The mesh of the full rig that they stand for, or [`Self::SEVERAL`].
    pub mesh: u32,
    pub first_index: u32,
    pub index_count: u32,
}

impl MeshRange {
    pub const SEVERAL: u32 = u32::MAX;
}

/// The crowd's vertex: 44 bytes in place of 80.
#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PackedVertex {
    pub position: [f32; 3],
    pub normal: [i8; 3],
    /// Which of its batch's copies it is in.
    pub copy: u8,
    pub uv: [f32; 2],
    /// The square root of the colour, which spends the bits where the eye wants them.
    pub color: [u8; 4],
    pub joints: [u16; 4],
    /// It is hidden along with this mesh.
    pub mesh: u16,
    /// The first weight is what these leave, so the sum is exactly one.
    pub later_weights: [u16; 3],
}

/// What a vertex has beyond four influences. Only meshes that need it have these.
#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WideVertex {
    pub joints: [u16; 4],
    pub weights: [f32; 4],
    /// Its first morph delta, counted from its batch's first, and how many it has.
    pub morphs: [u32; 2],
}

/// What a vertex has for a normal map, or for a map with coordinates of its own. Only meshes whose
/// material needs it have these.
#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TangentVertex {
    pub tangent: [i8; 4],
    pub second_uv: [f32; 2],
}

impl TangentVertex {
    pub fn of(mesh: &Mesh, vertex: usize) -> Self {
        let tangent = mesh.tangents.get(vertex).copied().unwrap_or_default();
        Self {
            tangent: tangent.to_array().map(|value| (value * 127.0).round() as i8),
            second_uv: mesh.second_uvs.get(vertex).copied().unwrap_or_default().into(),
        }
    }
}

/// How one morph moves one vertex.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PackedDelta {
    /// `w` is the morph's number.
    pub position: [f32; 4],
    pub normal: [f32; 4],
}

/// How finely far characters share a clip's poses, at best.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ClipSharing {
    /// Poses are taken at both ends of this many equal parts of the clip.
    pub steps: u32,
    /// The furthest that using the nearest of them moves a vertex, in model space.
    pub error: f32,
}

impl ClipSharing {
    pub const MAX_STEPS: u32 = 1 << 14;
}

/// The rows of an affine matrix, which takes the unit sphere to model space.
#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Ellipsoid(pub [[f32; 4]; 3]);

impl Ellipsoid {
    pub fn new(center: Vec3, axes: Mat3) -> Self {
        Self([0, 1, 2].map(|row| axes.row(row).extend(center[row]).into()))
    }

    pub fn around(bounds: &Aabb) -> Self {
        Self::new(bounds.center(), Mat3::from_diagonal(bounds.size() * 0.75_f32.sqrt()))
    }
}

/// Bounds what overriding one joint can do, under any layers.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct JointReach {
    /// The most that the joints above it scale by.
    pub parent_scale: f32,
    /// The furthest from it that a vertex which it carries gets, in model space.
    pub reach: f32,
}

/// One batch's share of a [`Packed`].
#[derive(Clone, Copy)]
pub(crate) struct PackedBatch<'a> {
    pub level: usize,
    pub material: usize,
    pub part: u32,
    pub absent_from_sets: u32,
    pub color: u32,
    pub copies: u32,
    pub mesh_ranges: &'a [MeshRange],
    pub vertices: &'a [PackedVertex],
    pub wide_vertices: &'a [WideVertex],
    pub tangent_vertices: &'a [TangentVertex],
    pub morph_deltas: &'a [PackedDelta],
    pub indices: &'a [u32],
}

impl WideVertex {
    pub fn is_needed(mesh: &Mesh) -> bool {
        !mesh.morphs.is_empty() || mesh.influences.iter().any(|each| each.weights[4] > 0.0)
    }

    /// One for each of the mesh's vertices. Its morph deltas are appended to `deltas`, by vertex.
    pub fn all_of(mesh: &Mesh, deltas: &mut Vec<PackedDelta>) -> Vec<Self> {
        let mut wide: Vec<Self> = (mesh.influences.iter())
            .map(|all| Self {
                joints: std::array::from_fn(|i| all.joints[4 + i].0),
                weights: std::array::from_fn(|i| all.weights[4 + i]),
                morphs: [0; 2],
            })
            .collect();
        let targets = mesh.morphs.iter();
        let mut all: Vec<_> =
            targets.flat_map(|t| t.deltas.iter().map(|delta| (t.morph, delta))).collect();
        all.sort_by_key(|(_, delta)| delta.vertex);
        for (morph, delta) in all {
            let [first, count] = &mut wide[delta.vertex as usize].morphs;
            *first = deltas.len() as u32 - *count;
            *count += 1;
            deltas.push(PackedDelta {
                position: delta.position.extend(morph.index() as f32).into(),
                normal: delta.normal.extend(0.0).into(),
            });
        }
        wide
    }
}

impl Packed {
    /// The levels for characters that show every part, and for those that do not.
    pub fn chains(&self) -> [Range<usize>; 2] {
        let last = self.levels.iter().rposition(|level| level.number == 0).unwrap_or(0);
        [0..if last == 0 { self.levels.len() } else { last }, last..self.levels.len()]
    }

    /// # Panics
    /// If the headers claim more than the arrays hold, which [`check`](Self::check) rules out.
    pub fn batches(&self) -> impl Iterator<Item = PackedBatch<'_>> {
        fn take<'a, T>(rest: &mut &'a [T], count: u32) -> &'a [T] {
            rest.split_off(..count as usize).expect("checked")
        }
        let (mut ranges, mut indices) = (&self.mesh_ranges[..], &self.indices[..]);
        let (mut vertices, mut wide) = (&self.vertices[..], &self.wide_vertices[..]);
        let (mut tangents, mut deltas) = (&self.tangent_vertices[..], &self.morph_deltas[..]);
        self.batches.iter().map(move |header| PackedBatch {
            level: header.level as usize,
            material: header.material as usize,
            part: header.part,
            absent_from_sets: header.absent_from_sets,
            color: header.color,
            copies: header.copies,
            mesh_ranges: take(&mut ranges, header.mesh_ranges),
            vertices: take(&mut vertices, header.vertices),
            wide_vertices: take(&mut wide, header.wide_vertices),
            tangent_vertices: take(&mut tangents, header.tangent_vertices),
            morph_deltas: take(&mut deltas, header.morph_deltas),
            indices: take(&mut indices, header.indices),
        })
    }

    /// Each mesh of the full rig that has triangles: its batch's number, its own number, and where
    /// each of its vertices is in that batch.
    pub fn mapped_meshes<'a>(
        &'a self,
        rig: &'a Rig,
    ) -> impl Iterator<Item = (usize, usize, &'a [u32])> {
        let mut map = &self.vertex_map[..];
        self.full_meshes().map(move |(batch, mesh)| {
            (batch, mesh, map.split_off(..rig.meshes[mesh].positions.len()).expect("checked"))
        })
    }

    pub(super) fn full_meshes(&self) -> impl Iterator<Item = (usize, usize)> {
        let full = self.batches().take_while(|batch| batch.level == 0).enumerate();
        full.flat_map(|(at, batch)| batch.mesh_ranges.iter().map(move |r| (at, r.mesh as usize)))
    }
}

impl PackedBatch<'_> {
    /// In one copy.
    pub fn vertex_count(&self) -> usize {
        self.vertices.len() / self.copies as usize
    }

    /// In one copy.
    pub fn index_count(&self) -> usize {
        self.indices.len() / self.copies as usize
    }
}
