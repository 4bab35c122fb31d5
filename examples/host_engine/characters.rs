//! The engine's characters: the only part that knows throng.

use std::f32::consts::TAU;

use anyhow::Result;
use throng::glam::{Quat, Vec3, Vec4, vec4};
use throng::sdl3::gpu::{CompareOp, TextureFormat};
use throng::sdl3_sys::gpu::{SDL_GPUCommandBuffer, SDL_GPURenderPass, SDL_GPUTexture};
use throng::{
    CharacterState, ClipId, Crowd, CrowdOptions, Frame, Layer, Pipeline, PipelineDesc, Rig, RigId,
    Rigs, ShadowMap, Targets, View,
};

use crate::device::Device;
use crate::engine::{SKY_COLOR, SUN_COLOR, TO_SUN};

const RINGS: usize = 6;
const PER_RING: usize = 24;
const WALKING_SPEED: f64 = 1.3;
const TEAMS: [Vec4; 2] = [vec4(1.0, 0.12, 0.08, 1.0), vec4(0.08, 0.25, 1.0, 1.0)];

/// Places in the list of views.
const CAMERA: usize = 0;
const SUN: usize = 1;

pub struct Characters<'d> {
    rigs: Rigs,
    rig: RigId,
    walk: ClipId,
    frame: Frame,
    crowd: Crowd,
    shadow: Pipeline,
    /// In the order they are drawn.
    phases: [Pipeline; 3],
    /// The crowd has only a pointer to the device, so this borrow keeps it alive.
    _device: &'d Device,
}

impl<'d> Characters<'d> {
    pub fn new(device: &'d Device) -> Result<Self> {
        // SAFETY: the device outlives `self`, which holds the crowd and its pipelines.
        let mut crowd = unsafe { Crowd::from_raw(device.raw(), CrowdOptions::default()) }?;
        let look = crowd.look_mut();
        (look.sun_direction, look.sun_color) = (TO_SUN, SUN_COLOR);
        (look.sky_color, look.ground_color) = (SKY_COLOR, SKY_COLOR * 0.5);
        look.silhouette_color = Vec3::Y * 5.0;

        // These repeat the formats and the depth tests of the engine's passes.
        let hdr = Targets::new(TextureFormat::R16g16b16a16Float, TextureFormat::D32Float);
        let reversed = |mut desc: PipelineDesc| {
            desc.depth_compare = CompareOp::GreaterOrEqual;
            crowd.pipeline(desc)
        };
        let phases = [
            reversed(PipelineDesc::silhouette(hdr.clone()))?,
            reversed(PipelineDesc::opaque(hdr.clone()))?,
            reversed(PipelineDesc::blended(hdr))?,
        ];
        let shadow = reversed(PipelineDesc::depth(Targets::depth_only(TextureFormat::D32Float)))?;

        let mut rigs = Rigs::new();
        let rig = rigs.add(Rig::mannequin());
        let walk = rigs[rig].clip("walk")?;
        Ok(Self { rigs, rig, walk, frame: Frame::new(), crowd, shadow, phases, _device: device })
    }

    /// Rings that walk in opposite directions. A game would read its own components here.
    pub fn update(&mut self, seconds: f64) {
        let cycle = f64::from(self.rigs[self.rig].clips()[self.walk.index()].duration());
        self.frame.fill(RINGS * PER_RING, |index| {
            let ring = index / PER_RING;
            let (radius, way) = (4.0 + ring as f32, [1.0, -1.0][ring % 2]);
            let walked = (seconds * WALKING_SPEED / f64::from(radius)) as f32;
            let around = Quat::from_rotation_y(index as f32 * TAU / PER_RING as f32 + way * walked);
            let time = (seconds + index as f64 * 0.37) % cycle;
            CharacterState::new(index as u64, self.rig)
                .with_position(around * Vec3::Z * radius)
                .with_rotation(around * Quat::from_rotation_y(way * TAU / 4.0))
                .with_tint(TEAMS[ring % 2])
                .with_layers([Layer::new(self.walk, time as f32)])
        });
    }

    /// # Safety
    /// `commands` is open, with no pass, and `shadow_map` outlives this frame's draws.
    pub unsafe fn prepare(
        &mut self,
        commands: *mut SDL_GPUCommandBuffer,
        [camera, sun]: [View; 2],
        shadow_map: *mut SDL_GPUTexture,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        let shadows = unsafe { ShadowMap::from_raw(shadow_map, &sun) }?;
        self.crowd.look_mut().shadow_map = Some(shadows.with_reversed_depth(true));
        // SAFETY: the caller's promise.
        Ok(unsafe {
            self.crowd.prepare_raw(commands, &self.rigs, &self.frame, None, &[camera, sun])
        }?)
    }

    /// # Safety
    /// `pass` is the shadow pass, open on `commands`.
    pub unsafe fn cast_shadows(
        &self,
        pass: *mut SDL_GPURenderPass,
        commands: *mut SDL_GPUCommandBuffer,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        Ok(unsafe { self.crowd.draw_raw(pass, commands, SUN, &self.shadow) }?)
    }

    /// # Safety
    /// `pass` is the HDR pass, open on `commands`.
    pub unsafe fn draw(
        &self,
        pass: *mut SDL_GPURenderPass,
        commands: *mut SDL_GPUCommandBuffer,
    ) -> Result<()> {
        for pipeline in &self.phases {
            // SAFETY: the caller's promise.
            unsafe { self.crowd.draw_raw(pass, commands, CAMERA, pipeline) }?;
        }
        Ok(())
    }
}
