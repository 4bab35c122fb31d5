//! One joint of eight characters, posed by sampling only its chain.

use glam::{Quat, Vec3A, Vec4};

use super::LANES;
use super::lanes::{Lanes, Portable};
use super::math::Quad;
use crate::animation::blend::Trs;
use crate::animation::layer::Mix;
use crate::animation::{Layer, MAX_LAYERS};
use crate::rig::table::{Cursor, Table};
use crate::rig::{JointId, Rig};

/// From `joint`'s space to model space, for each of up to eight characters' layers, which must be
/// plain and fit `rig`. `None` where a joint on the way is scaled unevenly.
pub(in crate::animation) fn pose_joint<'a>(
    rig: &Rig,
    joint: JointId,
    characters: impl Iterator<Item = &'a [Layer]>,
) -> [Option<Trs>; LANES] {
    let ranks = Ranks::new(rig, characters);
    let (mut translation, mut rotation) = (Quad::splat(Vec4::ZERO), Quad::splat(Vec4::W));
    let (mut size, mut unevenness) = (Portable::splat(1.0), Portable::splat(0.0));
    for joint in rig.ancestry(joint) {
        let first = joint.index() * Table::CHANNELS_PER_JOINT;
        let turn = ranks.rotation(first + Table::ROTATION);
        let [x, y, z, _] = ranks.vector(first + Table::SCALE).0;
        let turned = turn.compose(translation).compose(turn.conjugate());
        translation = ranks.vector(first + Table::TRANSLATION).plus_times(turned, x);
        (rotation, size) = (turn.compose(rotation), size * x);
        unevenness = unevenness + ((y - x) * (y - x) + (z - x) * (z - x)) / (x * x);
    }

    let [translations, rotations, rest] =
        [translation.0, rotation.0, [size, unevenness, size, size]].map(Portable::transpose);
    std::array::from_fn(|lane| {
        let own = |lanes: &[Portable; 4]| lanes[lane % 4].split()[lane / 4];
        (own(&rest).y < Trs::EVEN * Trs::EVEN).then(|| Trs {
            translation: Vec3A::from_vec4(own(&translations)),
            rotation: Quat::from_vec4(own(&rotations)),
            scale: Vec3A::splat(own(&rest).x),
        })
    })
}

/// Everybody's first layer, everybody's second, and so on. A lane without one has no weight.
struct Ranks<'a> {
    table: &'a Table,
    cursors: [[Cursor<'a>; LANES]; MAX_LAYERS],
    weights: [[f32; LANES]; MAX_LAYERS],
    count: usize,
}

impl<'a> Ranks<'a> {
    #[inline]
    fn new<'b>(rig: &'a Rig, characters: impl Iterator<Item = &'b [Layer]>) -> Self {
        let table = &rig.table;
        let cursors = [[table.cursor_in_row(table.rest(), 0, 0.0); LANES]; MAX_LAYERS];
        let mut ranks = Self { table, cursors, weights: [[0.0; LANES]; MAX_LAYERS], count: 1 };
        for (lane, layers) in characters.enumerate() {
            let mut set = |rank: usize, layer: &Layer, weight: f32| {
                ranks.cursors[rank][lane] = table.cursor(layer.clip, layer.time);
                (ranks.weights[rank][lane], ranks.count) = (weight, ranks.count.max(rank + 1));
            };
            match layers {
                [only] if only.weight > 0.0 => set(0, only, 1.0),
                _ => {
                    let mix = Mix::new(rig, layers);
                    (0..).zip(mix.plain()).for_each(|(rank, layer)| set(rank, layer, layer.weight));
                }
            }
        }
        ranks
    }

    #[inline(always)]
    fn vector(&self, channel: usize) -> Quad<Portable> {
        self.blend(channel, |_, _, weight| weight)
    }

    #[inline(always)]
    fn rotation(&self, channel: usize) -> Quad<Portable> {
        let aligned = |sum: Quad<Portable>, sample: Quad<Portable>, weight: Portable| {
            (weight * sample.near_unit_correction()).negate_where(sum.dot(sample))
        };
        self.blend(channel, aligned).normalized()
    }

    /// The sum of a channel's samples, each times what `weigh` makes of the sum so far, itself and its
    /// weight.
    #[inline(always)]
    fn blend(
        &self,
        channel: usize,
        weigh: impl Fn(Quad<Portable>, Quad<Portable>, Portable) -> Portable,
    ) -> Quad<Portable> {
        if self.table.animated.binary_search(&(channel as u32)).is_err() {
            return Quad::splat(self.table.values[channel]);
        }
        let mut sum = Quad::splat(Vec4::ZERO);
        for (cursors, &weights) in self.cursors.iter().zip(&self.weights).take(self.count) {
            let mut pairs = [Portable::splat(0.0); 4];
            for (lane, pair) in pairs.iter_mut().enumerate() {
                *pair = Portable::load(&[
                    cursors[lane].channel(channel),
                    cursors[lane + 4].channel(channel),
                ]);
            }
            let sample = Quad(Portable::transpose(pairs));
            sum = sum.plus_times(sample, weigh(sum, sample, Portable::from_array(weights)));
        }
        sum
    }
}
