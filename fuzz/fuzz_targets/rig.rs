//! Any bytes load or are refused, and what loads can be posed.

#![no_main]

use libfuzzer_sys::fuzz_target;
use throng::{ClipId, Layer, LoadOptions, Pose, RigBuilder};

fuzz_target!(|bytes: &[u8]| {
    // Low limits keep each run short, so that a slow one is a finding. Levels of detail take
    // far longer than the rest, so only some inputs get them.
    let mut options = LoadOptions::default();
    options.levels_of_detail = bytes.len().is_multiple_of(61);
    options.limits.file_bytes = 4 << 20;
    options.limits.vertices = 20_000;
    options.limits.triangles = 20_000;
    options.limits.keys = 200_000;
    options.limits.baked_bytes = 4 << 20;
    options.limits.texture_size = 512;
    let Ok(mut builder) = RigBuilder::from_bytes("fuzzed", bytes, &options) else { return };
    _ = builder.add_clips_from(&builder.clone(), |name| Some(name.to_owned()));
    let Ok(rig) = builder.build() else { return };

    for (index, clip) in rig.clips().iter().enumerate() {
        let layer = Layer::new(ClipId::new(index), clip.duration() * 0.4);
        let pose = Pose::new(&rig, &[layer], None).expect("the clip exists");
        for mesh in rig.meshes() {
            let positions = pose.skin(mesh).positions;
            assert!(mesh.indices.iter().all(|&index| positions[index as usize].is_finite()));
        }
    }
});
