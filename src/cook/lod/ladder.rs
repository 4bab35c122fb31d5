//! Makes many candidate levels, measures each, and keeps the ones that pay.

use rayon::prelude::*;

use super::measure::{Judge, Verdict};
use super::merged::Merger;
use super::paint::fit_looks;
use super::poses::Pose;
use super::study::Study;
use super::surface::Piece;
use super::{MAX_LEVELS, parts};
use crate::rig::{AlphaMode, Rig};

const STUDIED_POSES: usize = 20;
/// What the simplifier may stray in each textured level, then in each untextured one, as shares of
/// the rig's size.
const TEXTURED_STEPS: [f32; 3] = [0.0005, 0.002, 0.006];
const UNTEXTURED_STEPS: [f32; 5] = [0.004, 0.008, 0.014, 0.024, 0.04];
/// Triangles in each merged level.
const MERGED_STEPS: [usize; 6] = [320, 128, 64, 36, 18, 8];
/// A level has at most this share of the triangles of the one before.
const LEAST_SAVING: f32 = 0.7;
/// The root-mean-square share of area that a level may gain or lose in single pictures.
const AREA_TOLERANCE: f32 = 0.2;
/// The same for its mean colour, gamma-encoded.
const COLOR_TOLERANCE: f32 = 0.12;
/// Simplified meshes that gain or lose a larger share of area on the whole are deflated or inflated.
const AREA_SLACK: f32 = 0.01;
/// With more triangles than this, simplified meshes keep their mean colour without fitting.
const MOST_PAINTED: usize = 700;
/// Triangles past which a rig is simplified once before anything else.
const DENSE: usize = 30_000;
/// See [`thinned`].
const LEAST_WORTH: f32 = 0.05;
/// A layer that is seen less than this joins the other one.
const LEAST_LAYER: f32 = 0.1;
/// With more meshes than this, they keep their materials until they merge.
const MOST_UNTEXTURED: usize = 256;

pub(super) struct Candidate<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub error: f32,
    triangles: usize,
}

impl<'a> Candidate<'a> {
    /// `None` if it is no likeness of the rig.
    fn new(pieces: Vec<Piece<'a>>, verdict: Verdict) -> Option<Self> {
        let finite = pieces.iter().all(|piece| {
            let deltas = piece.mesh.morphs.iter().flat_map(|target| &target.deltas);
            let vectors = piece.mesh.positions.iter().chain(deltas.map(|delta| &delta.position));
            vectors.chain(&piece.mesh.normals).all(|vector| vector.is_finite())
                && piece.mesh.colors.iter().all(|color| color.is_finite())
        });
        (finite && verdict.area <= AREA_TOLERANCE && verdict.mean_color <= COLOR_TOLERANCE)
            .then(|| Self { triangles: triangles(&pieces), pieces, error: verdict.error() })
    }
}

fn triangles(pieces: &[Piece]) -> usize {
    pieces.iter().map(|piece| piece.mesh.triangle_count()).sum()
}

/// Measures the artist's levels, which keep their order.
pub(super) fn rank<'a>(
    rig: &Rig,
    levels: Vec<Vec<Piece<'a>>>,
    judge: &Judge,
) -> Vec<Candidate<'a>> {
    let errors: Vec<f32> = levels.par_iter().map(|pieces| judge.verdict(pieces).error()).collect();
    let mut error = 0.0_f32;
    let ladder = levels.into_iter().zip(errors).map(|(pieces, own)| {
        error = own.max(error * 1.01);
        Candidate { triangles: triangles(&pieces), pieces, error }
    });
    thinned(ladder.collect(), rig, f32::NEG_INFINITY)
}

pub(super) fn generate<'a>(rig: &Rig, full: &[Piece<'a>], judge: &Judge) -> Vec<Candidate<'a>> {
    let (rest, poses) = (Pose::rest(rig), Pose::spread(rig, STUDIED_POSES, 0.75));
    // Every later step is as good from a dense rig's first level, and much quicker.
    let is_dense = triangles(full) > DENSE;
    let first = is_dense.then(|| simplify(full, TEXTURED_STEPS[0], &rest, judge));
    let full = first.as_deref().unwrap_or(full);
    let study = Study::new(full, &poses);
    let textured = || simplified(full.to_vec(), &TEXTURED_STEPS, &rest, judge, None);
    let untextured = || {
        let plain = if full.len() > MOST_UNTEXTURED {
            full.to_vec()
        } else {
            full.par_iter().map(parts::untextured).collect()
        };
        simplified(plain, &UNTEXTURED_STEPS, &rest, judge, Some(&study))
    };
    let ((mut all, untextured), merged) =
        rayon::join(|| rayon::join(textured, untextured), || merged(&study, &rest, judge));
    all.extend(untextured.into_iter().chain(merged));
    if is_dense {
        all.extend(Candidate::new(full.to_vec(), judge.verdict(full)));
    }

    // From the coarsest up, keep each that is better than all cheaper ones.
    all.sort_by(|a, b| a.triangles.cmp(&b.triangles).then(a.error.total_cmp(&b.error)));
    let mut ladder: Vec<Candidate> = Vec::new();
    for candidate in all {
        if candidate.triangles as f32 <= rig.triangle_count() as f32 * LEAST_SAVING
            && ladder.last().is_none_or(|cheaper| candidate.error < cheaper.error * 0.9)
        {
            ladder.push(candidate);
        }
    }
    ladder.reverse();
    thinned(ladder, rig, LEAST_WORTH)
}

/// Drops the levels that save least over the shortest range of distances, until few enough are left
/// and each is worth `least_worth`: the product of the logarithms of those two ratios. The coarsest
/// stays.
fn thinned<'a>(mut ladder: Vec<Candidate<'a>>, rig: &Rig, least_worth: f32) -> Vec<Candidate<'a>> {
    loop {
        let worth = |index: usize| {
            let finer = index.checked_sub(1).map_or(rig.triangle_count(), |i| ladder[i].triangles);
            let saving = finer as f32 / ladder[index].triangles as f32;
            (index, saving.ln() * (ladder[index + 1].error / ladder[index].error).ln())
        };
        match (0..ladder.len().saturating_sub(1)).map(worth).min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, worth)) if worth < least_worth || ladder.len() > MAX_LEVELS => {
                ladder.remove(index);
            }
            _ => return ladder,
        }
    }
}

fn simplify<'a>(pieces: &[Piece<'a>], step: f32, rest: &Pose, judge: &Judge) -> Vec<Piece<'a>> {
    let error = step * judge.frame_width();
    let simpler = pieces.par_iter().map(|piece| parts::simplify(piece, rest, error));
    simpler.filter(|piece| !piece.mesh.indices.is_empty()).collect()
}

/// Simplifies each piece step by step. With a `study`, vertex colours and normals are fitted too.
fn simplified<'a>(
    mut pieces: Vec<Piece<'a>>,
    steps: &[f32],
    rest: &Pose,
    judge: &Judge,
    study: Option<&Study>,
) -> Vec<Candidate<'a>> {
    let (mut drafts, mut finer) = (Vec::new(), triangles(&pieces));
    for &step in steps {
        pieces = simplify(&pieces, step, rest, judge);
        if triangles(&pieces) as f32 <= finer as f32 * LEAST_SAVING {
            finer = triangles(&pieces);
            drafts.push(pieces.clone());
        }
    }
    let finish = |mut pieces: Vec<Piece<'a>>| {
        if let Some(study) = study.filter(|_| triangles(&pieces) <= MOST_PAINTED) {
            fit_looks(&mut pieces, study);
        }
        let mut verdict = judge.verdict(&pieces);
        if verdict.lost.abs() > AREA_SLACK {
            // Faces move less far than their corners.
            let distance = verdict.shortfall * 1.6;
            pieces.iter_mut().for_each(|piece| parts::inflate(piece, rest, distance));
            verdict = judge.verdict(&pieces);
        }
        Candidate::new(pieces, verdict)
    };
    drafts.into_par_iter().filter_map(finish).collect()
}

/// Merges the opaque pieces into one shape and the blended ones into another.
fn merged<'a>(study: &Study<'_, 'a>, rest: &Pose, judge: &Judge) -> Vec<Candidate<'a>> {
    let is_blended = |piece: &Piece| piece.material.alpha == AlphaMode::Blend;
    let blended_hits = study.hits().filter(|hit| is_blended(&study.pieces[hit.piece])).count();
    let share = blended_hits as f32 / study.hits().count().max(1) as f32;
    let (blended, opaque, apart): (Vec<_>, Vec<_>, [Study; 2]);
    let layers = if share < LEAST_LAYER {
        vec![(study, AlphaMode::Opaque, 1.0)]
    } else if share > 1.0 - LEAST_LAYER {
        vec![(study, AlphaMode::Blend, 1.0)]
    } else {
        (blended, opaque) = study.pieces.iter().cloned().partition(is_blended);
        apart = [&opaque, &blended].map(|pieces| Study::new(pieces, study.poses));
        vec![(&apart[0], AlphaMode::Opaque, 1.0 - share), (&apart[1], AlphaMode::Blend, share)]
    };
    let mergers: Vec<_> = (layers.into_iter())
        .map(|(study, alpha, share)| (Merger::new(study, rest, judge.frame_width(), alpha), share))
        .collect();

    let level = |&budget: &usize| {
        let pieces =
            mergers.iter().map(|(merger, share)| merger.merge((budget as f32 * share) as usize));
        let pieces: Vec<Piece> = pieces.collect::<Option<_>>()?;
        let verdict = judge.verdict(&pieces);
        Candidate::new(pieces, verdict)
    };
    let most = triangles(study.pieces) as f32 * LEAST_SAVING;
    MERGED_STEPS.par_iter().filter(|&&budget| budget as f32 <= most).filter_map(level).collect()
}
