//! Any sections load as a `.rig` file or are refused. What loads can be posed, and written again.

#![no_main]

#[path = "../../tests/common/rig_file.rs"]
mod rig_file;

use libfuzzer_sys::fuzz_target;
use throng::{CharacterState, ClipId, Frame, Layer, LoadOptions, Palettes, Pose, RigBuilder, Rigs};

fuzz_target!(|bytes: &[u8]| {
    // Low limits keep each run short, so that a slow one is a finding.
    let mut options = LoadOptions::default();
    options.limits.baked_bytes = 1 << 20;
    options.limits.texture_size = 512;
    _ = RigBuilder::from_bytes("fuzzed", bytes, &options);

    // With its checksums repaired, the input reaches the checks behind them.
    let repaired = rig_file::join(&rig_file::split(bytes));
    let loaded = RigBuilder::from_bytes("fuzzed", &repaired, &options);
    let Ok(rig) = loaded.and_then(RigBuilder::build) else { return };
    RigBuilder::from_bytes("again", &rig.to_bytes(), &options).expect("it was checked");

    let mut rigs = Rigs::new();
    let id = rigs.add(rig);
    let (rig, mut frame) = (&rigs[id], Frame::new());
    for (index, clip) in rig.clips().iter().enumerate() {
        let layer = Layer::new(ClipId::new(index), clip.duration() * 0.4);
        frame.push(CharacterState::new(index as u64, id).with_layers([layer]));
        let pose = Pose::new(rig, &[layer], None).expect("the clip exists");
        for mesh in rig.meshes() {
            let positions = pose.skin(mesh).positions;
            assert!(mesh.indices.iter().all(|&index| positions[index as usize].is_finite()));
        }
    }
    Palettes::new().pose(&rigs, &frame);
});
