//! One frame's triangles, poses and bytes by rig, level and feature.
//!
//! What the counts do not say is found by giving the `Crowd` a part of the frame, or the frame without
//! a feature, so none of the renderer's rules stands here a second time.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;
use throng::{CrowdCounts, FrameStats, RigCounts, RigId};

use super::feature::Feature;
use super::row::{Row, Stages, Step};
use super::runner::{Depth, Runner};
use super::shot::{Shot, subset};
use crate::timing::Spread;

#[derive(Serialize)]
pub struct Breakdown {
    /// Its number in the recording.
    pub frame: Option<usize>,
    pub characters: usize,
    pub with_draws: bool,
    pub cycled_ms: Spread,
    pub stages_ms: Stages,
    pub bottleneck: Step,
    pub draw_calls: u32,
    #[serde(flatten)]
    pub cost: Cost,
    pub uploads: BTreeMap<&'static str, u64>,
    pub drawn: usize,
    pub culled: usize,
    pub too_small: usize,
    pub over_budget: usize,
    /// Invalid, or of a rig that did not fit.
    pub left_out: usize,
    /// With the most triangles first.
    pub rigs: Vec<RigCost>,
    /// Those in use.
    pub features: Vec<FeatureCost>,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Cost {
    pub triangles: u64,
    pub own_poses: u64,
    pub upload_bytes: u64,
    /// Those of the bytes that are poses from the CPU, or go with them.
    #[serde(skip)]
    pub palette_bytes: u64,
}

impl From<FrameStats> for Cost {
    fn from(FrameStats { triangles, own_poses, upload_bytes, uploads, .. }: FrameStats) -> Self {
        Self {
            triangles,
            own_poses: own_poses as u64,
            upload_bytes,
            palette_bytes: uploads.palettes,
        }
    }
}

#[derive(Serialize)]
pub struct RigCost {
    pub name: String,
    pub characters: usize,
    pub drawn: usize,
    pub triangles: u64,
    pub near_poses: usize,
    pub blending_poses: usize,
    pub overridden_poses: usize,
    /// For a frame of its characters alone.
    pub upload_bytes: u64,
    /// How many levels of detail it has.
    pub level_count: usize,
    /// Those in use, finest first.
    pub levels: Vec<LevelCost>,
}

#[derive(Serialize)]
pub struct LevelCost {
    pub level: usize,
    pub drawn: usize,
    pub triangles: u64,
}

/// Its figures are what it adds to the frame, and negative where it saves.
#[derive(Serialize)]
pub struct FeatureCost {
    pub name: Feature,
    pub characters: usize,
    pub triangles: i64,
    pub own_poses: i64,
    pub upload_bytes: i64,
    #[serde(skip)]
    pub without: Cost,
}

impl Breakdown {
    /// `row` has the times of `shot`, from the `runner` of a `Crowd`.
    pub fn of(runner: &mut Runner, shot: Shot, frame: Option<usize>, row: &Row) -> Result<Self> {
        let stats = runner.probe(shot, Depth::Compute)?;
        let counts = runner.counts();
        Ok(Self {
            frame,
            characters: shot.cast.frame.len(),
            with_draws: row.figures.with_draws,
            cycled_ms: row.figures.cycled_ms,
            stages_ms: row.stages_ms.clone(),
            bottleneck: if row.figures.with_draws { row.bottleneck } else { Step::Draw },
            draw_calls: row.draw_calls,
            cost: stats.into(),
            uploads: stats.uploads.iter().collect(),
            drawn: stats.drawn,
            culled: stats.culled,
            too_small: stats.too_small,
            over_budget: counts.over_budget,
            left_out: counts.invalid_characters + counts.uninstalled_characters,
            rigs: by_rig(runner, shot, &counts)?,
            features: by_feature(runner, shot, stats.into())?,
        })
    }
}

fn by_rig(runner: &mut Runner, shot: Shot, counts: &CrowdCounts) -> Result<Vec<RigCost>> {
    let mut indices = BTreeMap::<RigId, Vec<usize>>::new();
    for (index, state) in shot.cast.frame.characters().iter().enumerate() {
        indices.entry(state.rig()).or_default().push(index);
    }
    let cost = |counts: &RigCounts| {
        let rig = &shot.rigs[counts.rig];
        let alone = subset(shot.cast.frame, indices.remove(&counts.rig).unwrap_or_default());
        let levels = counts.levels().iter().zip(counts.triangles()).enumerate();
        let levels =
            levels.map(|(level, (&drawn, &triangles))| LevelCost { level, drawn, triangles });
        Ok(RigCost {
            name: rig.name().to_owned(),
            characters: alone.len(),
            drawn: counts.levels().iter().sum(),
            triangles: counts.triangles().iter().sum(),
            near_poses: counts.near_poses,
            blending_poses: counts.blending_poses,
            overridden_poses: counts.overridden_poses,
            upload_bytes: runner.probe(shot.of(&alone), Depth::Upload)?.upload_bytes,
            level_count: rig.level_triangle_counts().len(),
            levels: levels.filter(|level| level.drawn > 0).collect(),
        })
    };
    let mut all = counts.rigs.iter().map(cost).collect::<Result<Vec<_>>>()?;
    all.sort_by_key(|rig| Reverse((rig.triangles, rig.upload_bytes)));
    Ok(all)
}

fn by_feature(runner: &mut Runner, shot: Shot, whole: Cost) -> Result<Vec<FeatureCost>> {
    let frame = shot.cast.frame;
    let cost = |(name, characters): (Feature, usize)| {
        let without = Cost::from(runner.probe(shot.of(&name.removed_from(frame)), Depth::Compute)?);
        let added = |figure: fn(Cost) -> u64| figure(whole) as i64 - figure(without) as i64;
        Ok(FeatureCost {
            name,
            characters,
            triangles: added(|cost| cost.triangles),
            own_poses: added(|cost| cost.own_poses),
            upload_bytes: added(|cost| cost.upload_bytes),
            without,
        })
    };
    let all = Feature::value_variants().iter().map(|&feature| (feature, feature.users(frame)));
    all.filter(|&(_, users)| users > 0).map(cost).collect()
}
