//! Vertex formats.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use sdl3_sys::gpu::SDL_GPUVertexElementFormat as Format;

use super::sdl::VertexInput;
use crate::rig::Mesh;
use crate::rig::packed::{PackedDelta, PackedVertex, TangentVertex, WideVertex};

/// A vertex in the bind pose: 48 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ModelVertex {
    /// In model space.
    pub position: [f32; 3],
    /// Zero for flat shading.
    pub normal: [f32; 3],
    /// Texture coordinates, with V down.
    pub uv: [f32; 2],
    /// Linear, from 0 to 1.
    pub color: [f32; 4],
}

/// The four joints that move a vertex: 32 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct BoneInfluence {
    /// Indices into an instance's palette.
    pub joints: [u32; 4],
    /// They are normalised when the rig is installed.
    pub weights: [f32; 4],
}

impl ModelVertex {
    pub(super) fn of(mesh: &Mesh, vertex: usize) -> Self {
        Self {
            position: mesh.positions[vertex].into(),
            normal: mesh.normals.get(vertex).copied().unwrap_or(Vec3::ZERO).into(),
            uv: mesh.uvs.get(vertex).copied().unwrap_or_default().into(),
            color: mesh.colors.get(vertex).copied().unwrap_or(Vec4::ONE).into(),
        }
    }
}

impl BoneInfluence {
    /// The four largest influences.
    pub(super) fn of(mesh: &Mesh, vertex: usize) -> Self {
        let all = &mesh.influences[vertex];
        Self {
            joints: std::array::from_fn(|i| all.joints[i].index() as u32),
            weights: std::array::from_fn(|i| all.weights[i]),
        }
    }
}

const WIDE_INPUT: VertexInput = VertexInput {
    stride: size_of::<WideVertex>(),
    attributes: &[
        (Format::USHORT4, offset_of!(WideVertex, joints)),
        (Format::FLOAT4, offset_of!(WideVertex, weights)),
        (Format::UINT2, offset_of!(WideVertex, morphs)),
    ],
};

/// It follows the others. A host's shader may ask for tangents on a mesh that has none: every input needs
/// a buffer, so they then read the one before, and the vertex shader ignores them.
pub(super) fn tangent_input(has_tangents: bool) -> VertexInput {
    VertexInput {
        stride: if has_tangents { size_of::<TangentVertex>() } else { VertexInput::SAME_BUFFER },
        attributes: &[
            (Format::BYTE4_NORM, offset_of!(TangentVertex, tangent)),
            (Format::FLOAT2, offset_of!(TangentVertex, second_uv)),
        ],
    }
}

const _: () = {
    use super::shaders::layout::MorphDelta as glsl;
    assert!(offset_of!(PackedDelta, normal) == glsl::normal);
    assert!(size_of::<PackedDelta>() == glsl::SIZE);
};

/// Which renderer's vertex format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum VertexKind {
    Model,
    Crowd,
}

impl VertexKind {
    pub fn inputs(self, wide: bool) -> Vec<VertexInput> {
        const MODEL: &[VertexInput] = &[
            VertexInput {
                stride: size_of::<ModelVertex>(),
                attributes: &[
                    (Format::FLOAT3, offset_of!(ModelVertex, position)),
                    (Format::FLOAT3, offset_of!(ModelVertex, normal)),
                    (Format::FLOAT2, offset_of!(ModelVertex, uv)),
                    (Format::FLOAT4, offset_of!(ModelVertex, color)),
                ],
            },
            VertexInput {
                stride: size_of::<BoneInfluence>(),
                attributes: &[
                    (Format::UINT4, offset_of!(BoneInfluence, joints)),
                    (Format::FLOAT4, offset_of!(BoneInfluence, weights)),
                ],
            },
        ];
        const CROWD: &[VertexInput] = &[VertexInput {
            stride: size_of::<PackedVertex>(),
            attributes: &[
                (Format::FLOAT3, offset_of!(PackedVertex, position)),
                (Format::BYTE4, offset_of!(PackedVertex, normal)),
                (Format::FLOAT2, offset_of!(PackedVertex, uv)),
                (Format::UBYTE4_NORM, offset_of!(PackedVertex, color)),
                (Format::USHORT4, offset_of!(PackedVertex, joints)),
                (Format::USHORT4, offset_of!(PackedVertex, mesh)),
            ],
        }];
        let own = if self == Self::Model { MODEL } else { CROWD };
        own.iter().copied().chain(wide.then_some(WIDE_INPUT)).collect()
    }

    /// The storage buffers that come before the morph deltas.
    pub fn storage_buffers(self) -> u32 {
        match self {
            Self::Model => 3,
            Self::Crowd => 2,
        }
    }
}
