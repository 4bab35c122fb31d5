//! A hierarchy of nodes as retargeting sees it, and its poses.

use glam::{Affine3A, Quat, Vec3, Vec4};

use crate::cook::RigBuilder;
use crate::cook::builder::Node;
use crate::cook::repair::check_node;
use crate::rig::error::within;
use crate::rig::ids::MAX_IDS;
use crate::rig::{Clip, JointId, Mesh, RigError, Transform};

/// A file whose meshes follow fewer joints than this has props, not a body.
const FEWEST_SKINNED: usize = 6;

pub(super) struct Skeleton<'a> {
    pub nodes: &'a [Node],
    /// Without the meshes that hang on joints.
    pub children: Vec<Vec<usize>>,
    /// How many vertices each node moves itself, by weight.
    pub vertices: Vec<f32>,
    /// Whether a node or one below it moves vertices. All do in a file without a body.
    pub deforms: Vec<bool>,
    /// Whether a skin has weights for it.
    pub is_weighted: Vec<bool>,
    /// Where each node's subtree starts and ends in a depth-first walk.
    spans: Vec<(usize, usize)>,
}

/// A node in model space.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub matrix: Affine3A,
    /// Kept apart, since a scale of zero leaves a matrix without one.
    pub rotation: Quat,
}

impl Placed {
    pub const ORIGIN: Self = Self { matrix: Affine3A::IDENTITY, rotation: Quat::IDENTITY };

    pub fn position(&self) -> Vec3 {
        self.matrix.translation.into()
    }

    pub fn child(&self, local: &Transform) -> Self {
        let rotation = (self.rotation * local.rotation * half_turn(local.scale)).normalize();
        Self { matrix: self.matrix * local.to_affine(), rotation }
    }
}

/// The rotation that a scale's signs amount to, beside a mirror through the origin.
pub(super) fn half_turn(scale: Vec3) -> Quat {
    match scale.cmplt(Vec3::ZERO).bitmask() {
        0b001 | 0b110 => Quat::from_vec4(Vec4::X),
        0b010 | 0b101 => Quat::from_vec4(Vec4::Y),
        0b100 | 0b011 => Quat::from_vec4(Vec4::Z),
        _ => Quat::IDENTITY,
    }
}

impl<'a> Skeleton<'a> {
    /// Checks what it relies on, since the builder has not been checked yet.
    pub fn of(builder: &'a RigBuilder) -> Result<Self, RigError> {
        let nodes = &builder.nodes;
        within("rig", "nodes", nodes.len(), MAX_IDS)?;
        let mut depths = Vec::with_capacity(nodes.len());
        for node in nodes {
            depths.push(check_node(node, &depths, &builder.options.limits)?);
        }
        let meshes = builder.meshes.iter().filter(|pending| pending.level == 0);
        Ok(Self::new(nodes, meshes.map(|pending| (&pending.mesh, pending.attached_to))))
    }

    /// Each mesh comes with the node that it hangs on. Parents must come first.
    pub fn new<'m>(
        nodes: &'a [Node],
        meshes: impl Iterator<Item = (&'m Mesh, Option<JointId>)>,
    ) -> Self {
        let count = nodes.len();
        let parent = |node: usize| nodes[node].parent.map(JointId::index);
        let (mut vertices, mut is_weighted) = (vec![0.0; count], vec![false; count]);
        let mut is_prop = Vec::from_iter(nodes.iter().map(|node| node.has_mesh && !node.is_joint));
        for (mesh, holder) in meshes {
            if let Some(holder) = holder.map(JointId::index).filter(|&holder| holder < count) {
                vertices[holder] += mesh.positions.len() as f32;
                is_prop[holder] = !nodes[holder].is_joint;
            }
            let weights = mesh.influences.iter().flat_map(|influences| influences.iter());
            for (joint, weight) in weights.filter(|(joint, _)| joint.index() < count) {
                vertices[joint.index()] += weight;
                is_weighted[joint.index()] |= !mesh.attached;
            }
        }

        // Without a skin, the meshes are the skeleton.
        let has_skin = nodes.iter().any(|node| node.is_joint);
        let (mut children, mut sizes) = (vec![Vec::new(); count], vec![1; count]);
        let (mut deforms, mut skinned) = (vec![false; count], 0);
        for node in (0..count).rev() {
            children[node].reverse();
            let is_prop = has_skin && is_prop[node] && children[node].is_empty();
            deforms[node] |= vertices[node] > 0.0 && !is_prop;
            let Some(parent) = parent(node) else { continue };
            sizes[parent] += sizes[node];
            if is_prop {
                vertices[parent] += std::mem::take(&mut vertices[node]);
            } else {
                children[parent].push(node);
                deforms[parent] |= deforms[node];
                skinned += usize::from(vertices[node] > 0.0);
            }
        }
        if skinned < FEWEST_SKINNED {
            deforms.fill(true);
        }

        let (mut spans, mut next, mut next_root) = (Vec::with_capacity(count), vec![0; count], 0);
        for node in 0..count {
            let free = parent(node).map_or(&mut next_root, |parent| &mut next[parent]);
            let start = std::mem::replace(free, *free + sizes[node]);
            spans.push((start, start + sizes[node]));
            next[node] = start + 1;
        }
        Self { nodes, children, vertices, deforms, is_weighted, spans }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.nodes[node].parent.map(JointId::index)
    }

    /// Nearest first.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(node), |&node| self.parent(node))
    }

    /// Whether `node` is `top`, or hangs somewhere below it.
    pub fn holds(&self, top: usize, node: usize) -> bool {
        (self.spans[top].0..self.spans[top].1).contains(&self.spans[node].0)
    }

    /// All nodes but props and lone objects.
    pub fn bones(&self) -> impl Iterator<Item = usize> {
        let tops = (0..self.len()).filter(|&node| self.parent(node).is_none());
        tops.filter(|&top| self.nodes[top].is_joint || !self.children[top].is_empty())
            .chain(self.children.iter().flatten().copied())
    }

    /// The lowest node that holds most of those that deform: the hips, or a joint of the spine.
    pub fn centre(&self) -> Option<usize> {
        let mut counts = Vec::from_iter(self.deforms.iter().map(|&deforms| usize::from(deforms)));
        for node in (0..self.len()).rev() {
            self.parent(node).inspect(|&parent| counts[parent] += counts[node]);
        }
        let most = *counts.iter().max()?;
        counts.iter().rposition(|&count| 2 * count > most)
    }

    /// The lowest node that holds all of `nodes`.
    pub fn fork(&self, nodes: &[usize]) -> Option<usize> {
        let &first = nodes.first()?;
        let mut upward = [first].into_iter().chain(self.ancestors(first));
        upward.find(|&top| nodes.iter().all(|&node| self.holds(top, node)))
    }

    /// From `top` down to `end`, both included. Only `end`, if that does not hang below `top`.
    pub fn path(&self, top: usize, end: usize) -> Vec<usize> {
        let above = self.ancestors(end).take_while(|&node| self.holds(top, node));
        let mut path = Vec::from_iter([end].into_iter().chain(above));
        path.reverse();
        path
    }

    /// `nodes` and all above them, parents first.
    pub fn with_ancestors(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut is_needed = vec![false; self.len()];
        nodes.into_iter().for_each(|node| is_needed[node] = true);
        for node in (0..self.len()).rev() {
            if let Some(parent) = self.parent(node) {
                is_needed[parent] |= is_needed[node];
            }
        }
        (0..self.len()).filter(|&node| is_needed[node]).collect()
    }

    pub fn rest(&self) -> Vec<Transform> {
        let unit = |rotation: Quat| Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W));
        self.nodes.iter().map(|n| Transform { rotation: unit(n.rest.rotation), ..n.rest }).collect()
    }

    /// The local transforms at a time in a clip, which must have been checked.
    pub fn sample(&self, clip: &Clip, time: f32) -> Vec<Transform> {
        let mut locals = self.rest();
        clip.tracks.iter().for_each(|track| track.target.set(&mut locals, track.at(time)));
        locals
    }

    pub fn place(&self, locals: &[Transform]) -> Vec<Placed> {
        let mut pose: Vec<Placed> = Vec::with_capacity(locals.len());
        for (node, local) in locals.iter().enumerate() {
            pose.push(self.above(node, &pose).child(local));
        }
        pose
    }

    /// The space that a node's local transform is in.
    pub fn above(&self, node: usize, pose: &[Placed]) -> Placed {
        self.parent(node).map_or(Placed::ORIGIN, |parent| pose[parent])
    }
}
