//! Closed shapes of few triangles: a rough start for fitting.

use glam::{Mat3A, Vec3, Vec3A};
use meshopt::{RemeshOptions, SimplifyOptions};

use super::posed::adapter;
use super::poses::{direction, golden, outer};
use super::simplify::compacted;
use crate::rig::{Aabb, Mesh};

/// The remesher samples each triangle over about the square of its extent. Those squares may add up
/// to this many faces of a voxel; where they would be more, the voxels are made larger.
const VOXEL_BUDGET: f32 = 350_000.0;
/// What each triangle adds to that.
const VOXEL_BUDGET_PER_TRIANGLE: f32 = 16.0;

/// A shell with this many times the triangles asked for is not worth fitting.
const MAX_EXCESS: usize = 4;

/// The voxels across the grid for a shell of so many `triangles`.
pub(super) fn grid_size(soup: &Mesh, triangles: usize) -> u32 {
    let square = |points: Aabb| points.size().max_element().powi(2);
    let faces = soup.indices.as_chunks::<3>().0.iter();
    let squares = faces.map(|face| square(Aabb::around(face.map(|v| soup.positions[v as usize]))));
    let overdraw = squares.sum::<f32>() / square(Aabb::around(soup.positions.iter().copied()));
    let budget = VOXEL_BUDGET + VOXEL_BUDGET_PER_TRIANGLE * soup.triangle_count() as f32;
    let wanted = ((triangles as f32).sqrt() * 4.0).min(56.0) + 4.0;
    // `remesh` needs at least four.
    wanted.min((budget / overdraw).sqrt()).max(4.0) as u32
}

/// The outside of some triangles, with what is within a voxel joined and what is inside dropped.
/// `None` if nothing is left, or far too much.
pub(super) fn shell(soup: &Mesh, triangles: usize) -> Option<Mesh> {
    let voxels = grid_size(soup, triangles);
    let corners =
        meshopt::remesh(&soup.indices, &adapter(&soup.positions), voxels, RemeshOptions::Solve);
    let corners: Vec<Vec3> = bytemuck::cast_vec(corners);
    if corners.is_empty() {
        return None;
    }
    let indices = meshopt::generate_position_remap(&adapter(&corners));
    let shell = compacted(&Mesh::new("", corners, Vec::new()), &indices);
    let options = SimplifyOptions::PreserveFolds;
    let positions = adapter(&shell.positions);
    let target = shell.indices.len().min(triangles * 3);
    let indices = meshopt::simplify(&shell.indices, &positions, target, 1.0, options, None);
    (indices.len() <= triangles * 3 * MAX_EXCESS).then(|| compacted(&shell, &indices))
}

/// A convex shape, spread as some points are.
pub(super) fn hull(points: &[Vec3A], triangles: usize) -> Mesh {
    let (corners, indices) = polyhedron(triangles.max(6) / 2 + 2);
    let middle = points.iter().sum::<Vec3A>() / points.len() as f32;
    let spread = points.iter().map(|&p| outer(p - middle, p - middle)).sum::<Mat3A>();
    let axes = principal_axes(spread / points.len() as f32);
    let place = |&corner: &Vec3| Vec3::from(middle) + axes * corner * 2.2;
    Mesh::new("", corners.iter().map(place).collect(), indices)
}

/// The convex hull of points in a spiral over the unit sphere. No two faces are parallel, which
/// gives a rounder shadow than a regular solid's.
fn polyhedron(count: usize) -> (Vec<Vec3>, Vec<u32>) {
    let height = |index: usize| 1.0 - 2.0 * (index as f32 + 0.3) / (count as f32 - 0.4);
    let corners: Vec<Vec3> = (0..count).map(|i| direction(height(i), golden(i))).collect();
    let mut indices = Vec::new();
    for a in 0..count {
        for (b, c) in (a + 1..count).flat_map(|b| (a + 1..count).map(move |c| (b, c))) {
            let normal = (corners[b] - corners[a]).cross(corners[c] - corners[a]);
            if b != c && corners.iter().all(|&other| normal.dot(other - corners[a]) < 1e-5) {
                indices.extend([a, b, c].map(|corner| corner as u32));
            }
        }
    }
    (corners, indices)
}

/// Right-handed axes of a covariance, each as long as its standard deviation; the longest is Y.
fn principal_axes(covariance: Mat3A) -> Mat3A {
    let longest = |allowed: &dyn Fn(Vec3A) -> Vec3A, start: Vec3A| {
        (0..32).fold(start, |axis, _| allowed(covariance * axis).normalize_or(axis))
    };
    let y = longest(&|axis| axis, Vec3A::new(0.36, 0.8, 0.48));
    let z = longest(&|axis| axis.reject_from_normalized(y), y.any_orthonormal_vector());
    let sized = |axis: Vec3A| axis * axis.dot(covariance * axis).max(1e-6).sqrt();
    Mat3A::from_cols(sized(y.cross(z)), sized(y), sized(z))
}
