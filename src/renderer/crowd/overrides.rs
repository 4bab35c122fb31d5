//! Joint overrides and game-set morph weights, as small records for the GPU's walk of the skeleton. See
//! `shaders/include/overrides.glsl`.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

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
/// Holds anything, and its products with a frustum's planes are still finite.
const BOUNDLESS: f32 = 1e15;

/// The most words that [`write`] would append; `None` if only the CPU can pose the character.
#[inline]
pub(super) fn words_needed(extras: &Extras) -> Option<usize> {
    let (overrides, weights) = (extras.overrides.len(), extras.morph_weights.len());
    (extras.palette.is_empty() && overrides <= MAX_OVERRIDES && weights <= MAX_MORPH_WEIGHTS)
        .then_some(OVERRIDES_HEADER_WORDS as usize + 2 * weights + MAX_OVERRIDE_WORDS * overrides)
}

/// `extras` must fit `rig`.
#[inline]
pub(super) fn write(rig: &Rig, extras: &Extras, out: &mut Vec<u32>) {
    let (start, margins) = (out.len(), Margins::of(rig, extras));
    let mut header = [0; OVERRIDES_HEADER_WORDS as usize];
    header[OVERRIDES_GROWTH as usize] = margins.growth.to_bits();
    header[OVERRIDES_ERROR as usize] = margins.error.to_bits();
    out.extend(header);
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
fn write_morph_weights(extras: &Extras, out: &mut Vec<u32>) {
    let start = out.len();
    for (place, &(morph, weight)) in (0..).zip(&extras.morph_weights) {
        out.extend([u32::from(morph.0) << 16 | place, weight.to_bits()]);
    }
    out[start..].as_chunks_mut::<2>().0.sort_unstable();
}

#[inline]
fn write_override(rig: &Rig, each: &JointOverride, out: &mut Vec<u32>) {
    let rotation = |rotation: Quat| rotation.normalize().to_array().map(f32::to_bits);
    let vectors = |pair: [Vec3; 2]| bytemuck::cast::<_, [u32; 6]>(pair);
    let start = out.len();
    out.extend([0, each.weight.clamp(0.0, 1.0).to_bits()]);
    let kind = match each.change {
        JointChange::Transform(to) => {
            out.extend(rotation(to.rotation));
            out.extend(vectors([to.translation, to.scale]));
            CHANGE_TRANSFORM
        }
        JointChange::Rotation(to) => {
            out.extend(rotation(to));
            CHANGE_ROTATION
        }
        JointChange::Turn(turn) => {
            out.extend(rotation(turn));
            CHANGE_TURN
        }
        JointChange::Aim { axis, target } => {
            out.extend(vectors([axis, target]));
            CHANGE_AIM
        }
        JointChange::AimChain { end, axis, target, max_yaw, max_pitch } => {
            let length = 1 + levels_below(rig, each.joint, end).expect("it fits") as u32;
            out.push(u32::from(end.0) | length << 16);
            out.extend(vectors([axis, target]));
            out.extend([max_yaw, max_pitch].map(|limit| limit.clamp(0.0, PI).to_bits()));
            CHANGE_AIM_CHAIN
        }
        JointChange::TwoBoneIk { middle, end, target, pole } => {
            out.push(u32::from(end.0) | u32::from(middle.0) << 16);
            out.extend(vectors([target, pole]));
            CHANGE_TWO_BONE_IK
        }
    };
    out[start] = u32::from(each.joint.0) | kind << 16 | ((out.len() - start) as u32) << 24;
}

/// What culling and pose sharing must allow for, in model space, without posing the character.
pub(super) struct Margins {
    /// How far past the rig's reach a vertex can get. Turning joints never takes one past it.
    pub growth: f32,
    /// How far a vertex can be from where the layers alone put it.
    pub error: f32,
}

impl Margins {
    #[inline]
    pub fn of(rig: &Rig, extras: &Extras) -> Self {
        let (mut shift, mut stretch, mut error) = (0.0, 1.0_f32, 0.0);
        for &(morph, weight) in &extras.morph_weights {
            let extreme = rig.bounds.morph_extremes[morph.index()];
            let reach = rig.packed.morph_reaches[morph.index()];
            shift += (weight.abs() - extreme).max(0.0) * reach;
            error += (weight.abs() + extreme) * reach;
        }
        let whole = rig.bounds.reach[rig.bounds.reach.len() - 1];
        for each in extras.overrides.iter().filter(|each| each.weight > 0.0) {
            let joint = rig.packed.joint_reaches[each.joint.index()];
            let weight = each.weight.min(1.0);
            // A turn moves a point by no more than its arc, or its circle's diameter.
            let chord = |angle: f32| (angle * weight).min(2.0);
            error += match each.change {
                JointChange::Transform(to) => {
                    // The rig's reach already allows for the rest pose.
                    let rest = &rig.joints()[each.joint.index()].rest;
                    let further = to.translation.length() - rest.translation.length();
                    shift += further.max(0.0) * joint.parent_scale;
                    let larger = to.scale.abs().max_element() / rest.scale.abs().max_element();
                    stretch *= larger.max(1.0);
                    2.0 * whole
                }
                JointChange::AimChain { max_yaw, max_pitch, .. } => {
                    chord(max_yaw.max(0.0) + max_pitch.max(0.0)) * joint.reach
                }
                JointChange::TwoBoneIk { .. } => 2.0 * joint.reach,
                _ => chord(PI) * joint.reach,
            };
        }
        // `min` also does away with the NaN of scaling a joint that has no size at rest.
        let growth = (shift * stretch + whole * (stretch - 1.0)).min(BOUNDLESS);
        Self { growth, error: (error + growth).min(BOUNDLESS) }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::animation::Pose;
    use crate::random::{self, SKELETONS};

    #[test]
    fn overrides_keep_every_vertex_within_their_margins() {
        for (seed, (joints, shape)) in (200..).zip(SKELETONS) {
            let rng = &mut Rng::with_seed(seed);
            let rig = random::rig(rng, joints, shape);
            for case in 0..(4000 / joints).clamp(8, 600) {
                let (layers, mut extras) = (random::layers(rng, &rig), random::extras(rng, &rig));
                extras.palette.clear();
                for each in &mut extras.overrides {
                    if let JointChange::Transform(to) = &mut each.change {
                        to.translation *= 30.0_f32.powf(rng.f32());
                        to.scale = random::vector(rng, 4.0);
                    }
                }
                let [plain, changed] = [None, Some(&extras)].map(|extras| {
                    Pose::new(&rig, &layers, extras).unwrap().skin(&rig.meshes()[0]).positions
                });
                let Margins { growth, error } = Margins::of(&rig, &extras);
                let reach = rig.bounds.reach[layers.iter().filter(|l| l.is_additive()).count()];
                let (slack, place) = (1e-4 * reach, format!("{}, case {case}", rig.name()));
                for (plain, changed) in plain.into_iter().zip(changed) {
                    assert!(changed.length() <= reach + growth + slack, "{place}: {extras:?}");
                    assert!(changed.distance(plain) <= error + slack, "{place}: {extras:?}");
                }
            }
        }
    }
}
