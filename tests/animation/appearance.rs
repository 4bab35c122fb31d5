//! An appearance on its way through a frame.

use throng::glam::{Vec3, vec3};
use throng::{CharacterState, Frame, Ray, RigId, Rigs};

use crate::wardrobe::{self, describe};

fn crowd(count: u64, rig: RigId) -> Frame {
    (0..count).map(|id| CharacterState::new(id, rig)).collect()
}

#[test]
fn a_frame_keeps_only_the_appearances_that_it_was_last_given() {
    let mut rigs = Rigs::new();
    let rig = rigs.add(wardrobe::first());
    let [a, b] = wardrobe::reloaded().map(|(appearance, _)| appearance);
    let mut frame = crowd(4, rig);
    (0..4).for_each(|index| frame.set_appearance(index, a));
    assert_eq!(frame.clone(), frame);
    assert_ne!(frame, crowd(4, rig));

    frame.clone_from(&crowd(4, rig));
    assert_eq!(frame, crowd(4, rig));
    frame.set_appearance(2, b);
    assert_eq!([0, 1, 2, 3, 4].map(|i| frame.appearance(i)), [None, None, Some(b), None, None]);
}

#[test]
fn hidden_parts_cannot_be_picked() {
    let mut rigs = Rigs::new();
    let rig = rigs.add(wardrobe::first());
    let mut frame = crowd(1, rig);
    let hits = |frame: &Frame| {
        let ray = |part: f32| Ray::new(vec3(part + 0.2, 0.2, 5.0), Vec3::NEG_Z);
        [0.0, 1.0, 2.0, 3.0].map(|part| frame.pick(&rigs, ray(part)).is_some())
    };
    assert_eq!(hits(&frame), [false, false, true, false]);
    frame.set_appearance(0, wardrobe::dressed(&rigs[rig], &["helm", "mail"], "clean"));
    assert_eq!(hits(&frame), [false, true, false, true]);
}

#[test]
fn interpolation_takes_the_later_appearance_and_reads_it_by_names() {
    let mut rigs = Rigs::new();
    let rig = rigs.add(wardrobe::first());
    let [(a, _), (b, b_later)] = wardrobe::reloaded();
    let (mut from, mut to, mut between) = (crowd(2, rig), crowd(2, rig), Frame::new());
    (0..2).for_each(|index| from.set_appearance(index, a));
    to.set_appearance(1, b);
    between.interpolate(&rigs, &from, &to, 0.5);
    assert_eq!([0, 1].map(|index| between.appearance(index)), [None, Some(b)]);

    rigs.replace(rig, wardrobe::second());
    between.interpolate(&rigs, &from, &to, 0.5);
    assert_eq!(describe(&rigs[rig], between.appearance(1).unwrap()), b_later);
}

#[cfg(feature = "hecs")]
mod component {
    use throng::ecs::{self, AnimatedCharacter, CharacterId, Mirror, Position};
    use throng::hecs::World;

    use super::*;

    #[test]
    fn it_reaches_the_frame_and_a_mirror() {
        let mut rigs = Rigs::new();
        let rig = rigs.add(wardrobe::first());
        let (mut world, mut frame) = (World::new(), Frame::new());
        let expected = |id: u64| (id % 3 != 1).then(|| rigs[rig].random_appearance(id));
        for id in 0..60_000 {
            let (character, own) = (AnimatedCharacter::new(rig), CharacterId(id));
            match (expected(id), id % 3) {
                (None, _) => world.spawn((character, own)),
                (Some(appearance), 0) => world.spawn((character, own, appearance)),
                (Some(appearance), _) => {
                    world.spawn((character, own, appearance, Position(Vec3::X)))
                }
            };
        }
        let holds = |frame: &Frame| {
            let mut states = frame.characters().iter().enumerate();
            states.all(|(index, state)| frame.appearance(index) == expected(state.id()))
        };
        ecs::animate(&mut world, &rigs, 0.0, &mut frame);
        assert!(frame.len() == 60_000 && holds(&frame));

        let (mut mirror, mut other, mut copy) = (Mirror::new(), World::new(), Frame::new());
        mirror.update(&mut other, &frame);
        ecs::animate(&mut other, &rigs, 0.0, &mut copy);
        assert!(copy.len() == 60_000 && holds(&copy));
        mirror.update(&mut other, &crowd(3, rig));
        ecs::animate(&mut other, &rigs, 0.0, &mut copy);
        assert!((0..3).all(|index| copy.appearance(index).is_none()));
    }

    #[test]
    fn it_follows_a_reload_once() {
        let mut rigs = Rigs::new();
        let rig = rigs.add(wardrobe::first());
        let (mut world, mut frame) = (World::new(), Frame::new());
        let [(a, a_later), (b, b_later)] = wardrobe::reloaded();
        world.spawn_batch([a, b].map(|own| (AnimatedCharacter::new(rig), own))).for_each(drop);
        let undressed = world.spawn((AnimatedCharacter::new(rig),));

        rigs.replace(rig, wardrobe::second());
        let new = wardrobe::dressed(&rigs[rig], &["helm"], "wet");
        world.spawn((AnimatedCharacter::new(rig), new));
        ecs::animate(&mut world, &rigs, 0.0, &mut Frame::new());
        world.insert_one(undressed, new).unwrap();
        ecs::animate(&mut world, &rigs, 0.0, &mut frame);

        let all = [0, 1, 2, 3].map(|index| frame.appearance(index).unwrap());
        assert_eq!([all[0], all[1]].map(|own| describe(&rigs[rig], own)), [a_later, b_later]);
        assert_eq!(all[2..], [new; 2]);
    }

    #[test]
    fn a_rigs_first_choices_come_with_their_defaults() {
        let mut rigs = Rigs::new();
        let rig = rigs.add(crate::fixture::rig());
        let (mut world, mut frame) = (World::new(), Frame::new());
        world.spawn((AnimatedCharacter::new(rig), rigs[rig].appearance()));
        rigs.replace(rig, wardrobe::second());
        ecs::animate(&mut world, &rigs, 0.0, &mut frame);
        assert_eq!(frame.appearance(0), Some(rigs[rig].appearance()));
    }
}
