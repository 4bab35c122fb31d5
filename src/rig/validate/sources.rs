//! Checks the source sections of a `.rig` file. They were repaired before they were written, so what
//! a builder would repair is a fault here.

use glam::Vec4;

use super::{Counts, NEARLY_ONE, check_morph, customization, is_unit, require};
use crate::rig::error::within;
use crate::rig::{Clip, Influences, Joint, Limits, Mesh, Rig, RigError};

/// `textures` are counted apart, since they are decoded last.
pub fn check(rig: &Rig, textures: usize, limits: &Limits) -> Result<Counts, RigError> {
    let counts = Counts {
        joints: rig.joints.len(),
        materials: rig.materials.len(),
        textures,
        morphs: rig.morphs.len(),
        masks: rig.masks.len(),
    };
    counts.check_limits(rig.source_meshes(), &rig.clips, limits)?;
    check_skeleton(&rig.joints, limits)?;
    require(!rig.meshes.is_empty(), "", "there is no triangle to draw")?;
    for mesh in rig.source_meshes() {
        check_built_mesh(&counts, mesh)?;
        require(!mesh.indices.is_empty(), format_args!("mesh {:?}", mesh.name), "it is empty")?;
    }
    let numbered = rig.supplied_levels.iter().all(|&(level, _)| level > 0);
    require(numbered, "meshes", "supplied levels count from 1")?;
    rig.materials.iter().try_for_each(|material| counts.check_material(material))?;
    customization::check(rig, textures)?;
    rig.morphs.iter().try_for_each(check_morph)?;
    rig.clips.iter().try_for_each(|clip| check_built_clip(&counts, clip, &rig.joints))?;
    for mask in &rig.masks {
        let sound = mask.weights.len() == counts.joints
            && mask.weights.iter().all(|weight| (0.0..=1.0).contains(weight));
        let place = format_args!("mask {:?}", mask.name);
        require(sound, place, "needs a weight in 0..=1 for each joint")?;
    }
    Ok(counts)
}

fn check_skeleton(joints: &[Joint], limits: &Limits) -> Result<(), RigError> {
    within("skeleton", "joints", joints.len(), limits.joints)?;
    let mut depths = Vec::with_capacity(joints.len());
    for (index, joint) in joints.iter().enumerate() {
        let place = format_args!("joint {:?}", joint.name);
        let ordered = joint.parent.is_none_or(|parent| parent.index() < index);
        require(ordered, place, "its parent must come before it")?;
        depths.push(joint.parent.map_or(1, |parent| depths[parent.index()] + 1));
        // Cooking may hang a joint that only carries meshes below the deepest node.
        within(place, "depth", depths[index] - 1, limits.depth)?;
        let sound = joint.rest.is_finite() && is_unit(joint.rest.rotation.into());
        require(sound, place, "its transform is not finite, or its rotation not of unit length")?;
        require(joint.inverse_bind.is_finite(), place, "its inverse bind matrix is not finite")?;
    }
    Ok(())
}

fn check_built_mesh(counts: &Counts, mesh: &Mesh) -> Result<(), RigError> {
    counts.check_mesh(mesh)?;
    let place = format_args!("mesh {:?}", mesh.name);
    require(mesh.material.is_some(), place, "it has no material")?;
    let finite = mesh.normals.iter().all(|normal| normal.is_finite())
        && mesh.uvs.iter().chain(&mesh.second_uvs).all(|uv| uv.is_finite())
        && mesh.colors.iter().chain(&mesh.tangents).copied().all(Vec4::is_finite);
    require(finite, place, "a normal, tangent, texture coordinate or colour is not finite")?;
    let is_sound = |Influences { joints, weights }: &Influences| {
        joints.iter().all(|joint| joint.index() < counts.joints)
            && weights.iter().all(|&weight| weight >= 0.0)
            && (weights.iter().sum::<f32>() - 1.0).abs() <= NEARLY_ONE
    };
    let bound =
        mesh.influences.len() == mesh.positions.len() && mesh.influences.iter().all(is_sound);
    require(bound, place, "each vertex needs known joints, with weights that sum to one")
}

fn check_built_clip(counts: &Counts, clip: &Clip, joints: &[Joint]) -> Result<(), RigError> {
    counts.check_clip(clip, |joint| &joints[joint.index()].name)?;
    let place = format_args!("clip {:?}", clip.name);
    let rotations = clip.tracks.iter().filter(|track| track.is_rotation());
    let unit = rotations.flat_map(|track| track.keys.points()).copied().all(is_unit);
    require(unit, place, "a rotation is not of unit length")?;
    require(clip.events.is_sorted_by_key(|event| event.time), place, "its events are out of order")
}
