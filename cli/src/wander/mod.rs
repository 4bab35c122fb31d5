//! The demo's simulation: a crowd that strolls, pauses and now and then waves.
//!
//! Each character has its own home and its own random numbers. So the same steps give the same
//! frames, and nobody notices when the crowd grows or shrinks. They live in a [`Population`], and a
//! step visits only those whose current leg is over.

mod gait;
mod reload;
#[cfg(test)]
mod tests;
mod walker;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::PI;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use fastrand::Rng;
use throng::glam::{DVec2, Vec2, Vec3, vec3};
use throng::{
    CharacterState, Frame, LoadOptions, Member, Mesh, Motion, Population, Rig, RigBuilder, RigId,
    Rigs, Tinting,
};

use crate::drawer::Cast;
use crate::{rigs, scene};
use gait::Gaits;
pub use reload::Reloader;
use walker::{Leg, Walker};

const SQUARE_METRES_EACH: f64 = 3.5;
const SEED: u64 = 0x7468_726f_6e67;

/// Linear colours.
const CLOTHES: [Vec3; 10] = [
    vec3(0.85, 0.10, 0.07),
    vec3(0.95, 0.33, 0.05),
    vec3(0.95, 0.66, 0.08),
    vec3(0.16, 0.48, 0.16),
    vec3(0.03, 0.50, 0.50),
    vec3(0.08, 0.33, 0.85),
    vec3(0.06, 0.11, 0.36),
    vec3(0.40, 0.16, 0.60),
    vec3(0.92, 0.36, 0.42),
    vec3(0.92, 0.90, 0.84),
];

/// A wandering crowd on a disc around the origin. Its characters' ids count from zero.
pub struct Wander {
    pub rigs: Rigs,
    /// The crowd after the latest [`step`](Self::step).
    pub frame: Frame,
    /// How its rigs were loaded, to load them again.
    options: LoadOptions,
    kinds: Vec<Kind>,
    population: Population,
    /// By id.
    members: Vec<(Member, Walker)>,
    /// When each one's leg ends, and its id.
    due: BinaryHeap<Reverse<(Duration, usize)>>,
    time: Duration,
    /// Empty, to be drawn beside the population.
    nobody: Frame,
}

/// What the characters of one rig share.
struct Kind {
    rig: RigId,
    scale: f32,
    gaits: Option<Gaits>,
    tint_strength: f32,
}

impl Wander {
    /// An empty crowd of the rigs at `paths`, or without any of the `built_in` one.
    pub fn load(
        paths: &[PathBuf],
        built_in: fn() -> RigBuilder,
        options: &LoadOptions,
    ) -> Result<Self> {
        let mut all = Rigs::new();
        for path in paths {
            all.add(rigs::load(Some(path), options)?);
        }
        if paths.is_empty() {
            all.add(rigs::build(built_in(), options.levels_of_detail)?);
        }
        Ok(Self { options: options.clone(), ..Self::new(all)? })
    }

    /// An empty crowd, whose characters will take each of `rigs` in turn.
    pub fn new(rigs: Rigs) -> Result<Self> {
        let kinds = rigs.iter().map(|(id, rig)| Kind::of(id, rig)).collect::<Result<Vec<_>>>()?;
        ensure!(!kinds.is_empty(), "a crowd needs a rig");
        let (frame, options, population, members, due, time, nobody) = Default::default();
        Ok(Self { rigs, frame, options, kinds, population, members, due, time, nobody })
    }

    pub fn count(&self) -> usize {
        self.members.len()
    }

    /// How far from the origin the outermost characters live, in metres.
    pub fn radius(&self) -> f32 {
        home(self.count()).length()
    }

    pub fn cast(&self) -> Cast<'_> {
        Cast { frame: &self.nobody, population: Some(&self.population) }
    }

    /// Adds or removes characters at the crowd's edge.
    pub fn resize(&mut self, count: usize) {
        if count < self.count() {
            self.shrink(count);
        }
        (self.count()..count).for_each(|id| self.spawn(id));
    }

    fn spawn(&mut self, id: usize) {
        let kind = self.kind_of(id);
        let mut rng = Rng::with_seed(SEED ^ id as u64).fork();
        let scale = kind.scale * build(&mut rng);
        let tint = Vec3::ONE.lerp(CLOTHES[rng.usize(..CLOTHES.len())], kind.tint_strength)
            * (0.75 + 0.25 * rng.f32());
        let tint = if self.rigs[kind.rig].colors().is_empty() { tint } else { Vec3::ONE };
        let state =
            CharacterState::new(id as u64, kind.rig).with_scale(scale).with_tint(tint.extend(1.0));
        let mut walker = Walker::new(home(id), rng);
        let Leg { state, motion, seconds } = walker.start(kind.gaits.as_ref(), state);
        self.members.push((self.population.spawn(state, motion), walker));
        self.wake(id, seconds);
        self.dress(id);
    }

    /// Those who stay move to a new population, since the GPU goes on visiting a vacant slot.
    fn shrink(&mut self, count: usize) {
        let old = std::mem::take(&mut self.population);
        self.members.truncate(count);
        self.due.retain(|&Reverse((_, id))| id < count);
        for id in 0..count {
            let member = &mut self.members[id].0;
            let (state, motion) = old.get(&self.rigs, *member).expect("nobody is despawned");
            *member = self.population.spawn(state, motion);
            self.dress(id);
        }
    }

    fn dress(&mut self, id: usize) {
        let rig = &self.rigs[self.kind_of(id).rig];
        if rigs::has_choices(rig) {
            self.population.set_appearance(self.members[id].0, rig.random_appearance(id as u64));
        }
    }

    /// Puts a reloaded rig in the place of the old one. `kind` must be its own.
    fn replace(&mut self, kind: Kind, rig: Rig) {
        let index =
            self.kinds.iter().position(|old| old.rig == kind.rig).expect("it is the crowd's");
        let growth = kind.scale / self.kinds[index].scale;
        self.rigs.replace(kind.rig, rig);
        self.kinds[index] = kind;
        for id in (index..self.count()).step_by(self.kinds.len()) {
            let (state, motion) = self.get(id);
            let grown = state.with_scale(state.scale() * growth);
            self.population.set(self.members[id].0, grown, motion);
            // Drawing again shows what the artist has added.
            self.dress(id);
        }
    }

    /// Lets `seconds` pass.
    pub fn advance(&mut self, seconds: f64) {
        self.population.advance(seconds);
        self.time += Duration::from_secs_f64(seconds);
        while let Some(&Reverse((_, id))) = self.due.peek().filter(|due| due.0.0 < self.time) {
            self.due.pop();
            let (gaits, (state, _)) = (self.kind_of(id).gaits, self.get(id));
            let (member, walker) = &mut self.members[id];
            let leg = walker.next(gaits.as_ref(), state);
            self.population.set(*member, leg.state, leg.motion);
            self.wake(id, leg.seconds);
        }
    }

    /// Lets `seconds` pass, and gives the frame that results, which takes a visit to everybody.
    pub fn step(&mut self, seconds: f64) -> &Frame {
        self.advance(seconds);
        self.frame.clear();
        self.population.write_frame(&self.rigs, &mut self.frame);
        &self.frame
    }

    fn wake(&mut self, id: usize, after_seconds: f32) {
        self.due.push(Reverse((self.time + Duration::from_secs_f32(after_seconds), id)));
    }

    fn get(&self, id: usize) -> (CharacterState, Motion) {
        self.population.get(&self.rigs, self.members[id].0).expect("nobody is despawned")
    }

    fn kind_of(&self, id: usize) -> &Kind {
        &self.kinds[id % self.kinds.len()]
    }
}

impl Kind {
    fn of(id: RigId, rig: &Rig) -> Result<Self> {
        let spares_skin = |mesh: &Mesh| {
            mesh.material.is_some_and(|id| rig.materials()[id.index()].tinting != Tinting::All)
        };
        // A strong tint would spoil a rig that takes it on its face too.
        let tint_strength = if rig.meshes().iter().any(spares_skin) { 1.0 } else { 0.3 };
        let (scale, gaits) = (scene::standard_scale(rig)?, Gaits::of(rig)?);
        Ok(Self { rig: id, scale, gaits, tint_strength })
    }
}

/// Homes lie like the seeds of a sunflower: evenly, however many there are.
fn home(index: usize) -> Vec2 {
    let golden_angle = PI * (3.0 - 5.0_f64.sqrt());
    let radius = (index as f64 * SQUARE_METRES_EACH / PI).sqrt();
    (DVec2::from_angle(index as f64 * golden_angle) * radius).as_vec2()
}

/// Short or tall, and slight or stout; one in twelve is a child.
fn build(rng: &mut Rng) -> Vec3 {
    let height = if rng.u8(..12) == 0 { 0.62 } else { 0.88 } + 0.17 * rng.f32();
    let girth = 0.94 + 0.18 * rng.f32();
    height * vec3(girth, 1.0, girth)
}
