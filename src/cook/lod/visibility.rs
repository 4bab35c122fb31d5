//! Measures a rig's [`Region`]s: which of its surface is seen with which parts.
//!
//! Each part is rendered alone, so that every pixel has a list of surfaces from front to back. Surfaces
//! behind the same parts make a region, and regions that are mostly seen together are then merged.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::posed::{Fragment, PosedModel};
use super::poses::{Camera, Pose, golden, varied_appearance};
use super::reference::render_views;
use super::surface::Submesh;
use crate::rig::regions::Region;
use crate::rig::{Appearance, PartId, Rig};

const POSES: usize = 16;
const VIEWS_PER_POSE: usize = 2;
const VIEW_SIZE: usize = 64;
/// Of the 64 appearances that tell regions apart, these have any parts at all, from none to every one.
/// The rest are as the rig draws them.
const ODD_APPEARANCES: usize = 16;
/// A region is kept apart if that corrects this share of a character's area, on average.
const MIN_GAIN: f32 = 0.002;
/// Only a part's largest regions are tried as the one to merge the others into.
const MAX_TRIED: usize = 64;

/// A part or the body, and the parts in front.
type Key = (Option<PartId>, u64);
/// One region in each texture set.
type InSets = Vec<Region>;

/// For each texture set in turn: the mean total over `fitted` poses, then the regions. Empty for a rig
/// without parts.
pub(super) fn regions(rig: &Rig, in_sets: &[Vec<Submesh>], fitted: &[Pose]) -> Vec<Region> {
    if rig.customization.parts.is_empty() {
        return Vec::new();
    }
    let merged = merge(sample(rig, in_sets), &test_appearances(rig));
    let table = |set: usize| {
        let regions = Vec::from_iter(merged.iter().map(|in_sets| in_sets[set]));
        let mut mean = Region::new(None, 0);
        for pose in fitted {
            mean.add(&Region::total(&regions, &pose.appearance), (fitted.len() as f32).recip());
        }
        // Relative to the mean, so that the numbers are of one size for any rig.
        std::iter::once(mean).chain(regions).map(move |region| {
            let mut relative = region.emptied();
            relative.add(&region, mean.area.recip());
            relative
        })
    };
    let all = Vec::from_iter((0..in_sets.len()).flat_map(table));
    if all.iter().all(Region::is_sound) { all } else { Vec::new() }
}

fn sample(rig: &Rig, in_sets: &[Vec<Submesh>]) -> BTreeMap<Key, InSets> {
    let full = &in_sets[0];
    let poses = Pose::spread(rig, POSES, 0.5);
    let views = render_views(full, &poses, VIEWS_PER_POSE, 0.0, |model, camera| {
        (camera.width, layers(model, &camera, full))
    });
    let unit = views.iter().flatten().map(|(width, _)| *width).fold(0.0, f32::max);
    let mut regions = BTreeMap::<Key, InSets>::new();
    for (width, layers) in views.iter().flatten() {
        for &(key, Fragment { submesh, point, .. }) in layers {
            let region = regions
                .entry(key)
                .or_insert_with(|| vec![Region::new(key.0, key.1); in_sets.len()]);
            for (region, submeshes) in region.iter_mut().zip(in_sets) {
                let (albedo, color_weights) = submeshes[submesh].colors(&point);
                let pixel = Region { area: 1.0, albedo, color_weights, ..*region };
                region.add(&pixel, (width / unit).powi(2));
            }
        }
    }
    regions
}

/// Every surface that some choice of parts would show.
fn layers(model: &PosedModel, camera: &Camera, full: &[Submesh]) -> Vec<(Key, Fragment)> {
    let mut parts = Vec::from_iter(full.iter().map(|submesh| submesh.variation.part));
    parts.sort_unstable();
    parts.dedup();
    let alone = |&part: &Option<PartId>| {
        let fragments = model.fragments_of(camera, VIEW_SIZE, |s| s.variation.part == part);
        fragments.into_iter().map(move |fragment| (model.depth(&fragment, camera), part, fragment))
    };
    let mut all = Vec::from_iter(parts.iter().flat_map(alone));
    all.sort_by(|a, b| a.2.pixel.to_array().cmp(&b.2.pixel.to_array()).then(b.0.total_cmp(&a.0)));

    let mut layers = Vec::new();
    for pixel in all.chunk_by(|a, b| a.2.pixel == b.2.pixel) {
        let mut occluders = 0;
        for &(_, part, fragment) in pixel {
            layers.push(((part, occluders), fragment));
            let Some(part) = part else { break };
            occluders |= part.bit();
        }
    }
    layers
}

fn test_appearances(rig: &Rig) -> [Appearance; 64] {
    let parts = rig.customization.parts.len();
    std::array::from_fn(|index| {
        let density = index as f32 / (ODD_APPEARANCES - 1) as f32;
        let is_shown = |part: &usize| golden((index * parts + part).pow(2) + index) < density;
        let odd = (0..parts).filter(is_shown).fold(0, |bits, part| bits | 1 << part);
        let usual = varied_appearance(rig, index, 0.5);
        if index < ODD_APPEARANCES { usual.with_parts(odd) } else { usual }
    })
}

fn merge(regions: BTreeMap<Key, InSets>, appearances: &[Appearance; 64]) -> Vec<InSets> {
    let mut by_part = BTreeMap::<Option<PartId>, Vec<Tested>>::new();
    for ((part, _), in_sets) in regions {
        let seen = (0..64).filter(|&bit| in_sets[0].is_seen(&appearances[bit]));
        let seen = seen.fold(0, |bits, bit| bits | 1 << bit);
        by_part.entry(part).or_default().push(Tested { in_sets, seen });
    }
    let total: f32 = by_part.values().flatten().map(|region| region.misses(0)).sum();
    by_part.into_par_iter().flat_map_iter(|(_, own)| cluster(own, total * MIN_GAIN)).collect()
}

struct Tested {
    in_sets: InSets,
    /// A bit for each test appearance.
    seen: u64,
}

impl Tested {
    /// The area that would be wrong over all tests, were it seen when `seen` says.
    fn misses(&self, seen: u64) -> f32 {
        self.in_sets[0].area * (self.seen ^ seen).count_ones() as f32
    }
}

/// Greedy k-medoids over one part's regions.
fn cluster(mut regions: Vec<Tested>, min_gain: f32) -> Vec<InSets> {
    regions.sort_by(|a, b| b.misses(0).total_cmp(&a.misses(0)));
    let tried = &regions[..regions.len().min(MAX_TRIED)];
    let (mut medoids, mut misses) = (Vec::<&Tested>::new(), vec![f32::INFINITY; regions.len()]);
    while medoids.len() < Region::MAX_PER_PART {
        let with = |medoid: &Tested| {
            let each = regions.iter().zip(&misses);
            Vec::from_iter(each.map(|(region, &before)| region.misses(medoid.seen).min(before)))
        };
        let sum = |misses: &[f32]| misses.iter().sum::<f32>();
        let options = tried.iter().map(|medoid| (medoid, with(medoid)));
        match options.min_by(|a, b| sum(&a.1).total_cmp(&sum(&b.1))) {
            Some((medoid, fewer)) if sum(&misses) - sum(&fewer) > min_gain => {
                medoids.push(medoid);
                misses = fewer;
            }
            _ => break,
        }
    }

    let empty = |medoid: &&Tested| Vec::from_iter(medoid.in_sets.iter().map(Region::emptied));
    let mut merged = Vec::from_iter(medoids.iter().map(empty));
    for region in &regions {
        let distance = |&index: &usize| (region.seen ^ medoids[index].seen).count_ones();
        let Some(nearest) = (0..medoids.len()).min_by_key(distance) else { break };
        // So that it still adds as much on average, though it is now seen more or less often.
        let [own, new] = [region.seen, medoids[nearest].seen].map(|seen| seen.count_ones() as f32);
        for (sum, added) in merged[nearest].iter_mut().zip(&region.in_sets) {
            sum.add(added, (own + 0.5) / (new + 0.5));
        }
    }
    merged
}
