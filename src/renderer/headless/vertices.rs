//! Reads posed vertices back from the shader that draws them.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use sdl3::gpu::{CommandBuffer, CompareOp, CullMode, Device, SampleCount, TextureFormat};

use super::Offscreen;
use crate::animation::{CharacterState, Extras, Frame, PosedMesh, View};
use crate::renderer::mesh::GpuMesh;
use crate::renderer::painter::{Camera, Draw, HostPass};
use crate::renderer::sdl::system::LockedDevice;
use crate::renderer::sdl::{Gpu, GraphicsPipeline, Raster};
use crate::renderer::vertices::VertexKind;
use crate::renderer::{Crowd, CrowdOptions, RenderError, SkinnedRenderer, Targets, shaders};
use crate::rig::{Rig, RigId, Rigs};

const ROW_PIXELS: usize = shaders::constants::READBACK_SIZE as usize;

/// Where characters are posed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Poses {
    /// On the CPU, and drawn by [`SkinnedRenderer`].
    Cpu,
    /// On the GPU, by [`Crowd`].
    Gpu,
}

/// Installs a rig in a renderer and reads its posed vertices back from the vertex shader, to compare
/// with [`Pose::reference`](crate::Pose::reference). Each read waits for the GPU.
pub struct VertexReader {
    renderer: Renderer,
    rigs: Rigs,
    rig: RigId,
    /// For each draw, the number of its vertices and where they came from.
    draws: Vec<(usize, Origins)>,
    /// For plain meshes, and for wide ones.
    pipelines: [GraphicsPipeline; 2],
    target: Offscreen,
    device: LockedDevice,
}

/// For each of a draw's meshes, where that mesh's vertices are in it.
type Origins = Vec<(usize, Vec<u32>)>;

enum Renderer {
    Skinned(Box<SkinnedRenderer>),
    Crowd(Box<Crowd>),
}

impl VertexReader {
    /// A reader for one rig.
    pub fn new(
        device: &Device,
        rig: impl Into<Arc<Rig>>,
        poses: Poses,
    ) -> Result<Self, RenderError> {
        let mut rigs = Rigs::new();
        let id = rigs.add(rig);
        let rig = &rigs[id];
        let (renderer, kind, code, draws): (_, _, _, Vec<_>) = match poses {
            Poses::Cpu => {
                let mut renderer = SkinnedRenderer::new(device, Targets::default())?;
                renderer.set_rig_from(rig)?;
                let counts = rig.meshes().iter().map(|mesh| mesh.positions.len()).enumerate();
                let draws = counts
                    .map(|(mesh, count)| (count, vec![(mesh, Vec::from_iter(0..count as u32))]));
                let code = [&shaders::CHARACTER_READBACK, &shaders::CHARACTER_WIDE_READBACK];
                (Renderer::Skinned(renderer.into()), VertexKind::Model, code, draws.collect())
            }
            Poses::Gpu => {
                let exact = CrowdOptions {
                    level_error: 0.0,
                    pose_error: 0.0,
                    cull: false,
                    ..CrowdOptions::default()
                };
                let mut crowd = Crowd::new(device, exact)?;
                crowd.install(&rigs, id)?;
                let full = rig.packed.batches().take_while(|batch| batch.level == 0);
                let mut draws = Vec::from_iter(full.map(|batch| (batch.vertex_count(), vec![])));
                for (batch, mesh, places) in rig.packed.mapped_meshes(rig) {
                    draws[batch].1.push((mesh, places.to_vec()));
                }
                let code =
                    [&shaders::CHARACTER_CROWD_READBACK, &shaders::CHARACTER_CROWD_WIDE_READBACK];
                (Renderer::Crowd(crowd.into()), VertexKind::Crowd, code, draws)
            }
        };

        let colors = vec![TextureFormat::R32g32b32a32Float; 2];
        let targets = Targets { colors, depth: None, samples: SampleCount::NoMultiSampling };
        let raster = Raster {
            targets: &targets,
            points: true,
            cull: CullMode::None,
            clockwise: false,
            depth_clamp: false,
            depth_compare: CompareOp::Always,
            depth_write: false,
            depth_bias: [0.0; 2],
            color_write: true,
            blend: false,
        };
        let pipeline = |wide: bool| {
            GraphicsPipeline::new(
                &Gpu::new(device),
                [code[usize::from(wide)], &shaders::READBACK],
                &kind.inputs(wide),
                &raster,
            )
        };
        let pipelines = [pipeline(false)?, pipeline(true)?];
        let rows: usize = draws.iter().map(|(count, _)| count.div_ceil(ROW_PIXELS)).sum();
        let target = Offscreen::new(device, [ROW_PIXELS as u32, rows as u32], targets)?;
        Ok(Self { renderer, rigs, rig: id, draws, pipelines, target, device: device.into() })
    }

    /// The id that states given to [`read`](Self::read) must use.
    pub fn rig(&self) -> RigId {
        self.rig
    }

    /// Each of the rig's meshes at full detail, in the world. Those of a character that is invalid or
    /// hidden, and hidden meshes, come back empty.
    pub fn read(
        &mut self,
        state: CharacterState,
        extras: Option<&Extras>,
    ) -> Result<Vec<PosedMesh>, RenderError> {
        let mut frame = Frame::from_iter([state.with_ghost(false)]);
        extras.inspect(|extras| frame.extras_mut(0).clone_from(extras));
        let rig = Arc::clone(self.rigs.get(self.rig).expect("added in `new`"));
        let mut meshes = vec![PosedMesh::default(); rig.meshes().len()];
        if state.views == 0 || frame.valid_rig(0, &self.rigs).is_none() {
            return Ok(meshes);
        }
        let commands = self
            .device
            .acquire_command_buffer()
            .map_err(|e| RenderError::sdl("acquire a command buffer", e))?;
        let recorded = self.record(&commands, &frame);
        commands.submit().map_err(|error| RenderError::sdl("submit a command buffer", error))?;
        recorded?;

        let (positions, normals) =
            (self.target.read_color(0)?.to_linear(), self.target.read_color(1)?.to_linear());
        let mut first = 0;
        for (count, origins) in &self.draws {
            for (mesh, places) in origins {
                let drawn = places
                    .iter()
                    .map(|&at| first + at as usize)
                    .filter(|&pixel| positions[pixel].w == 1.0);
                meshes[*mesh].positions =
                    drawn.clone().map(|pixel| positions[pixel].truncate()).collect();
                if !rig.meshes()[*mesh].normals.is_empty() {
                    meshes[*mesh].normals = drawn.map(|pixel| normals[pixel].truncate()).collect();
                }
            }
            first += count.next_multiple_of(ROW_PIXELS);
        }
        Ok(meshes)
    }

    fn record(&mut self, commands: &CommandBuffer, frame: &Frame) -> Result<(), RenderError> {
        match &mut self.renderer {
            Renderer::Skinned(renderer) => {
                renderer.pose_frame(&self.rigs, self.rig, frame)?;
                let pass = self
                    .device
                    .begin_copy_pass(commands)
                    .map_err(|e| RenderError::sdl("begin a copy pass", e))?;
                let uploaded = renderer.upload_frame(commands, &pass);
                self.device.end_copy_pass(pass);
                uploaded?;
            }
            Renderer::Crowd(crowd) => {
                crowd.prepare(
                    commands,
                    &self.rigs,
                    frame,
                    &[View::new(Mat4::IDENTITY, Mat4::IDENTITY, [1, 1])],
                )?;
            }
        }
        let [width, height] = self.target.size().map(|pixels| pixels as f32);
        self.target.pass(commands, |pass| {
            let host = HostPass::new(pass, commands)?;
            let meshes: Vec<(&GpuMesh, Draw)> = match &self.renderer {
                Renderer::Skinned(renderer) => renderer.all_meshes(host.pass)?,
                Renderer::Crowd(crowd) => crowd.all_meshes(host.pass),
            };
            let mut row = 0;
            for ((mesh, draw), (count, _)) in meshes.into_iter().zip(&self.draws) {
                // From a pixel's coordinates to clip space.
                let view_projection = Mat4::from_translation(Vec3::new(-1.0, 1.0, 0.5))
                    * Mat4::from_scale(Vec3::new(2.0 / width, -2.0 / height, 1.0))
                    * Mat4::from_translation(Vec3::new(0.5, 0.5 + row as f32, 0.0));
                host.pass.pipeline(&self.pipelines[usize::from(mesh.is_wide())]);
                host.push_camera(&Camera { view_projection, ..Camera::default() });
                mesh.bind_vertices(host.pass, mesh.base_vertex);
                host.push_draw(mesh, &draw);
                host.pass.draw_points(*count as u32);
                row += count.div_ceil(ROW_PIXELS);
            }
            Ok(())
        })
    }
}

impl std::fmt::Debug for VertexReader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("VertexReader").field(&self.rigs[self.rig]).finish()
    }
}
