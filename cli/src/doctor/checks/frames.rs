//! One frame after another: a population that changes, and frames that overlap on the GPU.

use anyhow::Result;
use fastrand::Rng;
use throng::glam::Vec3;
use throng::*;

use crate::args::Poses;
use crate::doctor::context::{Context, RENDERERS};
use crate::doctor::fixtures::*;
use crate::doctor::reference::Reference;
use crate::doctor::renderer::Setup;
use crate::drawer::Cast;

/// Its frames are in flight together too, since its changes go on command buffers of their own.
pub fn population(context: &mut Context) -> Result<()> {
    let (mut rigs, rng) = (Rigs::new(), &mut Rng::with_seed(11));
    let rig = rigs.add(mannequin()?);
    let setup = Setup::new(camera(Vec3::new(1.0, 4.0, 6.0), false));
    let mut crowd = context.renderer(Poses::Gpu, &setup)?;
    let mut population = Population::new();
    // Far more seconds than an `f32` can count in frames.
    population.advance(1e7);
    let mut motion = || {
        let moving = Motion::playing().with_velocity(vector(rng).with_y(0.0) * 0.5);
        moving.with_turn(vector(rng).x).with_rate(0, 0.5 + rng.f32())
    };
    let states = Vec::from_iter(grid(&rigs, rig, 4, 1.2).characters().iter().map(|state| {
        state.with_layers(state.layers().iter().map(|layer| layer.with_looping(true)))
    }));
    let members = Vec::from_iter(states[..12].iter().map(|&it| population.spawn(it, motion())));

    let mut submitted = Vec::new();
    let mut submit = |case, population: &mut Population| {
        population.advance(0.7);
        let cast = Cast { frame: &Frame::new(), population: Some(&*population) };
        let target = crowd.submit(&context.gpu, &rigs, cast, None)?;
        let mut frame = Frame::new();
        population.write_frame(&rigs, &mut frame);
        submitted.push((case, target, frame));
        anyhow::Ok(())
    };
    submit("spawned", &mut population)?;
    submit("left alone", &mut population)?;
    members[..3].iter().for_each(|&member| _ = population.despawn(member));
    states[12..].iter().for_each(|&state| _ = population.spawn(state, motion()));
    // More than two layers take another variant of the shader.
    let blend = [1, 2, 3].map(|clip| Layer::new(ClipId::new(clip), 0.1).with_looping(true));
    for at in 8..12 {
        population.set(members[at], states[at].with_layers(blend), motion().with_fade(1, -0.6));
    }
    submit("changed", &mut population)?;
    for (case, target, frame) in submitted {
        context.compare(case, &target, &Reference::new(&rigs, &frame, &setup)?)?;
    }
    Ok(())
}

pub fn in_flight(context: &mut Context) -> Result<()> {
    let (mut rigs, rng) = (Rigs::new(), &mut Rng::with_seed(12));
    let (card, setup) = (rigs.add(plain_card()?), Setup::new(front()));
    let mut scenes = Vec::new();
    // Buffers grow twice on the way, and are used again in between.
    for copies in [100, 100, 100, 400, 400, 1000] {
        let mut frame = scattered(card, 20, 0.4, rng);
        for state in frame.characters_mut() {
            *state = state.with_layers([Layer::new(ClipId::new(0), rng.f32())]);
        }
        // Copies change no pixel, and keep the GPU behind the CPU.
        let heavy = Frame::from_iter(frame.characters().repeat(copies));
        scenes.push((heavy, Reference::new(&rigs, &frame, &setup)?));
    }
    for (name, poses) in RENDERERS {
        let mut renderer = context.renderer(poses, &setup)?;
        let submit =
            |(frame, _): &(Frame, _)| renderer.submit(&context.gpu, &rigs, frame.into(), None);
        let targets = scenes.iter().map(submit).collect::<Result<Vec<_>>>()?;
        for (number, (target, (_, reference))) in targets.iter().zip(&scenes).enumerate() {
            context.compare(&format!("frame {number}, {name}"), target, reference)?;
        }
    }
    Ok(())
}
