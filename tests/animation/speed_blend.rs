//! Idle, walk and run, mixed by ground speed.

use throng::glam::Vec3;
use throng::{Animator, SpeedBlend};

use crate::fixture::*;

fn moving_at(speed: f32, seconds: f64) -> Animator {
    let mut animator = playing(&locomotion());
    animator.set_ground_speed(speed);
    animator.advance(&rig(), seconds);
    animator
}

#[test]
fn at_a_clips_own_speed_it_plays_alone_at_its_own_rate() {
    let rig = rig();
    for (speed, clip) in [(0.0, IDLE), (1.0, WALK), (4.0, RUN)] {
        assert_layers(moving_at(speed, 0.125).layers(&rig), &[(clip, 0.125, 1.0)]);
    }
}

#[test]
fn walk_and_run_share_a_phase() {
    // Half of each makes a stride of 1.5 m, and 0.75 m is half of that.
    assert_layers(moving_at(2.5, 0.3).layers(&rig()), &[(WALK, 0.5, 0.5), (RUN, 0.25, 0.5)]);
}

#[test]
fn standing_keeps_its_own_time_beside_short_steps() {
    assert_layers(moving_at(0.25, 1.5).layers(&rig()), &[(IDLE, 1.5, 0.75), (WALK, 0.5, 0.25)]);
}

#[test]
fn past_the_fastest_clip_and_backwards_only_the_pace_changes() {
    assert_layers(moving_at(8.0, 0.125).layers(&rig()), &[(RUN, 0.25, 1.0)]);
    assert_layers(moving_at(-1.0, 0.125).layers(&rig()), &[(WALK, 0.875, 1.0)]);
}

#[test]
fn feet_cover_the_ground_that_the_character_does() {
    // Twelve seconds are a whole number of strides at each of these.
    for speed in [0.25, 1.0, 2.5, 4.0, 7.0, -2.5] {
        assert_near(moving_at(speed, 12.0).root_motion(&rig()), Vec3::Z * speed * 12.0);
    }
}

#[test]
fn unusable_clips_are_passed_over() {
    let rig = rig();
    let blend =
        SpeedBlend::new([(IDLE, f32::NAN), (WALK, 1.0), (MISSING, 2.5), (RUN, 4.0), (DODGE, 4.0)]);
    let mut animator = playing(&blend);
    animator.set_ground_speed(2.5);
    animator.advance(&rig, 0.3);
    assert_layers(animator.layers(&rig), &[(WALK, 0.5, 0.5), (RUN, 0.25, 0.5)]);

    let mut empty = playing(&SpeedBlend::new([]));
    empty.advance(&rig, 1.0);
    assert_layers(empty.layers(&rig), &[]);
}
