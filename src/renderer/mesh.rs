//! Meshes on the GPU, in buffers that all of a renderer's rigs share.

use std::borrow::Cow;
use std::rc::Rc;

use super::RenderError;
use super::heap::{Block, Heap};
use super::sdl::{Buffer, RenderPass};
use super::upload::{Upload, borrowed, owned};
use super::vertices::VertexKind;
use crate::rig::packed::{PackedDelta, PackedVertex};

/// The triangles of one draw call.
pub(super) struct GpuMesh {
    pub kind: VertexKind,
    pub material: usize,
    /// In one copy.
    pub index_count: u32,
    /// Characters that one instance draws.
    pub copies: u32,
    /// Whether its last stream is tangents.
    pub has_tangents: bool,
    /// One for each vertex buffer slot.
    streams: Vec<Block>,
    /// A mesh of one stream starts at a whole vertex of its buffer, so that all such share a binding.
    /// Any other binds its streams at their own offsets, and this is zero.
    pub base_vertex: u32,
    indices: Block,
    short_indices: bool,
    /// Only a wide mesh has them.
    morph_deltas: Option<Block>,
}

/// A [`GpuMesh`], still on the CPU.
pub(super) struct MeshData<'a> {
    pub kind: VertexKind,
    pub material: usize,
    pub copies: u32,
    /// The bytes of each of the kind's vertex buffers.
    pub streams: Vec<Cow<'a, [u8]>>,
    /// Empty unless needed, as are the next two.
    pub wide_vertices: Cow<'a, [u8]>,
    pub tangent_vertices: Cow<'a, [u8]>,
    pub morph_deltas: Cow<'a, [u8]>,
    pub indices: &'a [u32],
}

pub(super) struct MeshHeaps {
    vertices: Heap,
    indices: Heap,
    morph_deltas: Heap,
}

impl MeshHeaps {
    pub const fn new() -> Self {
        Self {
            vertices: Heap::new(c"throng vertices", Buffer::VERTEX),
            indices: Heap::new(c"throng indices", Buffer::INDEX),
            morph_deltas: Heap::new(c"throng morph deltas", Buffer::DRAW_READS),
        }
    }

    /// The mesh can be drawn once `upload` is submitted.
    pub fn add<'a>(
        &mut self,
        upload: &mut Upload<'a>,
        data: MeshData<'a>,
    ) -> Result<GpuMesh, RenderError> {
        let delta_bytes = data.morph_deltas.len();
        RenderError::within("bytes of morph deltas in one draw", delta_bytes, Buffer::MAX_STORAGE)?;
        let mut store = |heap: &mut Heap, bytes: Cow<'a, [u8]>, alignment: usize| {
            let block = heap.allocate(bytes.len() + alignment - 1);
            upload.write(
                &block,
                block.offset().next_multiple_of(alignment) - block.offset(),
                bytes,
            );
            block
        };
        // The highest 16-bit index restarts a strip on some back ends.
        let short_indices = data.indices.iter().max().is_none_or(|&highest| highest < 0xffff);
        let indices = if short_indices {
            // Metal copies whole words.
            let padding = (data.indices.len() % 2 == 1).then_some(0);
            owned(&Vec::from_iter(data.indices.iter().map(|&index| index as u16).chain(padding)))
        } else {
            borrowed(data.indices)
        };
        let is_wide = !data.wide_vertices.is_empty();
        let has_tangents = !data.tangent_vertices.is_empty();
        let streams = data.streams.into_iter().chain(is_wide.then_some(data.wide_vertices));
        let streams = streams.chain(has_tangents.then_some(data.tangent_vertices));
        let is_single = data.kind == VertexKind::Crowd && !is_wide && !has_tangents;
        let stride = if is_single { size_of::<PackedVertex>() } else { 1 };
        let streams = Vec::from_iter(streams.map(|bytes| store(&mut self.vertices, bytes, stride)));
        Ok(GpuMesh {
            kind: data.kind,
            material: data.material,
            index_count: data.indices.len() as u32 / data.copies,
            copies: data.copies,
            has_tangents,
            base_vertex: if is_single { streams[0].offset().div_ceil(stride) as u32 } else { 0 },
            streams,
            indices: store(&mut self.indices, indices, 1),
            short_indices,
            morph_deltas: is_wide.then(|| store(&mut self.morph_deltas, data.morph_deltas, 1)),
        })
    }
}

impl GpuMesh {
    pub fn is_wide(&self) -> bool {
        self.morph_deltas.is_some()
    }

    pub fn first_index(&self) -> u32 {
        (self.indices.offset() / if self.short_indices { 2 } else { 4 }) as u32
    }

    /// Storage buffers bind whole, so the shader is told where its deltas start.
    pub fn first_delta(&self) -> u32 {
        (self.morph_deltas.as_ref().map_or(0, Block::offset) / size_of::<PackedDelta>()) as u32
    }

    /// Binds for indexed draws, where it differs from the mesh that is bound already.
    pub fn bind(&self, pass: RenderPass, before: Option<&Self>) {
        self.bind_vertices(pass, 0);
        let has_indices = before.is_some_and(|before| {
            Rc::ptr_eq(&before.indices.page, &self.indices.page)
                && before.short_indices == self.short_indices
        });
        if !has_indices {
            pass.indices(&self.indices.page.buffer(), self.short_indices);
        }
    }

    /// Binds its vertices so that a draw starts at `first_vertex` of a single stream's buffer. SDL
    /// skips a binding that has not changed.
    pub fn bind_vertices(&self, pass: RenderPass, first_vertex: u32) {
        let shared = first_vertex as usize * size_of::<PackedVertex>();
        for (slot, stream) in (0..).zip(&self.streams) {
            let offset = if self.streams.len() == 1 { shared } else { stream.offset() };
            pass.vertices(slot, &stream.page.buffer(), offset);
        }
        if let Some(deltas) = &self.morph_deltas {
            pass.storage(self.kind.storage_buffers(), [&deltas.page.buffer()]);
        }
    }
}
