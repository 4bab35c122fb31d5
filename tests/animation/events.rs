//! Clip events.

use fastrand::Rng;
use throng::{Animator, Playback, Rig};

use crate::fixture::*;

fn step<'a>(animator: &mut Animator, rig: &'a Rig, seconds: f64) -> Vec<&'a str> {
    animator.advance(rig, seconds);
    animator.events(rig).map(|event| event.name).collect()
}

#[test]
fn one_large_step_reports_every_passing_in_order() {
    let (rig, mut animator) = (rig(), playing(Playback::looping(WALK).at_time(10.25)));
    assert_eq!(step(&mut animator, &rig, 2.5), ["right", "left", "right", "left", "right"]);
    assert_eq!(step(&mut animator, &rig, -1.5), ["right", "left", "right"]);
    assert_eq!(step(&mut animator, &rig, -0.5), ["left"]);
}

#[test]
fn a_step_that_stops_on_an_event_leaves_it_to_the_next() {
    let (rig, mut animator) = (rig(), playing(WALK));
    for expected in ["left", "right", "left"] {
        assert!(step(&mut animator, &rig, 0.0).is_empty());
        assert_eq!(step(&mut animator, &rig, 0.5), [expected]);
    }
}

#[test]
fn however_time_is_cut_up_the_same_events_come() {
    let rig = rig();
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let direction = if rng.bool() { 1.0 } else { -1.0 };
        let mut animator = playing(Playback::looping(WALK).with_speed(direction));
        let (mut heard, mut eighths) = (Vec::new(), 0);
        while eighths < 400 {
            // Whole eighths of a second land exactly on events and on the clip's ends.
            let longest = if rng.bool() { 4 } else { 40 };
            let length = rng.u32(..=longest).min(400 - eighths);
            heard.extend(step(&mut animator, &rig, f64::from(length) / 8.0));
            eighths += length;
        }
        assert_eq!(heard, ["left", "right"].repeat(50), "seed {seed}");
    }
}

#[test]
fn an_event_at_the_very_end_comes_once() {
    let rig = rig();
    for playback in
        [Playback::hold(RAISE), Playback::once(RAISE), Playback::once(RAISE).with_mask(UPPER_BODY)]
    {
        let mut animator = playing(DODGE);
        animator.play(playback);
        assert_eq!(step(&mut animator, &rig, 100.0), ["up"]);
        assert!(step(&mut animator, &rig, 100.0).is_empty());
    }
    let mut animator = playing(RAISE);
    assert_eq!(step(&mut animator, &rig, 2.0), ["up"]);
    assert!(step(&mut animator, &rig, 1.0).is_empty());
}

#[test]
fn a_jump_passes_nothing() {
    let (rig, mut animator) = (rig(), playing(WALK));
    animator.advance(&rig, 0.25);
    animator.set_time(5.75);
    assert_eq!(animator.events(&rig).count(), 0);
    assert!(step(&mut animator, &rig, 0.125).is_empty());
}

#[test]
fn a_fade_or_a_blend_does_not_double_the_footsteps() {
    let (rig, mut animator) = (rig(), playing(WALK));
    animator.play(Playback::looping(RUN).with_fade(1.0));
    assert_eq!(step(&mut animator, &rig, 0.375), ["left", "right"]);
    assert!(animator.events(&rig).all(|event| event.clip == RUN && event.weight == 0.375));

    // At 3 m/s a stride is 5/3 m, so 0.9 of it takes half a second.
    let mut animator = playing(&locomotion());
    animator.set_ground_speed(3.0);
    assert_eq!(step(&mut animator, &rig, 0.5), ["left", "right"]);
    assert!(animator.events(&rig).all(|event| event.clip == RUN));
}
