//! Slips of export that show without posing the rig.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{Findings, codes};
use crate::rig::{Clip, Joint, Mesh, Rig, Transform};

/// The share of a mesh's triangles that must face against their normals. A few do in many sound meshes.
const MOSTLY: f32 = 0.75;

pub(super) fn check(rig: &Rig, findings: &mut Findings) {
    if rig.clips().is_empty() {
        findings.add(codes::NO_CLIPS, "", "it has no clips; export it with its animations");
    }
    duplicate_names(rig, findings);
    idle_clips(rig, findings);
    meshes_left_behind(rig, findings);
    for mesh in rig.meshes() {
        let (place, material) = (format_args!("mesh {:?}", mesh.name), rig.material_of(mesh));
        if mesh.uvs.is_empty() && material.textures().iter().any(Option::is_some) {
            let name = &material.name;
            let message = format_args!("material {name:?} has a texture, but the mesh has no UVs");
            findings.add(codes::UVS_MISSING, place, message);
        }
        if has_inverted_normals(mesh) {
            let message = "its normals point against its faces; apply any mirroring scale, and \
                           recalculate them";
            findings.add(codes::NORMALS_INVERTED, place, message);
        }
    }
}

fn duplicate_names(rig: &Rig, findings: &mut Findings) {
    // The loader gives a joint a child of the same name when two skins bind it differently.
    let is_stand_in = |joint: &Joint| {
        let parent = joint.parent.map(|parent| &rig.joints()[parent.index()]);
        joint.rest == Transform::IDENTITY && parent.is_some_and(|parent| parent.name == joint.name)
    };
    let joints = rig.joints().iter().filter(|joint| !is_stand_in(joint));
    for (code, kind, repeated) in [
        (codes::DUPLICATE_CLIP_NAME, "clip", repeated(rig.clips().iter().map(Clip::name))),
        (codes::DUPLICATE_JOINT_NAME, "joint", repeated(joints.map(|joint| &*joint.name))),
    ] {
        for (name, count) in repeated {
            let message = format_args!("{count} {kind}s have this name; it finds only the first");
            findings.add(code, format_args!("{kind} {name:?}"), message);
        }
    }
}

fn repeated<'a>(names: impl Iterator<Item = &'a str>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts.retain(|_, count| *count > 1);
    counts
}

fn idle_clips(rig: &Rig, findings: &mut Findings) {
    let mut carries_vertices = vec![false; rig.joints().len()];
    rig.meshes().iter().flat_map(joints_of).for_each(|joint| carries_vertices[joint] = true);
    for (index, joint) in rig.joints().iter().enumerate().rev() {
        if let Some(parent) = joint.parent {
            carries_vertices[parent.index()] |= carries_vertices[index];
        }
    }
    for clip in rig.clips() {
        let mut targets = clip.tracks.iter().map(|track| track.target.joint());
        if !targets.any(|joint| joint.is_none_or(|joint| carries_vertices[joint.index()])) {
            let message = "it has no keys for anything that moves a mesh; bake it onto the \
                           deforming joints, or leave it out";
            findings.add(codes::CLIP_MOVES_NOTHING, format_args!("clip {:?}", clip.name), message);
        }
    }
}

fn meshes_left_behind(rig: &Rig, findings: &mut Findings) {
    let mut is_animated = vec![false; rig.joints().len()];
    let tracks = rig.clips().iter().flat_map(|clip| &clip.tracks);
    tracks.filter_map(|track| track.target.joint()).for_each(|j| is_animated[j.index()] = true);
    let mut on_skeleton = vec![false; rig.joints().len()];
    let skinned = || rig.meshes().iter().filter(|mesh| !mesh.is_attached()).flat_map(joints_of);
    skinned().for_each(|joint| on_skeleton[joint] = true);
    for (index, joint) in rig.joints().iter().enumerate() {
        if let Some(parent) = joint.parent {
            is_animated[index] |= is_animated[parent.index()];
            on_skeleton[index] |= on_skeleton[parent.index()];
        }
    }
    if !skinned().any(|joint| is_animated[joint]) {
        return;
    }
    for mesh in rig.meshes() {
        if !joints_of(mesh).any(|joint| is_animated[joint] || on_skeleton[joint]) {
            let message = "it stands still while the body moves; skin it, or parent it to a joint";
            findings.add(codes::MESH_LEFT_BEHIND, format_args!("mesh {:?}", mesh.name), message);
        }
    }
}

fn joints_of(mesh: &Mesh) -> impl Iterator<Item = usize> {
    mesh.influences.iter().flat_map(|each| each.iter()).map(|(joint, _)| joint.index())
}

fn has_inverted_normals(mesh: &Mesh) -> bool {
    let is_inverted = |corners: &&[u32; 3]| {
        let [a, b, c] = corners.map(|vertex| mesh.positions[vertex as usize]);
        let normal: Vec3 = corners.iter().filter_map(|&v| mesh.normals.get(v as usize)).sum();
        (b - a).cross(c - a).dot(normal) < 0.0
    };
    let inverted = mesh.indices.as_chunks().0.iter().filter(is_inverted).count();
    inverted as f32 > MOSTLY * mesh.triangle_count() as f32
}
