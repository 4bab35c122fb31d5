//! A packed batch, on the GPU.

use crate::renderer::RenderError;
use crate::renderer::sdl::OwnCommands;
use crate::renderer::vertices::{GpuMesh, MeshData, VertexKind};
use crate::rig::packed::PackedBatch;

/// One draw call's geometry.
pub(in crate::renderer) struct Batch {
    pub mesh: GpuMesh,
    /// In one copy.
    pub index_count: u32,
    pub copies: u32,
}

impl Batch {
    pub fn upload(commands: &OwnCommands, batch: &PackedBatch) -> Result<Self, RenderError> {
        let data = MeshData {
            kind: VertexKind::Crowd,
            material: batch.material,
            vertices: &[bytemuck::cast_slice(batch.vertices)],
            wide: batch.wide_vertices,
            morph_deltas: batch.morph_deltas,
            indices: batch.indices,
        };
        let mesh = GpuMesh::new(commands, &data)?;
        Ok(Self { mesh, index_count: batch.index_count() as u32, copies: batch.copies })
    }
}
