//! `throng pose`

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use throng::{CharacterState, Headless, Layer, Pose, PosedMesh, Rig, VertexReader};

use crate::args::{self, Poses};
use crate::output::{check_name, printable, write_file};
use crate::rigs;

/// Writes a rig's meshes in one pose, in model space, as an OBJ file.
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
    /// The OBJ file to write.
    #[arg(long)]
    out: PathBuf,
}

pub fn run(args: &Args, poses: Poses) -> Result<()> {
    check_name(&args.out, "obj", std::slice::from_ref(&args.rig))?;
    let rig = Arc::new(rigs::load(Some(&args.rig), false)?);
    let time = args.time.clamp(0.0, f32::MAX.into()) as f32;
    let layer = rigs::clip(&rig, &args.clip)?.map(|clip| Layer::new(clip, time));
    let posed = match poses {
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
