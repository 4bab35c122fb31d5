//! How loading grows with a rig's size: `cargo bench --bench load [-- RIG...]`.
//!
//! Loads a generated character, then ones with ten times its vertices, clips or joints, then any
//! files named. Then it cooks the first and
//! each file, and opens and installs thirty of each.

#[path = "../tests/common/gltf_file.rs"]
mod gltf_file;
#[path = "../tests/common/heap.rs"]
mod heap;

use std::time::Instant;

use gltf_file::{F32, Gltf, U16, U32};
use serde_json::json;
use throng::Rig;
use throng::glam::{Mat4, Quat, Vec3};

const RUNS: usize = 5;
const KEYS: usize = 30;
/// Vertices around the tube that stands for a body.
const AROUND: usize = 64;

#[derive(Clone, Copy)]
struct Size {
    rings: usize,
    joints: usize,
    clips: usize,
}

fn main() {
    println!("{:<32}{:>10}{:>10}{:>10}", "rig", "file MiB", "ms", "peak MiB");
    let base = Size { rings: 56, joints: 40, clips: 76 };
    let (time, memory) = measure("generated", &generate(base));
    for (name, size) in [
        ("10x vertices", Size { rings: base.rings * 10, ..base }),
        ("10x clips", Size { clips: base.clips * 10, ..base }),
        ("10x vertices and clips", Size { rings: base.rings * 10, clips: base.clips * 10, ..base }),
        (
            "10x vertices and joints",
            Size { rings: base.rings * 10, joints: base.joints * 10, ..base },
        ),
    ] {
        let (larger_time, larger_memory) = measure(name, &generate(size));
        println!("{:>51.1}x{:>9.1}x", larger_time / time, larger_memory / memory);
    }
    let mut files = vec![("generated".to_owned(), generate(base))];
    for path in std::env::args().skip(1).filter(|word| !word.starts_with('-')) {
        let bytes = std::fs::read(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
        let name = path.rsplit('/').next().unwrap_or(&path);
        measure(name, &bytes);
        files.push((name.to_owned(), bytes));
    }
    #[cfg(feature = "renderer")]
    measure_installs(&files);
}

/// Prints and returns the median milliseconds and the peak mebibytes of loading and baking.
fn measure(name: &str, file: &[u8]) -> (f64, f64) {
    let mebibytes = |bytes: usize| bytes as f64 / f64::from(1 << 20);
    let mut runs = [(); RUNS].map(|()| {
        let start = Instant::now();
        let (rig, peak) = heap::peak_of_process(|| Rig::from_bytes(name, file));
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        rig.unwrap_or_else(|error| panic!("{error}"));
        (milliseconds, mebibytes(peak))
    });
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (time, memory) = runs[RUNS / 2];
    println!("{name:<32}{:>10.1}{time:>10.1}{memory:>10.1}", mebibytes(file.len()));
    (time, memory)
}

/// Prints the wall-clock milliseconds to open thirty cooked copies of each file and to install
/// them in one crowd, and the longest that one install took. Each is the median of the runs.
#[cfg(feature = "renderer")]
fn measure_installs(files: &[(String, Vec<u8>)]) {
    use throng::{Crowd, CrowdOptions, Headless, Rigs};

    const RIGS: usize = 30;
    println!("\n{:<32}{:>10}{:>12}{:>12}", "30 cooked rigs", "open ms", "install ms", "longest ms");
    for (name, file) in files {
        let cooked = Rig::from_bytes(name, file).expect("it loaded before").to_bytes();
        let runs = [(); RUNS].map(|()| {
            // On a used device, the first install would pay for freeing the run before.
            let mut gpu = Headless::new().expect("a device opens");
            let mut crowd = Crowd::new(gpu.device(), CrowdOptions::default()).expect("a crowd");
            let (mut rigs, mut open, mut install, mut longest) = (Rigs::new(), 0.0, 0.0, 0.0_f64);
            for _ in 0..RIGS {
                let start = Instant::now();
                let id = rigs.add(Rig::from_bytes("cooked.rig", &cooked).expect("it opens"));
                let opened = start.elapsed();
                crowd.install(&rigs, id).expect("it fits");
                let [opening, installing] =
                    [opened, start.elapsed() - opened].map(|time| time.as_secs_f64() * 1e3);
                open += opening;
                install += installing;
                longest = longest.max(installing);
            }
            gpu.wait().expect("the copies finish");
            [open, install, longest]
        });
        let [open, install, longest] = [0, 1, 2].map(|figure| {
            let mut each = runs.map(|run| run[figure]);
            each.sort_by(f64::total_cmp);
            each[RUNS / 2]
        });
        println!("{name:<32}{open:>10.1}{install:>12.1}{longest:>12.1}");
    }
}

/// A rippled tube, 2 m tall, on a chain of joints that every clip sways.
fn generate(Size { rings, joints, clips }: Size) -> Vec<u8> {
    let mut file = Gltf::skinned();
    let step = 2.0 / joints as f32;
    let mut nodes = Vec::from_iter(
        (1..joints).map(|next| json!({"translation": [0, step, 0], "children": [next]})),
    );
    nodes.extend([json!({"translation": [0, step, 0]}), json!({"mesh": 0, "skin": 0})]);
    file.json["nodes"] = nodes.into();
    file.json["scenes"][0]["nodes"] = json!([0, joints]);
    let unbind = |joint| Mat4::from_translation(Vec3::Y * -step * joint as f32).to_cols_array();
    let matrices = file.accessor(F32, &Vec::from_iter((1..=joints).map(unbind)));
    file.json["skins"][0] =
        json!({"joints": Vec::from_iter(0..joints), "inverseBindMatrices": matrices});

    let (mut positions, mut normals, mut bones, mut weights) = (vec![], vec![], vec![], vec![]);
    let mut indices = Vec::new();
    for vertex in 0..rings * AROUND {
        let height = (vertex / AROUND) as f32 / rings as f32;
        let angle = (vertex % AROUND) as f32 / AROUND as f32 * std::f32::consts::TAU;
        let out = Quat::from_rotation_y(angle) * Vec3::X;
        let radius = 0.3 + 0.05 * (height * 20.0).sin() * (angle * 3.0).cos();
        positions.push((out * radius + Vec3::Y * height * 2.0).to_array());
        normals.push(out.to_array());
        let along = height * (joints - 1) as f32;
        bones.push([along as u16, along as u16 + 1, 0, 0]);
        weights.push([1.0 - along.fract(), along.fract(), 0.0, 0.0]);
        if vertex >= AROUND {
            let next = vertex / AROUND * AROUND + (vertex + 1) % AROUND;
            let quad = [vertex, vertex - AROUND, next - AROUND, vertex, next - AROUND, next];
            indices.extend(quad.map(|index| [index as u32]));
        }
    }
    file.attribute("POSITION", F32, &positions);
    file.attribute("NORMAL", F32, &normals);
    file.attribute("JOINTS_0", U16, &bones);
    file.attribute("WEIGHTS_0", F32, &weights);
    file.primitive()["indices"] = file.accessor(U32, &indices).into();

    let times: [f32; KEYS] = std::array::from_fn(|key| key as f32 / 30.0);
    for clip in 0..clips {
        file.push("animations", json!({}));
        for joint in 0..joints {
            let sway = |time: f32| (time * 6.0 + (clip + joint) as f32).sin() * step;
            let turns = times.map(|time| Quat::from_rotation_z(sway(time)).to_array());
            file.track(clip, (joint, "rotation"), "LINEAR", &times, &turns);
            file.track(clip, (joint, "scale"), "LINEAR", &[0.0], &[[1.0; 3]]);
        }
    }
    file.glb()
}
