//! Plays a clip on the source, and writes the target's keys.

use glam::{Quat, Vec3, Vec4};

use super::body::Body;
use super::feet::{self, Step};
use super::links::{Legs, Links};
use super::roles::SIDES;
use super::skeleton::{Placed, half_turn};
use crate::rig::error::within;
use crate::rig::geometry::invert;
use crate::rig::keys::{Target, aligned};
use crate::rig::{Clip, Interpolation, JointId, Keys, Limits, RigError, Track};

/// Seconds between the keys that fill long gaps between the source's own.
const SPACING: f32 = 1.0 / 30.0;
/// Keys that differ by less than this share of their size are the same.
const ROUNDING: f32 = 2e-6;

pub(super) struct Solver<'a> {
    source: &'a Body<'a>,
    target: &'a Body<'a>,
    links: Links,
    /// For each link: from its anchor, in that one's frame.
    levers: Vec<Vec3>,
    /// The nodes of the source that matter, parents first.
    sampled: Vec<usize>,
}

/// The target at one time, in its body's space.
struct Moment {
    /// For each link.
    frames: Vec<Quat>,
    /// For each link. Those with an anchor are filled in by [`Solver::carry`].
    places: Vec<Vec3>,
}

/// A time to sample, and whether it is approached from before, as the first side of a jump is.
type Time = (f32, bool);

impl<'a> Solver<'a> {
    /// `landmarks` are the source's joints that its frames depend on, beside the linked ones.
    pub fn new(
        source: &'a Body,
        target: &'a Body,
        links: Links,
        landmarks: impl Iterator<Item = usize>,
    ) -> Self {
        let place = |joint| target.place(joint, &target.pose);
        let levers = links.all.iter().map(|link| {
            let Some(anchor) = link.anchor.map(|a| links.all[a].joint) else { return Vec3::ZERO };
            target.frame(anchor, &target.pose).inverse() * (place(link.joint) - place(anchor))
        });
        let linked = links.all.iter().flat_map(|link| link.from).flatten();
        let sampled = source.skeleton.with_ancestors(linked.chain(landmarks));
        Self { source, target, levers: levers.collect(), links, sampled }
    }

    /// The joints of the target that it turns.
    pub fn driven(&self) -> impl Iterator<Item = usize> {
        self.links.all.iter().map(|link| link.joint)
    }

    /// The clip must have been checked. `spent` counts the keys worked out so far.
    pub fn tracks(
        &self,
        clip: &Clip,
        spent: &mut usize,
        limits: &Limits,
    ) -> Result<Vec<Track>, RigError> {
        let is_sampled = |joint: JointId| self.sampled.binary_search(&joint.index()).is_ok();
        let tracks =
            clip.tracks.iter().filter(|track| track.target.joint().is_some_and(is_sampled));
        let tracks = Vec::from_iter(tracks);
        let posed = self.target.skeleton.with_ancestors(self.driven());
        let times = times(&tracks, clip.duration, |count| {
            *spent =
                spent.saturating_add(count.saturating_mul(posed.len().max(self.sampled.len())));
            within("", "keys", *spent, limits.keys)
        })?;

        let mut locals = self.source.skeleton.rest();
        let mut pose = self.source.pose.clone();
        let (mut moments, mut steps) = (Vec::with_capacity(times.len()), [Vec::new(), Vec::new()]);
        for &(time, is_before) in &times {
            for track in &tracks {
                let value = if is_before { track.just_before(time) } else { track.at(time) };
                track.target.set(&mut locals, value);
            }
            for &node in &self.sampled {
                pose[node] = self.source.skeleton.above(node, &pose).child(&locals[node]);
            }
            moments.push(self.copy(&pose, &mut steps));
        }
        if let Some(legs) = &self.links.legs {
            self.plant(legs, &steps, &mut moments);
            self.hand_over_travel(legs.hips, &mut moments);
        }
        Ok(self.write(&posed, &times, &moments))
    }

    /// The target with the source's frames. Adds each foot's step.
    fn copy(&self, pose: &[Placed], steps: &mut [Vec<Step>; 2]) -> Moment {
        let Self { source, target, .. } = self;
        let scaled = |node, pose| source.place(node, pose) * (target.size / source.size);
        let mut moment = Moment { frames: Vec::new(), places: Vec::new() };
        for link in &self.links.all {
            let at_ease = target.place(link.joint, &target.pose);
            let (frame, moved) = match link.from {
                Some([from, to]) => (
                    source.frame(from, pose).slerp(source.frame(to, pose), link.blend),
                    scaled(from, pose) - scaled(from, &source.pose),
                ),
                None => (target.frame(link.joint, &target.pose), Vec3::ZERO),
            };
            moment.frames.push(frame);
            moment.places.push(at_ease + moved);
        }
        match &self.links.legs {
            Some(legs) => {
                let [left, right] = legs.sources.map(|[thigh, ..]| scaled(thigh, pose));
                self.hang(legs, left.midpoint(right), &mut moment);
            }
            None => self.carry(&mut moment),
        }
        for (legs, side) in self.links.legs.iter().flat_map(|legs| SIDES.map(|side| (legs, side))) {
            let foot = legs.links[side][2];
            steps[side].push(Step {
                source: scaled(legs.sources[side][2], pose) / target.size,
                copied: moment.places[foot] / target.size,
                frame: moment.frames[foot],
            });
        }
        moment
    }

    /// Places a humanoid by its `waist`, midway between its thighs. Skeletons put their hips
    /// anywhere, but all agree on where the legs start.
    fn hang(&self, legs: &Legs, waist: Vec3, moment: &mut Moment) {
        let [left, right] = legs.links.map(|[thigh, ..]| self.levers[thigh]);
        moment.places[legs.hips] = waist - moment.frames[legs.hips] * left.midpoint(right);
        self.carry(moment);
    }

    /// Places the joints that have an anchor.
    fn carry(&self, Moment { frames, places }: &mut Moment) {
        for (index, link) in self.links.all.iter().enumerate() {
            if let Some(anchor) = link.anchor {
                places[index] = places[anchor] + frames[anchor] * self.levers[index];
            }
        }
    }

    fn plant(&self, legs: &Legs, steps: &[Vec<Step>; 2], moments: &mut [Moment]) {
        let size = self.target.size;
        let [left, right] = legs.sources.map(|[thigh, ..]| self.source.pose[thigh].position());
        let width = left.distance(right) / self.source.size;
        let corrections = SIDES.map(|side| {
            let soles =
                [self.source, self.target].map(|body| body.soles[side].map(|p| p / body.size));
            feet::corrections(&steps[side], soles)
        });
        for (index, moment) in moments.iter_mut().enumerate() {
            let corrections = SIDES.map(|side| corrections[side][index]);
            let [left, right] = legs.links.map(|[thigh, ..]| moment.places[thigh]);
            let (across, waist) = ((left - right) / size, left.midpoint(right));
            let tilt = feet::tilt(across, width, corrections);
            moment.frames[legs.hips] = tilt * moment.frames[legs.hips];
            let gained = (tilt * across - across) / 2.0;
            let corrections = [corrections[0] - gained, corrections[1] + gained];
            let shift = feet::shift(SIDES.map(|side| steps[side][index].source.y), corrections);
            for ([thigh, shin, foot], correction) in legs.links.into_iter().zip(corrections) {
                let [hip, knee, ankle] = [thigh, shin, foot].map(|link| moment.places[link] / size);
                let hinge = moment.frames[thigh] * Vec3::X;
                let turns = feet::reach([knee - hip, ankle - knee], hinge, correction - shift);
                for (link, turn) in [thigh, shin].into_iter().zip(turns) {
                    moment.frames[link] = turn * moment.frames[link];
                }
            }
            self.hang(legs, waist + shift * size, moment);
        }
    }

    /// Where the source's root stands still, the joint for root motion follows the hips instead.
    fn hand_over_travel(&self, hips: usize, moments: &mut [Moment]) {
        let Some(carrier) = self.links.carrier else { return };
        let [start, first] = [carrier, hips].map(|link| moments[0].places[link]);
        let still = 1e-4 * self.target.size;
        if moments.iter().all(|moment| moment.places[carrier].distance(start) < still) {
            for Moment { places, .. } in moments {
                places[carrier] = start + (places[hips] - first).with_y(0.0);
            }
        }
    }

    /// Keys for the `posed` nodes. Those without a link hold the reference pose.
    fn write(&self, posed: &[usize], times: &[Time], moments: &[Moment]) -> Vec<Track> {
        let Body { skeleton, axes, origin, .. } = self.target;
        let mut link_of = vec![None; skeleton.len()];
        self.driven().enumerate().for_each(|(link, joint)| link_of[joint] = Some(link));
        // Only a joint whose parent does not carry it needs keys for its place.
        let is_loose = Vec::from_iter(self.links.all.iter().map(|link| {
            link.anchor.is_none()
                || link.anchor != skeleton.ancestors(link.joint).find_map(|up| link_of[up])
        }));

        let mut pose = self.target.pose.clone();
        let mut curves = vec![[Vec::new(), Vec::new()]; posed.len()];
        for Moment { frames, places } in moments {
            for (&node, [rotations, translations]) in posed.iter().zip(&mut curves) {
                let (above, mut local) = (skeleton.above(node, &pose), self.target.locals[node]);
                if let Some(link) = link_of[node] {
                    let turned = *axes * frames[link] * self.target.frames[node].inverse();
                    local.rotation =
                        (above.rotation.inverse() * turned * half_turn(local.scale)).normalize();
                    if let Some(inverse) = invert(&above.matrix).filter(|_| is_loose[link]) {
                        local.translation = inverse.transform_point3(*axes * places[link] + origin);
                    }
                }
                pose[node] = above.child(&local);
                let before =
                    rotations.last().copied().unwrap_or(skeleton.nodes[node].rest.rotation.into());
                rotations.push(aligned(local.rotation.into(), before));
                translations.push(local.translation.extend(0.0));
            }
        }

        let mut tracks = Vec::new();
        for (&node, [rotations, translations]) in posed.iter().zip(curves) {
            let (joint, rest) = (JointId::new(node), skeleton.nodes[node].rest);
            let rest_translation = rest.translation.extend(0.0);
            tracks.extend(track(Target::Rotation(joint), times, rotations, rest.rotation.into()));
            tracks.extend(track(Target::Translation(joint), times, translations, rest_translation));
        }
        tracks
    }
}

/// The source's keys, both sides of each jump, and more in long gaps. `allow` is asked before memory
/// is spent on them.
fn times(
    tracks: &[&Track],
    duration: f32,
    mut allow: impl FnMut(usize) -> Result<(), RigError>,
) -> Result<Vec<Time>, RigError> {
    let (mut keys, mut jumps) = (vec![0.0, duration], Vec::new());
    let mut previous: &[f32] = &[];
    for track in tracks {
        let inner = track.keys.times.iter().filter(|&&time| time > 0.0 && time <= duration);
        if track.keys.times != previous {
            previous = &track.keys.times;
            keys.extend(inner.clone());
        }
        if track.keys.interpolation == Interpolation::Step || !previous.is_sorted_by(|a, b| a < b) {
            jumps.extend(inner.filter(|&&time| track.just_before(time) != track.at(time)));
        }
    }
    keys.sort_by(f32::total_cmp);
    keys.dedup();
    jumps.sort_by(f32::total_cmp);

    let mut times = vec![(0.0, false)];
    allow(1)?;
    for (&start, &end) in keys.iter().zip(&keys[1..]) {
        let parts = (((end - start) / SPACING).round() as usize).max(1);
        let is_jump = jumps.binary_search_by(|jump: &f32| jump.total_cmp(&end)).is_ok();
        allow(parts.saturating_add(is_jump.into()))?;
        let between = |part| (start + (end - start) * (part as f32 / parts as f32)).min(end);
        times.extend((1..parts).map(|part| (between(part), false)));
        times.extend(is_jump.then_some((end, true)));
        times.push((end, false));
    }
    Ok(times)
}

/// One key if the values hold still, and no track if they hold at rest.
fn track(target: Target, times: &[Time], mut values: Vec<Vec4>, rest: Vec4) -> Option<Track> {
    let holds = |at: Vec4| values.iter().all(|value| value.distance(at) <= ROUNDING * at.length());
    if holds(rest) {
        return None;
    }
    let count = if holds(values[0]) { 1 } else { values.len() };
    values.truncate(count);
    let times = times[..count].iter().map(|&(time, _)| time).collect();
    Some(Track { target, keys: Keys::new(Interpolation::Linear, times, values) })
}
