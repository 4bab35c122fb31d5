//! Blend shapes. A channel with in-between shapes becomes a morph for each of them.

use std::collections::HashMap;

use glam::Vec3;

use super::{Reader, vec3};
use crate::import::shortened;
use crate::rig::error::within;
use crate::rig::ids::MAX_IDS;
use crate::rig::{Keys, MorphDelta, MorphId, MorphTarget, RigError};

/// A blend channel: one slider that passes through its shapes in turn.
pub(super) struct Channel {
    /// The slider values at which a shape is whole, rising, with zero for the plain mesh.
    stops: Vec<f32>,
    /// Each shape's morph and stop, in the file's order.
    pub morphs: Vec<(MorphId, f32)>,
}

impl Channel {
    /// The weight of the shape at `stop`. Past the outer stops, the nearest span goes on.
    fn weight(&self, stop: f32, slider: f32) -> f32 {
        if self.stops.len() < 2 {
            return 0.0;
        }
        let next = self.stops.partition_point(|&s| s <= slider).clamp(1, self.stops.len() - 1);
        let (from, to) = (self.stops[next - 1], self.stops[next]);
        let along = (slider - from) / (to - from);
        f32::from(stop == to) * along + f32::from(stop == from) * (1.0 - along)
    }

    /// The curve of one shape's weight. It bends wherever the slider passes a stop.
    pub fn curve(&self, stop: f32, slider: &[(f32, f32)]) -> Keys<f32> {
        let own = self.stops.partition_point(|&s| s < stop);
        let bends = &self.stops[own.saturating_sub(1)..self.stops.len().min(own + 2)];
        let mut keys = Vec::from_iter(slider.first().copied());
        for (&(start, from), &(end, to)) in slider.iter().zip(slider.iter().skip(1)) {
            let first_new = keys.len();
            for &bend in bends.iter().filter(|&&bend| from.min(to) < bend && bend < from.max(to)) {
                keys.push(((start + (end - start) * (bend - from) / (to - from)).min(end), bend));
            }
            if to < from {
                keys[first_new..].reverse();
            }
            keys.push((end, to));
        }
        Keys::linear(keys.into_iter().map(|(time, slider)| (time, self.weight(stop, slider))))
    }
}

impl Reader<'_, '_> {
    /// The targets of a mesh whose vertices came from these control points.
    pub fn morph_targets(
        &mut self,
        source: &ufbx::Mesh,
        points: &[u32],
    ) -> Result<Vec<MorphTarget>, RigError> {
        let mut vertices_of = HashMap::<u32, Vec<u32>>::new();
        if !source.blend_deformers.is_empty() {
            (0..).zip(points).for_each(|(i, &point)| vertices_of.entry(point).or_default().push(i));
        }
        let mut targets = Vec::new();
        for channel in source.blend_deformers.iter().flat_map(|deformer| &deformer.channels) {
            let morphs = self.channel(channel)?.morphs.clone();
            for (keyframe, (morph, _)) in channel.keyframes.iter().zip(morphs) {
                let deltas = deltas(&keyframe.shape, &vertices_of);
                self.import.budget.morph_deltas.spend(deltas.len())?;
                if !deltas.is_empty() {
                    targets.push(MorphTarget::new(morph, deltas));
                }
            }
        }
        Ok(targets)
    }

    fn channel(&mut self, source: &ufbx::BlendChannel) -> Result<&Channel, RigError> {
        let builder = &mut self.import.builder;
        let id = source.element.element_id;
        if !self.channels.contains_key(&id) {
            within("", "morphs", builder.morphs.len() + source.keyframes.len(), MAX_IDS)?;
            let own_stops = source.keyframes.iter().map(|keyframe| keyframe.target_weight as f32);
            let mut stops: Vec<f32> = own_stops.clone().chain([0.0]).collect();
            stops.sort_by(f32::total_cmp);
            stops.dedup();
            let mut channel = Channel { stops, morphs: Vec::new() };
            // Maya puts the deformer's name first: `blendShape1.smile`.
            let name = shortened(&source.element.name);
            let prefix = name
                .split_once('.')
                .filter(|_| self.scene.metadata.exporter != ufbx::Exporter::BlenderBinary);
            let name = prefix.map_or(name, |(_, own)| own);
            for (rank, stop) in own_stops.enumerate() {
                let is_last = rank + 1 == source.keyframes.len();
                let name = if is_last { name.to_owned() } else { format!("{name}@{stop}") };
                let rest = channel.weight(stop, source.weight as f32);
                channel.morphs.push((builder.add_morph(name, rest), stop));
            }
            self.channels.insert(id, channel);
        }
        Ok(&self.channels[&id])
    }
}

fn deltas(shape: &ufbx::BlendShape, vertices_of: &HashMap<u32, Vec<u32>>) -> Vec<MorphDelta> {
    let mut deltas = Vec::new();
    for (i, (point, &offset)) in
        shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate()
    {
        let weight = shape.offset_weights.get(i).map_or(1.0, |&weight| weight as f32);
        let position = vec3(offset) * weight;
        let normal =
            shape.normal_offsets.get(i).map_or(Vec3::ZERO, |&normal| vec3(normal) * weight);
        if position != Vec3::ZERO || normal != Vec3::ZERO {
            let vertices = vertices_of.get(point).into_iter().flatten();
            deltas.extend(vertices.map(|&vertex| MorphDelta::new(vertex, position, normal)));
        }
    }
    deltas.sort_by_key(|delta| delta.vertex);
    deltas
}
