//! The node hierarchy: checks that it is a forest, and adds the part that the scene needs.

use glam::{Mat3, Mat4, Quat, Vec3};

use super::json::{Document, Node, item};
use crate::import::Import;
use crate::rig::error::within;
use crate::rig::ids::MAX_IDS;
use crate::rig::{JointId, RigError, Transform};

pub(super) struct Hierarchy {
    /// What each node became, if the scene needs it.
    pub joints: Vec<Option<JointId>>,
    pub parents: Vec<Option<usize>>,
    /// The visible nodes of the scene, parents first.
    pub shown: Vec<usize>,
}

pub(super) fn read(import: &mut Import, document: &Document) -> Result<Hierarchy, RigError> {
    let nodes = &document.nodes;
    within("", "nodes", nodes.len(), MAX_IDS)?;
    let parents = find_parents(nodes)?;
    let order = parents_first(nodes, &parents)?;

    let mut is_shown = vec![document.scenes.is_empty(); nodes.len()];
    if !document.scenes.is_empty() {
        for &root in &item(&document.scenes, "scene", document.scene.unwrap_or(0))?.nodes {
            item(nodes, "node", root).map_err(|error| error.inside("scene"))?;
            is_shown[root] = true;
        }
    }
    let mut is_hidden = vec![false; nodes.len()];
    for &index in &order {
        is_shown[index] |= parents[index].is_some_and(|parent| is_shown[parent]);
        is_hidden[index] = nodes[index].extensions.visibility.visible == Some(false)
            || parents[index].is_some_and(|parent| is_hidden[parent]);
    }

    // Exporters sometimes leave a skeleton out of the scene that its mesh is in.
    let mut is_needed = is_shown.clone();
    let mut skins: Vec<_> =
        order.iter().filter(|&&i| is_shown[i]).flat_map(|&i| nodes[i].skin).collect();
    skins.sort_unstable();
    skins.dedup();
    for skin in skins {
        for &joint in &item(&document.skins, "skin", skin)?.joints {
            item(nodes, "node", joint).map_err(|e| e.inside(format_args!("skin {skin}")))?;
            is_needed[joint] = true;
        }
    }
    for &index in order.iter().rev() {
        if let Some(parent) = parents[index] {
            is_needed[parent] |= is_needed[index];
        }
    }

    let mut joints = vec![None; nodes.len()];
    for &index in order.iter().filter(|&&index| is_needed[index]) {
        let name = name_of(nodes, index);
        let rest = transform(import, &nodes[index], &name);
        let parent = parents[index].and_then(|parent| joints[parent]);
        let joint = import.builder.add_node(name, parent, rest);
        import.builder.nodes[joint.index()].has_mesh = nodes[index].mesh.is_some();
        joints[index] = Some(joint);
    }
    let shown = order.into_iter().filter(|&index| is_shown[index] && !is_hidden[index]).collect();
    Ok(Hierarchy { joints, parents, shown })
}

fn name_of(nodes: &[Node], index: usize) -> String {
    super::name_or(&nodes[index].name, "node", index)
}

fn place(nodes: &[Node], index: usize) -> String {
    format!("node {:?}", name_of(nodes, index))
}

fn find_parents(nodes: &[Node]) -> Result<Vec<Option<usize>>, RigError> {
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            item(nodes, "node", child).map_err(|error| error.inside(place(nodes, index)))?;
            if parents[child].replace(index).is_some_and(|other| other != index) {
                let cause = "it has two parents, or is part of a cycle";
                return Err(RigError::invalid(place(nodes, child), cause));
            }
        }
    }
    Ok(parents)
}

fn parents_first(nodes: &[Node], parents: &[Option<usize>]) -> Result<Vec<usize>, RigError> {
    let mut order = Vec::with_capacity(nodes.len());
    let mut seen = vec![false; nodes.len()];
    let mut pending: Vec<usize> =
        (0..nodes.len()).rev().filter(|&i| parents[i].is_none()).collect();
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut seen[index], true) {
            order.push(index);
            pending.extend(nodes[index].children.iter().rev());
        }
    }
    let Some(unreached) = seen.iter().position(|&seen| !seen) else { return Ok(order) };
    let in_cycle = (0..nodes.len()).fold(unreached, |node, _| parents[node].unwrap_or(node));
    Err(RigError::invalid(place(nodes, in_cycle), "it is its own ancestor: the nodes form a cycle"))
}

fn transform(import: &mut Import, node: &Node, name: &str) -> Transform {
    let matrix = node.matrix.map(|matrix| Mat4::from_cols_array(&matrix));
    // Some writers put an identity matrix beside the real transform.
    let Some(matrix) = matrix.filter(|&matrix| matrix != Mat4::IDENTITY) else {
        return Transform {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: node.rotation.map_or(Quat::IDENTITY, Quat::from_array),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        };
    };
    let linear = Mat3::from_mat4(matrix);
    let (rotation, scale) = decompose(linear);
    let rebuilt = Mat3::from_quat(rotation) * Mat3::from_diagonal(scale);
    if !rebuilt.abs_diff_eq(linear, 1e-3 * scale.abs().max_element()) {
        let message = "its matrix has a shear, which is left out; apply the object's scale";
        import.warn("matrix-sheared", format_args!("node {name:?}"), message);
    }
    Transform { translation: matrix.w_axis.truncate(), rotation, scale }
}

/// Splits a matrix into rotation and scale. Unlike glam's, it copes with axes scaled to nothing.
fn decompose(matrix: Mat3) -> (Quat, Vec3) {
    let mut by_length = [0, 1, 2];
    by_length.sort_by(|&a, &b| matrix.col(b).length().total_cmp(&matrix.col(a).length()));
    let [first, second, third] = by_length;
    let mut axes = [Vec3::ZERO; 3];
    axes[first] = matrix.col(first).normalize_or(Vec3::AXES[first]);
    axes[second] = (matrix.col(second).reject_from_normalized(axes[first]))
        .normalize_or(axes[first].any_orthonormal_vector());
    axes[third] = axes[(third + 1) % 3].cross(axes[(third + 2) % 3]);
    let scale = Vec3::from_array([0, 1, 2].map(|axis| matrix.col(axis).dot(axes[axis])));
    (Quat::from_mat3(&Mat3::from_cols(axes[0], axes[1], axes[2])), scale)
}
