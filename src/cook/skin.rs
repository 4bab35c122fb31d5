//! Puts skins into one palette, with as few joints as will do.

use std::collections::HashMap;

use glam::{Affine3A, Vec3};

use super::RigBuilder;
use crate::rig::error::within;
use crate::rig::geometry::invert;
use crate::rig::ids::MAX_IDS;
use crate::rig::{Aabb, JointId, Mesh, RigError, Transform};

/// A joint of one skin.
#[derive(Clone, Copy)]
pub(crate) struct Bone {
    pub joint: JointId,
    pub inverse_bind: Affine3A,
}

/// The joints that skins have made of a builder's nodes.
pub(crate) struct Bindings {
    of_node: HashMap<JointId, Vec<Bone>>,
    count: usize,
    /// Two bindings are one if they place a mesh within this fraction of its size of each other.
    tolerance: f32,
}

impl Bindings {
    /// Starts from those that `builder` has.
    pub fn new(builder: &RigBuilder, tolerance: f32) -> Self {
        let mut bindings = Self { of_node: HashMap::new(), count: 0, tolerance };
        for (joint, node) in (0..).map(JointId::new).zip(&builder.nodes) {
            let Some(inverse_bind) = node.inverse_bind else { continue };
            // `RigBuilder::bind` makes a second binding into a child like this.
            let is_twin = |parent: &JointId| {
                node.rest == Transform::IDENTITY
                    && builder.nodes.get(parent.index()).is_some_and(|own| own.name == node.name)
            };
            let owner = node.parent.filter(is_twin).unwrap_or(joint);
            bindings.of_node.entry(owner).or_default().push(Bone { joint, inverse_bind });
            bindings.count += 1;
        }
        bindings
    }

    /// Turns a mesh's influences from positions in `bones` into joints of the rig.
    pub fn bind_mesh(
        &mut self,
        builder: &mut RigBuilder,
        mesh: &mut Mesh,
        bones: &[Bone],
    ) -> Result<(), RigError> {
        let used = used_bones(mesh, bones.len())?;
        let corners: Vec<Vec3> = Aabb::around(mesh.positions.iter().copied()).corners().collect();
        let shift = self.shared_space(builder, used.iter().map(|&bone| bones[bone]), &corners);
        let (to_shared, to_own) = shift.unwrap_or_default();
        if shift.is_some() {
            mesh.transform(&to_shared);
        }

        for &Bone { joint, inverse_bind } in bones {
            builder.nodes[joint.index()].listed_bind.get_or_insert(inverse_bind * to_own);
        }
        let mut joints: Vec<JointId> = bones.iter().map(|bone| bone.joint).collect();
        for bone in used {
            let Bone { joint, inverse_bind } = bones[bone];
            let bindings = self.of_node.entry(joint).or_default();
            let fits = |other: &&Bone| {
                agree(other.inverse_bind * to_shared, inverse_bind, &corners, self.tolerance)
            };
            joints[bone] =
                bindings.iter().find(fits).map(|other| other.joint).unwrap_or_else(|| {
                    let inverse_bind = inverse_bind * to_own;
                    let joint = builder.bind(joint, inverse_bind);
                    bindings.push(Bone { joint, inverse_bind });
                    self.count += 1;
                    joint
                });
        }
        // An unused position that is out of range stays so, for the checker to report.
        for joint in mesh.influences.iter_mut().flat_map(|influences| &mut influences.joints) {
            *joint = joints.get(joint.index()).copied().unwrap_or(JointId::new(usize::MAX));
        }
        within("", "joints", self.count, builder.options.limits.joints)?;
        within("", "nodes", builder.nodes.len(), MAX_IDS)
    }

    /// Skins on one skeleton often differ only in the space that their meshes are stored in. Finds
    /// the way to the space of the earlier ones, and back.
    fn shared_space(
        &self,
        builder: &RigBuilder,
        bones: impl Iterator<Item = Bone> + Clone,
        corners: &[Vec3],
    ) -> Option<(Affine3A, Affine3A)> {
        let mut pairs = bones.filter_map(|bone| {
            Some((builder.nodes[bone.joint.index()].inverse_bind?, bone.inverse_bind))
        });
        let (earlier, own) =
            pairs.next().filter(|&(a, b)| !agree(a, b, corners, self.tolerance))?;
        let to_shared = invert(&earlier)? * own;
        let serves_all = to_shared.matrix3.determinant() > 0.0
            && pairs.all(|(earlier, own)| agree(earlier * to_shared, own, corners, self.tolerance));
        Some((to_shared, invert(&to_shared)?)).filter(|_| serves_all)
    }
}

/// A vertex without any weight uses its first bone.
fn used_bones(mesh: &Mesh, count: usize) -> Result<Vec<usize>, RigError> {
    let mut used = vec![false; count];
    for (vertex, influences) in mesh.influences.iter().enumerate() {
        for bone in influences.iter().map(|(bone, _)| bone).chain([influences.joints[0]]) {
            let bone = bone.index();
            *used.get_mut(bone).ok_or_else(|| {
                let cause =
                    format!("vertex {vertex} follows joint {bone}, but its skin has {count}");
                RigError::invalid("", cause)
            })? = true;
        }
    }
    Ok((0..count).filter(|&bone| used[bone]).collect())
}

/// Whether two matrices put the corners of a box in the same places.
fn agree(a: Affine3A, b: Affine3A, corners: &[Vec3], tolerance: f32) -> bool {
    let size = a.transform_vector3(corners[7] - corners[0]).length();
    let apart = |&corner: &Vec3| a.transform_point3(corner).distance(b.transform_point3(corner));
    a == b || corners.iter().map(apart).all(|distance| distance <= tolerance * size)
}
