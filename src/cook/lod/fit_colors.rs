//! Finds how much of each named colour the vertices of a proxy take.

use glam::Vec4;

use super::posed::PosedModel;
use super::reference::ReferenceViews;
use super::surface::Submesh;
use crate::cook::level::Coloring;

const VIEW_SIZE: usize = 32;
/// Rounds of scaling the weights to the right mean. Each loses a little to those that reach one.
const ROUNDS: usize = 3;

/// What one vertex's pixels see of the full rig.
#[derive(Clone, Copy, Default)]
struct Seen {
    pixels: f32,
    albedo: Vec4,
    color_weights: Vec4,
}

impl Seen {
    /// For each named colour, its share of the brightest channel.
    fn shares(&self) -> Vec4 {
        self.color_weights / self.albedo.truncate().max_element().max(f32::MIN_POSITIVE)
    }
}

/// Call it once their colours are fitted. It leaves alone the submeshes that are not proxies.
pub(super) fn fit_color_weights(submeshes: &mut [Submesh], reference: &ReferenceViews) {
    if reference.submeshes.iter().all(|full| matches!(full.variation.coloring, Coloring::None)) {
        return;
    }
    let vertices = |submesh: &Submesh| vec![Seen::default(); submesh.mesh.positions.len()];
    let mut seen = Vec::from_iter(submeshes.iter().map(vertices));
    let mut wanted = Seen::default();
    for (pose, views) in reference.poses.iter().zip(&reference.views) {
        let model = PosedModel::new(submeshes, pose);
        for view in views {
            for fragment in model.fragments(&view.camera, VIEW_SIZE) {
                let full = view.fragment_near((fragment.pixel.as_vec2() + 0.5) / VIEW_SIZE as f32);
                let (albedo, weights) = reference.submeshes[full.submesh].colors(&full.point);
                let corners = fragment.point.corners.into_iter();
                for (corner, share) in corners.zip(fragment.point.barycentrics.map(|b| b.max(0.0)))
                {
                    let vertex = &mut seen[fragment.submesh][corner as usize];
                    vertex.pixels += share;
                    vertex.albedo += albedo * share;
                    vertex.color_weights += weights * share;
                }
            }
        }
    }
    for full in reference.fragments() {
        let (albedo, weights) = reference.submeshes[full.submesh].colors(&full.point);
        (wanted.albedo, wanted.color_weights) =
            (wanted.albedo + albedo, wanted.color_weights + weights);
    }

    // The nearest pixels miss what is thin, such as a hand, so the shares are scaled to the rig's.
    let mut gain = Vec4::ONE;
    let shares = |vertex: &Seen, gain: Vec4| {
        let scaled = vertex.shares() * gain;
        scaled.min(Vec4::ONE)
            / (scaled.element_sum() / vertex.shares().element_sum().max(1.0)).max(1.0)
    };
    for _ in 0..ROUNDS {
        let mut found = Seen::default();
        for (submesh, seen) in submeshes.iter().zip(&seen) {
            for (vertex, albedo) in seen.iter().zip(&submesh.mesh.colors) {
                found.albedo += albedo * vertex.pixels;
                found.color_weights += shares(vertex, gain) * brightest(*albedo) * vertex.pixels;
            }
        }
        gain *= ((wanted.shares() + 1e-4) / (found.shares() + 1e-4))
            .clamp(Vec4::splat(0.5), Vec4::splat(2.0));
    }
    for (submesh, seen) in submeshes.iter_mut().zip(&seen) {
        if submesh.is_proxy {
            let weights = seen.iter().zip(&submesh.mesh.colors);
            let weights = weights.map(|(vertex, &albedo)| shares(vertex, gain) * brightest(albedo));
            submesh.variation.coloring = Coloring::Weights(weights.collect());
        }
    }
}

fn brightest(albedo: Vec4) -> f32 {
    albedo.truncate().max_element()
}
