//! Blend and walk the skeleton: the same steps as `blend.rs`, for eight characters.

use glam::{Affine3A, Vec4};

use super::batch::{Channel, LaneGroup, Overlay, Rank};
use super::lanes::Lanes;
use super::math::{Matrix, Quad};
use super::{LANES, Outflow};
use crate::rig::Rig;
use crate::rig::skeleton::WALK_SLOTS;
use crate::rig::table::Table;

#[inline(always)]
pub(super) fn pose<L: Lanes>(
    rig: &Rig,
    batch: &LaneGroup,
    out: &mut [Vec4],
    earlier: &mut Outflow,
) {
    let stride = out.len() / LANES;
    let mut stack = [Matrix::<L>::splat(&Affine3A::IDENTITY); WALK_SLOTS];
    for step in &rig.walk {
        earlier.advance::<{ 3 * LANES }>();
        let joint = usize::from(step.joint);
        let model = stack[usize::from(step.from)].times(&local(rig, batch, joint));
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

/// A joint's rotation, translation and scale.
type Local<L> = [Quad<L>; Table::CHANNELS_PER_JOINT];

#[inline(always)]
fn local<L: Lanes>(rig: &Rig, batch: &LaneGroup, joint: usize) -> Matrix<L> {
    let mut local = match batch.plain() {
        [only] => read(only, joint),
        several => average(several, joint),
    };
    for overlay in batch.overlays() {
        local = apply(rig, overlay, joint, local);
    }
    let [rotation, translation, scale] = local;
    Matrix::compose(translation, rotation, scale)
}

#[inline(always)]
fn read<L: Lanes>(rank: &Rank, joint: usize) -> Local<L> {
    let [rotation, translation, scale] = &rank.channels.as_chunks().0[joint];
    [transposed(rotation), transposed(translation), transposed(scale)]
}

#[inline(always)]
fn transposed<L: Lanes>(Channel([a, b, c, d]): &Channel) -> Quad<L> {
    Quad(L::transpose([L::load(a), L::load(b), L::load(c), L::load(d)]))
}

#[inline(always)]
fn average<L: Lanes>(ranks: &[Rank], joint: usize) -> Local<L> {
    let [mut rotation, mut translation, mut scale] = [Quad::splat(Vec4::ZERO); 3];
    for rank in ranks {
        let ([r, t, s], weight) = (read::<L>(rank, joint), L::from_array(rank.weights));
        let turn_weight = (weight * r.near_unit_correction()).negate_where(rotation.dot(r));
        rotation = rotation.plus_times(r, turn_weight);
        translation = translation.plus_times(t, weight);
        scale = scale.plus_times(s, weight);
    }
    [rotation, translation, scale]
}

/// Lanes may differ in whether they replace or add, so each does both, one with no weight.
#[inline(always)]
fn apply<L: Lanes>(rig: &Rig, overlay: &Overlay, joint: usize, mut below: Local<L>) -> Local<L> {
    let (mut replace, mut add) = ([0.0; LANES], [0.0; LANES]);
    for (lane, layer) in overlay.layers.iter().enumerate() {
        let weights = if layer.is_additive() { &mut add } else { &mut replace };
        weights[lane] = layer.weight_at(rig, joint);
    }
    let own = read::<L>(&overlay.now, joint);
    let turn = own[Table::ROTATION].normalized();
    if replace != [0.0; LANES] {
        let weight = L::from_array(replace);
        below[Table::ROTATION] = below[Table::ROTATION].normalized().nlerp(turn, weight);
        for i in [Table::TRANSLATION, Table::SCALE] {
            below[i] = below[i].plus_times(own[i].minus(below[i]), weight);
        }
    }
    if add != [0.0; LANES] {
        let (weight, start) = (L::from_array(add), read::<L>(&overlay.start, joint));
        let change = start[Table::ROTATION].conjugate().compose(turn);
        below[Table::ROTATION] =
            below[Table::ROTATION].compose(Quad::splat(Vec4::W).nlerp(change, weight));
        for i in [Table::TRANSLATION, Table::SCALE] {
            below[i] = below[i].plus_times(own[i].minus(start[i]), weight);
        }
    }
    below
}
