//! A TOML file that assembles a rig from a model, other files and choices.

mod appearance;
mod clips;
mod patterns;

use std::collections::BTreeMap;

use serde::Deserialize;

use self::appearance::{ChoiceEntry, ColorEntry, TextureSetEntry};
use self::clips::{ClipEntry, ReferenceEntry};
use self::patterns::{any_matches, check_patterns};
use super::files::{Files, beside};
use super::format::as_utf8;
use super::{Import, Wanted, read_model};
use crate::cook::RigBuilder;
use crate::rig::error::within;
use crate::rig::{Clip, LoadOptions, RigError, TextureId, Tinting, UnknownName};

const MAX_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    model: String,
    name: Option<String>,
    show: Option<Vec<String>>,
    #[serde(default)]
    hide: Vec<String>,
    keep_clips: Option<Vec<String>>,
    #[serde(default)]
    rename_joints: BTreeMap<String, String>,
    #[serde(default)]
    roles: BTreeMap<String, String>,
    reference_pose: Option<ReferenceEntry>,
    #[serde(default)]
    clips: Vec<ClipEntry>,
    #[serde(default)]
    masks: BTreeMap<String, BTreeMap<String, f32>>,
    #[serde(default)]
    materials: BTreeMap<String, MaterialEntry>,
    #[serde(default)]
    meshes: Vec<MeshEntry>,
    #[serde(default)]
    slots: BTreeMap<String, Vec<ChoiceEntry>>,
    #[serde(default)]
    colors: BTreeMap<String, ColorEntry>,
    #[serde(default)]
    texture_sets: Vec<TextureSetEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MeshEntry {
    file: String,
    show: Option<Vec<String>>,
    #[serde(default)]
    hide: Vec<String>,
    name: Option<String>,
    #[serde(default)]
    rename_joints: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MaterialEntry {
    tinting: Option<TintingEntry>,
    texture: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum TintingEntry {
    All,
    None,
    VertexAlpha,
    Mask(String),
}

pub(super) fn read(
    files: &Files,
    name: &str,
    bytes: &[u8],
    options: &LoadOptions,
) -> Result<RigBuilder, RigError> {
    let manifest = parse(bytes)?;
    let model = read_named(files, name, &manifest.model, options, Wanted::Everything)?;
    let mut import = Import::new(files, name, options, Wanted::Everything);
    let name = manifest.name.clone().unwrap_or(import.builder.name);
    import.builder = RigBuilder { name, ..model };

    let builder = &mut import.builder;
    rename_joints(builder, &manifest.rename_joints)?;
    clips::set_roles(builder, &manifest.roles)?;
    if let Some(entry) = &manifest.reference_pose {
        clips::set_reference_pose(files, import.name, builder, entry)?;
    }
    choose_meshes(builder, manifest.show.as_deref(), &manifest.hide)?;
    if let Some(patterns) = &manifest.keep_clips {
        check_patterns("keep_clips", "clip", patterns, builder.clips.iter().map(Clip::name))?;
        builder.retain_clips(|name| any_matches(patterns, name));
    }
    for (index, entry) in manifest.meshes.iter().enumerate() {
        let in_entry = |error: RigError| error.inside(format_args!("meshes entry {}", index + 1));
        add_meshes(&mut import, entry).map_err(in_entry)?;
    }
    for (index, entry) in manifest.clips.iter().enumerate() {
        let in_entry = |error: RigError| error.inside(format_args!("clips entry {}", index + 1));
        clips::add(&mut import, entry).map_err(in_entry)?;
    }
    for (name, branches) in &manifest.masks {
        let joint = |joint| import.builder.joint(joint).map_err(at(&format!("mask {name:?}")));
        let branches = branches.iter().map(|(name, &weight)| Ok((joint(name)?, weight)));
        let branches = branches.collect::<Result<Vec<_>, RigError>>()?;
        import.builder.add_mask(name, branches);
    }
    for (name, entry) in &manifest.materials {
        change_material(&mut import, name, entry).map_err(|error| error.inside("materials"))?;
    }
    appearance::declare(&mut import, &manifest)?;
    Ok(import.builder)
}

fn parse(bytes: &[u8]) -> Result<Manifest, RigError> {
    within("", "manifest bytes", bytes.len(), MAX_BYTES)?;
    let line_at = |text: &[u8], offset: usize| {
        format!("line {}", 1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count())
    };
    let bytes = as_utf8(bytes);
    let text = str::from_utf8(&bytes).map_err(|error| {
        RigError::invalid(line_at(&bytes, error.valid_up_to()), "save the file as UTF-8")
    })?;
    toml::from_str(text).map_err(|error| {
        let place = error.span().map(|span| line_at(&bytes, span.start)).unwrap_or_default();
        RigError::invalid(place, error.message().replace(char::is_control, " "))
    })
}

/// Reads a model that the manifest refers to. A fault inside it is reported against that file.
fn read_named(
    files: &Files,
    manifest: &str,
    reference: &str,
    options: &LoadOptions,
    wanted: Wanted,
) -> Result<RigBuilder, RigError> {
    let in_reference = |error: RigError| error.inside(format_args!("file {reference:?}"));
    let name = beside(manifest, reference).map_err(in_reference)?;
    let bytes = files.read(&name).map_err(in_reference)?;
    read_model(files, &name, &bytes, options, wanted)
        .map_err(|error| error.in_file(Some(&files.path_of(&name))))
}

fn at(place: &str) -> impl Fn(UnknownName) -> RigError {
    move |unknown| RigError::invalid(place, unknown)
}

fn rename_joints(
    builder: &mut RigBuilder,
    names: &BTreeMap<String, String>,
) -> Result<(), RigError> {
    // All are found before any changes, so that two names can swap.
    let joints: Result<Vec<_>, _> = names.keys().map(|old| builder.joint(old)).collect();
    for (joint, new) in joints.map_err(at("rename_joints"))?.into_iter().zip(names.values()) {
        builder.rename_joint(joint, new);
    }
    Ok(())
}

fn choose_meshes(
    builder: &mut RigBuilder,
    show: Option<&[String]>,
    hide: &[String],
) -> Result<(), RigError> {
    let mut names: Vec<&str> = builder.meshes.iter().map(|pending| &*pending.mesh.name).collect();
    names.dedup();
    check_patterns("show", "mesh", show.unwrap_or_default(), names.iter().copied())?;
    check_patterns("hide", "mesh", hide, names.iter().copied())?;
    builder.retain_meshes(|name| {
        show.is_none_or(|show| any_matches(show, name)) && !any_matches(hide, name)
    });
    Ok(())
}

fn add_meshes(import: &mut Import, entry: &MeshEntry) -> Result<(), RigError> {
    let options = &import.builder.options;
    let mut source =
        read_named(import.files, import.name, &entry.file, options, Wanted::Everything)?;
    rename_joints(&mut source, &entry.rename_joints)?;
    choose_meshes(&mut source, entry.show.as_deref(), &entry.hide)?;
    let textures = import.builder.textures.len();
    let rename = |name: &str| Some(entry.name.as_deref().unwrap_or(name).to_owned());
    import.builder.add_meshes_from(&source, rename)?;

    let budget = &mut import.budget;
    for mesh in source.meshes.iter().map(|pending| &pending.mesh) {
        budget.vertices.spend(mesh.positions.len())?;
        budget.triangles.spend(mesh.triangle_count())?;
        budget.morph_deltas.spend(mesh.morphs.iter().map(|target| target.deltas.len()).sum())?;
    }
    let added = &import.builder.textures[textures..];
    budget.texture_bytes.spend(added.iter().map(|texture| texture.pixels.len()).sum())
}

fn change_material(import: &mut Import, name: &str, entry: &MaterialEntry) -> Result<(), RigError> {
    let mut load = |file: &String| load_texture(import, file);
    let texture = entry.texture.as_ref().map(&mut load).transpose()?;
    let tinting = match &entry.tinting {
        None => None,
        Some(TintingEntry::All) => Some(Tinting::All),
        Some(TintingEntry::None) => Some(Tinting::None),
        Some(TintingEntry::VertexAlpha) => Some(Tinting::VertexAlpha),
        Some(TintingEntry::Mask(file)) => Some(Tinting::Mask(load(file)?)),
    };
    import.builder.material_mut(name).map_err(at(""))?;
    for material in import.builder.materials.iter_mut().filter(|material| material.name == name) {
        material.tinting = tinting.unwrap_or(material.tinting);
        if texture.is_some() {
            material.base_color_texture = texture;
            material.base_color = glam::Vec4::ONE.with_w(material.base_color.w);
        }
    }
    Ok(())
}

fn load_texture(import: &mut Import, file: &str) -> Result<TextureId, RigError> {
    let bytes = import.read_beside(file)?;
    let in_file = |error: RigError| error.inside(format_args!("file {file:?}"));
    let texture = import.decode_texture(&bytes).map_err(in_file)?;
    Ok(import.builder.add_texture(texture))
}
