//! The LOD chain: makes many candidate levels, measures each, and keeps the ones that pay.

use rayon::prelude::*;

use super::fit_shading::fit_shading;
use super::metric::{Coverage, ErrorMetric, Measurement};
use super::poses::Pose;
use super::proxy::proxies;
use super::reference::{Pass, ReferenceViews};
use super::surface::{Submesh, triangles};
use super::{MAX_LEVELS, MAX_TRIANGLE_RATIO, simplify};
use crate::rig::Rig;

pub(super) const REFERENCE_POSES: usize = 20;
pub(super) const MEASURED_POSES: usize = 10;
/// The simplifier's target error for each textured level, then for each untextured one, as shares
/// of the rig's size.
const TEXTURED_ERRORS: [f32; 3] = [0.0005, 0.002, 0.006];
const UNTEXTURED_ERRORS: [f32; 5] = [0.004, 0.008, 0.014, 0.024, 0.04];
/// Triangles in each proxy.
pub(super) const PROXY_TRIANGLES: [usize; 6] = [320, 128, 64, 36, 18, 8];
/// The root-mean-square share of area that a level may gain or lose in single views.
const AREA_TOLERANCE: f32 = 0.2;
/// The same for its mean colour, gamma-encoded.
const COLOR_TOLERANCE: f32 = 0.12;
/// Simplified meshes that gain or lose a larger share of area overall are deflated or inflated.
const AREA_SLACK: f32 = 0.01;
/// With more triangles than this, simplified meshes keep their mean colour without fitting.
const MAX_FITTED_TRIANGLES: usize = 700;
/// Triangles past which a rig is simplified once before anything else.
const DENSE_TRIANGLES: usize = 30_000;
/// See [`pruned`].
const MIN_BENEFIT: f32 = 0.05;
/// With more meshes than this, they keep their materials until they merge.
const MAX_UNTEXTURED_MESHES: usize = 256;

/// What a chain's levels are fitted to and measured against.
pub(super) struct Fitting<'f, 'a> {
    pub rig: &'f Rig,
    pub rest: &'f Pose,
    pub reference: &'f ReferenceViews<'f, 'a>,
    pub metric: &'f ErrorMetric<'f>,
}

#[derive(Clone)]
pub(super) struct Candidate<'a> {
    pub submeshes: Vec<Submesh<'a>>,
    pub error: f32,
    triangles: usize,
}

impl<'a> Candidate<'a> {
    /// `None` if it is not finite, or misses the rig's area or colour widely.
    pub fn new(
        coverage: &Coverage,
        submeshes: Vec<Submesh<'a>>,
        metric: &ErrorMetric,
    ) -> Option<Self> {
        let finite = submeshes.iter().all(|submesh| {
            let deltas = submesh.mesh.morphs.iter().flat_map(|target| &target.deltas);
            let vectors = submesh.mesh.positions.iter().chain(deltas.map(|delta| &delta.position));
            vectors.chain(&submesh.mesh.normals).all(|vector| vector.is_finite())
                && submesh.mesh.colors.iter().all(|color| color.is_finite())
        });
        let Measurement { error, mean_color } = (finite && coverage.area_error <= AREA_TOLERANCE)
            .then(|| metric.measure(&submeshes, coverage))?;
        let triangles = metric.triangles(&submeshes);
        (mean_color <= COLOR_TOLERANCE).then_some(Self { submeshes, error, triangles })
    }

    /// As [`new`](Self::new), once its surface has moved in or out to cover the rig's area.
    pub fn inflated(mut submeshes: Vec<Submesh<'a>>, fitting: &Fitting) -> Option<Self> {
        let Fitting { rest, metric, .. } = fitting;
        let mut coverage = metric.coverage(&submeshes);
        if coverage.area_lost.abs() > AREA_SLACK {
            // Faces move less far than their corners.
            let distance = coverage.inflation * 1.6;
            submeshes.iter_mut().for_each(|submesh| simplify::inflate(submesh, rest, distance));
            coverage = metric.coverage(&submeshes);
        }
        Self::new(&coverage, submeshes, metric)
    }
}

/// Measures the artist's levels, which keep their order.
pub(super) fn measure_supplied<'a>(
    full: &[Submesh],
    levels: Vec<Vec<Submesh<'a>>>,
    metric: &ErrorMetric,
) -> Vec<Candidate<'a>> {
    let measure = |level: &Vec<Submesh>| metric.measure(level, &metric.coverage(level)).error;
    let errors: Vec<f32> = levels.par_iter().map(measure).collect();
    let mut error = 0.0_f32;
    let chain = levels.into_iter().zip(errors).map(|(submeshes, own)| {
        error = own.max(error * 1.01);
        Candidate { triangles: metric.triangles(&submeshes), submeshes, error }
    });
    pruned(chain.collect(), metric.triangles(full), f32::NEG_INFINITY)
}

/// The chain for characters that show the whole rig.
pub(super) fn whole<'a>(rig: &Rig, full: &[Submesh<'a>]) -> Vec<Candidate<'a>> {
    let measured = Pose::spread(rig, MEASURED_POSES, 0.25);
    let Some(metric) = &ErrorMetric::new(full, &measured) else { return Vec::new() };
    generate(rig, full, &Pose::spread(rig, REFERENCE_POSES, 0.75), metric, None, |fitting| {
        let all = proxies(fitting.reference, fitting.rest, metric.frame_width(), &PROXY_TRIANGLES);
        let measure = |level: Vec<_>| Candidate::new(&metric.coverage(&level), level, metric);
        all.into_par_iter().flatten().filter_map(measure).collect()
    })
}

/// Chooses among `proxy_levels` and simplified meshes, which are made unless they are given.
pub(super) fn generate<'a>(
    rig: &Rig,
    full: &[Submesh<'a>],
    poses: &[Pose],
    metric: &ErrorMetric,
    simplified: Option<Vec<Candidate<'a>>>,
    proxy_levels: impl FnOnce(&Fitting<'_, 'a>) -> Vec<Candidate<'a>> + Send,
) -> Vec<Candidate<'a>> {
    let (rest, full_triangles) = (&Pose::rest(rig), metric.triangles(full));
    // Every later step is as good from a dense rig's first level, and much quicker.
    let is_dense = triangles(full) > DENSE_TRIANGLES;
    let first = is_dense.then(|| simplify_all(full, TEXTURED_ERRORS[0], rest, metric));
    let reference = &ReferenceViews::new(first.as_deref().unwrap_or(full), poses);
    let fitting = &Fitting { rig, rest, reference, metric };
    let recounted =
        |level: Candidate<'a>| Candidate { triangles: metric.triangles(&level.submeshes), ..level };
    let (mut all, proxies) = rayon::join(
        || match simplified {
            Some(given) => given.into_iter().map(recounted).collect(),
            None => simplified_levels(fitting, is_dense),
        },
        || proxy_levels(fitting),
    );
    all.extend(proxies);

    // From the coarsest up, keep each that is better than all cheaper ones.
    all.sort_by(|a, b| a.triangles.cmp(&b.triangles).then(a.error.total_cmp(&b.error)));
    let mut chain: Vec<Candidate> = Vec::new();
    for candidate in all {
        if candidate.triangles as f32 <= full_triangles as f32 * MAX_TRIANGLE_RATIO
            && chain.last().is_none_or(|cheaper| candidate.error < cheaper.error * 0.9)
        {
            chain.push(candidate);
        }
    }
    chain.reverse();
    pruned(chain, full_triangles, MIN_BENEFIT)
}

/// Drops the levels that save least over the shortest range of distances, until few enough are left
/// and each has `min_benefit`: the product of the logarithms of those two ratios. The coarsest
/// stays.
fn pruned<'a>(
    mut chain: Vec<Candidate<'a>>,
    full_triangles: usize,
    min_benefit: f32,
) -> Vec<Candidate<'a>> {
    loop {
        let benefit = |index: usize| {
            let finer = index.checked_sub(1).map_or(full_triangles, |i| chain[i].triangles);
            let saving = finer as f32 / chain[index].triangles as f32;
            (index, saving.ln() * (chain[index + 1].error / chain[index].error).ln())
        };
        match (0..chain.len().saturating_sub(1)).map(benefit).min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, benefit)) if benefit < min_benefit || chain.len() > MAX_LEVELS => {
                chain.remove(index);
            }
            _ => return chain,
        }
    }
}

fn simplify_all<'a>(
    submeshes: &[Submesh<'a>],
    step: f32,
    rest: &Pose,
    metric: &ErrorMetric,
) -> Vec<Submesh<'a>> {
    let error = step * metric.frame_width();
    let simpler = submeshes.par_iter().map(|submesh| simplify::simplify(submesh, rest, error));
    simpler.filter(|submesh| !submesh.mesh.indices.is_empty()).collect()
}

/// With `is_dense`, the reference is itself the first of them.
fn simplified_levels<'a>(fitting: &Fitting<'_, 'a>, is_dense: bool) -> Vec<Candidate<'a>> {
    let (full, metric) = (fitting.reference.submeshes, fitting.metric);
    let textured = || simplified_in_steps(full.to_vec(), &TEXTURED_ERRORS, fitting, false);
    let untextured = || {
        let plain = if full.len() > MAX_UNTEXTURED_MESHES {
            full.to_vec()
        } else {
            full.par_iter().map(simplify::untextured).collect()
        };
        simplified_in_steps(plain, &UNTEXTURED_ERRORS, fitting, true)
    };
    let (mut all, untextured) = rayon::join(textured, untextured);
    all.extend(untextured);
    all.extend(
        is_dense.then(|| Candidate::new(&metric.coverage(full), full.to_vec(), metric)).flatten(),
    );
    all
}

/// Simplifies each submesh further at each step. With `is_fitted`, colours and normals are fitted too.
fn simplified_in_steps<'a>(
    mut submeshes: Vec<Submesh<'a>>,
    steps: &[f32],
    fitting: &Fitting,
    is_fitted: bool,
) -> Vec<Candidate<'a>> {
    let (mut drafts, mut finer) = (Vec::new(), triangles(&submeshes));
    for &step in steps {
        submeshes = simplify_all(&submeshes, step, fitting.rest, fitting.metric);
        if triangles(&submeshes) as f32 <= finer as f32 * MAX_TRIANGLE_RATIO {
            finer = triangles(&submeshes);
            drafts.push(submeshes.clone());
        }
    }
    let finish = |mut submeshes: Vec<Submesh<'a>>| {
        if is_fitted && fitting.metric.triangles(&submeshes) <= MAX_FITTED_TRIANGLES {
            fit_shading(&mut submeshes, fitting.reference, Pass::Final);
        }
        Candidate::inflated(submeshes, fitting)
    };
    drafts.into_par_iter().filter_map(finish).collect()
}
