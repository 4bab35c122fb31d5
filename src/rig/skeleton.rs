//! Joints, and the order in which they are posed.

use glam::Affine3A;

use super::{JointId, Rig, Transform};

/// A joint. Its parent always comes before it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// Its name in the file.
    pub name: String,
    /// `None` for a root.
    pub parent: Option<JointId>,
    /// Its transform relative to its parent, where no clip moves it.
    pub rest: Transform,
    /// From the meshes' bind pose into the joint's own space.
    pub inverse_bind: Affine3A,
}

/// A weight that blends meshes towards another shape.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Morph {
    /// Its name in the file.
    pub name: String,
    /// Its value where neither a clip nor the game sets it.
    pub rest: f32,
}

/// How strongly a layer acts on each joint.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Mask {
    /// What the game calls it.
    pub name: String,
    /// From 0 to 1, for each joint.
    pub weights: Vec<f32>,
}

impl Rig {
    /// One of its joints, that joint's parent, and so on up to a root.
    #[inline]
    pub(crate) fn ancestry(&self, joint: JointId) -> impl Iterator<Item = JointId> {
        std::iter::successors(Some(joint), |joint| self.joints.get(joint.index())?.parent)
    }
}

/// Model-space matrices that a walk of any skeleton keeps at once: the identity, and one more than
/// the binary logarithm of the most joints.
pub(crate) const WALK_SLOTS: usize = 18;

/// One joint's turn in a walk of the skeleton that keeps a small stack instead of every matrix.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Step {
    pub joint: u16,
    /// The slot that holds the parent's matrix. Slot 0 is the identity.
    pub from: u8,
    /// The slot for this joint's.
    pub to: u8,
}

/// Walks depth first, leaving each joint's largest subtree for last so that it can take over the
/// parent's slot. The stack then only deepens into a subtree of at most half the size.
pub(crate) fn plan_walk(joints: &[Joint]) -> Vec<Step> {
    let mut sizes = vec![1_usize; joints.len()];
    let mut children = vec![Vec::new(); joints.len()];
    let mut pending = Vec::new();
    for (index, joint) in joints.iter().enumerate().rev() {
        match joint.parent {
            Some(parent) => {
                sizes[parent.index()] += sizes[index];
                children[parent.index()].push(index as u16);
            }
            None => pending.push(Step { joint: index as u16, from: 0, to: 1 }),
        }
    }
    let mut walk = Vec::with_capacity(joints.len());
    while let Some(step) = pending.pop() {
        walk.push(step);
        let children = &mut children[usize::from(step.joint)];
        children.sort_by_key(|&child| std::cmp::Reverse(sizes[usize::from(child)]));
        pending.extend(children.iter().enumerate().map(|(rank, &joint)| Step {
            joint,
            from: step.to,
            to: step.to + u8::from(rank > 0),
        }));
    }
    walk
}

/// Fills `palette` from each joint's transform relative to its parent.
pub(crate) fn fill_palette(
    joints: &[Joint],
    local: impl Fn(usize) -> Transform,
    palette: &mut Vec<Affine3A>,
) {
    palette.clear();
    for (index, joint) in joints.iter().enumerate() {
        let local = local(index).to_affine();
        palette.push(joint.parent.map_or(local, |parent| palette[parent.index()] * local));
    }
    for (matrix, joint) in palette.iter_mut().zip(joints) {
        *matrix *= joint.inverse_bind;
    }
}
