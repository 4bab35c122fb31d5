//! Rays and dragged boxes.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use throng::glam::camera::rh::proj::directx;
use throng::glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};
use throng::{
    CharacterState, Frame, JointChange, JointOverride, Layer, MeshId, Ray, Rig, Rigs, View,
};

use crate::fixture::*;

/// From Z = 10, towards −Z.
fn ray_at(x: f32, y: f32) -> Ray {
    Ray::new(vec3(x, y, 10.0), Vec3::NEG_Z * 3.0)
}

/// From Z = 10, towards −Z. In the plane Z = 0, a metre is 10 pixels and the origin is at (200, 100).
fn views() -> [View; 5] {
    let camera = Mat4::from_translation(Vec3::Z * -10.0);
    let projections = [
        directx::perspective(FRAC_PI_2, 2.0, 1.0, 50.0),
        directx::orthographic(-20.0, 20.0, -10.0, 10.0, 1.0, 50.0),
        directx::orthographic(-20.0, 20.0, -10.0, 10.0, 50.0, 1.0),
        directx::perspective_infinite(FRAC_PI_2, 2.0, 1.0),
        directx::perspective_infinite_reverse(FRAC_PI_2, 2.0, 1.0),
    ];
    projections.map(|projection| View::new(camera, projection, [400, 200]))
}

fn pixel(x: f32, y: f32) -> Vec2 {
    vec2(200.0 + 10.0 * x, 100.0 - 10.0 * y)
}

#[test]
fn a_ray_meets_the_nearest_triangle_ahead_of_it() {
    let (rigs, id) = rigs();
    let at = |number, z| CharacterState::new(number, id).with_position(Vec3::Z * z);
    let frame =
        Frame::from_iter([at(1, -3.0), at(2, 4.0), at(3, 0.0), at(4, 11.0), at(5, f32::NAN)]);
    let hit = frame.pick(&rigs, ray_at(0.0, 0.5)).unwrap();
    assert_eq!((hit.id, hit.index, hit.distance, hit.point), (2, 1, 6.0, vec3(0.0, 0.5, 4.0)));
    assert_eq!(frame.pick(&rigs, ray_at(0.0, 0.5).with_length(5.9)), None);
    // Within the bounds, between the body and the shield.
    assert_eq!(frame.pick(&rigs, ray_at(0.6, 0.9)), None);
    for broken in [Ray::new(Vec3::Y * 0.5, Vec3::ZERO), Ray::new(Vec3::NAN, Vec3::Z)] {
        assert_eq!(frame.pick(&rigs, broken), None);
    }
}

#[test]
fn the_nearer_surface_wins_over_the_nearer_box() {
    let (rigs, id) = rigs();
    // Turned, its shield comes forward to Z = 0.88, but the ray meets its body at Z = 0.
    let turned = CharacterState::new(1, id).with_rotation(Quat::from_rotation_y(-FRAC_PI_4));
    let frame = Frame::from_iter([turned, CharacterState::new(2, id).with_position(Vec3::Z * 0.2)]);
    assert_eq!(frame.pick(&rigs, ray_at(0.0, 0.5)).unwrap().id, 2);
}

#[test]
fn a_ray_sees_the_pose_the_mirroring_and_the_overrides() {
    let (rigs, id) = rigs();
    let is_hit = |frame: &Frame, x, y| frame.pick(&rigs, ray_at(x, y)).is_some();
    let state = CharacterState::new(0, id);
    let raised = Frame::from_iter([state.with_layers([Layer::new(RAISE, 2.0)])]);
    assert!(is_hit(&raised, 0.0, 3.0) && !is_hit(&raised, 1.0, 1.0));
    let mirrored = Frame::from_iter([state.with_scale(vec3(-2.0, 1.0, 1.0))]);
    assert!(is_hit(&mirrored, -2.0, 1.0) && !is_hit(&mirrored, 2.0, 1.0));

    let mut turned = Frame::from_iter([state]);
    let change = JointChange::Turn(Quat::from_rotation_z(2.0 * FRAC_PI_2));
    turned.extras_mut(0).overrides.push(JointOverride::new(ARM, change));
    assert!(is_hit(&turned, -1.0, 1.0) && !is_hit(&turned, 1.0, 1.0));
}

#[test]
fn hidden_meshes_and_other_views_characters_are_not_picked() {
    let (rigs, id) = rigs();
    let at = |number| CharacterState::new(number, id).with_position(Vec3::Z * number as f32);
    let mut frame =
        Frame::from_iter([at(0), at(1).with_views(2), at(2), at(3).with_views(0), at(4)]);
    frame.extras_mut(2).hidden_meshes = rigs[id].meshes_named("shield").unwrap();
    frame.extras_mut(4).hidden_meshes = vec![MeshId::new(0), MeshId::new(1)];

    let view = views()[1];
    let under = |view: View, x, y| frame.pick(&rigs, view.ray(pixel(x, y))).unwrap().id;
    assert_eq!(
        [under(view, 0.0, 0.5), under(view, 1.0, 1.0), under(view.with_mask(1), 1.0, 1.0)],
        [2, 1, 0]
    );
    assert_eq!(frame.pick_box(&rigs, &view, pixel(0.9, 0.9), pixel(1.1, 1.1)), [0, 1]);
    assert_eq!(
        frame.pick_box(&rigs, &view.with_mask(1), pixel(-9.0, -9.0), pixel(9.0, 9.0)),
        [0, 2]
    );
}

#[test]
fn a_pixels_ray_is_right_in_every_projection() {
    let (rigs, id) = rigs();
    let at = |number, position| CharacterState::new(number, id).with_position(position);
    let frame = Frame::from_iter([
        at(1, vec3(7.0, 3.0, 0.0)),
        at(2, vec3(0.0, -0.5, 9.5)),
        at(3, vec3(0.0, -0.5, -90.0)),
    ]);
    for (number, view) in views().iter().enumerate() {
        assert_near(
            frame.pick(&rigs, view.ray(pixel(7.25, 3.5))).unwrap().point,
            vec3(7.25, 3.5, 0.0),
        );
        // One stands before the near plane, and one past a far plane that only some views have.
        let ahead = frame.pick(&rigs, view.ray(pixel(0.0, 0.0))).map(|hit| hit.id);
        assert_eq!(ahead, (number >= 3).then_some(3));
    }
}

#[test]
fn a_box_catches_whoever_it_touches() {
    let (rigs, id) = rigs();
    let at = |number| CharacterState::new(number, id).with_position(Vec3::X * 3.0 * number as f32);
    let behind_the_camera = at(9).with_position(vec3(3.0, 0.0, 12.0));
    let frame = Frame::from_iter((0..8).map(at).chain([behind_the_camera]));
    for view in views() {
        let caught = |[x, y]: [f32; 2], [u, v]: [f32; 2]| {
            frame.pick_box(&rigs, &view, pixel(x, y), pixel(u, v))
        };
        assert_eq!(caught([1.2, -1.0], [5.6, 2.0]), [0, 1, 2]);
        assert_eq!(caught([5.4, -1.0], [1.3, 2.0]), [1]);
        // Wholly within one triangle; then beside the body and under the shield.
        assert_eq!(caught([3.2, 0.1], [3.3, 0.2]), [1]);
        assert!(caught([3.6, 0.0], [4.2, 0.7]).is_empty());
        // The last is off screen.
        assert_eq!(caught([17.0, -1.0], [40.0, 2.0]), [6]);
        assert!(caught([f32::NAN, 0.0], [9.0, 2.0]).is_empty());
    }
}

#[test]
fn the_mannequin_is_hit_in_the_chest_and_missed_between_the_legs() {
    let mut rigs = Rigs::new();
    let frame = Frame::from_iter([CharacterState::new(0, rigs.add(Rig::mannequin()))]);
    assert!((0.05..0.2).contains(&frame.pick(&rigs, ray_at(0.0, 1.3)).unwrap().point.z));
    assert_eq!(frame.pick(&rigs, ray_at(0.0, 0.3)), None);
}
