//! Sample, blend, walk the skeleton: the same steps as `blend.rs`, for eight characters.

use glam::{Affine3A, Vec4};

use super::LANES;
use super::lanes::Lanes;
use super::math::{Matrix, Quad};
use crate::animation::layer::Mix;
use crate::animation::{Layer, MAX_LAYERS};
use crate::rig::Rig;
use crate::rig::skeleton::WALK_SLOTS;
use crate::rig::table::{Cursor, Slot, Table};

#[inline(always)]
pub(super) fn pose<L: Lanes>(rig: &Rig, mixes: &[Mix; LANES], out: &mut [Vec4]) {
    let mut batch = Batch::<L> { rig, plain: [const { None }; _], overlays: [const { None }; _] };
    for rank in 0..MAX_LAYERS {
        batch.plain[rank] = Sampler::new(rig, mixes, Mix::plain, rank);
        batch.overlays[rank] = Sampler::new(rig, mixes, Mix::overlays, rank);
    }
    let stride = out.len() / LANES;
    let mut stack = [Matrix::<L>::splat(&Affine3A::IDENTITY); WALK_SLOTS];
    for step in &rig.walk {
        let joint = usize::from(step.joint);
        let model = stack[usize::from(step.from)].times(&batch.local(joint));
        stack[usize::from(step.to)] = model;

        let Matrix([x, y, z]) = model.times(&Matrix::splat(&rig.joints()[joint].inverse_bind));
        let (x, y, z) = (L::transpose(x), L::transpose(y), L::transpose(z));
        for pair in 0..4 {
            let (x, y, z) = (x[pair].split(), y[pair].split(), z[pair].split());
            for half in 0..2 {
                let first = (pair + 4 * half) * stride + 3 * joint;
                out[first..first + 3].copy_from_slice(&[x[half], y[half], z[half]]);
            }
        }
    }
}

/// The batch's layers by rank: everybody's first, everybody's second, and so on while any has one.
struct Batch<'a, L> {
    rig: &'a Rig,
    plain: [Option<Sampler<'a, L>>; MAX_LAYERS],
    overlays: [Option<Sampler<'a, L>>; MAX_LAYERS],
}

/// A joint's rotation, translation and scale.
type Local<L> = [Quad<L>; Table::CHANNELS_PER_JOINT];

impl<L: Lanes> Batch<'_, L> {
    #[inline(always)]
    fn local(&self, joint: usize) -> Matrix<L> {
        let mut local = match &self.plain {
            [Some(only), None, ..] => only.joint(joint),
            _ => self.average(joint),
        };
        for overlay in &self.overlays {
            let Some(overlay) = overlay else { break };
            local = self.apply(overlay, joint, local);
        }
        let [rotation, translation, scale] = local;
        Matrix::compose(translation, rotation, scale)
    }

    #[inline(always)]
    fn average(&self, joint: usize) -> Local<L> {
        let [mut rotation, mut translation, mut scale] = [Quad::splat(Vec4::ZERO); 3];
        for layer in &self.plain {
            let Some(layer) = layer else { break };
            let [r, t, s] = layer.joint(joint);
            let weight = (layer.weights * r.near_unit_correction()).negate_where(rotation.dot(r));
            rotation = rotation.plus_times(r, weight);
            translation = translation.plus_times(t, layer.weights);
            scale = scale.plus_times(s, layer.weights);
        }
        [rotation, translation, scale]
    }

    /// Lanes may differ in whether they replace or add, so each does both, one with no weight.
    #[inline(always)]
    fn apply(&self, overlay: &Sampler<L>, joint: usize, mut below: Local<L>) -> Local<L> {
        let (mut replace, mut add) = ([0.0; LANES], [0.0; LANES]);
        for (lane, layer) in overlay.layers.iter().enumerate() {
            let weights = if layer.is_additive() { &mut add } else { &mut replace };
            weights[lane] = layer.weight_at(self.rig, joint);
        }
        let own = overlay.joint(joint);
        let turn = own[Table::ROTATION].normalized();
        if replace != [0.0; LANES] {
            let weight = L::from_array(replace);
            below[Table::ROTATION] = below[Table::ROTATION].normalized().nlerp(turn, weight);
            for i in [Table::TRANSLATION, Table::SCALE] {
                below[i] = below[i].plus_times(own[i].minus(below[i]), weight);
            }
        }
        if add != [0.0; LANES] {
            let (weight, start) = (L::from_array(add), overlay.rewound().joint(joint));
            let change = start[Table::ROTATION].conjugate().compose(turn);
            below[Table::ROTATION] =
                below[Table::ROTATION].compose(Quad::splat(Vec4::W).nlerp(change, weight));
            for i in [Table::TRANSLATION, Table::SCALE] {
                below[i] = below[i].plus_times(own[i].minus(start[i]), weight);
            }
        }
        below
    }
}

/// One layer of each character.
#[derive(Clone, Copy)]
struct Sampler<'a, L> {
    layers: [Layer; LANES],
    cursors: [Cursor<'a>; LANES],
    /// Lanes `i` and `i + 4` share a register until they are transposed.
    fractions: [L; 4],
    weights: L,
}

impl<'a, L: Lanes> Sampler<'a, L> {
    /// `None` if nobody has a layer of this rank. Those without get a weightless copy of another's.
    #[inline(always)]
    fn new(
        rig: &'a Rig,
        mixes: &[Mix; LANES],
        kind: fn(&Mix) -> &[Layer],
        rank: usize,
    ) -> Option<Self> {
        let filler = mixes.iter().find_map(|mix| kind(mix).get(rank))?.with_weight(0.0);
        let layers = mixes.each_ref().map(|mix| *kind(mix).get(rank).unwrap_or(&filler));
        let cursors = layers.map(|layer| rig.table.cursor(layer.clip, layer.time));
        let mut fractions = [L::splat(0.0); 4];
        for (pair, both) in fractions.iter_mut().enumerate() {
            *both = L::join(
                Vec4::splat(cursors[pair].fraction),
                Vec4::splat(cursors[pair + 4].fraction),
            );
        }
        Some(Self { layers, cursors, fractions, weights: L::from_array(layers.map(|l| l.weight)) })
    }

    /// The same clips at time zero.
    #[inline(always)]
    fn rewound(&self) -> Self {
        Self { cursors: self.cursors.map(|cursor| Cursor { rows: [0; 2], ..cursor }), ..*self }
    }

    #[inline(always)]
    fn joint(&self, joint: usize) -> Local<L> {
        let mut slots = [&[Slot(0); 3]; LANES];
        for (own, cursor) in slots.iter_mut().zip(&self.cursors) {
            *own = &cursor.slots.as_chunks().0[joint];
        }
        [self.channel(&slots, 0), self.channel(&slots, 1), self.channel(&slots, 2)]
    }

    #[inline(always)]
    fn channel(&self, slots: &[&[Slot; 3]; LANES], channel: usize) -> Quad<L> {
        let values = self.cursors[0].values;
        // Most translations and scales are one constant for the whole rig.
        let first = slots[0][channel];
        if !first.moves() && slots.iter().all(|own| own[channel] == first) {
            return Quad::splat(values[first.index(0)]);
        }
        let mut pairs = self.fractions;
        for (low, pair) in pairs.iter_mut().enumerate() {
            let (a, a_rows) = (slots[low][channel], self.cursors[low].rows);
            let (b, b_rows) = (slots[low + 4][channel], self.cursors[low + 4].rows);
            let from = L::join(values[a.index(a_rows[0])], values[b.index(b_rows[0])]);
            let to = L::join(values[a.index(a_rows[1])], values[b.index(b_rows[1])]);
            *pair = (to - from).mul_add(*pair, from);
        }
        Quad(L::transpose(pairs))
    }
}
