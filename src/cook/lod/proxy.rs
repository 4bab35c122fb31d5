//! Proxies: levels that stand for many meshes with one closed, untextured, flat-shaded mesh.
//!
//! Flat shading is what keeps such a level's colour. Smooth normals over so few vertices lean away
//! from the viewer, and a crowd with the light behind the camera darkens by a seventh.

use std::borrow::Cow;

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::MAX_TRIANGLE_RATIO;
use super::fit_shading::fit_shading;
use super::fit_shape::fit_shape;
use super::point_cloud::{Binding, PointCloud};
use super::poses::Pose;
use super::reference::{Pass, ReferenceViews};
use super::shapes::{hull, shell};
use super::simplify::compacted;
use super::surface::{Submesh, mean_material, triangles};
use crate::cook::level::Variation;
use crate::rig::{AlphaMode, Material, Mesh};

/// The most triangles in a plain hull. More go further in a shell with limbs.
const MAX_HULL_TRIANGLES: usize = 14;
/// The most triangles in a shell that fuses the limbs that usually touch. Larger ones are made in
/// the rest pose, where limbs are apart.
const MAX_FUSED_TRIANGLES: usize = 70;
/// A layer that is seen less than this joins the other one.
const MIN_LAYER_SHARE: f32 = 0.1;

/// For each budget of triangles, one proxy for the opaque submeshes and another for the blended ones.
/// `None` where they cannot be made, or would save too little. `unit` is about the rig's size.
pub(super) fn proxies<'a>(
    reference: &ReferenceViews<'_, 'a>,
    rest: &Pose,
    unit: f32,
    budgets: &[usize],
) -> Vec<Option<Vec<Submesh<'a>>>> {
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
        .map(|(reference, alpha, share)| (ProxyBuilder::new(reference, rest, unit, alpha), share))
        .collect();

    let most = triangles(reference.submeshes) as f32 * MAX_TRIANGLE_RATIO;
    let level = |&budget: &usize| {
        let each =
            builders.iter().map(|(builder, share)| builder.build((budget as f32 * share) as usize));
        (budget as f32 <= most).then(|| each.collect())?
    };
    budgets.par_iter().map(level).collect()
}

struct ProxyBuilder<'a, 'rig> {
    reference: &'a ReferenceViews<'a, 'rig>,
    cloud: PointCloud<'a>,
    rest: &'a Pose,
    typical: &'a Pose,
    material: Material,
}

impl<'a, 'rig> ProxyBuilder<'a, 'rig> {
    fn new(
        reference: &'a ReferenceViews<'a, 'rig>,
        rest: &'a Pose,
        unit: f32,
        alpha: AlphaMode,
    ) -> Self {
        let samples = reference
            .fragments()
            .step_by(7)
            .map(|fragment| (&reference.submeshes[fragment.submesh], fragment.point, 1.0));
        let mut material = Material { alpha, ..mean_material(samples) };
        if alpha == AlphaMode::Opaque {
            material.base_color = Vec4::ONE;
        }
        let cloud = PointCloud::new(reference, unit);
        Self { reference, typical: cloud.typical_pose(), cloud, rest, material }
    }

    /// A proxy of about so many triangles, if one can be made.
    fn build(&self, triangles: usize) -> Option<Submesh<'rig>> {
        let is_fused = triangles <= MAX_FUSED_TRIANGLES;
        let pose = if is_fused { self.typical } else { self.rest };
        let mesh = if triangles <= MAX_HULL_TRIANGLES {
            // With a corner on a swinging limb, its area would swing far more than the rig's.
            self.cloud.bind(hull(&self.cloud.posed(pose), triangles), pose, Binding::Rigid)?
        } else {
            self.cloud.bind(shell(&self.soup(pose)?, triangles)?, pose, Binding::Skinned)?
        };
        let first = self.reference.submeshes.first()?;
        let mut submesh = Submesh {
            source: first.source.filter(|_| self.reference.submeshes.len() == 1),
            mesh: Cow::Owned(Mesh { name: self.material.name.clone(), ..mesh }),
            material: Cow::Owned(self.material.clone()),
            textures: first.textures,
            variation: Variation {
                is_retextured: self.reference.submeshes.iter().any(|s| s.variation.is_retextured),
                ..Variation::default()
            },
            is_proxy: true,
        };
        // The best shape depends on the colours, the more so the fewer faces there are.
        let passes: &[Pass] = if is_fused { &[Pass::Draft, Pass::Final] } else { &[Pass::Final] };
        for &pass in passes {
            fit_shape(submesh.mesh.to_mut(), self.reference, pass);
            fit_shading(std::slice::from_mut(&mut submesh), self.reference, pass);
        }
        Some(submesh)
    }

    /// All triangles in a pose, without morphs, in the cloud's units. `None` if any overflow.
    fn soup(&self, pose: &Pose) -> Option<Mesh> {
        let mut soup = Mesh::default();
        let shown =
            self.reference.submeshes.iter().filter(|s| s.variation.is_shown(&pose.appearance));
        for Submesh { mesh, .. } in shown {
            let first = soup.positions.len() as u32;
            soup.indices.extend(mesh.indices.iter().map(|index| first + index));
            soup.positions.extend(
                mesh.positions.iter().zip(&mesh.influences).map(|(&p, each)| {
                    each.blend(&pose.palette).transform_point3(p) / self.cloud.unit
                }),
            );
        }
        let soup = compacted(&soup, &soup.indices);
        soup.positions.iter().all(|p| p.abs().cmplt(Vec3::splat(1e6)).all()).then_some(soup)
    }
}
