//! Characters on the joints of others.

use fastrand::Rng;
use throng::glam::{Quat, Vec3, vec3};
use throng::{Attachment, CharacterState, Frame, JointId, Layer, Rig, Rigs, Transform};

use crate::fixture::*;
use crate::random::{self, Shape};

fn positions(frame: &Frame) -> Vec<Vec3> {
    frame.characters().iter().map(CharacterState::position).collect()
}

/// A forest of attachments, in which neither the frame nor the list has parents first.
fn random_forest(rng: &mut Rng, rigs: &Rigs, count: usize) -> (Frame, Vec<Attachment>) {
    let (id, rig) = rigs.iter().next().unwrap();
    let mut frame = Frame::new();
    for number in 0..count {
        let state = CharacterState::new(number as u64, id)
            .with_position(random::vector(rng, 5.0))
            .with_rotation(random::rotation(rng, 6.0))
            .with_scale(
                vec3([1.0, -1.0][rng.usize(..2)], 1.0, 1.0) * random::between(rng, 0.5, 2.0),
            );
        let index = frame.push(state.with_layers(random::layers(rng, rig)));
        if rng.u8(..4) == 0 {
            *frame.extras_mut(index) = random::extras(rng, rig);
        }
    }
    let mut order: Vec<usize> = (0..count).collect();
    rng.shuffle(&mut order);
    let attach = |at: usize| {
        let joint = JointId::new(rng.usize(..rig.joints().len()));
        let offset = Transform {
            translation: random::vector(rng, 1.0),
            rotation: random::rotation(rng, 6.0),
            scale: Vec3::splat(random::between(rng, 0.8, 1.25)),
        };
        Attachment::new(order[at], order[rng.usize(..at)], joint).with_offset(offset)
    };
    let mut attachments: Vec<_> = (count / 10..count).map(attach).collect();
    rng.shuffle(&mut attachments);
    (frame, attachments)
}

#[test]
fn a_child_is_at_its_parents_socket_through_chains_in_any_order() {
    let rng = &mut Rng::with_seed(1);
    // The random rig stretches its joints, and a character cannot take the shear that follows.
    for (rig, shears) in [(Rig::mannequin(), false), (random::rig(rng, 12, Shape::Tree), true)] {
        let mut rigs = Rigs::new();
        rigs.add(rig);
        let (mut frame, attachments) = random_forest(rng, &rigs, 5000);
        frame.attach(&rigs, &attachments);
        for each in attachments {
            let expected =
                frame.socket(&rigs, each.parent, each.joint).unwrap() * each.offset.to_affine();
            let child = frame.characters()[each.child].transform().to_affine();
            assert_near(child.translation, expected.translation.into());
            assert!(shears || child.abs_diff_eq(expected, 1e-3), "{child} is not {expected}");
        }
    }
}

#[test]
fn a_cycle_or_a_missing_parent_affects_that_character_alone() {
    let (rigs, id) = rigs();
    let at = |x: u8| Vec3::X * f32::from(x);
    let mut frame =
        Frame::from_iter((0..12).map(|x| CharacterState::new(0, id).with_position(at(x))));
    frame.characters_mut()[9] = frame.characters()[9].with_layers([Layer::new(MISSING, 0.0)]);
    let pairs = [
        (3, 0),
        (0, 1),
        (1, 2),
        (2, 0),
        (4, 4),
        (5, 99),
        (6, 5),
        (99, 0),
        (8, 9),
        (11, 0),
        (11, 6),
    ];
    let mut attachments = pairs.map(|(child, parent)| Attachment::new(child, parent, ARM)).to_vec();
    attachments.push(Attachment::new(7, 6, JointId::new(3)));
    attachments
        .push(Attachment::new(10, 6, ARM).with_offset(Transform::from_translation(Vec3::NAN)));

    let mut expected = positions(&frame);
    (expected[3], expected[6], expected[11]) = (Vec3::Y, at(5) + Vec3::Y, at(5) + 2.0 * Vec3::Y);
    for _ in 0..2 {
        frame.attach(&rigs, &attachments);
        assert_eq!(positions(&frame), expected);
    }
}

#[test]
fn a_long_chain_jumps_with_its_top() {
    let ((rigs, id), count) = (rigs(), 100_000);
    let mut frame = Frame::new();
    frame.fill(count, |index| CharacterState::new(0, id).with_teleported(index == count - 2));
    let chain: Vec<_> = (1..count).map(|parent| Attachment::new(parent - 1, parent, ARM)).collect();
    frame.attach(&rigs, &chain);
    for (height, state) in frame.characters().iter().rev().enumerate() {
        assert_eq!((state.position(), state.rotation()), (Vec3::Y * height as f32, Quat::IDENTITY));
        assert_eq!(state.is_teleported(), height > 0);
    }
}

#[test]
fn a_child_vanishes_with_a_joint_that_is_scaled_away() {
    let (rigs, id) = rigs();
    for scale in [Vec3::ZERO, vec3(1.0, 0.0, 1.0)] {
        let mut frame = Frame::from_iter([CharacterState::new(0, id); 3]);
        frame.characters_mut()[0] = frame.characters()[0].with_scale(scale);
        let change = throng::JointChange::Transform(Transform { scale, ..Transform::IDENTITY });
        frame.extras_mut(1).overrides.push(throng::JointOverride::new(ARM, change));
        for parent in [0, 1] {
            let mut frame = frame.clone();
            frame.attach(&rigs, &[Attachment::new(2, parent, HAND)]);
            assert_eq!(frame.characters()[2].scale(), scale);
        }
    }
}

#[cfg(feature = "hecs")]
#[test]
fn an_entity_follows_in_the_same_frame_and_stays_when_its_parent_goes() {
    use throng::ecs::{self, AnimatedCharacter, AttachedTo, Facing, Position, Scale};

    let ((rigs, id), mut world, mut frame) = (rigs(), throng::hecs::World::new(), Frame::new());
    let placed =
        || (AnimatedCharacter::new(id), Position::default(), Facing::default(), Scale::default());
    let [banner, rider, stray] = [(); 3].map(|()| world.spawn(placed()));
    let raising = AnimatedCharacter::new(id).playing(throng::Playback::hold(RAISE));
    let horse = world.spawn((raising, Position(Vec3::Z), Scale(Vec3::splat(2.0))));
    let mirrored = world.spawn((CharacterState::new(7, id).with_position(Vec3::NEG_Z),));
    let [bare, post] =
        [world.spawn((AnimatedCharacter::new(id),)), world.spawn((Position(Vec3::ONE),))];
    for (child, parent) in [(banner, rider), (rider, horse), (bare, mirrored), (stray, post)] {
        world.insert_one(child, AttachedTo::new(parent, HAND)).unwrap();
    }

    for step in 0..2 {
        ecs::animate(&mut world, &rigs, 2.0, &mut frame);
        let expected = [
            (rider, vec3(0.0, 6.0, 1.0)),
            (banner, vec3(-2.0, 8.0, 1.0)),
            (bare, vec3(1.0, 1.0, -1.0)),
            (stray, Vec3::ZERO),
        ];
        for (entity, position) in expected {
            let index = frame.index_of(entity.to_bits().get()).unwrap();
            assert_near(frame.characters()[index].position(), position);
        }
        assert_near(
            ecs::socket(&world, &rigs, banner, ARM).unwrap().translation,
            vec3(-4.0, 8.0, 1.0),
        );
        if step == 0 {
            // The newcomer takes over the horse's id, but not its rider.
            world.despawn(horse).unwrap();
            assert_eq!(world.spawn(placed()).id(), horse.id());
        }
    }
}
