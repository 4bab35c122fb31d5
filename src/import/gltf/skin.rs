//! Skins, and the influences that refer to them.

use std::rc::Rc;

use glam::{Affine3A, Mat4};

use super::Reader;
use super::json::item;
use super::primitive::Attributes;
use crate::import::{Bone, Import};
use crate::rig::error::within;
use crate::rig::{Influences, RigError};

/// Sets of four influences read for a vertex, of which the eight largest stay.
const MAX_SETS: usize = 16;

impl Reader<'_, '_> {
    pub fn skin(&mut self, index: usize) -> Result<Rc<[Bone]>, RigError> {
        if let Some(bones) = self.skins.get(&index) {
            return Ok(bones.clone());
        }
        let skin = item(&self.data.document.skins, "skin", index)?;
        let in_skin = |error: RigError| error.inside(format_args!("skin {index}"));
        let count = skin.joints.len();
        within("", "joints", count, self.import.builder.options.limits.joints).map_err(in_skin)?;
        let matrices = match skin.inverse_bind_matrices {
            None => vec![Mat4::IDENTITY.to_cols_array(); count],
            Some(accessor) => self.data.read_first(accessor, count).map_err(in_skin)?,
        };
        let bones = skin.joints.iter().zip(matrices).map(|(&node, matrix)| {
            let joint = self.hierarchy.joints[node].expect("the joints of shown skins are kept");
            self.import.builder.nodes[joint.index()].is_joint = true;
            Bone { joint, inverse_bind: Affine3A::from_mat4(Mat4::from_cols_array(&matrix)) }
        });
        Ok(self.skins.entry(index).or_insert(bones.collect()).clone())
    }

    /// Empty if the primitive has no joints.
    pub fn influences(
        &mut self,
        attributes: &Attributes,
        name: &str,
    ) -> Result<Vec<Influences>, RigError> {
        let mut sets = Vec::new();
        for set in 0..MAX_SETS {
            let joints = attributes.read::<u32, 4>(&format!("JOINTS_{set}"))?;
            match (joints, attributes.read::<f32, 4>(&format!("WEIGHTS_{set}"))?) {
                (Some(joints), Some(weights)) => sets.push((joints, weights)),
                (None, None) => break,
                _ => {
                    let cause = format_args!("it has only one of JOINTS_{set} and WEIGHTS_{set}");
                    return Err(RigError::invalid("", cause));
                }
            }
        }
        let vertices = if sets.is_empty() { 0 } else { attributes.count };
        let mut crowded = 0;
        let of_vertex = |vertex: usize| {
            let pairs = sets.iter().flat_map(|(j, w)| j[vertex].into_iter().zip(w[vertex]));
            Import::influences(pairs, &mut crowded)
        };
        let all = (0..vertices).map(of_vertex).collect();
        self.import.warn_of_crowded_vertices(name, crowded);
        Ok(all)
    }
}
