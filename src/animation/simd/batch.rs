//! Eight characters' layers, sampled and laid out for the kernel.

use glam::Vec4;

use super::LANES;
use crate::animation::layer::Mix;
use crate::animation::{Layer, MAX_LAYERS};
use crate::rig::table::Table;
use crate::rig::{ClipId, Rig};

/// Layers by rank: everybody's first, everybody's second, and so on while any has one.
#[derive(Default)]
pub(in crate::animation) struct Batch {
    plain: [Rank; MAX_LAYERS],
    overlays: [Rank; MAX_LAYERS],
    /// For the additive overlays, the same clips at time zero.
    starts: [Rank; MAX_LAYERS],
    plain_ranks: usize,
    overlay_ranks: usize,
}

impl Batch {
    /// Forgets the samples so far. It must precede a change of rig.
    pub fn reset(&mut self) {
        for rank in self.plain.iter_mut().chain(&mut self.overlays).chain(&mut self.starts) {
            rank.channels.clear();
        }
    }

    /// Samples up to eight characters. Spare lanes keep some earlier pose.
    pub fn sample<'a>(&mut self, rig: &Rig, characters: impl Iterator<Item = &'a [Layer]>) {
        let table = &rig.table;
        (self.plain_ranks, self.overlay_ranks) = (0, 0);
        for (lane, layers) in characters.enumerate() {
            let mix = Mix::new(rig, layers);
            for (rank, &layer) in mix.plain().iter().enumerate() {
                if rank == self.plain_ranks {
                    self.plain[rank].begin(table);
                    self.plain_ranks += 1;
                }
                self.plain[rank].sample(table, lane, layer);
            }
            for (rank, &layer) in mix.overlays().iter().enumerate() {
                if rank == self.overlay_ranks {
                    self.overlays[rank].begin(table);
                    self.starts[rank].begin(table);
                    self.overlay_ranks += 1;
                }
                self.overlays[rank].sample(table, lane, layer);
                if layer.is_additive() {
                    self.starts[rank].sample_rows(table, lane, layer.clip, (0, 0.0));
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn plain(&self) -> &[Rank] {
        &self.plain[..self.plain_ranks]
    }

    /// The overlays, and their clips' starts.
    #[inline(always)]
    pub(super) fn overlays(&self) -> (&[Rank], &[Rank]) {
        (&self.overlays[..self.overlay_ranks], &self.starts[..self.overlay_ranks])
    }
}

/// One channel of eight characters. Lanes `i` and `i + 4` are neighbours, as they share a register
/// until they are transposed.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Channel(pub [[Vec4; 2]; 4]);

impl Channel {
    #[inline(always)]
    fn lane(&mut self, lane: usize) -> &mut Vec4 {
        &mut self.0[lane % 4][lane / 4 % 2]
    }
}

/// One layer of each character. A lane without one has no weight.
pub(super) struct Rank {
    pub layers: [Layer; LANES],
    pub weights: [f32; LANES],
    pub channels: Vec<Channel>,
    /// Whose constant channels each lane holds.
    clips: [ClipId; LANES],
}

impl Default for Rank {
    fn default() -> Self {
        let (layers, clips) = ([Layer::UNUSED; LANES], [ClipId::new(0); LANES]);
        Self { layers, weights: [0.0; LANES], channels: Vec::new(), clips }
    }
}

impl Rank {
    fn begin(&mut self, table: &Table) {
        (self.layers, self.weights) = ([Layer::UNUSED; LANES], [0.0; LANES]);
        if self.channels.is_empty() {
            let rest = &table.values[..table.joint_channels()];
            self.channels.extend(rest.iter().map(|&value| Channel([[value; 2]; 4])));
            self.clips = [table.rest(); LANES];
        }
    }

    #[inline]
    fn sample(&mut self, table: &Table, lane: usize, layer: Layer) {
        (self.layers[lane], self.weights[lane]) = (layer, layer.weight);
        let instant = table.timelines[layer.clip.index()].locate(layer.time);
        self.sample_rows(table, lane, layer.clip, instant);
    }

    /// Lerps two whole rows, which needs no look-up for each channel.
    #[inline]
    fn sample_rows(
        &mut self,
        table: &Table,
        lane: usize,
        clip: ClipId,
        (row, along): (usize, f32),
    ) {
        let (timeline, channels) = (&table.timelines[clip.index()], &mut self.channels[..]);
        if std::mem::replace(&mut self.clips[lane], clip) != clip {
            for channel in table.animated.iter().map(|&channel| channel as usize) {
                *channels[channel].lane(lane) = table.values[timeline.slots[channel].index(0)];
            }
        }
        let [from, to] =
            timeline.offsets(row).map(|at| &table.values[(timeline.first + at) as usize..]);
        for ((&channel, &from), &to) in timeline.moving.iter().zip(from).zip(to) {
            *channels[channel as usize].lane(lane) = from + (to - from) * along;
        }
    }
}
