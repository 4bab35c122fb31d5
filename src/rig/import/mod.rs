//! Loading: what every importer shares, and the choice among them.

mod budget;
pub(super) mod files;
pub(super) mod format;
mod picture;

use std::fmt::Display;
use std::path::Path;

use self::budget::Budget;
use self::files::Files;
use self::format::Format;
use super::builder::PendingMesh;
use super::error::within;
use super::ids::MAX_IDS;
use super::{
    JointId, LoadOptions, Mesh, Rig, RigBuilder, RigError, RigFault, Tinting, Warning, gltf,
};

const MANNEQUIN: &[u8] = include_bytes!("../../../assets/rigs/mannequin.glb");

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
            .and_then(|()| {
                let files = Files::in_memory([(name.to_owned(), bytes.to_vec())], options);
                Self::import(files, name, options)
            })
            .map_err(|error| error.in_file(Some(name.as_ref())))
    }

    /// The parts of [`Rig::mannequin`].
    pub fn mannequin() -> Self {
        let mut builder = Self::from_bytes("mannequin.glb", MANNEQUIN, &LoadOptions::default())
            .expect("the built-in rig is sound");
        builder.material_mut("skin").expect("the built-in rig has skin").tinting = Tinting::None;
        builder
    }

    fn import(mut files: Files, name: &str, options: &LoadOptions) -> Result<Self, RigError> {
        let bytes = files.read(name)?;
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        let mut import = Import {
            builder: Self { options: options.clone(), ..Self::new(stem) },
            budget: Budget::new(&options.limits),
            files: &mut files,
            name,
        };
        match Format::of(name, &bytes)? {
            Format::Gltf => gltf::read(&mut import, &bytes)?,
            Format::Fbx | Format::Manifest => {
                return Err(RigError::new("", RigFault::Unsupported("this format".into())));
            }
        }
        let mut builder = import.finish();
        builder.sources = files.sources;
        Ok(builder)
    }
}

/// One file on its way into a builder.
pub(super) struct Import<'a> {
    pub builder: RigBuilder,
    pub budget: Budget,
    files: &'a mut Files,
    name: &'a str,
}

impl Import<'_> {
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

    pub fn warn_of_crowded_vertices(&mut self, mesh: &str, count: usize) {
        if count > 0 {
            let message = format_args!("{count} vertices keep only their eight largest weights");
            self.warn("too-many-influences", format_args!("mesh {mesh:?}"), message);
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
        self.builder
    }
}

fn take_level_suffix(name: &mut String) -> Option<u8> {
    let (stem, suffix) = name.rsplit_once('_')?;
    let level = suffix.to_ascii_uppercase().strip_prefix("LOD")?.parse().ok()?;
    name.truncate(stem.len());
    Some(level)
}
