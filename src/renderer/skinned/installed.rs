//! The one rig of a [`SkinnedRenderer`](super::SkinnedRenderer), on the GPU.

use crate::animation::palettes::{Row, rows_per_pose};
use crate::renderer::materials::{GpuMaterial, Workshop};
use crate::renderer::meter::span;
use crate::renderer::sdl::Gpu;
use crate::renderer::vertices::{GpuMesh, MeshData, VertexKind};
use crate::renderer::{BoneInfluence, ModelVertex, RenderError};
use crate::rig::packed::WideVertex;
use crate::rig::{Rig, RigHash};

pub(super) struct Installed {
    pub hash: RigHash,
    pub joints: usize,
    /// The rows that follow the matrices in a pose, with every morph weight at rest.
    pub rest_weights: Vec<Row>,
    /// Each with its number of indices.
    pub meshes: Vec<(GpuMesh, u32)>,
    pub materials: Vec<GpuMaterial>,
    pub workshop: Workshop,
}

impl Installed {
    pub fn new(gpu: &Gpu, rig: &Rig) -> Result<Self, RenderError> {
        span!("install rig");
        let commands = gpu.commands()?;
        let mut workshop = Workshop::new(&commands)?;
        let materials = workshop.materials(&commands, rig)?;
        let mut meshes = Vec::new();
        for mesh in rig.meshes() {
            let each_vertex = 0..mesh.positions.len();
            let vertices: Vec<_> = each_vertex.clone().map(|v| ModelVertex::of(mesh, v)).collect();
            let influences: Vec<_> = each_vertex.map(|v| BoneInfluence::of(mesh, v)).collect();
            let mut morph_deltas = Vec::new();
            let wide =
                WideVertex::is_needed(mesh).then(|| WideVertex::all_of(mesh, &mut morph_deltas));
            let data = MeshData {
                kind: VertexKind::Model,
                material: mesh.material_index(),
                vertices: &[bytemuck::cast_slice(&vertices), bytemuck::cast_slice(&influences)],
                wide: &wide.unwrap_or_default(),
                morph_deltas: &morph_deltas,
                indices: &mesh.indices,
            };
            meshes.push((GpuMesh::new(&commands, &data)?, mesh.indices.len() as u32));
        }
        commands.submit()?;

        let joints = rig.joints().len();
        let mut rest_weights = vec![[0.0; 4]; rows_per_pose(rig) - 3 * joints];
        for (weight, morph) in rest_weights.as_flattened_mut().iter_mut().zip(rig.morphs()) {
            *weight = morph.rest;
        }
        Ok(Self { hash: rig.hash(), joints, rest_weights, meshes, materials, workshop })
    }

    pub fn pose_rows(&self) -> usize {
        3 * self.joints + self.rest_weights.len()
    }
}
