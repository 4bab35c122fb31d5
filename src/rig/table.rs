//! Every clip of a rig, baked so that a sample is two reads and a lerp.
//!
//! A *channel* is four floats: one for each joint's rotation, translation and scale, then one for
//! each morph weight. A clip is a timeline of *rows*, each holding the channels that move in it.
//! `shaders/pose.comp` reads the same arrays.

use glam::{Quat, Vec4};

use super::keys::Target;
use super::{ClipId, Transform};

/// Where a channel's values are: its index in `values`, with [`Slot::MOVES`] set if every row has
/// its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Slot(pub u32);

impl Slot {
    pub const MOVES: u32 = 1 << 31;

    #[inline(always)]
    pub fn moves(self) -> bool {
        self.0 & Self::MOVES != 0
    }

    /// The index of the channel's value in the row that starts `row` values after the first.
    #[inline(always)]
    pub fn index(self, row: u32) -> usize {
        let all_ones_if_it_moves = (self.0 as i32 >> 31) as u32;
        ((self.0 & !Self::MOVES) + (row & all_ones_if_it_moves)) as usize
    }
}

/// One clip's share of the table.
#[derive(Debug, Clone, Default)]
pub(crate) struct Timeline {
    /// Each row's time. A jump is two rows at one time.
    pub times: Vec<f32>,
    /// For each of some equal spans of time, a row that starts no later.
    pub shortcuts: Vec<u32>,
    pub shortcuts_per_second: f32,
    /// Where its first row is in `values`.
    pub first: u32,
    /// The joint channels that a row holds, in order. Morph weights follow them.
    pub moving: Vec<u32>,
    /// Values in a row.
    pub stride: u32,
    /// One for each channel.
    pub slots: Vec<Slot>,
}

impl Timeline {
    fn index(&mut self, joint_channels: u32) {
        let times = &self.times;
        let count = 2 * times.len();
        let rate = Some(count as f32 / times[times.len() - 1]).filter(|rate| rate.is_finite());
        let rate = rate.unwrap_or(0.0);
        // The last row of an earlier span, by the same rounding that `locate` uses.
        let shortcut = |span: usize| {
            times.partition_point(|time| ((time * rate) as usize) < span).saturating_sub(1) as u32
        };
        (self.shortcuts, self.shortcuts_per_second) = ((0..count).map(shortcut).collect(), rate);
        self.moving = (0..joint_channels).filter(|&at| self.slots[at as usize].moves()).collect();
    }

    /// The time from which nothing changes any more.
    pub fn moving_span(&self) -> f32 {
        if self.stride == 0 { 0.0 } else { self.times[self.times.len() - 1] }
    }

    /// The row in force at `time`, and how far along it is to the next. Time clamps.
    #[inline]
    pub fn locate(&self, time: f32) -> (usize, f32) {
        let shortcut = ((time * self.shortcuts_per_second) as usize).min(self.shortcuts.len() - 1);
        let mut row = self.shortcuts[shortcut] as usize;
        while let Some(&next) = self.times.get(row + 1) {
            if time < next {
                let start = self.times[row];
                return (row, ((time - start) / (next - start)).max(0.0));
            }
            row += 1;
        }
        (row, 0.0)
    }

    /// How far a row, and the one after it, are from the first.
    #[inline]
    pub fn offsets(&self, row: usize) -> [u32; 2] {
        [row, (row + 1).min(self.times.len() - 1)].map(|row| row as u32 * self.stride)
    }
}

/// The baked clips.
#[derive(Debug, Clone, Default)]
pub(crate) struct Table {
    /// Starts with the rest value of each channel.
    pub values: Vec<Vec4>,
    /// One for each clip, then one for the rest pose.
    pub timelines: Vec<Timeline>,
    /// The joint channels that any clip takes away from their rest value.
    pub animated: Vec<u32>,
    pub joint_count: usize,
}

impl Table {
    pub const ROTATION: usize = 0;
    pub const TRANSLATION: usize = 1;
    pub const SCALE: usize = 2;
    pub const CHANNELS_PER_JOINT: usize = 3;

    /// Fills in the look-ups that follow from the times and slots: `shortcuts`, `moving`, `animated`.
    pub fn index(&mut self) {
        let channels = self.joint_channels() as u32;
        self.timelines.iter_mut().for_each(|timeline| timeline.index(channels));
        let is_animated = |&channel: &u32| {
            self.timelines.iter().any(|clip| clip.slots[channel as usize] != Slot(channel))
        };
        self.animated = (0..channels).filter(is_animated).collect();
    }

    #[inline]
    pub fn joint_channels(&self) -> usize {
        self.joint_count * Self::CHANNELS_PER_JOINT
    }

    #[inline]
    pub fn morph_channel(&self, morph: usize) -> usize {
        self.joint_channels() + morph
    }

    pub fn channel(&self, target: Target) -> usize {
        match target {
            Target::Rotation(joint) => joint.index() * Self::CHANNELS_PER_JOINT + Self::ROTATION,
            Target::Translation(joint) => {
                joint.index() * Self::CHANNELS_PER_JOINT + Self::TRANSLATION
            }
            Target::Scale(joint) => joint.index() * Self::CHANNELS_PER_JOINT + Self::SCALE,
            Target::Morph(morph) => self.morph_channel(morph.index()),
        }
    }

    /// The stand-in clip that holds the rest pose.
    #[inline]
    pub fn rest(&self) -> ClipId {
        ClipId::new(self.timelines.len() - 1)
    }

    /// An instant in a clip, which must exist. Time clamps.
    #[inline]
    pub fn cursor(&self, clip: ClipId, time: f32) -> Cursor<'_> {
        let (row, fraction) = self.timelines[clip.index()].locate(time);
        self.cursor_in_row(clip, row, fraction)
    }

    #[inline]
    pub fn cursor_in_row(&self, clip: ClipId, row: usize, fraction: f32) -> Cursor<'_> {
        let timeline = &self.timelines[clip.index()];
        Cursor {
            values: &self.values,
            slots: &timeline.slots,
            rows: timeline.offsets(row),
            fraction,
        }
    }
}

/// An instant in a baked clip.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub values: &'a [Vec4],
    pub slots: &'a [Slot],
    /// The offsets of the rows before and after.
    pub rows: [u32; 2],
    pub fraction: f32,
}

impl Cursor<'_> {
    #[inline]
    pub fn channel(&self, channel: usize) -> Vec4 {
        let [from, to] = self.rows.map(|row| self.values[self.slots[channel].index(row)]);
        from + (to - from) * self.fraction
    }

    /// A joint's transform, relative to its parent.
    #[inline]
    pub fn joint(&self, joint: usize) -> Transform {
        let first = joint * Table::CHANNELS_PER_JOINT;
        Transform {
            rotation: Quat::from_vec4(self.channel(first + Table::ROTATION).normalize()),
            translation: self.channel(first + Table::TRANSLATION).truncate(),
            scale: self.channel(first + Table::SCALE).truncate(),
        }
    }
}
