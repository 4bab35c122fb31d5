//! Joint overrides and game-set morph weights, as small records for the GPU's walk of the skeleton. See
//! `shaders/include/overrides.glsl`.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use crate::animation::margins::Margins;
use crate::animation::overrides::levels_below;
use crate::animation::{Extras, JointChange, JointOverride};
use crate::renderer::shaders::constants::*;
use crate::rig::Rig;

/// The GPU looks through all of a character's overrides at each joint that any touches. With more than
/// these, a whole pose from the CPU is hardly larger.
const MAX_OVERRIDES: usize = 32;
const MAX_MORPH_WEIGHTS: usize = 1024;
/// In the longest record, a transform's.
const MAX_OVERRIDE_WORDS: usize = 12;

/// The most words that [`write`] would append; `None` if only the CPU can pose the character.
#[inline]
pub(super) fn words_needed(extras: &Extras) -> Option<usize> {
    let (overrides, weights) = (extras.overrides.len(), extras.morph_weights.len());
    (extras.palette.is_empty() && overrides <= MAX_OVERRIDES && weights <= MAX_MORPH_WEIGHTS)
        .then_some(OVERRIDES_HEADER_WORDS as usize + 2 * weights + MAX_OVERRIDE_WORDS * overrides)
}

/// `extras` must fit `rig`.
#[inline(always)]
pub(super) fn write(rig: &Rig, extras: &Extras, out: &mut Vec<u32>) {
    let (start, margins) = (out.len(), Margins::of(rig, extras));
    let mut header = [0; OVERRIDES_HEADER_WORDS as usize];
    header[OVERRIDES_GROWTH as usize] = margins.growth.to_bits();
    header[OVERRIDES_ERROR as usize] = margins.error.to_bits();
    out.extend_from_slice(&header);
    if !extras.morph_weights.is_empty() {
        write_morph_weights(extras, out);
    }
    let first_override = out.len();
    for each in &extras.overrides {
        write_override(rig, each, out);
    }
    let counts = extras.morph_weights.len() << 16 | (out.len() - first_override);
    out[start + OVERRIDES_COUNTS as usize] = counts as u32;
}

/// In order of morph; of two for one morph, the later stays so.
#[inline(never)]
fn write_morph_weights(extras: &Extras, out: &mut Vec<u32>) {
    let start = out.len();
    for (place, &(morph, weight)) in (0..).zip(&extras.morph_weights) {
        out.extend_from_slice(&[u32::from(morph.0) << 16 | place, weight.to_bits()]);
    }
    out[start..].as_chunks_mut::<2>().0.sort_unstable();
}

#[inline(always)]
fn write_override(rig: &Rig, each: &JointOverride, out: &mut Vec<u32>) {
    let rotation = |rotation: Quat| rotation.normalize().to_array().map(f32::to_bits);
    // A cast would go through the stack, where a wide read of fresh narrow writes stalls.
    let vectors = |[a, b]: [Vec3; 2]| [a.x, a.y, a.z, b.x, b.y, b.z].map(f32::to_bits);
    let start = out.len();
    out.extend_from_slice(&[0, each.weight.clamp(0.0, 1.0).to_bits()]);
    let kind = match each.change {
        JointChange::Transform(to) => {
            out.extend_from_slice(&rotation(to.rotation));
            out.extend_from_slice(&vectors([to.translation, to.scale]));
            CHANGE_TRANSFORM
        }
        JointChange::Rotation(to) => {
            out.extend_from_slice(&rotation(to));
            CHANGE_ROTATION
        }
        JointChange::Turn(turn) => {
            out.extend_from_slice(&rotation(turn));
            CHANGE_TURN
        }
        JointChange::Aim { axis, target } => {
            out.extend_from_slice(&vectors([axis, target]));
            CHANGE_AIM
        }
        JointChange::AimChain { end, axis, target, max_yaw, max_pitch } => {
            let length = 1 + levels_below(rig, each.joint, end).expect("it fits") as u32;
            out.push(u32::from(end.0) | length << 16);
            out.extend_from_slice(&vectors([axis, target]));
            let limits = [max_yaw, max_pitch].map(|limit| limit.clamp(0.0, PI).to_bits());
            out.extend_from_slice(&limits);
            CHANGE_AIM_CHAIN
        }
        JointChange::TwoBoneIk { middle, end, target, pole } => {
            out.push(u32::from(end.0) | u32::from(middle.0) << 16);
            out.extend_from_slice(&vectors([target, pole]));
            CHANGE_TWO_BONE_IK
        }
    };
    out[start] = u32::from(each.joint.0) | kind << 16 | ((out.len() - start) as u32) << 24;
}
