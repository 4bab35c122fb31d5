//! Decides which of a file's nodes are joints, and binds every mesh to those.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3};

use super::builder::{Node, RigBuilder};
use crate::rig::error::within;
use crate::rig::geometry::invert;
use crate::rig::{Influences, Joint, JointId, RigError, Transform};

/// Drops the nodes that change nothing, renumbers what refers to the rest, and turns rigid meshes
/// into meshes with one influence. The builder must have passed validation. The nodes in `kept` stay
/// in any case, and are renumbered too.
pub(super) fn settle_skeleton(
    builder: &mut RigBuilder,
    kept: &mut [JointId],
) -> Result<Vec<Joint>, RigError> {
    let needed = needed_nodes(builder, kept);
    let mut joints: Vec<Joint> = Vec::new();
    let mut at_rest: Vec<Affine3A> = Vec::new();
    // For each node, the nearest joint at or above it, and the way from there down to the node.
    let mut carriers: Vec<(Option<JointId>, Affine3A)> = Vec::new();
    for (node, needed) in builder.nodes.iter().zip(needed) {
        let (parent, offset) =
            node.parent.map_or((None, Affine3A::IDENTITY), |parent| carriers[parent.index()]);
        let local = node.rest.to_affine();
        if !needed {
            carriers.push((parent, offset * local));
            continue;
        }
        let model = parent.map_or(local, |parent| at_rest[parent.index()] * local);
        let unbound = node.is_joint.then(|| invert(&model)).flatten().unwrap_or(Affine3A::IDENTITY);
        let inverse_bind = node.inverse_bind.unwrap_or(unbound);
        carriers.push((Some(JointId::new(joints.len())), Affine3A::IDENTITY));
        joints.push(Joint { name: node.name.clone(), parent, rest: node.rest, inverse_bind });
        at_rest.push(model);
    }

    let renumber = |joint: &mut JointId| *joint = carriers[joint.index()].0.unwrap_or(JointId(0));
    for clip in &mut builder.clips {
        let targets = clip.tracks.iter_mut().chain(&mut clip.travel);
        let targets = targets.filter_map(|track| track.target.joint_mut());
        targets.chain(&mut clip.root).for_each(renumber);
    }
    let branches = builder.masks.iter_mut().flat_map(|mask| &mut mask.branches);
    branches.map(|(joint, _)| joint).chain(kept).for_each(renumber);

    let mut origin = None;
    for pending in &mut builder.meshes {
        let mesh = &mut pending.mesh;
        if pending.attached_to.is_none() && !mesh.influences.is_empty() {
            mesh.influences.iter_mut().flat_map(|each| &mut each.joints).for_each(renumber);
            continue;
        }
        let (carrier, offset) =
            pending.attached_to.map_or((None, Affine3A::IDENTITY), |node| carriers[node.index()]);
        let (joint, to_bind_pose) = match carrier {
            None => (*origin.get_or_insert_with(|| add_holder(&mut joints, None)), offset),
            Some(joint) => match invert(&joints[joint.index()].inverse_bind) {
                Some(bind) => (joint, bind * offset),
                None => (add_holder(&mut joints, Some(joint)), offset),
            },
        };
        mesh.transform(&to_bind_pose);
        if !mesh.positions.iter().all(|position| position.is_finite()) {
            let place = format_args!("mesh {:?}", mesh.name);
            return Err(RigError::invalid(place, "its nodes' transforms overflow"));
        }
        mesh.attached = true;
        mesh.influences = vec![Influences::single(joint); mesh.positions.len()];
    }
    let most = builder.options.limits.joints.min(crate::rig::ids::MAX_IDS);
    within("skeleton", "joints", joints.len(), most)?;
    Ok(joints)
}

/// Those of `nodes` that [`settle_skeleton`] would drop, in order.
pub(super) fn unneeded(builder: &RigBuilder, nodes: &[JointId]) -> Vec<JointId> {
    if nodes.is_empty() {
        return Vec::new();
    }
    let needed = needed_nodes(builder, &[]);
    let unneeded = nodes.iter().copied().filter(|node| !needed[node.index()]);
    Vec::from_iter(BTreeSet::from_iter(unneeded))
}

/// A node stays if something names it, if it displaces one that stays, or if it is an empty on the
/// skeleton, which is how artists mark a socket.
fn needed_nodes(builder: &RigBuilder, kept: &[JointId]) -> Vec<bool> {
    let nodes = &builder.nodes;
    let mut needed: Vec<bool> = nodes.iter().map(|node| node.is_joint).collect();
    let animated = builder.clips.iter().flat_map(|clip| {
        clip.tracks.iter().filter_map(|track| track.target.joint()).chain(clip.root)
    });
    let masked = builder.masks.iter().flat_map(|mask| &mask.branches).map(|&(joint, _)| joint);
    let influences = builder.meshes.iter().flat_map(|pending| &pending.mesh.influences);
    let skinning = influences.flat_map(Influences::iter).map(|(joint, _)| joint);
    animated.chain(masked).chain(skinning).for_each(|joint| needed[joint.index()] = true);

    let mut is_empty: Vec<bool> = nodes.iter().map(|node| !node.has_mesh).collect();
    let holders = builder.meshes.iter().filter_map(|pending| pending.attached_to);
    let parents = nodes.iter().filter_map(|node| node.parent);
    holders.chain(parents).for_each(|node| is_empty[node.index()] = false);
    let mut on_skeleton = needed.clone();
    for (index, node) in nodes.iter().enumerate() {
        on_skeleton[index] |= node.parent.is_some_and(|parent| on_skeleton[parent.index()]);
        needed[index] |= is_empty[index] && on_skeleton[index];
    }

    kept.iter().for_each(|node| needed[node.index()] = true);
    let mut carries = needed.clone();
    for (index, Node { parent, rest, .. }) in nodes.iter().enumerate().rev() {
        needed[index] |= carries[index] && !changes_nothing(rest);
        if let Some(parent) = parent {
            carries[parent.index()] |= carries[index];
        }
    }
    needed
}

fn changes_nothing(transform: &Transform) -> bool {
    transform.translation == Vec3::ZERO
        && transform.to_affine().abs_diff_eq(Affine3A::IDENTITY, 1e-6)
}

/// Adds a joint that only carries meshes.
fn add_holder(joints: &mut Vec<Joint>, parent: Option<JointId>) -> JointId {
    let name = parent.map_or("origin".into(), |parent| joints[parent.index()].name.clone());
    joints.push(Joint {
        name,
        parent,
        rest: Transform::IDENTITY,
        inverse_bind: Affine3A::IDENTITY,
    });
    JointId::new(joints.len() - 1)
}
