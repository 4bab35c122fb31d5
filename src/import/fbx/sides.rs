//! Which materials are seen from behind. Most FBX materials cannot say.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::cook::RigBuilder;
use crate::rig::{Material, Mesh};

/// Modelling programs draw both sides, so artists make capes and hair of single sheets. A closed mesh
/// looks the same from outside either way, and keeps the saving of culling.
pub(super) fn show_backs_of_open_meshes(builder: &mut RigBuilder) {
    if builder.meshes.iter().any(|pending| pending.mesh.material.is_none()) {
        let plain = builder.add_material(Material { name: "default".into(), ..Default::default() });
        builder.meshes.iter_mut().for_each(|each| _ = each.mesh.material.get_or_insert(plain));
    }
    for pending in &builder.meshes {
        let material = &mut builder.materials[pending.mesh.material_index()];
        material.double_sided = material.double_sided || is_open(&pending.mesh);
    }
}

/// A closed surface runs along each edge once in each direction, so the edges' hashes cancel.
fn is_open(mesh: &Mesh) -> bool {
    let hash = |from, to| FixedState::default().hash_one([mesh.place(from), mesh.place(to)]);
    let edges = mesh.indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    edges.fold(0_u64, |sum, (a, b)| sum.wrapping_add(hash(a, b)).wrapping_sub(hash(b, a))) != 0
}
