//! Motion vectors. In the plane Z = 0, a metre is `1 / REACH` of a unit in clip space.

use std::f32::consts::FRAC_PI_2;

use throng::glam::{Quat, Vec3, Vec4, vec2, vec4};
use throng::{Frame, JointChange, JointId, JointOverride, Layer, Motion, Transform};

use crate::fixture::*;

/// For a point that has moved so many metres.
fn moved(x: f32, y: f32) -> Vec4 {
    vec4(x / REACH, y / REACH, 0.0, 1.0)
}

#[test]
fn characters_are_matched_by_id() {
    on_every_renderer(|host| {
        let rising = |id, x, time| host.character(id, x, 0.0).with_layers([Layer::new(RISE, time)]);
        let previous = Frame::from_iter([
            host.character(9, 3.0, 3.0),
            host.character(4, 0.0, 0.0),
            rising(2, -1.0, 0.25),
            host.character(1, -3.5, 0.25),
            host.character(5, 3.0, 0.0),
            host.character(6, 50.0, -2.0),
            host.character(7, f32::NAN, 0.0),
        ]);
        let present = Frame::from_iter([
            host.character(1, -3.0, 0.0),
            rising(2, -1.0, 0.75),
            host.character(3, 1.0, 0.0),
            host.character(4, 1.0, -2.0).with_teleported(true),
            host.character(5, 3.0, 0.0),
            host.character(6, 3.0, -2.0),
            host.character(7, -3.0, -2.0),
        ]);
        let motion = &host.gbuffer(&present, Some(&previous), camera(0.0))[3];
        assert_near(at(motion, -3.0, 0.0), moved(0.5, -0.25));
        assert_near(at(motion, -1.0, 1.5), moved(0.0, 1.0));
        // From far out of view.
        assert_near(at(motion, 3.0, -2.0), moved(-47.0, 0.0));
        // New, teleported, standing, and invalid a frame ago.
        for (x, y) in [(1.0, 0.0), (1.0, -2.0), (3.0, 0.0), (-3.0, -2.0)] {
            assert_near(at(motion, x, y), moved(0.0, 0.0));
        }
    });
}

#[test]
fn a_populations_members_move_without_a_second_frame() {
    on_every_renderer(|host| {
        if !host.is_crowd() {
            return;
        }
        let rise = Layer::new(RISE, 0.0);
        let walking = Motion::default().with_velocity(Vec3::X);
        host.people.spawn(host.character(1, -3.0, 0.0), walking);
        host.people.spawn(host.character(2, 0.0, -1.0).with_layers([rise]), Motion::playing());
        host.people.spawn(host.character(3, 2.0, -1.0).with_layers([rise; 3]), Motion::playing());
        host.people.advance(0.25);
        host.people.advance(0.5);
        let [hero, before] = [0.0, 1.0].map(|x| Frame::from_iter([host.character(4, x, -3.0)]));
        let motion = &host.gbuffer(&hero, Some(&before), camera(0.0))[3];
        assert_near(at(motion, -2.25, 0.0), moved(0.5, 0.0));
        assert_near(at(motion, 0.0, 0.5), moved(0.0, 1.0));
        assert_near(at(motion, 2.0, 0.5), moved(0.0, 1.0));
        assert_near(at(motion, 0.0, -3.0), moved(-1.0, 0.0));
    });
}

#[test]
fn each_point_of_a_turning_and_nearing_character_has_its_own_motion() {
    on_every_renderer(|host| {
        let now = host.character(1, 0.0, 0.0).with_scale(Vec3::splat(4.0));
        let before =
            now.with_rotation(Quat::from_rotation_z(FRAC_PI_2)).with_position(-Vec3::Z * REACH);
        let [now, before] = [now, before].map(|state| Frame::from_iter([state]));
        let motion = &host.gbuffer(&now, Some(&before), camera(0.0))[3];
        let half_pixel = REACH / SIZE as f32;
        for point in [vec2(1.5, 0.5), vec2(-1.0, 1.0), vec2(0.0, -1.5)].map(|at| at + half_pixel) {
            // Twice as far away, it looked half as large.
            let step = point - point.perp() / 2.0;
            assert_near(at(motion, point.x, point.y), moved(step.x, step.y));
        }
    });
}

#[test]
fn a_moving_camera_moves_everybody() {
    on_every_renderer(|host| {
        let previous = Frame::from_iter([host.character(1, -2.0, -1.0)]);
        let present = Frame::from_iter([host.character(1, -2.0, 0.0), host.character(2, 2.0, 0.0)]);
        let view = camera(0.0).with_previous(&camera(-0.5));
        let motion = &host.gbuffer(&present, Some(&previous), view)[3];
        assert_near(at(motion, -2.0, 0.0), moved(-0.5, 1.0));
        assert_near(at(motion, 2.0, 0.0), moved(-0.5, 0.0));

        let motion = &host.gbuffer(&present, None, view)[3];
        assert_near(at(motion, -2.0, 0.0), moved(-0.5, 0.0));
    });
}

#[test]
fn the_games_own_palettes_and_morphs_move() {
    on_every_renderer(|host| {
        let frame = |lift: f32, shift| {
            let mut frame = Frame::from_iter([host.character(1, 0.0, 0.0)]);
            let extras = frame.extras_mut(0);
            extras.palette.push(throng::glam::Affine3A::from_translation(Vec3::Y * lift));
            extras.morph_weights.extend(host.wide.then_some((SHIFT, shift)));
            frame
        };
        let (present, previous) = (frame(1.0, 0.0), frame(-1.0, 0.75));
        let motion = &host.gbuffer(&present, Some(&previous), camera(0.0))[3];
        assert_near(at(motion, 0.0, 1.0), moved(if host.wide { -0.75 } else { 0.0 }, 2.0));
    });
}

#[test]
fn overrides_move_in_every_chunk_of_both_frames() {
    on_every_renderer(|host| {
        let frame = |lift: f32, shift| {
            let mut frame: Frame = (0..5000).map(|id| host.character(id, 99.0, 0.0)).collect();
            for (index, x) in [(0, -2.0), (4999, 2.0)] {
                frame.characters_mut()[index] = host.character(index as u64, x, 0.0);
                let lifted =
                    JointChange::Transform(Transform::from_translation(Vec3::Y * lift * x));
                let extras = frame.extras_mut(index);
                extras.overrides.push(JointOverride::new(JointId::new(0), lifted));
                extras.morph_weights.extend(host.wide.then_some((SHIFT, shift)));
            }
            frame
        };
        let (present, previous) = (frame(0.5, 0.0), frame(-0.5, 0.75));
        let motion = &host.gbuffer(&present, Some(&previous), camera(0.0))[3];
        for x in [-2.0, 2.0] {
            assert_near(at(motion, x, x / 2.0), moved(if host.wide { -0.75 } else { 0.0 }, x));
        }
    });
}
