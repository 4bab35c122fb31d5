//! Eight characters' layers, sampled and laid out for the kernel.

use glam::Vec4;

use super::LANES;
use crate::animation::layer::Mix;
use crate::animation::{Layer, MAX_LAYERS};
use crate::rig::table::Table;
use crate::rig::{ClipId, Rig};

/// Layers by rank: everybody's first, everybody's second, and so on while any has one.
#[derive(Default)]
pub(in crate::animation) struct LaneGroup {
    plain: [Rank; MAX_LAYERS],
    overlays: [Overlay; MAX_LAYERS],
    plain_ranks: usize,
    overlay_ranks: usize,
}

impl LaneGroup {
    /// Forgets the samples so far. It must precede a change of rig.
    pub fn reset(&mut self) {
        let overlays = self.overlays.iter_mut().flat_map(|each| [&mut each.now, &mut each.start]);
        self.plain.iter_mut().chain(overlays).for_each(|rank| rank.channels.clear());
    }

    /// Samples up to eight characters. Spare lanes keep some earlier pose.
    pub fn sample<'a>(&mut self, rig: &Rig, characters: impl Iterator<Item = &'a [Layer]>) {
        (self.plain_ranks, self.overlay_ranks) = (0, 0);
        for (lane, layers) in characters.enumerate() {
            match layers {
                [only] if only.weight > 0.0 && !only.is_overlay() => {
                    self.open_plain(&rig.table, 0).sample(&rig.table, lane, only, 1.0);
                }
                _ => self.sample_mix(&rig.table, lane, &Mix::new(rig, layers)),
            }
        }
    }

    fn sample_mix(&mut self, table: &Table, lane: usize, mix: &Mix) {
        for (rank, layer) in mix.plain().iter().enumerate() {
            self.open_plain(table, rank).sample(table, lane, layer, layer.weight);
        }
        for (rank, layer) in mix.overlays().iter().enumerate() {
            let overlay = &mut self.overlays[rank];
            if rank == self.overlay_ranks {
                overlay.layers = [Layer::UNUSED; LANES];
                overlay.now.begin(table);
                overlay.start.begin(table);
                self.overlay_ranks += 1;
            }
            overlay.layers[lane] = *layer;
            overlay.now.sample(table, lane, layer, layer.weight);
            if layer.is_additive() {
                overlay.start.sample_rows(table, lane, layer.clip, (0, 0.0));
            }
        }
    }

    #[inline(always)]
    fn open_plain(&mut self, table: &Table, rank: usize) -> &mut Rank {
        if rank == self.plain_ranks {
            self.plain[rank].begin(table);
            self.plain_ranks += 1;
        }
        &mut self.plain[rank]
    }

    #[inline(always)]
    pub(super) fn plain(&self) -> &[Rank] {
        &self.plain[..self.plain_ranks]
    }

    #[inline(always)]
    pub(super) fn overlays(&self) -> &[Overlay] {
        &self.overlays[..self.overlay_ranks]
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

/// A rank of masked or additive layers.
pub(super) struct Overlay {
    pub layers: [Layer; LANES],
    pub now: Rank,
    /// In additive lanes, the same clips at time zero.
    pub start: Rank,
}

impl Default for Overlay {
    fn default() -> Self {
        Self { layers: [Layer::UNUSED; LANES], now: Rank::default(), start: Rank::default() }
    }
}

/// One layer of each character. A lane without one has no weight.
pub(super) struct Rank {
    pub weights: [f32; LANES],
    pub channels: Vec<Channel>,
    /// Whose constant channels each lane holds.
    clips: [ClipId; LANES],
}

impl Default for Rank {
    fn default() -> Self {
        Self { weights: [0.0; LANES], channels: Vec::new(), clips: [ClipId::new(0); LANES] }
    }
}

impl Rank {
    fn begin(&mut self, table: &Table) {
        self.weights = [0.0; LANES];
        if self.channels.is_empty() {
            let rest = &table.values[..table.joint_channels()];
            self.channels.extend(rest.iter().map(|&value| Channel([[value; 2]; 4])));
            self.clips = [table.rest(); LANES];
        }
    }

    #[inline]
    fn sample(&mut self, table: &Table, lane: usize, layer: &Layer, weight: f32) {
        self.weights[lane] = weight;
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
