//! Keys, and what lies between them.

use serde_json::json;
use throng::glam::{Quat, Vec3};
use throng::{ClipId, Layer, Rig};

use crate::gltf_file::{F32, Gltf, I16};
use crate::{assert_near, assert_refused, at_rest, blended, codes, posed};

fn turn(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

fn turning(keys: [Quat; 2]) -> Gltf {
    let mut file = Gltf::skinned();
    file.clip((1, "rotation"), "LINEAR", &[0.0, 1.0], &keys.map(|key| key.to_array()));
    file
}

fn sliding(interpolation: &str, times: &[f32], xs: &[f32]) -> Gltf {
    let mut file = Gltf::skinned();
    let values = Vec::from_iter(xs.iter().map(|&x| [x, 0.0, 0.0]));
    file.clip((1, "translation"), interpolation, times, &values);
    file
}

#[track_caller]
fn assert_x(rig: &Rig, time: f32, x: f32) {
    assert_near(posed(rig, 0, time)[0], Vec3::X * x);
}

#[test]
fn a_negated_quaternion_takes_the_short_way() {
    let rig = turning([Quat::IDENTITY, -turn(20.0)]).load();
    assert_near(posed(&rig, 0, 0.5)[1], turn(10.0) * Vec3::X);
}

#[test]
fn a_wide_turn_follows_the_arc() {
    let rig = turning([Quat::IDENTITY, turn(170.0)]).load();
    assert_near(posed(&rig, 0, 0.25)[1], turn(42.5) * Vec3::X);
}

#[test]
fn opposite_turns_blend_the_short_way() {
    let mut file = turning([turn(135.0); 2]);
    file.clip((1, "rotation"), "LINEAR", &[0.0], &[turn(-135.0).to_array()]);
    let layers = [0, 1].map(|clip| Layer::new(ClipId::new(clip), 0.0).with_weight(0.5));
    assert_near(blended(&file.load(), &layers)[1], -Vec3::X);
}

#[test]
fn unnormalised_rotations_are_repaired() {
    let rig = turning([turn(90.0) * 2.0, turn(90.0) * 0.5]).load();
    assert_near(posed(&rig, 0, 0.5)[1], -Vec3::Z);
    assert_eq!(codes(&rig), ["rotation-not-normalised"]);
}

#[test]
fn rotations_may_be_quantised() {
    let mut file = turning([Quat::IDENTITY; 2]);
    let output = file.accessor(I16, &[[0_i16, 0, 0, 32767], [0, -32768, 0, 0]]);
    file.json["accessors"][output]["normalized"] = true.into();
    file.json["animations"][0]["samplers"][0]["output"] = output.into();
    assert_near(posed(&file.load(), 0, 1.0)[1], -Vec3::X);
}

#[test]
fn a_clip_starts_at_zero_and_holds_its_first_key() {
    let rig = sliding("LINEAR", &[1.0, 2.0], &[5.0, 7.0]).load();
    assert_eq!(rig.clips()[0].duration(), 2.0);
    assert_x(&rig, 0.5, 5.0);
    assert_x(&rig, 1.5, 6.0);
}

#[test]
fn one_key_is_a_pose_at_every_time() {
    let rig = sliding("LINEAR", &[0.0], &[3.0]).load();
    assert_eq!(rig.clips()[0].duration(), 0.0);
    for time in [-1.0, 0.0, 0.5, 1e6] {
        assert_x(&rig, time, 3.0);
        let looping = Layer::new(ClipId::new(0), time).with_looping(true);
        assert_near(blended(&rig, &[looping])[0], Vec3::X * 3.0);
    }
}

#[test]
fn two_keys_at_one_time_are_a_jump() {
    let rig = sliding("LINEAR", &[0.0, 1.0, 1.0, 2.0], &[0.0, 1.0, 5.0, 6.0]).load();
    assert_x(&rig, 0.5, 0.5);
    assert_x(&rig, 1.5, 5.5);
}

#[test]
fn step_keys_hold_until_the_next() {
    let rig = sliding("STEP", &[0.0, 1.0, 2.0], &[0.0, 4.0, 9.0]).load();
    for (time, x) in [(0.999, 0.0), (1.0, 4.0), (1.999, 4.0), (2.0, 9.0)] {
        assert_x(&rig, time, x);
    }
}

#[test]
fn cubic_tangents_scale_with_the_time_between_keys() {
    let rig = sliding("CUBICSPLINE", &[0.0, 2.0], &[0.0, 0.0, 1.0, 0.0, 1.0, 0.0]).load();
    assert_x(&rig, 1.0, 0.75);
}

#[test]
fn keys_out_of_order_are_refused() {
    assert_refused(
        sliding("LINEAR", &[0.0, 2.0, 1.0], &[0.0; 3]).try_load(),
        r#"clip "clip0", joint "tip": key 2 is earlier"#,
    );
}

#[test]
fn a_clip_moves_a_plain_node_by_channel_or_by_pointer() {
    let mut file = Gltf::rigid();
    file.clip((2, "scale"), "LINEAR", &[0.0, 1.0], &[[1.0; 3], [3.0; 3]]);
    assert_near(posed(&file.load(), 0, 0.5)[1], Vec3::X * 2.0);

    let point_at = |file: &mut Gltf, pointer: &str| {
        file.json["animations"][0]["channels"][0]["target"] = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        file.load()
    };
    assert_near(posed(&point_at(&mut file, "/nodes/2/scale"), 0, 0.5)[1], Vec3::X * 2.0);
    assert_eq!(codes(&point_at(&mut file, "/materials/0/emissiveFactor")), ["track-ignored"]);
}

/// Target `up` lifts the first vertex, and `out` brings it forward.
pub fn with_morphs() -> Gltf {
    let mut file = Gltf::rigid();
    let targets = [[0.0_f32, 1.0, 0.0], [0.0, 0.0, 1.0]]
        .map(|delta| json!({"POSITION": file.accessor(F32, &[delta, [0.0; 3], [0.0; 3]])}));
    file.primitive()["targets"] = json!(targets);
    file.json["meshes"][0]["extras"] = json!({"targetNames": ["up", "out"]});
    file
}

#[test]
fn morphs_rest_at_the_files_weights_and_follow_clips() {
    let mut file = with_morphs();
    file.json["meshes"][0]["weights"] = json!([0.25, 0.0]);
    file.json["nodes"][2]["scale"] = json!([2, 2, 2]);
    file.clip((2, "weights"), "LINEAR", &[0.0, 1.0], &[[0.0], [1.0], [1.0], [0.5]]);
    let rig = file.load();
    assert_near(at_rest(&rig)[0], [0.0, 0.5, 0.0]);
    assert_near(posed(&rig, 0, 0.5)[0], [0.0, 1.0, 1.5]);
    assert_eq!(rig.meshes()[0].morphs[0].deltas.len(), 1);
}

#[test]
fn morphs_of_one_name_merge_unless_they_move_apart() {
    let mut file = with_morphs();
    let teeth = file.show(json!({"name": "teeth", "mesh": 0}));
    file.clip((2, "weights"), "STEP", &[0.0], &[[1.0], [2.0]]);
    file.track(0, (teeth, "weights"), "STEP", &[0.0], &[[1.0], [3.0]]);
    let rig = file.load();
    assert_eq!(Vec::from_iter(rig.morphs().iter().map(|m| &*m.name)), ["up", "out", "teeth.out"]);
    assert_near(posed(&rig, 0, 0.0)[0], [0.0, 1.0, 2.0]);
    assert_near(posed(&rig, 0, 0.0)[3], [0.0, 1.0, 3.0]);
}
