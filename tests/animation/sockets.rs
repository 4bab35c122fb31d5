//! One joint in the world.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use throng::glam::{Affine3A, Quat, Vec3, vec3};
use throng::{CharacterState, Frame, JointChange, JointId, JointOverride, Layer, Pose, Rigs};

use crate::fixture::*;
use crate::random::{self, SKELETONS};

#[test]
fn a_socket_follows_the_clip_and_the_character() {
    let (rigs, id) = rigs();
    let state = CharacterState::new(7, id)
        .with_position(Vec3::X * 10.0)
        .with_rotation(Quat::from_rotation_y(FRAC_PI_2))
        .with_scale(vec3(-2.0, 3.0, 1.0))
        .with_layers([Layer::new(RAISE, 2.0 / 3.0)]);
    let frame = Frame::from_iter([CharacterState::new(1, id), state]);
    // The arm is at 30°. Mirrored, it reaches along −X, which the turn takes to +Z.
    let hand = frame.socket(&rigs, frame.index_of(7).unwrap(), HAND).unwrap();
    assert_near(hand.translation, vec3(10.0, 3.0 * (1.0 / 3.0 + 1.0 + 0.5), 3.0_f32.sqrt()));
}

#[test]
fn a_socket_follows_overrides_and_whole_palettes() {
    let (rigs, id) = rigs();
    let mut frame = Frame::from_iter([CharacterState::new(0, id)]);
    let aim = JointChange::Aim { axis: Vec3::X, target: vec3(0.0, 4.0, 4.0) };
    frame.extras_mut(0).overrides.push(JointOverride::new(ARM, aim));
    assert_near(frame.socket(&rigs, 0, HAND).unwrap().translation, vec3(0.0, 1.6, 0.8));

    frame.extras_mut(0).palette = vec![Affine3A::from_rotation_z(FRAC_PI_2); 3];
    assert_near(frame.socket(&rigs, 0, HAND).unwrap().translation, vec3(-1.0, 1.0, 0.0));
}

#[test]
fn there_is_no_socket_on_what_does_not_exist() {
    let (rigs, id) = rigs();
    let state = CharacterState::new(0, id);
    let frame = Frame::from_iter([state, state.with_layers([Layer::new(MISSING, 0.0)])]);
    assert_eq!(frame.socket(&rigs, 0, JointId::new(3)), None);
    assert_eq!(frame.socket(&rigs, 1, HAND), None);
    assert_eq!(frame.socket(&rigs, 2, HAND), None);
    assert_eq!(frame.socket(&Rigs::new(), 0, HAND), None);
}

#[test]
fn sockets_agree_with_whole_poses() {
    for (seed, (joints, shape)) in (200..).zip(&SKELETONS[..8]) {
        let (rng, mut rigs) = (&mut Rng::with_seed(seed), Rigs::new());
        let id = rigs.add(random::rig(rng, *joints, *shape));
        for _ in 0..20 {
            let (layers, joint) = (random::layers(rng, &rigs[id]), rng.usize(..*joints));
            let mut frame =
                Frame::from_iter([CharacterState::new(0, id).with_layers(layers.clone())]);
            *frame.extras_mut(0) = random::extras(rng, &rigs[id]);
            let expected = Pose::new(&rigs[id], &layers, frame.extras(0)).unwrap().palette()[joint];
            let socket = frame.socket(&rigs, 0, JointId::new(joint)).unwrap();
            assert!((socket * rigs[id].joints()[joint].inverse_bind).abs_diff_eq(expected, 1e-4));
        }
    }
}
