//! A file's skins, on their way into the rig's one palette.

use super::Import;
use crate::cook::skin::Bone;
use crate::rig::{Influences, JointId, Mesh, RigError};

/// An exporter writes one file's skins with the same rounding.
pub(super) const TOLERANCE: f32 = 2e-5;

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
        self.bindings.bind_mesh(&mut self.builder, mesh, bones)
    }
}
