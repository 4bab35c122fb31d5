//! What a draw does to the host's targets.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use sdl3::gpu::{CompareOp, CullMode};

use super::built_in::{self, Varyings};
use super::fragment::holds_integers;
use super::sdl::{Gpu, GraphicsPipeline, Raster, RenderPass};
use super::targets::needs_srgb_encoding;
use super::variant::{Effects, Sides, Variant};
use super::vertices::tangent_input;
use super::{FragmentShader, RenderError, Targets, shaders};
use crate::rig::shading::Surface;

/// Which part of a frame a pipeline draws.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Depth alone, of what [`Opaque`](Self::Opaque) draws: for shadow maps and pre-passes.
    Depth,
    /// Opaque and alpha-masked materials.
    Opaque,
    /// Blended materials and ghosts, back to front. Draw it after everything opaque.
    Blended,
    /// A flat colour where characters fail the depth test. Draw it after the world and before the
    /// opaque phase, so that only the world counts as hiding them.
    Silhouette,
}

/// Describes a [`Pipeline`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PipelineDesc {
    /// The formats of the pass that it is drawn in.
    pub targets: Targets,
    /// What it draws.
    pub phase: Phase,
    /// The test that a visible fragment passes. `LessOrEqual` by default; `GreaterOrEqual` for reversed
    /// depth.
    pub depth_compare: CompareOp,
    /// Added to depth, in SDL's units. Zero by default.
    pub depth_bias: f32,
    /// Added to depth, times the triangle's slope. Zero by default.
    pub depth_bias_slope: f32,
    /// Whether to skip the back faces of single-sided materials. On by default.
    pub cull_back_faces: bool,
    /// Whether the built-in shaders encode their output as sRGB. By default they do for formats that a
    /// swapchain shows as sRGB without encoding, such as `B8g8r8a8Unorm`.
    pub encode_srgb: bool,
    /// The host's shader, in place of the phase's built-in one. The phase still decides what is drawn,
    /// and how it is tested and blended.
    pub fragment_shader: Option<FragmentShader>,
}

impl PipelineDesc {
    /// See [`Phase::Opaque`].
    pub fn opaque(targets: Targets) -> Self {
        Self {
            encode_srgb: targets.colors.first().copied().is_some_and(needs_srgb_encoding),
            targets,
            phase: Phase::Opaque,
            depth_compare: CompareOp::LessOrEqual,
            depth_bias: 0.0,
            depth_bias_slope: 0.0,
            cull_back_faces: true,
            fragment_shader: None,
        }
    }

    /// See [`Phase::Depth`].
    pub fn depth(targets: Targets) -> Self {
        Self { phase: Phase::Depth, ..Self::opaque(targets) }
    }

    /// See [`Phase::Blended`].
    pub fn blended(targets: Targets) -> Self {
        Self { phase: Phase::Blended, ..Self::opaque(targets) }
    }

    /// See [`Phase::Silhouette`].
    pub fn silhouette(targets: Targets) -> Self {
        Self { phase: Phase::Silhouette, ..Self::opaque(targets) }
    }

    /// See [`fragment_shader`](Self::fragment_shader).
    #[must_use]
    pub fn with_fragment_shader(self, shader: FragmentShader) -> Self {
        Self { fragment_shader: Some(shader), ..self }
    }

    fn check_outputs(&self) -> Result<(), RenderError> {
        let cause = match (&self.fragment_shader, &self.targets.colors[..]) {
            (Some(shader), _) => return shader.check_outputs(self),
            _ if self.phase == Phase::Depth => return Ok(()),
            (None, &[format]) if !holds_integers(format) => return Ok(()),
            (None, [format]) => format!("the built-in shaders cannot write {format:?}"),
            (None, all) => {
                format!("the built-in shaders write one colour target, not {}", all.len())
            }
        };
        Err(RenderError::Targets(cause))
    }
}

/// A way of drawing characters, for either renderer on one device.
///
/// It stands for several of SDL's pipelines, one for each kind of mesh and material, and makes each
/// the first time that it is drawn with. A frame drawn while loading gets that out of the way.
pub struct Pipeline {
    pub(super) gpu: Gpu,
    pub(super) desc: PipelineDesc,
    made: RefCell<HashMap<Variant, GraphicsPipeline>>,
}

impl Pipeline {
    pub(super) fn new(gpu: &Gpu, desc: PipelineDesc) -> Result<Self, RenderError> {
        desc.targets.check(gpu)?;
        if desc.depth_compare == CompareOp::Invalid {
            return Err(RenderError::Targets("the depth comparison is `Invalid`".into()));
        }
        desc.check_outputs()?;
        gpu.choose(&desc.fragment_shader.as_ref().map_or(shaders::LIT, FragmentShader::code))?;
        gpu.choose(&shaders::CHARACTER)?;
        Ok(Self { gpu: gpu.clone(), desc, made: RefCell::default() })
    }

    pub(super) fn bind(&self, pass: RenderPass, variant: Variant) -> Result<(), RenderError> {
        // One shader of the host's serves every material.
        let variant = match self.desc.fragment_shader {
            Some(_) => Variant { surface: Surface::Plain, effects: Effects::default(), ..variant },
            None => variant,
        };
        match self.made.borrow_mut().entry(variant) {
            Entry::Occupied(made) => pass.pipeline(made.get()),
            Entry::Vacant(place) => pass.pipeline(place.insert(self.make(variant)?)),
        }
        Ok(())
    }

    fn make(&self, variant: Variant) -> Result<GraphicsPipeline, RenderError> {
        let PipelineDesc { phase, depth_compare, .. } = self.desc;
        let raster = Raster {
            targets: &self.desc.targets,
            points: false,
            cull: match variant.sides {
                Sides::Both => CullMode::None,
                Sides::Front => CullMode::Back,
                Sides::Back => CullMode::Front,
            },
            clockwise: variant.clockwise,
            depth_clamp: variant.depth_clamp,
            depth_compare: if phase == Phase::Silhouette {
                negated(depth_compare)
            } else {
                depth_compare
            },
            depth_write: matches!(phase, Phase::Depth | Phase::Opaque),
            depth_bias: [self.desc.depth_bias, self.desc.depth_bias_slope],
            color_write: phase != Phase::Depth,
            blend: phase == Phase::Blended,
        };
        let own = self.desc.fragment_shader.as_ref();
        let varyings = match own {
            Some(shader) => shader.varyings,
            None => built_in::varyings(phase, variant),
        };
        let mut inputs = variant.vertices.inputs(variant.wide);
        if matches!(varyings, Varyings::Tangents | Varyings::HostAndTangents) {
            inputs.push(tangent_input(variant.tangents));
        }
        let fragment = own.map_or(*built_in::fragment_shader(phase, variant), FragmentShader::code);
        let code = [built_in::vertex_shader(variant, varyings), &fragment];
        GraphicsPipeline::new(&self.gpu, code, &inputs, &raster)
    }
}

impl std::fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Pipeline").field(&self.desc).finish()
    }
}

fn negated(test: CompareOp) -> CompareOp {
    use CompareOp::*;
    match test {
        Less => GreaterOrEqual,
        LessOrEqual => Greater,
        Greater => LessOrEqual,
        GreaterOrEqual => Less,
        Equal => NotEqual,
        NotEqual => Equal,
        Never => Always,
        Always | Invalid => Never,
    }
}
