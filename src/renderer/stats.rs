//! What a frame cost.

use std::time::Duration;

/// What a renderer did for its latest frame, and what it holds.
///
/// The four times are wall-clock time on the calling thread, and do not overlap. None includes the
/// GPU's work, or installing a rig.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Bytes copied to the GPU's buffers for the frame. Installing a rig does not count, nor does a
    /// `Crowd`'s table of the rigs and clips in use, which is sent when they change.
    pub upload_bytes: u64,
    /// The same bytes, by buffer.
    pub uploads: Uploads,
    /// Computing poses on the CPU, and writing them where they are uploaded from.
    pub pose_time: Duration,
    /// Checking characters, putting them in the GPU's form, and sorting blended ones.
    pub pack_time: Duration,
    /// Making, cycling and mapping transfer buffers.
    pub map_time: Duration,
    /// Recording copies, compute passes and draws.
    pub record_time: Duration,
    /// Buffers and transfer buffers that had to be made, or made larger. Zero in a steady frame.
    pub buffer_growths: u32,
    /// Draw calls recorded.
    pub draw_calls: u32,
    /// Triangles of the characters drawn.
    pub triangles: u64,
    /// Characters drawn, summed over the views.
    ///
    /// A [`Crowd`](crate::Crowd) takes this, `triangles` and the next four from its
    /// [`counts`](crate::Crowd::counts), which are a few frames old and also go by rig and level. A
    /// [`SkinnedRenderer`](crate::SkinnedRenderer) takes each draw that does not blend as a view.
    pub drawn: usize,
    /// Characters that a view cannot see, summed over the views.
    pub culled: usize,
    /// Those of `culled` that occluders hide.
    pub occluded: usize,
    /// Those of `culled` that fall between a view's samples.
    pub too_small: usize,
    /// Poses that a [`Crowd`](crate::Crowd) computed on the GPU for single characters.
    pub own_poses: usize,
    /// Characters left out because a number was not finite, or an id named nothing.
    pub invalid_characters: usize,
    /// GPU buffers held.
    pub buffers: usize,
    /// Bytes of buffers, transfer buffers and textures held, not counting the copies that SDL keeps
    /// for frames in flight.
    pub gpu_bytes: u64,
}

/// Bytes uploaded for a frame, by buffer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Uploads {
    /// What the CPU posed, at 48 bytes a joint, with morph weights, user data and hidden meshes.
    pub palettes: u64,
    /// A `SkinnedRenderer`'s transforms and tints, at 64 bytes a character, and any appearances.
    pub instances: u64,
    /// A `Crowd`'s characters, at 60 bytes each, and 20 more in a frame with appearances.
    pub states: u64,
    /// Layers that do not fit in a state: for a character with more than two, a mask, an additive
    /// layer or extras, 4 bytes and 8 for each layer after its first. Then a `Crowd`'s overrides, at
    /// 24 to 48 bytes each, and game-set morph weights, at 8, after a header of 12.
    pub extensions: u64,
    /// The order of a `Crowd`'s blended characters.
    pub blended_lists: u64,
    /// The members of a `Population` that have changed, at 96 bytes each; 64 more with several layers,
    /// and 24 more with an appearance.
    pub changes: u64,
}

impl Uploads {
    /// Each field's name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        let Self { palettes, instances, states, extensions, blended_lists, changes } = *self;
        [
            ("palettes", palettes),
            ("instances", instances),
            ("states", states),
            ("extensions", extensions),
            ("blended_lists", blended_lists),
            ("changes", changes),
        ]
        .into_iter()
    }
}

/// For a host with several renderers.
impl std::iter::Sum for FrameStats {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            upload_bytes: a.upload_bytes + b.upload_bytes,
            uploads: Uploads {
                palettes: a.uploads.palettes + b.uploads.palettes,
                instances: a.uploads.instances + b.uploads.instances,
                states: a.uploads.states + b.uploads.states,
                extensions: a.uploads.extensions + b.uploads.extensions,
                blended_lists: a.uploads.blended_lists + b.uploads.blended_lists,
                changes: a.uploads.changes + b.uploads.changes,
            },
            pose_time: a.pose_time + b.pose_time,
            pack_time: a.pack_time + b.pack_time,
            map_time: a.map_time + b.map_time,
            record_time: a.record_time + b.record_time,
            buffer_growths: a.buffer_growths + b.buffer_growths,
            draw_calls: a.draw_calls + b.draw_calls,
            triangles: a.triangles + b.triangles,
            drawn: a.drawn + b.drawn,
            culled: a.culled + b.culled,
            occluded: a.occluded + b.occluded,
            too_small: a.too_small + b.too_small,
            own_poses: a.own_poses + b.own_poses,
            invalid_characters: a.invalid_characters + b.invalid_characters,
            buffers: a.buffers + b.buffers,
            gpu_bytes: a.gpu_bytes + b.gpu_bytes,
        })
    }
}
