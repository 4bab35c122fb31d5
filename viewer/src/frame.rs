//! The frame in hand, and what a camera needs to know of it.

use std::collections::BTreeMap;

use anyhow::Result;
use throng::glam::Vec3;
use throng::replay::Camera;
use throng::{Aabb, CharacterState, Frame, Layer, Mesh, Pose, Rig, RigId, Rigs};

/// A sphere around a character at rest, which does not bob as its pose would.
#[derive(Debug, Clone, Copy)]
pub struct Sphere {
    pub center: Vec3,
    pub radius: f32,
}

#[derive(Default)]
pub struct ShownFrame {
    pub rigs: Rigs,
    /// Its own characters, then the ghosts.
    pub frame: Frame,
    pub own_count: usize,
    pub camera: Option<Camera>,
    spheres: BTreeMap<RigId, Sphere>,
}

impl ShownFrame {
    /// Call it once rigs have come or gone.
    pub fn measure_rigs(&mut self) -> Result<()> {
        self.spheres.retain(|&id, _| self.rigs.get(id).is_some());
        for (id, rig) in self.rigs.iter() {
            if self.spheres.contains_key(&id) {
                continue;
            }
            let bounds = posed_bounds(rig, &[], |_| true)?;
            let radius = bounds.size().length() / 2.0;
            self.spheres.insert(id, Sphere { center: bounds.center(), radius });
        }
        Ok(())
    }

    /// The characters that are not from a ghost's recording.
    pub fn own(&self) -> &[CharacterState] {
        &self.frame.characters()[..self.own_count]
    }

    /// `None` for a character that cannot be seen.
    #[inline]
    pub fn sphere(&self, state: &CharacterState) -> Option<Sphere> {
        let sphere = self.spheres.get(&state.rig())?;
        let center =
            state.position() + state.transform().rotation * (state.scale() * sphere.center);
        let radius = sphere.radius * state.scale().abs().max_element();
        let is_seen = state.views() != 0 && center.is_finite() && radius.is_normal();
        is_seen.then_some(Sphere { center, radius })
    }
}

pub fn posed_bounds(rig: &Rig, layers: &[Layer], counts: impl Fn(&Mesh) -> bool) -> Result<Aabb> {
    let pose = Pose::new(rig, layers, None)?;
    Ok(Aabb::around(
        rig.meshes().iter().filter(|mesh| counts(mesh)).flat_map(|mesh| pose.skin(mesh).positions),
    ))
}
