//! The engine's frame: a shadow pass, an HDR pass with reversed depth, and tone mapping.

use anyhow::Result;
use throng::View;
use throng::glam::camera::rh::{proj::directx, view::look_at_mat4};
use throng::glam::{Mat4, Quat, Vec3, Vec4, vec3};
use throng::sdl3_sys::everything::*;

use crate::characters::Characters;
use crate::device::{Commands, Device, Owned, Pass, shader};
use crate::screen::Screen;

pub const TO_SUN: Vec3 = vec3(0.64, 0.6, 0.48);
pub const SUN_COLOR: Vec3 = vec3(3.0, 2.6, 2.0);
pub const SKY_COLOR: Vec3 = vec3(0.45, 0.52, 0.65);

const HDR: SDL_GPUTextureFormat = SDL_GPU_TEXTUREFORMAT_R16G16B16A16_FLOAT;
const DEPTH: SDL_GPUTextureFormat = SDL_GPU_TEXTUREFORMAT_D32_FLOAT;
const SHADOW_SIZE: [u32; 2] = [2048; 2];

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Light {
    to_shadow: Mat4,
    to_sun: Vec4,
    sun_color: Vec4,
    sky_color: Vec4,
}

pub struct Engine<'d> {
    device: &'d Device,
    characters: Characters<'d>,
    /// Each has a centre, a size, and a colour whose `w` is its glow.
    boxes: Vec<[Vec4; 3]>,
    box_shadows: Owned<'d, SDL_GPUGraphicsPipeline>,
    box_colors: Owned<'d, SDL_GPUGraphicsPipeline>,
    tone_map: Owned<'d, SDL_GPUGraphicsPipeline>,
    shadow_map: Owned<'d, SDL_GPUTexture>,
    shadow_sampler: Owned<'d, SDL_GPUSampler>,
    sampler: Owned<'d, SDL_GPUSampler>,
    /// Colour and depth, at the screen's size.
    scene: [Owned<'d, SDL_GPUTexture>; 2],
    size: [u32; 2],
}

impl<'d> Engine<'d> {
    pub fn new(device: &'d Device, screen_format: SDL_GPUTextureFormat) -> Result<Self> {
        let boxes = shader!("host_box.vert", samplers: 0, uniforms: 2);
        let lit = shader!("host_box.frag", samplers: 1, uniforms: 1);
        let unlit = shader!("host_depth.frag", samplers: 0, uniforms: 0);
        let screen = shader!("host_screen.vert", samplers: 0, uniforms: 0);
        let tone_map = shader!("host_tone_map.frag", samplers: 1, uniforms: 0);
        Ok(Self {
            device,
            characters: Characters::new(device)?,
            boxes: courtyard(),
            box_shadows: device.pipeline([&boxes, &unlit], None, Some(DEPTH))?,
            box_colors: device.pipeline([&boxes, &lit], Some(HDR), Some(DEPTH))?,
            tone_map: device.pipeline([&screen, &tone_map], Some(screen_format), None)?,
            shadow_map: device.target(DEPTH, SHADOW_SIZE)?,
            shadow_sampler: device.sampler(Some(SDL_GPU_COMPAREOP_GREATER_OR_EQUAL))?,
            sampler: device.sampler(None)?,
            scene: [device.target(HDR, [1; 2])?, device.target(DEPTH, [1; 2])?],
            size: [1; 2],
        })
    }

    pub fn render(&mut self, commands: &Commands, screen: Screen, seconds: f64) -> Result<()> {
        if self.size != screen.size {
            self.size = screen.size;
            self.scene =
                [self.device.target(HDR, self.size)?, self.device.target(DEPTH, self.size)?];
        }
        let (camera, sun) = (camera(self.size, seconds), sun());
        let [color, depth] = self.scene.each_ref().map(Owned::raw);

        self.characters.update(seconds);
        // SAFETY: no pass is open, and the shadow map lives as long as the characters.
        unsafe { self.characters.prepare(commands.raw(), [camera, sun], self.shadow_map.raw()) }?;

        commands.pass(None, Some(self.shadow_map.raw()), |pass| {
            self.draw_boxes(commands, pass, &self.box_shadows, &sun);
            // SAFETY: this is the shadow pass.
            unsafe { self.characters.cast_shadows(pass.raw(), commands.raw()) }
        })?;

        commands.pass(Some((color, SKY_COLOR * 1.5)), Some(depth), |pass| {
            let [to_sun, sun_color, sky_color] =
                [TO_SUN, SUN_COLOR, SKY_COLOR].map(|v| v.extend(0.0));
            let to_shadow = sun.view_projection();
            commands.fragment_uniform(0, &Light { to_shadow, to_sun, sun_color, sky_color });
            pass.texture(&self.shadow_map, &self.shadow_sampler);
            self.draw_boxes(commands, pass, &self.box_colors, &camera);
            // SAFETY: this is the HDR pass.
            unsafe { self.characters.draw(pass.raw(), commands.raw()) }
        })?;

        commands.pass(Some((screen.texture, Vec3::ZERO)), None, |pass| {
            pass.texture(&self.scene[0], &self.sampler);
            pass.draw(&self.tone_map, 3);
            Ok(())
        })
    }

    fn draw_boxes(
        &self,
        commands: &Commands,
        pass: &Pass,
        pipeline: &Owned<SDL_GPUGraphicsPipeline>,
        view: &View,
    ) {
        commands.vertex_uniform(0, &view.view_projection());
        for each in &self.boxes {
            commands.vertex_uniform(1, each);
            pass.draw(pipeline, 36);
        }
    }
}

/// The ground, a monument, and a ring of pillars with lamps on them.
fn courtyard() -> Vec<[Vec4; 3]> {
    let standing = |foot: Vec3, size: Vec3, color: Vec3, glow| {
        [(foot + Vec3::Y * size.y / 2.0).extend(0.0), size.extend(0.0), color.extend(glow)]
    };
    let stone = vec3(0.32, 0.3, 0.27);
    let mut boxes = vec![
        standing(Vec3::NEG_Y, vec3(400.0, 1.0, 400.0), stone * 0.5, 0.0),
        standing(Vec3::ZERO, vec3(3.0, 4.0, 3.0), stone, 0.0),
    ];
    for pillar in 0..8 {
        let foot = Quat::from_rotation_y((45.0 * pillar as f32).to_radians()) * Vec3::Z * 10.5;
        boxes.push(standing(foot, vec3(0.6, 2.6, 0.6), stone, 0.0));
        boxes.push(standing(foot + Vec3::Y * 2.6, Vec3::splat(0.4), vec3(1.0, 0.6, 0.2), 12.0));
    }
    boxes
}

fn camera(size: [u32; 2], seconds: f64) -> View {
    let eye = Quat::from_rotation_y(0.4 + (seconds * 0.05) as f32) * vec3(0.0, 6.5, 16.0);
    let projection =
        directx::perspective_infinite_reverse(0.8, size[0] as f32 / size[1] as f32, 0.1);
    View::new(look_at_mat4(eye, Vec3::ZERO, Vec3::Y), projection, size)
}

fn sun() -> View {
    // With near and far exchanged, its depth is reversed like the camera's.
    let projection = directx::orthographic(-13.0, 13.0, -13.0, 13.0, 60.0, 0.0);
    View::new(look_at_mat4(TO_SUN * 30.0, Vec3::ZERO, Vec3::Y), projection, SHADOW_SIZE)
}
