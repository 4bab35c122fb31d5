//! Levels that stand for many meshes with one closed, untextured shape.

use std::borrow::Cow;

use glam::{Vec3, Vec4};

use super::cloud::Cloud;
use super::fit::fit_silhouettes;
use super::paint::fit_looks;
use super::poses::Pose;
use super::shapes::{hull, shell};
use super::study::Study;
use super::surface::{Piece, mean_material};
use crate::rig::{AlphaMode, Material, Mesh};

/// The most triangles in a plain hull. More go further in a shell with limbs.
const LARGEST_HULL: usize = 12;
/// The most triangles in a shell that joins the limbs that usually touch.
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
        let pose = if triangles > LARGEST_HUDDLED { self.rest } else { self.typical };
        let (shape, rounds) = if triangles > LARGEST_HULL {
            let voxels = ((triangles as f32).sqrt() * 4.0) as u32 + 4;
            (shell(&self.soup(pose)?, voxels, triangles), 6)
        } else {
            (hull(&self.cloud.posed(pose), triangles), 12)
        };
        let mut mesh =
            self.cloud.bind(&shape.positions, shape.indices, pose, triangles <= LARGEST_HULL)?;
        let first = self.study.pieces.first()?;
        mesh.name.clone_from(&self.material.name);
        let mut piece = [Piece {
            source: first.source.filter(|_| self.study.pieces.len() == 1),
            mesh: Cow::Owned(mesh),
            material: Cow::Owned(self.material.clone()),
            textures: first.textures,
        }];
        let passes = if triangles <= 40 { 2 } else { 1 };
        for _ in 0..passes {
            fit_silhouettes(
                piece[0].mesh.to_mut(),
                self.study,
                if passes > 1 { 5 } else { rounds },
            );
            fit_looks(&mut piece, self.study);
        }
        piece.into_iter().next()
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
        let soup = super::parts::compacted(&soup, &soup.indices);
        soup.positions.iter().all(|p| p.abs().cmplt(Vec3::splat(1e6)).all()).then_some(soup)
    }
}
