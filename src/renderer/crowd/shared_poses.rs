//! Poses at even steps through each clip in use, which far characters share.
//!
//! This only gives them places. Each frame, the GPU computes those that somebody in view asks for, so
//! nothing is baked ahead and nothing depends on an earlier frame.

use glam::Vec3;

use crate::animation::palettes::rows_per_pose;
use crate::renderer::shaders::{constants, shader_struct};
use crate::rig::packed::{ClipSharing, Ellipsoid};
use crate::rig::{Aabb, Clip, Rig};

shader_struct!(ClipRecord {
    center: [f32; 3],
    error: f32,
    half_size: [f32; 3],
    span: f32,
    steps: u32,
    first_pose: u32,
    first_row: u32,
    request: u32,
    duration: f32,
    padding: [u32; 3],
    far_bounds: [Ellipsoid; 2],
});

impl ClipRecord {
    pub fn bounds(&self) -> Aabb {
        let (center, half_size) = (Vec3::from(self.center), Vec3::from(self.half_size));
        Aabb { min: center - half_size, max: center + half_size }
    }
}

/// How finely clips are shared. It is the same for all, so no rig fares worse for coming late.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Sampling {
    /// The steps that were cooked, halved this many times.
    Halved(u32),
    /// Each clip's first pose.
    First,
    /// The rest pose stands for every clip.
    Rest,
}

/// A rig in use: its number on the GPU, and for each clip and then the rest pose, whether it is in use.
pub(super) type ClipsInUse<'a> = (u32, &'a Rig, &'a [bool]);

#[derive(Default)]
pub(super) struct SharedPoses {
    /// Each rig's in turn: one for each clip, then one for the rest pose.
    pub clips: Vec<ClipRecord>,
    pub poses: usize,
    pub rows: usize,
}

impl SharedPoses {
    /// As finely as `max_rows` allows. Each rig gets one pose, whatever that is.
    pub fn lay_out<'a>(
        &mut self,
        rigs: impl Iterator<Item = ClipsInUse<'a>> + Clone,
        max_rows: usize,
    ) {
        let halvings = (0..=ClipSharing::MAX_STEPS.ilog2()).map(Sampling::Halved);
        let fits = |sampling: &Sampling| {
            let rows = rigs.clone().map(|(_, rig, used)| {
                let clips = (0..used.len()).filter(|&clip| used[clip]);
                let poses = clips.map(|clip| u64::from(sampling.steps(rig, clip)) + 1);
                // Counting a joint at least keeps the poses within what one dispatch can cover.
                poses.sum::<u64>() * rows_per_pose(rig).max(3) as u64
            });
            rows.sum::<u64>() <= max_rows as u64
        };
        let sampling = halvings.chain([Sampling::First]).find(fits).unwrap_or(Sampling::Rest);
        self.clips.clear();
        (self.poses, self.rows) = (0, 0);
        rigs.for_each(|rig| self.add(rig, sampling));
    }

    fn add(&mut self, (number, rig, used): ClipsInUse, sampling: Sampling) {
        let rest = self.place(number, rig, rig.table.rest().index(), sampling);
        for (clip, &is_used) in used[..used.len() - 1].iter().enumerate() {
            let record = if is_used && sampling != Sampling::Rest {
                self.place(number, rig, clip, sampling)
            } else {
                // Culling must hold both the clip and what stands for it.
                let bounds = rig.bounds.clips[clip].union(rig.bounds.clips[used.len() - 1]);
                let (center, half_size) = (bounds.center().into(), (bounds.size() / 2.0).into());
                let (duration, far_bounds) =
                    (rig.clips()[clip].duration(), [Ellipsoid::around(&bounds); 2]);
                ClipRecord { center, half_size, error: f32::MAX, duration, far_bounds, ..rest }
            };
            self.clips.push(record);
        }
        self.clips.push(rest);
    }

    fn place(&mut self, number: u32, rig: &Rig, clip: usize, sampling: Sampling) -> ClipRecord {
        let (best, bounds) = (rig.packed.sharing[clip], rig.bounds.clips[clip]);
        let (steps, span) = (sampling.steps(rig, clip), rig.table.timelines[clip].moving_span());
        let anywhere = bounds.size().length();
        let record = ClipRecord {
            center: bounds.center().into(),
            error: match steps {
                0 if span > 0.0 => anywhere,
                0 => 0.0,
                // A vertex moves no further in one long step than in the short ones that it spans.
                _ => anywhere.min(best.error * best.steps.div_ceil(steps) as f32),
            },
            half_size: (bounds.size() / 2.0).into(),
            span: if steps > 0 { span } else { 1.0 },
            steps,
            first_pose: self.poses as u32,
            first_row: self.rows as u32,
            request: constants::REQUESTED | number << constants::RIG_SHIFT | clip as u32,
            duration: rig.clips().get(clip).map_or(0.0, Clip::duration),
            padding: [0; 3],
            far_bounds: rig.packed.far_bounds[clip],
        };
        self.poses += steps as usize + 1;
        self.rows += (steps as usize + 1) * rows_per_pose(rig);
        record
    }
}

impl Sampling {
    fn steps(self, rig: &Rig, clip: usize) -> u32 {
        match self {
            Self::Halved(times) if rig.table.timelines[clip].moving_span() > 0.0 => {
                rig.packed.sharing[clip].steps.div_ceil(1 << times)
            }
            _ => 0,
        }
    }
}
