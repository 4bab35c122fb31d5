//! A determinism test: records a game with its inputs, simulates those inputs again, and compares.
//! A third run has a bug, and the diff says where it first shows.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use throng::ecs::{self, AnimatedCharacter, CharacterId, Facing, Position, Velocity};
use throng::glam::Vec3;
use throng::hecs::World;
use throng::replay::{Precision, Recorder, RecorderOptions, Recording, Tolerance, diff};
use throng::{Frame, Rig, RigId, Rigs};

const SOLDIERS: u8 = 50;
const TICK_SECONDS: f32 = 1.0 / 60.0;

/// A tick's input is empty, or an order: a soldier and a heading in 256ths of a turn.
type Input = Vec<u8>;

fn main() -> Result<()> {
    let mut rigs = Rigs::new();
    let rig = rigs.add(Rig::mannequin());
    let mut player = fastrand::Rng::with_seed(1);
    let mut next_input = |tick| match tick % 10 {
        9 => vec![player.u8(..SOLDIERS), player.u8(..)],
        _ => Vec::new(),
    };
    let inputs: Vec<Input> = (0..600).map(&mut next_input).collect();
    let mut original = play(&rigs, rig, &inputs, |_| 1.4)?;

    // From here on, the recording is all that is needed.
    let moments = (0..original.frame_count()).map(|index| original.moment(index));
    let inputs: Vec<Input> = moments.map(|moment| Ok(moment?.data)).collect::<Result<_>>()?;

    let mut again = play(&rigs, rig, &inputs, |_| 1.4)?;
    let same = diff(&mut original, &mut again, Tolerance::EXACT)?;
    ensure!(same.first.is_none(), "the game is not deterministic: {same:?}");
    println!("the same inputs give the same {} frames", original.frame_count());

    let mut buggy = play(&rigs, rig, &inputs, |heading| if heading > 240 { 1.5 } else { 1.4 })?;
    let found = diff(&mut original, &mut buggy, Tolerance::EXACT)?;
    println!("with a bug: {}", found.first.context("the bug went unnoticed")?);
    Ok(())
}

/// The game. `speed` gives a soldier's speed for a heading.
fn play(rigs: &Rigs, rig: RigId, inputs: &[Input], speed: fn(u8) -> f32) -> Result<Recording> {
    let (idle, walk) = (rigs[rig].clip("idle")?, rigs[rig].clip("walk")?);
    let mut world = World::new();
    let spawn = |id: u8| {
        let character = AnimatedCharacter::new(rig).playing(idle);
        let place = (Position(Vec3::X * f32::from(id)), Facing::default(), Velocity::default());
        world.spawn((character, CharacterId(id.into()), place.0, place.1, place.2))
    };
    let soldiers: Vec<_> = (0..SOLDIERS).map(spawn).collect();

    let mut options = RecorderOptions::default();
    (options.wait, options.precision) = (true, Precision::Lossless);
    let mut recorder = Recorder::in_memory(f64::INFINITY, options)?;
    let mut frame = Frame::new();
    for input in inputs {
        if let [soldier, heading] = input[..] {
            let (character, facing, velocity) =
                world.query_one_mut::<(&mut AnimatedCharacter, &mut Facing, &mut Velocity)>(
                    soldiers[usize::from(soldier)],
                )?;
            *facing = Facing::yaw(f32::from(heading) / 256.0 * std::f32::consts::TAU);
            velocity.0 = facing.0 * Vec3::Z * speed(heading);
            character.animator.play(walk);
        }
        ecs::integrate(&mut world, TICK_SECONDS);
        ecs::animate(&mut world, rigs, TICK_SECONDS, &mut frame);

        let mut moment = recorder.next_moment();
        moment.data.clone_from(input);
        recorder.record_with(rigs, &frame, moment)?;
    }
    Ok(Recording::from_reader(Cursor::new(recorder.snapshot()?))?)
}
