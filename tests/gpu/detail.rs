//! Levels of detail and shared poses: cheaper, and hard to tell apart.

use throng::glam::{Vec3, Vec4};
use throng::*;

use crate::random;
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
            let place = random::vector(&mut rng, 0.35 * distance).with_y(0.0);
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

#[test]
fn a_clip_held_at_either_end_shares_its_pose_exactly() {
    let mut studio = Studio::new();
    studio.look = Look::default();
    let (one, clip) = (studio.add(mannequin()), ClipId::new(2));
    let end = mannequin().clips()[clip.index()].duration();
    let mut frame = walkers(one, 9);
    for (state, time) in frame.characters_mut().iter_mut().zip([0.0, end, end + 5.0].repeat(3)) {
        *state = state.with_layers([Layer::new(clip, time)]);
    }
    let view = camera(Vec3::new(0.0, 2.0, 5.0), Vec3::Y, [256; 2]);
    let [(own, own_poses), (shared, poses)] = [0.0, 0.001].map(|error| {
        studio.crowd.set_options(options(|options| options.pose_error = error));
        (studio.shoot(Poses::Gpu, &frame, view), studio.counts().own_poses)
    });
    assert_eq!((own_poses, poses), (9, 0));
    assert!(own.covered() > 2000 && own.pixels == shared.pixels);
}

#[test]
fn a_shared_pose_is_within_a_pixel_however_little_room_there_is() {
    let mut rng = fastrand::Rng::with_seed(6);
    let mut shared = Vec::new();
    for budget in [1 << 20, 30_000, 10_000, 2000, 200] {
        let mut studio = Studio::with(options(|options| options.pose_budget = budget));
        let one = studio.add(plain_card());
        let sharers = (0..12).filter(|_| {
            let (time, scale) = (rng.f32() * 10.0, 0.25 + rng.f32() * 2.0);
            let state = one.with_layers(slid(time)).with_scale(Vec3::splat(scale));
            let frame = Frame::from_iter([state.with_position(Vec3::NEG_X * time * scale)]);
            let shot = studio.shoot(Poses::Gpu, &frame, front());
            let covered = (0..SIDE as usize).filter(|x| shot.pixels[32 * 64 + x].w > 0.0);
            let middle = covered.clone().sum::<usize>() as f32 / covered.count() as f32;
            // Half a pixel more for the raster.
            assert!((middle - 31.5).abs() <= 1.5, "{middle}, with {budget} bytes");
            studio.counts().own_poses == 0
        });
        shared.push(sharers.count());
    }
    assert!(shared[0] == 12 && shared[2] > 0 && shared[4] == 0, "{shared:?}");
}

#[test]
fn with_no_pose_budget_everybody_is_drawn_at_rest() {
    let mut studio = Studio::with(options(|options| options.pose_budget = 0));
    let one = studio.add(plain_card());
    let frame = Frame::from_iter([one.with_layers(slid(1.0)), one.with_position(Vec3::Y)]);
    let shot = studio.shoot(Poses::Gpu, &frame, front());
    assert_eq!((shot.at(0.0, 0.0).w, shot.covered(), studio.counts().over_budget), (1.0, 512, 1));
}

#[test]
fn past_the_budget_the_smallest_lose_their_palettes_and_nobody_vanishes() {
    let mut studio = Studio::with(options(|options| options.pose_budget = 1024));
    let one = studio.add(plain_card());
    let small = one.with_scale(Vec3::splat(0.125)).with_position(Vec3::NEG_X);
    let mut frame: Frame = std::iter::repeat_n(small, 60).chain([one]).collect();
    for index in 0..frame.len() {
        frame.extras_mut(index).palette.push(glam::Affine3A::from_translation(Vec3::X));
    }
    let shot = studio.shoot(Poses::Gpu, &frame, front());
    let counts = studio.counts();
    assert!(counts.views[0].drawn == 61 && (50..60).contains(&counts.over_budget), "{counts:?}");
    assert_eq!([-1.0, -0.875, 0.0, 1.0].map(|x| shot.at(x, 0.0).w), [1.0, 1.0, 0.0, 1.0]);
}

#[test]
fn palettes_out_of_sight_leave_room_for_a_near_characters_pose() {
    // Up to as many as would fill the budget, and more.
    for count in [8, 10, 11, 12, 13, 30] {
        let mut studio = Studio::with(options(|options| options.pose_budget = 1024));
        let one = studio.add(plain_card());
        let unseen = std::iter::repeat_n(one.with_position(Vec3::X * 1000.0), count);
        let mut frame: Frame = unseen.chain([one.with_layers(slid(1.0))]).collect();
        (0..count).for_each(|index| frame.extras_mut(index).palette.push(glam::Affine3A::IDENTITY));
        studio.shoot(Poses::Gpu, &frame, front());
        let counts = studio.counts();
        assert_eq!((counts.own_poses, counts.over_budget), (1, 0), "with {count}");
    }
}

/// The CPU picks the level of whatever blends, which is all of a ghost.
#[test]
fn the_cpu_and_the_gpu_pick_the_same_levels() {
    let mut studio = Studio::with(options(|options| options.cull = false));
    let (one, rig, mut rng) = (studio.add(mannequin()), mannequin(), fastrand::Rng::with_seed(7));
    let mut levels_seen = 0;
    for case in 0..12 {
        let mut frame = Frame::new();
        for index in 0..100 {
            let distance = 200.0_f32.powf(rng.f32());
            let state = one
                .with_layers(random::layers(&mut rng, &rig))
                .with_position(random::vector(&mut rng, distance))
                .with_rotation(random::rotation(&mut rng, 3.0))
                .with_scale(Vec3::ONE + random::vector(&mut rng, 0.5));
            frame.push(state);
            match index % 4 {
                0 => *frame.extras_mut(index) = random::extras(&mut rng, &rig),
                1 => frame.extras_mut(index).hidden_meshes.push(MeshId::new(0)),
                _ => {}
            }
        }
        let view = camera(random::vector(&mut rng, 5.0), Vec3::ZERO, [512; 2]);
        let [gpu, cpu] = [false, true].map(|ghost| {
            frame.characters_mut().iter_mut().for_each(|state| *state = state.with_ghost(ghost));
            studio.prepare(Poses::Gpu, &frame, &[view]).submit().unwrap();
            studio.counts().views[0]
        });
        assert_eq!(gpu.levels(), cpu.levels(), "case {case}");
        levels_seen = levels_seen.max(gpu.levels().len());
    }
    assert!(levels_seen > 4);
}
