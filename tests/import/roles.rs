//! Which joint is which.

use serde_json::json;
use throng::glam::{Quat, Vec3};
use throng::{JointId, LoadOptions, Mesh, RigBuilder, Transform};

use crate::assert_refused;
use crate::humanoid::{Build, FINGERS, Naming};

/// The role that each bone must have, and its name.
fn expected(build: &Build) -> Vec<(String, String)> {
    let roles = build.bones().into_iter().filter_map(|bone| {
        let side = match bone.side {
            "l" => "left_",
            "r" => "right_",
            _ => "",
        };
        let role = match &*bone.part {
            part if part == format!("spine{}", build.spine) => "chest",
            part if bone.is_helper() || part.ends_with("twist") => return None,
            part => part.strip_suffix('1').unwrap_or(part),
        };
        (!role.ends_with(char::is_numeric)).then(|| (format!("{side}{role}"), bone.name.clone()))
    });
    sorted(roles)
}

fn sorted(roles: impl Iterator<Item = (String, String)>) -> Vec<(String, String)> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(roles))
}

#[track_caller]
fn found(builder: &RigBuilder) -> Vec<(String, String)> {
    sorted(builder.roles().unwrap().into_iter().map(|(role, name)| (role.into(), name.into())))
}

/// One convention's word for a part. `words` are those for a clavicle, an arm's joints and a leg's.
fn word(part: &str, words: &str, finger: fn(usize, &str) -> String) -> String {
    let parts =
        ["shoulder", "upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot", "toes"];
    let (stem, twist) = part.strip_suffix("_twist").map_or((part, ""), |stem| (stem, "Twist"));
    let limb = parts.iter().zip(words.split(' ')).find(|(own, _)| **own == stem);
    let digit =
        FINGERS.iter().enumerate().find_map(|(n, own)| Some(finger(n, part.strip_prefix(own)?)));
    limb.map(|(_, word)| format!("{word}{twist}")).or(digit).unwrap_or(part.into())
}

#[test]
fn the_usual_names_are_known() {
    const NAMED: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Pinky"];
    fn long(side: &str) -> &str {
        ["Left", "Right"].into_iter().find(|own| own[..1].eq_ignore_ascii_case(side)).unwrap_or("")
    }
    let conventions: [Naming; 7] = [
        |part, side| {
            let words = "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase";
            format!(
                "mixamorig:{}{}",
                long(side),
                word(part, words, |n, i| format!("Hand{}{i}", NAMED[n]))
            )
        },
        |part, side| {
            let words = "clavicle upperarm lowerarm hand thigh calf foot ball";
            format!("{}_{side}", word(part, words, |n, i| format!("{}_0{i}", NAMED[n])))
                .to_lowercase()
                .replace("twist", "_twist_01")
        },
        |part, side| {
            let words = "shoulder upper_arm forearm hand thigh shin foot toe";
            let word = word(part, words, |n, i| format!("f_{}.0{i}", NAMED[n].to_lowercase()));
            let segment = if word.ends_with("Twist") { ".001" } else { "" };
            format!("DEF-{}.{}{segment}", word.replace("Twist", ""), side.to_uppercase())
        },
        |part, side| {
            let words = "Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0";
            let finger = |n, i: &str| format!("Finger{n}{}", i.replace('1', ""));
            format!("Bip01 {} {}", side.to_uppercase(), word(part, words, finger))
        },
        |part, side| {
            let words = "Collar ShldrBend ForearmBend Hand ThighBend Shin Foot Toe";
            let word = word(part, words, |n, i| format!("{}{i}", NAMED[n].replace("dle", "")));
            format!("{side}{}", word.replace("BendTwist", "Twist"))
        },
        |part, side| {
            let words = "Collar Shoulder Elbow Wrist Hip Knee Ankle Toe";
            format!("{}{}", long(side), word(part, words, |n, i| format!("{}{i}", NAMED[n])))
        },
        |part, side| {
            let words = "clavicle humerus radius wrist femur tibia foot toes";
            format!("{side}{}", word(part, words, |n, i| format!("{}{i}", FINGERS[n])))
        },
    ];
    for naming in conventions {
        // Limbs that are not alike leave nothing for the shape to find.
        let build = Build {
            naming: Some(naming),
            lopsided: 0.6,
            helpers: true,
            twist_joints: true,
            ..Build::default()
        };
        assert_eq!(found(&build.builder()), expected(&build));
    }
}

#[test]
fn the_shape_alone_shows_the_roles() {
    let nameless = Build { naming: None, seed: Some(1), ..Build::default() };
    for (case, build) in [
        nameless,
        Build { arm_drop: 0.9, helpers: true, rest_noise: 0.4, ..nameless },
        Build { twist_joints: true, spine: 5, ..nameless },
        Build { neck: false, clavicles: false, fingers: false, spine: 2, ..nameless },
        Build {
            thighs_on_spine: true,
            facing: Quat::from_rotation_y(std::f32::consts::PI),
            ..nameless
        },
        Build { feet_on_root: true, unit: 100.0, ..nameless },
        Build { clip_only: Some(0.0), helpers: true, ..nameless },
    ]
    .iter()
    .enumerate()
    {
        assert!(build.builder().roles().is_ok(), "case {case}");
        assert_eq!(found(&build.builder()), expected(build), "case {case}");
    }
}

#[test]
fn bent_knees_show_the_facing_though_a_foots_control_points_back() {
    let build = Build { naming: None, ..Build::default() };
    let (rig, mut builder) = (build.builder().build().unwrap(), RigBuilder::new("toeless"));
    for (joint, bone) in rig.joints().iter().zip(build.bones()) {
        let step = match &*bone.part {
            "lower_leg" => 0.1,
            "foot" => -0.1,
            "toes" => -0.4,
            _ => 0.0,
        };
        let rest = Transform::from_translation(joint.rest.translation + Vec3::Z * step);
        let joint = builder.add_joint(&joint.name, joint.parent, rest);
        if bone.part != "toes" {
            builder.attach_mesh(Mesh::new("part", Vec3::AXES.to_vec(), vec![0, 1, 2]), joint);
        }
    }
    let left_leg =
        |roles: Vec<(String, String)>| roles.into_iter().find(|r| r.0 == "left_upper_leg");
    assert_eq!(left_leg(found(&builder)), left_leg(expected(&build)));
}

#[test]
fn a_role_can_be_corrected_or_taken_away() {
    let mut builder = Build::default().builder();
    builder.set_role("head", builder.joint("neck").ok()).unwrap();
    builder.set_role("left_thumb", None).unwrap();
    let roles = builder.roles().unwrap();
    assert!(roles.contains(&("head", "neck")) && roles.contains(&("right_thumb", "thumb1.r")));
    assert!(!roles.iter().any(|(role, _)| ["neck", "left_thumb"].contains(role)), "{roles:?}");

    assert_eq!(builder.set_role("nose", None).unwrap_err().kind, "role");
    builder.set_role("hips", Some(JointId::new(999))).unwrap();
    assert_refused(builder.roles(), "roles: a joint does not exist");
}

/// Adds a humanoid's joints, with the one named `bent` pitched forward. Returns the first one's index.
fn add_skeleton(builder: &mut RigBuilder, bent: &str) -> usize {
    let (first, rig) = (builder.joint_names().len(), Build::default().builder().build().unwrap());
    for joint in rig.joints() {
        let rotation = Quat::from_rotation_x(if joint.name == bent { 1.5 } else { 0.0 });
        let parent = joint.parent.map(|parent| JointId::new(first + parent.index()));
        builder.add_joint(&joint.name, parent, Transform { rotation, ..joint.rest });
    }
    first
}

#[test]
fn a_quadruped_is_refused_with_the_lines_to_add() {
    let mut builder = RigBuilder::new("dog");
    add_skeleton(&mut builder, "spine1");
    assert_refused(builder.roles(), "skeleton of \"dog\": it is not a humanoid");
    let lines = "add `roles = { left_upper_arm = \"JOINT\", right_upper_arm = \"JOINT\", \
        left_lower_arm = \"JOINT\", right_lower_arm = \"JOINT\" }` under `model`";
    assert_refused(builder.roles(), lines);

    for (role, joint) in ["upper_arm", "lower_arm"]
        .map(|part| {
            [("left", "l"), ("right", "r")]
                .map(|(long, side)| (format!("{long}_{part}"), format!("{part}.{side}")))
        })
        .concat()
    {
        builder.set_role(&role, builder.joint(&joint).ok()).unwrap();
    }
    assert!(builder.roles().unwrap().contains(&("left_hand", "hand.l")));
}

#[test]
fn of_two_skeletons_in_a_file_the_hips_pick_one() {
    let mut builder = RigBuilder::new("couple");
    add_skeleton(&mut builder, "");
    let second = add_skeleton(&mut builder, "");
    assert_refused(builder.roles(), "it is not clear which joints are its hips, left_upper_arm,");

    let head = Build::default().bones().iter().position(|bone| bone.part == "head").unwrap();
    builder.rename_joint(JointId::new(second + head), "her head");
    builder.set_role("hips", Some(JointId::new(second + 1))).unwrap();
    assert!(builder.roles().unwrap().contains(&("head", "her head")));
}

#[test]
fn a_vrm_files_own_map_is_taken() {
    let build = Build { naming: None, lopsided: 0.6, fingers: false, ..Build::default() };
    let rig = build.builder().build().unwrap();
    let nodes = rig.joints().iter().enumerate().map(|(index, joint)| {
        let is_child = |&child: &usize| rig.joints()[child].parent == Some(JointId::new(index));
        let children = Vec::from_iter((0..rig.joints().len()).filter(is_child));
        json!({"name": joint.name, "children": children, "translation": joint.rest.translation.to_array()})
    });
    let bones =
        expected(&build).into_iter().filter(|(role, _)| role != "root").map(|(role, name)| {
            let mut words = role.split('_');
            let first = words.next().unwrap().replace("chest", "upperChest");
            (
                words.fold(first, |all, word| all + &word[..1].to_uppercase() + &word[1..]),
                rig.joint(&name).unwrap().index(),
            )
        });
    let bones = Vec::from_iter(bones);
    let older =
        Vec::from_iter(bones.iter().map(|(bone, node)| json!({"bone": bone, "node": node})));
    let newer = serde_json::Value::from_iter(
        bones.iter().map(|(bone, node)| (bone.clone(), json!({"node": *node as f32}))),
    );

    let mut file = json!({"asset": {"version": "2.0"}, "nodes": Vec::from_iter(nodes)});
    let load = |file: &serde_json::Value| {
        RigBuilder::from_bytes("a.vrm", file.to_string().as_bytes(), &LoadOptions::default())
            .unwrap()
    };
    assert_refused(load(&file).roles(), "not a humanoid");
    for (extension, bones) in [("VRM", json!(older)), ("VRMC_vrm", newer)] {
        file["extensions"] = json!({extension: {"humanoid": {"humanBones": bones}}});
        assert_eq!(found(&load(&file)), expected(&build), "{extension}");
    }
}
