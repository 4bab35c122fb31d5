//! `throng inspect`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use throng::{Clip, MeshId, PartId, Rig, RigBuilder};

use crate::args::Global;
use crate::output::{json_text, print, print_json, short};
use crate::recordings;

/// Describes a rig, a file of clips or a recording.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng inspect knight.glb --json")]
pub struct Args {
    /// A .glb, .gltf, .fbx, .bvh or .rig file, a rig manifest, or a .throng or .jsonl recording.
    file: PathBuf,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, global: Global) -> Result<()> {
    let options = global.load_options(true);
    if recordings::is_recording(&args.file) {
        return super::inspect_recording::run(&args.file, options, args.json);
    }
    let builder = RigBuilder::load(&args.file, &options)?;
    let roles = builder.roles().unwrap_or_default();
    let roles = Vec::from_iter(roles.into_iter().map(|(role, joint)| (role, joint.to_owned())));
    if !builder.has_meshes() && (builder.joint_names().len() > 1 || !builder.clips().is_empty()) {
        let name = args.file.file_stem().unwrap_or_default().to_string_lossy();
        return match args.json {
            true => print_json(&describe_skeleton(&name, &builder, &roles)),
            false => print_skeleton(&name, &builder, &roles),
        };
    }
    let rig = builder.build()?;
    if args.json { print_json(&describe(&rig, &roles)) } else { print_rig(&rig, &roles) }
}

/// Each role of a humanoid, and its joint.
type Roles = [(&'static str, String)];

/// A file of clips has the fields of a rig, empty.
fn describe_skeleton(name: &str, builder: &RigBuilder, roles: &Roles) -> Value {
    json!({
        "name": name,
        "hash": null,
        "joints": builder.joint_names().len(),
        "triangles": 0,
        "joint_names": Vec::from_iter(builder.joint_names()),
        "roles": describe_roles(roles),
        "clips": describe_clips(builder.clips()),
        "level_triangles": [], "meshes": [], "parts": [], "slots": [], "colors": [],
        "texture_sets": [], "morphs": [], "warnings": [],
    })
}

fn describe_roles(roles: &Roles) -> Value {
    roles.iter().cloned().collect()
}

fn describe_clips(clips: &[Clip]) -> Value {
    clips
        .iter()
        .map(|clip| json!({"name": clip.name(), "duration": short(clip.duration())}))
        .collect()
}

fn describe(rig: &Rig, roles: &Roles) -> Value {
    let choice = |&(part, weight): &(Option<PartId>, f32)| json!({"part": part.map(|part| &rig.parts()[part.index()].name), "weight": short(weight)});
    json!({
        "name": rig.name(),
        "hash": rig.hash().to_string(),
        "joints": rig.joints().len(),
        "triangles": rig.triangle_count(),
        "level_triangles": rig.level_triangle_counts(),
        "joint_names": Vec::from_iter(rig.joints().iter().map(|joint| &joint.name)),
        "meshes": Vec::from_iter(rig.meshes().iter().map(|mesh| json!({"name": mesh.name, "triangles": mesh.triangle_count()}))),
        "parts": Vec::from_iter(rig.parts().iter().enumerate().map(|(index, part)| json!({"name": part.name, "meshes": part_meshes(rig, PartId::new(index))}))),
        "slots": Vec::from_iter(rig.slots().iter().map(|slot| json!({"name": slot.name, "choices": Vec::from_iter(slot.choices.iter().map(choice))}))),
        "colors": Vec::from_iter(rig.colors().iter().map(|color| &color.name)),
        "texture_sets": Vec::from_iter(rig.texture_sets().iter().map(|set| json!({"name": set.name, "weight": short(set.weight)}))),
        "morphs": Vec::from_iter(rig.morphs().iter().map(|morph| &morph.name)),
        "clips": describe_clips(rig.clips()),
        "roles": describe_roles(roles),
        "warnings": Vec::from_iter(rig.warnings().iter().map(|w| json!({"code": w.code, "place": w.place, "message": w.message}))),
    })
}

fn print_skeleton(name: &str, builder: &RigBuilder, roles: &Roles) -> Result<()> {
    let joints = builder.joint_names().len();
    print(format_args!(
        "{name}: {joints} joints and no mesh; a manifest can add its clips to a model"
    ))?;
    print_motion(builder.clips(), roles)
}

fn print_motion(clips: &[Clip], roles: &Roles) -> Result<()> {
    if !roles.is_empty() {
        print("roles:")?;
    }
    for (role, joint) in roles {
        // As a line of a manifest: TOML reads a JSON string.
        print(format_args!("  {role} = {}", json_text(joint)?))?;
    }
    print(format_args!("clips:{}", if clips.is_empty() { " none" } else { "" }))?;
    for (index, clip) in clips.iter().enumerate() {
        print(format_args!("  {index:>3} {:>8.3} s  {}", clip.duration(), clip.name()))?;
    }
    Ok(())
}

fn print_rig(rig: &Rig, roles: &Roles) -> Result<()> {
    print(format_args!(
        "{}: {} joints, {} triangles",
        rig.name(),
        rig.joints().len(),
        rig.triangle_count()
    ))?;
    print(format_args!("levels of detail: {:?} triangles", rig.level_triangle_counts()))?;
    print("meshes:")?;
    for mesh in rig.meshes() {
        print(format_args!("  {:>7} triangles  {}", mesh.triangle_count(), mesh.name))?;
    }
    print_appearances(rig)?;
    if !rig.morphs().is_empty() {
        print(format_args!(
            "morphs: {:?}",
            Vec::from_iter(rig.morphs().iter().map(|morph| &morph.name))
        ))?;
    }
    print_motion(rig.clips(), roles)?;
    for warning in rig.warnings() {
        print(format_args!("warning: {warning}"))?;
    }
    Ok(())
}

fn print_appearances(rig: &Rig) -> Result<()> {
    if !rig.parts().is_empty() {
        print("parts:")?;
    }
    for (index, part) in rig.parts().iter().enumerate() {
        print(format_args!("  {}: {:?}", part.name, part_meshes(rig, PartId::new(index))))?;
    }
    if !rig.slots().is_empty() {
        print("slots:")?;
    }
    for slot in rig.slots() {
        let name =
            |part: Option<PartId>| part.map_or("nothing", |id| &rig.parts()[id.index()].name);
        let choices = slot.choices.iter().map(|&(part, weight)| (name(part), weight));
        print(format_args!("  {}: {}", slot.name, weighted(choices)))?;
    }
    if !rig.colors().is_empty() {
        print(format_args!("colours: {:?}", Vec::from_iter(rig.colors().iter().map(|c| &c.name))))?;
    }
    if !rig.texture_sets().is_empty() {
        let sets = rig.texture_sets().iter().map(|set| (&*set.name, set.weight));
        print(format_args!("texture sets: {}", weighted(sets)))?;
    }
    Ok(())
}

fn weighted<'a>(choices: impl Iterator<Item = (&'a str, f32)>) -> String {
    let describe = |(name, weight)| format!("{name} ({weight})");
    Vec::from_iter(choices.map(describe)).join(", ")
}

fn part_meshes(rig: &Rig, part: PartId) -> Vec<&str> {
    let meshes = (0..).map(MeshId::new).zip(rig.meshes());
    let own = meshes.filter(|&(id, _)| rig.part_of(id) == Some(part));
    let mut names = Vec::from_iter(own.map(|(_, mesh)| &*mesh.name));
    names.dedup();
    names
}
