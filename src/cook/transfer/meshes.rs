//! Meshes from another file, bound to this rig's joints.

use std::collections::{BTreeSet, HashMap};

use glam::{Affine3A, Vec3};

use super::{ancestors, match_morphs, match_nodes};
use crate::cook::builder::{Node, PendingMesh};
use crate::cook::hash;
use crate::cook::origin::Origin;
use crate::cook::skin::{Bindings, Bone};
use crate::cook::{RigBuilder, repair};
use crate::rig::geometry::invert;
use crate::rig::{Influences, JointId, MaterialId, MorphId, RigError, TextureId, Tinting, Warning};

/// Two exporters round differently, and a joint for each disagreement would cost every frame.
const TOLERANCE: f32 = 1e-3;

impl RigBuilder {
    /// Adds the meshes of another file made for the same skeleton, skinned or rigid, with their
    /// materials, textures and morphs. `rename` gives each mesh's new name, or `None` to leave it out.
    ///
    /// Joints and morphs match as in [`add_clips_from`](Self::add_clips_from). What follows a joint that
    /// this rig lacks follows the nearest one above it, with a warning. Fails if there is none, or if
    /// the rig has a mesh of that name already.
    ///
    /// ```no_run
    /// # use throng::{LoadOptions, RigBuilder};
    /// let mut hero = RigBuilder::load("hero.glb", &LoadOptions::default())?;
    /// let hats = RigBuilder::load("hats.fbx", &LoadOptions::default())?;
    /// hero.add_meshes_from(&hats, |name| name.starts_with("Hat_").then(|| name.into()))?;
    /// # Ok::<(), throng::RigError>(())
    /// ```
    pub fn add_meshes_from(
        &mut self,
        source: &RigBuilder,
        rename: impl FnMut(&str) -> Option<String>,
    ) -> Result<(), RigError> {
        let hashes = [hash::of(self), hash::of(source)];
        let in_source = |error: RigError| error.in_file(source.path.as_deref());
        let (mut chosen, taken) = choose(source, self, rename).map_err(in_source)?;
        let carriers = carriers(&chosen, self);
        let unmatched = unmatched_joints(&chosen, &carriers).map_err(in_source)?;

        // A skin that relies on a joint's rest pose must not find it bound anew.
        let inverse_binds = inverse_binds(&self.nodes);
        for (node, inverse_bind) in self.nodes.iter_mut().zip(inverse_binds) {
            node.inverse_bind = node.is_joint.then_some(inverse_bind);
        }
        let bones = bones(&chosen, &carriers);
        let mut bindings = Bindings::new(self, TOLERANCE);
        let mut meshes = std::mem::take(&mut chosen.meshes);
        for PendingMesh { mesh, attached_to, .. } in &mut meshes {
            if let Some(node) = attached_to {
                let Carrier { joint, offset, .. } = carriers[node.index()].expect("just checked");
                mesh.transform(&offset);
                *node = joint;
                // It may be a socket, which would be dropped once it is no longer empty.
                self.nodes[joint.index()].is_joint = true;
            } else if !mesh.influences.is_empty() {
                bindings.bind_mesh(self, mesh, &bones)?;
            }
        }
        self.adopt_materials(&chosen, &mut meshes);
        self.adopt_morphs(&chosen, &mut meshes);
        self.meshes.extend(meshes);

        self.warnings.extend(chosen.warnings);
        if !unmatched.is_empty() {
            let place = format_args!("meshes of {:?}", source.name);
            let message =
                format_args!("the rig has no {unmatched:?}; the joints above them stand in");
            self.warnings.push(Warning::new("mesh-joint-unmatched", place, message));
        }
        Origin::fold(self, &[&hashes[0].0, &hashes[1].0, bytemuck::cast_slice(&taken)]);
        Ok(())
    }

    /// Copies the materials and textures that `meshes` use, unless this rig has the very same.
    fn adopt_materials(&mut self, source: &RigBuilder, meshes: &mut [PendingMesh]) {
        let (mut materials, mut textures) = (HashMap::new(), HashMap::new());
        for id in meshes.iter_mut().flat_map(|pending| &mut pending.mesh.material) {
            *id = *materials.entry(*id).or_insert_with(|| {
                let mut material = source.materials[id.index()].clone();
                let mask = match &mut material.tinting {
                    Tinting::Mask(mask) => Some(mask),
                    _ => None,
                };
                let maps = [
                    &mut material.base_color_texture,
                    &mut material.metallic_roughness_texture,
                    &mut material.normal_texture,
                    &mut material.emissive_texture,
                    &mut material.occlusion_texture,
                ];
                for id in maps.into_iter().flatten().chain(mask) {
                    *id = *textures.entry(*id).or_insert_with(|| {
                        TextureId::new(intern(&mut self.textures, &source.textures[id.index()]))
                    });
                }
                MaterialId::new(intern(&mut self.materials, &material))
            });
        }
    }

    fn adopt_morphs(&mut self, source: &RigBuilder, meshes: &mut [PendingMesh]) {
        let mut matches = match_morphs(source, self);
        for target in meshes.iter_mut().flat_map(|pending| &mut pending.mesh.morphs) {
            let morph = &source.morphs[target.morph.index()];
            let own = matches[target.morph.index()]
                .get_or_insert_with(|| self.add_morph(&morph.name, morph.rest).index());
            target.morph = MorphId::new(*own);
        }
    }
}

/// A checked copy of `source` with only the meshes to add, and their positions in it.
fn choose(
    source: &RigBuilder,
    target: &RigBuilder,
    mut rename: impl FnMut(&str) -> Option<String>,
) -> Result<(RigBuilder, Vec<u32>), RigError> {
    // Any of the artist's levels would turn off the generated ones for the whole rig.
    let wants_levels = target.meshes.iter().any(|pending| pending.level > 0);
    let own = BTreeSet::from_iter(target.meshes.iter().map(|pending| &pending.mesh.name));
    let (mut meshes, mut taken) = (Vec::new(), Vec::new());
    let offered = (0..).zip(&source.meshes).filter(|(_, each)| wants_levels || each.level == 0);
    for (index, pending) in offered {
        let Some(name) = rename(&pending.mesh.name) else { continue };
        if own.contains(&name) {
            let place = format_args!("mesh {name:?}");
            return Err(RigError::invalid(place, "the rig has a mesh of that name already"));
        }
        meshes.push_mut(pending.clone()).mesh.name = name;
        taken.push(index);
    }
    let mut chosen = RigBuilder {
        options: source.options.clone(),
        nodes: source.nodes.clone(),
        meshes,
        materials: source.materials.clone(),
        textures: source.textures.clone(),
        morphs: source.morphs.clone(),
        warnings: source.warnings.clone(),
        ..RigBuilder::default()
    };
    repair::check_and_repair(&mut chosen)?;
    Ok((chosen, taken))
}

/// The target's node that one of the source's moves with.
#[derive(Clone, Copy)]
struct Carrier {
    joint: JointId,
    /// From the source node's space into `joint`'s.
    offset: Affine3A,
    /// Whether `joint` is that node's match, and not one above it.
    is_match: bool,
}

fn carriers(source: &RigBuilder, target: &RigBuilder) -> Vec<Option<Carrier>> {
    let (from, to) = (model_spaces(&source.nodes), model_spaces(&target.nodes));
    let mut carriers: Vec<Option<Carrier>> = Vec::with_capacity(from.len());
    for (index, (node, found)) in source.nodes.iter().zip(match_nodes(source, target)).enumerate() {
        // Two meshes' nodes may share a name by chance.
        let found = found.filter(|&own| target.nodes[own].is_joint || !target.nodes[own].has_mesh);
        let matched = found.map(|own| {
            let volumes = from[index].matrix3.determinant() / to[own].matrix3.determinant();
            let unit = Some(volumes.abs().cbrt()).filter(|unit| unit.is_normal()).unwrap_or(1.0);
            let offset = Affine3A::from_scale(Vec3::splat(unit));
            Carrier { joint: JointId::new(own), offset, is_match: true }
        });
        let inherited = node.parent.and_then(|parent| carriers[parent.index()]).map(|above| {
            Carrier { offset: above.offset * node.rest.to_affine(), is_match: false, ..above }
        });
        carriers.push(matched.or(inherited));
    }
    carriers
}

/// The joints that meshes follow and the target lacks. Fails if one has no carrier at all.
fn unmatched_joints(
    source: &RigBuilder,
    carriers: &[Option<Carrier>],
) -> Result<BTreeSet<String>, RigError> {
    let mut unmatched = BTreeSet::new();
    for PendingMesh { mesh, attached_to, .. } in &source.meshes {
        let skin = mesh.influences.iter().flat_map(Influences::iter).map(|(joint, _)| joint);
        for index in BTreeSet::from_iter(skin.chain(*attached_to)).into_iter().map(JointId::index) {
            if carriers[index].is_none() {
                let name = &source.nodes[index].name;
                let cause = format_args!("the rig has no joint like {name:?}, or one above it");
                return Err(RigError::invalid(format_args!("mesh {:?}", mesh.name), cause));
            }
            let chain = std::iter::once(index).chain(ancestors(&source.nodes, index));
            let skipped = chain.take_while(|&node| carriers[node].is_some_and(|c| !c.is_match));
            let joints = skipped.map(|node| &source.nodes[node]).filter(|node| node.is_joint);
            unmatched.extend(joints.map(|node| node.name.clone()));
        }
    }
    Ok(unmatched)
}

/// The source's nodes as one skin on the target's. No vertex gives weight to one without a carrier.
fn bones(source: &RigBuilder, carriers: &[Option<Carrier>]) -> Vec<Bone> {
    let bone = |(carrier, inverse_bind): (&Option<Carrier>, Affine3A)| match carrier {
        Some(own) => Bone { joint: own.joint, inverse_bind: own.offset * inverse_bind },
        None => Bone { joint: JointId::new(0), inverse_bind },
    };
    carriers.iter().zip(inverse_binds(&source.nodes)).map(bone).collect()
}

fn model_spaces(nodes: &[Node]) -> Vec<Affine3A> {
    let mut spaces: Vec<Affine3A> = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        let above = ancestors(nodes, index).next().map_or(Affine3A::IDENTITY, |i| spaces[i]);
        spaces.push(above * node.rest.to_affine());
    }
    spaces
}

/// A joint that no skin has bound is bound at rest.
fn inverse_binds(nodes: &[Node]) -> Vec<Affine3A> {
    let of = |(node, space): (&Node, Affine3A)| node.inverse_bind.or(invert(&space));
    nodes.iter().zip(model_spaces(nodes)).map(|each| of(each).unwrap_or_default()).collect()
}

/// The position of `item` in `list`, at whose end it is put if it is not there.
fn intern<T: Clone + PartialEq>(list: &mut Vec<T>, item: &T) -> usize {
    list.iter().position(|own| own == item).unwrap_or_else(|| {
        list.push(item.clone());
        list.len() - 1
    })
}
