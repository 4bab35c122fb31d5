//! The baseline of `throng bench --static`: a scene's triangles as plain instances, with no skinning.

use std::mem::offset_of;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use throng::glam::{Affine3A, Mat4, Vec3, Vec4};
use throng::sdl3::gpu::*;
use throng::{CharacterState, Look, Material, Pose, Rig, View, Wrap};

use crate::shaders::code;

/// A crowd's vertex without its joints and weights.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: [f32; 3],
    normal: [i8; 4],
    uv: [f32; 2],
    color: [u8; 4],
}

/// The rows of an affine matrix.
type Instance = [Vec4; 3];

/// Characters that all hold the first one's pose, and are uploaded once.
pub struct Statues {
    /// For single-sided materials, and for double-sided ones.
    pipelines: [GraphicsPipeline; 2],
    batches: Vec<StatueMesh>,
    instances: Buffer,
    count: u32,
    pub gpu_bytes: u64,
}

/// The meshes of one material.
struct StatueMesh {
    vertices: Buffer,
    indices: Buffer,
    index_size: IndexElementSize,
    index_count: u32,
    texture: (Texture<'static>, Sampler),
    material: Material,
}

impl Statues {
    pub fn new(device: &Device, rig: &Rig, characters: &[CharacterState]) -> Result<Self> {
        let pose = Pose::new(rig, characters.first().map_or(&[], |first| first.layers()), None)?;
        let mut uploads = Uploads { device, commands: device.acquire_command_buffer()?, bytes: 0 };
        let mut batches = Vec::new();
        for (number, material) in rig.materials().iter().enumerate() {
            let (vertices, indices) = merge(rig, &pose, number);
            if indices.is_empty() {
                continue;
            }
            let (index_buffer, index_size) = if vertices.len() < 0xffff {
                let short = Vec::from_iter(indices.iter().map(|&index| index as u16));
                (uploads.buffer(BufferUsageFlags::INDEX, &short)?, IndexElementSize::_16BIT)
            } else {
                (uploads.buffer(BufferUsageFlags::INDEX, &indices)?, IndexElementSize::_32BIT)
            };
            let white = throng::Texture::new(1, 1, vec![255; 4]);
            let texture = material.base_color_texture.map(|id| &rig.textures()[id.index()]);
            batches.push(StatueMesh {
                vertices: uploads.buffer(BufferUsageFlags::VERTEX, &vertices)?,
                indices: index_buffer,
                index_size,
                index_count: indices.len() as u32,
                texture: uploads.texture(texture.unwrap_or(&white))?,
                material: material.clone(),
            });
        }
        let mut rows = Vec::from_iter(characters.iter().map(instance));
        // SDL has no empty buffers.
        rows.push(Instance::default());
        let instances = uploads.buffer(BufferUsageFlags::VERTEX, &rows)?;
        uploads.commands.submit()?;
        Ok(Self {
            pipelines: [pipeline(device, CullMode::Back)?, pipeline(device, CullMode::None)?],
            batches,
            instances,
            count: characters.len() as u32,
            gpu_bytes: uploads.bytes,
        })
    }

    pub fn draw_calls(&self) -> usize {
        self.batches.len()
    }

    pub fn triangles(&self) -> u64 {
        let each: u64 = self.batches.iter().map(|batch| u64::from(batch.index_count) / 3).sum();
        each * u64::from(self.count)
    }

    pub fn draw(&self, pass: &RenderPass, commands: &CommandBuffer, view: &View) {
        let look = Look::default();
        let light =
            [look.sun_direction.normalize(), look.sun_color, look.sky_color, look.ground_color];
        let [to_sun, sun, sky, ground] = light.map(|each| each.extend(0.0));
        let whole = |buffer| BufferBinding::new().with_buffer(buffer);
        commands.push_vertex_uniform_data(0, &view.view_projection());
        for batch in &self.batches {
            let StatueMesh { material, texture: (texture, sampler), .. } = batch;
            let textured = Vec4::splat(material.base_color_texture.is_some().into());
            let surface = [material.base_color, to_sun, sun, sky, ground, textured];
            let sampled = TextureSamplerBinding::new().with_texture(texture).with_sampler(sampler);
            pass.bind_graphics_pipeline(&self.pipelines[usize::from(material.double_sided)]);
            pass.bind_vertex_buffers(0, &[whole(&batch.vertices), whole(&self.instances)]);
            pass.bind_index_buffer(&whole(&batch.indices), batch.index_size);
            pass.bind_fragment_samplers(0, &[sampled]);
            commands.push_fragment_uniform_data(0, &surface);
            pass.draw_indexed_primitives(batch.index_count, self.count, 0, 0, 0);
        }
    }
}

fn instance(state: &CharacterState) -> Instance {
    let world = Affine3A::from_scale_rotation_translation(
        state.scale(),
        state.rotation(),
        state.position(),
    );
    [0, 1, 2].map(|row| Mat4::from(world).row(row))
}

/// A material's meshes as one, welded and ordered for the vertex cache as a crowd's are.
fn merge(rig: &Rig, pose: &Pose, material: usize) -> (Vec<Vertex>, Vec<u32>) {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    let meshes = rig.meshes().iter();
    for mesh in meshes.filter(|mesh| mesh.material.is_some_and(|id| id.index() == material)) {
        indices.extend(mesh.indices.iter().map(|index| vertices.len() as u32 + index));
        let posed = pose.skin(mesh);
        vertices.extend(posed.positions.iter().enumerate().map(|(index, &position)| {
            let normal = posed.normals.get(index).copied().unwrap_or(Vec3::ZERO).extend(0.0);
            let color = mesh.colors.get(index).copied().unwrap_or(Vec4::ONE);
            Vertex {
                position: position.into(),
                normal: normal.to_array().map(|value| (value * 127.0).round() as i8),
                uv: mesh.uvs.get(index).copied().unwrap_or_default().into(),
                color: color.to_array().map(|value| (value.sqrt() * 255.0).round() as u8),
            }
        }));
    }
    let (count, welded) = meshopt::generate_vertex_remap(&vertices, None);
    let vertices = meshopt::remap_vertex_buffer(&vertices, count, &welded);
    indices.iter_mut().for_each(|index| *index = welded[*index as usize]);
    meshopt::optimize_vertex_cache_in_place(&mut indices, count);
    (meshopt::optimize_vertex_fetch(&mut indices, &vertices), indices)
}

fn pipeline(device: &Device, cull: CullMode) -> Result<GraphicsPipeline> {
    use VertexElementFormat::{Byte4Norm, Float2, Float3, Float4, Ubyte4Norm};
    let vertex =
        code!("statue.vert", samplers: 0, uniforms: 1).load(device, ShaderStage::Vertex)?;
    let fragment =
        code!("statue.frag", samplers: 1, uniforms: 1).load(device, ShaderStage::Fragment)?;
    let buffers = [
        VertexBufferDescription::new().with_pitch(size_of::<Vertex>() as u32),
        VertexBufferDescription::new()
            .with_slot(1)
            .with_pitch(size_of::<Instance>() as u32)
            .with_input_rate(VertexInputRate::Instance),
    ];
    let own = [
        (0, Float3, offset_of!(Vertex, position)),
        (0, Byte4Norm, offset_of!(Vertex, normal)),
        (0, Float2, offset_of!(Vertex, uv)),
        (0, Ubyte4Norm, offset_of!(Vertex, color)),
    ];
    let all = own.into_iter().chain((0..3).map(|row| (1, Float4, row * size_of::<Vec4>())));
    let attributes = Vec::from_iter((0..).zip(all).map(|(location, (slot, format, offset))| {
        VertexAttribute::new()
            .with_location(location)
            .with_buffer_slot(slot)
            .with_format(format)
            .with_offset(offset as u32)
    }));
    let inputs = VertexInputState::new()
        .with_vertex_buffer_descriptions(&buffers)
        .with_vertex_attributes(&attributes);
    // Those of `Targets::default()`.
    let colors = [ColorTargetDescription::new().with_format(TextureFormat::R8g8b8a8UnormSrgb)];
    let targets = GraphicsPipelineTargetInfo::new()
        .with_color_target_descriptions(&colors)
        .with_has_depth_stencil_target(true)
        .with_depth_stencil_format(TextureFormat::D32Float);
    let depth = DepthStencilState::new()
        .with_enable_depth_test(true)
        .with_enable_depth_write(true)
        .with_compare_op(CompareOp::LessOrEqual);
    let raster = RasterizerState::new().with_cull_mode(cull).with_enable_depth_clip(true);
    Ok(device
        .create_graphics_pipeline()
        .with_vertex_shader(&vertex)
        .with_fragment_shader(&fragment)
        .with_primitive_type(PrimitiveType::TriangleList)
        .with_vertex_input_state(inputs)
        .with_rasterizer_state(raster)
        .with_depth_stencil_state(depth)
        .with_target_info(targets)
        .build()?)
}

struct Uploads<'a> {
    device: &'a Device,
    commands: CommandBuffer,
    bytes: u64,
}

impl Uploads<'_> {
    fn stage(&mut self, bytes: &[u8]) -> Result<TransferBuffer> {
        let transfer = (self.device.create_transfer_buffer())
            .with_usage(TransferBufferUsage::UPLOAD)
            .with_size(bytes.len().try_into()?)
            .build()?;
        let mut mapped = transfer.map(self.device, false);
        mapped.mem_mut().copy_from_slice(bytes);
        mapped.unmap();
        self.bytes += bytes.len() as u64;
        Ok(transfer)
    }

    fn buffer<T: Pod>(&mut self, usage: BufferUsageFlags, items: &[T]) -> Result<Buffer> {
        let transfer = self.stage(bytemuck::cast_slice(items))?;
        let size = transfer.len();
        let buffer = self.device.create_buffer().with_usage(usage).with_size(size).build()?;
        let pass = self.device.begin_copy_pass(&self.commands)?;
        pass.upload_to_gpu_buffer(
            TransferBufferLocation::new().with_transfer_buffer(&transfer),
            BufferRegion::new().with_buffer(&buffer).with_size(size),
            false,
        );
        self.device.end_copy_pass(pass);
        Ok(buffer)
    }

    /// Mipmapped, with a trilinear sampler.
    fn texture(&mut self, source: &throng::Texture) -> Result<(Texture<'static>, Sampler)> {
        let (width, height) = (source.width, source.height);
        // As many as the crowd makes.
        let levels = (width.max(height) / 64).max(1).ilog2() + 1;
        let texture = self.device.create_texture(
            TextureCreateInfo::new()
                .with_type(TextureType::_2D)
                .with_format(TextureFormat::R8g8b8a8UnormSrgb)
                .with_usage(TextureUsage::SAMPLER | TextureUsage::COLOR_TARGET)
                .with_width(width)
                .with_height(height)
                .with_layer_count_or_depth(1)
                .with_num_levels(levels),
        )?;
        let transfer = self.stage(&source.pixels)?;
        let whole = TextureRegion::new().with_width(width).with_height(height).with_depth(1);
        let pass = self.device.begin_copy_pass(&self.commands)?;
        let from = TextureTransferInfo::new().with_transfer_buffer(&transfer);
        pass.upload_to_gpu_texture(from, whole.with_texture(&texture), false);
        self.device.end_copy_pass(pass);
        if levels > 1 {
            use throng::sdl3_sys::gpu::SDL_GenerateMipmapsForGPUTexture as make_mipmaps;
            // SAFETY: the command buffer is open, with no pass, and the texture has several levels.
            unsafe { make_mipmaps(self.commands.raw(), texture.raw()) };
        }
        let [u, v] = source.wrap.map(|wrap| match wrap {
            Wrap::Clamp => SamplerAddressMode::ClampToEdge,
            Wrap::Mirror => SamplerAddressMode::MirroredRepeat,
            _ => SamplerAddressMode::Repeat,
        });
        let sampling = SamplerCreateInfo::new()
            .with_min_filter(Filter::Linear)
            .with_mag_filter(if source.nearest { Filter::Nearest } else { Filter::Linear })
            .with_mipmap_mode(SamplerMipmapMode::Linear)
            .with_address_mode_u(u)
            .with_address_mode_v(v)
            .with_max_lod(1000.0);
        Ok((texture, self.device.create_sampler(sampling)?))
    }
}
