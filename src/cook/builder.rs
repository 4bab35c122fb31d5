//! The one way to make a [`Rig`], for importers and for users' code.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Affine3A;

use super::customization::PendingCustomization;
use super::origin::Origin;
use super::role::Given;
use crate::rig::error::find;
use crate::rig::{
    Clip, ClipId, Joint, JointId, LoadOptions, MaskId, Material, MaterialId, Mesh, Morph, MorphId,
    Rig, RigError, Texture, TextureId, Transform, UnknownName, Warning,
};

/// Collects what a rig is made of. Nothing is checked until [`build`](Self::build).
///
/// **A builder's [`JointId`]s are for that builder only.** Building drops the nodes of a file that
/// nothing needs, and renumbers the rest. To keep using an id, pass it through
/// [`build_with_joints`](Self::build_with_joints).
///
/// ```
/// use throng::glam::{Quat, Vec3};
/// use throng::{Clip, Keys, Mesh, RigBuilder, Track, Transform};
///
/// let mut builder = RigBuilder::new("flag");
/// let pole = builder.add_joint("pole", None, Transform::IDENTITY);
/// builder.attach_mesh(Mesh::new("cloth", vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![0, 1, 2]), pole);
/// let turn = Keys::linear([(0.0, Quat::IDENTITY), (2.0, Quat::from_rotation_y(1.0))]);
/// builder.add_clip(Clip::new("wave", [Track::rotation(pole, turn)]));
///
/// let rig = builder.build()?;
/// assert_eq!(rig.clips()[0].duration(), 2.0);
/// # Ok::<(), throng::RigError>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct RigBuilder {
    pub(crate) name: String,
    pub(crate) path: Option<PathBuf>,
    pub(crate) options: LoadOptions,
    pub(crate) nodes: Vec<Node>,
    pub(crate) meshes: Vec<PendingMesh>,
    pub(crate) materials: Vec<Material>,
    pub(crate) textures: Vec<Texture>,
    pub(crate) morphs: Vec<Morph>,
    pub(crate) clips: Vec<Clip>,
    pub(crate) masks: Vec<PendingMask>,
    pub(crate) customization: PendingCustomization,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) hints: Hints,
    pub(crate) origin: Origin,
    /// The cooked rig that these parts were read from, which `build` returns if they are unchanged.
    pub(crate) cooked: Option<Arc<Rig>>,
}

/// What a user or a file has said about a builder's skeleton.
#[derive(Debug, Clone, Default)]
pub(crate) struct Hints {
    pub roles: Vec<Given>,
    /// Whether a user gave any of those.
    pub is_corrected: bool,
    /// A clip, and a time in it.
    pub reference: Option<(Clip, f32)>,
    /// Whether its format has no unit of length.
    pub is_unitless: bool,
}

/// A joint, or a plain node of a file that stays only if something needs it.
#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<JointId>,
    pub rest: Transform,
    pub inverse_bind: Option<Affine3A>,
    /// What the first skin that lists it gives for that, even if no vertex follows it.
    pub listed_bind: Option<Affine3A>,
    pub is_joint: bool,
    /// Whether the file has a mesh here, even one that is not shown.
    pub has_mesh: bool,
}

impl Node {
    pub fn of(joint: &Joint) -> Self {
        Self {
            name: joint.name.clone(),
            parent: joint.parent,
            rest: joint.rest,
            inverse_bind: Some(joint.inverse_bind),
            listed_bind: None,
            is_joint: true,
            has_mesh: false,
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct PendingMesh {
    pub mesh: Mesh,
    /// The node whose space a rigid mesh is in.
    pub attached_to: Option<JointId>,
    /// 0 for the full rig; otherwise one of the artist's levels of detail.
    pub level: u8,
}

#[derive(Debug, Clone)]
pub(crate) struct PendingMask {
    pub name: String,
    pub branches: Vec<(JointId, f32)>,
}

impl RigBuilder {
    /// An empty rig.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The options that [`build`](Self::build) will use.
    pub fn options_mut(&mut self) -> &mut LoadOptions {
        &mut self.options
    }

    /// Adds a joint whose bind pose is its rest pose.
    ///
    /// In a rig made only of such calls, the built rig keeps these ids. Where a file was read, it does
    /// not: see [`build_with_joints`](Self::build_with_joints).
    pub fn add_joint(
        &mut self,
        name: impl Into<String>,
        parent: Option<JointId>,
        rest: Transform,
    ) -> JointId {
        let joint = self.add_node(name, parent, rest);
        self.nodes.last_mut().expect("just added").is_joint = true;
        joint
    }

    /// Adds a node that becomes a joint only if it is bound, animated or otherwise matters.
    pub(crate) fn add_node(
        &mut self,
        name: impl Into<String>,
        parent: Option<JointId>,
        rest: Transform,
    ) -> JointId {
        self.nodes.push(Node {
            name: name.into(),
            parent,
            rest,
            inverse_bind: None,
            listed_bind: None,
            is_joint: false,
            has_mesh: false,
        });
        JointId::new(self.nodes.len() - 1)
    }

    /// Sets a joint's inverse bind matrix, and returns the joint that vertices bound this way must
    /// name. That is a new child if another skin has bound the joint differently.
    #[must_use = "vertices must use the returned joint"]
    pub fn bind(&mut self, joint: JointId, inverse_bind: Affine3A) -> JointId {
        let Some(node) = self.nodes.get_mut(joint.index()) else { return joint };
        node.is_joint = true;
        if *node.inverse_bind.get_or_insert(inverse_bind) == inverse_bind {
            return joint;
        }
        let name = node.name.clone();
        let child = self.add_joint(name, Some(joint), Transform::IDENTITY);
        self.nodes.last_mut().expect("just added").inverse_bind = Some(inverse_bind);
        child
    }

    /// Adds a mesh that its influences move. Without any, it stands still.
    pub fn add_mesh(&mut self, mesh: Mesh) {
        self.meshes.push(PendingMesh { mesh, attached_to: None, level: 0 });
    }

    /// Hangs a rigid mesh, given in a joint's own space, on that joint.
    pub fn attach_mesh(&mut self, mesh: Mesh, joint: JointId) {
        self.meshes.push(PendingMesh { mesh, attached_to: Some(joint), level: 0 });
    }

    /// Adds a mesh to a level of detail of your own, counted from 1, and so turns off the generated
    /// ones. It stands in for the mesh of the same name; its error is measured.
    pub fn add_level_mesh(&mut self, level: u8, mesh: Mesh) {
        self.meshes.push(PendingMesh { mesh, attached_to: None, level });
    }

    /// Leaves out the meshes whose names `keep` refuses.
    pub fn retain_meshes(&mut self, mut keep: impl FnMut(&str) -> bool) {
        let kept: Vec<bool> = self.meshes.iter().map(|pending| keep(&pending.mesh.name)).collect();
        self.origin.keep_meshes(&kept);
        let removed = self.meshes.iter().zip(&kept).filter(|(_, kept)| !**kept);
        self.customization.forget_meshes(&removed.map(|(each, _)| &*each.mesh.name).collect());
        let mut kept = kept.into_iter();
        self.meshes.retain(|_| kept.next() == Some(true));
    }

    /// Leaves out the clips whose names `keep` refuses. Later ones get new ids.
    pub fn retain_clips(&mut self, mut keep: impl FnMut(&str) -> bool) {
        for clip in self.clips.extract_if(.., |clip| !keep(&clip.name)) {
            let place = format!("clip {:?}", clip.name);
            self.warnings.retain(|own| own.code != Warning::OTHER_SKELETON || own.place != place);
        }
    }

    /// Changes a joint's name.
    pub fn rename_joint(&mut self, joint: JointId, name: impl Into<String>) {
        if let Some(node) = self.nodes.get_mut(joint.index()) {
            node.name = name.into();
        }
    }

    /// Adds a material.
    pub fn add_material(&mut self, material: Material) -> MaterialId {
        self.materials.push(material);
        MaterialId::new(self.materials.len() - 1)
    }

    /// Adds a texture.
    pub fn add_texture(&mut self, texture: Texture) -> TextureId {
        self.textures.push(texture);
        TextureId::new(self.textures.len() - 1)
    }

    /// Adds a morph weight, with its value at rest.
    pub fn add_morph(&mut self, name: impl Into<String>, rest: f32) -> MorphId {
        self.morphs.push(Morph { name: name.into(), rest });
        MorphId::new(self.morphs.len() - 1)
    }

    /// Adds a clip.
    pub fn add_clip(&mut self, clip: Clip) -> ClipId {
        self.clips.push(Clip { imported: false, ..clip });
        ClipId::new(self.clips.len() - 1)
    }

    /// Adds a mask. Each joint takes the weight of the nearest of `branches` at or above it, or
    /// else zero: `[(spine, 1.0)]` is the upper body.
    pub fn add_mask(
        &mut self,
        name: impl Into<String>,
        branches: impl IntoIterator<Item = (JointId, f32)>,
    ) -> MaskId {
        self.masks.push(PendingMask { name: name.into(), branches: Vec::from_iter(branches) });
        MaskId::new(self.masks.len() - 1)
    }

    /// Finds a joint by name, for this builder's other methods. In the built rig the id may name another
    /// joint, unless it goes through [`build_with_joints`](Self::build_with_joints).
    pub fn joint(&self, name: &str) -> Result<JointId, UnknownName> {
        find("joint", name, self.nodes.iter().map(|node| &*node.name)).map(JointId::new)
    }

    /// The names of its joints, and of a file's other nodes, in the order of their ids.
    pub fn joint_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.nodes.iter().map(|node| &*node.name)
    }

    /// Its clips.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// Whether it has a triangle to draw. A file of clips has none, and cannot be built alone.
    pub fn has_meshes(&self) -> bool {
        self.meshes.iter().any(|pending| !pending.mesh.indices.is_empty())
    }

    /// Finds a clip by name, to change it.
    pub fn clip_mut(&mut self, name: &str) -> Result<&mut Clip, UnknownName> {
        let index = find("clip", name, self.clips.iter().map(Clip::name))?;
        Ok(&mut self.clips[index])
    }

    /// Finds a material by name, to change it.
    pub fn material_mut(&mut self, name: &str) -> Result<&mut Material, UnknownName> {
        let index = find("material", name, self.materials.iter().map(|m| &*m.name))?;
        Ok(&mut self.materials[index])
    }

    /// Checks the rig, repairs what has one obvious repair, bakes its clips and makes its levels of
    /// detail. That work has threads of its own, so on a thread outside the frame's pool it never
    /// holds up a frame.
    ///
    /// It renumbers a file's joints: see [`build_with_joints`](Self::build_with_joints).
    pub fn build(self) -> Result<Rig, RigError> {
        self.build_with_joints([])
    }

    /// [`build`](Self::build), changing each of this builder's `joints` into the built rig's id for
    /// the same joint. None of them is dropped, even if nothing else needs it.
    ///
    /// ```
    /// let builder = throng::RigBuilder::mannequin();
    /// let mut head = builder.joint("head")?;
    /// let rig = builder.build_with_joints([&mut head])?;
    /// assert_eq!(rig.joints()[head.index()].name, "head");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn build_with_joints<'a>(
        self,
        joints: impl IntoIterator<Item = &'a mut JointId>,
    ) -> Result<Rig, RigError> {
        let (path, joints) = (self.path.clone(), Vec::from_iter(joints));
        let mut ids = Vec::from_iter(joints.iter().map(|joint| **joint));
        let rig = super::cook(self, &mut ids).map_err(|error| error.in_file(path.as_deref()))?;
        joints.into_iter().zip(ids).for_each(|(joint, id)| *joint = id);
        Ok(rig)
    }

    /// The parts of a cooked rig, to change and cook again. Its joints keep their ids.
    pub(crate) fn from_cooked(rig: &Rig, options: &LoadOptions) -> Self {
        let nodes = rig.joints.iter().map(Node::of);
        let supplied = rig.supplied_levels.iter().map(|(level, mesh)| (*level, mesh));
        let meshes = (rig.meshes.iter().map(|mesh| (0, mesh)).chain(supplied))
            .map(|(level, mesh)| PendingMesh { mesh: mesh.clone(), attached_to: None, level });
        let masks = rig.masks.iter().map(|mask| PendingMask {
            name: mask.name.clone(),
            branches: (0..).map(JointId::new).zip(mask.weights.iter().copied()).collect(),
        });
        let mut clips = rig.clips.clone();
        clips.iter_mut().for_each(|clip| clip.rejoin_travel(&rig.joints));
        Self {
            options: options.clone(),
            nodes: nodes.collect(),
            meshes: meshes.collect(),
            materials: rig.materials[..rig.source_materials].to_vec(),
            textures: rig.textures.clone(),
            morphs: rig.morphs.clone(),
            clips,
            masks: masks.collect(),
            customization: PendingCustomization::of(rig),
            warnings: rig.warnings.clone(),
            ..Self::new(&rig.name)
        }
    }
}
