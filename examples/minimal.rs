//! The smallest windowed crowd. Give it a number to exit after that many frames.
//!
//! `cargo run --release --features sdl-static --example minimal`

use std::time::Instant;

use throng::ecs::{self, AnimatedCharacter, Position};
use throng::glam::{Vec3, camera::rh, vec3};
use throng::sdl3::{self, event::Event, gpu::*, pixels::Color};
use throng::{Crowd, CrowdOptions, Frame, PipelineDesc, Rig, Rigs, Targets, View, hecs::World};

const DEPTH: TextureFormat = TextureFormat::D32Float;

fn main() -> anyhow::Result<()> {
    let frames = std::env::args().nth(1).map_or(Ok(u64::MAX), |count| count.parse())?;

    let mut rigs = Rigs::new();
    let rig = rigs.add(Rig::mannequin());
    let walk = rigs[rig].clip("walk")?;
    let mut world = World::new();
    for index in 0..400 {
        let character = AnimatedCharacter::new(rig).playing(walk).at_time(f64::from(index) * 0.37);
        let spot = vec3((index % 20) as f32 - 9.5, 0.0, -(index / 20) as f32) * 1.5;
        world.spawn((character, Position(spot)));
    }

    let sdl = sdl3::init()?;
    let window = sdl.video()?.window("minimal", 960, 540).resizable().build()?;
    let device = Device::new(throng::SHADER_FORMATS, false)?.with_window(&window)?;
    let mut events = sdl.event_pump()?;
    let mut depth = depth_texture(&device, [1, 1])?;

    let mut crowd = Crowd::new(&device, CrowdOptions::default())?;
    let targets = Targets::new(device.get_swapchain_texture_format(&window), DEPTH);
    let lit = crowd.pipeline(PipelineDesc::opaque(targets))?;
    let mut frame = Frame::new();

    let mut clock = Instant::now();
    for _ in 0..frames {
        if events.poll_iter().any(|event| matches!(event, Event::Quit { .. })) {
            break;
        }
        let elapsed = std::mem::replace(&mut clock, Instant::now()).elapsed();
        ecs::animate(&mut world, &rigs, elapsed.as_secs_f64(), &mut frame);

        let commands = device.acquire_command_buffer()?;
        // A minimised window has no texture to draw into.
        if let Some(screen) = commands.wait_and_acquire_swapchain_texture(&window)? {
            let size = [screen.width(), screen.height()];
            if size != [depth.width(), depth.height()] {
                depth = depth_texture(&device, size)?;
            }
            let camera = View::new(
                rh::view::look_at_mat4(vec3(0.0, 5.0, 9.0), vec3(0.0, 0.0, -6.0), Vec3::Y),
                rh::proj::directx::perspective(0.8, size[0] as f32 / size[1] as f32, 0.1, 100.0),
                size,
            );
            crowd.prepare(&commands, &rigs, &frame, &[camera])?;

            let color = ColorTargetInfo::default()
                .with_texture(&screen)
                .with_load_op(LoadOp::CLEAR)
                .with_clear_color(Color::RGB(40, 60, 90));
            let depth = DepthStencilTargetInfo::new()
                .with_texture(&mut depth)
                .with_load_op(LoadOp::CLEAR)
                .with_clear_depth(1.0);
            let pass = device.begin_render_pass(&commands, &[color], Some(&depth))?;
            crowd.draw(&pass, &commands, 0, &lit)?;
            device.end_render_pass(pass);
        }
        commands.submit()?;
    }
    Ok(())
}

fn depth_texture(
    device: &Device,
    [width, height]: [u32; 2],
) -> Result<Texture<'static>, sdl3::Error> {
    let info = TextureCreateInfo::new()
        .with_format(DEPTH)
        .with_usage(TextureUsage::DEPTH_STENCIL_TARGET)
        .with_width(width)
        .with_height(height)
        .with_layer_count_or_depth(1)
        .with_num_levels(1);
    device.create_texture(info)
}
