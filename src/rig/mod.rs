//! Rigs: skeleton, meshes, materials and clips, as the runtime reads them. `cook` makes them.

mod appearance;
pub(crate) mod bounds;
mod clip;
pub(crate) mod customization;
pub(crate) mod draws;
pub(crate) mod error;
pub(crate) mod file;
pub(crate) mod geometry;
mod hash;
pub(crate) mod history;
pub(crate) mod ids;
pub(crate) mod keys;
pub(crate) mod layering;
mod material;
pub(crate) mod mesh;
pub(crate) mod mipmaps;
mod options;
pub(crate) mod packed;
pub(crate) mod regions;
mod registry;
pub(crate) mod remap;
pub(crate) mod shading;
pub(crate) mod skeleton;
pub(crate) mod source;
pub(crate) mod table;
pub(crate) mod texture;
pub(crate) mod validate;
mod warning;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use appearance::Appearance;
pub use clip::{Clip, ClipEvent};
pub use customization::{NamedColor, Part, PartSlot, TextureSet};
pub use error::{RigError, RigFault, UnknownName};
pub use geometry::{Aabb, Transform};
pub use hash::RigHash;
pub use ids::{
    ClipId, ColorId, JointId, MaskId, MaterialId, MeshId, MorphId, PartId, TextureId, TextureSetId,
};
pub use keys::{Interpolation, Keys, Track};
pub use material::{AlphaMode, Material, TextureMapping, Tinting};
pub use mesh::{Influences, Mesh, MorphDelta, MorphTarget};
pub use options::{Limits, LoadOptions};
pub use registry::{RigId, Rigs};
pub use skeleton::{Joint, Mask, Morph};
pub use source::FileSource;
pub use texture::{Texture, Wrap};
pub use warning::Warning;

use error::find;

/// A character's skeleton, meshes, materials and clips: immutable, checked and baked. Model space is
/// right-handed, Y up, in metres.
#[derive(Clone)]
pub struct Rig {
    pub(crate) name: String,
    pub(crate) path: Option<PathBuf>,
    pub(crate) hash: RigHash,
    pub(crate) files: Vec<source::SourceFile>,
    /// Whether loading `files` gives this very rig, which code has not changed.
    pub(crate) is_as_loaded: bool,
    pub(crate) joints: Vec<Joint>,
    pub(crate) meshes: Vec<Mesh>,
    /// The artist's levels of detail, each mesh with its level's number.
    pub(crate) supplied_levels: Vec<(u8, Mesh)>,
    pub(crate) materials: Vec<Material>,
    /// How many of `materials` come before those made for levels of detail.
    pub(crate) source_materials: usize,
    pub(crate) textures: Vec<Texture>,
    pub(crate) morphs: Vec<Morph>,
    pub(crate) clips: Vec<Clip>,
    pub(crate) masks: Vec<Mask>,
    pub(crate) customization: customization::Customization,
    pub(crate) warnings: Vec<Warning>,

    // Derived from all of the above.
    pub(crate) table: table::Table,
    pub(crate) walk: Vec<skeleton::Step>,
    pub(crate) bounds: bounds::Bounds,
    pub(crate) packed: packed::Packed,
    pub(crate) mipmaps: BTreeMap<mipmaps::ImageKey, mipmaps::Mipmaps>,
    /// `textures`, if any is compressed and someone has asked for its pixels.
    pub(crate) decoded_textures: OnceLock<Vec<Texture>>,
    /// Set by [`Rigs::replace`] alone.
    pub(crate) history: history::History,
}

impl Rig {
    /// No parts yet, for cooking or a file to fill.
    pub(crate) fn empty(name: String, hash: RigHash) -> Self {
        Self {
            name,
            path: None,
            hash,
            files: Vec::new(),
            is_as_loaded: false,
            joints: Vec::new(),
            meshes: Vec::new(),
            supplied_levels: Vec::new(),
            materials: Vec::new(),
            source_materials: 0,
            textures: Vec::new(),
            morphs: Vec::new(),
            clips: Vec::new(),
            masks: Vec::new(),
            customization: Default::default(),
            warnings: Vec::new(),
            table: Default::default(),
            walk: Vec::new(),
            bounds: Default::default(),
            packed: Default::default(),
            mipmaps: BTreeMap::new(),
            decoded_textures: OnceLock::new(),
            history: Default::default(),
        }
    }

    /// Its file's name without the extension, or the name given to its builder. A cooked rig keeps
    /// the name that it had.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file it was loaded from.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Every file on disk that it was read from, such as a manifest's parts: what to watch, to
    /// reload it when it changes.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter_map(source::SourceFile::path)
    }

    /// What tells it from other rigs, on any machine.
    pub fn hash(&self) -> RigHash {
        self.hash
    }

    /// Its joints, parents first. A palette has one matrix for each.
    #[inline]
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// Its meshes, at full detail.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// Its materials, then those made for its levels of detail.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// Its textures. Drawing does not need the pixels of compressed ones, so the first call decodes
    /// those, and the rig then holds them too.
    pub fn textures(&self) -> &[Texture] {
        if !self.textures.iter().any(Texture::is_compressed) {
            return &self.textures;
        }
        let decode = || self.textures.iter().map(|own| own.decoded().into_owned()).collect();
        self.decoded_textures.get_or_init(decode)
    }

    /// Its morph weights.
    #[inline]
    pub fn morphs(&self) -> &[Morph] {
        &self.morphs
    }

    /// Its clips, in file order.
    #[inline]
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// Its joint masks.
    #[inline]
    pub fn masks(&self) -> &[Mask] {
        &self.masks
    }

    /// What was repaired while loading it.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Triangles at full detail.
    pub fn triangle_count(&self) -> usize {
        self.meshes.iter().map(Mesh::triangle_count).sum()
    }

    /// Triangles at each level of detail, starting with the full rig, with every part shown.
    pub fn level_triangle_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.packed.chains()[0].len()];
        for batch in self.packed.batches().filter(|batch| batch.absent_from_sets & 1 == 0) {
            if let Some(count) = counts.get_mut(batch.level) {
                *count += batch.index_count() / 3;
            }
        }
        counts
    }

    /// Finds a clip by name.
    pub fn clip(&self, name: &str) -> Result<ClipId, UnknownName> {
        find("clip", name, self.clips.iter().map(Clip::name)).map(ClipId::new)
    }

    /// Finds a joint by name.
    pub fn joint(&self, name: &str) -> Result<JointId, UnknownName> {
        find("joint", name, self.joints.iter().map(|joint| &*joint.name)).map(JointId::new)
    }

    /// Finds a morph weight by name.
    pub fn morph(&self, name: &str) -> Result<MorphId, UnknownName> {
        find("morph", name, self.morphs.iter().map(|morph| &*morph.name)).map(MorphId::new)
    }

    /// Finds a joint mask by name.
    pub fn mask(&self, name: &str) -> Result<MaskId, UnknownName> {
        find("mask", name, self.masks.iter().map(|mask| &*mask.name)).map(MaskId::new)
    }

    /// Finds the meshes with a name: one for each material that the artist's mesh has.
    pub fn meshes_named(&self, name: &str) -> Result<Vec<MeshId>, UnknownName> {
        let names = self.meshes.iter().map(|mesh| &*mesh.name);
        find("mesh", name, names.clone())?;
        Ok(names.enumerate().filter(|&(_, own)| own == name).map(|(i, _)| MeshId::new(i)).collect())
    }

    /// Its meshes, then those of the artist's levels.
    pub(crate) fn source_meshes(&self) -> impl Iterator<Item = &Mesh> + Clone {
        self.meshes.iter().chain(self.supplied_levels.iter().map(|(_, mesh)| mesh))
    }

    /// The material of one of its own meshes.
    pub(crate) fn material_of(&self, mesh: &Mesh) -> &Material {
        &self.materials[mesh.material_index()]
    }

    /// Whether some pose may have a joint that mirrors its vertices.
    pub(crate) fn mirrors_joints(&self) -> bool {
        let scales = self.clips.iter().flat_map(|clip| &clip.tracks);
        let mut scales = scales.filter(|track| matches!(track.target, keys::Target::Scale(_)));
        let is_mirror = |joint: &Joint| {
            joint.rest.scale.min_element() < 0.0 || joint.inverse_bind.matrix3.determinant() < 0.0
        };
        self.joints.iter().any(is_mirror)
            || scales.any(|track| track.keys.values.iter().any(|scale| scale.min_element() < 0.0))
    }
}

impl std::fmt::Debug for Rig {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Rig")
            .field("name", &self.name)
            .field("joints", &self.joints.len())
            .field("triangles", &self.triangle_count())
            .field("clips", &self.clips.len())
            .finish_non_exhaustive()
    }
}
