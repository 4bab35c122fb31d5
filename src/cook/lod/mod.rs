//! Levels of detail.
//!
//! A `study` takes small pictures of the full rig. Candidate levels come from `parts`, which
//! simplifies mesh by mesh, and from `merged`, which fits one closed shape to those pictures.
//! `measure` judges each on other pictures, and the `ladder` keeps the ones that pay.

mod cloud;
mod figure;
mod fit;
mod ladder;
mod light;
mod measure;
mod merged;
mod outline;
mod paint;
mod parts;
mod poses;
mod raster;
mod shapes;
mod solve;
mod study;
mod supplied;
mod surface;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use ladder::Candidate;
use measure::Judge;
use poses::Pose;
use surface::Piece;

use super::builder::PendingMesh;
use crate::rig::mesh::Level;
use crate::rig::{LoadOptions, Material, MaterialId, MeshId, Rig};

/// The most levels after the full one.
const MAX_LEVELS: usize = 11;
/// A rig of no more triangles has nothing to gain.
const FEW_TRIANGLES: usize = 16;
const JUDGED_POSES: usize = 10;

/// Fills `rig.levels`, finest first, and adds any materials that they need.
pub(super) fn add_levels(rig: &mut Rig, supplied: Vec<PendingMesh>, options: &LoadOptions) {
    if supplied.is_empty() && (!options.levels_of_detail || rig.triangle_count() <= FEW_TRIANGLES) {
        return;
    }
    let full = pieces(rig);
    let poses = Pose::spread(rig, JUDGED_POSES, 0.25);
    let Some(judge) = Judge::new(&full, &poses) else { return };
    let chosen = if supplied.is_empty() {
        ladder::generate(rig, &full, &judge)
    } else {
        ladder::rank(rig, supplied::levels(rig, &full, &supplied), &judge)
    };

    let mut added = Vec::new();
    let levels = chosen.into_iter().map(|level| finish(level, rig.materials.len(), &mut added));
    rig.levels = levels.collect();
    rig.materials.extend(added);
}

fn pieces(rig: &Rig) -> Vec<Piece<'_>> {
    let piece = |(index, mesh)| Piece {
        source: Some(MeshId::new(index)),
        mesh: Cow::Borrowed(mesh),
        material: Cow::Borrowed(rig.material_of(mesh)),
        textures: &rig.textures,
    };
    rig.meshes.iter().enumerate().map(piece).collect()
}

/// Gives ids to a level's new materials, which will follow the rig's `existing` ones.
fn finish(level: Candidate, existing: usize, added: &mut Vec<Material>) -> Level {
    let meshes = level.pieces.into_iter().map(|piece| {
        let mut mesh = piece.mesh.into_owned();
        if let Cow::Owned(material) = piece.material {
            let index = added.iter().position(|other| *other == material).unwrap_or_else(|| {
                added.push(material);
                added.len() - 1
            });
            mesh.material = Some(MaterialId::new(existing + index));
        }
        (piece.source, mesh)
    });
    Level { error: level.error, meshes: meshes.collect() }
}
