//! What the mannequin's clips lack, as joint overrides: feet on slopes, a drawn bow and a saddle.

use anyhow::Result;
use throng::glam::{Quat, Vec3, Vec3Swizzles, vec3};
use throng::{Extras, Frame, JointChange, JointId, JointOverride, Rig, Rigs, Transform};

use crate::terrain;

/// Left is +X. Every pair here is left, then right.
const SIDES: [f32; 2] = [1.0, -1.0];
/// Between the shoulders, in model space.
const COLLAR: Vec3 = vec3(0.0, 1.43, 0.0);
/// How far an archer twists and bends, in radians.
const MAX_YAW: f32 = 0.9;
const MAX_PITCH: f32 = 0.5;

/// The mannequin's joints.
pub struct Body {
    spine: JointId,
    chest: JointId,
    legs: [Limb; 2],
    arms: [Limb; 2],
    /// From a prop's own space to the left hand's. Its Z is the thumb's way, and its Y the wrist's.
    pub grip: Transform,
}

#[derive(Clone, Copy)]
struct Limb([JointId; 3]);

impl Limb {
    fn end(self) -> JointId {
        self.0[2]
    }

    fn reach(self, target: Vec3, pole: Vec3) -> JointOverride {
        let Self([top, middle, end]) = self;
        JointOverride::new(top, JointChange::TwoBoneIk { middle, end, target, pole })
    }

    /// Points the hand, whose bone lies along Y.
    fn point(self, direction: Vec3) -> JointOverride {
        JointOverride::new(self.end(), JointChange::Aim { axis: Vec3::Y, target: direction * 1e3 })
    }
}

impl Body {
    pub fn new(rig: &Rig) -> Result<Self> {
        let pair = |names: [&str; 3]| -> Result<[Limb; 2]> {
            let limb = |side| -> Result<Limb> {
                let [top, middle, end] = names.map(|name| rig.joint(&format!("{name}.{side}")));
                Ok(Limb([top?, middle?, end?]))
            };
            Ok([limb("L")?, limb("R")?])
        };
        let arms = pair(["upper_arm", "forearm", "hand"])?;
        // Where the palm is in the bind pose, which is easier to say than in the hand's own axes.
        let to_hand = rig.joints()[arms[0].end().index()].inverse_bind;
        let along_hand = to_hand.inverse().transform_vector3(Vec3::Y).normalize();
        let grip = Transform {
            translation: to_hand.transform_point3(vec3(0.505, 0.905, -0.01)),
            rotation: Quat::from_affine3a(&to_hand)
                * Quat::from_rotation_arc(Vec3::NEG_Y, along_hand),
            scale: Vec3::ONE,
        };
        let legs = pair(["thigh", "shin", "foot"])?;
        Ok(Self { spine: rig.joint("spine")?, chest: rig.joint("chest")?, legs, arms, grip })
    }

    pub fn left_hand(&self) -> JointId {
        self.arms[0].end()
    }

    /// Draws a bow at a point in model space, as far as the back turns.
    pub fn aim_bow(&self, target: Vec3, extras: &mut Extras) {
        let (max_yaw, max_pitch, to) = (MAX_YAW, MAX_PITCH, target - COLLAR);
        let aim =
            JointChange::AimChain { end: self.chest, axis: Vec3::Z, target, max_yaw, max_pitch };
        let yaw = to.x.atan2(to.z).clamp(-MAX_YAW, MAX_YAW);
        let pitch = to.y.atan2(to.xz().length()).clamp(-MAX_PITCH, MAX_PITCH);
        let turn = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-pitch);
        let at = |x, y, z| COLLAR + turn * vec3(x, y, z);
        let [left, right] = self.arms;
        extras.overrides.clear();
        extras.overrides.extend([
            JointOverride::new(self.spine, aim),
            left.reach(at(0.02, 0.02, 0.48), at(1.0, -1.0, 0.0)),
            left.point(turn * Vec3::Z),
            right.reach(at(-0.07, 0.03, 0.1), at(-1.0, 0.2, -0.3)),
            right.point(turn * vec3(1.0, 0.0, 0.2)),
        ]);
    }

    /// Astride, with a hand on the reins and one on a banner.
    pub fn riding(&self) -> Extras {
        let mut extras = Extras::default();
        for (side, (leg, arm)) in SIDES.into_iter().zip(self.legs.into_iter().zip(self.arms)) {
            extras.overrides.extend([
                leg.reach(vec3(0.33 * side, 0.3, 0.1), vec3(1.3 * side, 0.7, 1.0)),
                arm.reach(vec3(0.08 + 0.2 * side, 1.12, 0.28), vec3(side, 0.5, -1.0)),
                arm.point(Vec3::Z),
            ]);
        }
        extras
    }

    /// Keeps each foot as far above the slope as its clip has it above level ground.
    pub fn plant_feet(&self, rigs: &Rigs, frame: &mut Frame, index: usize) -> Option<()> {
        let state = frame.characters()[index];
        let [left, right] = self.legs.map(|leg| frame.socket(rigs, index, leg.end()));
        let ankles = [left?, right?].map(|ankle| Vec3::from(ankle.translation));
        let rises = ankles.map(|ankle| terrain::ground(ankle).y - state.position().y);
        // A leg cannot stretch, so the body comes down to the lower foot.
        let place = state.position() + Vec3::Y * rises[0].min(rises[1]).min(0.0);
        frame.characters_mut()[index] = state.with_position(place);

        let to_model = state.rotation().inverse();
        for ((leg, ankle), rise) in self.legs.into_iter().zip(ankles).zip(rises) {
            let target = to_model * (ankle + Vec3::Y * rise - place);
            let slope = JointChange::Turn(to_model * terrain::tilt(ankle) * state.rotation());
            let step = leg.reach(target, target + vec3(0.0, 0.5, 2.0));
            frame.extras_mut(index).overrides.extend([step, JointOverride::new(leg.end(), slope)]);
        }
        Some(())
    }
}
