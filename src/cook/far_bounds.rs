//! Ellipsoids around what a rig's coarsest levels do in each clip. A crowd that is drawn at those is
//! mostly smaller than a pixel, and the tighter its bounds, the more of it falls between the samples.

use glam::{Affine3A, DMat3, DVec3, Vec3};
use rayon::prelude::*;

use crate::rig::packed::{Ellipsoid, Packed, PackedVertex};
use crate::rig::skeleton::fill_palette;
use crate::rig::{ClipId, Rig};

/// A level with more is no lump, and keeps its clips' boxes.
const MAX_VERTICES: usize = 64;
/// The shape is fitted to about this many points, and then made to hold them all.
const FITTED_POINTS: usize = 256;
const FITTING_ROUNDS: usize = 24;

/// For each clip, then the rest pose: one for each chain.
pub(super) fn measure(rig: &Rig, packed: &Packed) -> Vec<[Ellipsoid; 2]> {
    let lumps = packed.chains().map(|chain| lump(packed, chain.end - 1));
    let each = rig.bounds.clips.par_iter().enumerate().map(|(clip, bounds)| {
        let swept = sweep(rig, ClipId::new(clip), &lumps);
        swept.map(|swept| swept.ellipsoid().unwrap_or(Ellipsoid::around(bounds)))
    });
    each.collect()
}

/// Empty unless the level has few vertices, and only their first four joints move them.
fn lump(packed: &Packed, level: usize) -> Vec<PackedVertex> {
    let batches = Vec::from_iter(packed.batches().filter(|batch| batch.level == level));
    let vertices = batches.iter().flat_map(|batch| &batch.vertices[..batch.vertex_count()]);
    let is_lump = vertices.clone().count() <= MAX_VERTICES
        && batches.iter().all(|batch| batch.wide_vertices.is_empty());
    if is_lump { vertices.copied().collect() } else { Vec::new() }
}

/// Where some vertices go in a clip.
#[derive(Default)]
struct Swept {
    points: Vec<DVec3>,
    /// How far their paths may bow out between those.
    bow: f64,
}

fn sweep(rig: &Rig, clip: ClipId, lumps: &[Vec<PackedVertex>; 2]) -> [Swept; 2] {
    let (mut all, mut palette) = (<[Swept; 2]>::default(), Vec::new());
    let times = &rig.table.timelines[clip.index()].times;
    let has_lumps = lumps.iter().any(|lump| !lump.is_empty());
    for half_row in (0..2 * times.len() - 1).take_while(|_| has_lumps) {
        let (row, is_between) = (half_row / 2, half_row % 2 == 1);
        let cursor = rig.table.cursor_in_row(clip, row, if is_between { 0.5 } else { 0.0 });
        fill_palette(&rig.joints, |joint| cursor.joint(joint), &mut palette);
        for (Swept { points, bow }, lump) in all.iter_mut().zip(lumps) {
            for vertex in lump {
                let point = skinned(vertex, &palette).as_dvec3();
                if !is_between && row > 0 {
                    // Over half a row, a path bows a quarter as much as this.
                    let [start, middle] =
                        [2, 1].map(|back| points[points.len() - back * lump.len()]);
                    *bow = bow.max(middle.distance(start.midpoint(point)));
                }
                points.push(point);
            }
        }
    }
    all
}

fn skinned(vertex: &PackedVertex, palette: &[Affine3A]) -> Vec3 {
    let [b, c, d] = vertex.later_weights.map(|weight| f32::from(weight) / 65535.0);
    let influences = vertex.joints.into_iter().zip([1.0 - b - c - d, b, c, d]);
    let moved = |joint: u16| palette[usize::from(joint)].transform_point3(vertex.position.into());
    influences.map(|(joint, weight)| moved(joint) * weight).sum()
}

impl Swept {
    /// Nearly the smallest, by Titterington's method: points weigh more the further out they lie, until
    /// the outermost alone decide the covariance.
    fn ellipsoid(&self) -> Option<Ellipsoid> {
        // An odd step meets every vertex of an even number.
        let few =
            Vec::from_iter(self.points.iter().step_by((self.points.len() / FITTED_POINTS) | 1));
        let size = few.iter().map(|point| point.distance(*few[0])).reduce(f64::max)?;
        let mut weights = vec![1.0 / few.len() as f64; few.len()];
        let (mut center, mut axes) = (DVec3::ZERO, DMat3::IDENTITY);
        for _ in 0..FITTING_ROUNDS {
            let weighted = || few.iter().zip(&weights);
            center = weighted().map(|(&&point, &weight)| point * weight).sum();
            let spread = weighted().map(|(&&point, &weight)| square(point - center) * weight);
            // A flat lump still gets a thickness.
            axes = cholesky(spread.sum::<DMat3>() + DMat3::IDENTITY * (1e-2 * size).powi(2));
            let to_unit = axes.try_inverse()?;
            for (weight, &&point) in weights.iter_mut().zip(&few) {
                *weight *= 1.0 + (to_unit * (point - center)).length_squared();
            }
            let total: f64 = weights.iter().sum();
            weights.iter_mut().for_each(|weight| *weight /= total);
        }
        let to_unit = axes.try_inverse()?;
        let radius = self.points.iter().map(|&point| (to_unit * (point - center)).length());
        let stretch = to_unit.to_cols_array().iter().map(|x| x * x).sum::<f64>().sqrt();
        let axes = axes * (radius.fold(0.0, f64::max) + stretch * (self.bow + 1e-4 * size));
        axes.as_mat3().is_finite().then(|| Ellipsoid::new(center.as_vec3(), axes.as_mat3()))
    }
}

fn square(v: DVec3) -> DMat3 {
    DMat3::from_cols(v * v.x, v * v.y, v * v.z)
}

/// The lower triangle that gives `symmetric` when multiplied by its transpose.
fn cholesky(mut symmetric: DMat3) -> DMat3 {
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let column = symmetric.col(axis) / symmetric.col(axis)[axis].sqrt();
        symmetric -= square(column);
        column
    });
    DMat3::from_cols(x, y, z)
}

#[cfg(test)]
mod tests {
    use glam::{Mat4, Vec4};

    use super::*;
    use crate::animation::{Layer, Pose};

    #[test]
    fn the_last_level_stays_inside_and_fills_more_than_it_does_of_the_box() {
        let (rig, mut rng) = (Rig::mannequin(), fastrand::Rng::with_seed(3));
        let lump = lump(&rig.packed, rig.packed.levels.len() - 1);
        assert!(!lump.is_empty());
        for (index, clip) in rig.clips().iter().enumerate() {
            let [x, y, z] = rig.packed.far_bounds[index][0].0.map(Vec4::from);
            let from_unit = Mat4::from_cols(x, y, z, Vec4::W).transpose();
            let volume = from_unit.determinant() * 4.0 / 3.0 * std::f32::consts::PI;
            assert!(volume < rig.bounds.clips[index].size().element_product(), "{}", clip.name);
            for _ in 0..200 {
                let layer = Layer::new(ClipId::new(index), rng.f32() * clip.duration());
                let pose = Pose::new(&rig, &[layer], None).unwrap();
                for vertex in &lump {
                    let point =
                        from_unit.inverse().transform_point3(skinned(vertex, pose.palette()));
                    assert!(point.length() <= 1.0, "{layer:?}");
                }
            }
        }
    }
}
