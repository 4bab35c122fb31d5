//! Puts a file's skins into one palette, with as few joints as will do.

use glam::{Affine3A, Vec3};

use super::Import;
use crate::rig::error::within;
use crate::rig::geometry::invert;
use crate::rig::ids::MAX_IDS;
use crate::rig::{Aabb, Influences, JointId, Mesh, RigError};

/// Two bindings are one if they place a mesh within this fraction of its size of each other.
const TOLERANCE: f32 = 2e-5;

/// A joint of one skin.
#[derive(Clone, Copy)]
pub(super) struct Bone {
    pub joint: JointId,
    pub inverse_bind: Affine3A,
}

impl Import<'_> {
    /// A vertex's influences, by position in its skin. Counts it in `crowded` if some are dropped.
    pub fn influences(
        pairs: impl Iterator<Item = (u32, f32)> + Clone,
        crowded: &mut usize,
    ) -> Influences {
        let weighted = pairs.clone().filter(|&(_, weight)| weight > 0.0).count();
        *crowded += usize::from(weighted > Influences::MAX);
        Influences::new(pairs.map(|(bone, weight)| (JointId::new(bone as usize), weight)))
    }

    pub fn warn_of_crowded_vertices(&mut self, mesh: &str, count: usize) {
        if count > 0 {
            let message = format_args!("{count} vertices keep only their eight largest weights");
            self.warn("too-many-influences", format_args!("mesh {mesh:?}"), message);
        }
    }

    /// Turns a mesh's influences from positions in `bones` into joints of the rig.
    pub fn bind_mesh(&mut self, mesh: &mut Mesh, bones: &[Bone]) -> Result<(), RigError> {
        let used = used_bones(mesh, bones.len())?;
        let corners: Vec<Vec3> = Aabb::around(mesh.positions.iter().copied()).corners().collect();
        let shift = self.shared_space(used.iter().map(|&bone| bones[bone]), &corners);
        let (to_shared, to_own) = shift.unwrap_or_default();
        if shift.is_some() {
            mesh.transform(&to_shared);
        }

        let mut joints: Vec<JointId> = bones.iter().map(|bone| bone.joint).collect();
        for bone in used {
            let Bone { joint, inverse_bind } = bones[bone];
            let bindings = self.bindings.entry(joint).or_default();
            let fits =
                |other: &&Bone| agree(other.inverse_bind * to_shared, inverse_bind, &corners);
            joints[bone] =
                bindings.iter().find(fits).map(|other| other.joint).unwrap_or_else(|| {
                    let inverse_bind = inverse_bind * to_own;
                    let joint = self.builder.bind(joint, inverse_bind);
                    bindings.push(Bone { joint, inverse_bind });
                    self.bound_joints += 1;
                    joint
                });
        }
        // An unused position that is out of range stays so, for the checker to report.
        for joint in mesh.influences.iter_mut().flat_map(|influences| &mut influences.joints) {
            *joint = joints.get(joint.index()).copied().unwrap_or(JointId::new(usize::MAX));
        }
        within("", "joints", self.bound_joints, self.builder.options.limits.joints)?;
        within("", "nodes", self.builder.nodes.len(), MAX_IDS)
    }

    /// Skins on one skeleton often differ only in the space that their meshes are stored in. Finds
    /// the way to the space of the earlier ones, and back.
    fn shared_space(
        &self,
        bones: impl Iterator<Item = Bone> + Clone,
        corners: &[Vec3],
    ) -> Option<(Affine3A, Affine3A)> {
        let mut pairs = bones.filter_map(|bone| {
            Some((self.builder.nodes[bone.joint.index()].inverse_bind?, bone.inverse_bind))
        });
        let (earlier, own) = pairs.next().filter(|&(a, b)| !agree(a, b, corners))?;
        let to_shared = invert(&earlier)? * own;
        let serves_all = to_shared.matrix3.determinant() > 0.0
            && pairs.all(|(earlier, own)| agree(earlier * to_shared, own, corners));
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
fn agree(a: Affine3A, b: Affine3A, corners: &[Vec3]) -> bool {
    let size = a.transform_vector3(corners[7] - corners[0]).length();
    let apart = |&corner: &Vec3| a.transform_point3(corner).distance(b.transform_point3(corner));
    a == b || corners.iter().map(apart).all(|distance| distance <= TOLERANCE * size)
}
