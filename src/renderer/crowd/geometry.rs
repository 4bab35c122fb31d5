//! A level of detail, merged into one compact mesh for each material.

use std::collections::BTreeMap;

use crate::renderer::RenderError;
use crate::renderer::sdl::OwnCommands;
use crate::renderer::vertices::{
    CrowdVertex, GpuMesh, MeshData, MorphDelta, VertexKind, WideVertex,
};
use crate::rig::{AlphaMode, Mesh, MeshId, Rig};

/// A mesh with fewer vertices than this is stored several times over, and one instance draws that many
/// characters. GPUs fill a wave from a single instance, so a tiny one would leave most of it idle.
const VERTICES_PER_INSTANCE: usize = 256;
const MAX_COPIES: usize = 64;

/// One draw call's geometry.
pub(in crate::renderer) struct Batch {
    pub mesh: GpuMesh,
    /// In one copy.
    pub index_count: u32,
    pub copies: u32,
}

/// A level's meshes that share a material, as one.
pub(in crate::renderer) struct Merged {
    material: usize,
    pub vertices: Vec<(CrowdVertex, WideVertex)>,
    is_wide: bool,
    morph_deltas: Vec<MorphDelta>,
    indices: Vec<u32>,
    /// For each source mesh, where each of its vertices went.
    pub origins: Vec<(MeshId, Vec<u32>)>,
}

/// Level 0 is the full rig.
pub(in crate::renderer) fn merge_level(rig: &Rig, level: usize) -> Vec<Merged> {
    let mut by_material = BTreeMap::<usize, Vec<(MeshId, &Mesh)>>::new();
    for (id, mesh) in
        rig.level_meshes(level).into_iter().filter(|(_, mesh)| !mesh.indices.is_empty())
    {
        by_material.entry(mesh.material_index()).or_default().push((id.unwrap_or(MeshId(0)), mesh));
    }
    by_material.into_iter().map(|(material, meshes)| Merged::of(rig, material, &meshes)).collect()
}

impl Merged {
    fn of(rig: &Rig, material: usize, meshes: &[(MeshId, &Mesh)]) -> Self {
        let mut merged = Self {
            material,
            vertices: Vec::new(),
            is_wide: meshes.iter().any(|(_, mesh)| WideVertex::is_needed(mesh)),
            morph_deltas: Vec::new(),
            indices: Vec::new(),
            origins: Vec::new(),
        };
        for &(id, mesh) in meshes {
            let first = merged.vertices.len() as u32;
            let wide = WideVertex::all_of(mesh, &mut merged.morph_deltas).into_iter().enumerate();
            merged
                .vertices
                .extend(wide.map(|(vertex, wide)| (CrowdVertex::of(mesh, vertex, id.0), wide)));
            merged.indices.extend(mesh.indices.iter().map(|index| first + index));
            merged.origins.push((id, (first..merged.vertices.len() as u32).collect()));
        }
        let (count, welded) = meshopt::generate_vertex_remap(&merged.vertices, None);
        merged.renumber(count, &welded);
        // The order of blended triangles is the artist's.
        if rig.materials()[material].alpha != AlphaMode::Blend {
            meshopt::optimize_vertex_cache_in_place(&mut merged.indices, count);
        }
        merged.renumber(count, &by_first_use(&merged.indices, count));
        merged
    }

    fn renumber(&mut self, count: usize, new_numbers: &[u32]) {
        let mut vertices = vec![Default::default(); count];
        self.vertices
            .iter()
            .zip(new_numbers)
            .for_each(|(&vertex, &new)| vertices[new as usize] = vertex);
        self.vertices = vertices;
        let references =
            self.origins.iter_mut().flat_map(|(_, numbers)| numbers).chain(&mut self.indices);
        references.for_each(|number| *number = new_numbers[*number as usize]);
    }

    pub fn upload(&self, commands: &OwnCommands) -> Result<Batch, RenderError> {
        let copies = (VERTICES_PER_INSTANCE / self.vertices.len()).clamp(1, MAX_COPIES);
        let (mut vertices, mut wide, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        for copy in 0..copies {
            indices.extend(self.indices.iter().map(|index| vertices.len() as u32 + index));
            vertices.extend(self.vertices.iter().map(|&(vertex, _)| vertex.in_copy(copy)));
            wide.extend(self.vertices.iter().filter(|_| self.is_wide).map(|&(_, wide)| wide));
        }
        let data = MeshData {
            kind: VertexKind::Crowd,
            material: self.material,
            vertices: &[bytemuck::cast_slice(&vertices)],
            wide: &wide,
            morph_deltas: &self.morph_deltas,
            indices: &indices,
        };
        let mesh = GpuMesh::new(commands, &data)?;
        Ok(Batch { mesh, index_count: self.indices.len() as u32, copies: copies as u32 })
    }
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
