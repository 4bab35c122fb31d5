//! `FrameStats`, against figures worked out here.

use std::time::Instant;

use throng::glam::{Affine3A, Quat, Vec3};
use throng::*;

use crate::studio::*;

fn uploads(stats: &FrameStats) -> Vec<(&'static str, u64)> {
    assert_eq!(stats.upload_bytes, stats.uploads.iter().map(|(_, bytes)| bytes).sum::<u64>());
    stats.uploads.iter().filter(|&(_, bytes)| bytes > 0).collect()
}

#[test]
fn each_buffer_reports_its_own_bytes() {
    let mut studio = Studio::new();
    let one = studio.add(mannequin());
    let palette = 48 * mannequin().joints().len() as u64;
    let mut frame = walkers(one, 10);
    frame.push(one.with_ghost(true));
    let head = mannequin().joint("head").unwrap();
    let nod = JointOverride::new(head, JointChange::Turn(Quat::from_rotation_x(0.5)));
    frame.extras_mut(3).overrides.push(nod);
    frame.extras_mut(4).palette = vec![Affine3A::IDENTITY; mannequin().joints().len()];
    frame.extras_mut(5).user_data.x = 1.0;
    // User data is a row; a crowd adds two of bounds to a pose.
    let cpu = vec![("palettes", 11 * palette + 16), ("instances", 11 * 64)];
    let gpu = vec![
        ("palettes", palette + 3 * 16),
        ("states", 11 * 60),
        // Two words find the chunk. Each extension has its modes, then the override or the pose's row.
        ("extensions", 8 + (4 + 12 + 24) + 8 + 4),
        ("blended_lists", 3 * 4),
    ];
    for (poses, expected) in BOTH.into_iter().zip([cpu, gpu]) {
        studio.prepare(poses, &frame, &[front()]).submit().unwrap();
        assert_eq!(uploads(&studio.stats(poses)), expected);
    }
}

#[test]
fn characters_and_triangles_are_counted_as_drawn_or_culled() {
    let mut studio = Studio::new();
    let one = studio.add(plain_card());
    let (aside, broken) = (one.with_position(Vec3::X * 99.0), one.with_position(Vec3::NAN));
    let frame = Frame::from_iter([one, one, aside, one.with_views(2), one.with_views(0), broken]);
    // Only a crowd culls by place.
    for (poses, drawn) in BOTH.into_iter().zip([3, 2]) {
        studio.shoot(poses, &frame, front().with_mask(1));
        let stats = studio.stats(poses);
        assert_eq!((stats.drawn, stats.culled, stats.invalid_characters), (drawn, 5 - drawn, 1));
        assert_eq!((stats.triangles, stats.draw_calls), (2 * drawn as u64, 1));
    }
}

#[test]
fn only_a_larger_frame_grows_buffers() {
    let mut studio = Studio::new();
    let one = studio.add(mannequin());
    for poses in BOTH {
        let grew = [50, 50, 20, 500, 500].map(|count| {
            studio.prepare(poses, &walkers(one, count), &[front()]).submit().unwrap();
            studio.stats(poses).buffer_growths > 0
        });
        assert_eq!(grew, [true, false, false, true, false], "{poses:?}");
    }
}

#[test]
fn the_times_are_of_one_frame_and_do_not_overlap() {
    let mut studio = Studio::new();
    let frame = walkers(studio.add(mannequin()), 200);
    for poses in [BOTH; 20].into_iter().flatten() {
        let start = Instant::now();
        let commands = studio.prepare(poses, &frame, &[front()]);
        let whole = start.elapsed();
        studio.gpu.submit(commands).unwrap();
        let FrameStats { pose_time, pack_time, map_time, record_time, .. } = studio.stats(poses);
        assert!(pose_time + pack_time + map_time + record_time <= whole);
        assert!(!pack_time.is_zero() && !map_time.is_zero() && !record_time.is_zero());
        assert!(poses == Poses::Gpu || !pose_time.is_zero());
    }
}

#[test]
fn upload_only_sends_the_same_bytes_and_leaves_nothing_to_draw() {
    let mut studio = Studio::new();
    let frame = walkers(studio.add(mannequin()), 9);
    let before = studio.shoot(Poses::Gpu, &frame, front());
    let commands = studio.gpu.begin().unwrap();
    studio.crowd.upload_only(&commands, &studio.rigs, &frame, &[front()]).unwrap();
    assert_eq!(uploads(&studio.crowd.stats()), [("states", 9 * 60)]);
    let opaque = studio.pipeline(PipelineDesc::opaque(hdr()));
    let mut target = studio.target(&front(), hdr());
    let drawn = target.pass(&commands, |pass| studio.crowd.draw(pass, &commands, 0, &opaque));
    assert!(matches!(drawn, Err(RenderError::OutOfOrder { first: "prepare", .. })));
    commands.submit().unwrap();
    assert!(studio.shoot(Poses::Gpu, &frame, front()).pixels == before.pixels);
}
