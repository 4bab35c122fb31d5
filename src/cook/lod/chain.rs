//! The LOD chain: makes many candidate levels, measures each, and keeps the ones that pay.

use rayon::prelude::*;

use super::fit_shading::fit_shading;
use super::metric::{Coverage, ErrorMetric, Measurement};
use super::poses::Pose;
use super::proxy::ProxyBuilder;
use super::reference::{Pass, ReferenceViews};
use super::surface::Submesh;
use super::{MAX_LEVELS, simplify};
use crate::rig::{AlphaMode, Rig};

const REFERENCE_POSES: usize = 20;
/// The simplifier's target error for each textured level, then for each untextured one, as shares
/// of the rig's size.
const TEXTURED_ERRORS: [f32; 3] = [0.0005, 0.002, 0.006];
const UNTEXTURED_ERRORS: [f32; 5] = [0.004, 0.008, 0.014, 0.024, 0.04];
/// Triangles in each proxy.
const PROXY_TRIANGLES: [usize; 6] = [320, 128, 64, 36, 18, 8];
/// A level has at most this share of the triangles of the one before.
const MAX_TRIANGLE_RATIO: f32 = 0.7;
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
/// A layer that is seen less than this joins the other one.
const MIN_LAYER_SHARE: f32 = 0.1;
/// With more meshes than this, they keep their materials until they merge.
const MAX_UNTEXTURED_MESHES: usize = 256;

pub(super) struct Candidate<'a> {
    pub submeshes: Vec<Submesh<'a>>,
    pub error: f32,
    triangles: usize,
}

impl<'a> Candidate<'a> {
    /// `None` if it is not finite, or misses the rig's area or colour widely.
    fn new(submeshes: Vec<Submesh<'a>>, coverage: &Coverage, metric: &ErrorMetric) -> Option<Self> {
        let finite = submeshes.iter().all(|submesh| {
            let deltas = submesh.mesh.morphs.iter().flat_map(|target| &target.deltas);
            let vectors = submesh.mesh.positions.iter().chain(deltas.map(|delta| &delta.position));
            vectors.chain(&submesh.mesh.normals).all(|vector| vector.is_finite())
                && submesh.mesh.colors.iter().all(|color| color.is_finite())
        });
        let Measurement { error, mean_color } = (finite && coverage.area_error <= AREA_TOLERANCE)
            .then(|| metric.measure(&submeshes, coverage))?;
        let triangles = triangles(&submeshes);
        (mean_color <= COLOR_TOLERANCE).then_some(Self { submeshes, error, triangles })
    }
}

fn triangles(submeshes: &[Submesh]) -> usize {
    submeshes.iter().map(|submesh| submesh.mesh.triangle_count()).sum()
}

/// Measures the artist's levels, which keep their order.
pub(super) fn measure_supplied<'a>(
    rig: &Rig,
    levels: Vec<Vec<Submesh<'a>>>,
    metric: &ErrorMetric,
) -> Vec<Candidate<'a>> {
    let measure = |level: &Vec<Submesh>| metric.measure(level, &metric.coverage(level)).error;
    let errors: Vec<f32> = levels.par_iter().map(measure).collect();
    let mut error = 0.0_f32;
    let chain = levels.into_iter().zip(errors).map(|(submeshes, own)| {
        error = own.max(error * 1.01);
        Candidate { triangles: triangles(&submeshes), submeshes, error }
    });
    pruned(chain.collect(), rig, f32::NEG_INFINITY)
}

pub(super) fn generate<'a>(
    rig: &Rig,
    full: &[Submesh<'a>],
    metric: &ErrorMetric,
) -> Vec<Candidate<'a>> {
    let (rest, poses) = (Pose::rest(rig), Pose::spread(rig, REFERENCE_POSES, 0.75));
    // Every later step is as good from a dense rig's first level, and much quicker.
    let is_dense = triangles(full) > DENSE_TRIANGLES;
    let first = is_dense.then(|| simplify_all(full, TEXTURED_ERRORS[0], &rest, metric));
    let full = first.as_deref().unwrap_or(full);
    let reference = ReferenceViews::new(full, &poses);
    let textured = || simplified_levels(full.to_vec(), &TEXTURED_ERRORS, &rest, metric, None);
    let untextured = || {
        let plain = if full.len() > MAX_UNTEXTURED_MESHES {
            full.to_vec()
        } else {
            full.par_iter().map(simplify::untextured).collect()
        };
        simplified_levels(plain, &UNTEXTURED_ERRORS, &rest, metric, Some(&reference))
    };
    let ((mut all, untextured), proxies) = rayon::join(
        || rayon::join(textured, untextured),
        || proxy_levels(&reference, &rest, metric),
    );
    all.extend(untextured.into_iter().chain(proxies));
    if is_dense {
        all.extend(Candidate::new(full.to_vec(), &metric.coverage(full), metric));
    }

    // From the coarsest up, keep each that is better than all cheaper ones.
    all.sort_by(|a, b| a.triangles.cmp(&b.triangles).then(a.error.total_cmp(&b.error)));
    let mut chain: Vec<Candidate> = Vec::new();
    for candidate in all {
        if candidate.triangles as f32 <= rig.triangle_count() as f32 * MAX_TRIANGLE_RATIO
            && chain.last().is_none_or(|cheaper| candidate.error < cheaper.error * 0.9)
        {
            chain.push(candidate);
        }
    }
    chain.reverse();
    pruned(chain, rig, MIN_BENEFIT)
}

/// Drops the levels that save least over the shortest range of distances, until few enough are left
/// and each has `min_benefit`: the product of the logarithms of those two ratios. The coarsest
/// stays.
fn pruned<'a>(mut chain: Vec<Candidate<'a>>, rig: &Rig, min_benefit: f32) -> Vec<Candidate<'a>> {
    loop {
        let benefit = |index: usize| {
            let finer = index.checked_sub(1).map_or(rig.triangle_count(), |i| chain[i].triangles);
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

/// Simplifies each submesh step by step. With a `reference`, colours and normals are fitted too.
fn simplified_levels<'a>(
    mut submeshes: Vec<Submesh<'a>>,
    steps: &[f32],
    rest: &Pose,
    metric: &ErrorMetric,
    reference: Option<&ReferenceViews>,
) -> Vec<Candidate<'a>> {
    let (mut drafts, mut finer) = (Vec::new(), triangles(&submeshes));
    for &step in steps {
        submeshes = simplify_all(&submeshes, step, rest, metric);
        if triangles(&submeshes) as f32 <= finer as f32 * MAX_TRIANGLE_RATIO {
            finer = triangles(&submeshes);
            drafts.push(submeshes.clone());
        }
    }
    let finish = |mut submeshes: Vec<Submesh<'a>>| {
        if let Some(reference) = reference.filter(|_| triangles(&submeshes) <= MAX_FITTED_TRIANGLES)
        {
            fit_shading(&mut submeshes, reference, Pass::Final);
        }
        let mut coverage = metric.coverage(&submeshes);
        if coverage.area_lost.abs() > AREA_SLACK {
            // Faces move less far than their corners.
            let distance = coverage.inflation * 1.6;
            submeshes.iter_mut().for_each(|submesh| simplify::inflate(submesh, rest, distance));
            coverage = metric.coverage(&submeshes);
        }
        Candidate::new(submeshes, &coverage, metric)
    };
    drafts.into_par_iter().filter_map(finish).collect()
}

/// Makes one proxy for the opaque submeshes and another for the blended ones.
fn proxy_levels<'a>(
    reference: &ReferenceViews<'_, 'a>,
    rest: &Pose,
    metric: &ErrorMetric,
) -> Vec<Candidate<'a>> {
    let is_blended = |submesh: &Submesh| submesh.material.alpha == AlphaMode::Blend;
    let blended_fragments = reference
        .fragments()
        .filter(|fragment| is_blended(&reference.submeshes[fragment.submesh]))
        .count();
    let share = blended_fragments as f32 / reference.fragments().count().max(1) as f32;
    let (blended, opaque, apart): (Vec<_>, Vec<_>, [ReferenceViews; 2]);
    let layers = if share < MIN_LAYER_SHARE {
        vec![(reference, AlphaMode::Opaque, 1.0)]
    } else if share > 1.0 - MIN_LAYER_SHARE {
        vec![(reference, AlphaMode::Blend, 1.0)]
    } else {
        (blended, opaque) = reference.submeshes.iter().cloned().partition(is_blended);
        apart =
            [&opaque, &blended].map(|submeshes| ReferenceViews::new(submeshes, reference.poses));
        vec![(&apart[0], AlphaMode::Opaque, 1.0 - share), (&apart[1], AlphaMode::Blend, share)]
    };
    let builders: Vec<_> = (layers.into_iter())
        .map(|(reference, alpha, share)| {
            (ProxyBuilder::new(reference, rest, metric.frame_width(), alpha), share)
        })
        .collect();

    let level = |&budget: &usize| {
        let submeshes =
            builders.iter().map(|(builder, share)| builder.build((budget as f32 * share) as usize));
        let submeshes: Vec<Submesh> = submeshes.collect::<Option<_>>()?;
        let coverage = metric.coverage(&submeshes);
        Candidate::new(submeshes, &coverage, metric)
    };
    let most = triangles(reference.submeshes) as f32 * MAX_TRIANGLE_RATIO;
    PROXY_TRIANGLES.par_iter().filter(|&&budget| budget as f32 <= most).filter_map(level).collect()
}
