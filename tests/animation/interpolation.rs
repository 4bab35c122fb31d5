//! The instant between two frames.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use fastrand::Rng;
use throng::glam::{Affine3A, Quat, Vec3, Vec4, vec3};
use throng::{
    CharacterState, Extras, Frame, JointChange, JointOverride, Layer, MeshId, Playback, Pose, Rigs,
};

use crate::fixture::*;
use crate::random::{self, Shape};

fn between(rigs: &Rigs, from: &Frame, to: &Frame, t: f32) -> Frame {
    let mut frame = Frame::new();
    frame.interpolate(rigs, from, to, t);
    frame
}

fn layers_between(from: &[Layer], to: &[Layer], t: f32) -> Vec<Layer> {
    let (rigs, id) = rigs();
    let [from, to] = [from, to]
        .map(|layers| Frame::from_iter([CharacterState::new(0, id).with_layers(layers.to_vec())]));
    between(&rigs, &from, &to, t).characters()[0].layers().to_vec()
}

#[test]
fn transforms_and_tints_move_evenly_and_the_rest_is_as_it_will_be() {
    let (rigs, id) = rigs();
    let start = CharacterState::new(0, id).with_rotation(Quat::from_rotation_y(3.0));
    let end = (start.with_position(Vec3::X * 8.0).with_rotation(Quat::from_rotation_y(-2.0)))
        .with_scale(vec3(-1.0, 5.0, 1.0))
        .with_tint(Vec4::ZERO)
        .with_views(2)
        .with_ghost(true);
    let (from, to) = (Frame::from_iter([start]), Frame::from_iter([end]));
    let state = between(&rigs, &from, &to, 0.25).characters()[0];
    assert_eq!((state.position(), state.scale()), (Vec3::X * 2.0, vec3(-1.0, 2.0, 1.0)));
    assert_eq!((state.tint(), state.views(), state.is_ghost()), (Vec4::splat(0.75), 2, true));
    // The short way from 3 to −2 radians is upwards, through π.
    let yaw = 3.0 + (std::f32::consts::TAU - 5.0) / 4.0;
    assert_near(state.rotation() * Vec3::Z, vec3(yaw.sin(), 0.0, yaw.cos()));

    for (t, expected) in [(-1.0, &from), (0.0, &from), (1.0, &to), (f32::NAN, &to)] {
        assert_eq!(&between(&rigs, &from, &to, t), expected);
    }
}

#[test]
fn time_runs_across_a_loop_end_both_ways() {
    let at = |time| Layer::new(WALK, time).with_looping(true);
    assert_layers(layers_between(&[at(0.9)], &[at(0.3)], 0.125), &[(WALK, 0.95, 1.0)]);
    assert_layers(layers_between(&[at(0.9)], &[at(0.3)], 0.5), &[(WALK, 0.1, 1.0)]);
    let back = |time| at(time).with_backwards(true);
    assert_layers(layers_between(&[back(0.1)], &[back(0.7)], 0.125), &[(WALK, 0.05, 1.0)]);
    assert_layers(layers_between(&[back(0.1)], &[back(0.7)], 0.5), &[(WALK, 0.9, 1.0)]);
    assert_layers(layers_between(&[at(0.7)], &[back(0.5)], 0.5), &[(WALK, 0.6, 1.0)]);
    assert_layers(layers_between(&[back(0.7)], &[back(0.7)], 0.5), &[(WALK, 0.7, 1.0)]);
}

#[test]
fn a_cut_or_a_restart_fades_instead_of_rewinding() {
    let from = [Layer::new(RAISE, 1.5).with_weight(8.0)];
    for clip in [RAISE, WALK] {
        assert_layers(
            layers_between(&from, &[Layer::new(clip, 0.25)], 0.25),
            &[(clip, 0.25, 0.25), (RAISE, 1.5, 0.75)],
        );
    }
}

#[test]
fn a_clip_fading_into_itself_keeps_its_two_times_apart() {
    let at = |time, weight| Layer::new(RAISE, time).with_looping(true).with_weight(weight);
    let layers = layers_between(&[at(1.0, 1.0)], &[at(0.1, 0.2), at(1.1, 0.8)], 0.5);
    assert_layers(layers, &[(RAISE, 0.1, 0.1), (RAISE, 1.05, 0.9)]);
}

#[test]
fn half_way_through_a_step_is_where_half_a_step_leads() {
    let (rig, mut animator) = (rig(), playing(Playback::looping(WALK).at_time(0.7)));
    animator.play(Playback::looping(RUN).with_fade(2.0).with_speed(-1.0));
    animator.add(Playback::looping(RAISE).with_mask(UPPER_BODY).with_fade(3.0));
    animator.advance(&rig, 0.013);
    for _ in 0..12 {
        let [from, middle, to] = [0.0, 0.07, 0.07].map(|seconds| {
            animator.advance(&rig, seconds);
            Vec::from_iter(animator.layers(&rig))
        });
        let expected = Vec::from_iter(middle.iter().map(|l| (l.clip(), l.time(), l.weight())));
        assert_layers(layers_between(&from, &to, 0.5), &expected);
    }
}

#[test]
fn characters_are_matched_by_id_through_shuffles_spawns_and_despawns() {
    let ((rigs, id), mut rng, mut frame) = (rigs(), Rng::with_seed(1), Frame::new());
    let at =
        |number: u64, y| CharacterState::new(number, id).with_position(vec3(number as f32, y, 0.0));
    let from = Frame::from_iter((0..10_000).map(|number| at(number, 0.0)));
    for (untouched, shuffled) in [(0, true), (6000, true), (10_000, true), (0, false), (900, false)]
    {
        let mut numbers = Vec::from_iter((0..10_500).filter(|&n| n < untouched || rng.u8(..9) > 0));
        if shuffled {
            rng.shuffle(&mut numbers[untouched as usize..]);
        } else {
            numbers[untouched as usize..].rotate_left(700);
        }
        frame.interpolate(&rigs, &from, &numbers.iter().map(|&n| at(n, 4.0)).collect(), 0.25);
        assert!(
            frame == numbers.iter().map(|&n| at(n, if n < 10_000 { 1.0 } else { 4.0 })).collect()
        );
    }
}

#[test]
fn nothing_is_drawn_out_across_a_teleport_a_new_rig_or_an_invalid_state() {
    let (mut rigs, id) = rigs();
    let other = rigs.add(rig());
    let start = CharacterState::new(0, id).with_layers([Layer::new(WALK, 0.0)]);
    let end = start.with_position(Vec3::X).with_layers([Layer::new(WALK, 0.5)]);
    let unplayable = [Layer::new(MISSING, 0.0).with_looping(true)];
    for (start, end) in [
        (start, end.with_teleported(true)),
        (start, end.with_rig(other)),
        (start.with_position(Vec3::NAN), end),
        (start.with_layers(unplayable), end.with_layers(unplayable)),
    ] {
        let (from, mut to) = (Frame::from_iter([start]), Frame::from_iter([end]));
        to.extras_mut(0).morph_weights.push((SMILE, 1.0));
        assert_eq!(between(&rigs, &from, &to, 0.5), to);
    }
}

/// The extras of an idling character between two frames, and where its hand is then.
fn extras_between(from: impl Fn(&mut Extras), to: impl Fn(&mut Extras), t: f32) -> (Extras, Vec3) {
    let (rigs, id) = rigs();
    let mut start =
        Frame::from_iter([CharacterState::new(0, id).with_layers([Layer::new(IDLE, 0.0)])]);
    let mut end = start.clone();
    from(start.extras_mut(0));
    to(end.extras_mut(0));
    let frame = between(&rigs, &start, &end, t);
    (frame.extras(0).unwrap().clone(), frame.socket(&rigs, 0, HAND).unwrap().translation.into())
}

#[test]
fn a_morph_weight_set_at_one_end_moves_from_or_to_the_clips() {
    let smile = |extras: &mut Extras| extras.morph_weights.push((SMILE, 1.0));
    assert_eq!(extras_between(|_| (), smile, 0.25).0.morph_weights, [(SMILE, 0.625)]);
    assert_eq!(extras_between(smile, |_| (), 0.25).0.morph_weights, [(SMILE, 0.875)]);
    let hide = |extras: &mut Extras| extras.hidden_meshes.push(MeshId::new(1));
    assert_eq!(extras_between(|_| (), hide, 0.25).0.hidden_meshes, [MeshId::new(1)]);
}

#[test]
fn overrides_and_palettes_swing_a_limb_without_shrinking_it() {
    let diagonal = vec3(FRAC_1_SQRT_2, 1.0 + FRAC_1_SQRT_2, 0.0);
    let turn = |angle| {
        let change = JointChange::Turn(Quat::from_rotation_z(angle));
        move |extras: &mut Extras| extras.overrides.push(JointOverride::new(ARM, change))
    };
    assert_near(extras_between(turn(0.0), turn(FRAC_PI_2), 0.5).1, diagonal);
    assert_near(extras_between(|_| (), turn(FRAC_PI_2), 0.5).1, diagonal);
    assert_near(extras_between(turn(FRAC_PI_2), |_| (), 0.5).1, diagonal);

    let shoulder = Affine3A::from_translation(Vec3::Y);
    let raised = shoulder * Affine3A::from_rotation_z(FRAC_PI_2) * shoulder.inverse();
    let ragdoll = |extras: &mut Extras| extras.palette = vec![Affine3A::IDENTITY, raised, raised];
    let arm = extras_between(|_| (), ragdoll, 0.5).0.palette[ARM.index()];
    assert_near(arm.transform_point3(vec3(1.0, 1.0, 0.0)), diagonal);
}

#[test]
fn any_pose_leaves_its_start_and_reaches_its_end_smoothly() {
    let (rng, mut rigs) = (&mut Rng::with_seed(3), Rigs::new());
    let id = rigs.add(random::rig(rng, 6, Shape::Tree));
    let rig = &rigs[id];
    let pose =
        |frame: &Frame| Pose::new(rig, frame.characters()[0].layers(), frame.extras(0)).unwrap();
    for case in 0..500 {
        let [from, to] = [(); 2].map(|()| {
            // A plain layer of some weight, and no steps for a sliver of time to cross.
            let smooth = |layer: &Layer| [1, 2, 4].contains(&layer.clip().index());
            let base = Layer::new(rig.clip("linear").unwrap(), rng.f32());
            let layers =
                [base].into_iter().chain(random::layers(rng, rig).into_iter().filter(smooth));
            let mut frame = Frame::from_iter([CharacterState::new(0, id).with_layers(layers)]);
            *frame.extras_mut(0) = random::extras(rng, rig);
            frame
        });
        for (t, end) in [(1e-5, &from), (1.0 - 1e-5, &to)] {
            let (near, end) = (pose(&between(&rigs, &from, &to, t)), pose(end));
            let agree =
                near.palette().iter().zip(end.palette()).all(|(a, b)| a.abs_diff_eq(*b, 5e-3));
            assert!(agree, "case {case} at {t}: {from:?} to {to:?}");
        }
    }
}
