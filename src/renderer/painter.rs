//! Sets the host's render pass up for each draw, the same way for both renderers.

use glam::{Mat4, Vec3, Vec4};

use super::look::Scene;
use super::materials::{GpuMaterial, SamplerCache};
use super::mesh::GpuMesh;
use super::meter::{Meter, Timer, Work};
use super::sdl::{Commands, DebugGroup, Gpu, RenderPass};
use super::shaders::{constants, shader_struct};
use super::variant::{Effects, Sides, Variant};
use super::{Look, Phase, Pipeline, RenderError};
use crate::animation::View;
use crate::rig::draws::Condition;
use crate::rig::packed::BatchHeader;

shader_struct!(Camera {
    view_projection: Mat4,
    previous_view_projection: Mat4,
    origin: Vec4,
    shading_origin: Vec4
});
shader_struct!(Draw {
    first: u32,
    copies: u32,
    mesh: u32,
    level: u32,
    weights_row: u32,
    previous: u32,
    skipped: u32,
    first_delta: u32,
    part: u32,
    absent_from_sets: u32,
    color: u32,
    is_aggregate: u32,
    has_tangents: u32,
    last_row: u32,
});

const _: () = assert!(BatchHeader::WEIGHTS_IN_UV + 1 == constants::WEIGHTS_IN_UV);

impl Draw {
    /// Leaves out the characters that do not meet `condition`.
    pub fn only_for(self, condition: Condition) -> Self {
        let [part, absent_from_sets] = condition.words();
        Self { part, absent_from_sets, ..self }
    }

    /// Takes a [`BatchHeader::color`].
    pub fn colored(self, color: u32) -> Self {
        Self { color: color.wrapping_add(1), ..self }
    }
}

/// The host's open render pass, and the command buffer that it is on.
#[derive(Clone, Copy)]
pub(super) struct HostPass<'a> {
    pub pass: RenderPass<'a>,
    pub commands: Commands<'a>,
}

impl<'a> HostPass<'a> {
    pub fn new(
        pass: &'a sdl3::gpu::RenderPass,
        commands: &'a sdl3::gpu::CommandBuffer,
    ) -> Result<Self, RenderError> {
        Ok(Self { pass: RenderPass::new(pass)?, commands: Commands::new(commands)? })
    }

    /// # Safety
    /// Each pointer is null, or open for as long as the result is used.
    pub unsafe fn from_raw(
        pass: *mut sdl3_sys::gpu::SDL_GPURenderPass,
        commands: *mut sdl3_sys::gpu::SDL_GPUCommandBuffer,
    ) -> Result<Self, RenderError> {
        // SAFETY: the caller's promise.
        unsafe {
            Ok(Self { pass: RenderPass::from_raw(pass)?, commands: Commands::from_raw(commands)? })
        }
    }

    pub fn push_camera(self, camera: &Camera) {
        self.commands.vertex_uniform(0, camera);
    }

    pub fn push_draw(self, mesh: &GpuMesh, draw: &Draw) {
        let (first_delta, has_tangents) = (mesh.first_delta(), mesh.has_tangents.into());
        let draw = Draw { copies: mesh.copies, first_delta, has_tangents, ..*draw };
        self.commands.vertex_uniform(1, &draw);
    }
}

pub(super) struct Painter<'a> {
    host: HostPass<'a>,
    pipeline: &'a Pipeline,
    view: &'a View,
    clockwise: bool,
    effects: Effects,
    bound: Option<Variant>,
    material: Option<&'a GpuMaterial>,
    mesh: Option<&'a GpuMesh>,
    pub meter: &'a Meter,
    _group: DebugGroup<'a>,
    _timer: Timer,
}

impl<'a> Painter<'a> {
    pub fn begin(
        host: HostPass<'a>,
        (gpu, samplers, look): (&'a Gpu, &SamplerCache, &Look),
        view: &'a View,
        pipeline: &'a Pipeline,
    ) -> Result<Self, RenderError> {
        if !pipeline.gpu.is(gpu) {
            return Err(RenderError::OtherDevice);
        }
        let _timer = gpu.meter().time(Work::Record);
        let _group = host.commands.group(match pipeline.desc.phase {
            Phase::Depth => c"throng: draw depth",
            Phase::Opaque => c"throng: draw opaque",
            Phase::Blended => c"throng: draw blended",
            Phase::Silhouette => c"throng: draw silhouettes",
        });
        let origin = view.origin();
        // A host's shader is promised the world's own coordinates.
        let shading_origin =
            if pipeline.desc.fragment_shader.is_some() { Vec3::ZERO } else { origin };
        let [view_projection, previous_view_projection] = view.clip_matrices_from(origin);
        host.push_camera(&Camera {
            view_projection,
            previous_view_projection,
            origin: origin.extend(0.0),
            shading_origin: shading_origin.extend(0.0),
        });
        let scene = Scene::new(look, view, shading_origin, pipeline.desc.encode_srgb);
        host.commands.fragment_uniform(0, &scene);
        // A depth pass may be drawing into the very shadow map.
        let shadow_map = look.shadow_map.as_ref().filter(|_| pipeline.desc.phase != Phase::Depth);
        shadow_map.iter().try_for_each(|map| map.texture.claim(gpu))?;
        samplers.bind_shadow_map(host.pass, shadow_map);
        let effects = Effects { shadowed: shadow_map.is_some(), fogged: look.fog.is_some() };
        let clockwise = view.flips_winding();
        let meter = gpu.meter();
        Ok(Self {
            host,
            pipeline,
            view,
            clockwise,
            effects,
            bound: None,
            material: None,
            mesh: None,
            meter,
            _group,
            _timer,
        })
    }

    pub fn is_blending(&self) -> bool {
        self.pipeline.desc.phase == Phase::Blended
    }

    /// What a phase other than the blended one draws of a material. A host's shader may not cut holes,
    /// so it gets nothing of a blended one.
    pub fn solid_part(&self, material: &'a GpuMaterial) -> Option<&'a GpuMaterial> {
        let is_built_in = self.pipeline.desc.fragment_shader.is_none();
        material.solid_part().filter(|_| is_built_in || !material.is_blended())
    }

    /// Binds everything that the next draw needs but its characters. `outside` is the side of the
    /// triangles that faces out.
    pub fn set_up(
        &mut self,
        mesh: &'a GpuMesh,
        material: &'a GpuMaterial,
        outside: Sides,
        draw: &Draw,
    ) -> Result<RenderPass<'a>, RenderError> {
        let cull = self.pipeline.desc.cull_back_faces && !material.double_sided;
        let variant = Variant {
            vertices: mesh.kind,
            wide: mesh.is_wide(),
            tangents: mesh.has_tangents,
            plain: [draw.part, draw.absent_from_sets, draw.color, draw.is_aggregate] == [0; 4],
            surface: material.surface,
            sides: if cull { outside } else { Sides::Both },
            effects: self.effects,
            clockwise: self.clockwise,
            depth_clamp: self.view.depth_clamp,
        };
        if self.bound.replace(variant) != Some(variant) {
            self.pipeline.bind(self.host.pass, variant)?;
        }
        let before = self.material.replace(material);
        if before.is_none_or(|before| !before.has_textures_of(material)) {
            material.bind_textures(self.host.pass);
        }
        if before.is_none_or(|before| before.uniform != material.uniform) {
            self.host.commands.fragment_uniform(1, &material.uniform);
        }
        mesh.bind(self.host.pass, self.mesh.replace(mesh));
        self.host.push_draw(mesh, draw);
        self.meter.count(|stats| stats.draw_calls += 1);
        Ok(self.host.pass)
    }
}
