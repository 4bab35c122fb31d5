//! The chain for characters that differ in their parts, colours and textures.
//!
//! Every view that its levels are fitted to, or measured in, shows another random appearance. After the
//! simplified meshes come levels with a proxy for the body and one for each part, and last the
//! *aggregates*: one proxy for whatever is worn, corrected for each character.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::chain::{self, Candidate, Fitting, PROXY_TRIANGLES};
use super::fit_colors::fit_color_weights;
use super::fit_shading::fit_shading;
use super::metric::ErrorMetric;
use super::poses::Pose;
use super::proxy::proxies;
use super::reference::{Pass, ReferenceViews};
use super::surface::Submesh;
use super::visibility;
use crate::cook::level::Variation;
use crate::rig::customization::TextureSet;
use crate::rig::regions::{Correction, Region};
use crate::rig::{PartId, Rig};

const AGGREGATE_TRIANGLES: [usize; 3] = [36, 18, 8];
/// Triangles in a part's proxy.
const PART_TRIANGLES: [usize; 7] = [6, 10, 18, 36, 64, 128, 320];
/// A part mostly follows one joint, so it needs fewer poses than the body.
const PART_POSES: usize = 6;
/// The share of a level's triangles that a part gets, if it is as large as a whole character. It is
/// below one, since parts cover each other and the body.
const PART_SHARE: f32 = 0.7;

/// `simplified` are levels to use in place of simplifying the meshes again.
pub(super) fn generate<'a>(
    rig: &Rig,
    full: &[Submesh<'a>],
    simplified: Option<Vec<Candidate<'a>>>,
) -> (Vec<Candidate<'a>>, Vec<Region>) {
    let poses = Pose::varied(rig, chain::REFERENCE_POSES, 0.75);
    let mut in_sets = vec![full.to_vec()];
    in_sets.extend(rig.customization.texture_sets.iter().skip(1).map(|set| retextured(full, set)));
    let regions = visibility::regions(rig, &in_sets, &poses);

    let own_textures = &regions[..regions.len() / in_sets.len()];
    let mut measured = Pose::varied(rig, chain::MEASURED_POSES, 0.25);
    for pose in &mut measured {
        pose.correction = Correction::of(own_textures, &pose.appearance);
    }
    let Some(metric) = ErrorMetric::new(full, &measured) else { return Default::default() };
    let mut levels = chain::generate(rig, full, &poses, &metric, simplified, |fitting| {
        let (mut all, aggregates) = rayon::join(|| part_levels(fitting), || aggregates(fitting));
        all.extend(aggregates);
        all
    });
    for (set, submeshes) in in_sets.iter().enumerate().skip(1) {
        add_texture_set(&mut levels, set, &ReferenceViews::new(submeshes, &poses));
    }
    (levels, regions)
}

fn retextured<'a>(full: &[Submesh<'a>], set: &TextureSet) -> Vec<Submesh<'a>> {
    let mut submeshes = full.to_vec();
    for &(material, texture) in &set.swaps {
        for submesh in submeshes.iter_mut().filter(|each| each.mesh.material == Some(material)) {
            submesh.material.to_mut().base_color_texture = Some(texture);
        }
    }
    submeshes
}

fn aggregates<'a>(fitting: &Fitting<'_, 'a>) -> Vec<Candidate<'a>> {
    let has_parts = !fitting.rig.customization.parts.is_empty();
    let budgets: &[usize] = if has_parts { &AGGREGATE_TRIANGLES } else { &PROXY_TRIANGLES };
    let finish = |mut submeshes: Vec<Submesh<'a>>| {
        submeshes.iter_mut().for_each(|submesh| submesh.variation.is_aggregate = has_parts);
        fit_color_weights(&mut submeshes, fitting.reference);
        Candidate::new(&fitting.metric.coverage(&submeshes), submeshes, fitting.metric)
    };
    let all = proxies(fitting.reference, fitting.rest, fitting.metric.frame_width(), budgets);
    all.into_par_iter().flatten().filter_map(finish).collect()
}

/// Levels with a proxy for the body, and one for each part.
fn part_levels<'a>(fitting: &Fitting<'_, 'a>) -> Vec<Candidate<'a>> {
    if fitting.rig.customization.parts.is_empty() {
        return Vec::new();
    }
    let mut groups = BTreeMap::<Option<PartId>, Vec<Submesh>>::new();
    for submesh in fitting.reference.submeshes {
        groups.entry(submesh.variation.part).or_default().push(submesh.clone());
    }
    let budgets = &PROXY_TRIANGLES[..PROXY_TRIANGLES.len() - 1];
    let by_group: Vec<_> = groups
        .par_iter()
        .map(|(&part, group)| group_proxies(fitting, part, group, budgets))
        .collect();
    let level = |index: usize| {
        let mut submeshes =
            Vec::from_iter(by_group.iter().flat_map(|levels| levels[index].clone()));
        // Together, since a proxy may show through the one that should cover it.
        fit_shading(&mut submeshes, fitting.reference, Pass::Final);
        fit_color_weights(&mut submeshes, fitting.reference);
        Candidate::inflated(submeshes, fitting)
    };
    (0..budgets.len()).into_par_iter().filter_map(level).collect()
}

/// What stands for one part, or the body, at levels of about `budgets` triangles in all.
fn group_proxies<'a>(
    fitting: &Fitting<'_, 'a>,
    part: Option<PartId>,
    group: &[Submesh<'a>],
    budgets: &[usize],
) -> Vec<Vec<Submesh<'a>>> {
    let count = if part.is_some() { PART_POSES } else { chain::REFERENCE_POSES };
    let poses = Pose::spread(fitting.rig, count, 0.75);
    let reference = ReferenceViews::new(group, &poses);
    let share = PART_SHARE * reference.mean_area() / fitting.reference.mean_area();
    let nearest = |budget: usize| {
        let misfit = |own: usize| (own as f32 / (budget as f32 * share)).ln().abs();
        let least = PART_TRIANGLES.into_iter().min_by(|&a, &b| misfit(a).total_cmp(&misfit(b)));
        least.expect("there are some")
    };
    let mut distinct = Vec::from_iter(budgets.iter().map(|&budget| nearest(budget)));
    distinct.dedup();
    let built = proxies(&reference, fitting.rest, fitting.metric.frame_width(), &distinct);

    let at_level = |&budget: &usize| {
        // Failing its own size, the next finer that could be made; or else the meshes as they are.
        let finer = distinct.iter().zip(&built).rev().filter(|&(&own, _)| own >= nearest(budget));
        let Some(mut proxies) = finer.into_iter().find_map(|(_, proxies)| proxies.clone()) else {
            return group.to_vec();
        };
        proxies.iter_mut().for_each(|proxy| proxy.variation.part = part);
        proxies
    };
    budgets.iter().map(at_level).collect()
}

/// A proxy's colours are in its vertices, so each that a texture set changes gets a copy for that set.
fn add_texture_set(levels: &mut [Candidate], set: usize, reference: &ReferenceViews) {
    levels.par_iter_mut().for_each(|level| {
        let is_copied = |submesh: &Submesh| submesh.is_proxy && submesh.variation.is_retextured;
        let is_original = |submesh: &Submesh| submesh.variation.absent_from_sets & 1 == 0;
        let mut copies = Vec::from_iter(level.submeshes.iter().filter(|s| is_original(s)).cloned());
        if !copies.iter().any(is_copied) {
            return;
        }
        fit_shading(&mut copies, reference, Pass::Final);
        fit_color_weights(&mut copies, reference);
        for original in level.submeshes.iter_mut().filter(|s| is_original(s) && is_copied(s)) {
            original.variation.absent_from_sets |= 1 << set;
        }
        level.submeshes.extend(copies.into_iter().filter(is_copied).map(|copy| Submesh {
            variation: Variation { absent_from_sets: !(1 << set), ..copy.variation },
            ..copy
        }));
    });
}
