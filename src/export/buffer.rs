//! Arrays, into the binary chunk.

use bytemuck::Pod;
use glam::Vec3;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType, Type, sparse};
use gltf::json::buffer::{Target, View};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::Writer;
use crate::rig::Aabb;

impl Writer<'_> {
    pub fn view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<View> {
        let offset = self.binary.len().next_multiple_of(4);
        self.binary.resize(offset, 0);
        self.binary.extend(bytes);
        self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(offset.into()),
            byte_length: bytes.len().into(),
            target: target.map(Valid),
            byte_stride: None,
            name: None,
            extensions: None,
            extras: None,
        })
    }

    pub fn array<T: Pod>(
        &mut self,
        (component, shape): (ComponentType, Type),
        items: &[T],
        target: Option<Target>,
    ) -> Index<Accessor> {
        let bytes = bytemuck::cast_slice(items);
        let count = bytes.len() / (component.size() * shape.multiplicity());
        let buffer_view = Some(self.view(bytes, target));
        self.root.push(Accessor { buffer_view, ..zeros(component, shape, count) })
    }

    pub fn floats<T: Pod>(
        &mut self,
        shape: Type,
        items: &[T],
        target: Option<Target>,
    ) -> Index<Accessor> {
        self.array((ComponentType::F32, shape), items, target)
    }

    /// glTF asks for the range of positions and of times.
    pub fn set_range(&mut self, accessor: Index<Accessor>, min: &[f32], max: &[f32]) {
        let accessor = &mut self.root.accessors[accessor.value()];
        (accessor.min, accessor.max) = (Some(min.into()), Some(max.into()));
    }

    /// `count` vectors that are zero but for `items`, whose indices must rise.
    pub fn sparse(&mut self, count: usize, items: &[(u32, Vec3)]) -> Index<Accessor> {
        let (indices, values): (Vec<u32>, Vec<Vec3>) = items.iter().copied().unzip();
        let sparse = (!items.is_empty()).then(|| sparse::Sparse {
            count: items.len().into(),
            indices: sparse::Indices {
                buffer_view: self.view(bytemuck::cast_slice(&indices), None),
                byte_offset: 0_usize.into(),
                component_type: Valid(IndexComponentType(ComponentType::U32)),
                extensions: None,
                extras: None,
            },
            values: sparse::Values {
                buffer_view: self.view(bytemuck::cast_slice(&values), None),
                byte_offset: 0_usize.into(),
                extensions: None,
                extras: None,
            },
            extensions: None,
            extras: None,
        });
        let accessor = Accessor { sparse, ..zeros(ComponentType::F32, Type::Vec3, count) };
        let accessor = self.root.push(accessor);
        let range =
            Aabb::around(values.into_iter().chain((items.len() < count).then_some(Vec3::ZERO)));
        self.set_range(accessor, range.min.as_ref(), range.max.as_ref());
        accessor
    }
}

fn zeros(component: ComponentType, shape: Type, count: usize) -> Accessor {
    Accessor {
        count: count.into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(shape),
        buffer_view: None,
        byte_offset: None,
        min: None,
        max: None,
        name: None,
        normalized: false,
        sparse: None,
        extensions: None,
        extras: None,
    }
}
