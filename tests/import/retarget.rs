//! Clips played on skeletons that they were not made for.

use throng::glam::{Affine3A, Quat, Vec3};
use throng::{
    Clip, ClipId, Interpolation, JointId, Keys, Layer, LoadOptions, Pose, Retarget, Rig,
    RigBuilder, Track, Transform,
};

use crate::humanoid::{ANKLE_HEIGHT, Build};
use crate::{Folder, assert_near, assert_refused, at_rest, clip_names, posed};

const TIMES: [f32; 4] = [0.0, 0.2, 0.5, 0.7];

/// `target` with the source's first clip after its own.
#[track_caller]
fn retargeted(source: &RigBuilder, mut target: RigBuilder, options: &Retarget) -> Rig {
    let first = |name: &str| (name == source.clips()[0].name()).then(|| "retargeted".into());
    target.retarget_clips_from(source, options, first).unwrap();
    target.options_mut().levels_of_detail = false;
    target.build().unwrap()
}

fn joints(rig: &Rig, clip: usize, time: f32) -> Vec<Affine3A> {
    let pose = Pose::new(rig, &[Layer::new(ClipId::new(clip), time)], None).unwrap();
    pose.palette()
        .iter()
        .zip(rig.joints())
        .map(|(&m, joint)| m * joint.inverse_bind.inverse())
        .collect()
}

fn place(rig: &Rig, name: &str, time: f32) -> Vec3 {
    joints(rig, 1, time)[rig.joint(name).unwrap().index()].translation.into()
}

/// Every joint but `except` lies and is turned as in the target's own acting of the clip. Whole
/// rotations are compared, so a twisted limb fails.
#[track_caller]
fn assert_acts_alike(case: &str, source: &RigBuilder, target: Build, except: &[&str]) {
    let rig = retargeted(source, target.builder(), &Retarget::default());
    for time in TIMES {
        let [own, found] = [0, 1].map(|clip| joints(&rig, clip, time));
        for ((bone, own), found) in target.bones().iter().zip(own).zip(found) {
            if bone.is_helper() || except.iter().any(|part| bone.part.starts_with(part)) {
                continue;
            }
            let [own, found] = [own, found].map(|matrix| matrix.to_scale_rotation_translation());
            let degrees = own.1.angle_between(found.1).to_degrees();
            let metres = own.2.distance(found.2) / target.unit;
            let (part, side) = (&bone.part, bone.side);
            assert!(
                degrees < 3.0 && metres < 0.03,
                "{case}: {part} {side} at {time}: {degrees}°, {metres} m"
            );
        }
    }
}

/// Narrower hips make it another skeleton, whose keys cannot simply be copied.
fn other() -> Build {
    Build { hip_width: 0.19, ..Build::default() }
}

#[test]
fn every_build_takes_every_other_builds_clip() {
    let facing = |degrees: f32| Quat::from_rotation_y(degrees.to_radians());
    let z_up = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    let fingers = &crate::humanoid::FINGERS[..];
    type Case<'a> = (&'a str, &'a dyn Fn(Build) -> Build, &'a [&'a str]);
    let cases: [Case; 12] = [
        ("A-pose", &|b| Build { arm_drop: 0.8, ..b }, &[]),
        ("axes", &|b| Build { seed: Some(1), rest_noise: 0.5, ..b }, &[]),
        ("units", &|b| Build { unit: 100.0, facing: facing(180.0), ..b }, &[]),
        ("Z up", &|b| Build { facing: z_up * facing(90.0), ..b }, &[]),
        ("long spine", &|b| Build { spine: 6, ..b }, &["spine"]),
        ("no neck", &|b| Build { neck: false, clavicles: false, ..b }, &["neck"]),
        ("no fingers", &|b| Build { fingers: false, ..b }, fingers),
        ("twist joints", &|b| Build { twist_joints: true, ..b }, &[]),
        ("helpers", &|b| Build { helpers: true, ..b }, &[]),
        ("thighs on the spine", &|b| Build { thighs_on_spine: true, ..b }, &[]),
        ("feet on the root", &|b| Build { feet_on_root: true, ..b }, &[]),
        ("no names", &|b| Build { naming: None, seed: Some(2), arm_drop: 0.6, ..b }, &[]),
    ];
    for (case, change, except) in cases {
        assert_acts_alike(
            &format!("onto {case}"),
            &other().builder(),
            change(Build::default()),
            except,
        );
        assert_acts_alike(
            &format!("from {case}"),
            &change(Build::default()).builder(),
            other(),
            except,
        );
    }
}

#[test]
fn a_file_without_a_skin_may_rest_in_mid_motion() {
    let source = Build { clip_only: Some(0.4), seed: Some(3), ..other() }.builder();
    assert_acts_alike("mid-motion", &source, Build { arm_drop: 0.7, ..Build::default() }, &[]);
}

#[test]
fn a_clip_may_stand_straight_only_with_its_back_turned_and_its_arms_twisted() {
    let source = Build { clip_only: Some(0.0), spins: true, ..other() }.builder();
    let rig = retargeted(
        &source,
        Build { spins: true, ..Build::default() }.builder(),
        &Retarget::default(),
    );
    let [own, found] = [0, 1].map(|clip| joints(&rig, clip, 0.0));
    for name in ["hips", "upper_arm.l", "lower_arm.r"] {
        let joint = rig.joint(name).unwrap().index();
        assert!(own[joint].matrix3.abs_diff_eq(found[joint].matrix3, 0.05), "{name}");
    }
}

#[test]
fn a_head_that_is_never_level_keeps_its_nod() {
    let mut source = Build { clip_only: Some(0.5), ..other() }.builder();
    source.retain_clips(|_| false);
    let hold = Track::scale(JointId::new(0), Keys::linear([(0.0, Vec3::ONE)]));
    source.add_clip(Clip::new("crouch", [hold]));
    let rig = retargeted(&source, Build::default().builder(), &Retarget::default());
    let head = rig.joint("head").unwrap().index();
    let [own, found] = [0, 1].map(|clip| joints(&rig, clip, 0.5)[head].matrix3);
    assert!(own.y_axis.y < 0.95 && own.abs_diff_eq(found, 0.01), "{own}, {found}");
}

#[test]
fn a_skeleton_that_is_nearly_the_same_keeps_its_own_lengths() {
    let source = Build { clip_only: Some(0.0), shin: 0.44, ..Build::default() }.builder();
    let rig = retargeted(&source, Build::default().builder(), &Retarget::default());
    let shin = place(&rig, "lower_leg.l", 0.5).distance(place(&rig, "foot.l", 0.5));
    assert!((shin - Build::default().shin).abs() < 1e-4, "{shin}");
}

#[test]
fn bvh_in_centimetres_is_retargeted() {
    let text = other().bvh();
    let source = RigBuilder::from_bytes("act.bvh", text.as_bytes(), &LoadOptions::default());
    assert_acts_alike("BVH", &source.unwrap(), Build { seed: Some(4), ..Build::default() }, &[]);
}

#[test]
fn a_named_reference_pose_is_what_the_skeletons_are_compared_in() {
    let (mut source, target) = (other().builder(), Build::default());
    source.set_reference_pose("act", 0.5).unwrap();
    let rig = retargeted(&source, target.builder(), &Retarget::default());
    // A head has no direction of its own, so its nod at that time is taken for level.
    let head = rig.joint("head").unwrap().index();
    let [own, found] = [0, 1].map(|clip| joints(&rig, clip, 0.5)[head].matrix3.y_axis.y);
    assert!(own < 0.95 && found > 0.999, "{own}, {found}");

    source.set_reference_pose("act", 2.0).unwrap();
    let late = target.builder().retarget_clips_from(&source, &Retarget::default(), |_| None);
    assert_refused(late, "reference pose, clip \"act\": 2 is outside its 1 seconds");
}

#[test]
fn a_clip_on_its_own_skeleton_is_unchanged() {
    let builder = RigBuilder::mannequin();
    let rig = retargeted(&builder, builder.clone(), &Retarget::default());
    for time in TIMES {
        let [own, found] = [0, rig.clips().len() - 1].map(|clip| posed(&rig, clip, time));
        assert!(own.iter().zip(found).all(|(own, found)| own.distance(found) < 1e-5), "at {time}");
    }
}

#[test]
fn a_copy_with_random_axes_names_and_rest_pose_gives_the_same_vertices() {
    let original = Build { helpers: true, twist_joints: true, ..Build::default() };
    let mut source = original.builder();
    // Keys that no role would carry over.
    let prop = source.joint("prop.l").unwrap();
    let grow = Keys::new(Interpolation::Step, vec![0.0, 0.4], vec![Vec3::ONE, Vec3::splat(2.0)]);
    let tangent = Vec3::Y * 0.3;
    let slide = vec![tangent, Vec3::ZERO, tangent, tangent, Vec3::X * 0.2, tangent];
    let slide = Keys::new(Interpolation::Cubic, vec![0.0, 1.0], slide);
    source
        .add_clip(Clip::new("throw", [Track::scale(prop, grow), Track::translation(prop, slide)]));
    let expected = source.clone().build().unwrap();

    for seed in 0..8 {
        let copy = Build { naming: None, seed: Some(seed), rest_noise: 0.6, ..original };
        let mut copy = copy.builder();
        copy.retain_clips(|_| false);
        copy.retarget_clips_from(&source, &Retarget::default(), |name| Some(name.into())).unwrap();
        let copy = copy.build().unwrap();
        for (clip, time) in [0, 1].into_iter().flat_map(|clip| TIMES.map(|time| (clip, time))) {
            let pairs = posed(&copy, clip, time).into_iter().zip(posed(&expected, clip, time));
            pairs.for_each(|(found, expected)| assert_near(found, expected));
        }
    }
}

#[test]
fn the_rest_and_bind_poses_and_the_helpers_stay_as_they_are() {
    let target = Build { helpers: true, arm_drop: 0.7, seed: Some(5), ..Build::default() };
    let (before, source) = (target.builder().build().unwrap(), other().builder());
    let rig = retargeted(&source, target.builder(), &Retarget::default());
    assert_eq!((rig.joints(), at_rest(&rig)), (before.joints(), at_rest(&before)));
    assert_ne!(rig.hash(), before.hash());

    let pose = joints(&rig, 1, 0.5);
    for (index, _) in target.bones().iter().enumerate().filter(|(_, bone)| bone.is_helper()) {
        let joint = &rig.joints()[index];
        let local = pose[joint.parent.unwrap().index()].inverse() * pose[index];
        assert!(local.abs_diff_eq(joint.rest.to_affine(), 1e-4), "{}", joint.name);
    }
}

#[test]
fn a_planted_foot_stays_put_on_legs_of_other_proportions() {
    let stocky = Build { thigh: 0.26, shin: 0.2, hip_width: 0.3, ..Build::default() };
    let rig = retargeted(&Build::default().builder(), stocky.builder(), &Retarget::default());
    let start = place(&rig, "foot.l", 0.0);
    assert!((start.y - ANKLE_HEIGHT).abs() < 0.002, "{start}");
    for time in (0..=20).map(|step| step as f32 / 20.0) {
        let foot = place(&rig, "foot.l", time);
        assert!(foot.distance(start) < 0.004, "{foot} at {time}, from {start}");
    }
    assert!(place(&rig, "hips", 0.5).y < place(&rig, "hips", 0.0).y - 0.08, "it must still squat");
}

#[test]
fn travel_scales_with_the_legs_and_goes_to_the_joint_asked_for() {
    let source = Build { travel: 2.0, unit: 100.0, ..Build::default() }.builder();
    let child = Build { thigh: 0.21, shin: 0.21, ..Build::default() };
    let rig = retargeted(&source, child.builder(), &Retarget::default());
    assert_near(place(&rig, "hips", 1.0) - place(&rig, "hips", 0.0), Vec3::Z);

    for (target, ahead) in [(child, 1.0), (Build::default(), 2.0)] {
        for joint in ["root", "hips"] {
            let mut options = Retarget::default();
            options.root_motion = target.builder().joint(joint).ok();
            let rig = retargeted(&source, target.builder(), &options);
            assert_near(rig.clips()[1].travel(1.0), Vec3::Z * ahead);
            assert_near(place(&rig, "hips", 1.0), place(&rig, "hips", 0.0));
        }
    }
}

#[test]
fn a_jump_in_the_keys_stays_a_jump() {
    let mut source = other().builder();
    source.retain_clips(|_| false);
    let snap = Keys::new(
        Interpolation::Step,
        vec![0.0, 0.5],
        vec![Quat::IDENTITY, Quat::from_rotation_z(1.0)],
    );
    let hold = Keys::linear([(1.0, Quat::IDENTITY)]);
    let [arm, head] = ["upper_arm.l", "head"].map(|name| source.joint(name).unwrap());
    source.add_clip(Clip::new("snap", [Track::rotation(arm, snap), Track::rotation(head, hold)]));
    let rig = retargeted(&source, Build::default().builder(), &Retarget::default());
    assert_near(place(&rig, "hand.l", 0.499), place(&rig, "hand.l", 0.0));
    assert!(place(&rig, "hand.l", 0.5).y > place(&rig, "hand.l", 0.0).y + 0.4);
}

/// Three joints in a row along Z, a `step` apart and as high, with a triangle on the last.
fn worm(names: [&str; 3], step: f32, axes: Quat) -> RigBuilder {
    let mut builder = RigBuilder::new("worm");
    let top = Transform { rotation: axes, ..Transform::from_translation(Vec3::Y * step) };
    let mut joint = builder.add_joint(names[0], None, top);
    for name in &names[1..] {
        let rest = Transform::from_translation(axes.inverse() * Vec3::Z * step);
        joint = builder.add_joint(*name, Some(joint), rest);
    }
    builder.attach_mesh(throng::Mesh::new("tip", Vec3::AXES.to_vec(), vec![0, 1, 2]), joint);
    builder
}

#[test]
fn a_hand_written_map_serves_a_creature() {
    let mut source = worm(["a", "b", "c"], 1.0, Quat::IDENTITY);
    let bend =
        Keys::linear([(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_y(90_f32.to_radians()))]);
    let hop = Keys::linear([(0.0, Vec3::Y), (1.0, Vec3::Y * 2.0)]);
    let [a, b] = [0, 1].map(JointId::new);
    source.add_clip(Clip::new("curl", [Track::translation(a, hop), Track::rotation(b, bend)]));
    let mut target = worm(["x", "y", "z"], 2.0, Quat::from_rotation_x(1.0));
    target.add_clip(Clip::new("own", []));

    let mut options = Retarget::default();
    let unmapped = target.retarget_clips_from(&source, &options, |name| Some(name.into()));
    assert_refused(unmapped, "or for a creature, add `joint_map = {");
    options.joint_map = vec![(a, a), (b, b)];
    assert_near(place(&retargeted(&source, target.clone(), &options), "z", 1.0), [2.0, 4.0, 2.0]);
    options.joint_map.push((a, JointId::new(3)));
    assert_refused(target.retarget_clips_from(&source, &options, |_| None), "does not exist");
}

#[test]
fn a_clip_too_long_to_sample_is_refused_before_memory_is_spent() {
    let mut source = other().builder();
    let forever = Keys::linear([(0.0, Quat::IDENTITY), (1e30, Quat::from_rotation_x(1.0))]);
    source.add_clip(Clip::new("forever", [Track::rotation(JointId::new(1), forever)]));
    let mut target = Build::default().builder();
    let added = target.retarget_clips_from(&source, &Retarget::default(), |name| Some(name.into()));
    assert_refused(added, "over the limit `keys`");
    assert_eq!(target.clips().len(), 1);
}

#[test]
fn a_manifest_retargets_and_takes_corrections() {
    let folder = Folder::new();
    folder.write("body.rig", Build::default().builder().build().unwrap().to_bytes());
    folder.write("take.bvh", other().bvh());
    let load = |top: &str, entry: &str| {
        let text = format!("model = 'body.rig'\n{top}\n[[clips]]\nfile = 'take.bvh'\n{entry}");
        let mut options = LoadOptions::default();
        options.levels_of_detail = false;
        RigBuilder::load(folder.write("a.toml", text), &options)?.build()
    };
    let rig = load("", "retarget = true").unwrap();
    assert_eq!((clip_names(&rig), rig.warnings()), (vec!["act", "take"], &[][..]));

    // Whether the head turns on the chest.
    let head_turns = |rig: Rig| {
        let [head, chest] = ["head", "spine3"].map(|name| rig.joint(name).unwrap().index());
        let pose = joints(&rig, 1, 0.5);
        !pose[head].matrix3.abs_diff_eq(pose[chest].matrix3, 0.01)
    };
    assert!(head_turns(rig));
    assert!(!head_turns(load("roles = { head = '' }", "retarget = true").unwrap()));
    assert!(!head_turns(load("", "retarget = true\nroles = { head = '' }").unwrap()));
    let mapped = "retarget = true\nroles = { head = '' }\njoint_map = { head = 'head' }";
    assert!(head_turns(load("", mapped).unwrap()));
    for reference in ["{ time = 0.5 }", "{ file = 'take.bvh', time = 0.5 }"] {
        let rig = load("", &format!("retarget = true\nreference_pose = {reference}")).unwrap();
        let head = joints(&rig, 1, 0.5)[rig.joint("head").unwrap().index()];
        assert!(head.matrix3.y_axis.y > 0.999 && rig.clips().len() == 2, "{reference}");
    }

    for (top, entry, words) in [
        ("", "roles = { head = 'head' }", "clips entry 1: `roles` needs `retarget = true`"),
        ("roles = { nose = 'head' }", "", "roles: no role named \"nose\""),
        ("", "retarget = true\nroles = { head = 'nose' }", "roles: no joint named \"nose\""),
        ("", "retarget = true\njoint_map = { head = 'nose' }", "joint_map: no joint named"),
        ("reference_pose = { clip = 'T' }", "", "reference_pose: no clip named \"T\""),
        (
            "reference_pose = 'act'",
            "",
            "line 2: invalid type: string \"act\", expected a table such",
        ),
    ] {
        assert_refused(load(top, entry), words);
    }
}
