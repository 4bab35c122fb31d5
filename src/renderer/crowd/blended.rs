//! The characters of the blended phase, put in order on the CPU.

use glam::Affine3A;

use super::CrowdOptions;
use super::library::Library;
use crate::animation::bounds::character_bounds;
use crate::animation::view::Frustum;
use crate::animation::{Frame, Pose, View};
use crate::rig::{Aabb, RigId};

/// Neighbours in the order that can share their draws.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub view: usize,
    pub kind: Kind,
    /// Where `lists` has its start and length.
    pub range: u32,
    pub count: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Kind {
    pub rig: RigId,
    pub level: usize,
    pub ghost: bool,
    pub mirrored: bool,
}

#[derive(Default)]
pub(super) struct Blended {
    pub runs: Vec<Run>,
    /// In the form that the vertex shader reads.
    pub lists: Vec<u32>,
    candidates: Vec<(usize, Aabb, Affine3A)>,
    seen: Vec<(f32, Kind, u32)>,
    pose: Pose,
}

impl Blended {
    pub fn arrange(
        &mut self,
        characters: impl Iterator<Item = usize>,
        (library, options): (&Library, &CrowdOptions),
        frame: &Frame,
        views: &[View],
        frustums: &[Frustum],
    ) {
        let resident = |index: usize| library.get(frame.characters()[index].rig).expect("valid");
        self.runs.clear();
        self.lists.clear();
        self.candidates.clear();
        self.candidates.extend(characters.map(|index| {
            let state = &frame.characters()[index];
            let bounds =
                character_bounds(&resident(index).rig, state, frame.extras(index), &mut self.pose);
            (index, bounds, state.transform().to_affine())
        }));

        for (number, (view, frustum)) in views.iter().zip(frustums).enumerate() {
            self.seen.clear();
            for (index, bounds, world) in &self.candidates {
                let state = &frame.characters()[*index];
                if state.views & view.mask == 0 || !frustum.may_see(bounds, world) {
                    continue;
                }
                let pixels = frustum.magnification(bounds, world) * state.scale.abs().max_element();
                let hides =
                    frame.extras(*index).is_some_and(|extras| !extras.hidden_meshes.is_empty());
                let level = resident(*index).level_for(pixels, options.level_error, hides);
                let kind = Kind {
                    rig: state.rig,
                    level,
                    ghost: state.is_ghost(),
                    mirrored: state.is_mirrored(),
                };
                self.seen.push((view.distance_to(state.position), kind, *index as u32));
            }
            self.sort(options.sorted_blended);
            for run in self.seen.chunk_by(|a, b| a.1 == b.1) {
                let (range, count) = (self.lists.len() as u32, run.len() as u32);
                self.runs.push(Run { view: number, kind: run[0].1, range, count });
                self.lists.extend(
                    [range + 2, count].into_iter().chain(run.iter().map(|&(.., index)| index)),
                );
            }
        }
    }

    /// The nearest `limit` go last, from the back. Those beyond are grouped, to take few draws.
    fn sort(&mut self, limit: usize) {
        let from_the_back =
            |a: &(f32, Kind, u32), b: &(f32, Kind, u32)| b.0.total_cmp(&a.0).then(a.2.cmp(&b.2));
        let beyond = self.seen.len().saturating_sub(limit);
        if beyond > 0 {
            self.seen.select_nth_unstable_by(beyond - 1, from_the_back);
        }
        let (far, near) = self.seen.split_at_mut(beyond);
        far.sort_unstable_by_key(|&(_, kind, index)| (std::cmp::Reverse(kind.level), kind, index));
        near.sort_unstable_by(from_the_back);
    }
}
