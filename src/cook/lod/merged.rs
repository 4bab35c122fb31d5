//! Levels that stand for many meshes with one closed, untextured, flat-shaded shape.
//!
//! Flat shading is what keeps such a level's colour. Smooth normals over so few vertices lean away
//! from the viewer, and a crowd with the sun behind the camera darkens by a seventh.

use std::borrow::Cow;

use glam::{Vec3, Vec4};

use super::cloud::{Binding, Cloud};
use super::fit::fit_shape;
use super::paint::fit_looks;
use super::parts::compacted;
use super::poses::Pose;
use super::shapes::{hull, shell};
use super::study::Study;
use super::surface::{Piece, mean_material};
use crate::rig::{AlphaMode, Material, Mesh};

/// The most triangles in a plain hull. More go further in a shell with limbs.
const LARGEST_HULL: usize = 14;
/// The most triangles in a shell that joins the limbs that usually touch. Larger ones are made in
/// the rest pose, where limbs are apart.
const LARGEST_HUDDLED: usize = 70;

pub(super) struct Merger<'a, 'rig> {
    study: &'a Study<'a, 'rig>,
    cloud: Cloud<'a>,
    rest: &'a Pose,
    typical: &'a Pose,
    material: Material,
}

impl<'a, 'rig> Merger<'a, 'rig> {
    pub fn new(study: &'a Study<'a, 'rig>, rest: &'a Pose, unit: f32, alpha: AlphaMode) -> Self {
        let spots = study.hits().step_by(7).map(|hit| (&study.pieces[hit.piece], hit.spot, 1.0));
        let mut material = Material { alpha, ..mean_material(spots) };
        if alpha == AlphaMode::Opaque {
            material.base_color = Vec4::ONE;
        }
        let cloud = Cloud::new(study, unit);
        Self { study, typical: cloud.typical_pose(), cloud, rest, material }
    }

    /// A stand-in of about so many triangles, if one can be made.
    pub fn merge(&self, triangles: usize) -> Option<Piece<'rig>> {
        let is_huddled = triangles <= LARGEST_HUDDLED;
        let pose = if is_huddled { self.typical } else { self.rest };
        let mesh = if triangles <= LARGEST_HULL {
            // With a corner on a swinging limb, its area would swing far more than the rig's.
            self.cloud.bind(hull(&self.cloud.posed(pose), triangles), pose, Binding::Rigid)?
        } else {
            self.cloud.bind(shell(&self.soup(pose)?, triangles)?, pose, Binding::Supple)?
        };
        let first = self.study.pieces.first()?;
        let mut piece = Piece {
            source: first.source.filter(|_| self.study.pieces.len() == 1),
            mesh: Cow::Owned(Mesh { name: self.material.name.clone(), ..mesh }),
            material: Cow::Owned(self.material.clone()),
            textures: first.textures,
        };
        // The best shape depends on the colours, the more so the fewer faces there are.
        for _ in 0..if is_huddled { 2 } else { 1 } {
            fit_shape(piece.mesh.to_mut(), self.study);
            fit_looks(std::slice::from_mut(&mut piece), self.study);
        }
        Some(piece)
    }

    /// All triangles in a pose, without morphs, in the cloud's units. `None` if any overflow.
    fn soup(&self, pose: &Pose) -> Option<Mesh> {
        let mut soup = Mesh::default();
        for Piece { mesh, .. } in self.study.pieces {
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
