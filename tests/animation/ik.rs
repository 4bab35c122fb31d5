//! Aiming over a chain, and two-bone IK.

use std::f32::consts::PI;

use fastrand::Rng;
use throng::glam::{Affine3A, Quat, Vec3, Vec3Swizzles, vec3};
use throng::{
    CharacterState, Extras, Frame, JointChange, JointId, JointOverride, Layer, Pose, PoseError,
    Rig, Rigs,
};

use crate::fixture::{self, ARM, HAND, ROOT, assert_near};
use crate::random::{self, Shape};

fn extras(overrides: &[JointOverride]) -> Extras {
    let mut extras = Extras::default();
    extras.overrides.extend(overrides);
    extras
}

/// Each joint's model-space matrix.
fn posed(rig: &Rig, layers: &[Layer], overrides: &[JointOverride]) -> Vec<Affine3A> {
    let pose = Pose::reference(rig, layers, Some(&extras(overrides))).unwrap();
    let joints = pose.palette().iter().zip(rig.joints());
    joints.map(|(matrix, joint)| *matrix * joint.inverse_bind.inverse()).collect()
}

fn reach(joints: [JointId; 3], target: Vec3, pole: Vec3) -> JointOverride {
    let [top, middle, end] = joints;
    JointOverride::new(top, JointChange::TwoBoneIk { middle, end, target, pole })
}

fn aim([top, end]: [JointId; 2], target: Vec3, [max_yaw, max_pitch]: [f32; 2]) -> JointOverride {
    let axis = Vec3::Z;
    JointOverride::new(top, JointChange::AimChain { end, axis, target, max_yaw, max_pitch })
}

fn yaw_and_pitch(direction: Vec3) -> Vec3 {
    vec3(direction.x.atan2(direction.z), direction.y.atan2(direction.xz().length()), 0.0)
}

#[test]
fn a_limb_reaches_as_far_as_it_can_and_bends_towards_its_pole() {
    let rng = &mut Rng::with_seed(1);
    let rig = random::rig(rng, 10, Shape::Chain);
    let mut within_reach = 0;
    for _ in 0..2000 {
        let (top, length) = (rng.usize(..3), rng.usize(2..8));
        let limb = [top, top + rng.usize(1..length), top + length];
        let places = |pose: &[Affine3A]| limb.map(|joint| Vec3::from(pose[joint].translation));
        let layers = random::layers(rng, &rig);
        let before = posed(&rig, &layers, &[]);
        let [a, b, c] = places(&before);
        let (upper, lower) = (a.distance(b), b.distance(c));
        let (target, pole) = (a + random::vector(rng, upper + lower), random::vector(rng, 5.0));
        let weight = if rng.bool() { 1.0 } else { rng.f32() };
        let change = reach(limb.map(JointId::new), target, pole).with_weight(weight);
        let after = posed(&rig, &layers, &[change]);
        let [new_a, new_b, new_c] = places(&after);

        let wanted = c.lerp(target, weight) - a;
        let possible = wanted.clamp_length((upper - lower).abs(), upper + lower);
        assert!(new_c.distance(a + possible) < 2e-3, "{new_c} is not {}", a + possible);
        assert_near(new_a, a);
        assert_near(
            vec3(new_a.distance(new_b), new_b.distance(new_c), 0.0),
            vec3(upper, lower, 0.0),
        );
        assert!(after[limb[2]].matrix3.abs_diff_eq(before[limb[2]].matrix3, 1e-4));
        assert_eq!(after[..top], before[..top]);
        if weight == 1.0 && possible == wanted {
            let side = (pole - a).reject_from(wanted).normalize();
            let bend = (new_b - a).reject_from(wanted);
            assert!(bend.distance(side * bend.length()) < 2e-3, "{bend} is not along {side}");
            within_reach += 1;
        }
    }
    assert!(within_reach > 300, "{within_reach}");
}

#[test]
fn a_bent_limb_rolls_so_that_its_hinge_stays_its_hinge() {
    // At rest it is bent about Z; a pole along Z must roll the upper bone a quarter turn.
    let pose = posed(&fixture::rig(), &[], &[reach([ROOT, ARM, HAND], Vec3::Y * 1.2, Vec3::Z)]);
    assert_near(pose[ARM.index()].translation, vec3(0.0, 0.6, 0.8));
    assert_near(pose[ROOT.index()].z_axis, Vec3::X);
    assert_near(pose[ARM.index()].z_axis, Vec3::X);
}

#[test]
fn a_faint_weight_barely_moves_a_leg_whether_straight_or_bent() {
    let rig = Rig::mannequin();
    let leg = ["thigh.L", "shin.L", "foot.L"].map(|name| rig.joint(name).unwrap());
    let change = reach(leg, vec3(0.3, 0.4, 0.3), vec3(0.1, 0.5, 2.0)).with_weight(1e-5);
    for layers in [vec![], vec![Layer::new(rig.clip("run").unwrap(), 0.2)]] {
        for (before, after) in posed(&rig, &layers, &[]).iter().zip(posed(&rig, &layers, &[change]))
        {
            assert!(before.abs_diff_eq(after, 1e-2), "{before} became {after}");
        }
    }
}

#[test]
fn a_foot_can_be_turned_to_a_slope_in_either_order() {
    let slope = JointOverride::new(HAND, JointChange::Turn(Quat::from_rotation_x(0.3)));
    let step = reach([ROOT, ARM, HAND], vec3(0.3, 0.5, 0.4), Vec3::Z);
    for overrides in [[slope, step], [step, slope]] {
        let foot = posed(&fixture::rig(), &[], &overrides)[HAND.index()];
        let expected =
            Affine3A::from_translation(vec3(0.3, 0.5, 0.4)) * Affine3A::from_rotation_x(0.3);
        assert!(foot.abs_diff_eq(expected, 1e-4), "{foot}");
    }
}

#[test]
fn a_chain_shares_its_turn_evenly_within_its_limits() {
    let rig = fixture::rig();
    let far = |yaw: f32, pitch: f32| {
        Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-pitch) * Vec3::Z * 1e5
    };
    for (target, limits, weight, expected) in [
        (far(0.9, 0.3), [f32::INFINITY; 2], 1.0, vec3(0.9, 0.3, 0.0)),
        (far(0.9, 0.3), [PI; 2], 0.5, vec3(0.45, 0.15, 0.0)),
        (far(-2.8, 0.1), [1.2, 0.6], 1.0, vec3(-1.2, 0.1, 0.0)),
        (far(0.3, -1.4), [1.2, 0.6], 0.5, vec3(0.15, -0.3, 0.0)),
        (far(1.0, 1.0), [0.0, -1.0], 1.0, Vec3::ZERO),
        (Vec3::Y * 1e9, [PI, 0.9], 1.0, vec3(0.0, 0.9, 0.0)),
    ] {
        let pose = posed(&rig, &[], &[aim([ROOT, HAND], target, limits).with_weight(weight)]);
        for (turned, joint) in [1.0, 2.0, 3.0].into_iter().zip(pose) {
            assert_near(yaw_and_pitch(joint.z_axis.into()), expected * turned / 3.0);
            assert!(joint.x_axis.y.abs() < 1e-5, "it rolls: {joint}");
        }
    }
}

#[test]
fn a_chain_with_room_to_turn_points_at_a_near_target() {
    let (rng, rig) = (&mut Rng::with_seed(2), Rig::mannequin());
    let [spine, head] = ["spine", "head"].map(|name| rig.joint(name).unwrap());
    for _ in 0..300 {
        let (layers, target) =
            ([random::layer(rng, &rig)], vec3(0.0, 1.5, 2.0) + random::vector(rng, 1.0));
        for top in [spine, head] {
            let end = posed(&rig, &layers, &[aim([top, head], target, [PI; 2])])[head.index()];
            assert_near(end.z_axis.normalize(), (target - Vec3::from(end.translation)).normalize());
        }
    }
}

#[test]
fn no_target_or_pole_spoils_a_pose() {
    let rig = fixture::rig();
    let points =
        [0.0, 1e-30, 1.0, -1.0, 1e20, f32::MAX].map(|size| [Vec3::Y * size, vec3(size, size, 0.0)]);
    let collapsed = JointOverride::new(ARM, JointChange::Transform(Default::default()));
    for &target in points.as_flattened() {
        for &pole in points.as_flattened() {
            let limb = reach([ROOT, ARM, HAND], target, pole);
            for overrides in
                [&[limb][..], &[collapsed, limb], &[aim([ROOT, HAND], target, [PI; 2])]]
            {
                let is_rigid = |joint: &Affine3A| (joint.matrix3.determinant() - 1.0).abs() < 1e-4;
                assert!(posed(&rig, &[], overrides).iter().all(is_rigid), "{overrides:?}");
            }
        }
    }
}

#[test]
fn joints_that_make_no_chain_are_refused() {
    let rig = random::rig(&mut Rng::with_seed(3), 10, Shape::Chain);
    let limbs = [[0, 0, 1], [0, 1, 1], [1, 0, 2], [0, 2, 1], [0, 1, 8], [7, 8, 10], [0, 99, 2]];
    let limbs = limbs.map(|joints| reach(joints.map(JointId::new), Vec3::X, Vec3::Z));
    let aims = [([1, 0], 1.0), ([0, 8], 1.0), ([9, 10], 1.0), ([0, 1], f32::NAN)]
        .map(|(joints, limit)| aim(joints.map(JointId::new), Vec3::X, [limit; 2]));
    for each in limbs.into_iter().chain(aims) {
        assert_eq!(Pose::new(&rig, &[], Some(&extras(&[each]))), Err(PoseError::InvalidExtras));
    }
}

#[test]
fn targets_poles_and_limits_move_between_frames() {
    let mut rigs = Rigs::new();
    let id = rigs.add(fixture::rig());
    let [from, middle, to] = [0.0, 0.25, 1.0].map(|t| {
        let mut frame = Frame::from_iter([CharacterState::new(0, id)]);
        let (target, pole) = (Vec3::X * t, Vec3::Z * (1.0 + t));
        let both = [reach([ROOT, ARM, HAND], target, pole), aim([ARM, HAND], pole, [t, 2.0 * t])];
        *frame.extras_mut(0) = extras(&both);
        frame
    });
    let mut between = Frame::new();
    between.interpolate(&rigs, &from, &to, 0.25);
    assert_eq!(between, middle);
}
