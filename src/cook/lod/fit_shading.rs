//! Fits vertex colours and normals to what is seen of the full rig.
//!
//! Each pixel of a level aims at the shading of the rig's nearest pixel in the same view, plus a
//! bias that builds up for as long as the two views' means differ.

use glam::{Mat3A, Vec3, Vec3A, Vec4};

use super::lighting::{LIGHTS, MeanShading, Shading, luminance};
use super::posed::PosedModel;
use super::reference::{Pass, ReferenceView, ReferenceViews};
use super::surface::{Submesh, SurfacePoint};
use crate::rig::geometry::normal_matrix;
use crate::rig::{AlphaMode, Tinting};

const ITERATIONS: usize = 5;
/// A draft takes one pose in this many.
const DRAFT_STRIDE: usize = 4;
/// How many times more a view's mean albedo matters than its pixels.
const ALBEDO_WEIGHT: f32 = 3.0;
/// The same for its luminance under the lights.
const LIGHT_WEIGHT: f32 = 15.0;
/// How far a bias in that luminance changes the albedo, and the normal.
const ALBEDO_GAIN: f32 = 3.0;
const NORMAL_GAIN: f32 = 4.0;
/// The share of a difference in means that one iteration adds to the bias.
const BIAS_RATE: f32 = 0.7;
/// The pixels' worth of trust in a vertex's own values, so that one seldom seen keeps them.
const DAMPING: f32 = 2.0;

/// A pixel of the level.
struct Sample {
    /// Among the vertices of all submeshes; `None` on a submesh that is not fitted.
    point: Option<SurfacePoint>,
    side: f32,
    initial: Shading,
    target: Shading,
}

/// One view of the level.
struct LevelView<'a> {
    view: &'a ReferenceView,
    samples: Vec<Sample>,
    bias: MeanShading,
}

/// Whether a submesh's colour is all in its vertices.
fn is_vertex_colored(submesh: &Submesh) -> bool {
    let material = &submesh.material;
    material.tinting == Tinting::VertexAlpha
        && material.base_color.truncate() == Vec3::ONE
        && material.base_color_texture.is_none()
        && !matches!(material.alpha, AlphaMode::Mask(_))
        && !submesh.mesh.colors.is_empty()
}

pub(super) fn fit_shading(submeshes: &mut [Submesh], reference: &ReferenceViews, pass: Pass) {
    let (mut albedos, mut normals, mut influences) = (Vec::new(), Vec::new(), Vec::new());
    let mut firsts = Vec::new();
    for submesh in submeshes.iter() {
        firsts.push(is_vertex_colored(submesh).then_some(albedos.len()));
        if is_vertex_colored(submesh) {
            albedos.extend_from_slice(&submesh.mesh.colors);
            normals.extend(submesh.mesh.normals.iter().map(|&normal| Vec3A::from(normal)));
            normals.resize(albedos.len(), Vec3A::ZERO);
            influences.extend_from_slice(&submesh.mesh.influences);
        }
    }
    let size = ((albedos.len() as f32).sqrt() * 2.5).clamp(20.0, 40.0) as usize;
    let stride = match pass {
        Pass::Draft => DRAFT_STRIDE,
        Pass::Final => 1,
    };
    let mut poses: Vec<(Vec<Mat3A>, Vec<LevelView>)> = Vec::new();
    for (pose, views) in reference.poses.iter().zip(&reference.views).step_by(stride) {
        let model = PosedModel::new(submeshes, pose);
        let rotations =
            influences.iter().map(|each| normal_rotation(each.blend(&pose.palette).matrix3));
        let level_views =
            views.iter().map(|view| LevelView::new(submeshes, &firsts, &model, view, size));
        poses.push((rotations.collect(), level_views.collect()));
    }

    for _ in 0..ITERATIONS {
        let mut steps = vec![(Vec4::ZERO, Vec3A::ZERO, DAMPING); albedos.len()];
        for (rotations, level_views) in &mut poses {
            let posed: Vec<Vec3A> = rotations.iter().zip(&normals).map(|(t, &n)| *t * n).collect();
            for level_view in level_views {
                level_view.residuals(&albedos, &posed, |vertex, residual, weight| {
                    let (albedo, normal, total) = &mut steps[vertex];
                    *albedo += residual.albedo * weight;
                    *normal += rotations[vertex].transpose_mul_vec3a(residual.normal) * weight;
                    *total += weight;
                });
            }
        }
        for (vertex, (albedo, normal, total)) in steps.into_iter().enumerate() {
            albedos[vertex] = (albedos[vertex] + albedo / total).max(Vec4::ZERO).min(Vec4::ONE);
            // A flat-shaded vertex has none.
            if normals[vertex] != Vec3A::ZERO {
                normals[vertex] = (normals[vertex] + normal / total).normalize_or(normals[vertex]);
            }
        }
    }

    for (submesh, first) in submeshes.iter_mut().zip(firsts) {
        let Some(first) = first else { continue };
        let mesh = submesh.mesh.to_mut();
        mesh.colors = albedos[first..][..mesh.positions.len()].to_vec();
        mesh.normals.iter_mut().zip(&normals[first..]).for_each(|(own, &new)| *own = new.into());
    }
}

/// What a skinning matrix does to normals, without its scale.
fn normal_rotation(matrix: Mat3A) -> Mat3A {
    let unit = |m: Mat3A| m * m.x_axis.abs().max_element().recip();
    let rotation = normal_matrix(unit(matrix));
    Some(rotation * rotation.x_axis.length_recip()).filter(Mat3A::is_finite).unwrap_or(Mat3A::ZERO)
}

impl<'a> LevelView<'a> {
    fn new(
        submeshes: &[Submesh],
        firsts: &[Option<usize>],
        model: &PosedModel,
        view: &'a ReferenceView,
        size: usize,
    ) -> Self {
        let samples = model.fragments(&view.camera, size).into_iter().map(|fragment| {
            let pixel = fragment.pixel.as_vec2() + 0.5;
            let among_all = |first| fragment.point.corners.map(|corner| corner + first as u32);
            Sample {
                point: firsts[fragment.submesh]
                    .map(|first| SurfacePoint { corners: among_all(first), ..fragment.point }),
                side: if fragment.is_back { -1.0 } else { 1.0 },
                initial: Shading {
                    albedo: submeshes[fragment.submesh].albedo(&fragment.point),
                    normal: model.normal(&fragment, &view.camera).into(),
                },
                target: view.shading_near(pixel / size as f32),
            }
        });
        Self { view, samples: samples.collect(), bias: MeanShading::ZERO }
    }

    /// Calls `add` with a vertex, a pixel's residual there, and a weight.
    fn residuals(
        &mut self,
        albedos: &[Vec4],
        normals: &[Vec3A],
        mut add: impl FnMut(usize, Shading, f32),
    ) {
        let shading = |sample: &Sample| {
            sample.point.map_or(sample.initial, |point| Shading {
                albedo: point.interpolate(albedos),
                normal: (point.interpolate(normals) * sample.side)
                    .normalize_or(sample.initial.normal),
            })
        };
        let shadings: Vec<Shading> = self.samples.iter().map(shading).collect();
        let ReferenceView { lights, means: target, .. } = self.view;
        let (own, bias) = (MeanShading::of(&shadings, lights), &mut self.bias);
        bias.albedo += (target.albedo - own.albedo - bias.albedo / ALBEDO_WEIGHT) * BIAS_RATE;
        let usual = luminance(target.albedo).max(1e-3);
        bias.lit += ((target.lit - own.lit) / usual - bias.lit / LIGHT_WEIGHT) * BIAS_RATE;
        let lit = bias.lit / LIGHTS as f32;

        for (sample, shading) in self.samples.iter().zip(shadings) {
            let Some(point) = sample.point else { continue };
            let brighter = lights.shade(shading.normal).dot(lit) * ALBEDO_GAIN;
            let towards = sample.target.normal + lights.gradient(shading.normal, lit) * NORMAL_GAIN;
            let residual = Shading {
                albedo: sample.target.albedo + bias.albedo + target.albedo.with_w(0.0) * brighter
                    - shading.albedo,
                normal: towards.reject_from_normalized(shading.normal) * sample.side,
            };
            for (corner, weight) in point.corners.into_iter().zip(point.barycentrics) {
                add(corner as usize, residual, weight.max(0.0));
            }
        }
    }
}
