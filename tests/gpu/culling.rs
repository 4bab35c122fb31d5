//! Culling never changes the picture.

use fastrand::Rng;
use throng::glam::{Quat, Vec3};
use throng::*;

use crate::random;
use crate::studio::*;

#[test]
fn pictures_with_and_without_culling_are_identical() {
    let (mut studio, mut rng) = (Studio::new(), Rng::with_seed(11));
    studio.look = Look::default();
    let cast = [
        studio.add(mannequin()),
        studio.add(random::rig(&mut rng, 12, random::Shape::Chain)),
        studio.add(plain_card()),
    ];
    let mut frame = Frame::new();
    for index in 0..150 {
        let one = cast[index % 3];
        let rig = &studio.rigs[one.rig()];
        let layers = if rng.bool() {
            vec![random::layer(&mut rng, rig)]
        } else {
            random::layers(&mut rng, rig)
        };
        let scale = Vec3::new(
            if rng.bool() { 1.0 } else { -2.0 },
            1.0,
            random::between(&mut rng, 0.5, 2.0),
        );
        let state = one.with_layers(layers).with_scale(scale).with_ghost(index % 20 == 0);
        frame.push(
            state
                .with_position(random::vector(&mut rng, 12.0))
                .with_rotation(random::rotation(&mut rng, 3.0)),
        );
        if index % 7 == 0 {
            *frame.extras_mut(index) = random::extras(&mut rng, rig);
        }
    }
    let (opaque, blended) = (
        studio.pipeline(PipelineDesc::opaque(hdr())),
        studio.pipeline(PipelineDesc::blended(hdr())),
    );
    let (mut covered, mut culled) = (0, 0);
    for case in 0..24 {
        let view = camera(random::vector(&mut rng, 16.0), random::vector(&mut rng, 8.0), [96, 64]);
        let [without, with] = [false, true].map(|cull| {
            studio.crowd.set_options(options(|options| options.cull = cull));
            let mut target = studio.target(&view, hdr());
            studio.submit(Poses::Gpu, &frame, &[view], &mut target, &[(0, &opaque), (0, &blended)]);
            assert!(cull || studio.counts().views[0].culled == 0);
            Shot::of(&target)
        });
        assert_eq!(with.differing(&without, 0.0), 0, "camera {case}");
        covered += with.covered();
        culled += studio.counts().views[0].culled;
    }
    assert!(covered > 24 * 100 && culled > 24 * 20, "{covered} pixels, {culled} culled");
}

#[test]
fn a_character_that_its_clip_carries_into_view_is_drawn() {
    let mut studio = Studio::new();
    let one = studio.add(plain_card()).with_position(Vec3::X * -10.0);
    let [end, earlier] = [10.0, 9.0].map(|time| slid(time)[0]);
    for layers in [&[end][..], &[end, earlier]] {
        let shot = studio.shoot(
            Poses::Gpu,
            &Frame::from_iter([one.with_layers(layers.iter().copied())]),
            front(),
        );
        assert_eq!(shot.covered(), 256);
    }
}

#[test]
fn a_blend_that_leaves_both_clips_boxes_is_drawn() {
    let mut studio = Studio::new();
    // An arm 20 m long, held to one side or the other. Half way it points straight up.
    let rig = card(|builder, _, mesh| {
        mesh.positions.iter_mut().for_each(|position| position.y += 20.0);
        for angle in [1.4, -1.4] {
            let held = Keys::linear([(0.0, Quat::from_rotation_z(angle))]);
            builder.add_clip(Clip::new("held", [Track::rotation(JointId::new(0), held)]));
        }
    });
    let one = studio.add(rig).with_position(Vec3::Y * -20.0);
    let [left, right] = [1, 2].map(|clip| Layer::new(ClipId::new(clip), 0.0));
    let shot = studio.shoot(
        Poses::Gpu,
        &Frame::from_iter([one.with_layers([left]), one.with_layers([left, right])]),
        front(),
    );
    assert_eq!((shot.covered(), studio.counts().views[0].culled), (256, 1));
}

#[test]
fn each_view_sees_its_own_and_a_shared_character_is_posed_once() {
    let mut studio = Studio::with(options(|options| options.pose_error = 0.0));
    let one = studio.add(plain_card());
    let masks = [0b01, 0b10, 0b11, 0b100];
    let frame: Frame = (0..4)
        .map(|i| one.with_views(masks[i]).with_position(Vec3::X * (i as f32 - 1.5)))
        .collect();
    let (views, opaque) = (
        [front().with_mask(0b01), front().with_mask(0b10)],
        studio.pipeline(PipelineDesc::opaque(hdr())),
    );
    for poses in BOTH {
        for (view, expected) in [[1.0, 0.0, 1.0, 0.0], [0.0, 1.0, 1.0, 0.0]].into_iter().enumerate()
        {
            let mut target = studio.target(&front(), hdr());
            studio.submit(poses, &frame, &views, &mut target, &[(view, &opaque)]);
            assert_eq!([-1.5, -0.5, 0.5, 1.5].map(|x| Shot::of(&target).at(x, 0.0).w), expected);
        }
    }
    let counts = studio.counts();
    assert_eq!(
        (counts.own_poses, Vec::from_iter(counts.views.iter().map(|v| (v.drawn, v.culled)))),
        (3, vec![(2, 2); 2])
    );
}
