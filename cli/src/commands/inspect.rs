//! `throng inspect`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use throng::{MeshId, PartId, Rig};

use crate::output::{print_json, printable};
use crate::{recordings, rigs};

/// Describes a rig or a recording.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng inspect knight.glb --json")]
pub struct Args {
    /// A .glb, .gltf, .fbx or .rig file, a rig manifest, or a .throng or .jsonl recording.
    file: PathBuf,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    if recordings::is_recording(&args.file) {
        return super::inspect_recording::run(&args.file, args.json);
    }
    let rig = rigs::load_quietly(Some(&args.file), true)?;
    if args.json { print_json(&describe(&rig)) } else { print_rig(&rig) }
}

fn describe(rig: &Rig) -> serde_json::Value {
    // Through its shortest decimal, so that 0.1 does not print as 0.10000000149.
    let short = |value: f32| value.to_string().parse::<f64>().ok();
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
        "clips": Vec::from_iter(rig.clips().iter().map(|clip| json!({"name": clip.name(), "duration": short(clip.duration())}))),
        "warnings": Vec::from_iter(rig.warnings().iter().map(|w| json!({"code": w.code, "place": w.place, "message": w.message}))),
    })
}

fn print_rig(rig: &Rig) -> Result<()> {
    let mut out = std::io::stdout().lock();
    writeln!(
        out,
        "{}: {} joints, {} triangles",
        printable(rig.name()),
        rig.joints().len(),
        rig.triangle_count()
    )?;
    writeln!(out, "levels of detail: {:?} triangles", rig.level_triangle_counts())?;
    writeln!(out, "meshes:")?;
    for mesh in rig.meshes() {
        writeln!(out, "  {:>7} triangles  {}", mesh.triangle_count(), printable(&mesh.name))?;
    }
    print_appearances(&mut out, rig)?;
    if !rig.morphs().is_empty() {
        writeln!(
            out,
            "morphs: {:?}",
            Vec::from_iter(rig.morphs().iter().map(|morph| &morph.name))
        )?;
    }
    writeln!(out, "clips:{}", if rig.clips().is_empty() { " none" } else { "" })?;
    for (index, clip) in rig.clips().iter().enumerate() {
        writeln!(out, "  {index:>3} {:>8.3} s  {}", clip.duration(), printable(clip.name()))?;
    }
    for warning in rig.warnings() {
        writeln!(out, "warning: {}", printable(&warning.to_string()))?;
    }
    Ok(())
}

fn print_appearances(out: &mut impl Write, rig: &Rig) -> Result<()> {
    if !rig.parts().is_empty() {
        writeln!(out, "parts:")?;
    }
    for (index, part) in rig.parts().iter().enumerate() {
        writeln!(out, "  {}: {:?}", printable(&part.name), part_meshes(rig, PartId::new(index)))?;
    }
    if !rig.slots().is_empty() {
        writeln!(out, "slots:")?;
    }
    for slot in rig.slots() {
        let name =
            |part: Option<PartId>| part.map_or("nothing", |id| &rig.parts()[id.index()].name);
        let choices = slot.choices.iter().map(|&(part, weight)| (name(part), weight));
        writeln!(out, "  {}: {}", printable(&slot.name), weighted(choices))?;
    }
    if !rig.colors().is_empty() {
        writeln!(out, "colours: {:?}", Vec::from_iter(rig.colors().iter().map(|c| &c.name)))?;
    }
    if !rig.texture_sets().is_empty() {
        let sets = rig.texture_sets().iter().map(|set| (&*set.name, set.weight));
        writeln!(out, "texture sets: {}", weighted(sets))?;
    }
    Ok(())
}

fn weighted<'a>(choices: impl Iterator<Item = (&'a str, f32)>) -> String {
    let describe = |(name, weight)| format!("{} ({weight})", printable(name));
    Vec::from_iter(choices.map(describe)).join(", ")
}

fn part_meshes(rig: &Rig, part: PartId) -> Vec<&str> {
    let meshes = (0..).map(MeshId::new).zip(rig.meshes());
    let own = meshes.filter(|&(id, _)| rig.part_of(id) == Some(part));
    let mut names = Vec::from_iter(own.map(|(_, mesh)| &*mesh.name));
    names.dedup();
    names
}
