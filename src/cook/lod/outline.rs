//! The outline of a closed mesh, as segments of its edges, and its correspondences with the rig's.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3A};

use super::raster::{CoverageMask, scan, signed_area};
use super::reference::Silhouette;

/// The longest segment, in pixels.
const MAX_SEGMENT: f32 = 4.0;
/// Points of the rig's outline that are matched in one iteration.
const MATCHED_POINTS: usize = 32;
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

/// A short length of an edge, with the background beside it.
pub(super) struct Segment {
    pub ends: [usize; 2],
    /// How far along the edge it is.
    pub share: f32,
    point: Vec2,
    pub outwards: Vec2,
    pub length: f32,
}

pub(super) struct Outline {
    pub cover: CoverageMask,
    pub segments: Vec<Segment>,
}

impl Outline {
    pub fn trace(points: &[Vec3A], indices: &[u32], edges: &Edges, size: usize) -> Self {
        let point = |vertex: usize| points[vertex].truncate();
        let mut cover = CoverageMask::new(size);
        // An edge between two front faces cancels out.
        let mut windings = vec![0; edges.ends.len()];
        for (&[a, b, c], sides) in indices.as_chunks().0.iter().zip(edges.leaving.chunks(3)) {
            let corners = [point(a as usize), point(b as usize), point(c as usize)];
            if signed_area(corners) > 0.0 {
                scan(corners, size, |y, span| cover.fill(y, span));
                sides.iter().for_each(|&(edge, sign)| windings[edge] += sign);
            }
        }
        let mut segments = Vec::new();
        for (&ends, winding) in edges.ends.iter().zip(windings).filter(|&(_, w)| w != 0) {
            let (from, along) = (point(ends[0]), point(ends[1]) - point(ends[0]));
            let Some(outwards) = (along.perp() * -winding as f32).try_normalize() else { continue };
            let count = 1 + ((along.length() / MAX_SEGMENT) as usize).min(size);
            for index in 0..count {
                let share = (index as f32 + 0.5) / count as f32;
                let (point, length) = (from + along * share, along.length() / count as f32);
                if !cover.covers((point + outwards * 0.75).as_ivec2()) {
                    segments.push(Segment { ends, share, point, outwards, length });
                }
            }
        }
        Self { cover, segments }
    }

    /// Calls `add` with a segment, a direction, how far it should move that way, and a weight.
    pub fn correspondences(
        &self,
        rig: &Silhouette,
        iteration: usize,
        reweighting: &mut Reweighting,
        mut add: impl FnMut(&Segment, Vec2, f32, f32),
    ) {
        for segment in &self.segments {
            let pixel = segment.point.as_ivec2();
            let Some(nearest) = rig.outline.nearest(pixel) else { continue };
            let distance = segment.point.distance(nearest.as_vec2() + 0.5);
            // The outline's pixels lie half of one inside it.
            let (outwards, emphasis) = match rig.cover.covers(pixel) {
                true => (0.5 + distance, 1.0),
                false => (0.5 - distance, 1.0 + reweighting.emphasis(distance, segment.length)),
            };
            add(segment, segment.outwards, outwards, segment.length * emphasis);
        }

        let step = rig.outline_pixels.len().div_ceil(MATCHED_POINTS).max(1);
        for &pixel in rig.outline_pixels.iter().skip(iteration * 5 % step).step_by(step) {
            if self.cover.covers(pixel) {
                continue;
            }
            let target = pixel.as_vec2() + 0.5;
            // The bits of positive floats sort as their values do.
            let distance_bits =
                |segment: &&Segment| segment.point.distance_squared(target).to_bits();
            let Some(segment) = self.segments.iter().min_by_key(distance_bits) else { return };
            let along = (segment.outwards.perp_dot(target - segment.point))
                .clamp(-segment.length / 2.0, segment.length / 2.0);
            let gap = target - segment.point - segment.outwards.perp() * along;
            let (towards, distance) = gap.normalize_and_length();
            add(
                segment,
                towards,
                distance,
                step as f32 * reweighting.emphasis(distance, step as f32),
            );
        }
    }
}

/// Iterative reweighting: larger residuals count for more, since they decide a level's error.
pub(super) struct Reweighting {
    /// The root mean square in the iteration before, in pixels.
    typical: f32,
    squares: f32,
    weight: f32,
}

impl Default for Reweighting {
    fn default() -> Self {
        Self { typical: 2.0, squares: 0.0, weight: 0.0 }
    }
}

impl Reweighting {
    pub fn next_iteration(&mut self) {
        *self = Self { typical: (self.squares / self.weight).sqrt().max(0.5), ..Self::default() };
    }

    fn emphasis(&mut self, distance: f32, weight: f32) -> f32 {
        self.squares += distance * distance * weight;
        self.weight += weight;
        (distance / self.typical).powi(2).min(MAX_EMPHASIS)
    }
}
