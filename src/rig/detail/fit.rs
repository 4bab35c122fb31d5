//! Moves the vertices of a closed mesh until its silhouettes match the full rig's.
//!
//! Each round is a damped Gauss-Newton step. Three things act on the mesh's outline in each shot:
//! its distance from the rig's outline, the pull of what it leaves uncovered, and above all the
//! difference between the two areas.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec2, Vec3A};

use super::light::{SUNS, brightness};
use super::raster::{Stencil, scan, signed_area};
use super::solve::Wishes;
use super::study::{Shot, Silhouette, Study};
use crate::rig::Mesh;

/// How many times more a shot's area matters than its outline.
const AREA_WEIGHT: f32 = 60.0;
/// Points of the rig's outline that pull in one round.
const PULLS: usize = 32;
/// The most that a far point counts for, against one that is on the outline.
const MAX_EMPHASIS: f32 = 6.0;

pub(super) fn fit_silhouettes(mesh: &mut Mesh, study: &Study, rounds: usize) {
    let edges = Edges::of(&mesh.indices);
    let skinning: Vec<Vec<Affine3A>> = (study.poses.iter())
        .map(|pose| mesh.influences.iter().map(|each| each.blend(&pose.palette)).collect())
        .collect();
    let (area_weight, max_e) = (AREA_WEIGHT, MAX_EMPHASIS);
    let (most_unoccluded, tilt_weight) = (40, 60.0);
    let is_rough = mesh.triangle_count() <= 70;
    let spacing = 4.0;
    let mut typical_miss = spacing / 2.0;

    for round in 0..rounds {
        let mut wishes = Wishes::new(mesh.positions.len());
        let mut misses = Misses { max_e, typical: typical_miss, squares: 0.0, weight: 1e-6 };
        for ((pose, skinning), shots) in study.poses.iter().zip(&skinning).zip(&study.shots) {
            let mut posed = mesh.positions.clone();
            for target in &mesh.morphs {
                let weight = pose.morph_weights[target.morph.index()];
                target.deltas.iter().for_each(|d| posed[d.vertex as usize] += d.position * weight);
            }
            posed.iter_mut().zip(skinning).for_each(|(p, by)| *p = by.transform_point3(*p));

            for shot in shots {
                let target = if is_rough { &shot.rough } else { &shot.fine };
                let size = target.cover.size();
                let to_pixels = shot.camera.to_pixels(size);
                let solid: Vec<Vec3A> =
                    posed.iter().map(|&p| to_pixels.transform_point3a(p.into())).collect();
                let points: Vec<Vec2> = solid.iter().map(|p| p.truncate()).collect();
                let outline = Outline::trace(&points, &mesh.indices, &edges, size, spacing);
                let to_model = to_pixels.matrix3.transpose();
                let gradients = |stretch: &Stretch, along: Vec2| {
                    let along = to_model * Vec3A::new(along.x, along.y, 0.0);
                    let end = |vertex: usize, share| {
                        (vertex, skinning[vertex].matrix3.transpose_mul_vec3a(along), share)
                    };
                    [end(stretch.ends[0], 1.0 - stretch.share), end(stretch.ends[1], stretch.share)]
                };
                outline.pull(target, round, &mut misses, |stretch, along, distance, weight| {
                    for (vertex, gradient, share) in gradients(stretch, along) {
                        wishes.add(vertex, gradient, distance, weight * share);
                    }
                });

                let (mut growth, mut perimeter) = (vec![Vec3A::ZERO; points.len()], 1.0);
                for stretch in &outline.stretches {
                    perimeter += stretch.length;
                    for (vertex, gradient, share) in gradients(stretch, stretch.outwards) {
                        growth[vertex] += gradient * (stretch.length * share);
                    }
                }
                let shortfall = target.area - outline.silhouette.area();
                wishes.add_shared(growth, shortfall, area_weight / perimeter);

                if mesh.triangle_count() <= most_unoccluded {
                    let to_bind = |vertex: usize, gradient| {
                        skinning[vertex].matrix3.transpose_mul_vec3a(to_model * gradient)
                    };
                    for (gradients, change) in lighting(mesh, &solid, shot) {
                        let gradients = (0..).zip(gradients).map(|(v, g)| to_bind(v, g)).collect();
                        wishes.add_shared(gradients, change, tilt_weight / perimeter);
                    }
                }
            }
        }
        typical_miss = (misses.squares / misses.weight).sqrt().max(0.5);
        for (position, moved) in mesh.positions.iter_mut().zip(wishes.solve()) {
            *position += glam::Vec3::from(moved);
        }
    }
}

/// For each sun: how each vertex changes the light off the flat front faces, beyond what the rig's
/// mean would give for their area, and the change that would cancel that excess.
fn lighting(mesh: &Mesh, points: &[Vec3A], shot: &Shot) -> [(Vec<Vec3A>, f32); SUNS] {
    let usual = brightness(shot.means.paint).max(1e-3);
    let wanted = (shot.means.lit / usual).to_array();
    let suns = shot.suns.directions().map(|sun| shot.camera.rotation * sun);
    let mut wishes = [(); SUNS].map(|()| (vec![Vec3A::ZERO; points.len()], 0.0));
    for &[a, b, c] in mesh.indices.as_chunks().0 {
        let corners = [a as usize, b as usize, c as usize];
        let [a, b, c] = corners.map(|corner| points[corner]);
        let (normal, twice_area) = (b - a).cross(c - a).normalize_and_length();
        if normal.z <= 0.0 || twice_area == 0.0 {
            continue;
        }
        let paint = brightness(corners.iter().map(|&v| mesh.colors[v]).sum()) / (3.0 * usual);
        let shades = shot.suns.shade(shot.camera.rotation.transpose_mul_vec3a(normal)).to_array();
        for (sun, (gradients, change)) in wishes.iter_mut().enumerate() {
            let excess = paint * shades[sun] - wanted[sun];
            *change -= excess * normal.z * twice_area / 2.0;
            // The gradient with respect to the cross product: the face grows, and it turns.
            let is_lit = f32::from(normal.dot(suns[sun]) > 0.0);
            let turning = suns[sun].reject_from_normalized(normal) * (paint * normal.z * is_lit);
            let by_cross = (Vec3A::Z * excess + turning) / 2.0;
            for (corner, opposite) in corners.into_iter().zip([b - c, c - a, a - b]) {
                gradients[corner] += opposite.cross(by_cross);
            }
        }
    }
    wishes
}

/// Weighs the larger misses more, since they decide a level's error.
struct Misses {
    /// The root mean square in the round before.
    typical: f32,
    max_e: f32,
    squares: f32,
    weight: f32,
}

impl Misses {
    fn emphasis(&mut self, distance: f32, weight: f32) -> f32 {
        self.squares += distance * distance * weight;
        self.weight += weight;
        (distance / self.typical).powi(2).min(self.max_e)
    }
}

struct Edges {
    /// The lower vertex first.
    ends: Vec<[usize; 2]>,
    /// For each corner: the edge that leaves it, and 1 if that starts there or else -1.
    leaving: Vec<(usize, i32)>,
}

impl Edges {
    fn of(indices: &[u32]) -> Self {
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
struct Stretch {
    ends: [usize; 2],
    /// How far along the edge it is.
    share: f32,
    point: Vec2,
    outwards: Vec2,
    length: f32,
}

struct Outline {
    silhouette: Stencil,
    stretches: Vec<Stretch>,
}

impl Outline {
    fn trace(points: &[Vec2], indices: &[u32], edges: &Edges, size: usize, spacing: f32) -> Self {
        let mut silhouette = Stencil::new(size);
        // An edge between two front faces cancels out.
        let mut windings = vec![0; edges.ends.len()];
        for (&[a, b, c], sides) in indices.as_chunks().0.iter().zip(edges.leaving.chunks(3)) {
            let corners = [points[a as usize], points[b as usize], points[c as usize]];
            if signed_area(corners) > 0.0 {
                scan(corners, size, |y, span| silhouette.fill(y, span));
                sides.iter().for_each(|&(edge, sign)| windings[edge] += sign);
            }
        }
        let mut stretches = Vec::new();
        for (&ends, winding) in edges.ends.iter().zip(windings).filter(|&(_, w)| w != 0) {
            let (from, along) = (points[ends[0]], points[ends[1]] - points[ends[0]]);
            let Some(outwards) = (along.perp() * -winding as f32).try_normalize() else { continue };
            let count = 1 + ((along.length() / spacing) as usize).min(size);
            for index in 0..count {
                let share = (index as f32 + 0.5) / count as f32;
                let (point, length) = (from + along * share, along.length() / count as f32);
                if !silhouette.covers((point + outwards * 0.75).as_ivec2()) {
                    stretches.push(Stretch { ends, share, point, outwards, length });
                }
            }
        }
        Self { silhouette, stretches }
    }

    /// Calls `ask` with a stretch, a direction, how far it should move that way, and a weight.
    fn pull(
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
            if self.silhouette.covers(pixel) {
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
