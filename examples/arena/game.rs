//! The rules. Nothing here knows about the GPU.

use anyhow::Result;
use throng::ecs::{self, AnimatedCharacter, Facing, Position, Tint, Velocity, Visibility};
use throng::glam::{Affine3A, Vec3, vec3};
use throng::hecs::{Entity, World};
use throng::{ClipId, Frame, JointId, Playback, RigBuilder, Rigs, SpeedBlend};

use crate::level;

/// The speeds of the mannequin's clips, in metres a second.
pub const WALK: f32 = 1.4;
pub const RUN: f32 = 3.8;
const ACCELERATION: f32 = 9.0;
const TURN_RATE: f32 = 9.0;
/// How far a wave carries, in metres.
const EARSHOT: f32 = 9.0;

/// View masks: everybody is in the first, and those who show through walls in the second too.
const PLAIN: u16 = 1;
pub const SILHOUETTED: u16 = 2;

#[derive(Clone, Copy, Default)]
pub struct Input {
    pub velocity: Vec3,
    pub wave: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Team {
    Blue,
    Red,
}

/// The component of all but the hero.
struct Soldier {
    team: Team,
    post: Vec3,
    goal: Vec3,
    /// Seconds until it picks another goal.
    patience: f32,
}

/// The velocity that a character is trying to reach.
struct Intent(Vec3);

pub struct Game {
    pub rigs: Rigs,
    pub hand: JointId,
    /// From a prop's own space to the hand's.
    pub grip: Affine3A,
    world: World,
    hero: Entity,
    wave: ClipId,
    upper_body_wave: Playback,
    rng: fastrand::Rng,
}

impl Game {
    pub fn new(team_size: u16) -> Result<Self> {
        let mut builder = RigBuilder::mannequin();
        let upper_body = builder.add_mask("upper body", [(builder.joint("spine")?, 1.0)]);
        let mut rigs = Rigs::new();
        let id = rigs.add(builder.build()?);
        let rig = &rigs[id];
        let (wave, hand) = (rig.clip("wave")?, rig.joint("hand.L")?);
        let gaits = [(rig.clip("idle")?, 0.0), (rig.clip("walk")?, WALK), (rig.clip("run")?, RUN)];
        let locomotion = SpeedBlend::new(gaits);

        let mut rng = fastrand::Rng::with_seed(1);
        let mut body = |place: Vec3, color: Vec3| {
            let character =
                AnimatedCharacter::new(id).playing(&locomotion).at_time(3.0 * rng.f64());
            let (facing, tint) =
                (Facing::towards(vec3(-1.0, 0.0, 1.0) - place), Tint(color.extend(1.0)));
            (character, Position(place), Velocity::default(), Intent(Vec3::ZERO), facing, tint)
        };
        let mut world = World::new();
        let hero = world.spawn(body(Vec3::ZERO, vec3(1.0, 0.75, 0.05)));
        let teams =
            [(Team::Blue, -1.0, vec3(0.1, 0.3, 0.9)), (Team::Red, 1.0, vec3(0.85, 0.1, 0.07))];
        for (team, side, color) in teams {
            for post in level::posts(team_size).map(|post| post * vec3(side, 1.0, 1.0)) {
                let entity = world.spawn(body(post, color));
                let soldier = Soldier { team, post, goal: post, patience: 0.0 };
                world.insert(entity, (soldier, Visibility(PLAIN)))?;
            }
        }

        // Where the palm is in the bind pose, which is easier to say than in the hand's own axes.
        let palm = Affine3A::from_translation(vec3(0.505, 0.905, -0.01));
        Ok(Self {
            grip: rig.joints()[hand.index()].inverse_bind * palm,
            upper_body_wave: Playback::once(wave).with_mask(upper_body).with_fade(0.25),
            rigs,
            hand,
            world,
            hero,
            wave,
            rng,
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
        ecs::animate(&mut self.world, &self.rigs, seconds, frame);
        Ok(())
    }

    fn wave_back(&mut self, hero: Vec3) {
        type Listener<'a> = (&'a mut Soldier, &'a Position, &'a mut AnimatedCharacter);
        for (soldier, &Position(place), character) in self.world.query_mut::<Listener>() {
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
                intent.0 = (place - hero).normalize_or(Vec3::X) * haste;
                (soldier.goal, soldier.patience) = (place + intent.0 / 2.0, 2.0);
                continue;
            }
            soldier.patience -= seconds;
            if soldier.patience < 0.0 {
                let stray = vec3(self.rng.f32() - 0.5, 0.0, self.rng.f32() - 0.5) * 5.0;
                (soldier.goal, soldier.patience) =
                    (soldier.post + stray, 2.0 + 6.0 * self.rng.f32());
            }
            let ahead = soldier.goal - place;
            intent.0 = if ahead.length() > 0.3 { ahead.normalize() * WALK } else { Vec3::ZERO };
        }
    }

    /// `Velocity` drives the speed blend, so easing it eases the pose, and a wall stops the legs.
    fn accelerate(&mut self, seconds: f32) {
        type Mover<'a> = (&'a Intent, &'a Position, &'a mut Velocity, &'a mut Facing);
        for (intent, position, velocity, facing) in self.world.query_mut::<Mover>() {
            let eased = velocity.0.move_towards(intent.0, ACCELERATION * seconds);
            velocity.0 = level::slide_along_walls(position.0, eased, seconds);
            if velocity.0.length() > 0.1 {
                let heading = Facing::towards(velocity.0).0;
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

    pub fn report(&self) -> Result<String> {
        let (mut waving, mut selected) = (0, 0);
        for character in &mut self.world.query::<&AnimatedCharacter>() {
            waving += u32::from(character.animator.is_playing(self.wave));
            selected += u32::from(character.highlighted);
        }
        let Vec3 { x, z, .. } = self.world.get::<&Position>(self.hero)?.0;
        Ok(format!("{x:.1} east, {z:.1} south, {waving} waving, {selected} selected"))
    }
}
