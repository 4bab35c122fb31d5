//! The error metric: how far a level is from the full rig, in views that it was not fitted to.

use glam::{Vec3, Vec3A, Vec4};

use super::posed::PosedModel;
use super::poses::{Camera, Pose, golden};
use super::raster::CoverageMask;
use super::reference::render_views;
use super::surface::Submesh;

const SILHOUETTE_SIZE: usize = 256;
const COLOR_SIZE: usize = 80;
const VIEWS_PER_POSE: usize = 2;
/// Its height on the unit sphere. Crowds are seldom seen from lower.
const LOWEST_CAMERA: f32 = -0.3;

/// The share of the two outlines that lies within a level's error of the other shape.
const PERCENTILE: f32 = 0.98;
/// Pixels of an outline to each one that is measured.
const OUTLINE_STEP: usize = 3;
/// Colours are alike if they differ by this share of the contrast within the rig...
const COLOR_TOLERANCE: f32 = 0.45;
/// ...but no less and no more than this: root mean squares, gamma-encoded.
const COLOR_TOLERANCES: (f32, f32) = (0.05, 0.11);
/// Colours are compared over squares of 1, 2, 4... pixels.
const COLOR_SCALES: usize = 6;

pub(super) struct ErrorMetric<'a> {
    poses: &'a [Pose],
    /// For each pose.
    views: Vec<Vec<TestView>>,
    color_tolerance: f32,
}

/// A view of the full rig.
struct TestView {
    camera: Camera,
    silhouette: CoverageMask,
    outline: CoverageMask,
    colors: Vec<Option<Vec3A>>,
}

/// A level's silhouettes, and how their areas compare with the rig's.
pub(super) struct Coverage {
    /// For each view.
    silhouettes: Vec<CoverageMask>,
    /// The root mean square over all views of the share of area gained or lost.
    pub area_error: f32,
    /// The mean share of area lost.
    pub area_lost: f32,
    /// How far the surface must move outwards to make that up, in model space.
    pub inflation: f32,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Measurement {
    /// In model space, the larger of how far the outlines are from each other's shapes, and the
    /// radius of the blur that makes the colours alike.
    pub error: f32,
    /// The root mean square over all views of the difference in mean colour, gamma-encoded.
    pub mean_color: f32,
}

impl<'a> ErrorMetric<'a> {
    /// `None` if nothing of the rig can be seen.
    pub fn new(submeshes: &[Submesh], poses: &'a [Pose]) -> Option<Self> {
        let mut views =
            render_views(submeshes, poses, VIEWS_PER_POSE, LOWEST_CAMERA, |model, camera| {
                let silhouette = model.silhouette(&camera, SILHOUETTE_SIZE);
                let mut colors = vec![None; COLOR_SIZE * COLOR_SIZE];
                shade(submeshes, model, &camera, |pixel, color| colors[pixel] = Some(color));
                TestView { camera, outline: silhouette.outline(), silhouette, colors }
            });
        views.iter_mut().for_each(|all| all.retain(|one| one.silhouette.area() > 0.0));
        let contrasts: Vec<f32> = views.iter().flatten().map(TestView::contrast).collect();
        let contrast = (!contrasts.is_empty()).then(|| percentile(contrasts, 0.5))?;
        let (least, most) = COLOR_TOLERANCES;
        let color_tolerance = (contrast * COLOR_TOLERANCE).clamp(least, most);
        Some(Self { poses, views, color_tolerance })
    }

    /// The median width of the frames, which is a little over the rig's size.
    pub fn frame_width(&self) -> f32 {
        percentile(self.views.iter().flatten().map(|one| one.camera.width).collect(), 0.5)
    }

    /// How many triangles a character shows, on average.
    pub fn triangles(&self, submeshes: &[Submesh]) -> usize {
        let shown = self.poses.iter().flat_map(|pose| {
            submeshes.iter().filter(|submesh| submesh.variation.is_shown(&pose.appearance))
        });
        shown.map(|submesh| submesh.mesh.triangle_count()).sum::<usize>().div_ceil(self.poses.len())
    }

    /// The cheaper half of a measurement, which is enough to reject or inflate a level.
    pub fn coverage(&self, submeshes: &[Submesh]) -> Coverage {
        let mut silhouettes = Vec::new();
        let (mut lost, mut squares, mut per_metre) = (0.0, 0.0, f32::MIN_POSITIVE);
        self.compare(submeshes, |model, view| {
            let silhouette = model.silhouette(&view.camera, SILHOUETTE_SIZE);
            let area = view.silhouette.area();
            let share = 1.0 - silhouette.area() / area;
            lost += share;
            squares += share * share;
            per_metre += silhouette.outline().area() / area / view.pixel_width();
            silhouettes.push(silhouette);
        });
        let views = silhouettes.len() as f32;
        Coverage {
            silhouettes,
            area_error: (squares / views).sqrt(),
            area_lost: lost / views,
            inflation: lost / per_metre,
        }
    }

    pub fn measure(&self, submeshes: &[Submesh], coverage: &Coverage) -> Measurement {
        let mut distances = Vec::new();
        for (view, silhouette) in self.views.iter().flatten().zip(&coverage.silhouettes) {
            let both_ways = (outline_distances(&view.outline, silhouette).into_iter())
                .chain(outline_distances(&silhouette.outline(), &view.silhouette));
            distances.extend(both_ways.map(|pixels| pixels * view.pixel_width()));
        }
        let mut colors = ColorDifference::default();
        self.compare(submeshes, |model, view| colors.add(submeshes, model, view));

        let width = self.frame_width();
        let outline = percentile(distances, PERCENTILE).max(0.2 * width / SILHOUETTE_SIZE as f32);
        let blur = colors.blur_radius(self.color_tolerance) * width / COLOR_SIZE as f32;
        Measurement {
            error: outline.max(blur),
            mean_color: (colors.of_means / colors.pixels.max(1.0) / 3.0).sqrt(),
        }
    }

    fn compare(&self, submeshes: &[Submesh], mut with: impl FnMut(&PosedModel, &TestView)) {
        for (pose, views) in self.poses.iter().zip(&self.views) {
            let model = PosedModel::new(submeshes, pose);
            views.iter().for_each(|view| with(&model, view));
        }
    }
}

impl TestView {
    /// The standard deviation of its colours' channels.
    fn contrast(&self) -> f32 {
        let colors = || self.colors.iter().flatten().map(|color| color.sqrt());
        let count = colors().count().max(1) as f32;
        let mean = colors().sum::<Vec3A>() / count;
        (colors().map(|color| color.distance_squared(mean)).sum::<f32>() / count / 3.0).sqrt()
    }

    fn pixel_width(&self) -> f32 {
        self.camera.width / SILHOUETTE_SIZE as f32
    }
}

/// The distances in pixels from points of an outline to a shape.
fn outline_distances(outline: &CoverageMask, shape: &CoverageMask) -> Vec<f32> {
    let is_empty = shape.area() == 0.0;
    let distance = |pixel| match if is_empty { None } else { shape.nearest(pixel) } {
        Some(nearest) => (nearest - pixel).as_vec2().length(),
        None => SILHOUETTE_SIZE as f32 / 2.0,
    };
    // A pixel that is one away says that the outline is anywhere up to one away.
    let dithered = |(index, pixel)| (distance(pixel) - golden(index)).max(0.0);
    outline.pixels().step_by(OUTLINE_STEP).enumerate().map(dithered).collect()
}

fn percentile(mut values: Vec<f32>, share: f32) -> f32 {
    let rank = (values.len() as f32 * share) as usize;
    *values.select_nth_unstable_by(rank, f32::total_cmp).1
}

/// Calls `put` with each covered pixel and its linear colour, under a light over the
/// viewer's shoulder.
fn shade(
    submeshes: &[Submesh],
    model: &PosedModel,
    camera: &Camera,
    mut put: impl FnMut(usize, Vec3A),
) {
    let to_light = camera.rotation.transpose() * Vec3::new(0.48, 0.6, 0.64);
    for fragment in model.fragments(camera, COLOR_SIZE) {
        let submesh = &submeshes[fragment.submesh];
        let light = 0.25 + 0.75 * model.normal(&fragment, camera).dot(to_light).max(0.0);
        let color = model.color(&fragment).truncate() * light + submesh.emission(&fragment.point);
        let pixel = fragment.pixel.y as usize * COLOR_SIZE + fragment.pixel.x as usize;
        put(pixel, Vec3A::from(color).max(Vec3A::ZERO).min(Vec3A::ONE));
    }
}

/// Squared differences in colour where both shapes cover, once blurred to each scale.
#[derive(Default)]
struct ColorDifference {
    sums: [f32; COLOR_SCALES],
    of_means: f32,
    pixels: f32,
}

/// The sums of a square's linear colours in the rig and in the level, with their number last.
#[derive(Clone, Copy, Default)]
struct Cell(Vec4, Vec4);

impl Cell {
    fn add(&mut self, other: Self) {
        *self = Self(self.0 + other.0, self.1 + other.1);
    }

    /// The squared difference of the two means, gamma-encoded, times the number of pixels.
    fn difference(self) -> f32 {
        self.0.sqrt().distance_squared(self.1.sqrt())
    }
}

impl ColorDifference {
    fn add(&mut self, submeshes: &[Submesh], model: &PosedModel, view: &TestView) {
        let mut size = COLOR_SIZE / 2;
        let mut cells = vec![Cell::default(); size * size];
        shade(submeshes, model, &view.camera, |pixel, color| {
            let Some(full) = view.colors[pixel] else { return };
            let cell = Cell(full.extend(1.0), color.extend(1.0));
            cells[pixel / COLOR_SIZE / 2 * size + pixel % COLOR_SIZE / 2].add(cell);
            self.sums[0] += cell.difference();
            self.pixels += 1.0;
        });
        for sum in &mut self.sums[1..] {
            let half = size.div_ceil(2);
            let mut coarser = vec![Cell::default(); half * half];
            for (index, &cell) in cells.iter().enumerate().filter(|(_, cell)| cell.0.w > 0.0) {
                *sum += cell.difference();
                coarser[index / size / 2 * half + index % size / 2].add(cell);
            }
            (cells, size) = (coarser, half);
        }
        // A difference in the mean is no detail: no blur would take it away.
        let mut whole = Cell::default();
        cells.into_iter().for_each(|cell| whole.add(cell));
        self.of_means += whole.difference();
    }

    /// Half the side, in pixels, of the smallest squares whose mean colours are alike.
    fn blur_radius(&self, tolerance: f32) -> f32 {
        let allowed = 3.0 * self.pixels.max(1.0) * tolerance.powi(2);
        let excess = self.sums.map(|sum| (sum - self.of_means) / allowed);
        0.5 * match excess.iter().position(|&excess| excess <= 1.0) {
            // The squared difference from a border that has moved grows with the distance.
            Some(0) => excess[0].max(0.0),
            Some(scale) => {
                let (finer, coarser) = (excess[scale - 1], excess[scale]);
                (scale as f32 - (1.0 - coarser) / (finer - coarser)).exp2()
            }
            None => (COLOR_SCALES as f32).exp2(),
        }
    }
}
