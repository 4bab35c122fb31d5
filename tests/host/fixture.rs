//! A square one metre wide that faces Z, and a host that draws it into a G-buffer.

use throng::glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use throng::glam::{Vec2, Vec3, Vec4, vec2, vec4};
use throng::sdl3::gpu::{self, CommandBuffer, Device, RenderPass, TextureFormat};
use throng::*;

pub const SIZE: u32 = 64;
/// The camera is this far from the plane Z = 0, and sees as far to each side in it.
pub const REACH: f32 = 4.0;
pub const BASE_COLOR: Vec4 = vec4(0.5, 1.0, 0.25, 1.0);
/// Moves the square 2 m up in 1 s.
pub const RISE: ClipId = ClipId::new(0);
/// In a wide rig, moves the square 1 m along X.
pub const SHIFT: MorphId = MorphId::new(0);

/// What the host binds: its texture's left and right texels, its uniform and its storage buffer.
pub const PATTERN: [[u8; 4]; 2] = [[255, 51, 255, 255], [102, 255, 0, 255]];
pub const GAIN: Vec4 = vec4(2.0, 3.0, 4.0, 1.0);
pub const LAMP: Vec4 = vec4(0.0, 0.0, 10.0, 0.0);

macro_rules! spirv {
    ($name:literal) => {
        include_bytes!(concat!("shaders/compiled/", $name, ".frag.spv")).as_slice()
    };
}
pub(crate) use spirv;

pub fn shader(spirv: &[u8]) -> FragmentShader {
    FragmentShader::from_spirv("test", spirv).unwrap()
}

pub fn float_targets(count: usize) -> Targets {
    let add = |targets: Targets, _| targets.with_color(TextureFormat::R32g32b32a32Float);
    (0..count).fold(Targets::depth_only(TextureFormat::D32Float), add)
}

pub fn camera(x: f32) -> View {
    let view = look_at_mat4(Vec3::new(x, 0.0, REACH), Vec3::X * x, Vec3::Y);
    View::new(view, perspective(90_f32.to_radians(), 1.0, 0.1, 100.0), [SIZE; 2])
}

/// The pixel in which `camera(0.0)` sees a point of the plane Z = 0.
pub fn at(picture: &[Vec4], x: f32, y: f32) -> Vec4 {
    let pixel = ((vec2(x, -y) / REACH + 1.0) / 2.0 * SIZE as f32).as_uvec2();
    picture[(pixel.y * SIZE + pixel.x) as usize]
}

#[track_caller]
pub fn assert_near(actual: Vec4, expected: Vec4) {
    assert!(actual.abs_diff_eq(expected, 2e-3), "{actual} is not {expected}");
}

fn square(wide: bool) -> Rig {
    let mut builder = RigBuilder::new("square");
    builder.options_mut().levels_of_detail = false;
    let root = builder.add_joint("root", None, Transform::IDENTITY);
    let corners = [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5)];
    let mut mesh = Mesh::new("", corners.map(|at| at.extend(0.0)).into(), vec![0, 1, 2, 0, 2, 3]);
    mesh.uvs = corners.map(|at| at * vec2(1.0, -1.0) + Vec2::splat(0.5)).into();
    mesh.normals = vec![Vec3::Z; 4];
    let mut material = Material::default();
    material.base_color = BASE_COLOR;
    mesh.material = Some(builder.add_material(material));
    if wide {
        let deltas = (0..4).map(|vertex| MorphDelta::new(vertex, Vec3::X, Vec3::ZERO)).collect();
        mesh.morphs.push(MorphTarget::new(builder.add_morph("shift", 0.0), deltas));
    }
    builder.attach_mesh(mesh, root);
    let keys = Keys::linear([(0.0, Vec3::ZERO), (1.0, Vec3::Y * 2.0)]);
    builder.add_clip(Clip::new("rise", vec![Track::translation(root, keys)]));
    builder.build().unwrap()
}

enum Renderer {
    Skinned(Box<SkinnedRenderer>),
    Crowd(Box<Crowd>),
}

pub struct Host {
    rig: RigId,
    /// Whether the rig has a morph, and so takes the other vertex shader.
    pub wide: bool,
    /// A crowd draws these too, whenever there are motion vectors.
    pub people: Population,
    rigs: Rigs,
    renderer: Renderer,
    bindings: Bindings,
    gpu: Headless,
}

/// Runs a test with each of the vertex shaders.
pub fn on_every_renderer(test: impl Fn(&mut Host)) {
    for (crowd, wide) in [(false, false), (false, true), (true, false), (true, true)] {
        println!("crowd: {crowd}, wide: {wide}");
        let gpu = Headless::with_validation().unwrap();
        let mut rigs = Rigs::new();
        let rig = rigs.add(square(wide));
        let renderer = if crowd {
            // A shared pose may be a pixel out, which these tests would see.
            let mut options = CrowdOptions::default();
            options.pose_error = 0.0;
            Renderer::Crowd(Crowd::new(gpu.device(), options).unwrap().into())
        } else {
            let mut renderer = SkinnedRenderer::new(gpu.device(), Targets::default()).unwrap();
            renderer.set_rig_from(&rigs[rig]).unwrap();
            Renderer::Skinned(renderer.into())
        };
        test(&mut Host {
            rig,
            wide,
            people: Population::new(),
            rigs,
            renderer,
            bindings: Bindings::new(gpu.device()),
            gpu,
        });
    }
}

impl Host {
    pub fn character(&self, id: u64, x: f32, y: f32) -> CharacterState {
        CharacterState::new(id, self.rig).with_position(Vec3::new(x, y, 0.0))
    }

    pub fn is_crowd(&self) -> bool {
        matches!(self.renderer, Renderer::Crowd(_))
    }

    /// Albedo, normal, user data and motion.
    pub fn gbuffer(
        &mut self,
        frame: &Frame,
        previous: Option<&Frame>,
        view: View,
    ) -> Vec<Vec<Vec4>> {
        let desc =
            PipelineDesc::opaque(float_targets(4)).with_fragment_shader(shader(spirv!("gbuffer")));
        self.draw(&[desc], frame, previous, view)
    }

    /// Draws with each pipeline in turn, in one pass, and reads every colour target.
    pub fn draw(
        &mut self,
        descs: &[PipelineDesc],
        frame: &Frame,
        previous: Option<&Frame>,
        view: View,
    ) -> Vec<Vec<Vec4>> {
        let targets = descs[0].targets.clone();
        let mut target = Offscreen::new(self.gpu.device(), [SIZE; 2], targets).unwrap();
        let commands = self.gpu.begin().unwrap();
        self.prepare(&commands, frame, previous, view).unwrap();
        let draw = |pass: &RenderPass| {
            self.bindings.bind(pass, &commands);
            descs.iter().cloned().try_for_each(|desc| match &self.renderer {
                Renderer::Skinned(own) => {
                    own.draw_with(pass, &commands, &view, &own.pipeline(desc)?)
                }
                Renderer::Crowd(own) => own.draw(pass, &commands, 0, &own.pipeline(desc)?),
            })
        };
        target.pass(&commands, draw).unwrap();
        self.gpu.submit(commands).unwrap();
        let indices = (0..).take_while(|&index| target.color(index).is_some());
        indices.map(|index| target.read_color(index).unwrap().to_linear()).collect()
    }

    fn prepare(
        &mut self,
        commands: &CommandBuffer,
        frame: &Frame,
        previous: Option<&Frame>,
        view: View,
    ) -> Result<(), RenderError> {
        let (rigs, device) = (&self.rigs, self.gpu.device());
        match (&mut self.renderer, previous) {
            (Renderer::Crowd(own), None) => own.prepare(commands, rigs, frame, &[view]),
            (Renderer::Crowd(own), Some(_)) if !self.people.is_empty() => {
                let views = [view];
                let everybody = Prepare::new(&views).frame(frame).population(&self.people);
                own.prepare_with(commands, rigs, everybody.motion_vectors(previous))
            }
            (Renderer::Crowd(own), Some(previous)) => {
                own.prepare_with_motion(commands, rigs, frame, previous, &[view])
            }
            (Renderer::Skinned(own), _) => {
                match previous {
                    Some(previous) => {
                        own.pose_frame_with_motion(rigs, self.rig, frame, previous)?
                    }
                    None => own.pose_frame(rigs, self.rig, frame)?,
                }
                let pass = device.begin_copy_pass(commands).unwrap();
                let uploaded = own.upload_frame(commands, &pass);
                device.end_copy_pass(pass);
                uploaded
            }
        }
    }
}

struct Bindings {
    texture: gpu::Texture<'static>,
    sampler: gpu::Sampler,
    lamps: gpu::Buffer,
}

impl Bindings {
    fn new(device: &Device) -> Self {
        use gpu::*;
        let staged = |bytes: &[u8]| {
            let transfer = device.create_transfer_buffer().with_size(bytes.len() as u32);
            let transfer = transfer.with_usage(TransferBufferUsage::UPLOAD).build().unwrap();
            let mut mapped = transfer.map(device, false);
            mapped.mem_mut().copy_from_slice(bytes);
            mapped.unmap();
            transfer
        };
        let info = TextureCreateInfo::new()
            .with_format(TextureFormat::R8g8b8a8Unorm)
            .with_usage(TextureUsage::SAMPLER)
            .with_width(2)
            .with_height(1)
            .with_layer_count_or_depth(1)
            .with_num_levels(1);
        let texture = device.create_texture(info).unwrap();
        let lamps = device.create_buffer().with_usage(BufferUsageFlags::GRAPHICS_STORAGE_READ);
        let lamps = lamps.with_size(32).build().unwrap();

        let commands = device.acquire_command_buffer().unwrap();
        let pass = device.begin_copy_pass(&commands).unwrap();
        pass.upload_to_gpu_texture(
            TextureTransferInfo::new().with_transfer_buffer(&staged(PATTERN.as_flattened())),
            TextureRegion::new().with_texture(&texture).with_width(2).with_height(1).with_depth(1),
            false,
        );
        let values = staged(bytemuck::bytes_of(&[Vec4::ZERO, LAMP]));
        pass.upload_to_gpu_buffer(
            TransferBufferLocation::new().with_transfer_buffer(&values),
            BufferRegion::new().with_buffer(&lamps).with_size(32),
            false,
        );
        device.end_copy_pass(pass);
        commands.submit().unwrap();
        Self { texture, sampler: device.create_sampler(SamplerCreateInfo::new()).unwrap(), lamps }
    }

    fn bind(&self, pass: &RenderPass, commands: &CommandBuffer) {
        let pattern = gpu::TextureSamplerBinding::new().with_texture(&self.texture);
        let pattern = pattern.with_sampler(&self.sampler);
        pass.bind_fragment_samplers(FragmentShader::FIRST_SAMPLER, &[pattern]);
        pass.bind_fragment_storage_buffers(0, std::slice::from_ref(&self.lamps));
        commands.push_fragment_uniform_data(FragmentShader::FIRST_UNIFORM, &[Vec4::ZERO, GAIN]);
    }
}
