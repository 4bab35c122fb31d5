//! How far joint overrides and game-set morph weights can move a character's vertices.

use std::f32::consts::PI;

use super::{Extras, JointChange};
use crate::rig::Rig;

/// Holds anything, and its products with a frustum's planes are still finite.
const BOUNDLESS: f32 = 1e15;

/// What culling and pose sharing must allow for, in model space, without posing the character.
pub(crate) struct Margins {
    /// How far past the rig's reach a vertex can get. Turning joints never takes one past it.
    pub growth: f32,
    /// How far a vertex can be from where the layers alone put it.
    pub error: f32,
}

impl Margins {
    #[inline(always)]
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
