//! The choice among the built-in fragment shaders, so that a draw pays only for what it uses.

use super::Phase;
use super::materials::Surface;
use super::sdl::Code;
use super::shaders::*;

/// What the look adds to the lighting.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Effects {
    pub shadowed: bool,
    pub fogged: bool,
}

pub(super) fn shader(phase: Phase, surface: Surface, effects: Effects) -> &'static Code<'static> {
    let lit = match (phase, surface) {
        (Phase::Depth, Surface::Masked) => return &DEPTH_TEXTURED_MASKED,
        (Phase::Depth, _) => return &DEPTH,
        (Phase::Silhouette, Surface::Masked) => return &SILHOUETTE_TEXTURED_MASKED,
        (Phase::Silhouette, _) => return &SILHOUETTE,
        (_, Surface::Plain) => [&LIT, &LIT_FOGGED, &LIT_SHADOWED, &LIT_SHADOWED_FOGGED],
        (_, Surface::Textured) => [
            &LIT_TEXTURED,
            &LIT_TEXTURED_FOGGED,
            &LIT_TEXTURED_SHADOWED,
            &LIT_TEXTURED_SHADOWED_FOGGED,
        ],
        (_, Surface::Mapped) => [
            &LIT_TEXTURED_MAPPED,
            &LIT_TEXTURED_MAPPED_FOGGED,
            &LIT_TEXTURED_MAPPED_SHADOWED,
            &LIT_TEXTURED_MAPPED_SHADOWED_FOGGED,
        ],
        (_, Surface::Masked) => [
            &LIT_TEXTURED_MAPPED_MASKED,
            &LIT_TEXTURED_MAPPED_MASKED_FOGGED,
            &LIT_TEXTURED_MAPPED_MASKED_SHADOWED,
            &LIT_TEXTURED_MAPPED_MASKED_SHADOWED_FOGGED,
        ],
    };
    lit[2 * usize::from(effects.shadowed) + usize::from(effects.fogged)]
}
