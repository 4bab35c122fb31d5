//! Readies blended materials: finds those that are solid after all, and orders the others' triangles.

use std::collections::{BTreeMap, HashMap};

use crate::rig::layering::Layering;
use crate::rig::{AlphaMode, Material, Mesh, Rig, Tinting};

/// Exporters mark a material as blended because its picture has an alpha channel, or for no reason.
/// One that code has marked is left, since a tint's alpha fades it. `loaded` are as the files had them.
pub(super) fn make_solid_ones_opaque(rig: &mut Rig, loaded: &[Material]) {
    let is_blended = |material: &Material| material.alpha == AlphaMode::Blend;
    let mut is_solid = Vec::from_iter(rig.materials.iter().zip(loaded).map(|(own, loaded)| {
        is_blended(own) && is_blended(loaded) && own.base_color.w >= Material::SOLID
    }));
    is_solid.resize(rig.materials.len(), false);
    for mesh in rig.source_meshes() {
        is_solid[mesh.material_index()] &= rig.material_of(mesh).tinting == Tinting::VertexAlpha
            || mesh.colors.iter().all(|color| color.w >= Material::SOLID);
    }
    let own = rig.materials.iter().map(|material| material.base_color_texture).enumerate();
    let swaps =
        rig.customization.swaps().map(|(material, texture)| (material.index(), Some(texture)));
    let mut known = HashMap::new();
    for (material, texture) in own.chain(swaps) {
        let Some(id) = texture.filter(|_| is_solid[material]) else { continue };
        is_solid[material] = *known.entry(id).or_insert_with(|| {
            let texture = rig.textures[id.index()].decoded();
            texture.texels().iter().all(|texel| f32::from(texel[3]) >= Material::SOLID * 255.0)
        });
    }
    let solid = rig.materials.iter_mut().zip(is_solid).filter(|(_, is_solid)| *is_solid);
    solid.for_each(|(material, _)| material.alpha = AlphaMode::Opaque);
}

/// Puts the separate pieces of each blended mesh, such as the cards of its hair, in order from the
/// inside out. The triangles of one piece keep the artist's order.
pub(super) fn order_pieces(rig: &mut Rig) {
    let layering = Layering::of(rig);
    let supplied = rig.supplied_levels.iter_mut().map(|(_, mesh)| mesh);
    for mesh in rig.meshes.iter_mut().chain(supplied) {
        if rig.materials[mesh.material_index()].alpha == AlphaMode::Blend {
            let mut pieces = pieces(mesh);
            pieces.sort_by_cached_key(|piece| layering.depth(&mesh.positions, piece));
            mesh.indices = pieces.concat().into_flattened();
        }
    }
}

/// Triangles that touch, through seams too, in the order of each piece's first.
fn pieces(mesh: &Mesh) -> Vec<Vec<[u32; 3]>> {
    fn root(parents: &mut [usize], mut at: usize) -> usize {
        while parents[at] != at {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        at
    }
    let triangles = mesh.indices.as_chunks::<3>().0;
    let (mut parents, mut first_at) = (Vec::from_iter(0..triangles.len()), HashMap::new());
    for (triangle, corners) in triangles.iter().enumerate() {
        for &corner in corners {
            let other = *first_at.entry(mesh.place(corner)).or_insert(triangle);
            let [a, b] = [triangle, other].map(|at| root(&mut parents, at));
            parents[a.max(b)] = a.min(b);
        }
    }
    let mut pieces = BTreeMap::<usize, Vec<_>>::new();
    for (triangle, &corners) in triangles.iter().enumerate() {
        pieces.entry(root(&mut parents, triangle)).or_default().push(corners);
    }
    pieces.into_values().collect()
}
