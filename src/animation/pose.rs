//! One character's pose, worked out in plain scalar code.

use glam::{Affine3A, Vec3};

use super::blend::{Blender, PosedJoint, Source};
use super::{Extras, Layer, MAX_LAYERS};
use crate::rig::skeleton::WALK_SLOTS;
use crate::rig::{JointId, Mesh, Rig};

/// One character's palette and morph weights, in model space.
///
/// For many characters, [`Palettes`](crate::Palettes) is far faster.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pose {
    palette: Vec<Affine3A>,
    morph_weights: Vec<f32>,
}

/// Why a character cannot be posed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PoseError {
    /// More than [`MAX_LAYERS`] layers.
    #[error("{0} layers are more than the limit of {MAX_LAYERS}")]
    TooManyLayers(usize),
    /// A layer names a clip or mask that the rig lacks, or its time or weight is not finite.
    #[error("layer {0} names a clip or mask that the rig lacks, or is not finite")]
    InvalidLayer(usize),
    /// The extras name something that the rig lacks, such as a chain of joints, or are not finite.
    #[error("the extras name a joint, chain, morph or mesh that the rig lacks, or are not finite")]
    InvalidExtras,
}

/// A mesh's vertices in a pose, in the mesh's own order.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct PosedMesh {
    /// In model space.
    pub positions: Vec<Vec3>,
    /// Empty for a flat-shaded mesh.
    pub normals: Vec<Vec3>,
}

impl Pose {
    /// The pose that the renderers draw, from the baked clips.
    pub fn new(rig: &Rig, layers: &[Layer], extras: Option<&Extras>) -> Result<Self, PoseError> {
        Self::checked(rig, layers, extras, Source::Baked)
    }

    /// The exact pose, from the file's own curves. Slow: it is what tests compare the rest with.
    pub fn reference(
        rig: &Rig,
        layers: &[Layer],
        extras: Option<&Extras>,
    ) -> Result<Self, PoseError> {
        Self::checked(rig, layers, extras, Source::Keys)
    }

    fn checked(
        rig: &Rig,
        layers: &[Layer],
        extras: Option<&Extras>,
        source: Source,
    ) -> Result<Self, PoseError> {
        if layers.len() > MAX_LAYERS {
            return Err(PoseError::TooManyLayers(layers.len()));
        }
        if let Some(index) = layers.iter().position(|layer| !layer.fits(rig)) {
            return Err(PoseError::InvalidLayer(index));
        }
        if extras.is_some_and(|extras| !extras.fits(rig)) {
            return Err(PoseError::InvalidExtras);
        }
        let mut pose = Self::default();
        pose.evaluate(rig, layers, extras, source);
        Ok(pose)
    }

    /// Becomes another pose, reusing its memory. `layers` and `extras` must fit `rig`.
    pub(crate) fn evaluate(
        &mut self,
        rig: &Rig,
        layers: &[Layer],
        extras: Option<&Extras>,
        source: Source,
    ) {
        let blender = Blender::new(rig, layers, extras, source);
        self.morph_weights.clear();
        self.morph_weights.extend((0..rig.morphs().len()).map(|morph| blender.morph_weight(morph)));

        self.palette.clone_from(&extras.unwrap_or(Extras::NONE).palette);
        if self.palette.is_empty() {
            self.palette.resize(rig.joints().len(), Affine3A::IDENTITY);
            let mut stack = [PosedJoint::ORIGIN; WALK_SLOTS];
            for step in &rig.walk {
                let joint = usize::from(step.joint);
                let posed = blender.pose(JointId(step.joint), &stack[usize::from(step.from)]);
                self.palette[joint] = posed.model * rig.joints()[joint].inverse_bind;
                stack[usize::from(step.to)] = posed;
            }
        }
    }

    /// For each joint, the matrix that takes a vertex from the bind pose to this one.
    pub fn palette(&self) -> &[Affine3A] {
        &self.palette
    }

    /// The weight of each of the rig's morphs.
    pub fn morph_weights(&self) -> &[f32] {
        &self.morph_weights
    }

    /// Morphs and skins one of the rig's meshes.
    ///
    /// # Panics
    /// If the mesh is from a rig with more joints or morphs.
    pub fn skin(&self, mesh: &Mesh) -> PosedMesh {
        let (positions, normals) = mesh.skinned(&self.palette, &self.morph_weights);
        PosedMesh { positions, normals }
    }
}
