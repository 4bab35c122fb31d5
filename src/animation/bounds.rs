//! A box around a character, whatever it is doing.

use glam::Vec3;

use super::blend::Source;
use super::layer::Mix;
use super::{CharacterState, Extras, Pose};
use crate::rig::{Aabb, Rig};

/// A model-space box that holds the character, which must fit `rig`. Only one whose extras change
/// its pose is posed for it, into `scratch`.
pub(crate) fn character_bounds(
    rig: &Rig,
    state: &CharacterState,
    extras: Option<&Extras>,
    scratch: &mut Pose,
) -> Aabb {
    if extras.is_some_and(Extras::changes_pose) {
        scratch.evaluate(rig, state.layers(), extras, Source::Baked);
        return rig.bounds.around_pose(scratch.palette(), scratch.morph_weights());
    }
    let mix = Mix::new(rig, state.layers());
    if let ([only], []) = (mix.plain(), mix.overlays()) {
        return rig.bounds.clips[only.clip.index()];
    }
    // A blend can leave the union of its clips' boxes.
    reach_bounds(rig, state)
}

/// A model-space box that holds the character however its joints are turned.
pub(crate) fn reach_bounds(rig: &Rig, state: &CharacterState) -> Aabb {
    let additive = state.layers().iter().filter(|layer| layer.is_additive() && layer.weight > 0.0);
    Aabb::around([Vec3::ZERO]).padded(rig.bounds.reach[additive.count()])
}
