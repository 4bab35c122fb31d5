//! Which characters are under the pointer. Each test narrows down from a box that needs no posing,
//! through a box around the pose, to the posed triangles.

mod ray;
mod volume;

use glam::{Affine3A, Vec2, Vec3};

pub use ray::Ray;
use volume::{Overlap, Volume};

use super::blend::Source;
use super::bounds::character_bounds;
use super::{CharacterState, Extras, Frame, Pose, View};
use crate::rig::{Aabb, Appearance, Mesh, MeshId, Rig, Rigs};

/// Where a [`Ray`] meets a character.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The character's id.
    pub id: u64,
    /// Its index in the frame.
    pub index: usize,
    /// From the ray's origin.
    pub distance: f32,
    /// In the world.
    pub point: Vec3,
}

impl Frame {
    /// The first character that `ray` meets, by its posed triangles at full detail. Hidden meshes and
    /// parts let it through; transparent texels do not.
    pub fn pick(&self, rigs: &Rigs, ray: Ray) -> Option<Hit> {
        let mut pose = Pose::default();
        let mut nearby: Vec<(f32, Target)> = (self.targets(rigs, ray.mask))
            .filter_map(|target| Some((ray.enters(&target.loose_bounds(&mut pose)?)?, target)))
            .collect();
        nearby.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut nearest: Option<Hit> = None;
        for (entry, target) in nearby {
            let is_nearer = |distance: f32| nearest.is_none_or(|hit| distance < hit.distance);
            if !is_nearer(entry) {
                break;
            }
            if !ray.enters(&target.pose(&mut pose)).is_some_and(is_nearer) {
                continue;
            }
            let distances = target.triangles(&pose).filter_map(|triangle| ray.meets(triangle));
            if let Some(distance) = distances.reduce(f32::min).filter(|&least| is_nearer(least)) {
                let (id, index) = (target.state.id, target.index);
                nearest = Some(Hit { id, index, distance, point: ray.at(distance) });
            }
        }
        nearest
    }

    /// The ids, in frame order, of the characters that `view` sees any part of between two opposite
    /// corners, also behind others. Corners are in pixels from the viewport's top left.
    pub fn pick_box(&self, rigs: &Rigs, view: &View, corner: Vec2, opposite: Vec2) -> Vec<u64> {
        let Some(volume) = Volume::behind(view, corner, opposite) else { return Vec::new() };
        let mut pose = Pose::default();
        let is_caught = |target: &Target| {
            let mut overlap = target
                .loose_bounds(&mut pose)
                .map_or(Overlap::Outside, |bounds| volume.overlap(&bounds));
            if overlap == Overlap::Unsure {
                overlap = volume.overlap(&target.pose(&mut pose));
            }
            match overlap {
                Overlap::Outside => false,
                Overlap::Inside => target.meshes().any(|mesh| mesh.triangle_count() > 0),
                Overlap::Unsure => target.triangles(&pose).any(|triangle| volume.touches(triangle)),
            }
        };
        self.targets(rigs, view.mask).filter(is_caught).map(|target| target.state.id).collect()
    }

    fn targets<'a>(&'a self, rigs: &'a Rigs, mask: u16) -> impl Iterator<Item = Target<'a>> {
        let seen = self.characters().iter().enumerate().filter(move |(_, s)| s.views & mask != 0);
        seen.filter_map(|(index, state)| {
            let (rig, extras) = (self.valid_rig(index, rigs)?, self.extras(index));
            let (appearance, to_world) = (self.appearance(index), state.transform().to_affine());
            Some(Target { index, state, rig, extras, appearance, to_world })
        })
    }
}

/// A valid character that may be picked. All that it returns is in world space.
struct Target<'a> {
    index: usize,
    state: &'a CharacterState,
    rig: &'a Rig,
    extras: Option<&'a Extras>,
    appearance: Option<Appearance>,
    to_world: Affine3A,
}

impl Target<'_> {
    /// `None` for a rig with nothing to draw.
    fn loose_bounds(&self, scratch: &mut Pose) -> Option<Aabb> {
        let bounds = character_bounds(self.rig, self.state, self.extras, scratch);
        (!bounds.is_empty()).then(|| bounds.transformed(&self.to_world))
    }

    /// Poses it, and returns a box around that pose.
    fn pose(&self, pose: &mut Pose) -> Aabb {
        pose.evaluate(self.rig, self.state.layers(), self.extras, Source::Baked);
        self.rig
            .bounds
            .around_pose(pose.palette(), pose.morph_weights())
            .transformed(&self.to_world)
    }

    fn meshes(&self) -> impl Iterator<Item = &Mesh> {
        let hidden = &self.extras.unwrap_or(Extras::NONE).hidden_meshes;
        let appearance = self.appearance.unwrap_or_else(|| self.rig.appearance());
        let is_shown =
            move |id| self.rig.customization.shows(&appearance, id) && !hidden.contains(&id);
        let all = (0..).map(MeshId::new).zip(self.rig.meshes());
        all.filter(move |&(id, _)| is_shown(id)).map(|(_, mesh)| mesh)
    }

    fn triangles(&self, pose: &Pose) -> impl Iterator<Item = [Vec3; 3]> {
        self.meshes().flat_map(|mesh| {
            let mut points = pose.skin(mesh).positions;
            points.iter_mut().for_each(|point| *point = self.to_world.transform_point3(*point));
            let (triangles, _) = mesh.indices.as_chunks::<3>();
            triangles.iter().map(move |corners| corners.map(|vertex| points[vertex as usize]))
        })
    }
}

/// A place in a view, from pixels to clip space's X and Y.
fn to_clip(view: &View, pixel: Vec2) -> Vec2 {
    let size = Vec2::from(view.size.map(|pixels| pixels as f32));
    (pixel / size * 2.0 - 1.0) * Vec2::new(1.0, -1.0)
}
