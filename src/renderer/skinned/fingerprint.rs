//! Tells whether a rig is the one that was installed. Its hash alone cannot: a file may claim any.

use std::hash::{BuildHasher, Hash, Hasher};

use bytemuck::Pod;
use foldhash::quality::RandomState;

use crate::rig::customization::Customization;
use crate::rig::shading::uniform;
use crate::rig::{Mesh, Rig, RigHash};

pub(super) struct Fingerprint {
    hash: RigHash,
    /// No file can know it, and so none can be made to collide.
    seed: RandomState,
    digest: u64,
}

impl Fingerprint {
    pub fn of(rig: &Rig) -> Self {
        let seed = RandomState::default();
        Self { hash: rig.hash(), digest: digest(rig, seed.build_hasher()), seed }
    }

    pub fn matches(&self, rig: &Rig) -> bool {
        rig.hash() == self.hash && digest(rig, self.seed.build_hasher()) == self.digest
    }
}

/// Of all that goes to the GPU. Levels of detail do not, so neither do the materials made for them.
fn digest(rig: &Rig, mut hasher: impl Hasher) -> u64 {
    (rig.joints().len(), rig.morphs().len(), rig.mirrors_joints()).hash(&mut hasher);
    rig.morphs().iter().for_each(|morph| hasher.write_u32(morph.rest.to_bits()));
    let Customization { mesh_parts, mesh_colors, texture_sets, .. } = &rig.customization;
    (rig.appearance(), mesh_parts, mesh_colors).hash(&mut hasher);
    texture_sets.iter().for_each(|set| set.swaps.hash(&mut hasher));
    for mesh in rig.meshes() {
        add_mesh(mesh, &mut hasher);
        let material = rig.material_of(mesh);
        add(&[uniform(material)], &mut hasher);
        (material.images(), material.double_sided).hash(&mut hasher);
    }
    for level in rig.mipmaps.keys().flat_map(|&key| rig.image(key)) {
        (level.size(), level.wrap, level.nearest, level.bytes()).hash(&mut hasher);
    }
    hasher.finish()
}

fn add_mesh(mesh: &Mesh, hasher: &mut impl Hasher) {
    add(&mesh.positions, hasher);
    add(&mesh.normals, hasher);
    add(&mesh.uvs, hasher);
    add(&mesh.second_uvs, hasher);
    add(&mesh.tangents, hasher);
    add(&mesh.colors, hasher);
    add(&mesh.indices, hasher);
    for influences in &mesh.influences {
        add(&influences.joints.map(|joint| joint.0), hasher);
        add(&influences.weights, hasher);
    }
    for target in &mesh.morphs {
        for delta in &target.deltas {
            (target.morph, delta.vertex).hash(hasher);
            add(&[delta.position, delta.normal], hasher);
        }
    }
}

fn add<T: Pod>(items: &[T], hasher: &mut impl Hasher) {
    bytemuck::cast_slice::<T, u8>(items).hash(hasher);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cook::RigBuilder;

    #[test]
    fn a_rig_that_only_claims_the_hash_does_not_match() {
        let mut builder = RigBuilder::mannequin();
        builder.options_mut().levels_of_detail = false;
        let rig = builder.build().unwrap();
        let fingerprint = Fingerprint::of(&rig);
        assert!(fingerprint.matches(&Rig::mannequin()));
        let changes: [fn(&mut Rig); 5] = [
            |rig| rig.meshes[0].positions[0].x += 1.0,
            |rig| rig.meshes[0].indices.swap(0, 1),
            |rig| rig.meshes.push(rig.meshes[0].clone()),
            |rig| rig.joints.push(rig.joints[0].clone()),
            |rig| rig.materials.iter_mut().for_each(|material| material.base_color *= 0.5),
        ];
        for change in changes {
            let mut impostor = rig.clone();
            change(&mut impostor);
            assert!(!fingerprint.matches(&impostor));
        }
    }
}
