//! Looping, ending, fading and layering.

use fastrand::Rng;
use throng::glam::{Vec3, vec3};
use throng::{Animator, ClipId, MAX_LAYERS, MaskId, Playback, Pose, Rig};

use crate::fixture::*;

#[test]
fn a_loop_wraps_both_ways() {
    let (rig, mut animator) = (rig(), playing(RAISE));
    animator.advance(&rig, 7.25);
    assert_layers(animator.layers(&rig), &[(RAISE, 1.25, 1.0)]);
    assert!(animator.layers(&rig).all(|layer| layer.is_looping() && !layer.is_backwards()));

    animator.set_speed(-3.0);
    animator.advance(&rig, 0.5);
    assert_layers(animator.layers(&rig), &[(RAISE, 1.75, 1.0)]);
    assert!(animator.layers(&rig).all(|layer| layer.is_backwards()));
}

#[test]
fn a_start_time_outside_the_clip_wraps_before_any_step() {
    let rig = rig();
    assert_layers(
        playing(Playback::looping(RAISE).at_time(1e9 + 0.5)).layers(&rig),
        &[(RAISE, 0.5, 1.0)],
    );
    assert_layers(
        playing(Playback::looping(RAISE).at_time(-0.5)).layers(&rig),
        &[(RAISE, 1.5, 1.0)],
    );
    assert_layers(playing(Playback::hold(RAISE).at_time(9.0)).layers(&rig), &[(RAISE, 2.0, 1.0)]);
}

#[test]
fn time_is_exact_after_three_days() {
    let rig = Rig::mannequin();
    let run = rig.clip("run").unwrap();
    let mut animator = playing(run);
    let steps = 3 * 24 * 3600 * 60;
    (0..steps).for_each(|_| animator.advance(&rig, 1.0 / 60.0));
    let expected = (3.0 * 24.0 * 3600.0) % f64::from(rig.clips()[run.index()].duration());
    assert!((animator.time() - expected).abs() < 1e-8, "{} is not {expected}", animator.time());
}

#[test]
fn a_held_clip_stays_at_the_end_that_it_plays_towards() {
    let rig = rig();
    for (speed, halfway, end) in [(1.0, 0.5, 2.0), (-1.0, 1.5, 0.0)] {
        let mut animator = playing(Playback::hold(RAISE).with_speed(speed));
        animator.advance(&rig, 0.5);
        assert_layers(animator.layers(&rig), &[(RAISE, halfway, 1.0)]);
        assert!(animator.is_playing(RAISE));
        for _ in 0..2 {
            animator.advance(&rig, 5.0);
            assert_layers(animator.layers(&rig), &[(RAISE, end, 1.0)]);
            assert!(!animator.is_playing(RAISE));
        }
    }
}

#[test]
fn a_clip_played_once_gives_way_to_what_it_interrupted() {
    let (rig, mut animator) = (rig(), playing(IDLE));
    animator.play(Playback::once(RAISE));
    animator.play(Playback::once(DODGE).with_fade(0.5));
    animator.advance(&rig, 1.0);
    assert_layers(animator.layers(&rig), &[(DODGE, 1.0, 1.0)]);
    animator.advance(&rig, 0.125);
    assert_layers(animator.layers(&rig), &[(DODGE, 1.0, 0.75), (IDLE, 1.125, 0.25)]);
    animator.advance(&rig, 0.375);
    assert_layers(animator.layers(&rig), &[(IDLE, 1.5, 1.0)]);

    let mut alone = playing(Playback::once(DODGE));
    (0..3).for_each(|_| alone.advance(&rig, 1.0));
    assert_layers(alone.layers(&rig), &[(DODGE, 1.0, 1.0)]);
}

#[test]
fn an_interrupted_fade_goes_on_from_where_it_was() {
    let (rig, mut animator) = (rig(), playing(IDLE));
    animator.play(Playback::looping(WALK).with_fade(1.0));
    animator.advance(&rig, 0.25);
    animator.play(Playback::looping(RAISE).with_fade(0.5));
    assert_layers(animator.layers(&rig), &[(WALK, 0.25, 0.25), (IDLE, 0.25, 0.75)]);
    animator.advance(&rig, 0.25);
    assert_layers(
        animator.layers(&rig),
        &[(RAISE, 0.25, 0.5), (WALK, 0.5, 0.125), (IDLE, 0.5, 0.375)],
    );

    // Turning back picks up the clip that was leaving, at its own time.
    animator.play(Playback::looping(IDLE).with_fade(0.5));
    animator.advance(&rig, 0.25);
    assert_layers(
        animator.layers(&rig),
        &[(IDLE, 0.75, 0.6875), (RAISE, 0.5, 0.25), (WALK, 0.75, 0.0625)],
    );
    animator.advance(&rig, 0.25);
    assert_layers(animator.layers(&rig), &[(IDLE, 1.0, 1.0)]);
}

#[test]
fn asking_for_a_loop_every_frame_neither_restarts_it_nor_slows_its_fade() {
    let (rig, mut animator) = (rig(), playing(WALK));
    for step in 1..=12 {
        animator.play(Playback::looping(IDLE).with_fade(1.0));
        animator.advance(&rig, 0.25);
        let time = step as f32 * 0.25;
        assert_layers(animator.layers(&rig).take(1), &[(IDLE, time, time.min(1.0))]);
    }
}

#[test]
fn fades_piled_past_four_layers_never_jump() {
    let (rig, mut animator) = (rig(), playing(IDLE));
    let shares = |animator: &Animator| {
        let total: f32 = animator.layers(&rig).map(|layer| layer.weight()).sum();
        let mut shares = [0.0; 5];
        animator.layers(&rig).for_each(|l| shares[l.clip().index()] += l.weight() / total);
        shares
    };
    let (mut before, mut most_layers) = (shares(&animator), 0);
    for step in 0..3000 {
        if step % 250 == 0 {
            animator.play(Playback::looping(ClipId::new((step / 250 + 1) % 5)).with_fade(1.0));
        }
        animator.advance(&rig, 0.001);
        let now = shares(&animator);
        assert!(now.iter().zip(before).all(|(a, b)| (a - b).abs() < 0.01), "{before:?} to {now:?}");
        (before, most_layers) = (now, most_layers.max(animator.layers(&rig).count()));
    }
    assert_eq!(most_layers, MAX_LAYERS);
}

#[test]
fn added_clips_keep_their_own_weights_times_and_rates() {
    let rig = rig();
    let mut animator = playing(Playback::looping(WALK).at_time(0.5).with_weight(0.5));
    animator.add(Playback::looping(RAISE).at_time(1.0).with_weight(0.5).with_speed(2.0));
    animator.advance(&rig, 0.75);
    assert_layers(animator.layers(&rig), &[(WALK, 0.25, 0.5), (RAISE, 0.5, 0.5)]);
    animator.set_weight(RAISE, 0.125);
    assert_layers(animator.layers(&rig), &[(WALK, 0.25, 0.5), (RAISE, 0.5, 0.125)]);
    animator.play(IDLE);
    assert_layers(animator.layers(&rig), &[(IDLE, 0.0, 1.0)]);
}

fn hand(rig: &Rig, animator: &Animator) -> Vec3 {
    let pose = Pose::new(rig, &Vec::from_iter(animator.layers(rig)), None).unwrap();
    pose.palette()[HAND.index()].transform_point3(vec3(1.0, 1.0, 0.0))
}

#[test]
fn a_masked_clip_moves_only_its_joints_and_outlasts_a_change_of_base() {
    let (rig, mut animator) = (rig(), playing(WALK));
    animator.add(Playback::once(RAISE).with_mask(UPPER_BODY).with_fade(0.5));
    animator.play(IDLE);
    animator.advance(&rig, 2.0);
    // The arm points up, and the root has not risen.
    assert_near(hand(&rig, &animator), vec3(0.0, 2.0, 0.0));
    animator.advance(&rig, 0.25);
    assert_layers(animator.layers(&rig), &[(IDLE, 2.25, 1.0), (RAISE, 2.0, 0.5)]);
    animator.advance(&rig, 0.25);
    assert_layers(animator.layers(&rig), &[(IDLE, 2.5, 1.0)]);
}

#[test]
fn an_additive_clip_adds_to_the_base_until_it_is_stopped() {
    let (rig, mut animator) = (rig(), playing(Playback::hold(RAISE)));
    animator.add(Playback::hold(RAISE).with_additive(true));
    animator.advance(&rig, 2.0);
    // Two quarter turns, and two metres of lift.
    assert_near(hand(&rig, &animator), vec3(-1.0, 3.0, 0.0));

    let mut animator = playing(IDLE);
    animator.add(Playback::looping(WALK).with_additive(true));
    animator.stop(WALK, 1.0);
    animator.advance(&rig, 0.25);
    assert_layers(animator.layers(&rig), &[(IDLE, 0.25, 1.0), (WALK, 0.25, 0.75)]);
    assert!(!animator.is_playing(WALK));
}

#[test]
fn what_the_rig_lacks_is_left_out() {
    let (rig, mut animator) = (rig(), playing(MISSING));
    animator.advance(&rig, 0.25);
    assert_layers(animator.layers(&rig), &[]);

    animator.play(WALK);
    animator.add(Playback::looping(RAISE).with_mask(MaskId::new(9)));
    animator.play(Playback::once(MISSING));
    (0..2).for_each(|_| animator.advance(&rig, 0.25));
    assert_layers(animator.layers(&rig), &[(WALK, 0.5, 1.0)]);
}

#[test]
fn any_requests_give_layers_that_can_be_posed_and_a_clone_replays_them() {
    let (rig, blend) = (rig(), locomotion());
    let number = |rng: &mut Rng| match rng.u8(..12) {
        0 => rng.choice([f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -0.0]).unwrap(),
        1 => 0.0,
        _ => rng.f32() * 2.0 - 0.4,
    };
    let act = |rng: &mut Rng, animator: &mut Animator| {
        let clip = ClipId::new(rng.usize(..6));
        let kinds =
            [Playback::looping(clip), Playback::once(clip), Playback::hold(clip), (&blend).into()];
        let playback = rng.choice(kinds).unwrap().with_fade(number(rng));
        match rng.u8(..12) {
            0 => animator.play(playback),
            1 => animator.play(playback.at_time(number(rng).into()).with_speed(number(rng))),
            2 => animator.add(playback.with_weight(number(rng)).with_additive(rng.bool())),
            3 => animator.add(playback.with_mask(MaskId::new(rng.usize(..2)))),
            4 => animator.stop(clip, number(rng)),
            5 => animator.set_speed(number(rng)),
            6 => animator.set_ground_speed(number(rng) * 4.0),
            7 => animator.set_time(number(rng).into()),
            _ => animator.advance(&rig, number(rng)),
        }
        Vec::from_iter(animator.layers(&rig))
    };
    for seed in 0..200 {
        let (mut rng, mut animator) = (Rng::with_seed(seed), Animator::new());
        for _ in 0..100 {
            let (mut snapshot, mut same_rng) = (animator.clone(), rng.clone());
            let layers = act(&mut rng, &mut animator);
            assert_eq!(act(&mut same_rng, &mut snapshot), layers);
            assert!(Pose::new(&rig, &layers, None).is_ok(), "{layers:?}");
            assert!(
                layers
                    .iter()
                    .all(|l| (0.0..=rig.clips()[l.clip().index()].duration()).contains(&l.time()))
            );
            assert!(animator.root_motion(&rig).is_finite(), "{animator:?}");
            assert!(animator.events(&rig).take(100).all(|event| event.weight.is_finite()));
        }
    }
}
