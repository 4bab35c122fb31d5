//! The frame in hand, and what a camera needs to know of it.

use anyhow::Result;
use throng::glam::Vec3;
use throng::replay::Camera;
use throng::{CharacterState, Frame, RigId, Rigs};

use crate::scene;

/// A ball around a character at rest, which does not bob as its pose would.
#[derive(Debug, Clone, Copy)]
pub struct Ball {
    pub center: Vec3,
    pub radius: f32,
}

#[derive(Default)]
pub struct Cast {
    /// Rigs are only ever added.
    pub rigs: Rigs,
    /// Its own characters, then the ghosts.
    pub frame: Frame,
    pub own_count: usize,
    pub camera: Option<Camera>,
    balls: Vec<(RigId, Ball)>,
}

impl Cast {
    pub fn measure_new_rigs(&mut self) -> Result<()> {
        for (id, rig) in self.rigs.iter().skip(self.balls.len()) {
            let bounds = scene::posed_bounds(rig, &[], |_| true)?;
            let radius = bounds.size().length() / 2.0;
            self.balls.push((id, Ball { center: bounds.center(), radius }));
        }
        Ok(())
    }

    /// The characters that are not from a ghost's recording.
    pub fn own(&self) -> &[CharacterState] {
        &self.frame.characters()[..self.own_count]
    }

    /// `None` for a character that cannot be seen.
    pub fn ball(&self, state: &CharacterState) -> Option<Ball> {
        let (_, ball) = self.balls.iter().find(|(rig, _)| *rig == state.rig())?;
        let center = state.transform().to_affine().transform_point3(ball.center);
        let radius = ball.radius * state.scale().abs().max_element();
        let is_seen = state.views() != 0 && center.is_finite() && radius.is_normal();
        is_seen.then_some(Ball { center, radius })
    }
}
