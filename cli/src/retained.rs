//! The benchmark scene's characters, kept in a population.

use throng::glam::Vec3;
use throng::{CharacterState, Frame, Layer, Member, Motion, Population, Rigs};

pub struct Retained {
    pub population: Population,
    /// What a game would know of each.
    people: Vec<Person>,
    /// All else is the same for everybody.
    template: Option<CharacterState>,
    /// The share of them that each step sets anew.
    changing: f64,
    steps: usize,
    time: f64,
}

struct Person {
    member: Member,
    id: u64,
    position: Vec3,
    /// How far through its clips it started, from 0 to 1.
    phase: f32,
}

impl Retained {
    /// The characters of `frame`, each playing on from where it is.
    pub fn new(frame: &Frame, phase: impl Fn(usize) -> f64, changing: f64) -> Self {
        let mut population = Population::new();
        let people = Vec::from_iter(frame.characters().iter().enumerate().map(|(index, state)| {
            let member = population.spawn(*state, Motion::playing());
            if let Some(appearance) = frame.appearance(index) {
                population.set_appearance(member, appearance);
            }
            let phase = phase(index) as f32;
            Person { member, id: state.id(), position: state.position(), phase }
        }));
        let template = frame.characters().first().copied();
        Self { population, people, template, changing, steps: 0, time: 0.0 }
    }

    /// Those that it sets are spread evenly through the crowd, and carry on as they were.
    pub fn advance(&mut self, rigs: &Rigs, seconds: f64) {
        self.population.advance(seconds);
        (self.steps, self.time) = (self.steps + 1, self.time + seconds);
        let Some(template) = self.template else { return };
        let duration =
            |layer: &Layer| rigs[template.rig()].clips()[layer.clip().index()].duration();
        let clock = |layer: &Layer| {
            let cycles = self.time / f64::from(duration(layer).max(f32::MIN_POSITIVE));
            (*layer, cycles.fract() as f32, duration(layer))
        };
        let clocks = Vec::from_iter(template.layers().iter().map(clock));

        let all = self.people.len();
        let count = (self.changing * all as f64).round() as usize;
        for turn in 0..count {
            let person = &self.people[(turn * all / count + self.steps) % all];
            let layers = clocks.iter().map(|&(layer, cycles, duration)| {
                let phase = person.phase + cycles;
                layer.with_time(if phase < 1.0 { phase } else { phase - 1.0 } * duration)
            });
            let state = template.with_id(person.id).with_position(person.position);
            self.population.set(person.member, state.with_layers(layers), Motion::playing());
        }
    }
}
