//! Clips. Keys go out as they are, wherever glTF can hold them.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use glam::Vec4;
use gltf::json::accessor::Type;
use gltf::json::animation::{self, Channel, Property, Sampler};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Animation, Index, Node};

use super::Writer;
use super::mesh::Object;
use crate::rig::keys::Target;
use crate::rig::{Clip, Interpolation, JointId, Keys, MorphId, Track};

/// A spline that must become straight lines gets this many between two keys.
const LINES_PER_SPAN: usize = 16;
const PROPERTIES: [(Property, Type); 3] = [
    (Property::Translation, Type::Vec3),
    (Property::Rotation, Type::Vec4),
    (Property::Scale, Type::Vec3),
];

/// Tracks that one sampler holds: one of a joint, or all of a mesh's weights.
struct Curve<'a> {
    node: Index<Node>,
    property: (Property, Type),
    tracks: Vec<Cow<'a, Track>>,
}

impl Writer<'_> {
    pub fn clip(&mut self, clip: &Clip, objects: &[Object]) {
        let mut curves = self.curves(clip, objects);
        curves.iter_mut().for_each(|curve| conform(&mut curve.tracks, clip.duration, false));
        // A glTF animation has a channel, and lasts until its last key.
        if curves.is_empty() {
            let rest = Keys::linear([(0.0, self.rig.joints()[0].rest.scale)]);
            let tracks = vec![Cow::Owned(Track::scale(JointId::new(0), rest))];
            curves.push(Curve { node: Index::new(0), property: PROPERTIES[2], tracks });
        }
        if curves.iter().all(|curve| curve.tracks[0].keys.times.last() < Some(&clip.duration)) {
            conform(&mut curves[0].tracks, clip.duration, true);
        }

        let (mut channels, mut samplers, mut inputs) = (Vec::new(), Vec::new(), HashMap::new());
        for curve in &curves {
            let times = &curve.tracks[0].keys.times;
            let input =
                inputs.entry(bytemuck::cast_slice::<f32, u32>(times)).or_insert_with(|| {
                    let input = self.floats(Type::Scalar, times, None);
                    self.set_range(input, &times[..1], &times[times.len() - 1..]);
                    input
                });
            let sampler = Index::push(&mut samplers, self.sampler(curve, *input));
            let (node, path) = (curve.node, Valid(curve.property.0));
            let target = animation::Target { node, path, extensions: None, extras: None };
            channels.push(Channel { sampler, target, extensions: None, extras: None });
        }
        let name = Some(clip.name.clone());
        self.root.push(Animation { name, channels, samplers, extensions: None, extras: None });
    }

    /// Of two tracks for one thing, the later wins.
    fn curves<'c>(&self, clip: &'c Clip, objects: &[Object]) -> Vec<Curve<'c>> {
        let (mut joints, mut weights) = (BTreeMap::new(), HashMap::new());
        for track in &clip.tracks {
            match track.target {
                Target::Translation(joint) => joints.insert((joint, 0), track),
                Target::Rotation(joint) => joints.insert((joint, 1), track),
                Target::Scale(joint) => joints.insert((joint, 2), track),
                Target::Morph(morph) => weights.insert(morph, track),
            };
        }
        let joints = joints.into_iter().map(|((joint, property), track)| Curve {
            node: Index::new(joint.0.into()),
            property: PROPERTIES[property],
            tracks: vec![Cow::Borrowed(track)],
        });
        let keyed = objects.iter().filter(|own| own.morphs.iter().any(|m| weights.contains_key(m)));
        let keyed = keyed.map(|Object { node, morphs }| {
            let track = |&morph: &MorphId| {
                let rest = || Keys::linear([(0.0, self.rig.morphs()[morph.index()].rest)]);
                weights.get(&morph).map_or_else(
                    || Cow::Owned(Track::morph(morph, rest())),
                    |&own| Cow::Borrowed(own),
                )
            };
            let property = (Property::MorphTargetWeights, Type::Scalar);
            Curve { node: *node, property, tracks: morphs.iter().map(track).collect() }
        });
        joints.chain(keyed).collect()
    }

    fn sampler(
        &mut self,
        Curve { tracks, property, .. }: &Curve,
        input: Index<Accessor>,
    ) -> Sampler {
        let (keys, width) = (&tracks[0].keys, property.1.multiplicity());
        let row = |row: usize| {
            tracks
                .iter()
                .flat_map(move |own| own.keys.values[row].to_array().into_iter().take(width))
        };
        let values = Vec::from_iter((0..keys.values.len()).flat_map(row));
        let interpolation = Valid(match keys.interpolation {
            Interpolation::Step => animation::Interpolation::Step,
            Interpolation::Linear => animation::Interpolation::Linear,
            Interpolation::Cubic => animation::Interpolation::CubicSpline,
        });
        let output = self.floats(property.1, &values, None);
        Sampler { input, output, interpolation, extensions: None, extras: None }
    }
}

/// Gives tracks the same times, which rise from zero or later to the clip's end or sooner, or `to_end`.
fn conform(tracks: &mut [Cow<Track>], duration: f32, to_end: bool) {
    let Keys { times, interpolation, .. } = &tracks[0].keys;
    let is_alike =
        |own: &Cow<Track>| own.keys.times == *times && own.keys.interpolation == *interpolation;
    let fits = times.is_sorted_by(|a, b| a < b)
        && times.iter().all(|time| (0.0..=duration).contains(time))
        && (times.len() > 1 || *interpolation != Interpolation::Cubic);
    if fits && !to_end && tracks.iter().all(is_alike) {
        return;
    }

    let mut times = vec![0.0, duration];
    for Keys { times: own, interpolation, .. } in tracks.iter().map(|track| &track.keys) {
        times.extend(own);
        for span in own.windows(2).filter(|_| *interpolation == Interpolation::Cubic) {
            let step = (span[1] - span[0]) / LINES_PER_SPAN as f32;
            times.extend((1..LINES_PER_SPAN).map(|line| span[0] + step * line as f32));
        }
    }
    // Two keys cannot share a time, so a jump starts at the float before.
    let jumps = |&time: &f32| tracks.iter().any(|track| track.just_before(time) != track.at(time));
    times.sort_by(f32::total_cmp);
    times.dedup();
    times.extend(Vec::from_iter(times.iter().copied().filter(jumps).map(f32::next_down)));
    times.retain(|time| (0.0..=duration).contains(time));
    times.sort_by(f32::total_cmp);
    times.dedup();
    for track in tracks {
        let values: Vec<Vec4> = times.iter().map(|&time| track.at(time)).collect();
        let keys = Keys::new(Interpolation::Linear, times.clone(), values);
        *track = Cow::Owned(Track { target: track.target, keys });
    }
}
