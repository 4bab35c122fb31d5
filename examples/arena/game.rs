//! The rules. Nothing here knows about the GPU.

use anyhow::Result;
use throng::ecs::{self, AnimatedCharacter, Facing, Position, Velocity, Visibility};
use throng::glam::{Affine3A, Quat, Vec3, vec3};
use throng::hecs::{Entity, Without, World};
use throng::{ClipId, Extras, Frame, Playback, Rigs};

use crate::army::{Archer, Army, Horse, Intent, Soldier, Team};
use crate::poses::Body;
use crate::{level, terrain};

/// The speeds of the mannequin's clips, in metres a second.
pub const WALK: f32 = 1.4;
pub const RUN: f32 = 3.8;
const ACCELERATION: f32 = 9.0;
const TURN_RATE: f32 = 9.0;
/// How far a wave carries, in metres.
const EARSHOT: f32 = 9.0;
/// Further from the hero than this many metres, nobody can see how feet meet the ground.
const FOOTING: f32 = 25.0;

/// View masks: everybody is in the first, and those who show through walls in the second too.
pub const PLAIN: u16 = 1;
pub const SILHOUETTED: u16 = 2;

#[derive(Clone, Copy, Default)]
pub struct Input {
    pub velocity: Vec3,
    pub wave: bool,
}

pub struct Game {
    pub rigs: Rigs,
    body: Body,
    world: World,
    hero: Entity,
    wave: ClipId,
    upper_body_wave: Playback,
    rng: fastrand::Rng,
}

impl Game {
    pub fn new(team_size: u16) -> Result<Self> {
        let (mut rigs, mut world) = (Rigs::new(), World::new());
        let mut army = Army::new(&mut rigs)?;
        let hero = army.spawn_hero(&mut world);
        for (team, side) in [(Team::Blue, -1.0), (Team::Red, 1.0)] {
            for post in level::posts(team_size) {
                army.spawn(&mut world, &rigs, team, post * vec3(side, 1.0, 1.0))?;
            }
        }
        let rig = &rigs[army.mannequin];
        let (wave, upper_body) = (rig.clip("wave")?, rig.mask("upper body")?);
        Ok(Self {
            upper_body_wave: Playback::once(wave).with_mask(upper_body).with_fade(0.25),
            body: army.body,
            rigs,
            world,
            hero,
            wave,
            rng: fastrand::Rng::with_seed(2),
        })
    }

    /// Lets `seconds` pass, and fills `frame` with the result.
    pub fn step(&mut self, input: Input, seconds: f32, frame: &mut Frame) -> Result<()> {
        type Hero<'a> = (&'a Position, &'a mut Intent, &'a mut AnimatedCharacter);
        let (&Position(hero), intent, character) = self.world.query_one_mut::<Hero>(self.hero)?;
        intent.0 = input.velocity;
        if input.wave {
            character.animator.add(self.upper_body_wave.clone());
            self.wave_back(hero);
        }
        self.mill_about(hero, seconds);
        self.accelerate(seconds);
        ecs::integrate(&mut self.world, seconds);
        for position in self.world.query_mut::<&mut Position>().with::<&Velocity>() {
            position.0 = terrain::ground(position.0);
        }
        self.take_aim(hero, seconds);
        ecs::animate(&mut self.world, &self.rigs, seconds, frame);
        self.plant_feet(hero, frame);
        Ok(())
    }

    /// An archer's back follows the hero at once, and the feet come round after it.
    fn take_aim(&mut self, hero: Vec3, seconds: f32) {
        type Bowman<'a> = (&'a Position, &'a mut Facing, &'a mut Extras);
        for (&Position(place), facing, extras) in self.world.query_mut::<Bowman>().with::<&Archer>()
        {
            facing.0 =
                facing.0.rotate_towards(Facing::towards(hero - place).0, 0.4 * seconds).normalize();
            // A long shot goes high.
            let target = hero + Vec3::Y * (1.2 + 0.01 * hero.distance_squared(place));
            self.body.aim_bow(facing.0.inverse() * (target - place), extras);
        }
    }

    /// This comes after the clips, so it changes the frame and not the world. That rules out those who
    /// carry something, which has been put in its place by now.
    fn plant_feet(&self, hero: Vec3, frame: &mut Frame) {
        let walks = |entity| self.world.satisfies::<Without<&Intent, &Horse>>(entity);
        for index in 0..frame.len() {
            let state = &frame.characters()[index];
            if state.position().distance(hero) < FOOTING
                && Entity::from_bits(state.id()).is_some_and(walks)
            {
                self.body.plant_feet(&self.rigs, frame, index);
            }
        }
    }

    fn wave_back(&mut self, hero: Vec3) {
        type Listener<'a> = (&'a mut Soldier, &'a Position, &'a mut AnimatedCharacter);
        for (soldier, &Position(place), character) in
            self.world.query_mut::<Listener>().without::<&Horse>()
        {
            if soldier.team == Team::Blue && place.distance(hero) < EARSHOT {
                let pace = 0.8 + 0.4 * self.rng.f32();
                character.animator.add(self.upper_body_wave.clone().with_speed(pace));
                (soldier.goal, soldier.patience) = (place.move_towards(hero, 1.0), 4.0);
            }
        }
    }

    fn mill_about(&mut self, hero: Vec3, seconds: f32) {
        type Member<'a> = (&'a mut Soldier, &'a Position, &'a mut Intent);
        for (soldier, &Position(place), intent) in self.world.query_mut::<Member>() {
            let (room, haste) = if soldier.team == Team::Red { (4.0, RUN) } else { (1.3, WALK) };
            if place.distance(hero) < room {
                intent.0 = (place - hero).with_y(0.0).normalize_or(Vec3::X) * haste;
                (soldier.goal, soldier.patience) = (place + intent.0 / 2.0, 2.0);
                continue;
            }
            soldier.patience -= seconds;
            if soldier.patience < 0.0 {
                let stray = vec3(self.rng.f32() - 0.5, 0.0, self.rng.f32() - 0.5) * 5.0;
                (soldier.goal, soldier.patience) =
                    (soldier.post + stray, 2.0 + 6.0 * self.rng.f32());
            }
            let ahead = (soldier.goal - place).with_y(0.0);
            intent.0 = if ahead.length() > 0.3 { ahead.normalize() * WALK } else { Vec3::ZERO };
        }
    }

    /// `Velocity` drives the speed blend, so easing it eases the pose, and a wall stops the legs.
    fn accelerate(&mut self, seconds: f32) {
        type Mover<'a> =
            (&'a Intent, &'a Position, &'a mut Velocity, &'a mut Facing, Option<&'a Horse>);
        for (intent, position, velocity, facing, horse) in self.world.query_mut::<Mover>() {
            let eased = velocity.0.move_towards(intent.0, ACCELERATION * seconds);
            velocity.0 = level::slide_along_walls(position.0, eased, seconds);
            if velocity.0.length() > 0.1 {
                let lean = horse.map_or(Quat::IDENTITY, |_| terrain::tilt(position.0));
                let heading = lean * Facing::towards(velocity.0).0;
                facing.0 = facing.0.rotate_towards(heading, TURN_RATE * seconds).normalize();
            }
        }
    }

    /// Makes these the selection, by their ids in a frame.
    pub fn select(&mut self, ids: &[u64]) {
        self.world
            .query_mut::<&mut AnimatedCharacter>()
            .into_iter()
            .for_each(|c| c.highlighted = false);
        for entity in ids.iter().copied().filter_map(Entity::from_bits) {
            if let Ok(character) = self.world.query_one_mut::<&mut AnimatedCharacter>(entity) {
                character.highlighted = true;
            }
        }
        for (character, views) in self.world.query_mut::<(&AnimatedCharacter, &mut Visibility)>() {
            views.0 = if character.highlighted { PLAIN | SILHOUETTED } else { PLAIN };
        }
    }

    /// The hero's index in `frame`.
    pub fn hero_in(&self, frame: &Frame) -> Option<usize> {
        frame.characters().iter().position(|state| state.id() == self.hero.to_bits().get())
    }

    /// From the space of what the character at `index` holds to the world.
    pub fn grip(&self, frame: &Frame, index: usize) -> Option<Affine3A> {
        Some(frame.socket(&self.rigs, index, self.body.left_hand())? * self.body.grip.to_affine())
    }

    pub fn report(&self) -> Result<String> {
        let (mut waving, mut selected) = (0, 0);
        for (character, alive) in &mut self.world.query::<(&AnimatedCharacter, Option<&Intent>)>() {
            waving += u32::from(alive.is_some() && character.animator.is_playing(self.wave));
            selected += u32::from(character.highlighted);
        }
        let Vec3 { x, z, .. } = self.world.get::<&Position>(self.hero)?.0;
        Ok(format!("{x:.1} east, {z:.1} south, {waving} waving, {selected} selected"))
    }
}
