//! Who there is: soldiers on foot, each with a loadout of its own, archers, riders and the fallen.

use std::f32::consts::{FRAC_PI_2, TAU};

use anyhow::Result;
use fastrand::Rng;
use throng::ecs::{AnimatedCharacter, AttachedTo, Facing, Position, Tint, Velocity, Visibility};
use throng::glam::{Quat, Vec3, vec3};
use throng::hecs::{Entity, World};
use throng::{Extras, Playback, RigId, Rigs, SpeedBlend, Transform};

use crate::game::{PLAIN, RUN, WALK};
use crate::poses::Body;
use crate::{models, terrain};

#[derive(Clone, Copy, PartialEq)]
pub enum Team {
    Blue,
    Red,
}

/// The component of all who mill about.
pub struct Soldier {
    pub team: Team,
    pub post: Vec3,
    pub goal: Vec3,
    /// Seconds until it picks another goal.
    pub patience: f32,
}

/// The velocity that a character is trying to reach.
pub struct Intent(pub Vec3);

/// Stands at its post, and aims at the hero.
pub struct Archer;

/// Leans with the ground, where all others stay upright.
pub struct Horse;

/// The rigs, and what it takes to spawn a character of each.
pub struct Army {
    pub body: Body,
    pub mannequin: RigId,
    horse: RigId,
    bow: RigId,
    banner: RigId,
    locomotion: SpeedBlend,
    trotting: SpeedBlend,
    rng: Rng,
}

impl Army {
    pub fn new(rigs: &mut Rigs) -> Result<Self> {
        let [mannequin, horse, bow, banner] =
            [models::soldier()?, models::horse()?, models::bow()?, models::banner()?]
                .map(|rig| rigs.add(rig));
        let (rig, mount) = (&rigs[mannequin], &rigs[horse]);
        let gaits = [(rig.clip("idle")?, 0.0), (rig.clip("walk")?, WALK), (rig.clip("run")?, RUN)];
        Ok(Self {
            body: Body::new(rig)?,
            mannequin,
            horse,
            bow,
            banner,
            locomotion: SpeedBlend::new(gaits),
            trotting: SpeedBlend::new([
                (mount.clip("stand")?, 0.0),
                (mount.clip("trot")?, models::TROT),
            ]),
            rng: Rng::with_seed(1),
        })
    }

    pub fn spawn_hero(&mut self, world: &mut World) -> Entity {
        self.spawn_mover(world, false, Vec3::ZERO, Tint(vec3(1.0, 0.75, 0.05).extend(1.0)))
    }

    /// Fills a post, mostly with a soldier on foot.
    pub fn spawn(&mut self, world: &mut World, rigs: &Rigs, team: Team, post: Vec3) -> Result<()> {
        let color = if team == Team::Blue { vec3(0.1, 0.3, 0.9) } else { vec3(0.85, 0.1, 0.07) };
        let (tint, plain) = (Tint(color.extend(1.0)), Visibility(PLAIN));
        let soldier = Soldier { team, post, goal: post, patience: 0.0 };
        let (rig, place) = (&rigs[self.mannequin], terrain::ground(post));
        let idle = AnimatedCharacter::new(self.mannequin).playing(rig.clip("idle")?);
        let idle = idle.at_time(3.0 * self.rng.f64());
        let (hand, grip) = (self.body.left_hand(), self.body.grip);
        let loadout = rig.random_appearance(self.rng.u64(..));
        // For those who need their hands for something else.
        let hands = rig.slots().iter().filter(|slot| slot.name.ends_with("hand"));
        let held = hands.flat_map(|slot| &slot.choices).filter_map(|&(part, _)| part);
        let empty_handed = held.fold(loadout, |all, part| all.with_part(part, false));
        let in_hand = |of| AttachedTo::new(of, hand).with_offset(grip);
        match self.rng.u8(..100) {
            0..6 => {
                let pose = Playback::hold(rig.clip(["idle", "wave"][self.rng.usize(..2)])?);
                let corpse = AnimatedCharacter::new(self.mannequin)
                    .playing(pose.at_time(1.0).with_speed(0.0));
                let lying = terrain::tilt(post)
                    * Quat::from_rotation_y(TAU * self.rng.f32())
                    * Quat::from_rotation_x(-FRAC_PI_2);
                // Its origin is at its heels, and its middle should be at the post.
                let heels = Position(place + lying * vec3(0.0, -0.9, 0.1));
                let faded = Tint((color * 0.4).extend(1.0));
                world.spawn((corpse, heels, Facing(lying), faded, empty_handed, plain));
            }
            6..16 if team == Team::Red => {
                let placing = (Position(place), Facing::towards(-post));
                let archer = world.spawn((
                    idle,
                    placing.0,
                    placing.1,
                    tint,
                    plain,
                    empty_handed,
                    Archer,
                    Extras::default(),
                ));
                world.spawn((AnimatedCharacter::new(self.bow), in_hand(archer), plain));
            }
            16..20 => {
                let flying =
                    AnimatedCharacter::new(self.banner).playing(rigs[self.banner].clip("fly")?);
                let horse = self.spawn_mover(world, true, post, tint);
                world.insert(horse, (soldier, Horse, plain))?;
                let seat = Transform::from_translation(Vec3::Y * -0.82);
                let seat =
                    AttachedTo::new(horse, rigs[self.horse].joint("back")?).with_offset(seat);
                let rider =
                    world.spawn((idle, seat, self.body.riding(), tint, empty_handed, plain));
                world.spawn((flying.at_time(self.rng.f64()), in_hand(rider), tint, plain));
            }
            _ => {
                let entity = self.spawn_mover(world, false, post, tint);
                world.insert(entity, (soldier, loadout, plain))?;
            }
        }
        Ok(())
    }

    fn spawn_mover(
        &mut self,
        world: &mut World,
        is_horse: bool,
        place: Vec3,
        tint: Tint,
    ) -> Entity {
        let (rig, gaits) = if is_horse {
            (self.horse, &self.trotting)
        } else {
            (self.mannequin, &self.locomotion)
        };
        let character = AnimatedCharacter::new(rig).playing(gaits).at_time(3.0 * self.rng.f64());
        let lean = if is_horse { terrain::tilt(place) } else { Quat::IDENTITY };
        let facing = Facing(lean * Facing::towards(vec3(-1.0, 0.0, 1.0) - place).0);
        world.spawn((
            character,
            Position(place),
            Velocity::default(),
            Intent(Vec3::ZERO),
            facing,
            tint,
        ))
    }
}
