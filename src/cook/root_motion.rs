//! Takes a clip's movement along the ground out of its pose.

use glam::{Affine3A, Mat3A, Vec4};

use crate::rig::keys::Target;
use crate::rig::{Clip, Interpolation, Joint, JointId, Track};

impl Clip {
    /// Carries out [`extract_root_motion`](Self::extract_root_motion).
    pub(super) fn split_off_travel(&mut self, joints: &[Joint]) {
        let Some((track, to_model, to_local)) = self.root_track(joints) else { return };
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

    /// Undoes [`split_off_travel`](Self::split_off_travel).
    pub(super) fn rejoin_travel(&mut self, joints: &[Joint]) {
        let Some(travel) = self.travel.take() else { return };
        let Some((track, _, to_local)) = self.root_track(joints) else { return };
        for (kept, moved) in track.keys.values.iter_mut().zip(travel.keys.values) {
            *kept += (to_local * moved.truncate()).extend(0.0);
        }
    }

    /// The root's translation, and the ways from its space to model space and back. Its ancestors
    /// are taken at rest.
    fn root_track(&mut self, joints: &[Joint]) -> Option<(&mut Track, Mat3A, Mat3A)> {
        let root = self.root?;
        let track = self.tracks.iter_mut().rfind(|t| t.target == Target::Translation(root))?;
        let parent_of = |joint: JointId| joints[joint.index()].parent;
        let to_model = std::iter::successors(parent_of(root), |&joint| parent_of(joint))
            .fold(Affine3A::IDENTITY, |below, joint| joints[joint.index()].rest.to_affine() * below)
            .matrix3;
        Some((track, to_model, to_model.try_inverse()?))
    }
}
