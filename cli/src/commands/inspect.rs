//! `throng inspect`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use throng::Rig;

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
    json!({
        "name": rig.name(),
        "hash": rig.hash().to_string(),
        "joints": rig.joints().len(),
        "triangles": rig.triangle_count(),
        "level_triangles": rig.level_triangle_counts(),
        "joint_names": Vec::from_iter(rig.joints().iter().map(|joint| &joint.name)),
        "meshes": Vec::from_iter(rig.meshes().iter().map(|mesh| json!({"name": mesh.name, "triangles": mesh.triangle_count()}))),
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
