//! Clips that were made for another skeleton.

use std::ops::RangeInclusive;

use glam::Affine3A;

use super::{Findings, codes};
use crate::cook::transfer::ADVICE;
use crate::rig::{Clip, JointId, Rig, Transform};

/// Fractions of a clip. Squash and stretch passes, since a bone must be wrong at all of them.
const MOMENTS: [f32; 5] = [0.0, 0.23, 0.5, 0.79, 1.0];
/// A bone's length in a clip, over its length at rest.
const LIKELY_LENGTH: RangeInclusive<f32> = 0.8..=1.25;
/// Of a skeleton that is no humanoid, fewer bones than this may be meant to slide.
const FEWEST_BONES: usize = 8;

pub(super) fn check(rig: &Rig, findings: &mut Findings) {
    let humanoid = rig.limbs();
    let hips = humanoid.as_ref().map(|&(_, hips)| hips);
    let at_rest = place(rig, None, 0.0);
    let mut bones = humanoid.map_or_else(|| skinned_bones(rig), |(limbs, _)| limbs);
    bones.retain(|&bone| length(&at_rest, bone, hips).is_normal());

    for clip in rig.clips() {
        let place_name = format_args!("clip {:?}", clip.name);
        if hips.is_some_and(|hips| moves_as_a_statue(rig, clip, hips)) {
            let message =
                format_args!("it has no keys for the spine, the head or a limb; {ADVICE}");
            findings.add(codes::CLIP_MOVES_LITTLE, place_name, message);
        }
        let poses = MOMENTS.map(|moment| place(rig, Some(clip), moment * clip.duration));
        let distorted = bones.iter().filter_map(|&bone| {
            let shares = poses
                .each_ref()
                .map(|pose| length(pose, bone, hips) / length(&at_rest, bone, hips));
            let is_wrong = |share: &f32| share.is_finite() && !LIKELY_LENGTH.contains(share);
            shares.iter().all(is_wrong).then_some((bone, shares[0]))
        });
        let distorted = Vec::from_iter(distorted);
        let worst = distorted.iter().max_by(|a, b| a.1.ln().abs().total_cmp(&b.1.ln().abs()));
        let enough = if hips.is_some() { 1 } else { bones.len().div_ceil(2) };
        if let Some(&([joint, _], share)) = worst.filter(|_| distorted.len() >= enough) {
            let message = format_args!(
                "it crushes or stretches {} of {} bones, and {:?} has {:.0}% of its length; {ADVICE}",
                distorted.len(),
                bones.len(),
                rig.joints()[joint].name,
                share * 100.0,
            );
            findings.add(codes::LIMBS_DISTORTED, place_name, message);
        }
    }
}

/// Whether a clip moves the hips or a joint above them, and has no keys for the rest of the body.
fn moves_as_a_statue(rig: &Rig, clip: &Clip, hips: usize) -> bool {
    let hips = JointId::new(hips);
    let is_whole = |joint: JointId| rig.ancestry(hips).any(|above| above == joint);
    let is_part = |joint: JointId| joint != hips && rig.ancestry(joint).any(|above| above == hips);
    let mut moved = clip.tracks.iter().filter(|t| t.varies()).filter_map(|t| t.target.joint());
    moved.any(is_whole) && !clip.tracks.iter().any(|t| t.target.joint().is_none_or(is_part))
}

/// The joints that vertices follow, each with a parent that they follow too.
fn skinned_bones(rig: &Rig) -> Vec<[usize; 2]> {
    let mut is_skinned = vec![false; rig.joints().len()];
    let meshes = rig.meshes().iter().filter(|mesh| !mesh.is_attached());
    let weights = meshes.flat_map(|mesh| &mesh.influences).flat_map(|each| each.iter());
    weights.for_each(|(joint, _)| is_skinned[joint.index()] = true);
    let bones = rig.joints().iter().enumerate().filter_map(|(index, joint)| {
        Some([joint.parent?.index(), index]).filter(|bone| bone.iter().all(|&end| is_skinned[end]))
    });
    Some(Vec::from_iter(bones)).filter(|bones| bones.len() >= FEWEST_BONES).unwrap_or_default()
}

/// In the scale of the `hips`, or else of the bone itself, so that a character may grow as a whole.
fn length(pose: &[Affine3A], [start, end]: [usize; 2], hips: Option<usize>) -> f32 {
    let scale = pose[hips.unwrap_or(start)].matrix3.determinant().abs().cbrt();
    pose[start].translation.distance(pose[end].translation) / scale
}

/// Each joint's matrix in model space.
fn place(rig: &Rig, clip: Option<&Clip>, time: f32) -> Vec<Affine3A> {
    let mut locals: Vec<Transform> = rig.joints().iter().map(|joint| joint.rest).collect();
    for track in clip.iter().flat_map(|clip| &clip.tracks) {
        track.target.set(&mut locals, track.at(time));
    }
    let mut pose: Vec<Affine3A> = Vec::with_capacity(locals.len());
    for (joint, local) in rig.joints().iter().zip(locals) {
        let above = joint.parent.map_or(Affine3A::IDENTITY, |parent| pose[parent.index()]);
        pose.push(above * local.to_affine());
    }
    pose
}
