//! One frame to measure, and the same frame kept in a population.

use throng::{Frame, Rigs, View};

use crate::drawer::Cast;
use crate::retained::Retained;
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

/// A frame's characters as a game would retain them, each playing on where it stands.
pub struct RetainedShot {
    retained: Retained,
    /// Those with extras, which a population cannot hold.
    aside: Frame,
    view: View,
}

impl RetainedShot {
    pub fn new(Shot { cast: Cast { frame, .. }, view, .. }: Shot, changing: f64) -> Self {
        let has_extras = |&index: &usize| frame.extras(index).is_some_and(|own| !own.is_empty());
        let mut members = subset(frame, (0..frame.len()).filter(|index| !has_extras(index)));
        // A clip that stopped at its end would be cheaper to pose than the frame was.
        for state in members.characters_mut() {
            *state = state.with_layers(state.layers().iter().map(|layer| layer.with_looping(true)));
        }
        let aside = subset(frame, (0..frame.len()).filter(has_extras));
        Self { retained: Retained::new(&members, changing), aside, view }
    }

    pub fn advance<'a>(&'a mut self, rigs: &'a Rigs) -> Shot<'a> {
        self.retained.advance(rigs, STEP_SECONDS);
        let cast = Cast { frame: &self.aside, population: Some(&self.retained.population) };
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
