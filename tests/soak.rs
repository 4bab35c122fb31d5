//! A long game in miniature: it spawns, despawns, dresses, swaps and reloads rigs, keeps a population,
//! draws with both renderers and records.
//!
//! `scripts/test --test soak -- --ignored --nocapture --test-threads 1` runs it for half an hour twice:
//! for its memory, and then under the validation layer, whose own memory creeps.

#![cfg(target_os = "linux")]

use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use throng::ecs::{self, AnimatedCharacter, Position, Velocity};
use throng::glam::{Vec3, camera::rh};
use throng::hecs::{Entity, World};
use throng::replay::{Recorder, RecorderOptions, Recording};
use throng::*;

const STEP: f32 = 1.0 / 30.0;
const MOST_CHARACTERS: usize = 600;
const STEPS_PER_SWAP: usize = 25;
const STEPS_PER_RELOAD: usize = 45;

struct Game {
    random: Rng,
    models: [Arc<Rig>; 2],
    rigs: Rigs,
    /// The oldest first.
    installed: Vec<RigId>,
    world: World,
    cast: Vec<Entity>,
    /// Two exports of the pedestrian, whose clips have other numbers. `reloaded` is each in turn.
    exports: [Arc<Rig>; 2],
    reloaded: RigId,
    population: Population,
    members: Vec<Member>,
}

impl Game {
    fn new() -> Self {
        let mut plain = RigBuilder::mannequin();
        plain.options_mut().levels_of_detail = false;
        let models = [Rig::mannequin(), plain.build().unwrap()].map(Arc::new);
        let mut rigs = Rigs::new();
        let installed = models.iter().map(|model| rigs.add(model.clone())).collect();
        let mut later = RigBuilder::pedestrian();
        later.retain_clips(|name| name != "idle");
        let exports = [Rig::pedestrian(), later.build().unwrap()].map(Arc::new);
        let reloaded = rigs.add(exports[0].clone());
        let (random, world, cast) = (Rng::with_seed(1), World::new(), Vec::new());
        let (population, members) = (Population::new(), Vec::new());
        Self {
            random,
            models,
            rigs,
            installed,
            world,
            cast,
            exports,
            reloaded,
            population,
            members,
        }
    }

    fn step(&mut self, number: usize, frame: &mut Frame) {
        if number.is_multiple_of(STEPS_PER_SWAP) {
            self.swap_oldest_rig();
        }
        if number.is_multiple_of(STEPS_PER_RELOAD) {
            let export = self.exports[number / STEPS_PER_RELOAD % 2].clone();
            self.rigs.replace(self.reloaded, export).unwrap();
        }
        let tide = (number as f32 * 0.02).sin() * 0.5 + 0.5;
        let wanted = (tide * MOST_CHARACTERS as f32) as usize;
        while self.cast.len() > wanted.saturating_sub(3) {
            let leaving = self.cast.swap_remove(self.random.usize(..self.cast.len()));
            self.world.despawn(leaving).unwrap();
        }
        while self.cast.len() < wanted {
            self.spawn();
        }
        ecs::integrate(&mut self.world, STEP);
        ecs::animate(&mut self.world, &self.rigs, STEP, frame);
        self.change_population(MOST_CHARACTERS - wanted);
    }

    fn change_population(&mut self, wanted: usize) {
        self.population.advance(STEP.into());
        while self.members.len() > wanted.saturating_sub(3) {
            let leaving = self.members.swap_remove(self.random.usize(..self.members.len()));
            assert!(self.population.despawn(leaving));
        }
        while self.members.len() < wanted {
            let (state, motion, appearance) = self.passer_by();
            let (newcomer, lottery) = (self.population.spawn(state, motion), self.random.usize(..));
            self.population.set_appearance(newcomer, appearance);
            self.members.push(newcomer);
            let (state, motion, _) = self.passer_by();
            assert!(self.population.set(self.members[lottery % self.members.len()], state, motion));
        }
    }

    fn passer_by(&mut self) -> (CharacterState, Motion, Appearance) {
        let (id, rig) = (self.random.u64(..), &self.rigs[self.reloaded]);
        let walk = Layer::new(rig.clip("walk").unwrap(), self.random.f32()).with_looping(true);
        let state = CharacterState::new(id, self.reloaded).with_layers([walk]);
        let motion = Motion::playing().with_velocity(spread(&mut self.random)).with_turn(0.2);
        (state.with_position(spread(&mut self.random) * 200.0), motion, rig.random_appearance(id))
    }

    fn swap_oldest_rig(&mut self) {
        let old = self.installed.remove(0);
        self.rigs.remove(old).unwrap();
        let new = self.rigs.add(self.models[usize::from(self.random.u8(..8) == 0)].clone());
        self.installed.push(new);
        for character in self.world.query_mut::<&mut AnimatedCharacter>() {
            character.rig = if character.rig == old { new } else { character.rig };
        }
    }

    fn spawn(&mut self) {
        let random = &mut self.random;
        let id = [self.installed[0], self.installed[1], self.reloaded][random.usize(..3)];
        let (mut character, rig) = (AnimatedCharacter::new(id), &self.rigs[id]);
        for fade in [0.0, 0.5] {
            let clip = ClipId::new(random.usize(..rig.clips().len()));
            character.animator.play(Playback::looping(clip).with_fade(fade));
        }
        character.ghost = random.u8(..50) == 0;
        let (position, velocity) = (Position(spread(random) * 200.0), Velocity(spread(random)));
        let entity = self.world.spawn((character, position, velocity));
        if id == self.reloaded {
            self.world.insert_one(entity, rig.random_appearance(random.u64(..))).unwrap();
        }
        self.cast.push(entity);
    }
}

fn spread(random: &mut Rng) -> Vec3 {
    Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5)
}

/// Plays until `goes_on`, given the number of steps so far, says to stop.
fn play(mut gpu: Headless, mut goes_on: impl FnMut(usize) -> bool) {
    let mut game = Game::new();
    let mut target = Offscreen::new(gpu.device(), [160, 90], Targets::default()).unwrap();
    let mut crowd = Crowd::new(gpu.device(), CrowdOptions::default()).unwrap();
    let phases = [PipelineDesc::opaque, PipelineDesc::blended]
        .map(|phase| crowd.pipeline(phase(Targets::default())).unwrap());
    let mut hero = SkinnedRenderer::new(gpu.device(), Targets::default()).unwrap();
    hero.set_rig_from(&game.models[0]).unwrap();
    let mut hero_rigs = Rigs::new();
    let hero_rig = hero_rigs.add(game.models[0].clone());
    let view = View::new(
        rh::view::look_at_mat4(Vec3::new(0.0, 3.0, 10.0), Vec3::ZERO, Vec3::Y),
        rh::proj::directx::perspective(0.5, 16.0 / 9.0, 0.1, 500.0),
        target.size(),
    );
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("soak.throng");
    let mut options = RecorderOptions::default();
    options.wait = true;
    let mut recorder = Recorder::create(&path, options.clone()).unwrap();
    let mut kill_cam = Recorder::in_memory(5.0, options).unwrap();

    let (mut frame, mut hero_frame, mut steps) = (Frame::new(), Frame::new(), 0);
    let (mut everybody, views) = (Frame::new(), [view]);
    while goes_on(steps) {
        game.step(steps, &mut frame);
        everybody.clone_from(&frame);
        game.population.write_frame(&game.rigs, &mut everybody);
        recorder.record(&game.rigs, &everybody).unwrap();
        kill_cam.record(&game.rigs, &everybody).unwrap();
        hero_frame.fill(steps % 3, |id| CharacterState::new(id as u64, hero_rig));
        hero.pose_frame(&hero_rigs, hero_rig, &hero_frame).unwrap();

        let commands = gpu.begin().unwrap();
        let scene = Prepare::new(&views).frame(&frame).population(&game.population);
        crowd.prepare_with(&commands, &game.rigs, scene).unwrap();
        let copy = gpu.device().begin_copy_pass(&commands).unwrap();
        hero.upload_frame(&commands, &copy).unwrap();
        gpu.device().end_copy_pass(copy);
        let drawn = target.pass(&commands, |pass| {
            hero.draw(pass, &commands, &view)?;
            phases.iter().try_for_each(|phase| crowd.draw(pass, &commands, 0, phase))
        });
        drawn.unwrap();
        gpu.submit(commands).unwrap();
        assert_eq!(crowd.stats().invalid_characters, 0);
        steps += 1;
    }
    recorder.finish().unwrap();
    assert_eq!(Recording::open(&path).unwrap().frame_count(), steps);
}

/// Without mapped files, whose pages the system drops as it pleases, which would hide a leak.
fn resident_mib() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("RssAnon:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
}

#[test]
fn a_few_swaps_and_reloads_draw_and_record_cleanly() {
    play(Headless::with_validation().unwrap(), |steps| steps < 4 * STEPS_PER_SWAP);
}

/// Plays in real time, and returns the memory held after each minute.
fn half_an_hour(gpu: Headless) -> Vec<f64> {
    let (start, mut by_minute) = (Instant::now(), Vec::new());
    play(gpu, |steps| {
        let due = Duration::from_secs_f32(STEP) * steps as u32;
        std::thread::sleep(due.saturating_sub(start.elapsed()));
        if start.elapsed().as_secs() / 60 > by_minute.len() as u64 {
            by_minute.push(resident_mib());
            println!("minute {}: {steps} steps, {:.1} MiB", by_minute.len(), resident_mib());
        }
        by_minute.len() < 30
    });
    by_minute
}

#[test]
#[ignore = "takes half an hour"]
fn validation_is_silent_for_half_an_hour() {
    assert_eq!(half_an_hour(Headless::with_validation().unwrap()).len(), 30);
}

#[test]
#[ignore = "takes half an hour"]
fn memory_stays_flat_for_half_an_hour() {
    let by_minute = half_an_hour(Headless::new().unwrap());
    let most = |minutes: &[f64]| minutes.iter().copied().fold(0.0, f64::max);
    assert!(most(&by_minute[20..]) < most(&by_minute[..10]) + 4.0, "{by_minute:?}");
}
