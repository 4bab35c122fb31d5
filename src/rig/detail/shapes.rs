//! Closed shapes of few triangles: a rough start for fitting.

use glam::{Mat3A, Vec3, Vec3A};
use meshopt::{RemeshOptions, SimplifyOptions};

use super::figure::adapter;
use super::parts::compacted;
use super::poses::{direction, golden};
use super::study::outer;
use crate::rig::Mesh;

/// The outside of some triangles, with what is within a voxel joined and what is inside dropped.
pub(super) fn shell(soup: &Mesh, voxels: u32, triangles: usize) -> Mesh {
    let corners =
        meshopt::remesh(&soup.indices, &adapter(&soup.positions), voxels, RemeshOptions::Solve);
    let corners: Vec<Vec3> = bytemuck::cast_vec(corners);
    let indices = meshopt::generate_position_remap(&adapter(&corners));
    let shell = compacted(&Mesh::new("", corners, Vec::new()), &indices);
    let options = SimplifyOptions::PreserveFolds;
    let positions = adapter(&shell.positions);
    let indices = meshopt::simplify(&shell.indices, &positions, triangles * 3, 1.0, options, None);
    compacted(&shell, &indices)
}

/// A convex shape, spread as some points are.
pub(super) fn hull(points: &[Vec3A], triangles: usize) -> Mesh {
    let (corners, indices) = polyhedron(triangles.max(4) / 2 + 2);
    let middle = points.iter().sum::<Vec3A>() / points.len() as f32;
    let spread = points.iter().map(|&p| outer(p - middle, p - middle)).sum::<Mat3A>();
    let axes = principal_axes(spread / points.len() as f32);
    let place = |&corner: &Vec3| Vec3::from(middle) + axes * corner * 2.2;
    Mesh::new("", corners.iter().map(place).collect(), indices)
}

/// The convex hull of points in a spiral over the unit sphere. No two faces are parallel, which
/// gives a rounder shadow than a regular solid's.
fn polyhedron(count: usize) -> (Vec<Vec3>, Vec<u32>) {
    let e = 0.3;
    let height = |index: usize| 1.0 - 2.0 * (index as f32 + e) / (count as f32 - 1.0 + 2.0 * e);
    let corners: Vec<Vec3> =
        (0..count).map(|index| direction(height(index), golden(index))).collect();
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
