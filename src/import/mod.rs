//! Loading: what every importer shares, and the choice among them.

mod budget;
#[cfg(feature = "fbx")]
mod fbx;
mod files;
mod format;
mod gltf;
mod manifest;
mod morphs;
mod opacity;
mod picture;
mod skin;

use std::collections::HashMap;
use std::fmt::Display;
use std::path::Path;

use self::budget::Budget;
use self::files::Files;
use self::format::Format;
use self::skin::Bone;
use crate::cook::RigBuilder;
use crate::cook::builder::PendingMesh;
use crate::cook::hash::Origin;
use crate::rig::error::within;
use crate::rig::ids::MAX_IDS;
use crate::rig::{JointId, LoadOptions, Mesh, Rig, RigError, RigFault, Warning};

const MAX_NAME_BYTES: usize = 512;

/// The built-in rig's files. With a manifest, it can be embedded in a recording like any other.
const MANNEQUIN: [(&str, &[u8]); 2] = [
    ("mannequin.toml", b"model = 'mannequin.glb'\nmaterials.skin.tinting = 'none'\n"),
    ("mannequin.glb", include_bytes!("../../assets/rigs/mannequin.glb")),
];

impl Rig {
    /// Loads a glTF file, an FBX file or a rig manifest; the content says which. For other options,
    /// or to change the rig first, use [`RigBuilder::load`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, RigError> {
        RigBuilder::load(path, &LoadOptions::default())?.build()
    }

    /// Loads a file that is in memory. It cannot refer to others.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, RigError> {
        RigBuilder::from_bytes(name, bytes, &LoadOptions::default())?.build()
    }

    /// The built-in humanoid, with the clips `idle`, `walk`, `run` and `wave`.
    pub fn mannequin() -> Self {
        RigBuilder::mannequin().build().expect("the built-in rig is sound")
    }

    /// Every file that it was loaded from, by relative name, the first one first. Fails if it was
    /// made or changed in code, or if a file has changed since.
    #[cfg_attr(not(feature = "replay"), allow(dead_code))]
    pub(crate) fn source_files(&self) -> Result<Vec<(String, Vec<u8>)>, RigError> {
        if self.sources.is_empty() {
            let why =
                format!("rig {:?} was made or changed in code, so no files hold it", self.name);
            return Err(RigError::new("", RigFault::Unsupported(why)));
        }
        self.sources.iter().map(|source| Ok((source.name.clone(), source.read_again()?))).collect()
    }

    /// Loads what [`source_files`](Self::source_files) gave, without touching the disk.
    #[cfg_attr(not(feature = "replay"), allow(dead_code))]
    pub(crate) fn from_files(
        files: Vec<(String, Vec<u8>)>,
        options: &LoadOptions,
    ) -> Result<Self, RigError> {
        RigBuilder::from_files(files, options)?.build()
    }
}

impl RigBuilder {
    /// Reads a glTF file, an FBX file or a rig manifest; the content says which.
    pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, RigError> {
        let path = path.as_ref();
        let mut builder = Files::on_disk(path, options)
            .and_then(|(files, name)| Self::import(files, &name, options))
            .map_err(|error| error.in_file(Some(path)))?;
        builder.path = Some(path.to_owned());
        Ok(builder)
    }

    /// Reads a file that is in memory. It cannot refer to others.
    pub fn from_bytes(name: &str, bytes: &[u8], options: &LoadOptions) -> Result<Self, RigError> {
        within("", "file_bytes", bytes.len(), options.limits.file_bytes)
            .map_err(|error| error.in_file(Some(name.as_ref())))?;
        Self::from_files(vec![(name.to_owned(), bytes.to_vec())], options)
    }

    /// The parts of [`Rig::mannequin`].
    pub fn mannequin() -> Self {
        let files = MANNEQUIN.map(|(name, bytes)| (name.to_owned(), bytes.to_vec()));
        Self::from_files(files.into(), &LoadOptions::default()).expect("the built-in rig is sound")
    }

    /// The hash of [`Rig::mannequin`], without cooking it.
    pub(crate) fn mannequin_hash() -> crate::RigHash {
        static HASH: std::sync::OnceLock<crate::RigHash> = std::sync::OnceLock::new();
        *HASH.get_or_init(|| crate::cook::hash::of(&Self::mannequin()))
    }

    fn from_files(files: Vec<(String, Vec<u8>)>, options: &LoadOptions) -> Result<Self, RigError> {
        let name = files.first().map(|(name, _)| name.clone()).unwrap_or_default();
        Self::import(Files::in_memory(files, options), &name, options)
            .map_err(|error| error.in_file(Some(name.as_ref())))
    }

    fn import(mut files: Files, name: &str, options: &LoadOptions) -> Result<Self, RigError> {
        let bytes = files.read(name)?;
        let mut builder = match Format::of(name, &bytes)? {
            Format::Manifest => manifest::read(&mut files, name, &bytes, options)?,
            _ => read_model(&mut files, name, &bytes, options, Wanted::Everything)?,
        };
        Origin::seal(&mut builder, files.sources);
        Ok(builder)
    }
}

fn read_model(
    files: &mut Files,
    name: &str,
    bytes: &[u8],
    options: &LoadOptions,
    wanted: Wanted,
) -> Result<RigBuilder, RigError> {
    let unsupported = |what: &str| Err(RigError::new("", RigFault::Unsupported(what.into())));
    let mut import = Import::new(files, name, options, wanted);
    match Format::of(name, bytes)? {
        Format::Gltf => gltf::read(&mut import, bytes)?,
        #[cfg(feature = "fbx")]
        Format::Fbx => fbx::read(&mut import, bytes)?,
        #[cfg(not(feature = "fbx"))]
        Format::Fbx => return unsupported("FBX, since throng was built without its `fbx` feature"),
        Format::Manifest => return unsupported("a manifest inside a manifest"),
    }
    Ok(import.finish())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Everything,
    Clips,
}

/// One file on its way into a builder.
struct Import<'a> {
    pub builder: RigBuilder,
    pub budget: Budget,
    /// False for a file that only gives clips, whose textures would be decoded for nothing.
    pub wants_materials: bool,
    files: &'a mut Files,
    name: &'a str,
    /// For each node, the joints that skins have made of it.
    bindings: HashMap<JointId, Vec<Bone>>,
    bound_joints: usize,
}

impl<'a> Import<'a> {
    fn new(files: &'a mut Files, name: &'a str, options: &LoadOptions, wanted: Wanted) -> Self {
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        Self {
            builder: RigBuilder { options: options.clone(), ..RigBuilder::new(stem) },
            budget: Budget::new(&options.limits),
            wants_materials: wanted == Wanted::Everything,
            files,
            name,
            bindings: HashMap::new(),
            bound_joints: 0,
        }
    }

    /// Reads a file that this one refers to.
    pub fn read_beside(&mut self, reference: &str) -> Result<files::Bytes, RigError> {
        files::beside(self.name, reference)
            .and_then(|name| self.files.read(&name))
            .map_err(|error| error.inside(format_args!("file {reference:?}")))
    }

    pub fn warn(&mut self, code: &'static str, place: impl Display, message: impl Display) {
        let warning = Warning::new(code, place, message);
        if self.builder.warnings.last() != Some(&warning) {
            self.builder.warnings.push(warning);
        }
    }

    /// Adds a mesh, which hangs on `node` unless it has influences. A name such as `Body_LOD1` gives
    /// its level of detail, where the file does not.
    pub fn add_mesh(
        &mut self,
        mut mesh: Mesh,
        node: JointId,
        level: Option<u8>,
    ) -> Result<(), RigError> {
        let named_level = take_level_suffix(&mut mesh.name);
        let attached_to = mesh.influences.is_empty().then_some(node);
        let level = level.or(named_level).unwrap_or(0);
        self.builder.meshes.push(PendingMesh { mesh, attached_to, level });
        within("", "meshes", self.builder.meshes.len(), MAX_IDS)
    }

    fn finish(mut self) -> RigBuilder {
        // A file may hold nothing but a coarse level.
        let finest = self.builder.meshes.iter().map(|pending| pending.level).min().unwrap_or(0);
        self.builder.meshes.iter_mut().for_each(|pending| pending.level -= finest);
        morphs::merge_namesakes(&mut self.builder);
        opacity::reveal_if_invisible(&mut self.builder);
        self.builder
    }
}

/// A name from a file, cut to a length that can be copied for every mesh that shares it.
fn shortened(name: &str) -> &str {
    &name[..name.floor_char_boundary(MAX_NAME_BYTES)]
}

fn take_level_suffix(name: &mut String) -> Option<u8> {
    let (stem, suffix) = name.rsplit_once('_')?;
    let level = suffix.to_ascii_uppercase().strip_prefix("LOD")?.parse().ok()?;
    name.truncate(stem.len());
    Some(level)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rig_loads_again_from_its_source_files() {
        let folder = tempfile::tempdir().unwrap();
        let (manifest, model) = (folder.path().join("a.toml"), folder.path().join("art/b.glb"));
        std::fs::create_dir(folder.path().join("art")).unwrap();
        std::fs::write(&manifest, "model = 'art/b.glb'\nkeep_clips = ['walk']").unwrap();
        std::fs::write(&model, MANNEQUIN[1].1).unwrap();
        let rig = Rig::load(&manifest).unwrap();

        let files = rig.source_files().unwrap();
        assert_eq!(Vec::from_iter(files.iter().map(|(name, _)| &**name)), ["a.toml", "art/b.glb"]);
        let again = Rig::from_files(files, &LoadOptions::default()).unwrap();
        assert_eq!((again.hash(), again.clips()), (rig.hash(), rig.clips()));
        assert_eq!(again.source_files().unwrap().len(), 2);

        std::fs::write(&model, "something else").unwrap();
        assert!(rig.source_files().unwrap_err().to_string().contains("has changed"));
    }

    #[test]
    fn files_do_not_stand_for_a_rig_changed_in_code() {
        assert!(Rig::mannequin().source_files().is_ok());
        let mut builder = RigBuilder::mannequin();
        builder.clip_mut("walk").unwrap().add_event("step", 0.1);
        assert!(builder.build().unwrap().source_files().is_err());
    }
}
