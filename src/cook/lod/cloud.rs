//! Points scattered over what is seen of a rig, which tell a new mesh how to move.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3, Vec3A, Vec4};

use super::figure::Hit;
use super::poses::{Pose, invert};
use super::study::Study;
use crate::rig::{Influences, JointId, Mesh, MorphDelta, MorphId, MorphTarget};

const POINTS: usize = 1500;
/// How many of the joints that move a vertex's surroundings are tried for it.
const JOINTS_TRIED: usize = 4;
/// A second joint costs time in every frame, so it must cut the squared drift to this share.
const SECOND_JOINT_GAIN: f32 = 0.8;
/// Morphs that move a vertex by less than this share of the frame are left out.
const LEAST_MORPH: f32 = 0.01;

pub(super) struct Cloud<'a> {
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
    Supple,
}

struct Point {
    position: Vec3,
    paint: Vec4,
    influences: Influences,
    morphs: Vec<(MorphId, Vec3)>,
}

impl<'a> Cloud<'a> {
    pub fn new(study: &Study<'a, '_>, unit: f32) -> Self {
        let step = study.hits().count().div_ceil(POINTS).max(1);
        let hits: Vec<&Hit> = study.hits().step_by(step).collect();
        let mut points = Vec::new();
        let mut touching = vec![BTreeMap::<u32, Vec<(usize, f32)>>::new(); study.pieces.len()];
        for (index, Hit { piece, spot, .. }) in hits.into_iter().enumerate() {
            let mesh = &study.pieces[*piece].mesh;
            let influences = mesh.influences[spot.nearest_corner()];
            let (position, paint) = (spot.mix(&mesh.positions), study.pieces[*piece].paint(spot));
            points.push(Point { position, paint, influences, morphs: vec![] });
            for (corner, weight) in spot.corners.into_iter().zip(spot.weights) {
                touching[*piece].entry(corner).or_default().push((index, weight));
            }
        }
        for (piece, touching) in study.pieces.iter().zip(touching) {
            for target in &piece.mesh.morphs {
                for delta in &target.deltas {
                    for &(point, weight) in touching.get(&delta.vertex).into_iter().flatten() {
                        points[point].morphs.push((target.morph, delta.position * weight));
                    }
                }
            }
        }
        let mut cloud = Self { poses: study.poses, points, tracks: Vec::new(), unit };
        cloud.tracks = study.poses.iter().map(|pose| cloud.posed(pose)).collect();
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
        let apart = |a: &[Vec3A], b: &[Vec3A]| -> f32 {
            a.iter().zip(b).step_by(8).map(|(a, b)| a.distance(*b)).sum()
        };
        let oddness = |own: &Vec<_>| self.tracks.iter().map(|other| apart(own, other)).sum::<f32>();
        let ranked = self.tracks.iter().map(oddness).zip(self.poses);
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
            Binding::Rigid => self.follow(&everywhere, &points, pose),
            Binding::Supple => None,
        };
        for (vertex, region) in regions.iter().enumerate() {
            let (influences, to_bind) = whole.or_else(|| self.follow(region, &points, pose))?;
            mesh.influences.push(influences);
            mesh.positions.push(to_bind.transform_point3(positions[vertex] * self.unit));
            let paint: Vec4 = region.iter().map(|&point| self.points[point].paint).sum();
            mesh.colors.push((paint / region.len() as f32).max(Vec4::ZERO).min(Vec4::ONE));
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
    fn follow(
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
        moves.retain(|_, moved| (*moved / self.unit).length() > LEAST_MORPH);
        moves
    }
}

fn nearest(points: &[Vec3A], to: Vec3A) -> Option<usize> {
    // The bits of positive floats sort as their values do.
    (0..points.len()).min_by_key(|&index| points[index].distance_squared(to).to_bits())
}
