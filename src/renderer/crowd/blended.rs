//! The characters of the blended phase, put in order on the CPU.

use glam::Affine3A;

use super::CrowdOptions;
use super::directory::Directory;
use super::indirect::DrawCommand;
use super::pack::Packer;
use super::resident::{Drawable, Resident};
use super::state::heaviest_clip;
use crate::animation::bounds::{character_bounds, reach_bounds};
use crate::animation::margins::Margins;
use crate::animation::view::Frustum;
use crate::animation::{Extras, Frame, Pose, View};
use crate::renderer::appearance::InUse;
use crate::rig::{Aabb, RigId};

/// Neighbours in the order that can share their draws.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub view: usize,
    pub key: RunKey,
    /// Where `lists` has its start and length.
    pub range: u32,
    pub count: u32,
    pub in_use: InUse,
    /// Where its draws start in `commands`.
    pub first_command: u32,
}

impl Run {
    /// What the blended phase draws of its characters.
    pub fn draws(self, resident: &Resident) -> impl Iterator<Item = Drawable<'_>> {
        let Self { key, in_use, .. } = self;
        let all = 0..resident.levels.all[key.level].draws.len();
        all.map(move |draw| resident.drawable(key.level, draw)).filter(move |own| {
            (key.ghost || own.material.is_blended()) && in_use.may_meet(own.condition())
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RunKey {
    pub rig: RigId,
    /// Among both of its rig's chains.
    pub level: usize,
    pub ghost: bool,
    pub mirrored: bool,
}

/// A character, with the two boxes that `classify.comp` has for it. Its opaque parts are drawn at the
/// level picked there, and its blended ones at the level picked here.
struct Candidate {
    index: usize,
    /// Certain to hold it.
    bounds: Aabb,
    /// For judging its size.
    typical: Aabb,
    world: Affine3A,
}

#[derive(Default)]
pub(super) struct Blended {
    pub runs: Vec<Run>,
    /// In the form that the vertex shader reads.
    pub lists: Vec<u32>,
    pub commands: Vec<DrawCommand>,
    candidates: Vec<Candidate>,
    seen: Vec<(f32, RunKey, u32)>,
    pose: Pose,
}

impl Blended {
    pub fn arrange(
        &mut self,
        packer: &Packer,
        (directory, options): (&Directory, &CrowdOptions),
        frame: &Frame,
        views: &[View],
        frustums: &[Frustum],
    ) {
        let resident = |index: usize| directory.resident(frame.characters()[index].rig);
        self.runs.clear();
        self.lists.clear();
        self.commands.clear();
        self.candidates.clear();
        self.candidates.extend(packer.blended().map(|index| {
            let (state, rig) = (&frame.characters()[index], &resident(index).rig);
            let extras = frame.extras(index).filter(|extras| extras.changes_pose());
            let clip = directory.clip_bounds(state.rig, heaviest_clip(rig, state.layers()));
            let mut bounds_with =
                |extras: Option<&Extras>| character_bounds(rig, state, extras, &mut self.pose);
            let [bounds, typical] = match (packer.cpu_pose(index), extras) {
                (Some(pose), _) if pose.has_room => [bounds_with(extras); 2],
                (None, Some(extras)) => {
                    let growth = Margins::of(rig, extras).growth;
                    [reach_bounds(rig, state), clip].map(|bounds| bounds.padded(growth))
                }
                _ => [bounds_with(None).union(clip), clip],
            };
            Candidate { index, bounds, typical, world: state.transform().to_affine() }
        }));

        for (number, (view, frustum)) in views.iter().zip(frustums).enumerate() {
            self.seen.clear();
            for Candidate { index, bounds, typical, world } in &self.candidates {
                let state = &frame.characters()[*index];
                if state.views & view.mask == 0 || !frustum.may_see(bounds, world) {
                    continue;
                }
                let pixels =
                    frustum.magnification(typical, world) * state.scale.abs().max_element();
                let Resident { parts, levels, .. } = resident(*index);
                let level = levels.pick(&parts.resolve(frame, *index), pixels, options.level_error);
                let key = RunKey {
                    rig: state.rig,
                    level,
                    ghost: state.is_ghost(),
                    mirrored: state.is_mirrored(),
                };
                self.seen.push((view.distance_to(state.position), key, *index as u32));
            }
            self.sort(options.sorted_blended);
            for run in self.seen.chunk_by(|a, b| a.1 == b.1) {
                let (range, count) = (self.lists.len() as u32, run.len() as u32);
                let (key, first_command) = (run[0].1, self.commands.len() as u32);
                let resident @ Resident { parts, .. } = directory.resident(key.rig);
                let each = run.iter().map(|&(.., index)| parts.resolve(frame, index as usize));
                let in_use = each.fold(InUse::default(), |all, own| all.with(&own.appearance));
                let own = Run { view: number, key, range, count, in_use, first_command };
                self.runs.push(own);
                self.commands.extend(own.draws(resident).map(|Drawable { mesh, .. }| {
                    let indices = mesh.index_count * count.min(mesh.copies);
                    [indices, count.div_ceil(mesh.copies), mesh.first_index(), mesh.base_vertex, 0]
                }));
                self.lists.extend(
                    [range + 2, count].into_iter().chain(run.iter().map(|&(.., index)| index)),
                );
            }
        }
    }

    /// The nearest `limit` go last, from the back. Those beyond are grouped, to take few draws.
    fn sort(&mut self, limit: usize) {
        let from_the_back = |a: &(f32, RunKey, u32), b: &(f32, RunKey, u32)| {
            b.0.total_cmp(&a.0).then(a.2.cmp(&b.2))
        };
        let beyond = self.seen.len().saturating_sub(limit);
        if beyond > 0 {
            self.seen.select_nth_unstable_by(beyond - 1, from_the_back);
        }
        let (far, near) = self.seen.split_at_mut(beyond);
        far.sort_unstable_by_key(|&(_, key, index)| (std::cmp::Reverse(key.level), key, index));
        near.sort_unstable_by(from_the_back);
    }
}
