//! Any BVH text is read or refused, and what is read can be retargeted or is refused.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use throng::{ClipId, Layer, LoadOptions, Pose, Retarget, RigBuilder};

static MODEL: LazyLock<RigBuilder> = LazyLock::new(|| {
    let mut model = RigBuilder::mannequin();
    model.retain_clips(|_| false);
    *model.options_mut() = options();
    model
});

/// Low limits keep each run short, so that a slow one is a finding.
fn options() -> LoadOptions {
    let mut options = LoadOptions::default();
    options.levels_of_detail = false;
    options.limits.keys = 20_000;
    options.limits.baked_bytes = 1 << 20;
    options
}

fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = RigBuilder::from_bytes("fuzzed.bvh", bytes, &options()) else { return };
    let (mut model, keep) = (MODEL.clone(), |name: &str| Some(name.to_owned()));
    _ = model.add_clips_from(&source, keep);
    _ = model.retarget_clips_from(&source, &Retarget::default(), keep);
    let Ok(rig) = model.build() else { return };

    for (index, clip) in rig.clips().iter().enumerate() {
        let layer = Layer::new(ClipId::new(index), clip.duration() * 0.4);
        let pose = Pose::new(&rig, &[layer], None).expect("the clip exists");
        assert!(pose.palette().iter().all(|matrix| matrix.is_finite()));
    }
});
