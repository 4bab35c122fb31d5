//! Which threads a frame's work runs on.

use std::collections::BTreeSet;
use std::sync::Mutex;

use throng::glam::Vec4;
use throng::rayon::{ThreadPool, ThreadPoolBuilder};
use throng::{CharacterState, Frame, with_thread_pool};

use crate::fixture::*;

fn pool(name: &'static str, threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| name.into()).build().unwrap()
}

/// The names of the threads that fill a large frame.
fn workers() -> Vec<String> {
    let (id, names) = (rigs().1, Mutex::new(BTreeSet::new()));
    Frame::new().fill(20_000, |index| {
        if index % 1000 == 0 {
            names.lock().unwrap().insert(std::thread::current().name().unwrap_or("").to_owned());
        }
        CharacterState::new(0, id)
    });
    names.into_inner().unwrap().into_iter().collect()
}

#[test]
fn work_runs_in_the_innermost_pool_that_the_host_gave() {
    let (outer, inner) = (pool("outer", 2), pool("inner", 2));
    with_thread_pool(&outer, || {
        assert_eq!(with_thread_pool(&inner, workers), ["inner"]);
        let panics = std::panic::AssertUnwindSafe(|| with_thread_pool(&inner, || panic!()));
        assert!(std::panic::catch_unwind(panics).is_err());
        assert_eq!(workers(), ["outer"]);
    });
    assert!(!workers().contains(&"outer".to_owned()));
}

#[test]
fn work_on_a_worker_stays_in_its_pool() {
    let (jobs, host) = (pool("jobs", 2), pool("host", 2));
    assert_eq!(jobs.install(|| with_thread_pool(&host, workers)), ["jobs"]);
}

#[test]
fn a_pool_of_one_leaves_the_work_to_the_caller() {
    let caller = std::thread::current().name().unwrap().to_owned();
    assert_eq!(with_thread_pool(&pool("lone", 1), workers), [caller]);
}

#[cfg(feature = "hecs")]
#[test]
fn each_of_a_large_crowd_keeps_its_own_extras() {
    use throng::ecs::{self, AnimatedCharacter, CharacterId, Position};

    let ((rigs, id), mut world) = (rigs(), throng::hecs::World::new());
    let expected = |id: u64| (id >= 3000 && !id.is_multiple_of(7)).then(|| Vec4::splat(id as f32));
    // Three archetypes, which start and end in the middle of a task's share.
    for number in 0..22_000 {
        let entity = world.spawn((AnimatedCharacter::new(id), CharacterId(number)));
        let mut extras = throng::Extras::default();
        extras.user_data = expected(number).unwrap_or_default();
        match number {
            ..3000 => {}
            3000..3500 => world.insert_one(entity, extras).unwrap(),
            _ => world.insert(entity, (extras, Position::default())).unwrap(),
        }
    }
    let [mut frame, mut copy, mut between] = [(); 3].map(|()| Frame::new());
    with_thread_pool(&pool("host", 3), || {
        ecs::animate(&mut world, &rigs, 0.1, &mut frame);
        copy.clone_from(&frame);
        between.interpolate(&rigs, &frame, &copy, 0.5);
    });
    for frame in [frame, copy, between] {
        for (index, state) in frame.characters().iter().enumerate() {
            assert_eq!(frame.extras(index).map(|extras| extras.user_data), expected(state.id()));
        }
        assert_eq!(frame.all_extras().count(), (0..22_000).filter_map(expected).count());
    }
}
