//! A rig installed on a device: its vertices read back, and its picture taken.

use std::sync::Arc;

use glam::Vec3;
use glam::camera::rh::{proj::directx::orthographic, view::look_at_mat4};
use sdl3::gpu::CommandBuffer;

use super::poses::{self, Player};
use super::{Findings, codes};
use crate::animation::{CharacterState, Frame, Layer, PosedMesh, View};
use crate::renderer::{
    Crowd, CrowdOptions, Headless, Offscreen, Pipeline, PipelineDesc, Poses, RenderError,
    SkinnedRenderer, Targets, VertexReader,
};
use crate::rig::{Aabb, Rig, RigId, Rigs};

const PICTURE_SIZE: [u32; 2] = [256; 2];
/// The corners of a tetrahedron: whichever way a flat shape faces, one of them sees its front.
const EYES: [Vec3; 4] = [
    Vec3::new(1.0, 1.0, 1.0),
    Vec3::new(-1.0, 1.0, -1.0),
    Vec3::new(1.0, -1.0, -1.0),
    Vec3::new(-1.0, -1.0, 1.0),
];

pub(super) fn check(
    gpu: &mut Headless,
    poses: Poses,
    rig: &Arc<Rig>,
    findings: &mut Findings,
) -> Result<(), RenderError> {
    let installed = Installed::new(gpu, poses, rig);
    match installed.and_then(|mut player| poses::check(rig, &mut player, findings)) {
        // The rig's fault; any other error is the machine's.
        Err(error @ RenderError::OverLimit { .. }) => {
            findings.add(codes::OVER_LIMIT, "", format_args!("it cannot be installed: {error}"));
            Ok(())
        }
        result => result,
    }
}

struct Installed<'a> {
    gpu: &'a mut Headless,
    reader: VertexReader,
    renderer: Renderer,
    pipelines: [Pipeline; 2],
    target: Offscreen,
    rigs: Rigs,
    rig: RigId,
}

enum Renderer {
    Skinned(Box<SkinnedRenderer>),
    Crowd(Box<Crowd>),
}

impl<'a> Installed<'a> {
    fn new(gpu: &'a mut Headless, poses: Poses, rig: &Arc<Rig>) -> Result<Self, RenderError> {
        let device = gpu.device();
        let renderer = match poses {
            Poses::Gpu => Renderer::Crowd(Crowd::new(device, CrowdOptions::default())?.into()),
            Poses::Cpu => {
                let mut renderer = SkinnedRenderer::new(device, Targets::default())?;
                renderer.set_rig_from(rig)?;
                Renderer::Skinned(renderer.into())
            }
        };
        let pipeline = |desc: fn(Targets) -> PipelineDesc| match &renderer {
            Renderer::Skinned(renderer) => renderer.pipeline(desc(Targets::default())),
            Renderer::Crowd(crowd) => crowd.pipeline(desc(Targets::default())),
        };
        let mut rigs = Rigs::new();
        Ok(Self {
            reader: VertexReader::new(device, rig.clone(), poses)?,
            pipelines: [pipeline(PipelineDesc::opaque)?, pipeline(PipelineDesc::blended)?],
            target: Offscreen::new(device, PICTURE_SIZE, Targets::default())?,
            rig: rigs.add(rig.clone()),
            rigs,
            renderer,
            gpu,
        })
    }

    fn draw(
        &mut self,
        commands: &CommandBuffer,
        frame: &Frame,
        view: View,
    ) -> Result<(), RenderError> {
        match &mut self.renderer {
            Renderer::Crowd(crowd) => crowd.prepare(commands, &self.rigs, frame, &[view])?,
            Renderer::Skinned(renderer) => {
                renderer.pose_frame(&self.rigs, self.rig, frame)?;
                let pass = self.gpu.device().begin_copy_pass(commands);
                let pass = pass.map_err(|error| RenderError::sdl("begin a copy pass", error))?;
                let uploaded = renderer.upload_frame(commands, &pass);
                self.gpu.device().end_copy_pass(pass);
                uploaded?;
            }
        }
        self.target.pass(commands, |pass| {
            self.pipelines.iter().try_for_each(|pipeline| match &self.renderer {
                Renderer::Crowd(crowd) => crowd.draw(pass, commands, 0, pipeline),
                Renderer::Skinned(renderer) => renderer.draw_with(pass, commands, &view, pipeline),
            })
        })
    }
}

impl Player for Installed<'_> {
    type Error = RenderError;
    const NAME: &'static str = "the GPU";

    fn vertices(&mut self, layer: Option<Layer>) -> Result<Vec<PosedMesh>, RenderError> {
        self.reader.read(CharacterState::new(0, self.reader.rig()).with_layers(layer), None)
    }

    fn shows(&mut self, layer: Option<Layer>, bounds: &Aabb) -> Result<bool, RenderError> {
        // Whatever its units, the pose is brought into a cube of side one about the origin.
        let scale = bounds.size().max_element().recip();
        let frame = Frame::from_iter([CharacterState::new(0, self.rig)
            .with_layers(layer)
            .with_scale(Vec3::splat(scale))
            .with_position(-bounds.center() * scale)]);
        let projection = orthographic(-0.9, 0.9, -0.9, 0.9, 0.5, 3.0);
        for eye in EYES {
            let view = View::new(look_at_mat4(eye, Vec3::ZERO, Vec3::Y), projection, PICTURE_SIZE);
            let commands = self.gpu.begin()?;
            let drawn = self.draw(&commands, &frame, view);
            self.gpu.submit(commands)?;
            drawn?;
            // The background is transparent black.
            if self.target.read()?.to_rgba8().iter().any(|&byte| byte != 0) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
