//! Moves the vertices of a closed mesh until its views match the full rig's.
//!
//! Each iteration is a damped Gauss-Newton step. In every view the mesh's outline is drawn towards
//! the rig's, and towards what it leaves uncovered; but above all the two should cover the same
//! area, and be as bright under any light.

use glam::{Affine3A, Vec2, Vec3, Vec3A};

use super::least_squares::NormalEquations;
use super::lighting::{LIGHTS, luminance};
use super::outline::{Edges, Outline, Reweighting, Segment};
use super::reference::{Pass, ReferenceView, ReferenceViews};
use crate::rig::Mesh;

const ITERATIONS: usize = 6;
/// The final pass ends with so many iterations over all poses. Earlier ones move far whichever
/// views they see, so each takes every other pose.
const FULL_ITERATIONS: usize = 2;
/// Each iteration takes this share of the step before. At full steps, the shape swings about the
/// best.
const STEP_DECAY: f32 = 0.8;
/// How many times more a view's area matters than its outline.
const AREA_WEIGHT: f32 = 60.0;
/// The same for its luminance under one light, for a mesh of one triangle. With more, faces that
/// are in the right place mostly point the right way too.
const LIGHT_WEIGHT: f32 = 170.0;
/// With more triangles than this, lighting is right without a term of its own.
const MAX_LIT_TRIANGLES: usize = 140;
/// With more triangles than this, the rough silhouettes are too rough.
const MAX_ROUGH_TRIANGLES: usize = 70;

pub(super) fn fit_shape(mesh: &mut Mesh, reference: &ReferenceViews, pass: Pass) {
    let edges = Edges::of(&mesh.indices);
    let skinning: Vec<Vec<Affine3A>> = (reference.poses.iter())
        .map(|pose| mesh.influences.iter().map(|each| each.blend(&pose.palette)).collect())
        .collect();
    let mut reweighting = Reweighting::default();
    let half_iterations = match pass {
        Pass::Draft => ITERATIONS,
        Pass::Final => ITERATIONS - FULL_ITERATIONS,
    };
    for iteration in 0..ITERATIONS {
        let mut equations = NormalEquations::new(mesh.positions.len());
        let stride = if iteration < half_iterations { 2 } else { 1 };
        let poses = reference.poses.iter().zip(&skinning).zip(&reference.views);
        for ((pose, skinning), views) in poses.skip(iteration % stride).step_by(stride) {
            let mut morphed = mesh.positions.clone();
            for target in &mesh.morphs {
                let weight = pose.morph_weights[target.morph.index()];
                for delta in &target.deltas {
                    morphed[delta.vertex as usize] += delta.position * weight;
                }
            }
            for view in views {
                let projection = Projection::new(mesh, &morphed, skinning, view);
                projection.add_residuals(&edges, iteration, &mut reweighting, &mut equations);
            }
        }
        reweighting.next_iteration();
        for (position, moved) in mesh.positions.iter_mut().zip(equations.solve()) {
            *position += Vec3::from(moved) * STEP_DECAY.powi(iteration as i32);
        }
    }
}

/// The mesh in one view.
struct Projection<'a> {
    mesh: &'a Mesh,
    view: &'a ReferenceView,
    /// For each vertex, from the bind pose to pixels.
    matrices: Vec<Affine3A>,
    points: Vec<Vec3A>,
}

impl<'a> Projection<'a> {
    fn new(
        mesh: &'a Mesh,
        morphed: &[Vec3],
        skinning: &[Affine3A],
        view: &'a ReferenceView,
    ) -> Self {
        let size = view.silhouette(mesh.triangle_count() > MAX_ROUGH_TRIANGLES).cover.size();
        let to_pixels = view.camera.to_pixels(size as f32);
        let matrices: Vec<Affine3A> = skinning.iter().map(|&skin| to_pixels * skin).collect();
        let points = matrices.iter().zip(morphed).map(|(by, &p)| by.transform_point3a(p.into()));
        Self { mesh, view, points: points.collect(), matrices }
    }

    /// Turns a gradient with respect to a vertex's pixel into one in its bind space.
    fn unproject(&self, vertex: usize, gradient: Vec3A) -> Vec3A {
        self.matrices[vertex].matrix3.transpose_mul_vec3a(gradient)
    }

    fn add_residuals(
        &self,
        edges: &Edges,
        iteration: usize,
        reweighting: &mut Reweighting,
        equations: &mut NormalEquations,
    ) {
        let triangles = self.mesh.triangle_count();
        let target = self.view.silhouette(triangles > MAX_ROUGH_TRIANGLES);
        let outline = Outline::trace(&self.points, &self.mesh.indices, edges, target.cover.size());
        let ends = |segment: &Segment, along: Vec2| {
            let end =
                |vertex, share| (vertex, self.unproject(vertex, along.extend(0.0).into()), share);
            [end(segment.ends[0], 1.0 - segment.share), end(segment.ends[1], segment.share)]
        };
        outline.correspondences(
            target,
            iteration,
            reweighting,
            |segment, along, distance, weight| {
                for (vertex, gradient, share) in ends(segment, along) {
                    equations.add(vertex, gradient, distance, weight * share);
                }
            },
        );

        let (mut area_gradients, mut perimeter) = (vec![Vec3A::ZERO; self.points.len()], 1.0);
        for segment in &outline.segments {
            perimeter += segment.length;
            for (vertex, gradient, share) in ends(segment, segment.outwards) {
                area_gradients[vertex] += gradient * (segment.length * share);
            }
        }
        equations.add_dense(
            area_gradients,
            target.area - outline.cover.area(),
            AREA_WEIGHT / perimeter,
        );

        if triangles <= MAX_LIT_TRIANGLES {
            let weight = LIGHT_WEIGHT / (triangles as f32).sqrt() / perimeter;
            for (gradients, excess) in self.lighting() {
                equations.add_dense(gradients, -excess, weight);
            }
        }
    }

    /// For each light, the radiance off the flat faces in sight, beyond what the rig's mean would
    /// give for their area; and before it, how each vertex changes that.
    fn lighting(&self) -> [(Vec<Vec3A>, f32); LIGHTS] {
        let ReferenceView { camera, lights, means, .. } = self.view;
        let usual = luminance(means.albedo).max(1e-3);
        let directions = lights.directions().map(|light| camera.rotation * light);
        let faces = self.mesh.indices.as_chunks::<3>().0.iter();
        let (fronts, placed): (Vec<[usize; 3]>, Vec<[Vec3A; 3]>) = faces
            .map(|face| (face.map(|v| v as usize), face.map(|v| self.points[v as usize])))
            .filter(|(_, [a, b, c])| (b - a).cross(c - a).z > 0.0)
            .unzip();

        let mut totals = [(); LIGHTS].map(|()| (vec![Vec3A::ZERO; self.points.len()], 0.0));
        for (corners, &[a, b, c]) in fronts.into_iter().zip(&placed) {
            if is_hidden((a + b + c) / 3.0, &placed) {
                continue;
            }
            let (normal, twice_area) = (b - a).cross(c - a).normalize_and_length();
            let albedo = corners.iter().map(|&vertex| self.mesh.colors[vertex]).sum();
            let albedo = luminance(albedo) / (3.0 * usual);
            let shades = lights.shade(camera.rotation.transpose_mul_vec3a(normal));
            let excesses = shades * albedo - means.lit / usual;
            for (light, (gradients, total)) in totals.iter_mut().enumerate() {
                *total += excesses[light] * normal.z * twice_area / 2.0;
                // With respect to the cross product: the face grows, and it turns.
                let cosine = normal.dot(directions[light]);
                let turning = (directions[light] - normal * cosine) * f32::from(cosine > 0.0);
                let gradient = (Vec3A::Z * excesses[light] + turning * (albedo * normal.z)) / 2.0;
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
