//! The one rig of a [`SkinnedRenderer`](super::SkinnedRenderer), on the GPU.

use std::sync::{Arc, Weak};

use super::fingerprint::Fingerprint;
use crate::animation::palettes::{Row, rows_per_pose};
use crate::animation::parts::PartLookup;
use crate::renderer::materials::{GpuMaterial, SamplerCache};
use crate::renderer::mesh::{GpuMesh, MeshData, MeshHeaps};
use crate::renderer::meter::span;
use crate::renderer::sdl::Gpu;
use crate::renderer::upload::{Upload, owned};
use crate::renderer::vertices::VertexKind;
use crate::renderer::{BoneInfluence, ModelVertex, RenderError};
use crate::rig::draws::{Condition, in_texture_sets, retextures};
use crate::rig::layering::Layering;
use crate::rig::packed::{BatchHeader, TangentVertex, WideVertex};
use crate::rig::{Mesh, Rig, RigId};

pub(super) struct Installed {
    fingerprint: Fingerprint,
    /// The rig that was posed last, which is known to match.
    posed: Option<(RigId, Weak<Rig>)>,
    pub joints: usize,
    /// The rows that follow the matrices in a pose, with every morph weight at rest.
    pub rest_weights: Vec<Row>,
    pub meshes: Vec<GpuMesh>,
    pub draws: Vec<MeshDraw>,
    pub materials: Vec<GpuMaterial>,
    pub parts: PartLookup,
    /// Whether characters without an appearance need one staged too.
    pub declares_appearance: bool,
    pub samplers: SamplerCache,
}

/// One mesh in one material.
pub(super) struct MeshDraw {
    pub mesh: u32,
    pub material: usize,
    pub condition: Condition,
    /// As in a [`BatchHeader`].
    pub color: u32,
}

impl Installed {
    pub fn new(gpu: &Gpu, rig: &Rig) -> Result<Self, RenderError> {
        span!("install rig");
        let (mut upload, mut heaps) = (Upload::new(gpu), MeshHeaps::new());
        let mut samplers = SamplerCache::new(&mut upload)?;
        let materials = samplers.materials(&mut upload, rig)?;
        let meshes = rig.meshes().iter().map(|mesh| heaps.add(&mut upload, mesh_data(rig, mesh)));
        let meshes = meshes.collect::<Result<_, _>>()?;
        upload.submit()?;

        let joints = rig.joints().len();
        let mut rest_weights = vec![[0.0; 4]; rows_per_pose(rig) - 3 * joints];
        for (weight, morph) in rest_weights.as_flattened_mut().iter_mut().zip(rig.morphs()) {
            *weight = morph.rest;
        }
        let fingerprint = Fingerprint::of(rig);
        Ok(Self {
            fingerprint,
            posed: None,
            joints,
            rest_weights,
            meshes,
            draws: draws(rig),
            materials,
            parts: PartLookup::of(rig),
            declares_appearance: rig.customization.is_declared(),
            samplers,
        })
    }

    /// Makes sure that `rig` is what is on the GPU. Only one that has taken over the id posed last is
    /// installed; any other is refused.
    pub fn follow(&mut self, gpu: &Gpu, id: RigId, rig: &Arc<Rig>) -> Result<(), RenderError> {
        let posed = self.posed.as_ref();
        let is_known = posed.is_some_and(|(_, known)| known.as_ptr() == Arc::as_ptr(rig));
        if !is_known && !self.fingerprint.matches(rig) {
            posed.filter(|(known, _)| *known == id).ok_or(RenderError::OtherRig)?;
            *self = Self::new(gpu, rig)?;
        }
        self.posed = Some((id, Arc::downgrade(rig)));
        Ok(())
    }

    pub fn pose_rows(&self) -> usize {
        3 * self.joints + self.rest_weights.len()
    }
}

fn draws(rig: &Rig) -> Vec<MeshDraw> {
    let (retextures, mut draws) = (retextures(rig), Vec::new());
    let (layering, mut meshes) =
        (Layering::of(rig), Vec::from_iter(rig.meshes().iter().enumerate()));
    meshes.sort_by_cached_key(|(_, mesh)| layering.rank(rig, mesh));
    for (index, mesh) in meshes {
        let own = Condition { part: rig.customization.mesh_parts[index], absent_from_sets: 0 };
        let color =
            rig.customization.mesh_colors[index].map_or(BatchHeader::NONE, |id| id.0.into());
        let each = in_texture_sets(rig, &retextures, mesh.material_index(), own);
        draws.extend(each.map(|(material, condition)| MeshDraw {
            mesh: index as u32,
            material,
            condition,
            color,
        }));
    }
    draws
}

fn mesh_data<'a>(rig: &Rig, mesh: &'a Mesh) -> MeshData<'a> {
    let each_vertex = 0..mesh.positions.len();
    let vertices = Vec::from_iter(each_vertex.clone().map(|v| ModelVertex::of(mesh, v)));
    let has_tangents = rig.material_of(mesh).needs_tangent_vertices();
    let tangents = each_vertex.clone().filter(|_| has_tangents).map(|v| TangentVertex::of(mesh, v));
    let influences = Vec::from_iter(each_vertex.map(|v| BoneInfluence::of(mesh, v)));
    let mut morph_deltas = Vec::new();
    let wide = WideVertex::is_needed(mesh).then(|| WideVertex::all_of(mesh, &mut morph_deltas));
    MeshData {
        kind: VertexKind::Model,
        material: mesh.material_index(),
        copies: 1,
        streams: vec![owned(&vertices), owned(&influences)],
        wide_vertices: owned(&wide.unwrap_or_default()),
        tangent_vertices: owned(&Vec::from_iter(tangents)),
        morph_deltas: owned(&morph_deltas),
        indices: &mesh.indices,
    }
}
