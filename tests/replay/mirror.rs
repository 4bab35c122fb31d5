//! From frames to a world and back.

use throng::ecs::{self, Mirror, Position};
use throng::hecs::World;
use throng::{CharacterState, Extras, Frame};

use crate::session::Session;

/// The last character with each id, in the order of ids.
fn by_id(frame: &Frame) -> Vec<(CharacterState, Option<&Extras>)> {
    let all = frame.characters().iter().enumerate().map(|(i, s)| (s.id(), (*s, frame.extras(i))));
    all.collect::<std::collections::BTreeMap<_, _>>().into_values().collect()
}

#[test]
fn a_mirrored_world_gives_the_frames_back() {
    let session = Session::eventful(2, 150, 20.0);
    let (mut world, mut mirror, mut back) = (World::new(), Mirror::new(), Frame::new());
    let bystander = world.spawn((Position::default(),));
    for (frame, _) in &session.frames {
        mirror.update(&mut world, frame);
        ecs::animate(&mut world, &session.rigs, 1.0, &mut back);
        assert_eq!((by_id(&back), back.len()), (by_id(frame), by_id(frame).len()));

        let (state, _) = by_id(frame)[0];
        let entity = mirror.entity(state.id()).unwrap();
        assert_eq!(world.get::<&Position>(entity).unwrap().0, state.position());
        if state.is_highlighted() {
            world.despawn(entity).unwrap();
        }
    }
    mirror.update(&mut world, &Frame::new());
    assert!(world.len() == 1 && world.contains(bystander));
}
