//! Levels of detail.
//!
//! `reference` renders small views of the full rig. Candidate levels come from `simplify`, which
//! works mesh by mesh, and from `proxy`, which fits one closed mesh to those views. `metric`
//! measures each one's error in other views, and `chain` keeps the ones that pay.
//!
//! The same rig must give the same bits on any number of threads. So parallel work is only ever
//! collected in order, every sum is serial, and maps are `BTreeMap`s.

mod chain;
mod fit_shading;
mod fit_shape;
mod least_squares;
mod lighting;
mod metric;
mod outline;
mod point_cloud;
mod posed;
mod poses;
mod proxy;
mod raster;
mod reference;
mod shapes;
mod simplify;
mod supplied;
mod surface;
#[cfg(test)]
mod tests;
mod texture;
mod triangle;

use std::borrow::Cow;

use chain::Candidate;
use metric::ErrorMetric;
use poses::Pose;
use surface::Submesh;
use texture::Sampler;

use crate::rig::mesh::Level;
use crate::rig::{LoadOptions, Material, MaterialId, MeshId, Rig};

const MAX_LEVELS: usize = Level::MAX;
/// A rig of no more triangles has nothing to gain.
const FEW_TRIANGLES: usize = 16;
const MEASURED_POSES: usize = 10;

/// Fills `rig.levels`, finest first, and adds any materials that they need.
pub(super) fn add_levels(rig: &mut Rig, options: &LoadOptions) {
    if rig.supplied_levels.is_empty()
        && (!options.levels_of_detail || rig.triangle_count() <= FEW_TRIANGLES)
    {
        return;
    }
    let textures = samplers(rig);
    let full = submeshes(rig, &textures);
    let poses = Pose::spread(rig, MEASURED_POSES, 0.25);
    let Some(metric) = ErrorMetric::new(&full, &poses) else { return };
    let chosen = if rig.supplied_levels.is_empty() {
        chain::generate(rig, &full, &metric)
    } else {
        chain::measure_supplied(rig, supplied::levels(rig, &full), &metric)
    };

    let mut added = Vec::new();
    let levels = chosen.into_iter().map(|level| finish(level, rig.materials.len(), &mut added));
    rig.levels = levels.collect();
    rig.materials.extend(added);
}

fn samplers(rig: &Rig) -> Vec<Sampler<'_>> {
    rig.textures.iter().map(Sampler::new).collect()
}

fn submeshes<'a>(rig: &'a Rig, textures: &'a [Sampler<'a>]) -> Vec<Submesh<'a>> {
    let submesh = |(index, mesh)| Submesh {
        source: Some(MeshId::new(index)),
        mesh: Cow::Borrowed(mesh),
        material: Cow::Borrowed(rig.material_of(mesh)),
        textures,
    };
    rig.meshes.iter().enumerate().map(submesh).collect()
}

/// Gives ids to a level's new materials, which will follow the rig's `existing` ones.
fn finish(level: Candidate, existing: usize, added: &mut Vec<Material>) -> Level {
    let meshes = level.submeshes.into_iter().map(|submesh| {
        let mut mesh = submesh.mesh.into_owned();
        if let Cow::Owned(material) = submesh.material {
            let index = added.iter().position(|other| *other == material).unwrap_or_else(|| {
                added.push(material);
                added.len() - 1
            });
            mesh.material = Some(MaterialId::new(existing + index));
        }
        (submesh.source, mesh)
    });
    Level { error: level.error, meshes: meshes.collect() }
}
