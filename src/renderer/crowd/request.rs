//! What the host hands a crowd for one frame.

use super::{MAX_VIEWS, Occluders};
use crate::animation::{Frame, Population, View};
use crate::renderer::RenderError;

/// The characters and views of one frame, for [`Crowd::prepare_with`](crate::Crowd::prepare_with).
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Prepare<'a> {
    pub(super) views: &'a [View],
    pub(super) frame: Option<&'a Frame>,
    pub(super) previous: Option<&'a Frame>,
    pub(super) population: Option<&'a Population>,
    pub(super) motion_vectors: bool,
    pub(super) occluders: [Option<&'a Occluders>; MAX_VIEWS],
    last_occluded: Option<usize>,
}

impl<'a> Prepare<'a> {
    /// Nobody yet, seen from each of `views`.
    pub const fn new(views: &'a [View]) -> Self {
        Self {
            views,
            frame: None,
            previous: None,
            population: None,
            motion_vectors: false,
            occluders: [None; MAX_VIEWS],
            last_occluded: None,
        }
    }

    /// With the characters of `frame`, all of which are uploaded.
    pub const fn frame(self, frame: &'a Frame) -> Self {
        Self { frame: Some(frame), ..self }
    }

    /// With the members of `population`, of which only the changes are uploaded. A crowd keeps one
    /// population; given another, it uploads the whole of that.
    pub const fn population(self, population: &'a Population) -> Self {
        Self { population: Some(population), ..self }
    }

    /// With motion vectors. A population's members are taken back along their motion by its latest
    /// [`advance`](Population::advance), so a jump made by setting one gives no vector. A frame's
    /// characters are matched by id with those of `previous`; one that is new or has teleported does not
    /// move.
    pub const fn motion_vectors(self, previous: Option<&'a Frame>) -> Self {
        Self { motion_vectors: true, previous, ..self }
    }

    /// Leaving out of one view the characters that `occluders` hide from it.
    pub fn occluders(mut self, view: usize, occluders: &'a Occluders) -> Self {
        if let Some(place) = self.occluders.get_mut(view) {
            *place = Some(occluders);
        }
        Self { last_occluded: self.last_occluded.max(Some(view)), ..self }
    }

    /// The present, and with motion vectors the frame before.
    pub(super) fn instants(&self) -> usize {
        1 + usize::from(self.motion_vectors)
    }

    /// Its population's, vacant ones too.
    pub(super) fn slots(&self) -> usize {
        self.population.map_or(0, Population::slot_count)
    }

    pub(super) fn check(&self) -> Result<(), RenderError> {
        let count = self.views.len();
        RenderError::within("views (`MAX_VIEWS`)", count, MAX_VIEWS)?;
        if let Some(index) = self.last_occluded.filter(|&index| index >= count) {
            return Err(RenderError::NoSuchView { index, count });
        }
        let mut each = self.views.iter().zip(self.occluders);
        each.try_for_each(|(view, occluders)| occluders.map_or(Ok(()), |own| own.check(view)))
    }
}
