//! Merges each level of detail into one compact batch for each material and, in a modular chain, each
//! part and named colour.

use std::collections::BTreeMap;

use glam::Vec4;

use super::level::{Coloring, Lods, Variation};
use super::{far_bounds, pose_error};
use crate::rig::layering::Layering;
use crate::rig::packed::{
    BatchHeader, LevelHeader, MAX_COPIES, MeshRange, Packed, PackedDelta, PackedVertex,
    TangentVertex, WideVertex,
};
use crate::rig::{AlphaMode, Material, Mesh, MeshId, Rig};

/// A batch with fewer vertices than this is stored several times over, and one instance draws that many
/// characters. GPUs fill a wave from a single instance, so a tiny one would leave most of it idle.
const VERTICES_PER_INSTANCE: u32 = 256;

/// `rig` has its bounds.
pub(super) fn pack(rig: &Rig, lods: &Lods) -> Packed {
    let (sharing, regions) = (pose_error::measure(rig), lods.regions.clone());
    let (joint_reaches, morph_reaches) = rig.bounds.override_reaches(rig);
    let mut packed = Packed { sharing, regions, joint_reaches, morph_reaches, ..Packed::default() };
    let ids = || (0..).map(|index| Some(MeshId::new(index))).zip(&rig.meshes);
    let variations = Vec::from_iter(ids().map(|(id, mesh)| Variation::of(rig, id, mesh)));
    let layering = Layering::of(rig);
    for chain in &lods.chains {
        let full = ids().zip(&variations).map(|((id, mesh), variation)| (id, mesh, variation));
        let mut add = |number, error, mut meshes: Vec<(_, &Mesh, _)>| {
            meshes.sort_by_cached_key(|(_, mesh, _)| layering.rank(rig, mesh));
            add_level(&mut packed, rig, (number, error), &meshes, chain.is_modular);
        };
        add(0, 0.0, full.collect());
        for (number, level) in (1..).zip(&chain.levels) {
            let meshes = level.meshes.iter().map(|each| (each.source, &each.mesh, &each.variation));
            add(number, level.error, meshes.collect());
        }
    }
    packed.far_bounds = far_bounds::measure(rig, &packed);
    packed
}

/// What the meshes of one batch share. See [`BatchHeader`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct BatchKey {
    /// Keeps blended meshes in their order: only neighbours in it merge.
    layer: usize,
    material: usize,
    part: u32,
    absent_from_sets: u32,
    color: u32,
}

fn add_level(
    packed: &mut Packed,
    rig: &Rig,
    (number, error): (u16, f32),
    meshes: &[(Option<MeshId>, &Mesh, &Variation)],
    is_modular: bool,
) {
    let mut batches = BTreeMap::<BatchKey, Merged>::new();
    let mut last = None::<BatchKey>;
    for &(id, mesh, variation) in meshes.iter().filter(|(_, mesh, _)| !mesh.indices.is_empty()) {
        let (color, weights) = match &variation.coloring {
            Coloring::None => (BatchHeader::NONE, &[][..]),
            Coloring::Whole(color) => (color.0.into(), &[][..]),
            Coloring::Weights(weights) => (BatchHeader::WEIGHTS_IN_UV, &weights[..]),
        };
        let mut key = BatchKey {
            layer: last.map_or(0, |last| last.layer),
            material: mesh.material_index(),
            part: variation
                .part
                .filter(|_| is_modular)
                .map_or(BatchHeader::NONE, |part| part.0.into()),
            absent_from_sets: variation.absent_from_sets,
            color,
        };
        key.layer +=
            usize::from(rig.material_of(mesh).alpha == AlphaMode::Blend && last != Some(key));
        last = Some(key);
        batches.entry(key).or_default().add(id, mesh, rig.material_of(mesh), weights);
    }
    for (key, mut merged) in batches {
        merged.optimize(rig.materials[key.material].alpha);
        merged.append_to(packed, packed.levels.len(), key);
    }
    packed.levels.push(LevelHeader {
        error,
        number,
        is_separable: meshes.iter().all(|(id, ..)| id.is_some()).into(),
        is_aggregate: meshes.iter().any(|(.., variation)| variation.is_aggregate).into(),
    });
}

/// Welding compares its bytes, so it has no padding.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct WholeVertex(PackedVertex, WideVertex, TangentVertex);

/// A level's meshes that share a [`BatchKey`], as one.
#[derive(Default)]
struct Merged {
    vertices: Vec<WholeVertex>,
    is_wide: bool,
    has_tangents: bool,
    morph_deltas: Vec<PackedDelta>,
    indices: Vec<u32>,
    mesh_ranges: Vec<MeshRange>,
    /// Where each vertex of each source mesh is now.
    vertex_map: Vec<u32>,
}

impl Merged {
    fn add(
        &mut self,
        id: Option<MeshId>,
        mesh: &Mesh,
        material: &Material,
        color_weights: &[Vec4],
    ) {
        let (first, hidden_with) = (self.vertices.len() as u32, id.map_or(0, |id| id.0));
        let wide = WideVertex::all_of(mesh, &mut self.morph_deltas).into_iter().enumerate();
        self.has_tangents = material.needs_tangent_vertices();
        self.vertices.extend(wide.map(|(at, wide)| {
            // One that is not kept must not stop vertices from welding.
            let tangent = self.has_tangents.then(|| TangentVertex::of(mesh, at));
            WholeVertex(pack_vertex(mesh, at, hidden_with), wide, tangent.unwrap_or_default())
        }));
        for (vertex, weights) in self.vertices[first as usize..].iter_mut().zip(color_weights) {
            let [a, b, c, d] = (weights.clamp(Vec4::ZERO, Vec4::ONE) * 4095.0).round().to_array();
            vertex.0.uv = [a + 4096.0 * b, c + 4096.0 * d];
        }
        self.is_wide |= WideVertex::is_needed(mesh);
        self.mesh_ranges.push(MeshRange {
            mesh: id.map_or(MeshRange::SEVERAL, |id| id.0.into()),
            first_index: self.indices.len() as u32,
            index_count: mesh.indices.len() as u32,
        });
        self.indices.extend(mesh.indices.iter().map(|index| first + index));
        self.vertex_map.extend(first..self.vertices.len() as u32);
    }

    /// Welds equal vertices, and orders triangles and vertices for the GPU's caches. No triangle leaves
    /// its mesh's range.
    fn optimize(&mut self, alpha: AlphaMode) {
        let (count, welded) = meshopt::generate_vertex_remap(&self.vertices, None);
        self.renumber(count, &welded);
        // The order of blended triangles is the artist's.
        if alpha != AlphaMode::Blend {
            for range in &self.mesh_ranges {
                let (first, count) = (range.first_index as usize, range.index_count as usize);
                optimize_vertex_cache(&mut self.indices[first..first + count]);
            }
        }
        self.renumber(count, &by_first_use(&self.indices, count));
    }

    fn renumber(&mut self, count: usize, new_numbers: &[u32]) {
        let mut vertices = vec![Default::default(); count];
        for (&vertex, &new) in self.vertices.iter().zip(new_numbers) {
            vertices[new as usize] = vertex;
        }
        self.vertices = vertices;
        for number in self.vertex_map.iter_mut().chain(&mut self.indices) {
            *number = new_numbers[*number as usize];
        }
    }

    fn append_to(self, packed: &mut Packed, level: usize, key: BatchKey) {
        let count = self.vertices.len() as u32;
        let copies = (VERTICES_PER_INSTANCE / count).clamp(1, MAX_COPIES);
        packed.batches.push(BatchHeader {
            level: level as u32,
            material: key.material as u32,
            part: key.part,
            absent_from_sets: key.absent_from_sets,
            color: key.color,
            copies,
            mesh_ranges: self.mesh_ranges.len() as u32,
            vertices: copies * count,
            wide_vertices: if self.is_wide { copies * count } else { 0 },
            tangent_vertices: if self.has_tangents { copies * count } else { 0 },
            morph_deltas: self.morph_deltas.len() as u32,
            indices: copies * self.indices.len() as u32,
        });
        for copy in 0..copies {
            let in_copy = |&WholeVertex(base, ..): &_| PackedVertex { copy: copy as u8, ..base };
            packed.vertices.extend(self.vertices.iter().map(in_copy));
            if self.is_wide {
                packed.wide_vertices.extend(self.vertices.iter().map(|vertex| vertex.1));
            }
            if self.has_tangents {
                packed.tangent_vertices.extend(self.vertices.iter().map(|vertex| vertex.2));
            }
            packed.indices.extend(self.indices.iter().map(|index| copy * count + index));
        }
        packed.mesh_ranges.extend(self.mesh_ranges);
        packed.morph_deltas.extend(self.morph_deltas);
        if level == 0 {
            packed.vertex_map.extend(self.vertex_map);
        }
    }
}

fn pack_vertex(mesh: &Mesh, vertex: usize, hidden_with: u16) -> PackedVertex {
    let normal = mesh.normals.get(vertex).copied().unwrap_or_default();
    let [r, g, b, a] = mesh.colors.get(vertex).copied().unwrap_or(Vec4::ONE).to_array();
    let influences = &mesh.influences[vertex];
    PackedVertex {
        position: mesh.positions[vertex].into(),
        normal: normal.to_array().map(|value| (value * 127.0).round() as i8),
        copy: 0,
        uv: mesh.uvs.get(vertex).copied().unwrap_or_default().into(),
        color: [r.sqrt(), g.sqrt(), b.sqrt(), a].map(|value| (value * 255.0).round() as u8),
        joints: std::array::from_fn(|i| influences.joints[i].0),
        mesh: hidden_with,
        later_weights: std::array::from_fn(|i| {
            (influences.weights[1 + i] * 65535.0).round() as u16
        }),
    }
}

/// Costs what these triangles' own vertices do, not what the whole batch's would.
fn optimize_vertex_cache(indices: &mut [u32]) {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    indices.iter_mut().for_each(|index| *index = used.partition_point(|u| u < index) as u32);
    meshopt::optimize_vertex_cache_in_place(indices, used.len());
    indices.iter_mut().for_each(|index| *index = used[*index as usize]);
}

/// New numbers that make the vertices' memory be read in order. Unused vertices go last.
fn by_first_use(indices: &[u32], count: usize) -> Vec<u32> {
    let (mut numbers, mut next) = (vec![u32::MAX; count], 0);
    for vertex in indices.iter().map(|&index| index as usize).chain(0..count) {
        if numbers[vertex] == u32::MAX {
            numbers[vertex] = next;
            next += 1;
        }
    }
    numbers
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::cook::RigBuilder;
    use crate::rig::regions::Region;
    use crate::rig::{MorphDelta, MorphTarget, Transform};

    /// Two meshes of one material, one of them morphed.
    fn small_rig() -> Rig {
        let mut builder = RigBuilder::new("small");
        builder.options_mut().levels_of_detail = false;
        let joint = builder.add_joint("root", None, Transform::IDENTITY);
        let corners = vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
        let mut morphed = Mesh::new("morphed", corners.clone(), vec![0, 1, 2, 0, 2, 3]);
        let deltas = [1, 2].map(|vertex| MorphDelta::new(vertex, Vec3::Z, Vec3::ZERO));
        morphed.morphs.push(MorphTarget::new(builder.add_morph("out", 0.0), deltas.into()));
        builder.attach_mesh(morphed, joint);
        builder.attach_mesh(Mesh::new("plain", corners, vec![3, 2, 1]), joint);
        builder.build().unwrap()
    }

    #[test]
    fn each_mesh_keeps_its_triangles_in_its_own_range() {
        fn sorted(corners: impl Iterator<Item = [f32; 3]>) -> Vec<[u32; 3]> {
            let mut corners = Vec::from_iter(corners.map(|corner| corner.map(f32::to_bits)));
            corners.sort_unstable();
            corners
        }
        for rig in [small_rig(), Rig::mannequin()] {
            assert_eq!(rig.packed.check(&rig), Ok(()));
            for batch in rig.packed.batches().take_while(|batch| batch.level == 0) {
                let sources =
                    rig.meshes.iter().filter(|mesh| mesh.material_index() == batch.material);
                let sources = Vec::from_iter(sources);
                assert_eq!(sources.len(), batch.mesh_ranges.len());
                for (mesh, range) in sources.iter().zip(batch.mesh_ranges) {
                    let own = &batch.indices[range.first_index as usize..];
                    let own = own[..range.index_count as usize].iter();
                    assert_eq!(
                        sorted(own.map(|&index| batch.vertices[index as usize].position)),
                        sorted(mesh.indices.iter().map(|&i| mesh.positions[i as usize].into()))
                    );
                }
            }
        }
    }

    #[test]
    fn the_check_refuses_whatever_is_out_of_range() {
        let rig = small_rig();
        let damages: &[fn(&mut Packed)] = &[
            |p| p.batches[0].level = 1,
            |p| p.batches[0].material = 9,
            |p| p.batches[0].copies = 0,
            |p| p.batches[0].copies += 1,
            |p| p.batches[0].vertices = u32::MAX,
            |p| p.batches.push(p.batches[0]),
            |p| p.batches[0].part = 0,
            |p| p.batches[0].color = 5,
            |p| p.levels.clear(),
            |p| p.levels[0].number = 1,
            |p| p.levels[0].error = f32::NAN,
            |p| p.levels.extend([p.levels[0]; 2]),
            |p| p.regions.push(Region { area: f32::NAN, ..Region::default() }),
            |p| p.mesh_ranges[0].mesh = MeshRange::SEVERAL,
            |p| p.mesh_ranges[1].first_index = 0,
            |p| p.mesh_ranges[1].index_count += 3,
            |p| p.vertices[5].position[1] = f32::NAN,
            |p| p.vertices[5].uv[1] = f32::INFINITY,
            |p| p.vertices[5].joints[3] = 9,
            |p| p.vertices[5].mesh = 2,
            |p| p.vertices[5].copy = 200,
            |p| p.wide_vertices[0].joints[0] = 9,
            |p| p.wide_vertices[0].weights[0] = f32::NAN,
            |p| p.wide_vertices[0].morphs = [u32::MAX, 1],
            |p| p.wide_vertices.iter_mut().for_each(|vertex| vertex.morphs = [0, 2]),
            |p| (p.batches[0].tangent_vertices, p.tangent_vertices) = (1, vec![Default::default()]),
            |p| p.morph_deltas[0].position[3] = 1.0,
            |p| p.morph_deltas[0].position[3] = -1.0,
            |p| p.morph_deltas[0].normal[0] = f32::NAN,
            |p| p.indices[4] = p.vertices.len() as u32,
            |p| p.indices.clear(),
            |p| p.vertex_map[0] = 8,
            |p| p.vertex_map.push(0),
            |p| p.sharing.clear(),
            |p| p.far_bounds.clear(),
            |p| p.joint_reaches.clear(),
            |p| p.joint_reaches[0].reach = -1.0,
            |p| p.morph_reaches[0] = f32::NAN,
            |p| p.sharing[0].steps = u32::MAX,
            |p| p.sharing[0].error = f32::NAN,
        ];
        for (number, damage) in damages.iter().enumerate() {
            let mut packed = rig.packed.clone();
            damage(&mut packed);
            assert!(packed.check(&rig).is_err(), "damage {number}");
        }
    }
}
