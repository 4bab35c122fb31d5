//! Moves the vertices of a closed mesh until its pictures match the full rig's.
//!
//! Each round is a damped Gauss-Newton step. In every shot the mesh's outline is drawn towards the
//! rig's, and towards what it leaves uncovered; but above all the two should cover the same area,
//! and be as bright under any sun.

use glam::{Affine3A, Vec2, Vec3, Vec3A};

use super::light::{SUNS, brightness};
use super::outline::{Edges, Misses, Outline, Stretch};
use super::solve::Wishes;
use super::study::{Shot, Study};
use crate::rig::Mesh;

const ROUNDS: usize = 6;
/// Each round takes this share of the step before. At full steps, the shape swings about the best.
const SETTLING: f32 = 0.8;
/// How many times more a shot's area matters than its outline.
const AREA_WEIGHT: f32 = 60.0;
/// The same for its brightness under one sun, for a mesh of one triangle. With more, faces that are
/// in the right place mostly point the right way too.
const LIGHT_WEIGHT: f32 = 170.0;
/// With more triangles than this, lighting is right without being asked for.
const MOST_LIT: usize = 140;
/// With more triangles than this, the rough silhouettes are too rough.
const MOST_ROUGH: usize = 70;

pub(super) fn fit_shape(mesh: &mut Mesh, study: &Study) {
    let edges = Edges::of(&mesh.indices);
    let skinning: Vec<Vec<Affine3A>> = (study.poses.iter())
        .map(|pose| mesh.influences.iter().map(|each| each.blend(&pose.palette)).collect())
        .collect();
    let mut misses = Misses::default();
    for round in 0..ROUNDS {
        let mut wishes = Wishes::new(mesh.positions.len());
        for ((pose, skinning), shots) in study.poses.iter().zip(&skinning).zip(&study.shots) {
            let mut morphed = mesh.positions.clone();
            for target in &mesh.morphs {
                let weight = pose.morph_weights[target.morph.index()];
                for delta in &target.deltas {
                    morphed[delta.vertex as usize] += delta.position * weight;
                }
            }
            for shot in shots {
                let view = View::new(mesh, &morphed, skinning, shot);
                view.compare(&edges, round, &mut misses, &mut wishes);
            }
        }
        misses.next_round();
        for (position, moved) in mesh.positions.iter_mut().zip(wishes.solve()) {
            *position += Vec3::from(moved) * SETTLING.powi(round as i32);
        }
    }
}

/// The mesh in one shot.
struct View<'a> {
    mesh: &'a Mesh,
    shot: &'a Shot,
    /// For each vertex, from the bind pose to pixels.
    matrices: Vec<Affine3A>,
    points: Vec<Vec3A>,
}

impl<'a> View<'a> {
    fn new(mesh: &'a Mesh, morphed: &[Vec3], skinning: &[Affine3A], shot: &'a Shot) -> Self {
        let size = shot.silhouette(mesh.triangle_count() > MOST_ROUGH).cover.size();
        let to_pixels = shot.camera.to_pixels(size);
        let matrices: Vec<Affine3A> = skinning.iter().map(|&skin| to_pixels * skin).collect();
        let points = matrices.iter().zip(morphed).map(|(by, &p)| by.transform_point3a(p.into()));
        Self { mesh, shot, points: points.collect(), matrices }
    }

    /// Turns a gradient with respect to a vertex's pixel into one in its bind space.
    fn unproject(&self, vertex: usize, gradient: Vec3A) -> Vec3A {
        self.matrices[vertex].matrix3.transpose_mul_vec3a(gradient)
    }

    fn compare(&self, edges: &Edges, round: usize, misses: &mut Misses, wishes: &mut Wishes) {
        let triangles = self.mesh.triangle_count();
        let target = self.shot.silhouette(triangles > MOST_ROUGH);
        let outline = Outline::trace(&self.points, &self.mesh.indices, edges, target.cover.size());
        let ends = |stretch: &Stretch, along: Vec2| {
            let end =
                |vertex, share| (vertex, self.unproject(vertex, along.extend(0.0).into()), share);
            [end(stretch.ends[0], 1.0 - stretch.share), end(stretch.ends[1], stretch.share)]
        };
        outline.pull(target, round, misses, |stretch, along, distance, weight| {
            for (vertex, gradient, share) in ends(stretch, along) {
                wishes.add(vertex, gradient, distance, weight * share);
            }
        });

        let (mut growth, mut perimeter) = (vec![Vec3A::ZERO; self.points.len()], 1.0);
        for stretch in &outline.stretches {
            perimeter += stretch.length;
            for (vertex, gradient, share) in ends(stretch, stretch.outwards) {
                growth[vertex] += gradient * (stretch.length * share);
            }
        }
        wishes.add_shared(growth, target.area - outline.cover.area(), AREA_WEIGHT / perimeter);

        if triangles <= MOST_LIT {
            let weight = LIGHT_WEIGHT / (triangles as f32).sqrt() / perimeter;
            for (gradients, excess) in self.lighting() {
                wishes.add_shared(gradients, -excess, weight);
            }
        }
    }

    /// For each sun, the light off the flat faces in sight, beyond what the rig's mean would give
    /// for their area; and before it, how each vertex changes that.
    fn lighting(&self) -> [(Vec<Vec3A>, f32); SUNS] {
        let Shot { camera, suns, means, .. } = self.shot;
        let usual = brightness(means.paint).max(1e-3);
        let directions = suns.directions().map(|sun| camera.rotation * sun);
        let faces = self.mesh.indices.as_chunks::<3>().0.iter();
        let (fronts, placed): (Vec<[usize; 3]>, Vec<[Vec3A; 3]>) = faces
            .map(|face| (face.map(|v| v as usize), face.map(|v| self.points[v as usize])))
            .filter(|(_, [a, b, c])| (b - a).cross(c - a).z > 0.0)
            .unzip();

        let mut totals = [(); SUNS].map(|()| (vec![Vec3A::ZERO; self.points.len()], 0.0));
        for (corners, &[a, b, c]) in fronts.into_iter().zip(&placed) {
            if is_hidden((a + b + c) / 3.0, &placed) {
                continue;
            }
            let (normal, twice_area) = (b - a).cross(c - a).normalize_and_length();
            let paint = corners.iter().map(|&vertex| self.mesh.colors[vertex]).sum();
            let paint = brightness(paint) / (3.0 * usual);
            let shades = suns.shade(camera.rotation.transpose_mul_vec3a(normal));
            let excesses = shades * paint - means.lit / usual;
            for (sun, (gradients, total)) in totals.iter_mut().enumerate() {
                *total += excesses[sun] * normal.z * twice_area / 2.0;
                // With respect to the cross product: the face grows, and it turns.
                let cosine = normal.dot(directions[sun]);
                let turning = (directions[sun] - normal * cosine) * f32::from(cosine > 0.0);
                let gradient = (Vec3A::Z * excesses[sun] + turning * (paint * normal.z)) / 2.0;
                for (vertex, opposite) in corners.into_iter().zip([b - c, c - a, a - b]) {
                    gradients[vertex] += self.unproject(vertex, opposite.cross(gradient));
                }
            }
        }
        totals
    }
}

/// Whether some face is in front of a point, by more than rounding.
fn is_hidden(point: Vec3A, fronts: &[[Vec3A; 3]]) -> bool {
    fronts.iter().any(|[a, b, c]| {
        let (a, b, c) = (a - point, b - point, c - point);
        let across = |from: Vec3A, to: Vec3A| from.truncate().perp_dot(to.truncate());
        let shares = Vec3A::new(across(b, c), across(c, a), across(a, b));
        shares.min_element() > 0.0 && shares.dot(Vec3A::new(a.z, b.z, c.z) - 0.01) > 0.0
    })
}
