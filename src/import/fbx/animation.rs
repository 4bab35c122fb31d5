//! Takes. `ufbx` turns their layers, pivots and Euler curves into linear keys.

use ufbx::{AllocatorOpts, AnimStack, BakeOpts, BakedElement, BakedVec3, ElementType};

use super::{Reader, quat, vec3};
use crate::rig::keys::Target;
use crate::rig::{Clip, Keys, RigError, Track};

/// Curves between sparse keys are sampled at the first multiple of the frame rate that reaches this.
/// Keys on every frame are left alone: their tangents are often flat, and would stutter.
const SAMPLE_RATE: f64 = 60.0;
/// What `ufbx` may allocate for each key that the limits allow.
const BYTES_PER_KEY: usize = 48;

impl Reader<'_, '_> {
    pub fn clip(&mut self, stack: &AnimStack) -> Result<Clip, RigError> {
        let baked = self.bake(stack)?;
        // Takes cut from one timeline each have all of its keys.
        let (start, end) = match baked.playback_duration > 0.0 {
            true => (baked.playback_time_begin, baked.playback_time_end),
            false if baked.key_time_min <= baked.key_time_max => {
                (baked.key_time_min, baked.key_time_max)
            }
            false => (0.0, 0.0),
        };
        let since_start = |time: f64| (time - start) as f32;
        let duration = since_start(end);
        let vectors = |keys: &[BakedVec3]| {
            Keys::linear(keys.iter().map(|key| (since_start(key.time), vec3(key.value))))
        };

        let mut tracks = Vec::new();
        for node in &baked.nodes {
            let Some(joint) = self.joints[node.typed_id as usize] else { continue };
            let turns = node.rotation_keys.iter().map(|k| (since_start(k.time), quat(k.value)));
            let own = [
                Track::translation(joint, vectors(&node.translation_keys)),
                Track::rotation(joint, Keys::linear(turns)),
                Track::scale(joint, vectors(&node.scale_keys)),
            ];
            // Exporters key every object. One that never moves should not cost a joint.
            let is_bone =
                super::artists_node(&self.scene.nodes[node.typed_id as usize]).bone.is_some();
            if is_bone || !own.iter().all(|track| self.holds_rest(track)) {
                own.into_iter().try_for_each(|track| self.keep(track, duration, &mut tracks))?;
            }
        }
        for element in &baked.elements {
            let percent = element.props.iter().find(|prop| prop.name == "DeformPercent");
            let (Some(channel), Some(percent)) = (self.channels.get(&element.element_id), percent)
            else {
                continue;
            };
            let slider =
                percent.keys.iter().map(|k| (since_start(k.time), k.value.x as f32 / 100.0));
            let slider: Vec<_> = slider.collect();
            for (morph, stop) in channel.morphs.clone() {
                let curve = self.channels[&element.element_id].curve(stop, &slider);
                self.keep(Track::morph(morph, curve), duration, &mut tracks)?;
            }
        }
        let ignored: usize = baked.elements.iter().map(|own| self.changes_of_look(own)).sum();
        if ignored > 0 {
            let place = format_args!("clip {:?}", &*stack.element.name);
            let message = format_args!("{ignored} tracks of materials or visibility are left out");
            self.import.warn("track-ignored", place, message);
        }
        let mut clip = Clip::new(&*stack.element.name, tracks);
        clip.duration = duration;
        Ok(clip)
    }

    /// Exporters key much else, such as a control's own attributes, that would not show anyway.
    fn changes_of_look(&self, baked: &BakedElement) -> usize {
        let kind = self.scene.elements[baked.element_id as usize].type_;
        let is_material = matches!(kind, ElementType::Material | ElementType::Texture);
        let changing = baked.props.iter().filter(|prop| !prop.constant_value);
        changing.filter(|prop| is_material || prop.name == "Visibility").count()
    }

    fn bake(&self, stack: &AnimStack) -> Result<ufbx::BakedAnimRoot, RigError> {
        let memory_limit = self.import.builder.options.limits.keys.saturating_mul(BYTES_PER_KEY);
        let memory_limit = memory_limit.max(1 << 20);
        let allocator = || AllocatorOpts { memory_limit, ..AllocatorOpts::default() };
        let frame_rate = self.scene.settings.frames_per_second;
        let frame_rate = if (1.0..=240.0).contains(&frame_rate) { frame_rate } else { 30.0 };
        let options = BakeOpts {
            temp_allocator: allocator(),
            result_allocator: allocator(),
            resample_rate: frame_rate * (SAMPLE_RATE / frame_rate).ceil(),
            max_keyframe_segments: 256,
            step_handling: ufbx::BakeStepHandling::IdenticalTime,
            ..BakeOpts::default()
        };
        ufbx::bake_anim(self.scene, &stack.anim, options).map_err(|error| match error.type_ {
            ufbx::ErrorType::MemoryLimit => {
                RigError::invalid("", "sampling its curves would pass the limit `keys`")
            }
            _ => RigError::invalid(
                "",
                format_args!("its curves are damaged ({})", error.description),
            ),
        })
    }

    fn holds_rest(&self, track: &Track) -> bool {
        let rest = |joint: crate::rig::JointId| self.import.builder.nodes[joint.index()].rest;
        let rest = match track.target {
            Target::Translation(joint) => rest(joint).translation.extend(0.0),
            Target::Rotation(joint) => rest(joint).rotation.into(),
            Target::Scale(joint) => rest(joint).scale.extend(0.0),
            Target::Morph(_) => return false,
        };
        track.keys.values.iter().all(|value| value.distance(rest) <= 1e-6 * rest.length())
    }

    /// Adds the part of a track that is within the take.
    fn keep(
        &mut self,
        mut track: Track,
        duration: f32,
        to: &mut Vec<Track>,
    ) -> Result<(), RigError> {
        let Keys { times, values, .. } = &track.keys;
        let Some(&first) = values.first() else { return Ok(()) };
        track.keys = if values.iter().all(|&value| value == first) {
            Keys::linear([(0.0, first)])
        } else {
            let keys = times.iter().copied().zip(values.iter().copied());
            let inner = keys.filter(|&(time, _)| 0.0 < time && time <= duration);
            let mut keys: Vec<_> = [(0.0, track.at(0.0))].into_iter().chain(inner).collect();
            if keys.last().is_some_and(|&(time, _)| time < duration) {
                keys.push((duration, track.at(duration)));
            }
            Keys::linear(keys)
        };
        self.import.budget.keys.spend(track.keys.times.len())?;
        to.push(track);
        Ok(())
    }
}
