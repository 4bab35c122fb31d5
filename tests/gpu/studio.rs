//! Small rigs, cameras, and a way to photograph a frame with either renderer.

use std::sync::{Arc, LazyLock};

use throng::glam::camera::rh::{proj::directx, view::look_at_mat4};
use throng::glam::{Vec2, Vec3, Vec4};
use throng::sdl3::gpu::{CommandBuffer, RenderPass, TextureFormat};
use throng::*;

pub const BOTH: [Poses; 2] = [Poses::Cpu, Poses::Gpu];
pub const SIDE: u32 = 64;

pub fn mannequin() -> Arc<Rig> {
    static RIG: LazyLock<Arc<Rig>> = LazyLock::new(|| Rig::mannequin().into());
    RIG.clone()
}

pub fn hdr() -> Targets {
    Targets::new(TextureFormat::R16g16b16a16Float, TextureFormat::D32Float)
}

/// Looks down −Z at the square from −2 to 2, sixteen pixels to a metre.
pub fn front() -> View {
    let projection = directx::orthographic(-2.0, 2.0, -2.0, 2.0, 0.0, 20.0);
    View::new(look_at_mat4(Vec3::Z * 10.0, Vec3::ZERO, Vec3::Y), projection, [SIDE; 2])
}

pub fn camera(eye: Vec3, target: Vec3, size: [u32; 2]) -> View {
    let projection = directx::perspective(1.0, size[0] as f32 / size[1] as f32, 0.1, 5000.0);
    View::new(look_at_mat4(eye, target, Vec3::Y), projection, size)
}

/// A metre square about the origin, facing +Z.
pub fn square(name: &str) -> Mesh {
    let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(Vec2::from);
    let mut mesh = Mesh::new(name, corners.map(|c| c.extend(0.0)).into(), vec![0, 1, 2, 0, 2, 3]);
    mesh.normals = vec![Vec3::Z; 4];
    mesh.uvs = corners.map(|c| Vec2::new(0.5 + c.x, 0.5 - c.y)).into();
    mesh
}

/// A square on one joint, with a clip that slides it along X at a metre a second for ten seconds.
pub fn card(style: impl FnOnce(&mut RigBuilder, &mut Material, &mut Mesh)) -> Rig {
    let mut builder = RigBuilder::new("card");
    builder.options_mut().levels_of_detail = false;
    let joint = builder.add_joint("root", None, Transform::IDENTITY);
    let slide = Keys::linear([(0.0, Vec3::ZERO), (10.0, Vec3::X * 10.0)]);
    builder.add_clip(Clip::new("slide", [Track::translation(joint, slide)]));
    let (mut material, mut mesh) = (Material::default(), square("card"));
    style(&mut builder, &mut material, &mut mesh);
    mesh.material = Some(builder.add_material(material));
    builder.attach_mesh(mesh, joint);
    builder.build().unwrap()
}

pub fn plain_card() -> Rig {
    card(|_, _, _| ())
}

pub fn slid(seconds: f32) -> [Layer; 1] {
    [Layer::new(ClipId::new(0), seconds)]
}

/// Even white light, in which a non-metal shows its base colour plus [`SHEEN`].
pub fn even_light() -> Look {
    let mut look = Look::default();
    (look.sun_color, look.sky_color, look.ground_color) = (Vec3::ZERO, Vec3::ONE, Vec3::ONE);
    look
}

pub fn sun_from(direction: Vec3) -> Look {
    let mut look = Look::default();
    (look.sun_direction, look.sun_color, look.sky_color, look.ground_color) =
        (direction, Vec3::ONE, Vec3::ZERO, Vec3::ZERO);
    look
}

pub const SHEEN: f32 = 0.04;

pub struct Shot {
    pub size: [u32; 2],
    pub pixels: Vec<Vec4>,
}

impl Shot {
    pub fn of(target: &Offscreen) -> Self {
        Self { size: target.size(), pixels: target.read().unwrap().to_linear() }
    }

    /// The pixel at a place in the [`front`] view.
    pub fn at(&self, x: f32, y: f32) -> Vec4 {
        let [column, row] =
            [x + 2.0, 2.0 - y].map(|metres| (metres * self.size[0] as f32 / 4.0) as usize);
        self.pixels[row * self.size[0] as usize + column]
    }

    #[track_caller]
    pub fn expect(&self, x: f32, y: f32, color: Vec3) {
        let found = self.at(x, y).truncate();
        assert!(found.abs_diff_eq(color, 0.012), "at ({x}, {y}): {found}, not {color}");
    }

    pub fn covered(&self) -> usize {
        self.pixels.iter().filter(|pixel| pixel.w > 0.0).count()
    }

    pub fn differing(&self, other: &Self, tolerance: f32) -> usize {
        self.pixels
            .iter()
            .zip(&other.pixels)
            .filter(|(a, b)| !a.abs_diff_eq(**b, tolerance))
            .count()
    }
}

/// A device, some rigs, and both renderers.
pub struct Studio {
    pub rigs: Rigs,
    pub look: Look,
    pub crowd: Crowd,
    skinned: Vec<(RigId, SkinnedRenderer)>,
    pub gpu: Headless,
}

impl Studio {
    pub fn new() -> Self {
        Self::with(CrowdOptions::default())
    }

    pub fn with(options: CrowdOptions) -> Self {
        let gpu = Headless::with_validation().unwrap();
        let crowd = Crowd::new(gpu.device(), options).unwrap();
        Self { rigs: Rigs::new(), look: even_light(), crowd, skinned: Vec::new(), gpu }
    }

    /// Adds a rig, and returns a character of it.
    pub fn add(&mut self, rig: impl Into<Arc<Rig>>) -> CharacterState {
        CharacterState::new(0, self.rigs.add(rig))
    }

    pub fn target(&self, view: &View, targets: Targets) -> Offscreen {
        Offscreen::new(self.gpu.device(), view.size(), targets).unwrap()
    }

    pub fn pipeline(&self, desc: PipelineDesc) -> Pipeline {
        self.crowd.pipeline(desc).unwrap()
    }

    /// The opaque and blended phases, in HDR.
    pub fn shoot(&mut self, poses: Poses, frame: &Frame, view: View) -> Shot {
        let pipelines =
            [PipelineDesc::opaque, PipelineDesc::blended].map(|desc| self.pipeline(desc(hdr())));
        let mut target = self.target(&view, hdr());
        self.submit(poses, frame, &[view], &mut target, &[(0, &pipelines[0]), (0, &pipelines[1])]);
        Shot::of(&target)
    }

    /// [`shoot`](Self::shoot), for all that a crowd takes. `view` is the first of `prepare`'s.
    pub fn shoot_with(&mut self, prepare: Prepare, view: View) -> Shot {
        let pipelines =
            [PipelineDesc::opaque, PipelineDesc::blended].map(|desc| self.pipeline(desc(hdr())));
        let (mut target, commands) = (self.target(&view, hdr()), self.gpu.begin().unwrap());
        *self.crowd.look_mut() = self.look.clone();
        self.crowd.prepare_with(&commands, &self.rigs, prepare).unwrap();
        let draw = |pass: &RenderPass| {
            pipelines.iter().try_for_each(|pipeline| self.crowd.draw(pass, &commands, 0, pipeline))
        };
        target.pass(&commands, draw).unwrap();
        commands.submit().unwrap();
        Shot::of(&target)
    }

    /// Submits one frame with one pass, and does not wait for it.
    pub fn submit(
        &mut self,
        poses: Poses,
        frame: &Frame,
        views: &[View],
        target: &mut Offscreen,
        draws: &[(usize, &Pipeline)],
    ) {
        let commands = self.prepare(poses, frame, views);
        let draw = |pass: &RenderPass| {
            draws.iter().try_for_each(|&(view, pipeline)| {
                self.draw(poses, (pass, &commands), views, view, pipeline)
            })
        };
        target.pass(&commands, draw).unwrap();
        commands.submit().unwrap();
    }

    pub fn prepare(&mut self, poses: Poses, frame: &Frame, views: &[View]) -> CommandBuffer {
        let (device, commands) = (self.gpu.device(), self.gpu.begin().unwrap());
        if poses == Poses::Gpu {
            *self.crowd.look_mut() = self.look.clone();
            self.crowd.prepare(&commands, &self.rigs, frame, views).unwrap();
            return commands;
        }
        for (id, rig) in self.rigs.iter().skip(self.skinned.len()) {
            let mut renderer = SkinnedRenderer::new(device, hdr()).unwrap();
            renderer.set_rig_from(rig).unwrap();
            self.skinned.push((id, renderer));
        }
        let pass = device.begin_copy_pass(&commands).unwrap();
        for (id, renderer) in &mut self.skinned {
            *renderer.look_mut() = self.look.clone();
            renderer.pose_frame(&self.rigs, *id, frame).unwrap();
            renderer.upload_frame(&commands, &pass).unwrap();
        }
        device.end_copy_pass(pass);
        commands
    }

    pub fn draw(
        &self,
        poses: Poses,
        (pass, commands): (&RenderPass, &CommandBuffer),
        views: &[View],
        view: usize,
        pipeline: &Pipeline,
    ) -> Result<(), RenderError> {
        if poses == Poses::Gpu {
            return self.crowd.draw(pass, commands, view, pipeline);
        }
        self.skinned
            .iter()
            .try_for_each(|(_, each)| each.draw_with(pass, commands, &views[view], pipeline))
    }

    /// The latest frame's, once its counts are in.
    pub fn stats(&mut self, poses: Poses) -> FrameStats {
        if poses == Poses::Cpu {
            return self.skinned.iter().map(|(_, renderer)| renderer.stats()).sum();
        }
        self.counts();
        self.crowd.stats()
    }

    pub fn counts(&mut self) -> CrowdCounts {
        self.crowd.wait_for_counts().unwrap().clone()
    }
}

/// Mannequins walking out of step in a square grid, 1.5 m apart.
pub fn walkers(one: CharacterState, count: usize) -> Frame {
    let side = (count as f32).sqrt().ceil() as usize;
    let offset = |cell: usize| (cell as f32 - (side - 1) as f32 / 2.0) * 1.5;
    let walker = |i: usize| {
        one.with_id(i as u64)
            .with_position(Vec3::new(offset(i % side), 0.0, offset(i / side)))
            .with_layers([Layer::new(ClipId::new(1), (i as f32 * 0.618).fract())])
    };
    (0..count).map(walker).collect()
}

pub fn options(change: impl FnOnce(&mut CrowdOptions)) -> CrowdOptions {
    let mut options = CrowdOptions::default();
    change(&mut options);
    options
}
