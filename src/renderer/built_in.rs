//! The choice among the built-in shaders, so that a draw pays only for what it uses.

use super::Phase;
use super::sdl::Code;
use super::shaders::*;
use super::variant::Variant;
use super::vertices::VertexKind::{Crowd, Model};
use crate::rig::shading::Surface;

/// What a vertex shader hands on.
#[derive(Debug, Clone, Copy)]
pub(super) enum Varyings {
    Usual,
    /// User data and motion too.
    Host,
    None,
    Tangents,
    HostAndTangents,
}

/// What the [`fragment_shader`] reads.
pub(super) fn varyings(phase: Phase, variant: Variant) -> Varyings {
    match phase {
        Phase::Depth if variant.surface != Surface::Masked => Varyings::None,
        Phase::Opaque | Phase::Blended if variant.tangents => Varyings::Tangents,
        _ => Varyings::Usual,
    }
}

pub(super) fn vertex_shader(variant: Variant, varyings: Varyings) -> &'static Code<'static> {
    let uses = match (variant.vertices, variant.wide, variant.plain) {
        (Model, false, false) => [
            &CHARACTER,
            &CHARACTER_HOST,
            &CHARACTER_DEPTH,
            &CHARACTER_TANGENTS,
            &CHARACTER_TANGENTS_HOST,
        ],
        (Model, false, true) => [
            &CHARACTER_PLAIN,
            &CHARACTER_PLAIN_HOST,
            &CHARACTER_PLAIN_DEPTH,
            &CHARACTER_PLAIN_TANGENTS,
            &CHARACTER_PLAIN_TANGENTS_HOST,
        ],
        (Model, true, false) => [
            &CHARACTER_WIDE,
            &CHARACTER_WIDE_HOST,
            &CHARACTER_WIDE_DEPTH,
            &CHARACTER_WIDE_TANGENTS,
            &CHARACTER_WIDE_TANGENTS_HOST,
        ],
        (Model, true, true) => [
            &CHARACTER_WIDE_PLAIN,
            &CHARACTER_WIDE_PLAIN_HOST,
            &CHARACTER_WIDE_PLAIN_DEPTH,
            &CHARACTER_WIDE_PLAIN_TANGENTS,
            &CHARACTER_WIDE_PLAIN_TANGENTS_HOST,
        ],
        (Crowd, false, false) => [
            &CHARACTER_CROWD,
            &CHARACTER_CROWD_HOST,
            &CHARACTER_CROWD_DEPTH,
            &CHARACTER_CROWD_TANGENTS,
            &CHARACTER_CROWD_TANGENTS_HOST,
        ],
        (Crowd, false, true) => [
            &CHARACTER_CROWD_PLAIN,
            &CHARACTER_CROWD_PLAIN_HOST,
            &CHARACTER_CROWD_PLAIN_DEPTH,
            &CHARACTER_CROWD_PLAIN_TANGENTS,
            &CHARACTER_CROWD_PLAIN_TANGENTS_HOST,
        ],
        (Crowd, true, false) => [
            &CHARACTER_CROWD_WIDE,
            &CHARACTER_CROWD_WIDE_HOST,
            &CHARACTER_CROWD_WIDE_DEPTH,
            &CHARACTER_CROWD_WIDE_TANGENTS,
            &CHARACTER_CROWD_WIDE_TANGENTS_HOST,
        ],
        (Crowd, true, true) => [
            &CHARACTER_CROWD_WIDE_PLAIN,
            &CHARACTER_CROWD_WIDE_PLAIN_HOST,
            &CHARACTER_CROWD_WIDE_PLAIN_DEPTH,
            &CHARACTER_CROWD_WIDE_PLAIN_TANGENTS,
            &CHARACTER_CROWD_WIDE_PLAIN_TANGENTS_HOST,
        ],
    };
    uses[varyings as usize]
}

pub(super) fn fragment_shader(phase: Phase, variant: Variant) -> &'static Code<'static> {
    let Variant { surface, tangents, effects, .. } = variant;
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
        (_, Surface::Mapped) if tangents => [
            &LIT_TEXTURED_MAPPED_TANGENTS,
            &LIT_TEXTURED_MAPPED_TANGENTS_FOGGED,
            &LIT_TEXTURED_MAPPED_TANGENTS_SHADOWED,
            &LIT_TEXTURED_MAPPED_TANGENTS_SHADOWED_FOGGED,
        ],
        (_, Surface::Masked) if tangents => [
            &LIT_TEXTURED_MAPPED_MASKED_TANGENTS,
            &LIT_TEXTURED_MAPPED_MASKED_TANGENTS_FOGGED,
            &LIT_TEXTURED_MAPPED_MASKED_TANGENTS_SHADOWED,
            &LIT_TEXTURED_MAPPED_MASKED_TANGENTS_SHADOWED_FOGGED,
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
