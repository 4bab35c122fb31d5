//! Polygons with attributes on their corners, as indexed triangles for each material.

use std::collections::HashMap;

use glam::{Affine3A, Vec2, Vec4};
use ufbx::Exporter;

use super::material::FbxMaterial;
use super::{Holder, Reader, affine, vec3, vec4};
use crate::cook::srgb;
use crate::import::{Bone, Import};
use crate::rig::error::within;
use crate::rig::geometry::invert;
use crate::rig::{Influences, JointId, Mesh, RigError, Warning};

/// A mesh's bones, the last of which is its own node, and the influences of its control points.
struct Skin {
    bones: Vec<Bone>,
    influences: Vec<Influences>,
}

impl Reader<'_, '_> {
    pub fn mesh(&mut self, name: &str, holder: &Holder) -> Result<(), RigError> {
        let Holder { node, mesh: source, .. } = *holder;
        self.import.budget.triangles.spend(source.num_triangles)?;
        // Skinned meshes move to model space, so that all can share their joints' bind matrices.
        let to_model = affine(&node.geometry_to_world);
        let (to_model, from_model) =
            invert(&to_model).map(|back| (to_model, back)).unwrap_or_default();
        let skin = self.skin(name, holder, from_model)?;

        for part in source.material_parts.iter().filter(|part| part.num_triangles > 0) {
            let material = node.materials.get(part.index as usize);
            let imported =
                material.filter(|_| self.import.wants_materials).map(|m| self.material(m));
            let (mut mesh, points) =
                triangulate(name, source, part, imported.transpose()?.as_ref());
            self.import.budget.vertices.spend(points.len())?;
            if matches!(
                self.scene.metadata.exporter,
                Exporter::BlenderBinary | Exporter::BlenderAscii
            ) {
                // Blender writes sRGB; Maya and 3ds Max write what their shaders multiply by.
                let linear = |color: Vec4| color.map(srgb::to_linear).with_w(color.w);
                mesh.colors.iter_mut().for_each(|color| *color = linear(*color));
            }
            mesh.morphs = self.morph_targets(source, &points)?;
            if let Some(Skin { bones, influences }) = &skin {
                mesh.influences = points.iter().map(|&point| influences[point as usize]).collect();
                mesh.transform(&to_model);
                self.import.bind_mesh(&mut mesh, bones)?;
            } else {
                mesh.transform(&affine(&node.geometry_to_node));
            }
            self.import.add_mesh(mesh, holder.joint, holder.level)?;
        }
        Ok(())
    }

    fn skin(
        &mut self,
        name: &str,
        holder: &Holder,
        from_model: Affine3A,
    ) -> Result<Option<Skin>, RigError> {
        let deformers = &holder.mesh.skin_deformers;
        let Some(skin) = deformers.iter().find(|skin| !skin.weights.is_empty()) else {
            return Ok(None);
        };
        within("", "joints", skin.clusters.len(), self.import.builder.options.limits.joints)?;
        within(
            "",
            "vertices",
            holder.mesh.num_vertices,
            self.import.builder.options.limits.vertices,
        )?;
        let own = Bone {
            joint: holder.joint,
            inverse_bind: affine(&holder.node.geometry_to_node) * from_model,
        };
        let mut bones = Vec::new();
        for cluster in &skin.clusters {
            let joint = cluster.bone_node.as_ref().and_then(|node| self.joint(node));
            let inverse_bind = affine(&cluster.geometry_to_bone) * from_model;
            bones.push(joint.map_or(own, |joint| Bone { joint, inverse_bind }));
            joint.inspect(|joint| self.import.builder.nodes[joint.index()].is_joint = true);
        }
        let follows_node = Influences::single(JointId::new(bones.len()));
        bones.push(own);

        let (mut crowded, mut weightless) = (0, 0);
        let mut influences = Vec::with_capacity(holder.mesh.num_vertices);
        for point in 0..holder.mesh.num_vertices {
            let weights = skin.vertices.get(point).and_then(|vertex| {
                skin.weights.get(vertex.weight_begin as usize..)?.get(..vertex.num_weights as usize)
            });
            let pairs =
                weights.unwrap_or_default().iter().map(|w| (w.cluster_index, w.weight as f32));
            let weighted = pairs.clone().any(|(_, weight)| weight > 0.0);
            weightless += usize::from(!weighted);
            influences.push(if weighted {
                Import::influences(pairs, &mut crowded)
            } else {
                follows_node
            });
        }

        self.import.warn_of_crowded_vertices(name, crowded);
        let mut warn = |code, message: &str| {
            self.import.builder.warnings.push(Warning::new(
                code,
                format!("mesh {name:?}"),
                message,
            ));
        };
        if weightless > 0 {
            let message =
                format!("{weightless} vertices had no weight, and follow the mesh's node");
            warn("weights-all-zero", &message);
        }
        if skin.skinning_method == ufbx::SkinningMethod::DualQuaternion
            || skin.dq_weights.iter().any(|&weight| weight > 0.0)
        {
            warn("skinning-not-linear", "its dual-quaternion skinning is played as linear");
        }
        if deformers.len() > 1 {
            warn("skin-ignored", "only the first of its skins is used");
        }
        Ok(Some(Skin { bones, influences }))
    }
}

/// One material's share of a mesh, and the control point that each of its vertices came from.
fn triangulate(
    name: &str,
    source: &ufbx::Mesh,
    part: &ufbx::MeshPart,
    imported: Option<&FbxMaterial>,
) -> (Mesh, Vec<u32>) {
    let coordinates = imported.map(|own| own.coordinates.clone()).unwrap_or_default();
    let first = coordinates.first.unwrap_or_default();
    let named =
        |name: &str| source.uv_sets.iter().find(|set| imported.is_some() && *name == *set.name);
    let uvs_of = |name: &str| named(name).map_or(&source.vertex_uv, |set| &set.vertex_uv);
    let (uvs, second_uvs) = (uvs_of(&first.set), coordinates.second_set.as_deref().map(uvs_of));
    let (tangents, bitangents) = (&source.vertex_tangent, &source.vertex_bitangent);
    let has_tangents =
        imported.is_some_and(|own| own.has_normal_texture) && tangents.exists && bitangents.exists;
    let (normals, colors) = (&source.vertex_normal, &source.vertex_color);

    let mut mesh = Mesh::new(name, Vec::new(), Vec::with_capacity(part.num_triangles * 3));
    mesh.material = imported.map(|imported| imported.material);
    let (mut points, mut known) = (Vec::new(), HashMap::new());
    let mut corners = vec![0; source.max_face_triangles * 3];
    for &face in &part.face_indices {
        let count = source.triangulate_face(&mut corners, source.faces[face as usize]) as usize;
        for corner in corners[..count * 3].iter().map(|&corner| corner as usize) {
            let point = source.vertex_indices[corner];
            let normal = normals.exists.then(|| vec3(normals[corner]));
            let [uv, second_uv] = [Some(uvs), second_uvs].map(|set| {
                let uv = set.filter(|set| set.exists)?[corner];
                Some(Vec2::new(uv.x as f32, 1.0 - uv.y as f32))
            });
            let tangent = normal.filter(|_| has_tangents).map(|normal| {
                let tangent = vec3(tangents[corner]);
                tangent.extend(normal.cross(tangent).dot(vec3(bitangents[corner])).signum())
            });
            let color = colors.exists.then(|| vec4(colors[corner]));
            let key = (
                point,
                normal.map(|v| v.to_array().map(f32::to_bits)),
                [uv, second_uv].map(|uv| uv.map(|v| v.to_array().map(f32::to_bits))),
                [color, tangent].map(|each| each.map(|v| v.to_array().map(f32::to_bits))),
            );
            mesh.indices.push(*known.entry(key).or_insert_with(|| {
                mesh.positions.push(vec3(source.vertex_position[corner]));
                mesh.normals.extend(normal);
                mesh.uvs.extend(uv.map(|uv| first.transform.transform_point2(uv)));
                mesh.second_uvs.extend(second_uv);
                mesh.tangents.extend(tangent);
                mesh.colors.extend(color);
                points.push(point);
                points.len() as u32 - 1
            }));
        }
    }

    // Beside a texture, FBX vertex colours are masks for the game's shaders, and no program shows them.
    if imported.is_some_and(|imported| imported.textured) {
        mesh.colors.iter_mut().for_each(|color| *color = Vec4::ONE.with_w(color.w));
    }
    (mesh, points)
}
