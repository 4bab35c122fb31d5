//! Levels of detail and shared poses: cheaper, and hard to tell apart.

use throng::glam::{Vec3, Vec4};
use throng::*;

use crate::studio::*;

#[test]
fn a_far_crowd_keeps_its_area_and_colour() {
    let mut studio = Studio::new();
    studio.look = Look::default();
    let rig = studio.add(mannequin());
    // Spread out, off the pixel grid and over thousands of pixels, so that each is a fair sample.
    let mut rng = fastrand::Rng::with_seed(5);
    for (distance, count) in [(40.0, 200), (120.0, 400), (300.0, 2400)] {
        let mut frame = walkers(rig, count);
        for state in frame.characters_mut() {
            let place = crate::random::vector(&mut rng, 0.35 * distance).with_y(0.0);
            *state = state
                .with_position(place)
                .with_rotation(glam::Quat::from_rotation_y(rng.f32() * 6.3));
        }
        let view = camera(Vec3::new(0.0, 0.55, 0.83) * distance, Vec3::ZERO, [640; 2]);
        let [(full, full_triangles), (cheap, triangles)] = [0.0, 1.0].map(|error| {
            studio.crowd.set_options(options(|options| {
                (options.level_error, options.pose_error) = (error, error)
            }));
            let sum: Vec4 = studio.shoot(Poses::Gpu, &frame, view).pixels.iter().sum();
            (sum, studio.counts().views[0].triangles)
        });
        assert!(triangles * 5 < full_triangles, "{triangles} triangles at {distance} m");
        assert!(
            (cheap.w / full.w - 1.0).abs() < 0.1,
            "area {} for {} at {distance} m",
            cheap.w,
            full.w
        );
        assert!(
            (cheap / cheap.w).abs_diff_eq(full / full.w, 0.03),
            "{cheap} for {full} at {distance} m"
        );
    }
}

#[test]
fn only_near_characters_get_a_pose_of_their_own() {
    let mut studio = Studio::new();
    let one = studio.add(mannequin()).with_layers([Layer::new(ClipId::new(2), 0.31)]);
    let frame = [3.0, 4.0, 400.0, 500.0, -50.0]
        .map(|z| one.with_position(Vec3::NEG_Z * z))
        .into_iter()
        .collect();
    studio.shoot(Poses::Gpu, &frame, camera(Vec3::Y, Vec3::NEG_Z * 10.0, [512; 2]));
    let counts = studio.counts();
    assert_eq!((counts.own_poses, counts.over_budget, counts.views[0].drawn), (2, 0, 4));
}

#[test]
fn past_the_budget_the_smallest_share_a_pose_and_nobody_vanishes() {
    // A card's pose is 48 bytes, so there is room for 20 or so, and for only a few shared ones.
    let mut studio = Studio::with(options(|options| options.pose_budget = 1024));
    let one = studio.add(plain_card()).with_layers(slid(1.0));
    let small = (0..60).map(|i| {
        one.with_scale(Vec3::splat(0.125)).with_position(Vec3::new(
            -1.0,
            (i % 15) as f32 / 4.0 - 1.75,
            0.0,
        ))
    });
    let frame = small.chain([one]).collect();
    let shot = studio.shoot(Poses::Gpu, &frame, front());
    let counts = studio.counts();
    assert_eq!((counts.own_poses + counts.over_budget, counts.views[0].drawn), (61, 61));
    assert!(counts.own_poses * 48 <= 1024 && counts.over_budget > 30, "{counts:?}");
    assert_eq!(
        [0.55, 1.45].map(|x| shot.at(x, 0.0).w),
        [1.0; 2],
        "the largest, though last, is exact"
    );
    assert!(shot.covered() >= 256 + 15 * 4);
}
