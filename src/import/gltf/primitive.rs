//! A primitive's vertices, triangles and morph targets.

use glam::{Vec2, Vec3, Vec4};

use super::Reader;
use super::accessor::Number;
use super::buffers::Data;
use super::draco::Decoded;
use super::json::{Primitive, Target};
use crate::import::Bone;
use crate::rig::{Mesh, MorphDelta, MorphId, MorphTarget, RigError};

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

/// A primitive's vertex attributes, wherever they are stored.
pub(super) struct Attributes<'a> {
    data: &'a Data<'a>,
    primitive: &'a Primitive,
    draco: Option<Decoded>,
    pub count: usize,
}

impl Attributes<'_> {
    pub fn read<T: Number, const N: usize>(
        &self,
        name: &str,
    ) -> Result<Option<Vec<[T; N]>>, RigError> {
        let Some(&accessor) = self.primitive.attributes.get(name) else { return Ok(None) };
        let packed = self.primitive.extensions.draco.as_ref().and_then(|d| d.attributes.get(name));
        let values = match self.draco.as_ref().zip(packed) {
            Some((draco, &id)) => draco.read(id, self.data.accessor(accessor)?.normalized),
            None => self.data.read(accessor, self.count),
        };
        values.map(Some).map_err(|error| error.inside(name))
    }

    /// Empty if the primitive has no such attribute.
    fn vectors<V: From<[f32; N]>, const N: usize>(&self, name: &str) -> Result<Vec<V>, RigError> {
        Ok(self.read(name)?.unwrap_or_default().into_iter().map(V::from).collect())
    }

    fn colors(&self) -> Result<Vec<Vec4>, RigError> {
        match self.primitive.attributes.get("COLOR_0") {
            Some(&accessor) if self.data.accessor(accessor)?.shape == "VEC3" => {
                Ok(self.vectors("COLOR_0")?.into_iter().map(|rgb: Vec3| rgb.extend(1.0)).collect())
            }
            _ => self.vectors("COLOR_0"),
        }
    }
}

impl<'a> Reader<'a, '_> {
    /// `None` for points and lines.
    pub fn primitive(
        &mut self,
        name: &str,
        primitive: &'a Primitive,
        skin: Option<&[Bone]>,
        morphs: &[MorphId],
    ) -> Result<Option<Mesh>, RigError> {
        let mode = primitive.mode.unwrap_or(TRIANGLES);
        let (Some(&positions), TRIANGLES..=FAN) = (primitive.attributes.get("POSITION"), mode)
        else {
            let message = "a part that is not made of triangles is left out";
            self.import.warn("not-triangles", format_args!("mesh {name:?}"), message);
            // Not free, since many nodes can share a mesh of many parts.
            return self.import.budget.vertices.spend(1).map(|()| None);
        };
        let (attributes, indices) = self.unpack(primitive, positions, mode)?;
        let mut mesh = Mesh::new(name, attributes.vectors("POSITION")?, indices);
        mesh.normals = attributes.vectors("NORMAL")?;
        mesh.colors = attributes.colors()?;

        let material = primitive.material.filter(|_| self.import.wants_materials);
        let imported = material.map(|material| self.material(material)).transpose()?;
        let coordinates = imported.map(|imported| imported.coordinates).unwrap_or_default();
        let mapping = coordinates.first.unwrap_or_default();
        mesh.material = imported.map(|imported| imported.material);
        mesh.uvs = attributes.vectors::<Vec2, 2>(&format!("TEXCOORD_{}", mapping.set))?;
        mesh.uvs.iter_mut().for_each(|uv| *uv = mapping.transform.transform_point2(*uv));
        if let Some(set) = coordinates.second_set {
            mesh.second_uvs = attributes.vectors(&format!("TEXCOORD_{set}"))?;
            // Exporters name a set that only some of a material's meshes have.
            if mesh.second_uvs.is_empty() {
                mesh.second_uvs = attributes.vectors("TEXCOORD_0")?;
            }
        }
        if imported.is_some_and(|imported| imported.has_normal_texture) && !mesh.normals.is_empty()
        {
            // Some writers leave out the sign, and then MikkTSpace does better.
            mesh.tangents = attributes.vectors("TANGENT").unwrap_or_default();
        }
        if primitive.targets.iter().any(|target| target.uv.or(target.color).is_some()) {
            self.import
                .ignore(format_args!("mesh {name:?}"), "morphs of colours or texture coordinates");
        }

        for (target, &morph) in primitive.targets.iter().zip(morphs) {
            let deltas = self.deltas(target, attributes.count).map_err(|e| e.inside("morph"))?;
            if !deltas.is_empty() {
                mesh.morphs.push(MorphTarget::new(morph, deltas));
            }
        }
        if let Some(bones) = skin {
            mesh.influences = self.influences(&attributes, name)?;
            self.import.bind_mesh(&mut mesh, bones)?;
        }
        Ok(Some(mesh))
    }

    /// A primitive's attributes and triangles, once its size is known to be within the limits.
    fn unpack(
        &mut self,
        primitive: &'a Primitive,
        positions: usize,
        mode: u32,
    ) -> Result<(Attributes<'a>, Vec<u32>), RigError> {
        let (data, budget) = (self.data, &mut self.import.budget);
        if let Some(packed) = &primitive.extensions.draco {
            let limits = &self.import.builder.options.limits;
            let draco = Decoded::new(data.view(packed.buffer_view)?.0, limits)?;
            let (count, indices) = (draco.vertex_count(), draco.indices());
            budget.vertices.spend(count)?;
            budget.triangles.spend(indices.len() / 3)?;
            return Ok((Attributes { data, primitive, draco: Some(draco), count }, indices));
        }
        let count = data.accessor(positions)?.count;
        let corners = primitive.indices.map_or(Ok(count), |i| data.accessor(i).map(|a| a.count))?;
        budget.vertices.spend(count)?;
        budget.triangles.spend(if mode == TRIANGLES { corners / 3 } else { corners })?;
        let indices = match primitive.indices {
            Some(accessor) => data.read::<u32, 1>(accessor, corners)?.into_flattened(),
            None => (0..count as u32).collect(),
        };
        Ok((Attributes { data, primitive, draco: None, count }, triangles(mode, indices)))
    }

    fn deltas(&mut self, target: &Target, count: usize) -> Result<Vec<MorphDelta>, RigError> {
        // A vertex that does not move takes no memory, but it does take time to read.
        self.import.budget.morph_deltas.spend(count / 32)?;
        let read = |accessor: Option<usize>| match accessor {
            Some(accessor) => self.data.read::<f32, 3>(accessor, count),
            None => Ok(vec![[0.0; 3]; count]),
        };
        let deltas: Vec<_> =
            (read(target.position)?.into_iter().zip(read(target.normal)?).zip(0..))
                .map(|((position, normal), i)| MorphDelta::new(i, position.into(), normal.into()))
                .filter(|delta| delta.position != Vec3::ZERO || delta.normal != Vec3::ZERO)
                .collect();
        self.import.budget.morph_deltas.spend(deltas.len().saturating_sub(count / 32))?;
        Ok(deltas)
    }
}

fn triangles(mode: u32, indices: Vec<u32>) -> Vec<u32> {
    if mode == TRIANGLES {
        return indices;
    }
    let triangle = |(number, corners): (usize, &[u32])| match mode {
        STRIP if number % 2 == 0 => [corners[0], corners[1], corners[2]],
        STRIP => [corners[0], corners[2], corners[1]],
        _ => [corners[1], corners[2], indices[0]],
    };
    // Strips are joined by triangles with no area.
    let has_area = |&[a, b, c]: &[u32; 3]| a != b && b != c && a != c;
    indices.windows(3).enumerate().map(triangle).filter(has_area).flatten().collect()
}
