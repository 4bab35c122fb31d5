//! The hecs components and systems.

use std::f32::consts::FRAC_PI_2;

use throng::ecs::{
    self, AnimatedCharacter, CharacterId, Facing, Position, Scale, Tint, Velocity, Visibility,
};
use throng::glam::{Vec3, Vec4, vec3};
use throng::hecs::World;
use throng::{CharacterState, Extras, Frame, Layer, Playback};

use crate::fixture::*;

#[test]
fn every_component_reaches_the_frame() {
    let ((rigs, id), mut world, mut frame) = (rigs(), World::new(), Frame::new());
    let bare = world.spawn((AnimatedCharacter::new(id),));
    world.spawn((Position(Vec3::ONE),));
    let mut character = AnimatedCharacter::new(id).playing(WALK).at_time(0.5).with_speed(3.0);
    (character.highlighted, character.ghost, character.teleported) = (true, true, true);
    let mut extras = Extras::default();
    extras.user_data = Vec4::W;
    let placing = (Position(Vec3::X), Facing::towards(Vec3::X), Scale(vec3(1.0, 2.0, 3.0)));
    let full = world.spawn((
        character,
        CharacterId(7),
        Tint(Vec4::Y),
        Visibility(4),
        Velocity(Vec3::Z),
        extras.clone(),
    ));
    world.insert(full, placing).unwrap();

    ecs::animate(&mut world, &rigs, 0.25_f32, &mut frame);
    let expected = CharacterState::new(7, id)
        .with_position(Vec3::X)
        .with_rotation(Facing::yaw(FRAC_PI_2).0)
        .with_scale(vec3(1.0, 2.0, 3.0))
        .with_tint(Vec4::Y)
        .with_views(4)
        .with_highlighted(true)
        .with_ghost(true)
        .with_layers([Layer::new(WALK, 0.25).with_looping(true)]);
    let at_rest = CharacterState::new(bare.to_bits().get(), id);
    assert_eq!(frame.characters(), [at_rest, expected.with_teleported(true)]);
    assert_eq!([frame.extras(0), frame.extras(1)], [None, Some(&extras)]);
    // Scaled, then turned, then moved.
    assert_near(expected.transform().to_affine().transform_point3(Vec3::ONE), vec3(4.0, 2.0, -1.0));

    world.despawn(bare).unwrap();
    ecs::animate(&mut world, &rigs, 0.0, &mut frame);
    assert_eq!((frame.characters(), frame.extras(0)), (&[expected][..], Some(&extras)));
}

#[test]
fn a_large_world_gives_one_frame_on_any_number_of_threads() {
    let (rigs, id) = rigs();
    let frames = [1, 3].map(|threads| {
        let (mut world, mut frame) = (World::new(), Frame::new());
        for number in 0..40_000 {
            let mut character =
                AnimatedCharacter::new(id).playing(RAISE).at_time(f64::from(number) / 8.0);
            if number % 7 == 0 {
                character.animator.add(Playback::looping(WALK).with_mask(UPPER_BODY));
            }
            let motion = (Position(Vec3::ZERO), Velocity(Vec3::X * number as f32));
            let entity = world.spawn((character, CharacterId(number as u64), motion.0, motion.1));
            if number % 5 == 0 {
                world.insert_one(entity, Visibility::HIDDEN).unwrap();
            }
        }
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            ecs::integrate(&mut world, 0.5);
            ecs::animate(&mut world, &rigs, 0.5, &mut frame);
        });
        frame
    });
    assert!(frames[0] == frames[1] && frames[0].len() == 40_000);
    for state in frames[1].characters() {
        assert_eq!(state.position().x, state.id() as f32 / 2.0);
        assert_eq!(state.layers()[0].time(), ((state.id() + 4) % 16) as f32 / 8.0);
        assert_eq!(state.layers().len(), 1 + usize::from(state.id() % 7 == 0));
        assert_eq!(state.views() == 0, state.id() % 5 == 0);
    }
}

#[test]
fn velocity_along_the_ground_drives_a_speed_blend() {
    let ((rigs, id), mut world, mut frame) = (rigs(), World::new(), Frame::new());
    let character = AnimatedCharacter::new(id).playing(&locomotion());
    // 5 m/s, for a character twice the size.
    world.spawn((character, Velocity(vec3(3.0, -9.0, 4.0)), Scale(Vec3::splat(2.0))));
    ecs::animate(&mut world, &rigs, 0.3, &mut frame);
    assert_layers(frame.characters()[0].layers().to_vec(), &[(WALK, 0.5, 0.5), (RUN, 0.25, 0.5)]);
}

#[test]
fn root_motion_is_turned_and_mirrored_and_yields_to_velocity() {
    let ((rigs, id), mut world) = (rigs(), World::new());
    let dodger = || AnimatedCharacter::new(id).playing(DODGE);
    let (origin, facing) = (Position(Vec3::ZERO), Facing::yaw(FRAC_PI_2));
    let cases = [
        (world.spawn((dodger(), origin, facing)), Vec3::Z * -1.5),
        (world.spawn((dodger(), origin, facing, Scale(vec3(-2.0, 1.0, 1.0)))), Vec3::Z * 3.0),
        (world.spawn((dodger(), origin, Velocity(Vec3::ZERO))), Vec3::ZERO),
    ];
    ecs::animate(&mut world, &rigs, 1.5, &mut Frame::new());
    ecs::apply_root_motion(&mut world, &rigs);
    for (entity, expected) in cases {
        assert_near(world.get::<&Position>(entity).unwrap().0, expected);
    }
}

#[test]
fn an_entity_has_sockets_until_its_rig_is_removed() {
    let ((mut rigs, id), mut world, mut frame) = (rigs(), World::new(), Frame::new());
    let character = AnimatedCharacter::new(id).playing(Playback::hold(RAISE)).at_time(2.0);
    let entity = world.spawn((character, Position(Vec3::X), Scale(Vec3::splat(2.0))));
    assert_near(ecs::socket(&world, &rigs, entity, HAND).unwrap().translation, vec3(1.0, 6.0, 0.0));

    rigs.remove(id);
    assert_eq!(ecs::socket(&world, &rigs, entity, HAND), None);
    // It stays in the frame, for the renderer to count as invalid.
    ecs::animate(&mut world, &rigs, 0.1, &mut frame);
    assert_eq!(frame.characters()[0].rig(), id);
}
