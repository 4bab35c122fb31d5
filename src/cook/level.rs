//! Levels of detail, on their way from `lod` to `pack`.

use glam::Vec4;

use crate::rig::regions::Region;
use crate::rig::{Appearance, ColorId, Mesh, MeshId, PartId, Rig};

#[derive(Debug)]
pub(super) struct Lods {
    /// One or two, as [`Packed::levels`](crate::rig::packed::Packed::levels) says.
    pub chains: Vec<Chain>,
    pub regions: Vec<Region>,
}

#[derive(Debug)]
pub(super) struct Chain {
    /// Whether it keeps parts apart, for characters that differ.
    pub is_modular: bool,
    /// Those after the full one, finest first.
    pub levels: Vec<Level>,
}

/// A cheaper stand-in for all of a rig's meshes.
#[derive(Debug)]
pub(super) struct Level {
    /// How far it strays from the full rig, in model space. Grows from level to level.
    pub error: f32,
    pub meshes: Vec<LevelMesh>,
}

#[derive(Debug)]
pub(super) struct LevelMesh {
    /// The one mesh that it stands for, and is hidden along with.
    pub source: Option<MeshId>,
    pub mesh: Mesh,
    pub variation: Variation,
}

/// How a mesh depends on a character's appearance.
#[derive(Debug, Clone, Default)]
pub(super) struct Variation {
    /// It is drawn only with this part.
    pub part: Option<PartId>,
    /// A bit for each texture set in which another mesh takes its place.
    pub absent_from_sets: u32,
    /// Whether some texture set changes what it stands for.
    pub is_retextured: bool,
    /// Whether it stands for every choice of parts, and takes a
    /// [`Correction`](crate::rig::regions::Correction).
    pub is_aggregate: bool,
    pub coloring: Coloring,
}

/// Where named colours apply to a mesh.
#[derive(Debug, Clone, Default)]
pub(super) enum Coloring {
    #[default]
    None,
    Whole(ColorId),
    /// For each vertex, as [`apply_colors`](crate::rig::regions::apply_colors) takes them.
    Weights(Vec<Vec4>),
}

impl Lods {
    pub fn meshes(&self) -> impl Iterator<Item = &Mesh> {
        let levels = self.chains.iter().flat_map(|chain| &chain.levels);
        levels.flat_map(|level| &level.meshes).map(|each| &each.mesh)
    }
}

impl Variation {
    /// For `mesh`, which is `source` or stands for it.
    pub fn of(rig: &Rig, source: Option<MeshId>, mesh: &Mesh) -> Self {
        let customization = &rig.customization;
        let mut swaps = customization.swaps();
        let color = source.and_then(|id| customization.mesh_colors[id.index()]);
        Self {
            part: source.and_then(|id| customization.mesh_parts[id.index()]),
            is_retextured: swaps.any(|(material, _)| mesh.material == Some(material)),
            coloring: color.map_or(Coloring::None, Coloring::Whole),
            ..Self::default()
        }
    }

    pub fn is_shown(&self, appearance: &Appearance) -> bool {
        self.part.is_none_or(|part| appearance.shows(part))
            && self.absent_from_sets >> appearance.texture_set().index() & 1 == 0
    }
}
