//! The demo's simulation: a crowd that strolls, pauses and now and then waves.
//!
//! Each character has its own home and its own random numbers. So the same steps give the same
//! frames on any number of threads, and nobody notices when the crowd grows or shrinks.

mod gait;
mod reload;
#[cfg(test)]
mod tests;
mod walker;

use std::f64::consts::PI;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;
use throng::ecs::{self, AnimatedCharacter, CharacterId, Facing, Position, Scale, Tint};
use throng::glam::{DVec2, Vec2, Vec3, vec3};
use throng::hecs::{Entity, World};
use throng::{Frame, Mesh, Rig, RigBuilder, RigId, Rigs, Tinting};

use crate::{rigs, scene};
use gait::Gaits;
pub use reload::Reloader;
use walker::Walker;

const SQUARE_METRES_EACH: f64 = 3.5;
const SEED: u64 = 0x7468_726f_6e67;
const WALKERS_PER_TASK: u32 = 4096;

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
    kinds: Vec<Kind>,
    world: World,
    members: Vec<Entity>,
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
        levels_of_detail: bool,
    ) -> Result<Self> {
        let mut all = Rigs::new();
        for path in paths {
            all.add(rigs::load(Some(path), levels_of_detail)?);
        }
        if paths.is_empty() {
            all.add(rigs::build(built_in(), levels_of_detail)?);
        }
        Self::new(all)
    }

    /// An empty crowd, whose characters will take each of `rigs` in turn.
    pub fn new(rigs: Rigs) -> Result<Self> {
        let kinds = rigs.iter().map(|(id, rig)| Kind::of(id, rig)).collect::<Result<Vec<_>>>()?;
        ensure!(!kinds.is_empty(), "a crowd needs a rig");
        Ok(Self { rigs, frame: Frame::new(), kinds, world: World::new(), members: Vec::new() })
    }

    pub fn count(&self) -> usize {
        self.members.len()
    }

    /// How far from the origin the outermost characters live, in metres.
    pub fn radius(&self) -> f32 {
        home(self.count()).length()
    }

    /// Adds or removes characters at the crowd's edge, from the next step on.
    pub fn resize(&mut self, count: usize) {
        for entity in self.members.drain(count.min(self.members.len())..).rev() {
            self.world.despawn(entity).expect("members are alive");
        }
        let first = self.count();
        let newcomers = (first..count).map(|index| {
            let kind_index = index % self.kinds.len();
            let kind = &self.kinds[kind_index];
            let mut rng = Rng::with_seed(SEED ^ index as u64).fork();
            let scale = kind.scale * build(&mut rng);
            let tint = Vec3::ONE.lerp(CLOTHES[rng.usize(..CLOTHES.len())], kind.tint_strength)
                * (0.75 + 0.25 * rng.f32());
            let tint = if self.rigs[kind.rig].colors().is_empty() { tint } else { Vec3::ONE };
            let mut character = AnimatedCharacter::new(kind.rig);
            let mut walker = Walker::new(kind_index, home(index), scale, rng);
            kind.gaits.iter().for_each(|gaits| walker.start(gaits, &mut character.animator));
            let (position, facing) = walker.placement();
            let id = CharacterId(index as u64);
            (id, character, walker, position, facing, Scale(scale), Tint(tint.extend(1.0)))
        });
        self.members.extend(self.world.spawn_batch(newcomers));
        self.dress(first);
    }

    /// Gives the members from `first` on their appearances. All get one or none does, which keeps
    /// them in order in a frame.
    fn dress(&mut self, first: usize) {
        if self.rigs.iter().any(|(_, rig)| rigs::has_choices(rig)) {
            for (index, &entity) in self.members.iter().enumerate().skip(first) {
                let rig = &self.rigs[self.kinds[index % self.kinds.len()].rig];
                let appearance = rig.random_appearance(index as u64);
                self.world.insert_one(entity, appearance).expect("members are alive");
            }
        }
    }

    /// Puts a reloaded rig in the place of the old one. `kind` must be its own.
    fn replace(&mut self, kind: Kind, rig: Rig) {
        let index =
            self.kinds.iter().position(|old| old.rig == kind.rig).expect("it is the crowd's");
        let growth = kind.scale / self.kinds[index].scale;
        self.rigs.replace(kind.rig, rig);
        self.kinds[index] = kind;
        for (walker, scale) in self.world.query_mut::<(&mut Walker, &mut Scale)>() {
            if walker.kind() == index {
                scale.0 *= growth;
                walker.set_scale(scale.0);
            }
        }
        // Drawing again shows what the artist has added. The ECS must catch up with the new ids first.
        ecs::animate(&mut self.world, &self.rigs, 0.0, &mut self.frame);
        self.dress(0);
    }

    /// Lets `seconds` pass, and gives the frame that results.
    pub fn step(&mut self, seconds: f64) -> &Frame {
        type Member<'a> =
            (&'a mut Walker, &'a mut AnimatedCharacter, &'a mut Position, &'a mut Facing);
        let kinds = &self.kinds;
        let batches = self.world.query_mut::<Member>().into_iter_batched(WALKERS_PER_TASK);
        batches.par_bridge().for_each(|batch| {
            for (walker, character, position, facing) in batch {
                if let Some(gaits) = &kinds[walker.kind()].gaits {
                    walker.step(gaits, seconds as f32, &mut character.animator);
                    (*position, *facing) = walker.placement();
                }
            }
        });
        ecs::animate(&mut self.world, &self.rigs, seconds, &mut self.frame);
        &self.frame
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
