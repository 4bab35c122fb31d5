//! Levels that the artist made.

use std::collections::{BTreeMap, BTreeSet};

use super::surface::Submesh;
use crate::rig::{MeshId, Rig};

/// Groups the artist's meshes into levels, finest first. A full mesh that no level names is kept
/// in all of them; one that only some name is left out of the others.
pub(super) fn levels<'a>(rig: &'a Rig, full: &[Submesh<'a>]) -> Vec<Vec<Submesh<'a>>> {
    let supplied = &rig.supplied_levels;
    // The parts of a mesh with several materials share its name.
    let (mut by_name, mut by_part) = (BTreeMap::new(), BTreeMap::new());
    for (index, mesh) in rig.meshes.iter().enumerate().rev() {
        by_name.insert(&*mesh.name, MeshId::new(index));
        by_part.insert((&*mesh.name, mesh.material), MeshId::new(index));
    }
    let replaced: BTreeSet<&str> = supplied.iter().map(|(_, mesh)| &*mesh.name).collect();
    let kept = || full.iter().filter(|submesh| !replaced.contains(&*submesh.mesh.name)).cloned();

    let mut levels = BTreeMap::<u8, Vec<Submesh>>::new();
    for (level, mesh) in supplied {
        let source = by_part.get(&(&*mesh.name, mesh.material)).or(by_name.get(&*mesh.name));
        let submesh = Submesh::of(rig, source.copied(), mesh, full[0].textures);
        levels.entry(*level).or_insert_with(|| kept().collect()).push(submesh);
    }
    levels.into_values().collect()
}
