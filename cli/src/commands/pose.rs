//! `throng pose`

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use throng::{
    CharacterState, Frame, Headless, Joint, JointId, Layer, Pose, PosedMesh, Rig, Rigs,
    VertexReader,
};

use crate::args::{self, Global, Poses};
use crate::output::{check_name, printable, short, write_file};
use crate::rigs;

/// Writes one pose in model space: the meshes as an OBJ file, or the joints as JSON.
///
/// With `--poses gpu` the vertices are read back from the shader that draws them.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  throng pose knight.glb --clip Walking_A --time 0.4 --out walk.obj"
)]
pub struct Args {
    /// A .glb, .gltf, .fbx or .rig file, or a rig manifest.
    rig: PathBuf,
    /// The clip, by name or index.
    #[arg(long, default_value = "0")]
    clip: String,
    /// Seconds into the clip; past either end, it holds.
    #[arg(long, default_value_t = 0.0, value_parser = args::seconds, allow_negative_numbers = true)]
    time: f64,
    /// The file to write: F.obj for the meshes, or F.json for the joints.
    #[arg(long)]
    out: PathBuf,
}

pub fn run(args: &Args, global: Global) -> Result<()> {
    let wants_joints = args.out.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
    check_name(
        &args.out,
        if wants_joints { "json" } else { "obj" },
        std::slice::from_ref(&args.rig),
    )?;
    let rig = Arc::new(rigs::load(Some(&args.rig), &global.load_options(false))?);
    let time = args.time.clamp(0.0, f32::MAX.into()) as f32;
    let layer = rigs::clip(&rig, &args.clip)?.map(|clip| Layer::new(clip, time));
    if wants_joints {
        let joints = json!({"joints": joint_places(&rig, layer)?});
        return write_file(&args.out, |file| Ok(writeln!(file, "{joints}")?));
    }
    let posed = match global.poses {
        Poses::Cpu => {
            let pose = Pose::new(&rig, layer.as_slice(), None)?;
            rig.meshes().iter().map(|mesh| pose.skin(mesh)).collect()
        }
        Poses::Gpu => {
            let gpu = Headless::new()?;
            let mut reader = VertexReader::new(gpu.device(), rig.clone(), throng::Poses::Gpu)?;
            reader.read(CharacterState::new(0, reader.rig()).with_layers(layer), None)?
        }
    };
    write_file(&args.out, |file| write_obj(file, &rig, &posed))
}

/// Of joints that share a name, the first.
fn joint_places(rig: &Arc<Rig>, layer: Option<Layer>) -> Result<Map<String, Value>> {
    let (mut rigs, mut frame, mut places) = (Rigs::new(), Frame::new(), Map::new());
    frame.push(CharacterState::new(0, rigs.add(rig.clone())).with_layers(layer));
    for (index, Joint { name, .. }) in rig.joints().iter().enumerate() {
        let socket = frame.socket(&rigs, 0, JointId::new(index)).filter(|own| own.is_finite());
        let socket =
            socket.with_context(|| format!("joint {name:?} is not finite in this pose"))?;
        places.entry(name).or_insert(json!(socket.translation.to_array().map(short)));
    }
    Ok(places)
}

fn write_obj(out: &mut impl Write, rig: &Rig, posed: &[PosedMesh]) -> Result<()> {
    let (mut first_vertex, mut first_normal) = (1, 1);
    for (mesh, PosedMesh { positions, normals, .. }) in rig.meshes().iter().zip(posed) {
        let whole =
            positions.len() == mesh.positions.len() && positions.iter().all(|p| p.is_finite());
        ensure!(whole, "mesh {:?} has vertices that are not finite in this pose", mesh.name);
        // A backslash would join the next line to this one, and a hash start a comment.
        writeln!(out, "o {}", printable(&mesh.name).replace(['\\', '#'], "_"))?;
        positions.iter().try_for_each(|p| writeln!(out, "v {} {} {}", p.x, p.y, p.z))?;
        normals.iter().try_for_each(|n| writeln!(out, "vn {} {} {}", n.x, n.y, n.z))?;
        for triangle in mesh.indices.chunks(3) {
            write!(out, "f")?;
            for index in triangle.iter().map(|&index| index as usize) {
                write!(out, " {}", first_vertex + index)?;
                if !normals.is_empty() {
                    write!(out, "//{}", first_normal + index)?;
                }
            }
            writeln!(out)?;
        }
        first_vertex += positions.len();
        first_normal += normals.len();
    }
    Ok(())
}
