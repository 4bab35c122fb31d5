//! One joint's place in the world.

use glam::Affine3A;

use super::blend::{Blender, PosedJoint, Source};
use super::{CharacterState, Extras, Frame};
use crate::rig::{JointId, Rig, Rigs};

impl Frame {
    /// From the space of one joint of the character at `index` to the world: where to hang a weapon
    /// or a hit box. It costs only the joints from the root to that one.
    ///
    /// `None` if there is no such character or joint, or the character is invalid.
    pub fn socket(&self, rigs: &Rigs, index: usize, joint: JointId) -> Option<Affine3A> {
        let state = self.characters().get(index)?;
        socket(rigs.get(state.rig)?, state, self.extras(index), joint)
    }

    /// The index of the first character with `id`. It looks at each in turn.
    pub fn index_of(&self, id: u64) -> Option<usize> {
        self.characters().iter().position(|state| state.id == id)
    }
}

pub(crate) fn socket(
    rig: &Rig,
    state: &CharacterState,
    extras: Option<&Extras>,
    joint: JointId,
) -> Option<Affine3A> {
    let is_valid = state.fits(rig) && extras.is_none_or(|extras| extras.fits(rig));
    if !is_valid || joint.index() >= rig.joints().len() {
        return None;
    }
    Some(state.transform().to_affine() * model_matrix(rig, state, extras, joint)?)
}

/// From a joint's space to model space. All must fit `rig`.
pub(super) fn model_matrix(
    rig: &Rig,
    state: &CharacterState,
    extras: Option<&Extras>,
    joint: JointId,
) -> Option<Affine3A> {
    if let Some(&matrix) = extras.and_then(|extras| extras.palette.get(joint.index())) {
        let bind = rig.joints()[joint.index()].inverse_bind.inverse();
        return Some(matrix * bind).filter(Affine3A::is_finite);
    }
    Some(down_to(joint, rig, &Blender::new(rig, state.layers(), extras, Source::Baked)).model)
}

/// Poses one joint. Recursing once for many joints spares both the heap and the stack.
fn down_to(joint: JointId, rig: &Rig, blender: &Blender) -> PosedJoint {
    let (mut chain, mut length, mut above) = ([joint; 64], 0, Some(joint));
    while let Some(next) = above.filter(|_| length < chain.len()) {
        chain[length] = next;
        length += 1;
        above = rig.joints()[next.index()].parent;
    }
    let top = above.map_or(PosedJoint::ORIGIN, |above| down_to(above, rig, blender));
    chain[..length].iter().rfold(top, |parent, &joint| blender.pose(joint, &parent))
}
