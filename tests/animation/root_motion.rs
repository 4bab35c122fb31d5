//! Root motion as a delta.

use throng::glam::{Vec3, vec3};
use throng::{Animator, Layer, Playback, Pose, Rig};

use crate::fixture::*;

fn step(animator: &mut Animator, rig: &Rig, seconds: f64) -> Vec3 {
    animator.advance(rig, seconds);
    animator.root_motion(rig)
}

#[test]
fn the_pose_stays_on_the_spot_but_keeps_its_height() {
    let rig = rig();
    let root = |layer| Pose::new(&rig, &[layer], None).unwrap().palette()[ROOT.index()].translation;
    assert_near(root(Layer::new(WALK, 0.5)), Vec3::ZERO);
    assert_near(root(Layer::new(RAISE, 1.0)), Vec3::Y * 0.5);
    assert_near(step(&mut playing(RAISE), &rig, 1.0), Vec3::ZERO);
}

#[test]
fn it_is_right_across_loop_ends_both_ways() {
    let (rig, mut animator) = (rig(), playing(Playback::looping(WALK).at_time(0.75)));
    assert_near(animator.root_motion(&rig), Vec3::ZERO);
    // The last quarter covers 0.125 m, and the first 0.375 m.
    assert_near(step(&mut animator, &rig, 0.5), Vec3::Z * 0.5);
    assert_near(step(&mut animator, &rig, 3.25), Vec3::Z * 3.375);
    assert_near(step(&mut animator, &rig, -2.75), Vec3::Z * -2.875);
}

#[test]
fn a_clip_played_once_gives_all_of_its_travel_and_no_more() {
    let (rig, mut animator) = (rig(), playing(IDLE));
    animator.play(Playback::once(DODGE));
    assert_near((0..10).map(|_| step(&mut animator, &rig, 0.3)).sum::<Vec3>(), Vec3::X);
}

#[test]
fn plain_clips_share_it_by_weight_and_overlays_have_none() {
    let (rig, mut animator) = (rig(), playing(RUN));
    animator.add(Playback::looping(DODGE).with_weight(3.0));
    animator.add(Playback::looping(WALK).with_additive(true));
    assert_near(step(&mut animator, &rig, 1.0), vec3(0.75, 0.0, 1.0));
}

#[test]
fn a_fade_covers_the_mean_of_both_paths_at_any_rate() {
    let rig = rig();
    for steps in [1, 4, 64] {
        let mut animator = playing(RUN);
        animator.play(Playback::looping(DODGE).with_fade(1.0));
        let path = (0..steps).map(|_| step(&mut animator, &rig, 1.0 / f64::from(steps)));
        assert_near(path.sum::<Vec3>(), vec3(0.5, 0.0, 2.0));
    }
}
