//! A long game in miniature: it spawns, despawns, swaps rigs, draws with both renderers and records.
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

struct Game {
    random: Rng,
    models: [Arc<Rig>; 2],
    rigs: Rigs,
    /// The oldest first.
    installed: Vec<RigId>,
    world: World,
    cast: Vec<Entity>,
}

impl Game {
    fn new() -> Self {
        let mut plain = RigBuilder::mannequin();
        plain.options_mut().levels_of_detail = false;
        let models = [Rig::mannequin(), plain.build().unwrap()].map(Arc::new);
        let mut rigs = Rigs::new();
        let installed = models.iter().map(|model| rigs.add(model.clone())).collect();
        let (random, world, cast) = (Rng::with_seed(1), World::new(), Vec::new());
        Self { random, models, rigs, installed, world, cast }
    }

    fn step(&mut self, number: usize, frame: &mut Frame) {
        if number.is_multiple_of(STEPS_PER_SWAP) {
            self.swap_oldest_rig();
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
        let mut character = AnimatedCharacter::new(self.installed[random.usize(..2)]);
        for fade in [0.0, 0.5] {
            character
                .animator
                .play(Playback::looping(ClipId::new(random.usize(..4))).with_fade(fade));
        }
        character.ghost = random.u8(..50) == 0;
        let mut spread = || Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5);
        self.cast.push(self.world.spawn((
            character,
            Position(spread() * 200.0),
            Velocity(spread()),
        )));
    }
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
    while goes_on(steps) {
        game.step(steps, &mut frame);
        recorder.record(&game.rigs, &frame).unwrap();
        kill_cam.record(&game.rigs, &frame).unwrap();
        hero_frame.fill(steps % 3, |id| CharacterState::new(id as u64, hero_rig));
        hero.pose_frame(&hero_rigs, hero_rig, &hero_frame).unwrap();

        let commands = gpu.begin().unwrap();
        crowd.prepare(&commands, &game.rigs, &frame, &[view]).unwrap();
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
fn a_few_swaps_draw_and_record_cleanly() {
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
