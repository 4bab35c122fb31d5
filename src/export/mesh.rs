//! Meshes. All are skinned, even those that hang on one joint, which keeps them in the rig's order.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3, Vec4};
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::buffer::Target::{ArrayBuffer, ElementArrayBuffer};
use gltf::json::mesh::{Mode, MorphTarget, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index, Node};

use super::Writer;
use crate::rig::{Aabb, Influences, Mesh, MorphId, Tinting};

/// The meshes of one name.
pub(super) struct Object {
    pub node: Index<Node>,
    /// Of its targets, in order.
    pub morphs: Vec<MorphId>,
}

impl Writer<'_> {
    pub fn meshes(&mut self, skin: Index<json::Skin>) -> Vec<Object> {
        let rig = self.rig;
        let object = |parts: &[Mesh]| {
            let morphs = parts.iter().flat_map(|mesh| &mesh.morphs).map(|target| target.morph);
            let morphs = Vec::from_iter(BTreeSet::from_iter(morphs));
            let own = || morphs.iter().map(|morph| &rig.morphs()[morph.index()]);
            let names = serde_json::json!({"targetNames": Vec::from_iter(own().map(|m| &m.name))});
            let (name, has_morphs) = (Some(parts[0].name.clone()), !morphs.is_empty());
            let mesh = json::Mesh {
                name: name.clone(),
                primitives: parts.iter().map(|mesh| self.primitive(mesh, &morphs)).collect(),
                weights: has_morphs.then(|| own().map(|morph| morph.rest).collect()),
                extras: serde_json::value::to_raw_value(&names).ok().filter(|_| has_morphs),
                extensions: None,
            };
            let mesh = Some(self.root.push(mesh));
            Object {
                node: self.root.push(Node { name, mesh, skin: Some(skin), ..Node::default() }),
                morphs,
            }
        };
        rig.meshes().chunk_by(|a, b| a.name == b.name).map(object).collect()
    }

    fn primitive(&mut self, mesh: &Mesh, morphs: &[MorphId]) -> Primitive {
        let (material, vertices) = (self.rig.material_of(mesh), Some(ArrayBuffer));
        let positions = self.floats(Type::Vec3, &mesh.positions, vertices);
        let range = Aabb::around(mesh.positions.iter().copied());
        self.set_range(positions, range.min.as_ref(), range.max.as_ref());
        let mut attributes = vec![(Semantic::Positions, positions)];

        if !mesh.normals.is_empty() {
            let normals = Vec::from_iter(mesh.normals.iter().map(|n| n.normalize_or(Vec3::Y)));
            attributes.push((Semantic::Normals, self.floats(Type::Vec3, &normals, vertices)));
        }
        if !mesh.normals.is_empty() && !mesh.tangents.is_empty() {
            let unit = |tangent: &Vec4| {
                tangent.truncate().normalize_or(Vec3::X).extend(tangent.w.signum())
            };
            let tangents = Vec::from_iter(mesh.tangents.iter().map(unit));
            attributes.push((Semantic::Tangents, self.floats(Type::Vec4, &tangents, vertices)));
        }
        // A material's textures need their coordinates, even where the mesh has none.
        let has_second =
            !mesh.second_uvs.is_empty() || material.mappings().iter().any(|own| own.second_uvs);
        let has_first = !mesh.uvs.is_empty() || material.textures().iter().any(Option::is_some);
        let sets = if has_second { 2 } else { has_first.into() };
        for (set, uvs) in (0..sets).zip([&mesh.uvs, &mesh.second_uvs]) {
            let mut uvs = uvs.clone();
            uvs.resize(mesh.positions.len(), Vec2::ZERO);
            attributes.push((Semantic::TexCoords(set), self.floats(Type::Vec2, &uvs, vertices)));
        }
        if !mesh.colors.is_empty() {
            // Anyone else would take a mask for tints as opacity.
            let least = if material.tinting == Tinting::VertexAlpha { 1.0 } else { 0.0 };
            let colors = Vec::from_iter(mesh.colors.iter().map(|c| c.with_w(c.w.max(least))));
            attributes.push((Semantic::Colors(0), self.floats(Type::Vec4, &colors, vertices)));
        }
        let (joints, weights): (Vec<_>, Vec<_>) = mesh.influences.iter().map(tidy).unzip();
        for set in 0..1 + usize::from(weights.iter().any(|weights| weights[4] > 0.0)) {
            let joints = Vec::from_iter(joints.iter().map(|all| all.as_chunks::<4>().0[set]));
            let weights = Vec::from_iter(weights.iter().map(|all| all.as_chunks::<4>().0[set]));
            let joints = self.array((ComponentType::U16, Type::Vec4), &joints, vertices);
            attributes.push((Semantic::Joints(set as u32), joints));
            attributes
                .push((Semantic::Weights(set as u32), self.floats(Type::Vec4, &weights, vertices)));
        }

        let indices = (ComponentType::U32, Type::Scalar);
        let targets = Vec::from_iter(morphs.iter().map(|&morph| self.target(mesh, morph)));
        Primitive {
            attributes: attributes.into_iter().map(|(name, array)| (Valid(name), array)).collect(),
            indices: Some(self.array(indices, &mesh.indices, Some(ElementArrayBuffer))),
            material: Some(Index::new(mesh.material_index() as u32)),
            mode: Valid(Mode::Triangles),
            targets: Some(targets).filter(|targets| !targets.is_empty()),
            extensions: None,
            extras: None,
        }
    }

    fn target(&mut self, mesh: &Mesh, morph: MorphId) -> MorphTarget {
        let mut sums = BTreeMap::<u32, [Vec3; 2]>::new();
        for delta in mesh.morphs.iter().filter(|own| own.morph == morph).flat_map(|own| &own.deltas)
        {
            let [position, normal] = sums.entry(delta.vertex).or_default();
            (*position, *normal) = (*position + delta.position, *normal + delta.normal);
        }
        let mut column = |column: usize| {
            let items = Vec::from_iter(sums.iter().map(|(&vertex, sum)| (vertex, sum[column])));
            self.sparse(mesh.positions.len(), &items)
        };
        let positions = Some(column(0));
        MorphTarget {
            positions,
            normals: (!mesh.normals.is_empty()).then(|| column(1)),
            tangents: None,
        }
    }
}

/// As glTF wants them: no joint twice, joint 0 where there is no weight, and a sum of one.
fn tidy(influences: &Influences) -> ([u16; Influences::MAX], [f32; Influences::MAX]) {
    let (mut joints, mut weights, mut count) = ([0; Influences::MAX], [0.0; Influences::MAX], 0);
    for (joint, weight) in influences.iter() {
        let slot = joints[..count].iter().position(|&own| own == joint.0).unwrap_or(count);
        (joints[slot], count) = (joint.0, count.max(slot + 1));
        weights[slot] += weight;
    }
    let sum: f32 = weights.iter().sum();
    (joints, weights.map(|weight| weight / sum))
}
