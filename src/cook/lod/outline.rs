//! The outline of a closed mesh, as pieces of its edges, and where the rig's outline draws it.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3A};

use super::raster::{Stencil, scan, signed_area};
use super::study::Silhouette;

/// The longest stretch, in pixels.
const STRETCH: f32 = 4.0;
/// Points of the rig's outline that pull in one round.
const PULLS: usize = 32;
/// The most that a far point counts for, beyond one that is on the outline.
const MAX_EMPHASIS: f32 = 6.0;

pub(super) struct Edges {
    /// The lower vertex first.
    ends: Vec<[usize; 2]>,
    /// For each corner: the edge that leaves it, and 1 if that starts there or else -1.
    leaving: Vec<(usize, i32)>,
}

impl Edges {
    pub fn of(indices: &[u32]) -> Self {
        let (mut ends, mut known) = (Vec::new(), BTreeMap::new());
        let sides = indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let leaving = sides.map(|(from, to)| {
            let key = [from.min(to) as usize, from.max(to) as usize];
            let edge = *known.entry(key).or_insert_with(|| {
                ends.push(key);
                ends.len() - 1
            });
            (edge, if from < to { 1 } else { -1 })
        });
        Self { leaving: leaving.collect(), ends }
    }
}

/// A short stretch of an edge, with the background beside it.
pub(super) struct Stretch {
    pub ends: [usize; 2],
    /// How far along the edge it is.
    pub share: f32,
    point: Vec2,
    pub outwards: Vec2,
    pub length: f32,
}

pub(super) struct Outline {
    pub cover: Stencil,
    pub stretches: Vec<Stretch>,
}

impl Outline {
    pub fn trace(points: &[Vec3A], indices: &[u32], edges: &Edges, size: usize) -> Self {
        let point = |vertex: usize| points[vertex].truncate();
        let mut cover = Stencil::new(size);
        // An edge between two front faces cancels out.
        let mut windings = vec![0; edges.ends.len()];
        for (&[a, b, c], sides) in indices.as_chunks().0.iter().zip(edges.leaving.chunks(3)) {
            let corners = [point(a as usize), point(b as usize), point(c as usize)];
            if signed_area(corners) > 0.0 {
                scan(corners, size, |y, span| cover.fill(y, span));
                sides.iter().for_each(|&(edge, sign)| windings[edge] += sign);
            }
        }
        let mut stretches = Vec::new();
        for (&ends, winding) in edges.ends.iter().zip(windings).filter(|&(_, w)| w != 0) {
            let (from, along) = (point(ends[0]), point(ends[1]) - point(ends[0]));
            let Some(outwards) = (along.perp() * -winding as f32).try_normalize() else { continue };
            let count = 1 + ((along.length() / STRETCH) as usize).min(size);
            for index in 0..count {
                let share = (index as f32 + 0.5) / count as f32;
                let (point, length) = (from + along * share, along.length() / count as f32);
                if !cover.covers((point + outwards * 0.75).as_ivec2()) {
                    stretches.push(Stretch { ends, share, point, outwards, length });
                }
            }
        }
        Self { cover, stretches }
    }

    /// Calls `ask` with a stretch, a direction, how far it should move that way, and a weight.
    pub fn pull(
        &self,
        rig: &Silhouette,
        round: usize,
        misses: &mut Misses,
        mut ask: impl FnMut(&Stretch, Vec2, f32, f32),
    ) {
        for stretch in &self.stretches {
            let pixel = stretch.point.as_ivec2();
            let Some(nearest) = rig.outline.nearest(pixel) else { continue };
            let distance = stretch.point.distance(nearest.as_vec2() + 0.5);
            // The outline's pixels lie half of one inside it.
            let (outwards, emphasis) = match rig.cover.covers(pixel) {
                true => (0.5 + distance, 1.0),
                false => (0.5 - distance, 1.0 + misses.emphasis(distance, stretch.length)),
            };
            ask(stretch, stretch.outwards, outwards, stretch.length * emphasis);
        }

        let step = rig.outline_pixels.len().div_ceil(PULLS).max(1);
        for &pixel in rig.outline_pixels.iter().skip(round * 5 % step).step_by(step) {
            if self.cover.covers(pixel) {
                continue;
            }
            let target = pixel.as_vec2() + 0.5;
            // The bits of positive floats sort as their values do.
            let remoteness = |stretch: &&Stretch| stretch.point.distance_squared(target).to_bits();
            let Some(stretch) = self.stretches.iter().min_by_key(remoteness) else { return };
            let along = (stretch.outwards.perp_dot(target - stretch.point))
                .clamp(-stretch.length / 2.0, stretch.length / 2.0);
            let gap = target - stretch.point - stretch.outwards.perp() * along;
            let (towards, distance) = gap.normalize_and_length();
            ask(stretch, towards, distance, step as f32 * misses.emphasis(distance, step as f32));
        }
    }
}

/// Weighs the larger misses more, since they decide a level's error.
pub(super) struct Misses {
    /// The root mean square in the round before, in pixels.
    typical: f32,
    squares: f32,
    weight: f32,
}

impl Default for Misses {
    fn default() -> Self {
        Self { typical: 2.0, squares: 0.0, weight: 0.0 }
    }
}

impl Misses {
    pub fn next_round(&mut self) {
        *self = Self { typical: (self.squares / self.weight).sqrt().max(0.5), ..Self::default() };
    }

    fn emphasis(&mut self, distance: f32, weight: f32) -> f32 {
        self.squares += distance * distance * weight;
        self.weight += weight;
        (distance / self.typical).powi(2).min(MAX_EMPHASIS)
    }
}
