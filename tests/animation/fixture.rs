//! A rig simple enough that what it should do can be worked out by hand.
//!
//! `root` is at the origin, `arm` one metre above it, and `hand` one metre along the arm's X. The
//! root carries `body`, a square one metre wide that faces Z and stands on the ground; the hand
//! carries `shield`, a square half as wide around it.

use std::f32::consts::FRAC_PI_2;

use throng::glam::{Quat, Vec3, vec3};
use throng::{
    Animator, Clip, ClipId, JointId, Keys, Layer, MaskId, Mesh, MorphId, Rig, RigBuilder, RigId,
    Rigs, SpeedBlend, Track, Transform,
};

pub const ROOT: JointId = JointId::new(0);
pub const ARM: JointId = JointId::new(1);
pub const HAND: JointId = JointId::new(2);
pub const UPPER_BODY: MaskId = MaskId::new(0);
pub const SMILE: MorphId = MorphId::new(0);

/// 4 s. Holds [`SMILE`] at a half; "sigh" at 1 s.
pub const IDLE: ClipId = ClipId::new(0);
/// 1 s. Travels 1 m along Z, three quarters of it in the first half; "left" at 0 s, "right" at 0.5 s.
pub const WALK: ClipId = ClipId::new(1);
/// 0.5 s. Travels 2 m along Z evenly; "left" at 0 s, "right" at 0.25 s.
pub const RUN: ClipId = ClipId::new(2);
/// 2 s. Turns the arm a quarter turn about Z and lifts the root 1 m; "up" at 2 s.
pub const RAISE: ClipId = ClipId::new(3);
/// 1 s. Travels 1 m along X.
pub const DODGE: ClipId = ClipId::new(4);
pub const MISSING: ClipId = ClipId::new(99);

pub fn rig() -> Rig {
    let mut builder = RigBuilder::new("signaller");
    builder.options_mut().levels_of_detail = false;
    builder.add_joint("root", None, Transform::IDENTITY);
    builder.add_joint("arm", Some(ROOT), Transform::from_translation(Vec3::Y));
    builder.add_joint("hand", Some(ARM), Transform::from_translation(Vec3::X));
    builder.attach_mesh(square("body", Vec3::Y * 0.5, 0.5), ROOT);
    builder.attach_mesh(square("shield", Vec3::ZERO, 0.25), HAND);
    builder.add_mask("upper body", [(ARM, 1.0)]);
    builder.add_morph("smile", 0.0);

    let moving = |keys: &[(f32, Vec3)]| {
        Track::translation(ROOT, Keys::linear([(0.0, Vec3::ZERO)].iter().chain(keys).copied()))
    };
    let turn = Keys::linear([(0.0, Quat::IDENTITY), (2.0, Quat::from_rotation_z(FRAC_PI_2))]);
    let mut add = |name, tracks: Vec<Track>, events: &[(&str, f32)]| {
        let mut clip = Clip::new(name, tracks);
        clip.extract_root_motion(ROOT);
        events.iter().for_each(|&(name, time)| _ = clip.add_event(name, time));
        builder.add_clip(clip);
    };
    add("idle", vec![Track::morph(SMILE, Keys::linear([(4.0, 0.5)]))], &[("sigh", 1.0)]);
    add(
        "walk",
        vec![moving(&[(0.5, Vec3::Z * 0.75), (1.0, Vec3::Z)])],
        &[("left", 0.0), ("right", 0.5)],
    );
    add("run", vec![moving(&[(0.5, Vec3::Z * 2.0)])], &[("left", 0.0), ("right", 0.25)]);
    add("raise", vec![Track::rotation(ARM, turn), moving(&[(2.0, Vec3::Y)])], &[("up", 2.0)]);
    add("dodge", vec![moving(&[(1.0, Vec3::X)])], &[]);
    builder.build().unwrap()
}

fn square(name: &str, center: Vec3, half: f32) -> Mesh {
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    Mesh::new(
        name,
        corners.map(|(x, y)| center + vec3(x, y, 0.0) * half).to_vec(),
        vec![0, 1, 2, 0, 2, 3],
    )
}

pub fn rigs() -> (Rigs, RigId) {
    let mut rigs = Rigs::new();
    let id = rigs.add(rig());
    (rigs, id)
}

pub fn locomotion() -> SpeedBlend {
    SpeedBlend::new([(RUN, 4.0), (IDLE, 0.0), (WALK, 1.0)])
}

pub fn playing(playback: impl Into<throng::Playback>) -> Animator {
    let mut animator = Animator::new();
    animator.play(playback);
    animator
}

/// Checks each layer's clip, time and weight.
#[track_caller]
pub fn assert_layers(layers: impl IntoIterator<Item = Layer>, expected: &[(ClipId, f32, f32)]) {
    let actual: Vec<_> = layers.into_iter().map(|l| (l.clip(), l.time(), l.weight())).collect();
    let agree = |(a, b): (&(ClipId, f32, f32), &(ClipId, f32, f32))| {
        a.0 == b.0 && (a.1 - b.1).abs() < 1e-5 && (a.2 - b.2).abs() < 1e-5
    };
    let all_agree = actual.len() == expected.len() && actual.iter().zip(expected).all(agree);
    assert!(all_agree, "{actual:?} is not {expected:?}");
}

#[track_caller]
pub fn assert_near(actual: impl Into<Vec3>, expected: Vec3) {
    let actual = actual.into();
    assert!(actual.abs_diff_eq(expected, 1e-3), "{actual} is not {expected}");
}
