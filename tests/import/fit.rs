//! What the check says of clips that were made for another skeleton.

use throng::check::Check;
use throng::glam::Vec3;
use throng::{Clip, Keys, Retarget, RigBuilder, Track};

use crate::humanoid::Build;
use crate::{assert_near, posed};

/// The codes of its errors, each of which must suggest retargeting.
fn errors(builder: RigBuilder) -> Vec<&'static str> {
    let report = Check::default().run_without_gpu(builder.build().unwrap());
    let errors =
        report.findings().iter().filter(|own| own.severity == throng::check::Severity::Error);
    assert!(errors.clone().all(|own| own.message.contains("`retarget = true`")), "{report}");
    errors.map(|own| own.code).collect()
}

#[test]
fn a_clip_for_another_skeleton_fails_until_it_is_retargeted() {
    let trunk_only = |part: &str, side: &str| {
        if side.is_empty() { part.into() } else { format!("{side}{part}x") }
    };
    for (source, expected) in [
        (Build { naming: Some(trunk_only), ..Build::default() }, "clip-for-other-skeleton"),
        (Build { seed: Some(1), ..Build::default() }, "clip-for-other-skeleton"),
        (Build { thigh: 0.2, ..Build::default() }, "limbs-distorted"),
    ] {
        let (source, rename) = (source.builder(), |_: &str| Some("other".into()));
        let [mut copied, mut retargeted] = [Build::default(); 2].map(|build| build.builder());
        copied.add_clips_from(&source, rename).unwrap();
        assert_eq!(errors(copied.clone()), [expected]);
        copied.retain_clips(|name| name != "other");
        assert_eq!(errors(copied), [""; 0]);
        retargeted.retarget_clips_from(&source, &Retarget::default(), rename).unwrap();
        assert_eq!(errors(retargeted), [""; 0]);
    }
}

#[test]
fn a_statue_fails_but_a_stretch_and_a_growing_character_pass() {
    let with = |joint: &str, track: fn(throng::JointId, Keys<Vec3>) -> Track, values: [Vec3; 2]| {
        let mut builder = Build::default().builder();
        let keys = Keys::linear([0.0, 1.0].into_iter().zip(values));
        let hold = Track::scale(builder.joint("head").unwrap(), Keys::linear([(0.0, Vec3::ONE)]));
        let others = (joint != "hips").then_some(hold);
        let own = track(builder.joint(joint).unwrap(), keys);
        builder.add_clip(Clip::new("odd", others.into_iter().chain([own])));
        errors(builder)
    };
    assert_eq!(with("hips", Track::translation, [Vec3::Y, Vec3::ONE]), ["clip-moves-little"]);
    assert_eq!(with("upper_arm.l", Track::scale, [Vec3::splat(0.3); 2]), ["limbs-distorted"]);
    assert_eq!(with("hips", Track::translation, [Vec3::Y; 2]), [""; 0]);
    assert_eq!(with("upper_arm.l", Track::scale, [Vec3::ONE, Vec3::splat(3.0)]), [""; 0]);
    assert_eq!(with("root", Track::scale, [Vec3::splat(2.0), Vec3::splat(3.0)]), [""; 0]);
}

#[test]
fn a_moving_node_above_the_skeleton_keeps_its_keys_though_it_rests_elsewhere() {
    let mut model = crate::gltf_file::Gltf::skinned();
    model.json["skins"][0]["joints"] = serde_json::json!([1, 1]);
    let mut clips = crate::gltf_file::Gltf { json: model.json.clone(), bin: model.bin.clone() };
    clips.json["nodes"][0]["translation"] = serde_json::json!([0.0, 0.5, 0.0]);
    clips.clip((0, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0; 3], [0.0, 2.0, 0.0]]);
    let [mut model, clips] = [model, clips]
        .map(|file| RigBuilder::from_bytes("a.glb", &file.glb(), &Default::default()).unwrap());
    model.add_clips_from(&clips, |name| Some(name.into())).unwrap();
    let rig = model.build().unwrap();
    assert_near(posed(&rig, 0, 1.0)[0] - posed(&rig, 0, 0.0)[0], [0.0, 2.0, 0.0]);
}
