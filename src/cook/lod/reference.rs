//! Reference views: small pictures of the full rig, to which levels are fitted.

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::lighting::{Lights, MeanShading, Shading};
use super::posed::{Fragment, PosedModel};
use super::poses::{Camera, Pose, direction, golden};
use super::raster::CoverageMask;
use super::surface::Submesh;

/// Pixels across a view's colours and its rough silhouette.
const COLOR_SIZE: usize = 64;
/// Pixels across its fine silhouette.
const FINE_SIZE: usize = 128;
const VIEWS_PER_POSE: usize = 4;

/// A silhouette from below is the mirror image of one from above, so lower cameras would make the
/// level directions count twice in a fit.
const LOWEST_CAMERA: f32 = 0.0;

/// Neighbouring poses come from one clip, which should be seen from all heights. So each pose's
/// camera is this many places further down the spiral of directions than the last one's.
const CAMERA_STRIDE: usize = 7;

/// Renders `per_pose` views of each pose, each from a direction of its own, no lower on the unit
/// sphere than `lowest`.
pub(super) fn render_views<T: Send>(
    submeshes: &[Submesh],
    poses: &[Pose],
    per_pose: usize,
    lowest: f32,
    render: impl Fn(&PosedModel, Camera) -> T + Sync,
) -> Vec<Vec<T>> {
    debug_assert!(!poses.len().is_multiple_of(CAMERA_STRIDE), "directions would repeat");
    let count = poses.len() * per_pose;
    let views_of = |(index, pose)| {
        let model = PosedModel::new(submeshes, pose);
        let points = model.points();
        let cameras = (0..per_pose).filter_map(|round| {
            let view = round * poses.len() + index * CAMERA_STRIDE % poses.len();
            let y = 1.0 - (1.0 - lowest) * (view as f32 + 0.5) / count as f32;
            Camera::framing(points.iter().copied(), direction(y, golden(view)))
        });
        cameras.map(|camera| render(&model, camera)).collect()
    };
    poses.par_iter().enumerate().map(views_of).collect()
}

/// How well a level is fitted.
#[derive(Clone, Copy)]
pub(super) enum Pass {
    /// To some of the views, as a start for another pass.
    Draft,
    Final,
}

pub(super) struct ReferenceViews<'a, 'rig> {
    pub submeshes: &'a [Submesh<'rig>],
    pub poses: &'a [Pose],
    /// For each pose.
    pub views: Vec<Vec<ReferenceView>>,
}

impl<'a, 'rig> ReferenceViews<'a, 'rig> {
    pub fn new(submeshes: &'a [Submesh<'rig>], poses: &'a [Pose]) -> Self {
        let render = |model: &PosedModel, camera| ReferenceView::new(submeshes, model, camera);
        let mut views = render_views(submeshes, poses, VIEWS_PER_POSE, LOWEST_CAMERA, render);
        views.iter_mut().for_each(|views| views.retain(|view| !view.fragments.is_empty()));
        Self { submeshes, poses, views }
    }

    /// The mean area of a view's silhouette, in model space.
    pub fn mean_area(&self) -> f32 {
        let areas = self
            .views
            .iter()
            .flatten()
            .map(|view| view.rough.area * (view.camera.width / COLOR_SIZE as f32).powi(2));
        areas.clone().sum::<f32>() / areas.count().max(1) as f32
    }

    /// Every fragment of every view: so each part of the surface, as often as it is seen.
    pub fn fragments(&self) -> impl Iterator<Item = &Fragment> {
        self.views.iter().flatten().flat_map(|view| &view.fragments)
    }
}

pub(super) struct Silhouette {
    pub cover: CoverageMask,
    pub area: f32,
    pub outline: CoverageMask,
    pub outline_pixels: Vec<IVec2>,
}

impl Silhouette {
    fn new(cover: CoverageMask) -> Self {
        let outline = cover.outline();
        Self { area: cover.area(), cover, outline_pixels: outline.pixels().collect(), outline }
    }
}

/// One pose from one direction.
pub(super) struct ReferenceView {
    pub camera: Camera,
    rough: Silhouette,
    fine: Silhouette,
    pub lights: Lights,
    pub means: MeanShading,
    fragments: Vec<Fragment>,
    /// For each fragment.
    shadings: Vec<Shading>,
    fragment_at: Vec<u16>,
}

impl ReferenceView {
    fn new(submeshes: &[Submesh], model: &PosedModel, camera: Camera) -> Self {
        let fragments = model.fragments(&camera, COLOR_SIZE);
        let shading = |fragment: &Fragment| Shading {
            albedo: submeshes[fragment.submesh].albedo(&fragment.point),
            normal: model.normal(fragment, &camera).into(),
        };
        let shadings: Vec<Shading> = fragments.iter().map(shading).collect();
        // Any turn will do that differs from view to view.
        let lights = Lights::new(camera.rotation.z_axis.z * 100.0);
        let mut covered = CoverageMask::new(COLOR_SIZE);
        let mut fragment_at = vec![0; COLOR_SIZE * COLOR_SIZE];
        for (index, fragment) in fragments.iter().enumerate() {
            let (x, y) = (fragment.pixel.x as usize, fragment.pixel.y as usize);
            covered.fill(y, x..x + 1);
            fragment_at[y * COLOR_SIZE + x] = index as u16;
        }
        Self {
            camera,
            rough: Silhouette::new(covered),
            fine: Silhouette::new(model.silhouette(&camera, FINE_SIZE)),
            means: MeanShading::of(&shadings, &lights),
            lights,
            fragments,
            shadings,
            fragment_at,
        }
    }

    pub fn silhouette(&self, is_fine: bool) -> &Silhouette {
        if is_fine { &self.fine } else { &self.rough }
    }

    pub fn shading_near(&self, point: Vec2) -> Shading {
        self.shadings[self.index_near(point)]
    }

    pub fn fragment_near(&self, point: Vec2) -> &Fragment {
        &self.fragments[self.index_near(point)]
    }

    /// Of the fragment that is nearest to a point of the frame.
    fn index_near(&self, point: Vec2) -> usize {
        let pixel = self.rough.cover.nearest((point * COLOR_SIZE as f32).as_ivec2());
        let index = pixel.map_or(0, |p| self.fragment_at[p.y as usize * COLOR_SIZE + p.x as usize]);
        index.into()
    }
}
