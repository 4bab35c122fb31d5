//! One frame to measure, and the same frame kept in a population.

use throng::{CharacterState, Frame, Member, Motion, Population, Rigs, View};

use crate::drawer::Cast;
use crate::scene::STEP_SECONDS;

#[derive(Clone, Copy)]
pub struct Shot<'a> {
    pub rigs: &'a Rigs,
    pub cast: Cast<'a>,
    pub view: View,
}

impl<'a> Shot<'a> {
    /// With other characters.
    pub fn of(self, frame: &'a Frame) -> Self {
        Self { cast: frame.into(), ..self }
    }
}

/// Any frame's characters as a game would retain them, each playing on where it stands.
pub struct RetainedShot {
    population: Population,
    /// Each as it started. A game sets members from its own data, and does not ask the population.
    members: Vec<(Member, CharacterState)>,
    /// Those with extras, which a population cannot hold.
    aside: Frame,
    view: View,
    /// The share of the members that each step sets anew.
    changing: f64,
    steps: usize,
}

impl RetainedShot {
    pub fn new(Shot { cast: Cast { frame, .. }, view, .. }: Shot, changing: f64) -> Self {
        let has_extras = |&index: &usize| frame.extras(index).is_some_and(|own| !own.is_empty());
        let mut population = Population::new();
        let spawn = |index: usize| {
            let state = frame.characters()[index];
            // A clip that stopped at its end would be cheaper to pose than the frame was.
            let state = state.with_layers(state.layers().iter().map(|it| it.with_looping(true)));
            let member = population.spawn(state, Motion::playing());
            if let Some(appearance) = frame.appearance(index) {
                population.set_appearance(member, appearance);
            }
            (member, state)
        };
        let members = (0..frame.len()).filter(|index| !has_extras(index)).map(spawn).collect();
        let aside = subset(frame, (0..frame.len()).filter(has_extras));
        Self { population, members, aside, view, changing, steps: 0 }
    }

    /// Those that it sets are spread evenly through the crowd, and carry on as they were.
    pub fn advance<'a>(&'a mut self, rigs: &'a Rigs) -> Shot<'a> {
        self.population.advance(STEP_SECONDS);
        self.steps += 1;
        let (all, played) = (self.members.len(), (self.steps as f64 * STEP_SECONDS) as f32);
        let count = (self.changing * all as f64).round() as usize;
        for turn in 0..count {
            let (member, state) = &self.members[(turn * all / count + self.steps) % all];
            let layers = state.layers().iter().map(|layer| layer.with_time(layer.time() + played));
            self.population.set(*member, state.with_layers(layers), Motion::playing());
        }
        let cast = Cast { frame: &self.aside, population: Some(&self.population) };
        Shot { rigs, cast, view: self.view }
    }
}

/// The characters at `indices`, with all that they have.
pub fn subset(frame: &Frame, indices: impl IntoIterator<Item = usize>) -> Frame {
    let mut out = Frame::new();
    for index in indices {
        let place = out.push(frame.characters()[index]);
        frame.appearance(index).into_iter().for_each(|own| out.set_appearance(place, own));
        frame.extras(index).into_iter().for_each(|own| out.extras_mut(place).clone_from(own));
    }
    out
}
