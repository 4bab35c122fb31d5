//! Skins: from a primitive's joint numbers to the rig's one palette.

use glam::{Affine3A, Mat4};

use super::Reader;
use super::json::item;
use super::primitive::Attributes;
use crate::rig::error::within;
use crate::rig::ids::MAX_IDS;
use crate::rig::{Influences, JointId, RigBuilder, RigError};

/// Sets of four influences read for a vertex, of which the eight largest stay.
const MAX_SETS: usize = 16;

pub(super) struct Skin {
    slots: Vec<Slot>,
}

struct Slot {
    joint: JointId,
    /// Until a vertex uses it: a second skin on one skeleton then costs only the joints it needs.
    unbound: Option<Affine3A>,
}

impl Reader<'_, '_> {
    pub fn skin(&mut self, index: usize) -> Result<Skin, RigError> {
        let skin = item(&self.data.document.skins, "skin", index)?;
        let in_skin = |error: RigError| error.inside(format_args!("skin {index}"));
        let count = skin.joints.len();
        within("", "joints", count, self.import.builder.options.limits.joints).map_err(in_skin)?;
        let matrices = match skin.inverse_bind_matrices {
            None => vec![Mat4::IDENTITY.to_cols_array(); count],
            Some(accessor) => {
                // There may be more matrices than joints.
                let stored = self.data.accessor(accessor)?.count.min(MAX_IDS).max(count);
                self.data.read(accessor, stored).map_err(in_skin)?
            }
        };
        let slots = skin.joints.iter().zip(matrices).map(|(&node, matrix)| {
            let joint = self.hierarchy.joints[node].expect("the joints of shown skins are kept");
            self.import.builder.nodes[joint.index()].is_joint = true;
            Slot { joint, unbound: Some(Affine3A::from_mat4(Mat4::from_cols_array(&matrix))) }
        });
        Ok(Skin { slots: slots.collect() })
    }

    /// Empty if the primitive has no joints.
    pub fn influences(
        &mut self,
        attributes: &Attributes,
        skin: &mut Skin,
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
        let mut all = Vec::with_capacity(vertices);
        let (mut pairs, mut crowded) = (Vec::new(), 0);
        for vertex in 0..vertices {
            let stored = sets.iter().flat_map(|(j, w)| j[vertex].into_iter().zip(w[vertex]));
            let weighted = stored.clone().filter(|&(_, weight)| weight > 0.0).count();
            crowded += usize::from(weighted > Influences::MAX);
            pairs.clear();
            for (rank, (slot, weight)) in stored.enumerate() {
                let used = weight > 0.0 || (weighted == 0 && rank == 0);
                let joint = skin.joint(slot, used, &mut self.import.builder).ok_or_else(|| {
                    let count = skin.slots.len();
                    let cause =
                        format!("vertex {vertex} follows joint {slot}, but its skin has {count}");
                    RigError::invalid("", cause)
                })?;
                pairs.push((joint, weight));
            }
            all.push(Influences::new(pairs.iter().copied()));
        }
        self.import.warn_of_crowded_vertices(name, crowded);
        within("", "nodes", self.import.builder.nodes.len(), MAX_IDS)?;
        Ok(all)
    }
}

impl Skin {
    /// An unused slot that is out of range stays so, for the checker to report.
    fn joint(&mut self, slot: u32, used: bool, builder: &mut RigBuilder) -> Option<JointId> {
        let Some(slot) = self.slots.get_mut(slot as usize) else {
            return (!used).then_some(JointId::new(usize::MAX));
        };
        if let Some(inverse_bind) = slot.unbound.take_if(|_| used) {
            slot.joint = builder.bind(slot.joint, inverse_bind);
        }
        Some(slot.joint)
    }
}
