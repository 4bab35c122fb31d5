//! All that touches SDL: two renderers over one set of shaders, and a device without a window.

mod appearance;
mod built_in;
mod crowd;
mod error;
mod fragment;
mod headless;
mod heap;
mod look;
mod materials;
mod memory;
mod mesh;
mod meter;
mod motion;
mod painter;
mod pipeline;
mod sdl;
mod shaders;
mod skinned;
mod stats;
mod targets;
mod upload;
mod variant;
mod vertices;

pub use crowd::{
    Crowd, CrowdCounts, CrowdOptions, MAX_CHARACTERS, MAX_RIGS, MAX_VIEWS, Occluders, Prepare,
    RigCounts, ViewCounts,
};
pub use error::RenderError;
pub use fragment::FragmentShader;
pub use headless::{Headless, Offscreen, Picture, Poses, SHADER_FORMATS, VertexReader};
pub use look::{Fog, Look, ShadowMap};
pub use pipeline::{Phase, Pipeline, PipelineDesc};
pub use skinned::{RawMesh, SkinnedInstance, SkinnedRenderer};
pub use stats::{FrameStats, Uploads};
pub use targets::Targets;
pub use vertices::{BoneInfluence, ModelVertex};
