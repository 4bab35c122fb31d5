//! A frame's meshes, posed and placed in the world.

use anyhow::Result;
use throng::glam::{Vec3, Vec4};
use throng::{
    AlphaMode, CharacterState, Frame, Material, Mesh, MeshId, Pose, PosedMesh, Rig, Rigs,
};

use crate::doctor::renderer::Setup;

/// One mesh of one character.
pub struct Instance<'a> {
    pub character: usize,
    pub state: CharacterState,
    pub rig: &'a Rig,
    pub mesh: &'a Mesh,
    pub posed: PosedMesh,
    /// With the character's named colour in its base colour.
    pub material: Material,
}

impl<'a> Instance<'a> {
    /// In the order of drawing: the opaque ones, and then the blended ones from the back.
    pub fn all(rigs: &'a Rigs, frame: &Frame, setup: &Setup) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for (character, &state) in frame.characters().iter().enumerate() {
            let rig = &rigs[state.rig()];
            let pose = Pose::reference(rig, state.layers(), frame.extras(character))?;
            let appearance = frame.appearance(character).unwrap_or(rig.appearance());
            for (index, mesh) in rig.meshes().iter().enumerate() {
                if rig.part_of(MeshId::new(index)).is_some_and(|part| !appearance.shows(part)) {
                    continue;
                }
                let own = mesh.material.map(|id| rig.materials()[id.index()].clone());
                let mut material = own.unwrap_or_default();
                // A rig does not say which colour a mesh takes, so the fixtures name them alike.
                let named = rig.color(&mesh.name).map(|id| appearance.color(id).extend(1.0));
                material.base_color *= named.unwrap_or(Vec4::ONE);
                let posed = posed_in_world(&pose, mesh, &state);
                all.push(Self { character, state, rig, mesh, posed, material });
            }
        }
        let nearness = |instance: &Self| match instance.is_blended() {
            true => {
                let depth =
                    setup.view.view_projection().project_point3(instance.state.position()).z;
                if setup.reversed_depth { depth } else { -depth }
            }
            false => f32::MIN,
        };
        all.sort_by(|a, b| nearness(a).total_cmp(&nearness(b)));
        Ok(all)
    }

    pub fn is_blended(&self) -> bool {
        self.state.is_ghost() || self.material.alpha == AlphaMode::Blend
    }

    pub fn is_mirrored(&self) -> bool {
        self.state.scale().element_product() < 0.0
    }
}

pub fn posed_in_world(pose: &Pose, mesh: &Mesh, state: &CharacterState) -> PosedMesh {
    let (mut posed, to_world) = (pose.skin(mesh), state.transform().to_affine());
    let turn = |normal: Vec3| (state.rotation() * (normal / state.scale())).normalize_or_zero();
    posed.positions.iter_mut().for_each(|place| *place = to_world.transform_point3(*place));
    posed.normals.iter_mut().for_each(|normal| *normal = turn(*normal));
    posed
}
