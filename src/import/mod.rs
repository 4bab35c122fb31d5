//! Files into a [`RigBuilder`]: what every importer shares, and the choice among them.

mod budget;
pub(crate) mod built_in;
mod bvh;
mod coordinates;
#[cfg(feature = "fbx")]
mod fbx;
mod files;
mod format;
mod gltf;
mod load;
mod manifest;
mod morph_normals;
mod morphs;
mod opacity;
mod picture;
mod skin;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use self::budget::Budget;
use self::files::Files;
use self::format::Format;
use crate::cook::RigBuilder;
use crate::cook::builder::PendingMesh;
use crate::cook::skin::{Bindings, Bone};
use crate::rig::error::within;
use crate::rig::ids::MAX_IDS;
use crate::rig::{JointId, LoadOptions, Mesh, RigError, RigFault, Warning};

const MAX_NAME_BYTES: usize = 512;

fn read_model(
    files: &Files,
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
        Format::Bvh => bvh::read(&mut import, bytes)?,
        Format::Cooked => {
            let rig = load::read_cooked(bytes, options)?;
            return Ok(RigBuilder::from_cooked(&rig, options));
        }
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
    files: &'a Files<'a>,
    name: &'a str,
    bindings: Bindings,
    /// What is not drawn: the first place that asks for it, and how many do.
    ignored: BTreeMap<String, (String, usize)>,
}

impl<'a> Import<'a> {
    fn new(files: &'a Files<'a>, name: &'a str, options: &LoadOptions, wanted: Wanted) -> Self {
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        let builder = RigBuilder { options: options.clone(), ..RigBuilder::new(stem) };
        Self {
            bindings: Bindings::new(&builder, skin::TOLERANCE),
            builder,
            budget: Budget::new(&options.limits),
            wants_materials: wanted == Wanted::Everything,
            files,
            name,
            ignored: BTreeMap::new(),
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

    /// Says that the file asks for `what`, and throng does not draw it.
    pub fn ignore(&mut self, place: impl Display, what: impl Display) {
        self.ignored.entry(what.to_string()).or_insert_with(|| (place.to_string(), 0)).1 += 1;
    }

    /// Adds a mesh, which hangs on `node` unless it has influences. A name such as `Body_LOD1` gives
    /// its level of detail, where the file does not.
    pub fn add_mesh(
        &mut self,
        mut mesh: Mesh,
        node: JointId,
        level: Option<u8>,
    ) -> Result<(), RigError> {
        if self.wants_materials {
            morph_normals::add_missing(&mut mesh, &mut self.budget.morph_deltas)?;
        }
        let named_level = take_level_suffix(&mut mesh.name);
        let attached_to = mesh.influences.is_empty().then_some(node);
        let level = level.or(named_level).unwrap_or(0);
        self.builder.meshes.push(PendingMesh { mesh, attached_to, level });
        within("", "meshes", self.builder.meshes.len(), MAX_IDS)
    }

    fn finish(mut self) -> RigBuilder {
        for (what, (first, count)) in std::mem::take(&mut self.ignored) {
            let place = if count > 1 { format!("{first} and {} more", count - 1) } else { first };
            self.warn("feature-ignored", place, format_args!("not drawn: {what}"));
        }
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
