//! Which parts of its rig a character shows.

use super::Frame;
use crate::rig::{Appearance, MeshId, PartId, Rig};

/// Turns a character's hidden meshes into its appearance's parts, so that both cost the same.
pub(crate) struct PartLookup {
    pub default: Appearance,
    /// For each of the first 64 meshes: its part's bit, and a bit for each mesh of that part. Both are
    /// zero for a mesh whose part, if any, reaches past those.
    by_mesh: Box<[(u64, u64)]>,
}

/// What a character shows.
pub(crate) struct Resolved {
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
