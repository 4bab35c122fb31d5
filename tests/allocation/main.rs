//! Once a frame's work has reached its size it allocates nothing. The count covers every thread, so
//! this binary has one test.

#![cfg(feature = "hecs")]

#[cfg(feature = "renderer")]
mod crowd;

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use throng::ecs::{self, AnimatedCharacter, AttachedTo, Position, Velocity};
use throng::glam::{Quat, Vec3};
use throng::hecs::World;
use throng::{
    ClipId, Extras, Frame, JointChange, JointOverride, Layer, Palettes, Playback, Rig, RigId, Rigs,
    SpeedBlend,
};

struct Counting;

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: it passes every request on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        // SAFETY: the caller's promises are the ones that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// The allocations made, on any thread, while `work` runs.
fn counted(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.load(Relaxed);
    work();
    ALLOCATIONS.load(Relaxed) - before
}

/// Plain characters, speed blends, extras, appearances, attachments, and fades that begin and end while the test runs.
fn varied_world(rig: &Rig, id: RigId) -> World {
    let [idle, walk, run, wave] =
        ["idle", "walk", "run", "wave"].map(|name| rig.clip(name).unwrap());
    let blend = SpeedBlend::new([(idle, 0.0), (walk, 1.4), (run, 3.8)]);
    let mut extras = Extras::default();
    let nod = JointChange::Turn(Quat::from_rotation_x(0.5));
    extras.overrides.push(JointOverride::new(rig.joint("head").unwrap(), nod));

    let mut marked = Extras::default();
    marked.user_data.x = 1.0;

    let (mut world, mut last) = (World::new(), None);
    for number in 0..6000 {
        let mut character = AnimatedCharacter::new(id).playing(walk);
        match number % 4 {
            0 => character.animator.play(&blend),
            1 => character.animator.play(Playback::once(wave).with_fade(0.6)),
            _ => (),
        }
        let entity = world.spawn((character, Position(Vec3::ZERO), Velocity(Vec3::Z * 2.0)));
        if number % 7 < 3 {
            world.insert_one(entity, rig.appearance()).unwrap();
        }
        if number % 50 == 0 {
            world.insert_one(entity, extras.clone()).unwrap();
        } else if number % 3 > 0 {
            world.insert_one(entity, marked.clone()).unwrap();
        }
        if let Some(parent) = last.replace(entity).filter(|_| number % 5 < 2) {
            world.insert_one(entity, AttachedTo::new(parent, rig.joint("head").unwrap())).unwrap();
        }
    }
    world
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut rigs = Rigs::new();
    let id = rigs.add(Rig::mannequin());
    for threads in [1, 2] {
        let mut world = varied_world(&rigs[id], id);
        let [mut previous, mut current, mut drawn] = [(); 3].map(|()| Frame::new());
        let mut palettes = Palettes::new();
        let mut step = || {
            std::mem::swap(&mut previous, &mut current);
            ecs::integrate(&mut world, 0.5);
            ecs::animate(&mut world, &rigs, 0.5, &mut current);
            ecs::apply_root_motion(&mut world, &rigs);
            drawn.interpolate(&rigs, &previous, &current, 0.5);
            palettes.pose(&rigs, &drawn);
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        // Each thread has scratch memory of its own, and may get no task during the first steps.
        pool.broadcast(|_| {
            let (mut world, mut frame) = (varied_world(&rigs[id], id), Frame::new());
            ecs::animate(&mut world, &rigs, 0.0, &mut frame);
            let (index, extras) =
                frame.all_extras().find(|(_, each)| !each.overrides.is_empty()).unwrap();
            let layers = [Layer::new(ClipId::new(0), 0.0); 4];
            let mut one = Frame::from_iter([frame.characters()[index].with_layers(layers)]);
            one.extras_mut(0).clone_from(extras);
            Palettes::new().pose(&rigs, &one);
        });
        pool.install(|| {
            (0..3).for_each(|_| step());
            assert_eq!(counted(|| (0..8).for_each(|_| step())), 0, "on {threads} threads");
            #[cfg(feature = "renderer")]
            crowd::prepare_and_draw_allocate_nothing(&rigs, id);
        });
    }
}
