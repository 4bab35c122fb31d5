//! `capi/bench/bench.c` through the Rust API, for `scripts/bench-c`.

use std::time::Instant;

use anyhow::{Context, Result};
use throng::glam::{Vec3, camera::rh, vec3};
use throng::rayon::prelude::*;
use throng::*;

const COUNT: usize = 100_000;
const SIDE: usize = 317;
const WARM_UP: usize = 5;
const FRAMES: usize = 31;
const STEP: f32 = 1.0 / 60.0;
const SIZE: [u32; 2] = [1280, 720];

fn main() -> Result<()> {
    let scene = std::env::args().nth(1).context("usage: bench frame|animators|population")?;
    let mut rigs = Rigs::new();
    let id = rigs.add(Rig::mannequin());
    let (rig, walk) = (&rigs[id], rigs[id].clip("walk")?);
    let layer = |i: usize| Layer::new(walk, (i % 97) as f32 / 97.0).with_looping(true);
    let mut states = Vec::from_iter((0..COUNT).map(|i| {
        let place = vec3((i % SIDE) as f32, 0.0, (i / SIDE) as f32);
        CharacterState::new(i as u64, id).with_position(place).with_layers([layer(i)])
    }));
    let mut animators = vec![Animator::new(); COUNT];
    for (i, animator) in animators.iter_mut().enumerate() {
        animator.play(Playback::looping(walk).at_time(layer(i).time().into()));
    }
    let (mut frame, mut people) = (Frame::new(), Population::new());
    let spawned = states.iter().filter(|_| scene == "population");
    let members = Vec::from_iter(spawned.map(|&state| people.spawn(state, Motion::playing())));

    let eye = rh::view::look_at_mat4(vec3(158.0, 250.0, 420.0), vec3(158.0, 0.0, 180.0), Vec3::Y);
    let lens = rh::proj::directx::perspective(0.9, SIZE[0] as f32 / SIZE[1] as f32, 0.5, 500.0);
    let views = [View::new(eye, lens, SIZE).with_samples(1)];
    let mut gpu = Headless::new()?;
    let mut target = Offscreen::new(gpu.device(), SIZE, Targets::default())?;
    let mut crowd = Crowd::new(gpu.device(), CrowdOptions::default())?;
    let lit = crowd.pipeline(PipelineDesc::opaque(Targets::default()))?;

    let (mut shares, mut wholes) = (Vec::new(), Vec::new());
    for n in 0..WARM_UP + FRAMES {
        let start = Instant::now();
        if scene == "population" {
            people.advance(STEP.into());
            for i in (n..COUNT).step_by(50) {
                people.set(members[i], states[i], Motion::playing());
            }
        } else {
            if scene == "animators" {
                let each = states.par_iter_mut().zip(&mut animators).with_min_len(2048);
                each.for_each(|(state, animator)| {
                    animator.advance(rig, STEP);
                    *state = state.with_layers(animator.layers(rig));
                });
            } else {
                for (i, state) in states.iter_mut().enumerate() {
                    *state = state.with_layers([layer(i + n)]);
                }
            }
            frame.fill(COUNT, |i| states[i]);
        }
        let commands = gpu.begin()?;
        let everybody = Prepare::new(&views).frame(&frame).population(&people);
        crowd.prepare_with(&commands, &rigs, everybody)?;
        target.pass(&commands, |pass| crowd.draw(pass, &commands, 0, &lit))?;
        shares.push(start.elapsed());
        gpu.submit(commands)?;
        gpu.wait()?;
        wholes.push(start.elapsed());
    }
    let [share, whole] = [shares, wholes]
        .map(|mut times| times[WARM_UP..].select_nth_unstable(FRAMES / 2).1.as_secs_f64() * 1e3);
    eprintln!("{share:.3} {whole:.1}");
    Ok(())
}
