//! Pictures of the full rig, for levels to imitate.

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::figure::{Figure, Hit};
use super::light::{Look, Means, Suns};
use super::poses::{Camera, Pose, direction, golden};
use super::raster::Stencil;
use super::surface::Piece;

/// Pixels across a shot's colours and its rough silhouette.
const COLOR_SIZE: usize = 64;
/// Pixels across its fine silhouette.
const FINE_SIZE: usize = 128;
const SHOTS_PER_POSE: usize = 4;

/// A silhouette from below is the mirror image of one from above, so lower cameras would make the
/// level directions count twice in a fit.
const LOWEST_CAMERA: f32 = 0.0;

/// Takes `per_pose` shots of each pose, each from a direction of its own, no lower on the unit sphere
/// than `lowest`. The number of poses must not be a multiple of seven.
pub(super) fn shoot<T: Send>(
    pieces: &[Piece],
    poses: &[Pose],
    per_pose: usize,
    lowest: f32,
    take: impl Fn(&Figure, Camera) -> T + Sync,
) -> Vec<Vec<T>> {
    let count = poses.len() * per_pose;
    let shots_of = |(index, pose)| {
        let figure = Figure::new(pieces, pose);
        let points = figure.points();
        let cameras = (0..per_pose).filter_map(|round| {
            // Neighbouring poses come from one clip, which should be seen from all heights.
            let shot = round * poses.len() + index * 7 % poses.len();
            let y = 1.0 - (1.0 - lowest) * (shot as f32 + 0.5) / count as f32;
            Camera::framing(points.iter().copied(), direction(y, golden(shot)))
        });
        cameras.map(|camera| take(&figure, camera)).collect()
    };
    poses.par_iter().enumerate().map(shots_of).collect()
}

pub(super) struct Study<'a, 'rig> {
    pub pieces: &'a [Piece<'rig>],
    pub poses: &'a [Pose],
    /// For each pose.
    pub shots: Vec<Vec<Shot>>,
}

impl<'a, 'rig> Study<'a, 'rig> {
    pub fn new(pieces: &'a [Piece<'rig>], poses: &'a [Pose]) -> Self {
        let take = |figure: &Figure, camera| Shot::new(pieces, figure, camera);
        let mut shots = shoot(pieces, poses, SHOTS_PER_POSE, LOWEST_CAMERA, take);
        shots.iter_mut().for_each(|shots| shots.retain(|shot| !shot.hits.is_empty()));
        Self { pieces, poses, shots }
    }

    /// Every pixel of every shot: so each part of the surface, as often as it is seen.
    pub fn hits(&self) -> impl Iterator<Item = &Hit> {
        self.shots.iter().flatten().flat_map(|shot| &shot.hits)
    }
}

pub(super) struct Silhouette {
    pub cover: Stencil,
    pub area: f32,
    pub outline: Stencil,
    pub outline_pixels: Vec<IVec2>,
}

impl Silhouette {
    fn new(cover: Stencil) -> Self {
        let outline = cover.outline();
        Self { area: cover.area(), cover, outline_pixels: outline.pixels().collect(), outline }
    }
}

/// One pose from one direction.
pub(super) struct Shot {
    pub camera: Camera,
    rough: Silhouette,
    fine: Silhouette,
    pub suns: Suns,
    pub means: Means,
    hits: Vec<Hit>,
    /// For each hit.
    looks: Vec<Look>,
    hit_at: Vec<u16>,
}

impl Shot {
    fn new(pieces: &[Piece], figure: &Figure, camera: Camera) -> Self {
        let hits = figure.hits(&camera, COLOR_SIZE);
        let look = |hit: &Hit| Look {
            paint: pieces[hit.piece].paint(&hit.spot),
            normal: figure.normal(hit, &camera).into(),
        };
        let looks: Vec<Look> = hits.iter().map(look).collect();
        // Any turn will do that differs from shot to shot.
        let suns = Suns::new(camera.rotation.z_axis.z * 100.0);
        let mut hit_pixels = Stencil::new(COLOR_SIZE);
        let mut hit_at = vec![0; COLOR_SIZE * COLOR_SIZE];
        for (index, hit) in hits.iter().enumerate() {
            let x = hit.pixel % COLOR_SIZE;
            hit_pixels.fill(hit.pixel / COLOR_SIZE, x..x + 1);
            hit_at[hit.pixel] = index as u16;
        }
        Self {
            camera,
            rough: Silhouette::new(hit_pixels),
            fine: Silhouette::new(figure.silhouette(&camera, FINE_SIZE)),
            means: Means::of(&looks, &suns),
            suns,
            hits,
            looks,
            hit_at,
        }
    }

    pub fn silhouette(&self, is_fine: bool) -> &Silhouette {
        if is_fine { &self.fine } else { &self.rough }
    }

    /// What is seen nearest to a point of the frame.
    pub fn look_near(&self, point: Vec2) -> Look {
        let pixel = self.rough.cover.nearest((point * COLOR_SIZE as f32).as_ivec2());
        let index = pixel.map_or(0, |p| self.hit_at[p.y as usize * COLOR_SIZE + p.x as usize]);
        self.looks[usize::from(index)]
    }
}
