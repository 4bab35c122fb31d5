//! The benchmark scene's characters, kept in a population.

use throng::{Frame, Member, Motion, Population, Rigs};

pub struct Retained {
    pub population: Population,
    members: Vec<Member>,
    /// The share of them that each step sets anew.
    changing: f64,
    steps: usize,
}

impl Retained {
    /// The characters of `frame`, each playing on from where it is.
    pub fn new(frame: &Frame, changing: f64) -> Self {
        let mut population = Population::new();
        let members =
            Vec::from_iter(frame.characters().iter().enumerate().map(|(index, &state)| {
                let member = population.spawn(state, Motion::playing());
                frame
                    .appearance(index)
                    .map(|appearance| population.set_appearance(member, appearance));
                member
            }));
        Self { population, members, changing, steps: 0 }
    }

    /// Those that it sets are spread evenly through the crowd, and carry on as they were.
    pub fn advance(&mut self, rigs: &Rigs, seconds: f64) {
        self.population.advance(seconds);
        self.steps += 1;
        let all = self.members.len();
        let count = (self.changing * all as f64).round() as usize;
        for turn in 0..count {
            let member = self.members[(turn * all / count + self.steps) % all];
            let (state, motion) = self.population.get(rigs, member).expect("nobody leaves");
            self.population.set(member, state, motion);
        }
    }
}
