//! Showing panels over the scene.

use anyhow::Result;
use throng::glam::{UVec2, Vec2, vec2};
use throng::sdl3::gpu::*;

use super::pipeline;
use super::{Corner, Panel};
use crate::shaders::code;

/// Pixels between a panel and the screen's edge.
const MARGIN: f32 = 10.0;
/// Panels double in size on a screen twice this many pixels high, and so on.
const NATURAL_HEIGHT: u32 = 700;

pub struct Overlay {
    pipeline: GraphicsPipeline,
    sampler: Sampler,
    slots: Vec<Slot>,
    device: Device,
}

/// One panel on the GPU.
struct Slot {
    corner: Corner,
    size: UVec2,
    texture: Texture<'static>,
    transfer: TransferBuffer,
}

impl Overlay {
    pub fn new(device: &Device, samples: SampleCount) -> Result<Self> {
        let shaders = [
            code!("panel.vert", samplers: 0, uniforms: 1),
            code!("panel.frag", samplers: 1, uniforms: 0),
        ];
        let over = ColorTargetBlendState::new()
            .with_enable_blend(true)
            .with_color_blend_op(BlendOp::Add)
            .with_src_color_blendfactor(BlendFactor::SrcAlpha)
            .with_dst_color_blendfactor(BlendFactor::OneMinusSrcAlpha)
            .with_alpha_blend_op(BlendOp::Add)
            .with_src_alpha_blendfactor(BlendFactor::Zero)
            .with_dst_alpha_blendfactor(BlendFactor::One);
        Ok(Self {
            pipeline: pipeline::build(device, shaders, samples, over)?,
            sampler: device.create_sampler(SamplerCreateInfo::new())?,
            slots: Vec::new(),
            device: device.clone(),
        })
    }

    pub fn upload(&mut self, commands: &CommandBuffer, panels: &[Panel]) -> Result<()> {
        let fitting = self.slots.iter().zip(panels).take_while(|(slot, new)| slot.size == new.size);
        self.slots.truncate(fitting.count());
        for panel in &panels[self.slots.len()..] {
            self.slots.push(Slot::new(&self.device, panel)?);
        }
        let pass = self.device.begin_copy_pass(commands)?;
        for (slot, panel) in self.slots.iter_mut().zip(panels) {
            slot.corner = panel.corner;
            let mut mapped = slot.transfer.map(&self.device, true);
            mapped.mem_mut().copy_from_slice(&panel.pixels);
            mapped.unmap();
            let source = TextureTransferInfo::new().with_transfer_buffer(&slot.transfer);
            let whole = TextureRegion::new()
                .with_texture(&slot.texture)
                .with_width(slot.size.x)
                .with_height(slot.size.y)
                .with_depth(1);
            pass.upload_to_gpu_texture(source, whole, true);
        }
        self.device.end_copy_pass(pass);
        Ok(())
    }

    pub fn draw(&self, pass: &RenderPass, commands: &CommandBuffer, size: [u32; 2]) {
        let screen = unzoomed(UVec2::from(size).as_vec2(), size);
        pass.bind_graphics_pipeline(&self.pipeline);
        for slot in &self.slots {
            let size = slot.size.as_vec2();
            let start = start(slot.corner, size, screen);
            commands.push_vertex_uniform_data(0, &[start / screen, (start + size) / screen]);
            let picture = TextureSamplerBinding::new().with_texture(&slot.texture);
            pass.bind_fragment_samplers(0, &[picture.with_sampler(&self.sampler)]);
            pass.draw_primitives(6, 1, 0, 0);
        }
    }
}

impl Panel {
    /// The inner width of one that spans a screen.
    pub fn full_width(screen: [u32; 2]) -> u32 {
        let width = unzoomed(UVec2::from(screen).as_vec2(), screen).x - 2.0 * MARGIN;
        (width as u32).saturating_sub(2 * Self::PADDING).max(1)
    }

    /// The place that a pixel of the screen is over, in a panel with `inner` pixels.
    pub fn locate(corner: Corner, inner: UVec2, screen: [u32; 2], pixel: Vec2) -> Vec2 {
        let size = (inner + 2 * Self::PADDING).as_vec2();
        let start = start(corner, size, unzoomed(UVec2::from(screen).as_vec2(), screen));
        unzoomed(pixel, screen) - start - Self::PADDING as f32
    }
}

/// From the screen's pixels to a panel's.
fn unzoomed(pixels: Vec2, screen: [u32; 2]) -> Vec2 {
    pixels / (screen[1] / NATURAL_HEIGHT).max(1) as f32
}

/// Where a panel's top left is.
fn start(corner: Corner, size: Vec2, screen: Vec2) -> Vec2 {
    let side = match corner {
        Corner::TopLeft => Vec2::ZERO,
        Corner::BottomLeft => vec2(0.0, 1.0),
    };
    MARGIN + side * (screen - size - 2.0 * MARGIN)
}

impl Slot {
    fn new(device: &Device, panel: &Panel) -> Result<Self> {
        let info = TextureCreateInfo::new()
            .with_type(TextureType::_2D)
            .with_format(pipeline::COLOR)
            .with_usage(TextureUsage::SAMPLER)
            .with_width(panel.size.x)
            .with_height(panel.size.y)
            .with_layer_count_or_depth(1)
            .with_num_levels(1);
        let transfer = device
            .create_transfer_buffer()
            .with_usage(TransferBufferUsage::UPLOAD)
            .with_size(size_of_val(&panel.pixels[..]) as u32)
            .build()?;
        Ok(Self {
            corner: panel.corner,
            size: panel.size,
            texture: device.create_texture(info)?,
            transfer,
        })
    }
}
