//! Takes a clip's movement along the ground out of its pose.

use glam::{Affine3A, Vec4};

use crate::rig::keys::Target;
use crate::rig::{Clip, Interpolation, Joint, JointId, Track};

impl Clip {
    /// Carries out [`extract_root_motion`](Self::extract_root_motion). The root's ancestors are
    /// taken at rest.
    pub(super) fn split_off_travel(&mut self, joints: &[Joint]) {
        let Some(root) = self.root else { return };
        let moves_root = |track: &&mut Track| track.target == Target::Translation(root);
        let Some(track) = self.tracks.iter_mut().rfind(moves_root) else { return };
        let parent_of = |joint: JointId| joints[joint.index()].parent;
        let to_model = std::iter::successors(parent_of(root), |&joint| parent_of(joint))
            .fold(Affine3A::IDENTITY, |below, joint| joints[joint.index()].rest.to_affine() * below)
            .matrix3;
        let Some(to_local) = to_model.try_inverse() else { return };

        let start = track.at(0.0);
        let cubic = track.keys.interpolation == Interpolation::Cubic;
        let mut travel = track.clone();
        for (i, (kept, moved)) in
            track.keys.values.iter_mut().zip(&mut travel.keys.values).enumerate()
        {
            let origin = if cubic && i % 3 != 1 { Vec4::ZERO } else { start };
            let along_ground = (to_model * (*kept - origin).truncate()).with_y(0.0);
            *moved = along_ground.extend(0.0);
            *kept -= (to_local * along_ground).extend(0.0);
        }
        self.travel = Some(travel);
    }
}
