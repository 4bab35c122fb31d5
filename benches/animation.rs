//! What attachments, extras and appearances cost: `cargo bench --no-default-features --features hecs --bench animation`.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use throng::ecs::{self, AnimatedCharacter, AttachedTo, Facing, Position};
use throng::glam::{Vec3, Vec4};
use throng::hecs::{Entity, World};
use throng::{Extras, Frame, JointChange, JointOverride, Playback, Rig, RigId, Rigs};

const CHARACTERS: usize = 20_000;

fn main() -> Result<()> {
    // Costs are per core.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let mut rigs = Rigs::new();
    let rig = rigs.add(Rig::mannequin());
    println!("nanoseconds for each of {CHARACTERS}, at best");
    for (joint, clips) in [("chest", 1), ("hand.R", 1), ("hand.R", 2)] {
        attachments(&rigs, rig, joint, clips)?;
    }
    extras(&rigs, rig)
}

fn attachments(rigs: &Rigs, rig: RigId, name: &str, clips: usize) -> Result<()> {
    let (mut world, joint) = (World::new(), rigs[rig].joint(name)?);
    let parents = spawn(&mut world, rigs, rig, clips)?;
    let children = spawn(&mut world, rigs, rig, 1)?;
    let socket = least(|| {
        parents.iter().for_each(|&each| _ = black_box(ecs::socket(&world, rigs, each, joint)));
    });
    let apart = animate(&mut world, rigs);
    for (child, parent) in children.into_iter().zip(parents) {
        world.insert_one(child, AttachedTo::new(parent, joint))?;
    }
    let attached = animate(&mut world, rigs) - apart;
    println!("{name}, {clips} playing: {socket:.0} for ecs::socket, {attached:.0} for AttachedTo");
    Ok(())
}

fn extras(rigs: &Rigs, rig: RigId) -> Result<()> {
    let [mut aiming, mut marked] = [(); 2].map(|()| Extras::default());
    let aim = JointChange::Aim { axis: Vec3::Z, target: Vec3::ONE };
    aiming.overrides.push(JointOverride::new(rigs[rig].joint("chest")?, aim));
    marked.user_data = Vec4::ONE;
    for (name, extras) in
        [("no extras", None), ("user data", Some(marked)), ("an aim", Some(aiming))]
    {
        let mut world = World::new();
        for entity in spawn(&mut world, rigs, rig, 1)? {
            extras.iter().try_for_each(|extras| world.insert_one(entity, extras.clone()))?;
        }
        println!("ecs::animate with {name}: {:.1}", animate(&mut world, rigs));
    }
    let mut world = World::new();
    for entity in spawn(&mut world, rigs, rig, 1)? {
        world.insert_one(entity, rigs[rig].appearance())?;
    }
    println!("ecs::animate with an appearance: {:.1}", animate(&mut world, rigs));
    Ok(())
}

/// A crowd that walks, and with two clips runs as well.
fn spawn(world: &mut World, rigs: &Rigs, rig: RigId, clips: usize) -> Result<Vec<Entity>> {
    let (walk, run) = (rigs[rig].clip("walk")?, rigs[rig].clip("run")?);
    let crowd = (0..CHARACTERS).map(|index| {
        let time = index as f64 * 0.618;
        let mut character = AnimatedCharacter::new(rig).playing(walk).at_time(time);
        (1..clips).for_each(|_| character.animator.add(Playback::looping(run).at_time(time)));
        character.animator.advance(&rigs[rig], 0.0);
        (character, Position(Vec3::X * index as f32), Facing::yaw(index as f32))
    });
    Ok(world.spawn_batch(crowd).collect())
}

fn animate(world: &mut World, rigs: &Rigs) -> f64 {
    let mut frame = Frame::new();
    least(|| ecs::animate(world, rigs, 1.0 / 60.0, &mut frame))
}

fn least(mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1e9 / CHARACTERS as f64
    };
    (0..100).map(time).fold(f64::MAX, f64::min)
}
