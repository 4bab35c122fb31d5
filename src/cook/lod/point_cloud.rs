//! Points sampled over a rig's visible surface, which transfer its weights and morphs to a proxy.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3, Vec3A, Vec4};

use super::posed::Fragment;
use super::poses::{Pose, invert};
use super::reference::ReferenceViews;
use crate::rig::{Influences, JointId, Mesh, MorphDelta, MorphId, MorphTarget};

const POINTS: usize = 1500;
/// How many of the joints that move a vertex's surroundings are tried for it.
const JOINTS_TRIED: usize = 4;
/// A second joint costs time in every frame, so it must cut the squared drift to this share.
const SECOND_JOINT_GAIN: f32 = 0.8;
/// Morphs that move a vertex by less than this share of the frame are left out.
const MIN_MORPH: f32 = 0.01;

pub(super) struct PointCloud<'a> {
    poses: &'a [Pose],
    points: Vec<Point>,
    /// For each pose, where each point is.
    tracks: Vec<Vec<Vec3A>>,
    /// The rig's size, roughly.
    pub unit: f32,
}

pub(super) enum Binding {
    /// All vertices follow the same joints.
    Rigid,
    /// Each vertex follows the points around it.
    Skinned,
}

struct Point {
    position: Vec3,
    albedo: Vec4,
    influences: Influences,
    morphs: Vec<(MorphId, Vec3)>,
}

impl<'a> PointCloud<'a> {
    pub fn new(reference: &ReferenceViews<'a, '_>, unit: f32) -> Self {
        let step = reference.fragments().count().div_ceil(POINTS).max(1);
        let fragments: Vec<&Fragment> = reference.fragments().step_by(step).collect();
        let mut points = Vec::new();
        let mut touching =
            vec![BTreeMap::<u32, Vec<(usize, f32)>>::new(); reference.submeshes.len()];
        for (index, Fragment { submesh, point, .. }) in fragments.into_iter().enumerate() {
            let mesh = &reference.submeshes[*submesh].mesh;
            let influences = mesh.influences[point.nearest_corner()];
            let (position, albedo) =
                (point.interpolate(&mesh.positions), reference.submeshes[*submesh].albedo(point));
            points.push(Point { position, albedo, influences, morphs: vec![] });
            for (corner, weight) in point.corners.into_iter().zip(point.barycentrics) {
                touching[*submesh].entry(corner).or_default().push((index, weight));
            }
        }
        for (submesh, touching) in reference.submeshes.iter().zip(touching) {
            for target in &submesh.mesh.morphs {
                for delta in &target.deltas {
                    for &(point, weight) in touching.get(&delta.vertex).into_iter().flatten() {
                        points[point].morphs.push((target.morph, delta.position * weight));
                    }
                }
            }
        }
        let mut cloud = Self { poses: reference.poses, points, tracks: Vec::new(), unit };
        cloud.tracks = reference.poses.iter().map(|pose| cloud.posed(pose)).collect();
        cloud
    }

    /// Where the points are without morphs, in [`unit`](Self::unit)s.
    pub fn posed(&self, pose: &Pose) -> Vec<Vec3A> {
        let place = |point: &Point| {
            point.influences.blend(&pose.palette).transform_point3a(point.position.into())
        };
        self.points.iter().map(|point| place(point) / self.unit).collect()
    }

    /// The pose that is most like all the others.
    pub fn typical_pose(&self) -> &'a Pose {
        let distance = |a: &[Vec3A], b: &[Vec3A]| -> f32 {
            a.iter().zip(b).step_by(8).map(|(a, b)| a.distance(*b)).sum()
        };
        let total_distance =
            |own: &Vec<_>| self.tracks.iter().map(|other| distance(own, other)).sum::<f32>();
        let ranked = self.tracks.iter().map(total_distance).zip(self.poses);
        ranked.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(&self.poses[0], |(_, pose)| pose)
    }

    /// Skins and colours a shape given in `pose`, in [`unit`](Self::unit)s. `None` if some vertex
    /// has no joint that could carry it.
    pub fn bind(&self, shape: Mesh, pose: &Pose, binding: Binding) -> Option<Mesh> {
        let Mesh { positions, indices, .. } = shape;
        let points = self.posed(pose);
        let vertices: Vec<Vec3A> = positions.iter().map(|&position| position.into()).collect();
        let mut regions: Vec<Vec<usize>> =
            vertices.iter().map(|&vertex| Vec::from_iter(nearest(&points, vertex))).collect();
        for (index, &point) in points.iter().enumerate() {
            regions[nearest(&vertices, point)?].push(index);
        }

        let mut mesh = Mesh::new("", Vec::new(), indices);
        let mut morphs = BTreeMap::<MorphId, Vec<MorphDelta>>::new();
        let everywhere = Vec::from_iter(0..points.len());
        let whole = match binding {
            Binding::Rigid => self.best_influences(&everywhere, &points, pose),
            Binding::Skinned => None,
        };
        for (vertex, region) in regions.iter().enumerate() {
            let (influences, to_bind) =
                whole.or_else(|| self.best_influences(region, &points, pose))?;
            mesh.influences.push(influences);
            mesh.positions.push(to_bind.transform_point3(positions[vertex] * self.unit));
            let albedo: Vec4 = region.iter().map(|&point| self.points[point].albedo).sum();
            mesh.colors.push((albedo / region.len() as f32).max(Vec4::ZERO).min(Vec4::ONE));
            for (morph, moved) in self.morphs(region, pose) {
                let delta = MorphDelta::new(vertex as u32, to_bind.matrix3 * moved, Vec3::ZERO);
                morphs.entry(morph).or_default().push(delta);
            }
        }
        mesh.morphs = morphs.into_iter().map(|(id, deltas)| MorphTarget::new(id, deltas)).collect();
        Some(mesh)
    }

    /// The one or two joints that best track the middle of some points through every pose, and
    /// their matrix from `pose` back to the bind pose. Joints whose bind spaces differ track badly
    /// together, so they are not paired.
    fn best_influences(
        &self,
        region: &[usize],
        points: &[Vec3A],
        pose: &Pose,
    ) -> Option<(Influences, Affine3A)> {
        let middle = |points: &[Vec3A]| {
            region.iter().map(|&point| points[point]).sum::<Vec3A>() / region.len() as f32
        };
        let (start, track): (_, Vec<_>) =
            (middle(points), self.tracks.iter().map(|points| middle(points)).collect());
        let mut totals = BTreeMap::<JointId, f32>::new();
        for (joint, weight) in region.iter().flat_map(|&p| self.points[p].influences.iter()) {
            *totals.entry(joint).or_default() += weight;
        }
        let heaviest: Vec<_> = Influences::new(totals).iter().take(JOINTS_TRIED).collect();

        let (mut best, mut least) = (None, f32::INFINITY);
        let singles = heaviest.iter().map(|&(joint, _)| (Influences::single(joint), 1.0));
        let pairs = heaviest.iter().enumerate().flat_map(|(rank, &(first, a))| {
            heaviest[rank + 1..].iter().map(move |&(second, b)| {
                let pair = Influences::new([(first, a / (a + b)), (second, b / (a + b))]);
                (pair, SECOND_JOINT_GAIN)
            })
        });
        for (influences, gain) in singles.chain(pairs) {
            let matrix = influences.blend(&pose.palette);
            let Some(matrix3) = invert(matrix.matrix3) else { continue };
            let to_bind = Affine3A { matrix3, translation: -(matrix3 * matrix.translation) };
            let bound = to_bind.transform_point3a(start * self.unit);
            let drift = self.poses.iter().zip(&track).map(|(pose, &wanted)| {
                let own = influences.blend(&pose.palette).transform_point3a(bound) / self.unit;
                own.distance_squared(wanted) + 1e-6
            });
            let cost = drift.sum::<f32>() / gain;
            if cost < least {
                (best, least) = (Some((influences, to_bind)), cost);
            }
        }
        best
    }

    /// How far each morph moves the middle of some points, in model space.
    fn morphs(&self, region: &[usize], pose: &Pose) -> BTreeMap<MorphId, Vec3> {
        let mut moves = BTreeMap::<MorphId, Vec3>::new();
        for point in region.iter().map(|&point| &self.points[point]) {
            for &(morph, delta) in &point.morphs {
                let moved = point.influences.blend(&pose.palette).transform_vector3(delta);
                *moves.entry(morph).or_default() += moved / region.len() as f32;
            }
        }
        moves.retain(|_, moved| (*moved / self.unit).length() > MIN_MORPH);
        moves
    }
}

fn nearest(points: &[Vec3A], to: Vec3A) -> Option<usize> {
    // The bits of positive floats sort as their values do.
    (0..points.len()).min_by_key(|&index| points[index].distance_squared(to).to_bits())
}
