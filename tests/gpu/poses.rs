//! What the vertex shader makes, against the scalar reference.

use fastrand::Rng;
use throng::glam::{Quat, Vec3};
use throng::*;

use crate::random;
use crate::studio::*;

fn read(rig: &Rig, poses: Poses, state: impl Fn(CharacterState) -> CharacterState) -> PosedMesh {
    let gpu = Headless::with_validation().unwrap();
    let mut reader = VertexReader::new(gpu.device(), rig.clone(), poses).unwrap();
    reader.read(state(CharacterState::new(0, reader.rig())), None).unwrap().remove(0)
}

#[test]
fn random_rigs_and_layers_match_the_reference() {
    let (gpu, mut rng) = (Headless::with_validation().unwrap(), Rng::with_seed(3));
    for (joints, shape) in random::SKELETONS {
        let rig = std::sync::Arc::new(random::rig(&mut rng, joints, shape));
        let mut readers =
            BOTH.map(|poses| VertexReader::new(gpu.device(), rig.clone(), poses).unwrap());
        for case in 0..16 {
            let layers = random::layers(&mut rng, &rig);
            let extras = (case % 4 == 3).then(|| random::extras(&mut rng, &rig));
            let place = Transform {
                translation: random::vector(&mut rng, 5.0),
                rotation: random::rotation(&mut rng, 3.0),
                scale: Vec3::new(if rng.bool() { 1.5 } else { -0.5 }, 1.0, 0.8),
            };
            let exact =
                Pose::reference(&rig, &layers, extras.as_ref()).unwrap().skin(&rig.meshes()[0]);
            let expected = Vec::from_iter(
                exact.positions.iter().map(|&p| place.to_affine().transform_point3(p)),
            );
            // Baking may cost each joint 0.0002 radians, and those add up down a chain like a random walk.
            let depth = if shape == random::Shape::Chain { joints as f32 } else { 10.0 };
            let tolerance = Aabb::around(expected.iter().copied()).size().length().max(1.0)
                * 3e-4
                * (1.0 + depth.sqrt());
            for (reader, poses) in readers.iter_mut().zip(BOTH) {
                let state =
                    CharacterState::new(0, reader.rig()).with_layers(layers.iter().copied());
                let state = state
                    .with_position(place.translation)
                    .with_rotation(place.rotation)
                    .with_scale(place.scale);
                let found = reader.read(state, extras.as_ref()).unwrap().remove(0).positions;
                assert_eq!(found.len(), expected.len());
                let close = found.iter().zip(&expected).all(|(a, b)| a.distance(*b) <= tolerance);
                assert!(close, "{poses:?}, {}, case {case}: {layers:?}", rig.name());
            }
        }
    }
}

#[test]
fn the_picture_matches_the_mesh_skinned_by_the_reference() {
    let rig = mannequin();
    let layers =
        [Layer::new(ClipId::new(1), 0.3), Layer::new(ClipId::new(2), 0.5).with_weight(0.5)];
    let pose = Pose::reference(&rig, &layers, None).unwrap();
    let mut statue = RigBuilder::new("statue");
    rig.materials().iter().for_each(|material| _ = statue.add_material(material.clone()));
    for mut mesh in rig.meshes().iter().cloned() {
        PosedMesh { positions: mesh.positions, normals: mesh.normals, .. } = pose.skin(&mesh);
        mesh.influences.clear();
        statue.add_mesh(mesh);
    }
    let mut studio = Studio::with(options(|options| options.level_error = 0.0));
    studio.look = Look::default();
    let (moving, still) =
        (studio.add(rig).with_layers(layers), studio.add(statue.build().unwrap()));
    let view = camera(Vec3::new(1.2, 1.3, 1.6), Vec3::Y * 0.9, [256; 2]);
    let expected = studio.shoot(Poses::Cpu, &Frame::from_iter([still]), view);
    assert!(expected.covered() > 4000);
    for poses in BOTH {
        let differing =
            studio.shoot(poses, &Frame::from_iter([moving]), view).differing(&expected, 0.02);
        assert!(differing < 20, "{poses:?}: {differing} pixels differ");
    }
}

#[test]
fn half_each_of_two_turns_goes_the_short_way() {
    let rig = card(|builder, _, _| {
        for degrees in [135.0_f32, -135.0] {
            let turn = Keys::linear([(0.0, Quat::from_rotation_y(degrees.to_radians()))]);
            builder.add_clip(Clip::new("turn", [Track::rotation(JointId::new(0), turn)]));
        }
    });
    for poses in BOTH {
        let mesh = read(&rig, poses, |s| {
            s.with_layers([1, 2].map(|c| Layer::new(ClipId::new(c), 0.0).with_weight(0.5)))
        });
        assert!(
            mesh.positions[1].abs_diff_eq(Vec3::new(-0.5, -0.5, 0.0), 1e-4),
            "{poses:?}: {mesh:?}"
        );
    }
}

/// A square whose vertices follow `influences`, among joints that stand at the origin.
fn skinned_square(
    joints: usize,
    influences: &[(usize, f32)],
    last_joint: Track,
    normal: Vec3,
) -> Rig {
    let mut builder = RigBuilder::new("square");
    (0..joints).for_each(|_| _ = builder.add_joint("", None, Transform::IDENTITY));
    let mut mesh = square("square");
    mesh.influences =
        vec![Influences::new(influences.iter().map(|&(j, weight)| (JointId::new(j), weight))); 4];
    mesh.normals = vec![normal; 4];
    builder.add_mesh(mesh);
    builder.add_clip(Clip::new("held", [last_joint]));
    builder.build().unwrap()
}

fn lifted(joint: usize) -> Track {
    Track::translation(JointId::new(joint), Keys::linear([(0.0, Vec3::Y)]))
}

#[test]
fn short_weights_do_not_drag_a_far_character_towards_the_origin() {
    let rig = skinned_square(2, &[(0, 0.49), (1, 0.49)], lifted(1), Vec3::Z);
    for poses in BOTH {
        let mesh =
            read(&rig, poses, |state| state.with_layers(slid(0.0)).with_position(Vec3::X * 3000.0));
        assert!(
            mesh.positions[0].abs_diff_eq(Vec3::new(2999.5, 0.0, 0.0), 3e-4),
            "{poses:?}: {mesh:?}"
        );
    }
}

#[test]
fn joint_299_moves_its_vertex() {
    let rig = skinned_square(300, &[(299, 1.0)], lifted(299), Vec3::Z);
    for poses in BOTH {
        assert_eq!(
            read(&rig, poses, |state| state.with_layers(slid(0.0))).positions[0],
            Vec3::new(-0.5, 0.5, 0.0)
        );
    }
}

#[test]
fn normals_follow_uneven_and_mirrored_scale() {
    let stretch = Track::scale(JointId::new(0), Keys::linear([(0.0, Vec3::new(2.0, 1.0, 1.0))]));
    let rig = skinned_square(1, &[(0, 1.0)], stretch, Vec3::new(1.0, 1.0, 0.0));
    for (poses, x) in BOTH.into_iter().flat_map(|poses| [(poses, 1.0), (poses, -1.0)]) {
        let mesh = read(&rig, poses, |state| {
            state.with_layers(slid(0.0)).with_scale(Vec3::new(x, 1.0, 1.0))
        });
        assert!(
            mesh.normals[0].abs_diff_eq(Vec3::new(0.447 * x, 0.894, 0.0), 1e-3),
            "{poses:?}: {mesh:?}"
        );
    }
}
