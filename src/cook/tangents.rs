//! MikkTSpace tangents, for meshes that have a normal texture and bring none.

use std::collections::HashMap;

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::Vec4;
use rayon::prelude::*;

use super::{RigBuilder, pool, repair};
use crate::rig::{Material, Mesh, MorphDelta, RigError, TextureMapping};

/// `builder` has been checked. Fails if the vertices that are split take it past a limit.
pub(super) fn generate_all(builder: &mut RigBuilder) -> Result<(), RigError> {
    let RigBuilder { meshes, materials, .. } = builder;
    pool::install(|| {
        let meshes = meshes.par_iter_mut().map(|pending| &mut pending.mesh);
        meshes.for_each(|mesh| generate(mesh, &materials[mesh.material_index()]));
    });
    repair::check_limits(builder).map(drop)
}

/// A flat-shaded mesh needs none: the shader works out each face's.
fn generate(mesh: &mut Mesh, material: &Material) {
    let mapping = material.normal_mapping;
    let is_wanted = material.normal_texture.is_some() && mesh.tangents.is_empty();
    if !is_wanted || mesh.normals.is_empty() || mesh.uvs_for(&mapping).is_empty() {
        return;
    }
    let mut corners = Corners { mesh, mapping, tangents: vec![Vec4::ZERO; mesh.indices.len()] };
    if bevy_mikktspace::generate_tangents(&mut corners).is_ok() {
        let tangents = corners.tangents;
        assign(mesh, &tangents);
    }
}

/// Gives each corner its tangent. A vertex whose corners disagree, as on the line where a texture is
/// mirrored, gets copies after the mesh's own.
fn assign(mesh: &mut Mesh, corners: &[Vec4]) {
    let count = mesh.positions.len();
    let (mut own, mut copies, mut copied) = (vec![None; count], HashMap::new(), Vec::new());
    for (index, &tangent) in mesh.indices.iter_mut().zip(corners) {
        if *own[*index as usize].get_or_insert(tangent) != tangent {
            let key = (*index, tangent.to_array().map(f32::to_bits));
            *index = *copies.entry(key).or_insert_with(|| {
                copied.push((*index, tangent));
                (count + copied.len() - 1) as u32
            });
        }
    }
    let tangents = own.into_iter().map(Option::unwrap_or_default);
    mesh.tangents = tangents.chain(copied.iter().map(|&(_, tangent)| tangent)).collect();

    fn copy<T: Copy>(values: &mut Vec<T>, copied: &[(u32, Vec4)]) {
        if !values.is_empty() {
            copied.iter().for_each(|&(vertex, _)| values.push(values[vertex as usize]));
        }
    }
    copy(&mut mesh.positions, &copied);
    copy(&mut mesh.normals, &copied);
    copy(&mut mesh.uvs, &copied);
    copy(&mut mesh.second_uvs, &copied);
    copy(&mut mesh.colors, &copied);
    copy(&mut mesh.influences, &copied);
    let mut copies_of = HashMap::<u32, Vec<u32>>::new();
    (count as u32..)
        .zip(&copied)
        .for_each(|(new, (old, _))| copies_of.entry(*old).or_default().push(new));
    for target in &mut mesh.morphs {
        let added = target.deltas.iter().flat_map(|&delta| {
            let copies = copies_of.get(&delta.vertex).into_iter().flatten();
            copies.map(move |&vertex| MorphDelta { vertex, ..delta })
        });
        let added = Vec::from_iter(added);
        target.deltas.extend(added);
    }
}

struct Corners<'a> {
    mesh: &'a Mesh,
    mapping: TextureMapping,
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.indices[3 * face + corner] as usize
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.triangle_count()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.vertex(face, corner)].into()
    }

    /// With V up, as the programs that bake normal maps have it.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.mesh.uvs_for(&self.mapping)[self.vertex(face, corner)];
        let uv = self.mapping.transform.transform_point2(uv);
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let tangent = space.map(|space| Vec4::from(space.tangent_encoded()));
        self.tangents[3 * face + corner] = tangent.filter(|t| t.is_finite()).unwrap_or_default();
    }
}
