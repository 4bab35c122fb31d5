//! Damaged files load or are refused: they never panic, and what loads can be posed.

use fastrand::Rng;
use serde_json::{Value, json};
use throng::{ClipId, Layer, Pose, Rig};

use crate::gltf_file::{Gltf, data_uri};
use crate::{compressed, cooked, curves, materials, rig_file};

fn gltf_seeds() -> [Gltf; 4] {
    let mut animated = materials::textured();
    animated.clip((1, "rotation"), "CUBICSPLINE", &[0.0, 1.0], &[[0.0, 0.6, 0.0, 0.8]; 6]);
    animated.track(0, (0, "translation"), "STEP", &[0.5, 2.0], &[[0.0; 3], [1.0; 3]]);
    let mut morphing = curves::with_morphs();
    morphing.clip((2, "weights"), "LINEAR", &[0.0, 1.0], &[[0.0], [1.0], [1.0], [0.5]]);
    [animated, morphing, compressed::meshopt(), compressed::draco()]
}

#[cfg(feature = "fbx")]
fn fbx_seeds() -> [String; 3] {
    use crate::fbx::{arm, embedded, with_shapes, with_textures};
    let textured = with_textures(&[("DiffuseColor", &embedded("a.png", [9; 4]))]);
    [arm(1.0).text(), with_shapes().text(), textured.text()]
}

/// Tries `count` files, each made from its own seed. Both outcomes must occur.
fn try_many(count: u64, damaged: impl Fn(&mut Rng) -> Vec<u8>) {
    let survives = |&seed: &u64| {
        let bytes = damaged(&mut Rng::with_seed(seed));
        std::panic::catch_unwind(|| loads(&bytes)).unwrap_or_else(|_| panic!("seed {seed} panics"))
    };
    let loaded = (0..count).filter(survives).count() as u64;
    assert!(0 < loaded && loaded < count, "{loaded} of {count} loaded");
}

fn loads(bytes: &[u8]) -> bool {
    let mut options = throng::LoadOptions::default();
    // Levels of detail for a large mesh would take most of the time.
    options.levels_of_detail = bytes.len() < 100_000;
    let loaded = throng::RigBuilder::from_bytes("damaged", bytes, &options).and_then(|b| b.build());
    let Ok(rig) = loaded else { return false };
    pose_every_clip(&rig);
    // Whatever loads can be cooked: the file's checks ask no more than cooking gives.
    throng::RigBuilder::from_bytes("cooked", &rig.to_bytes(), &options).unwrap();
    true
}

fn pose_every_clip(rig: &Rig) {
    for (index, clip) in rig.clips().iter().enumerate() {
        let layer = Layer::new(ClipId::new(index), clip.duration() * 0.4);
        let pose = Pose::new(rig, &[layer], None).unwrap();
        for mesh in rig.meshes() {
            let positions = pose.skin(mesh).positions;
            assert!(mesh.indices.iter().all(|&index| positions[index as usize].is_finite()));
        }
    }
}

fn damage_bytes(rng: &mut Rng, bytes: &mut [u8]) {
    let words = [0, u32::MAX, 1 << 31, f32::MAX.to_bits(), f32::NAN.to_bits(), 1e-30_f32.to_bits()];
    for _ in 0..rng.u32(1..4) {
        let at = rng.usize(..bytes.len() - 3);
        match rng.u32(..3) {
            0 => bytes[at] = rng.u8(..),
            1 => bytes[at] ^= 1 << rng.u32(..8),
            _ => bytes[at & !3..][..4].copy_from_slice(&rng.choice(words).unwrap().to_le_bytes()),
        }
    }
}

fn damage_json(rng: &mut Rng, value: &mut Value) {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            let key = rng.choice(Vec::from_iter(fields.keys().cloned())).unwrap();
            if rng.u32(..8) == 0 {
                _ = fields.remove(&key)
            } else {
                damage_json(rng, &mut fields[&key])
            }
        }
        Value::Array(items) if !items.is_empty() => {
            let index = rng.usize(..items.len());
            match rng.u32(..8) {
                0 => items.push(items[index].clone()),
                1 => _ = items.remove(index),
                _ => damage_json(rng, &mut items[index]),
            }
        }
        _ if rng.bool() => *value = rng.u32(..8).into(),
        _ => {
            let odd = [
                json!(-1),
                json!(65_535),
                json!(u64::MAX),
                json!(1e38),
                json!(null),
                json!("MAT4"),
            ];
            *value = rng.choice(odd).unwrap();
        }
    }
}

#[test]
fn gltf_with_damaged_json() {
    let seeds = gltf_seeds();
    try_many(4000, |rng| {
        let mut file = rng.choice(&seeds).unwrap().clone();
        (0..rng.u32(1..4)).for_each(|_| damage_json(rng, &mut file.json));
        file.glb()
    });
}

#[test]
fn gltf_with_damaged_buffers() {
    let seeds = gltf_seeds();
    try_many(4000, |rng| {
        let mut file = rng.choice(&seeds).unwrap().clone();
        damage_bytes(rng, &mut file.bin);
        file.glb()
    });
}

#[test]
fn gltf_with_damage_anywhere() {
    let seeds = gltf_seeds().map(|file| [file.glb(), file.text(&data_uri(&file.bin)).into_bytes()]);
    try_many(2000, |rng| {
        let mut bytes = rng.choice(seeds.as_flattened()).unwrap().clone();
        damage_bytes(rng, &mut bytes);
        bytes
    });
}

#[test]
#[cfg(feature = "fbx")]
fn ascii_fbx_with_damaged_numbers_and_lines() {
    let seeds = fbx_seeds();
    try_many(4000, |rng| {
        let mut text = rng.choice(&seeds).unwrap().clone();
        for _ in 0..rng.u32(1..4) {
            let digits = Vec::from_iter(text.match_indices(char::is_numeric).map(|(at, _)| at));
            let at = rng.choice(digits).unwrap();
            if rng.u32(..4) == 0 {
                text.insert(text[..at].rfind('\n').map_or(0, |end| end + 1), ';');
            } else {
                let odd = ["0", "1", "2", "3", "5", "7", "-1", "4294967295", "1e38", "1e300"];
                text.replace_range(at..=at, rng.choice(odd).unwrap());
            }
        }
        text.into_bytes()
    });
}

#[test]
#[cfg(feature = "fbx")]
fn binary_fbx_with_damage_anywhere() {
    try_many(100, |rng| {
        let mut bytes = crate::fbx::MANNEQUIN.to_vec();
        damage_bytes(rng, &mut bytes);
        bytes
    });
}

fn cooked_seeds() -> Vec<Vec<u8>> {
    let imported = gltf_seeds().map(|file| Rig::from_bytes("seed", &file.glb()).unwrap());
    imported.iter().chain([&cooked::every_feature()]).map(Rig::to_bytes).collect()
}

/// The checksums are repaired, so that the damage reaches the checks behind them.
#[test]
fn cooked_rigs_with_damage_in_any_section() {
    let seeds = Vec::from_iter(cooked_seeds().iter().map(|bytes| rig_file::split(bytes)));
    try_many(12_000, |rng| {
        let mut sections = rng.choice(&seeds).unwrap().clone();
        let index = rng.usize(..sections.len());
        let payload = &mut sections[index].payload;
        // Fields have no alignment, and the counts that matter most come first.
        let end = if rng.bool() { payload.len() } else { payload.len().min(96) };
        let start = rng.usize(..end - 3);
        match rng.u32(..8) {
            0 => payload.truncate(start),
            1 => _ = payload.drain(start..rng.usize(start..end)),
            2 => payload[start] = payload[start].wrapping_add(rng.choice([1, 255]).unwrap()),
            _ => damage_bytes(rng, &mut payload[start..end]),
        }
        if rng.u32(..16) == 0 {
            // Cooking again must cope with whatever the sources' checks let through.
            sections.last_mut().unwrap().version += 1;
        }
        rig_file::join(&sections)
    });
}

/// Gives the fuzzer its first inputs; see `fuzz/README.md`.
#[test]
#[ignore = "writes fuzz/corpus"]
fn write_the_fuzzing_corpus() {
    let mut seeds = Vec::new();
    for file in gltf_seeds() {
        seeds.extend([file.glb(), file.text(&data_uri(&file.bin)).into_bytes()]);
    }
    #[cfg(feature = "fbx")]
    seeds.extend(fbx_seeds().map(String::into_bytes));
    let cooked = cooked_seeds();
    assert!(seeds.iter().chain(&cooked).all(|bytes| loads(bytes)));
    let bvh = vec![crate::bvh::ARM.into(), crate::humanoid::Build::default().bvh().into()];
    for (target, seeds) in [("rig", seeds), ("cooked", cooked), ("bvh", bvh)] {
        let folder = format!("{}/fuzz/corpus/{target}", env!("CARGO_MANIFEST_DIR"));
        std::fs::create_dir_all(&folder).unwrap();
        for (index, bytes) in seeds.iter().enumerate() {
            std::fs::write(format!("{folder}/seed-{index}"), bytes).unwrap();
        }
    }
}
