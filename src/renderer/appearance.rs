//! Appearances as both renderers draw them. See `shaders/include/appearance.glsl`.

use super::shaders::{constants, shader_struct};
use crate::animation::Frame;
use crate::rig::{Appearance, MaterialId, MeshId, PartId, Rig, TextureId};

shader_struct!(ShownAppearance {
    choices: [u32; 2],
    colors: [u32; 3],
    gain: [u32; 2],
    scale: f32,
    pivot: [f32; 3],
});

const _: () = assert!(Appearance::MAX_COLORS == constants::MAX_COLORS as usize);

/// An appearance as it is uploaded.
pub(super) type Words = [u32; 5];

#[inline]
pub(super) fn words(appearance: &Appearance) -> Words {
    let ([low, high], [a, b, c]) = (appearance.choices, bytemuck::cast(appearance.colors));
    [low, high, a, b, c]
}

impl ShownAppearance {
    /// For levels that are not aggregates.
    pub fn new(appearance: &Appearance) -> Self {
        Self {
            choices: appearance.choices,
            colors: bytemuck::cast(appearance.colors),
            ..Self::default()
        }
    }
}

/// What a draw asks of a character's appearance. The default asks nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Condition {
    pub part: Option<PartId>,
    /// A bit for each texture set in which it is not drawn.
    pub absent_from_sets: u32,
}

impl Condition {
    /// As the shaders take it.
    pub fn words(self) -> [u32; 2] {
        [self.part.map_or(0, |part| u32::from(part.0) + 1), self.absent_from_sets]
    }
}

/// All that some characters show between them, which says what need not be drawn for any.
#[derive(Clone, Copy, Default)]
pub(super) struct InUse {
    parts: u64,
    sets: u32,
}

impl InUse {
    pub fn with(self, appearance: &Appearance) -> Self {
        Self {
            parts: self.parts | appearance.parts(),
            sets: self.sets | 1 << appearance.texture_set().index(),
        }
    }

    pub fn may_meet(&self, condition: Condition) -> bool {
        condition.part.is_none_or(|part| self.parts & part.bit() != 0)
            && self.sets & !condition.absent_from_sets != 0
    }
}

/// A material with another base colour texture, in some texture sets.
pub(super) struct Retexture {
    pub material: MaterialId,
    pub texture: TextureId,
    sets: u32,
}

/// On the GPU, these follow the rig's own materials.
pub(super) fn retextures(rig: &Rig) -> Vec<Retexture> {
    let mut all = Vec::<Retexture>::new();
    for (number, set) in rig.customization.texture_sets.iter().enumerate() {
        for &(material, texture) in &set.swaps {
            match all.iter_mut().find(|own| (own.material, own.texture) == (material, texture)) {
                Some(known) => known.sets |= 1 << number,
                None => all.push(Retexture { material, texture, sets: 1 << number }),
            }
        }
    }
    all
}

/// The draws of a mesh with `material`: one for each texture that the sets give it, each with its
/// material on the GPU.
pub(super) fn in_texture_sets(
    rig: &Rig,
    retextures: &[Retexture],
    material: usize,
    condition: Condition,
) -> impl Iterator<Item = (usize, Condition)> {
    let own = (rig.materials().len()..)
        .zip(retextures)
        .filter(move |(_, each)| each.material.index() == material);
    let replaced = own.clone().fold(0, |sets, (_, each)| sets | each.sets);
    let draws =
        std::iter::once((material, replaced)).chain(own.map(|(index, each)| (index, !each.sets)));
    draws.map(move |(material, absent)| {
        (material, Condition { absent_from_sets: condition.absent_from_sets | absent, ..condition })
    })
}

/// Turns a character's hidden meshes into its appearance's parts, so that both cost the same.
pub(super) struct PartLookup {
    pub default: Appearance,
    /// For each of the first 64 meshes: its part's bit, and a bit for each mesh of that part. Both are
    /// zero for a mesh whose part, if any, reaches past those.
    by_mesh: Box<[(u64, u64)]>,
}

/// What a character shows.
pub(super) struct Resolved {
    pub appearance: Appearance,
    /// Whether it hides meshes that are not whole parts, which the vertex shader must then drop.
    pub hides_meshes: bool,
}

impl PartLookup {
    pub fn of(rig: &Rig) -> Self {
        let parts = &rig.customization.mesh_parts;
        let entry = |&part: &Option<PartId>| {
            let mut siblings = (0..).zip(parts).filter(|&(_, &own)| own == part);
            let bits =
                siblings.try_fold(0, |bits, (mesh, _)| Some(bits | 1_u64.checked_shl(mesh)?));
            part.zip(bits).map_or((0, 0), |(part, bits)| (part.bit(), bits))
        };
        Self { default: rig.appearance(), by_mesh: parts.iter().take(64).map(entry).collect() }
    }

    #[inline]
    pub fn resolve(&self, frame: &Frame, index: usize) -> Resolved {
        let hidden: &[MeshId] = frame.extras(index).map_or(&[], |extras| &extras.hidden_meshes);
        let entry = |mesh: &MeshId| self.by_mesh.get(mesh.index()).copied().unwrap_or((0, 0));
        let (mut parts, mut meshes, mut their_meshes, mut hides_meshes) = (0, 0, 0, false);
        for mesh in hidden {
            let (part, siblings) = entry(mesh);
            (parts, their_meshes) = (parts | part, their_meshes | siblings);
            meshes |= siblings & 1 << (mesh.0 % 64);
            hides_meshes |= part == 0;
        }
        if meshes != their_meshes {
            let whole = hidden.iter().map(entry).filter(|(_, siblings)| siblings & !meshes == 0);
            (parts, hides_meshes) = (whole.fold(0, |parts, (part, _)| parts | part), true);
        }
        let own = frame.appearance(index).unwrap_or(self.default);
        Resolved { appearance: own.with_parts(own.parts() & !parts), hides_meshes }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::animation::CharacterState;
    use crate::cook::RigBuilder;
    use crate::rig::{Mesh, RigId};

    #[test]
    fn a_part_is_hidden_only_once_all_of_its_meshes_are() {
        let mut builder = RigBuilder::new("test");
        for name in ["body", "hat", "coat", "coat"] {
            builder.add_mesh(Mesh::new(name, Vec3::AXES.into(), vec![0, 1, 2]));
        }
        let [hat, coat] = ["hat", "coat"].map(|name| builder.add_part(name, name, [name], 1.0));
        let lookup = PartLookup::of(&builder.build().unwrap());
        for (hidden, expected) in [
            (&[][..], [true, true, false]),
            (&[1, 3, 2, 1], [false, false, false]),
            (&[1, 2, 2], [false, true, true]),
            (&[0, 2, 3], [true, false, true]),
            (&[65], [true, true, true]),
        ] {
            let mut frame = Frame::from_iter([CharacterState::new(0, RigId::NONE)]);
            frame.extras_mut(0).hidden_meshes.extend(hidden.iter().copied().map(MeshId::new));
            let Resolved { appearance, hides_meshes } = lookup.resolve(&frame, 0);
            assert_eq!([appearance.shows(hat), appearance.shows(coat), hides_meshes], expected);
        }
    }
}
