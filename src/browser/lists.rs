//! Culls a frame for a camera and a sun, picks levels, and lists who is in each draw.

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec3A};

use super::culling::Culler;
use super::members::MemberLists;
use super::poses::{PoseRequest, Poses};
use super::resident::Resident;
use crate::animation::bounds::{character_bounds, reach_bounds};
use crate::animation::instance::{Instance, push_extras};
use crate::animation::margins::Margins;
use crate::animation::parts::Resolved;
use crate::animation::{Frame, Matrix3x4, Pose, View};
use crate::rig::regions::Correction;
use crate::rig::{Aabb, Appearance, Rig, Rigs};

const CAMERA: usize = 0;
const SUN: usize = 1;
/// The phase after the two views' opaque ones.
const BLENDED: usize = 2;
/// How many blended characters, the nearest, are drawn strictly from the back. Each may cost a draw.
const SORTED_BLENDED: usize = 1024;

/// The rig's number, its batch and material, where `lists` has its list's start and length, that
/// length, and whether its characters are mirrored.
type Draw = [u32; 6];

/// One frame, in the form that `shaders/character.vert` reads.
pub struct Draws<'a> {
    /// What positions count from: a point at the camera.
    pub origin: Vec3,
    /// From there to the clip space of the camera, and of the sun.
    pub to_clip: [Mat4; 2],
    /// No character is nearer to the camera than this.
    pub nearest: f32,
    /// Hidden meshes, then palettes and morph weights.
    pub poses: &'a [[f32; 4]],
    /// Four rows for each character that is seen.
    pub instances: &'a [[u32; 4]],
    /// In step with those, as far as the last whose rig reads its appearance.
    pub appearances: &'a [[[u32; 4]; 3]],
    /// Characters, by their places among the instances.
    pub lists: &'a [u32],
    /// For the camera's opaque phase, the sun, and the camera's blended phase.
    pub phases: &'a [Vec<Draw>; 3],
}

/// Keep one and refill it.
#[derive(Default)]
pub struct DrawLists {
    /// By their slots in `Rigs`.
    residents: Vec<Option<Resident>>,
    numbered: u32,
    /// These three have an entry for each character that is seen.
    requests: Vec<PoseRequest>,
    seen: Vec<Appearance>,
    instances: Vec<Instance>,
    appearances: Vec<[[u32; 4]; 3]>,
    /// For each view, by slot and then by level and side: places in `seen`.
    opaque: [Vec<Vec<Vec<u32>>>; 2],
    blended: Vec<(f32, RunKey, u32)>,
    nearest: f32,
    poses: Poses,
    lists: MemberLists,
    phases: [Vec<Draw>; 3],
    scratch: Pose,
}

/// What characters must have in common to share draws.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RunKey {
    slot: u32,
    level: u8,
    is_ghost: bool,
    is_mirrored: bool,
}

impl DrawLists {
    /// The rigs that have been drawn and are still loaded, with their numbers.
    pub fn rigs(&self) -> impl Iterator<Item = (u32, &Rig)> {
        self.residents.iter().flatten().map(|resident| (resident.number, &*resident.rig))
    }

    /// A picture that holds still can take longer to make.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.poses.is_paused = is_paused;
    }

    /// `views` are the camera and the sun. A level may stray by `level_error` pixels.
    pub fn fill(
        &mut self,
        rigs: &Rigs,
        frame: &Frame,
        views: [View; 2],
        level_error: f32,
    ) -> Draws<'_> {
        self.follow(rigs);
        self.requests.clear();
        self.seen.clear();
        self.blended.clear();
        self.instances.clear();
        self.appearances.clear();
        self.poses.rows.clear();
        self.opaque.iter_mut().flatten().flatten().for_each(Vec::clear);
        self.nearest = f32::MAX;
        let origin = views[CAMERA].origin();
        let views = views.each_ref().map(|view| Culler::new(view, origin));
        for (index, state) in frame.characters().iter().enumerate() {
            if state.views != 0 && frame.valid_rig(index, rigs).is_some() {
                self.classify(frame, index, (&views, origin), level_error);
            }
        }
        self.poses.fill(&self.residents, frame, &self.requests);
        for (instance, &pose) in self.instances.iter_mut().zip(&self.poses.places) {
            instance.details[2] = pose;
        }
        self.list();

        Draws {
            origin,
            to_clip: views.map(|view| view.to_clip),
            nearest: self.nearest,
            poses: &self.poses.rows,
            instances: bytemuck::cast_slice(&self.instances),
            appearances: &self.appearances,
            lists: &self.lists.words,
            phases: &self.phases,
        }
    }

    fn follow(&mut self, rigs: &Rigs) {
        let mut before = std::mem::take(&mut self.residents);
        self.residents.resize_with(rigs.slot_count(), || None);
        self.opaque.iter_mut().for_each(|slots| slots.resize_with(rigs.slot_count(), Vec::new));
        for (id, rig) in rigs.iter() {
            let slot = id.slot as usize;
            let known = before.get_mut(slot).and_then(Option::take);
            let resident = known.filter(|own| Arc::ptr_eq(&own.rig, rig)).unwrap_or_else(|| {
                self.numbered += 1;
                Resident::new(rig.clone(), self.numbered)
            });
            for slots in &mut self.opaque {
                slots[slot].resize_with(2 * resident.draws.len(), Vec::new);
            }
            self.residents[slot] = Some(resident);
        }
    }

    /// By the rules of `classify.comp`, but for its tests against samples and occluders.
    fn classify(
        &mut self,
        frame: &Frame,
        index: usize,
        (views, origin): (&[Culler; 2], Vec3),
        level_error: f32,
    ) {
        let state = &frame.characters()[index];
        let slot = state.rig.slot;
        let resident = self.residents[slot as usize].as_ref().expect("it is valid");
        let (mut request, bounds, typical) = measure(resident, frame, index, &mut self.scratch);
        let mut world = state.transform().to_affine();
        world.translation -= Vec3A::from(origin);
        let scale = state.scale.abs().max_element();
        let center = world.transform_point3a(bounds.center().into());
        let (radius, world) = (bounds.size().length() * scale / 2.0, Matrix3x4::from(world));
        let Resolved { appearance, hides_meshes } = resident.parts.resolve(frame, index);
        let (at, is_ghost, is_mirrored) =
            (self.seen.len() as u32, state.is_ghost(), state.is_mirrored());

        let mut is_aggregate = false;
        for (view, culler) in views.iter().enumerate() {
            if (view == SUN && is_ghost) || !culler.may_see(center, radius) {
                continue;
            }
            let depth = culler.nearest(&typical, &world);
            let pixels = culler.pixels_per_metre * scale / depth.max(1e-6);
            request.pixels = request.pixels.max(pixels);
            let level = resident.picker.pick((&appearance, hides_meshes), pixels, level_error);
            is_aggregate |= resident.rig.packed.levels[level].is_aggregate != 0;
            if !is_ghost {
                self.opaque[view][slot as usize][2 * level + usize::from(is_mirrored)].push(at);
            }
            if view == CAMERA {
                self.nearest = self.nearest.min(culler.nearest(&bounds, &world));
                if is_ghost || resident.has_blended {
                    let key = RunKey { slot, level: level as u8, is_ghost, is_mirrored };
                    self.blended.push((depth, key, at));
                }
            }
        }
        if request.pixels < 0.0 {
            return;
        }
        self.requests.push(request);
        self.seen.push(appearance);

        let mut flags = Instance::flags_of(state);
        if let Some(extras) = frame.extras(index).filter(|_| hides_meshes) {
            let meshes = resident.rig.meshes().len();
            flags |= push_extras(extras, Some(meshes), 0, &mut self.poses.rows);
        }
        self.instances.push(Instance::new(world, state.tint, 0, flags));
        if resident.is_colored {
            let pivot = is_aggregate.then(|| typical.center());
            self.appearances.resize(at as usize, Default::default());
            self.appearances.push(appearance_rows(resident, &appearance, pivot));
        }
    }

    fn list(&mut self) {
        let Self { residents, seen, opaque, blended, lists, phases, .. } = self;
        lists.words.clear();
        phases.iter_mut().for_each(Vec::clear);
        let mut add = |phase: usize, key: RunKey, run: &[u32]| {
            let resident = residents[key.slot as usize].as_ref().expect("it is in use");
            let draws = resident.draws[usize::from(key.level)].iter().filter(|draw| match phase {
                BLENDED => key.is_ghost || draw.is_blended,
                _ => draw.is_solid,
            });
            let (rig, is_mirrored) = (resident.number, key.is_mirrored.into());
            lists.add(run, seen, draws, |draw, list, count| {
                phases[phase].push([rig, draw.batch, draw.material, list, count, is_mirrored]);
            });
        };
        for (view, slots) in opaque.iter().enumerate() {
            for (slot, runs) in (0..).zip(slots) {
                for (at, run) in (0..).zip(runs).filter(|(_, run)| !run.is_empty()) {
                    let key =
                        RunKey { slot, level: at / 2, is_ghost: false, is_mirrored: at % 2 == 1 };
                    add(view, key, run);
                }
            }
        }

        let from_the_back = |a: &(f32, RunKey, u32), b: &(f32, RunKey, u32)| b.0.total_cmp(&a.0);
        let beyond = blended.len().saturating_sub(SORTED_BLENDED);
        if beyond > 0 {
            blended.select_nth_unstable_by(beyond - 1, from_the_back);
        }
        let (far, near) = blended.split_at_mut(beyond);
        far.sort_unstable_by_key(|&(_, key, at)| (std::cmp::Reverse(key.level), key, at));
        near.sort_unstable_by(from_the_back);
        let mut places = Vec::new();
        for run in blended.chunk_by(|a, b| a.1 == b.1) {
            places.clear();
            places.extend(run.iter().map(|&(.., at)| at));
            add(BLENDED, run[0].1, &places);
        }
    }
}

/// What it takes to pose a character; a box that is certain to hold it; and its heaviest clip's, for
/// judging its size.
#[inline]
fn measure(
    resident: &Resident,
    frame: &Frame,
    index: usize,
    scratch: &mut Pose,
) -> (PoseRequest, Aabb, Aabb) {
    let (rig, state) = (&*resident.rig, &frame.characters()[index]);
    let (mut clip, mut time, mut weight) = (rig.table.rest(), 0.0, 0.0);
    let (mut plain, mut overlaid) = (0.0, 0.0);
    for layer in state.layers().iter().filter(|layer| layer.weight > 0.0) {
        *(if layer.is_overlay() { &mut overlaid } else { &mut plain }) += layer.weight;
        if !layer.is_overlay() && layer.weight > weight {
            (clip, time, weight) = (layer.clip, layer.time, layer.weight);
        }
    }
    let others = overlaid + if plain > weight { 1.0 - weight / plain } else { 0.0 };
    let extras = frame.extras(index).filter(|extras| extras.changes_pose());

    let mut typical = rig.bounds.clips[clip.index()];
    let (mut bounds, mut error) = (typical, 0.0);
    if extras.is_some_and(|extras| !extras.palette.is_empty()) {
        bounds = character_bounds(rig, state, extras, scratch);
        (typical, error) = (bounds, f32::MAX);
    } else if others > 0.0 || extras.is_some() {
        bounds = reach_bounds(rig, state);
        error = 2.0 * bounds.max.x * others.min(1.0);
        if let Some(margins) = extras.map(|extras| Margins::of(rig, extras)) {
            [bounds, typical] = [bounds, typical].map(|own| own.padded(margins.growth));
            error += margins.error;
        }
    }
    if resident.largest_correction > 1.0 {
        let scaled = |corner| typical.center().lerp(corner, resident.largest_correction);
        bounds = Aabb { min: scaled(bounds.min), max: scaled(bounds.max) };
    }
    let (index, slot) = (index as u32, state.rig.slot);
    (PoseRequest { index, slot, clip, time, error, pixels: -1.0 }, bounds, typical)
}

/// Its named colours and, with a `pivot`, what corrects an aggregate level. See `buffers.glsl`.
fn appearance_rows(resident: &Resident, own: &Appearance, pivot: Option<Vec3>) -> [[u32; 4]; 3] {
    let regions = pivot.and_then(|_| {
        let sets = || resident.rig.regions_by_set();
        sets().nth(own.texture_set().index()).or_else(|| sets().next())
    });
    let Correction { scale, gain } = Correction::of(regions.unwrap_or_default(), own);
    let [a, b, c] = bytemuck::cast(own.colors);
    let place = pivot.unwrap_or_default().extend(scale.min(resident.largest_correction));
    [[a, b, c, 0], bytemuck::cast(gain), bytemuck::cast(place)]
}
