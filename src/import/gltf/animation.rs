//! Animations, as clips with the file's own keys.

use glam::Quat;

use super::Reader;
use super::json::{Animation, Channel, ChannelTarget, Curve, item};
use crate::rig::{Clip, Interpolation, Keys, MorphId, RigError, Track};

impl Reader<'_, '_> {
    pub fn clip(&mut self, name: &str, animation: &Animation) -> Result<Clip, RigError> {
        let mut tracks = Vec::with_capacity(animation.channels.len());
        let mut ignored = 0;
        for Channel { sampler, target } in &animation.channels {
            let Some((node, path)) = node_and_path(target) else {
                ignored += 1;
                continue;
            };
            let Some(joint) = *item(&self.hierarchy.joints, "node", node)? else { continue };
            let curve = item(&animation.samplers, "sampler", *sampler)?;
            match path {
                "translation" => {
                    tracks.push(Track::translation(joint, self.keys(curve, 1, Into::into)?))
                }
                "rotation" => {
                    tracks.push(Track::rotation(joint, self.keys(curve, 1, Quat::from_array)?))
                }
                "scale" => tracks.push(Track::scale(joint, self.keys(curve, 1, Into::into)?)),
                "weights" => tracks.extend(self.morph_tracks(curve, &self.morphs[node].clone())?),
                _ => ignored += 1,
            }
        }
        if ignored > 0 {
            let message = format_args!("{ignored} tracks that move no joint or morph are left out");
            self.import.warn("track-ignored", format_args!("clip {name:?}"), message);
        }
        Ok(Clip::new(name, tracks))
    }

    /// One curve holds the weights of all of a node's morphs, interleaved.
    fn morph_tracks(&mut self, curve: &Curve, morphs: &[MorphId]) -> Result<Vec<Track>, RigError> {
        if morphs.is_empty() {
            return Ok(Vec::new());
        }
        let all = self.keys(curve, morphs.len(), |[weight]| weight)?;
        let track = |(column, &morph)| {
            let values = all.values.iter().skip(column).step_by(morphs.len()).copied().collect();
            Track::morph(morph, Keys::new(all.interpolation, all.times.clone(), values))
        };
        Ok(morphs.iter().enumerate().map(track).collect())
    }

    fn keys<T, const N: usize>(
        &mut self,
        curve: &Curve,
        columns: usize,
        convert: impl Fn([f32; N]) -> T,
    ) -> Result<Keys<T>, RigError> {
        let (interpolation, per_key) = match curve.interpolation.as_deref().unwrap_or("LINEAR") {
            "LINEAR" => (Interpolation::Linear, 1),
            "STEP" => (Interpolation::Step, 1),
            "CUBICSPLINE" => (Interpolation::Cubic, 3),
            other => {
                return Err(RigError::invalid(
                    "",
                    format_args!("{other:?} is not an interpolation"),
                ));
            }
        };
        let count = self.data.accessor(curve.input)?.count;
        let value_count = count.saturating_mul(columns * per_key);
        self.import.budget.keys.spend(value_count.max(columns))?;
        let times = self.data.read::<f32, 1>(curve.input, count)?.into_flattened();
        let values = self.data.read(curve.output, value_count)?.into_iter().map(convert).collect();
        Ok(Keys::new(interpolation, times, values))
    }
}

fn node_and_path(target: &ChannelTarget) -> Option<(usize, &str)> {
    if let Some(node) = target.node {
        return Some((node, &target.path));
    }
    let pointer = &target.extensions.pointer.pointer;
    let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
    Some((node.parse().ok()?, path))
}
