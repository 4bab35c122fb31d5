//! Keeps the share of a mipmap that passes an alpha test.
//!
//! A mean of alphas falls below the cutoff, and thin hair vanishes. Castaño's remedy moves the
//! threshold until the same share passes. Here each tile has its own, since one atlas holds both
//! strands and solid shapes, and a little noise gives an even net something to choose by.

use glam::{FloatExt, Vec2};
use rayon::prelude::*;

use super::neighbour;
use crate::rig::Texture;

const TILE: usize = 8;
const SAMPLES_PER_TEXEL: usize = 4;
/// Well above what a byte or a compressed block rounds away.
const NOISE: f32 = 0.15;
/// Leaves an empty texel a hole, and a full one solid.
const MARGIN: f32 = 0.03;

/// Turns each alpha from the share of its texel that shows into one for a test against `least`.
pub(super) fn preserve(texture: &mut Texture, least: u8) {
    let (width, size, wrap) = (texture.width as usize, texture.size(), texture.wrap);
    let shares = Vec::from_iter(texture.texels().iter().map(|texel| f32::from(texel[3]) / 255.0));
    let mut rng = Noise(0);
    let noisy =
        |&share: &f32| share + (2.0 * rng.next().x - 1.0) * share.min(1.0 - share).min(NOISE);
    let values = Vec::from_iter(shares.iter().map(noisy));
    let filtered = |index: usize, offset: Vec2| {
        let at = [index % width, index / width];
        let [x, y] = [0, 1].map(|axis| {
            let step = offset[axis].signum() as isize;
            [at[axis], neighbour(at[axis], step, size[axis], wrap[axis])]
        });
        let row =
            |y: usize| values[y * width + x[0]].lerp(values[y * width + x[1]], offset.x.abs());
        row(y[0]).lerp(row(y[1]), offset.y.abs())
    };

    let cutoff = (f32::from(least) - 0.5) / 255.0;
    let bands = texture.pixels.as_chunks_mut::<4>().0.par_chunks_mut(TILE * width);
    bands.enumerate().for_each(|(band, texels)| {
        let (start, rows) = (band * TILE * width, texels.len() / width);
        let (mut rng, mut samples) = (Noise(start as u64), Vec::new());
        for left in (0..width).step_by(TILE) {
            let columns = left..width.min(left + TILE);
            let tile = (0..rows).flat_map(|y| columns.clone().map(move |x| start + y * width + x));
            if tile.clone().all(|index| shares[index] == 0.0 || shares[index] == 1.0) {
                // Already sharp, so only its edges' place matters.
                tile.for_each(|index| texels[index - start][3] = remap(shares[index], 0.5, cutoff));
                continue;
            }
            samples.clear();
            for index in tile.clone() {
                samples.extend((0..SAMPLES_PER_TEXEL).map(|_| filtered(index, rng.next() - 0.5)));
            }
            let hidden: f32 = tile.clone().map(|index| 1.0 - shares[index]).sum();
            let rank = ((hidden * SAMPLES_PER_TEXEL as f32) as usize).min(samples.len() - 1);
            let threshold = *samples.select_nth_unstable_by(rank, f32::total_cmp).1;
            let threshold = threshold.clamp(MARGIN, 1.0 - MARGIN);
            tile.for_each(|index| {
                texels[index - start][3] = remap(values[index], threshold, cutoff)
            });
        }
    });
}

/// A straight line, so that filtering before or after gives the same, which takes `threshold` to
/// `cutoff` and stays within a byte.
fn remap(value: f32, threshold: f32, cutoff: f32) -> u8 {
    let slope = (cutoff / threshold).min((1.0 - cutoff) / (1.0 - threshold)).max(0.25);
    ((cutoff + (value - threshold) * slope) * 255.0 + 0.5) as u8
}

/// A linear congruential generator, the same on every machine.
struct Noise(u64);

impl Noise {
    /// In the unit square.
    fn next(&mut self) -> Vec2 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        Vec2::new((self.0 >> 48) as f32, (self.0 >> 32 & 0xffff) as f32) / 65_536.0
    }
}
