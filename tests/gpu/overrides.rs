//! Joint overrides and game-set morph weights, applied by the GPU.

use std::sync::Arc;

use fastrand::Rng;
use throng::glam::{Quat, Vec3, Vec4};
use throng::*;

use crate::random;
use crate::studio::*;

fn read(reader: &mut VertexReader, layers: &[Layer], extras: &Extras) -> Vec<Vec3> {
    let state = CharacterState::new(0, reader.rig()).with_layers(layers.iter().copied());
    reader.read(state, Some(extras)).unwrap().remove(0).positions
}

/// How far vertices stray from a pose's, as a fraction of its size.
fn straying(found: &[Vec3], rig: &Rig, pose: &Pose) -> f32 {
    let expected = pose.skin(&rig.meshes()[0]).positions;
    assert!(found.len() == expected.len() && found.iter().all(|position| position.is_finite()));
    let furthest = found.iter().zip(&expected).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
    furthest / Aabb::around(expected).size().length().max(1.0)
}

#[test]
fn random_overrides_and_chains_match_the_reference() {
    let (gpu, mut rng) = (Headless::with_validation().unwrap(), Rng::with_seed(21));
    for (joints, shape) in random::SKELETONS.into_iter().filter(|&(joints, _)| joints <= 100) {
        let rig = Arc::new(random::rig(&mut rng, joints, shape));
        let mut reader = VertexReader::new(gpu.device(), rig.clone(), Poses::Gpu).unwrap();
        for case in 0..60 {
            let (layers, mut extras) =
                (random::layers(&mut rng, &rig), random::extras(&mut rng, &rig));
            extras.palette.clear();
            extras.overrides.extend(random::extras(&mut rng, &rig).overrides);
            // A solver magnifies what baking costs, so that much is allowed on top.
            let [baked, exact] = [Pose::new, Pose::reference]
                .map(|pose| pose(&rig, &layers, Some(&extras)).unwrap());
            let found = read(&mut reader, &layers, &extras);
            let [from_baked, from_exact] = [baked, exact].map(|pose| straying(&found, &rig, &pose));
            assert!(
                from_baked < 1e-3 && from_exact < 1e-2,
                "{}, case {case}: off by {from_baked} and {from_exact}, with {extras:?}",
                rig.name()
            );
        }
    }
}

#[test]
fn degenerate_and_very_many_overrides_match_the_reference() {
    let mut builder = RigBuilder::new("arm");
    builder.options_mut().levels_of_detail = false;
    let mut parent = None;
    let [top, middle, end] = [(); 3].map(|()| {
        let offset = parent.map_or(Vec3::ZERO, |_| Vec3::Z);
        *parent.insert(builder.add_joint("", parent, Transform::from_translation(offset)))
    });
    builder.attach_mesh(square("hand"), end);
    let (gpu, rig) = (Headless::with_validation().unwrap(), Arc::new(builder.build().unwrap()));
    let mut reader = VertexReader::new(gpu.device(), rig.clone(), Poses::Gpu).unwrap();

    let mut cases = Vec::new();
    for target in [Vec3::ZERO, Vec3::Z * 2.0, Vec3::NEG_Z * 5.0, Vec3::Y * 9.0, Vec3::X, Vec3::MAX]
    {
        let changes = [Vec3::ZERO, Vec3::Z].into_iter().flat_map(|axis| {
            [
                JointChange::Aim { axis, target },
                JointChange::AimChain {
                    end: top,
                    axis,
                    target,
                    max_yaw: f32::INFINITY,
                    max_pitch: 1.0,
                },
                JointChange::TwoBoneIk { middle, end, target, pole: axis },
            ]
        });
        cases.extend(changes.map(|change| vec![JointOverride::new(top, change)]));
    }
    let nudge = JointOverride::new(middle, JointChange::Turn(Quat::from_rotation_x(0.02)));
    cases.extend([32, 33, 500].map(|count| vec![nudge; count]));
    for overrides in cases {
        let mut extras = Extras::default();
        extras.overrides = overrides;
        let pose = Pose::reference(&rig, &[], Some(&extras)).unwrap();
        let off = straying(&read(&mut reader, &[], &extras), &rig, &pose);
        assert!(off < 1e-3, "off by {off}, with {:?}", extras.overrides[0]);
    }
}

#[test]
fn an_override_uploads_a_few_words_and_costs_a_pose_only_where_it_shows() {
    let mut studio = Studio::new();
    let (one, head) = (studio.add(mannequin()), mannequin().joint("head").unwrap());
    let aim = JointOverride::new(head, JointChange::Aim { axis: Vec3::Z, target: Vec3::ONE * 9.0 });
    // Near, far, and behind the camera. Past the first chunk, with user data in each.
    let place =
        |i: usize| Vec3::NEG_Z * if i.is_multiple_of(100) { 4.0 } else { [2000.0, -50.0][i % 2] };
    let mut frame: Frame = (0..5000).map(|i| one.with_position(place(i))).collect();
    for index in 0..frame.len() {
        frame.extras_mut(index).overrides.push(aim);
        frame.extras_mut(index).user_data = Vec4::ONE;
    }
    let view = camera(Vec3::Y, Vec3::NEG_Z * 10.0, [256; 2]);
    studio.prepare(Poses::Gpu, &frame, &[view]).submit().unwrap();
    let counts = studio.counts();
    assert_eq!((counts.own_poses, counts.over_budget, counts.views[0].drawn), (50, 0, 2500));
    assert_eq!(studio.crowd.stats().upload_bytes / 5000, 60 + 4 + 12 + 32 + 16);
}

#[test]
fn an_override_that_carries_a_character_into_view_is_drawn() {
    let mut studio = Studio::new();
    let far_off = studio.add(plain_card()).with_position(Vec3::Y * 100.0);
    let back = JointChange::Transform(Transform::from_translation(Vec3::Y * -100.0));
    for ghost in [false, true] {
        // The one that shows is in the second chunk, after others' extensions and rows.
        let mut frame: Frame = std::iter::repeat_n(far_off.with_ghost(ghost), 5000).collect();
        (0..5000).for_each(|index| frame.extras_mut(index).hidden_meshes.push(MeshId::new(0)));
        frame.extras_mut(4999).clear();
        frame.extras_mut(4999).user_data = Vec4::ONE;
        frame.extras_mut(4999).overrides.push(JointOverride::new(JointId::new(0), back));
        assert_eq!(studio.shoot(Poses::Gpu, &frame, front()).covered(), 256);
    }
}
