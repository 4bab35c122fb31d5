//! Levels of detail.
//!
//! `reference` renders small views of the full rig. Candidate levels come from `simplify`, which
//! works mesh by mesh, and from `proxy`, which fits one closed mesh to those views. `metric`
//! measures each one's error in other views, and `chain` keeps the ones that pay. `modular`
//! makes the chain for characters that differ in their appearance.
//!
//! The same rig must give the same bits on any number of threads. So parallel work is only ever
//! collected in order, every sum is serial, and maps are `BTreeMap`s.

mod chain;
mod fit_colors;
mod fit_shading;
mod fit_shape;
mod least_squares;
mod lighting;
mod metric;
mod modular;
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
mod visibility;

use std::borrow::Cow;

use chain::Candidate;
use metric::ErrorMetric;
use poses::Pose;
use surface::Submesh;
use texture::Sampler;

use super::level::{Chain, Level, LevelMesh, Lods};
use crate::rig::regions::Region;
use crate::rig::{LoadOptions, Material, MaterialId, MeshId, Rig, packed};

/// The most levels after the full one.
const MAX_LEVELS: usize = packed::MAX_LEVELS - 1;
/// A level has at most this share of the triangles of the one before.
const MAX_TRIANGLE_RATIO: f32 = 0.7;
/// A rig of no more triangles has nothing to gain.
const FEW_TRIANGLES: usize = 16;

/// Makes a rig's levels, and adds to it any materials that they need.
pub(super) fn generate(rig: &mut Rig, options: &LoadOptions) -> Lods {
    let textures = samplers(rig);
    let full = submeshes(rig, &textures);
    let is_declared = rig.customization.is_declared();
    let is_modular = is_declared || !rig.customization.parts.is_empty();
    let (whole, (modular, regions)): (_, (_, Vec<Region>)) = if !rig.supplied_levels.is_empty() {
        let levels = measure_supplied(rig, &full);
        (levels.clone(), (levels, Vec::new()))
    } else if !options.levels_of_detail || rig.triangle_count() <= FEW_TRIANGLES {
        Default::default()
    } else if is_declared {
        (Vec::new(), modular::generate(rig, &full, None))
    } else {
        let whole = chain::whole(rig, &full);
        let simplified = whole.iter().filter(|level| level.submeshes.iter().all(|s| !s.is_proxy));
        let modular =
            is_modular.then(|| modular::generate(rig, &full, Some(simplified.cloned().collect())));
        (whole, modular.unwrap_or_default())
    };

    let mut added = Vec::new();
    let mut chain = |is_modular, levels: Vec<Candidate>| {
        let levels = levels.into_iter().map(|level| finish(level, rig.materials.len(), &mut added));
        Chain { is_modular, levels: levels.collect() }
    };
    let chains =
        [(!is_declared).then(|| chain(false, whole)), is_modular.then(|| chain(true, modular))];
    rig.materials.extend(added);
    Lods { chains: chains.into_iter().flatten().collect(), regions }
}

fn measure_supplied<'a>(rig: &'a Rig, full: &[Submesh<'a>]) -> Vec<Candidate<'a>> {
    let poses = Pose::spread(rig, chain::MEASURED_POSES, 0.25);
    let Some(metric) = ErrorMetric::new(full, &poses) else { return Vec::new() };
    chain::measure_supplied(full, supplied::levels(rig, full), &metric)
}

fn samplers(rig: &Rig) -> Vec<Sampler<'_>> {
    rig.textures().iter().map(Sampler::new).collect()
}

fn submeshes<'a>(rig: &'a Rig, textures: &'a [Sampler<'a>]) -> Vec<Submesh<'a>> {
    let submesh = |(index, mesh)| Submesh::of(rig, Some(MeshId::new(index)), mesh, textures);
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
        LevelMesh { source: submesh.source, mesh, variation: submesh.variation }
    });
    Level { error: level.error, meshes: meshes.collect() }
}
