//! Overrides and attachments

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use throng::glam::Affine3A;
use throng::{
    Attachment, Extras, JointChange, JointId, JointOverride, MeshId, MorphId, Rigs, Transform,
};

use crate::character::{rotation, scale, throng_character};
use crate::error::Result;
use crate::ffi::*;
use crate::library::throng_mat4;

/// Scales, turns and then moves. A rotation or scale that is all zero changes nothing.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct throng_transform {
    pub translation: [f32; 3],
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
}

/// What an override does to its joint.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(C)]
pub enum throng_change {
    /// Replaces its transform relative to its parent with `transform`.
    THRONG_CHANGE_TRANSFORM = 0,
    /// Replaces only the rotation.
    THRONG_CHANGE_ROTATION,
    /// Turns it by `transform.rotation`, in model space.
    THRONG_CHANGE_TURN,
    /// Turns it the shortest way until its own `axis` points at `target`.
    THRONG_CHANGE_AIM,
    /// Aims the `axis` of `end` at `target` within `max_yaw` and `max_pitch`, sharing the turn among
    /// the joints from this one down to it, which are at most eight.
    THRONG_CHANGE_AIM_CHAIN,
    /// Bends the limb that starts here at `middle`, towards `pole`, until `end` is at `target`.
    THRONG_CHANGE_TWO_BONE_IK,
}

/// A change to one joint, after the clips. Points are in model space.
#[repr(C)]
pub struct throng_override {
    pub change: MaybeUninit<throng_change>,
    pub joint: u16,
    pub middle: u16,
    pub end: u16,
    /// From 0 to 1, and taken as it is.
    pub weight: f32,
    pub transform: throng_transform,
    pub axis: [f32; 3],
    pub target: [f32; 3],
    pub pole: [f32; 3],
    pub max_yaw: f32,
    pub max_pitch: f32,
    pub reserved: [u64; 1],
}

/// A morph's weight, in place of the clips'.
#[repr(C)]
pub struct throng_morph_weight {
    pub morph: u16,
    pub weight: f32,
}

/// What few characters have. One whose extras name what its rig lacks is invalid.
#[repr(C)]
pub struct throng_extras {
    /// The character's, in the frame.
    pub index: usize,
    pub overrides: *const throng_override,
    pub override_count: usize,
    pub morph_weights: *const throng_morph_weight,
    pub morph_weight_count: usize,
    pub hidden_meshes: *const u16,
    pub hidden_mesh_count: usize,
    /// A ragdoll's whole pose: a matrix for each joint, as throng_frame_palette gives.
    pub palette: *const throng_mat4,
    pub palette_count: usize,
    /// Passed to your fragment shader as it is.
    pub user_data: [f32; 4],
    pub reserved: [u64; 2],
}

/// Puts one character on another's joint, as a rider on a horse. In a cycle, each stays where it is.
#[repr(C)]
pub struct throng_attachment {
    /// Indices in the frame.
    pub child: usize,
    pub parent: usize,
    pub joint: u16,
    /// In the joint's own space.
    pub offset: throng_transform,
    pub reserved: [u64; 1],
}
growable!(throng_override, throng_extras, throng_attachment);

impl throng_transform {
    fn to_rust(self) -> Transform {
        let (rotation, scale) = (rotation(self.rotation), scale(self.scale));
        Transform { translation: self.translation.into(), rotation, scale }
    }
}

impl throng_override {
    fn to_rust(&self) -> Result<JointOverride> {
        use throng_change::*;
        let &Self { max_yaw, max_pitch, .. } = self.checked()?;
        let [joint, middle, end] = [self.joint, self.middle, self.end].map(joint_id);
        let [axis, target, pole] = [self.axis, self.target, self.pole].map(Into::into);
        let change = match variant("change", self.change)? {
            THRONG_CHANGE_TRANSFORM => JointChange::Transform(self.transform.to_rust()),
            THRONG_CHANGE_ROTATION => JointChange::Rotation(rotation(self.transform.rotation)),
            THRONG_CHANGE_TURN => JointChange::Turn(rotation(self.transform.rotation)),
            THRONG_CHANGE_AIM => JointChange::Aim { axis, target },
            THRONG_CHANGE_AIM_CHAIN => {
                JointChange::AimChain { end, axis, target, max_yaw, max_pitch }
            }
            THRONG_CHANGE_TWO_BONE_IK => JointChange::TwoBoneIk { middle, end, target, pole },
        };
        Ok(JointOverride::new(joint, change).with_weight(self.weight))
    }
}

impl throng_extras {
    /// # Safety
    /// Its pointers are as the header says.
    pub(crate) unsafe fn write_to(&self, extras: &mut Extras) -> Result {
        self.checked()?;
        // SAFETY: the caller's promise.
        let (overrides, morphs, hidden, palette) = unsafe {
            (
                array("overrides", self.overrides, self.override_count)?,
                array("morph_weights", self.morph_weights, self.morph_weight_count)?,
                array("hidden_meshes", self.hidden_meshes, self.hidden_mesh_count)?,
                array("palette", self.palette, self.palette_count)?,
            )
        };
        extras.clear();
        for each in overrides {
            extras.overrides.push(each.to_rust()?);
        }
        let weights = morphs.iter().map(|each| (MorphId::new(each.morph.into()), each.weight));
        extras.morph_weights.extend(weights);
        extras.hidden_meshes.extend(hidden.iter().map(|&mesh| MeshId::new(mesh.into())));
        extras.palette.extend(palette.iter().map(|matrix| Affine3A::from_mat4(matrix.to_glam())));
        extras.user_data = self.user_data.into();
        Ok(())
    }
}

impl throng_attachment {
    pub(crate) fn to_rust(
        &self,
        rigs: &Rigs,
        characters: &[throng_character],
    ) -> Result<Attachment> {
        range("characters", self.checked()?.child.max(self.parent), 1, characters.len())?;
        if let Some(rig) = rigs.get(characters[self.parent].rig.to_id()) {
            range("joints", self.joint.into(), 1, rig.joints().len())?;
        }
        let attachment = Attachment::new(self.child, self.parent, joint_id(self.joint));
        Ok(attachment.with_offset(self.offset.to_rust()))
    }
}

pub(crate) fn joint_id(index: u16) -> JointId {
    JointId::new(index.into())
}
