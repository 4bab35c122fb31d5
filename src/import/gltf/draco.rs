//! `KHR_draco_mesh_compression`.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder, PointIndex};

use super::accessor::{Component, Elements, Number};
use crate::rig::{Limits, RigError};

/// A decompressed primitive. It may have more vertices than its accessors say.
pub(super) struct Decoded(draco_core::Mesh);

impl Decoded {
    pub fn new(packed: &[u8], limits: &Limits) -> Result<Self, RigError> {
        let limits = DecodeLimits::default()
            .with_max_points(limits.vertices as u64)
            .with_max_faces(limits.triangles as u64)
            .with_max_decoded_bytes(limits.file_bytes as u64);
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(packed).with_limits(limits), &mut mesh)
            .map_err(|error| RigError::invalid("Draco data", error))?;
        Ok(Self(mesh))
    }

    pub fn vertex_count(&self) -> usize {
        self.0.num_points()
    }

    pub fn indices(&self) -> Vec<u32> {
        self.0.faces().iter().flatten().map(|point| point.0).collect()
    }

    pub fn read<T: Number, const N: usize>(
        &self,
        id: u32,
        normalized: bool,
    ) -> Result<Vec<[T; N]>, RigError> {
        let unfit = || RigError::invalid("Draco data", format_args!("attribute {id} does not fit"));
        let attribute = (self.0.attribute_by_unique_id(id))
            .filter(|attribute| usize::from(attribute.num_components()) == N)
            .ok_or_else(unfit)?;
        let component = match attribute.data_type() {
            DataType::Int8 => Component::I8,
            DataType::Uint8 => Component::U8,
            DataType::Int16 => Component::I16,
            DataType::Uint16 => Component::U16,
            DataType::Int32 | DataType::Uint32 => Component::U32,
            DataType::Float32 => Component::F32,
            _ => return Err(unfit()),
        };
        let (bytes, count) = (attribute.buffer().data(), attribute.size());
        let distinct =
            Elements { bytes, offset: 0, stride: None, count, component, normalized }.read()?;
        let value = |point| distinct.get(attribute.mapped_index(PointIndex(point)).0 as usize);
        (0..self.vertex_count() as u32)
            .map(|point| value(point).copied().ok_or_else(unfit))
            .collect()
    }
}
