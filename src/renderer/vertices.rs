//! Vertex formats, and meshes on the GPU.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use sdl3_sys::gpu::SDL_GPUVertexElementFormat as Format;

use super::RenderError;
use super::memory::filled;
use super::sdl::{Buffer, OwnCommands, RenderPass, VertexInput};
use super::shaders::shader_struct;
use crate::rig::Mesh;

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

/// The crowd's vertex: 44 bytes in place of 80.
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CrowdVertex {
    position: [f32; 3],
    normal: [i8; 3],
    /// Which of its batch's copies of the mesh it is in.
    copy: i8,
    uv: [f32; 2],
    /// The square root of the colour, which spends the bits where the eye wants them.
    color: [u8; 4],
    joints: [u16; 4],
    mesh: u16,
    /// The first weight is what these leave, so the sum is exactly one.
    later_weights: [u16; 3],
}

impl CrowdVertex {
    pub fn of(mesh: &Mesh, vertex: usize, hidden_with: u16) -> Self {
        let ModelVertex { position, normal, uv, color: [r, g, b, a] } =
            ModelVertex::of(mesh, vertex);
        let BoneInfluence { joints, weights: [_, later @ ..] } = BoneInfluence::of(mesh, vertex);
        Self {
            position,
            normal: normal.map(|value| (value * 127.0).round() as i8),
            copy: 0,
            uv,
            color: [r.sqrt(), g.sqrt(), b.sqrt(), a].map(|value| (value * 255.0).round() as u8),
            joints: joints.map(|joint| joint as u16),
            mesh: hidden_with,
            later_weights: later.map(|weight| (weight * 65535.0).round() as u16),
        }
    }

    pub fn in_copy(self, copy: usize) -> Self {
        Self { copy: copy as i8, ..self }
    }
}

/// What a vertex has beyond four influences. Only meshes that need it have a buffer of these.
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct WideVertex {
    joints: [u16; 4],
    weights: [f32; 4],
    /// Its first morph delta, and how many it has.
    morphs: [u32; 2],
}

shader_struct!(MorphDelta { position: Vec4, normal: Vec4 });

impl WideVertex {
    const INPUT: VertexInput = VertexInput {
        stride: size_of::<Self>(),
        attributes: &[
            (Format::USHORT4, offset_of!(Self, joints)),
            (Format::FLOAT4, offset_of!(Self, weights)),
            (Format::UINT2, offset_of!(Self, morphs)),
        ],
    };

    pub fn is_needed(mesh: &Mesh) -> bool {
        !mesh.morphs.is_empty() || mesh.influences.iter().any(|each| each.weights[4] > 0.0)
    }

    /// One for each of the mesh's vertices. Its morph deltas are appended to `deltas`, by vertex.
    pub fn all_of(mesh: &Mesh, deltas: &mut Vec<MorphDelta>) -> Vec<Self> {
        let mut wide: Vec<Self> = (mesh.influences.iter())
            .map(|all| Self {
                joints: std::array::from_fn(|i| all.joints[4 + i].0),
                weights: std::array::from_fn(|i| all.weights[4 + i]),
                morphs: [0; 2],
            })
            .collect();
        let targets = mesh.morphs.iter();
        let mut all: Vec<_> =
            targets.flat_map(|t| t.deltas.iter().map(|delta| (t.morph, delta))).collect();
        all.sort_by_key(|(_, delta)| delta.vertex);
        for (morph, delta) in all {
            let [first, count] = &mut wide[delta.vertex as usize].morphs;
            *first = deltas.len() as u32 - *count;
            *count += 1;
            deltas.push(MorphDelta {
                position: delta.position.extend(morph.index() as f32),
                normal: delta.normal.extend(0.0),
            });
        }
        wide
    }
}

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
            stride: size_of::<CrowdVertex>(),
            attributes: &[
                (Format::FLOAT3, offset_of!(CrowdVertex, position)),
                (Format::BYTE4, offset_of!(CrowdVertex, normal)),
                (Format::FLOAT2, offset_of!(CrowdVertex, uv)),
                (Format::UBYTE4_NORM, offset_of!(CrowdVertex, color)),
                (Format::USHORT4, offset_of!(CrowdVertex, joints)),
                (Format::USHORT4, offset_of!(CrowdVertex, mesh)),
            ],
        }];
        let own = if self == Self::Model { MODEL } else { CROWD };
        own.iter().copied().chain(wide.then_some(WideVertex::INPUT)).collect()
    }

    /// The storage buffers that come before the morph deltas.
    fn storage_buffers(self) -> u32 {
        match self {
            Self::Model => 2,
            Self::Crowd => 3,
        }
    }
}

/// The triangles of one draw call.
pub(super) struct GpuMesh {
    pub kind: VertexKind,
    pub material: usize,
    vertices: Vec<Buffer>,
    indices: Buffer,
    short_indices: bool,
    morph_deltas: Option<Buffer>,
}

/// A [`GpuMesh`], still on the CPU.
pub(super) struct MeshData<'a> {
    pub kind: VertexKind,
    pub material: usize,
    /// The bytes of each of the kind's vertex buffers.
    pub vertices: &'a [&'a [u8]],
    /// Empty unless needed.
    pub wide: &'a [WideVertex],
    pub morph_deltas: &'a [MorphDelta],
    pub indices: &'a [u32],
}

impl GpuMesh {
    pub fn new(commands: &OwnCommands, data: &MeshData) -> Result<Self, RenderError> {
        let wide = (!data.wide.is_empty()).then(|| bytemuck::cast_slice(data.wide));
        let vertices = (data.vertices.iter().copied().chain(wide))
            .map(|bytes| filled(commands, c"throng vertices", Buffer::VERTEX, bytes))
            .collect::<Result<_, _>>()?;
        // The highest 16-bit index restarts a strip on some back ends.
        let short_indices =
            data.kind == VertexKind::Crowd && data.indices.iter().all(|&i| i < 0xffff);
        let indices = if short_indices {
            let short: Vec<u16> = data.indices.iter().map(|&index| index as u16).collect();
            filled(commands, c"throng indices", Buffer::INDEX, &short)?
        } else {
            filled(commands, c"throng indices", Buffer::INDEX, data.indices)?
        };
        let morph_deltas = wide
            .map(|_| {
                filled(commands, c"throng morph deltas", Buffer::DRAW_READS, data.morph_deltas)
            })
            .transpose()?;
        Ok(Self {
            kind: data.kind,
            material: data.material,
            vertices,
            indices,
            short_indices,
            morph_deltas,
        })
    }

    pub fn is_wide(&self) -> bool {
        self.morph_deltas.is_some()
    }

    pub fn bind(&self, pass: RenderPass) {
        (0..).zip(&self.vertices).for_each(|(slot, buffer)| pass.vertices(slot, buffer));
        pass.indices(&self.indices, self.short_indices);
        if let Some(deltas) = &self.morph_deltas {
            pass.storage(self.kind.storage_buffers(), [deltas]);
        }
    }
}
