//! Clips from other files, and manifests.

use image::ImageFormat;
use serde_json::json;
use throng::glam::{Quat, Vec3};
use throng::{LoadOptions, Rig, RigBuilder, RigError, Tinting};

use crate::gltf_file::Gltf;
use crate::{Folder, assert_near, assert_refused, clip_names, codes, mesh_names, picture, posed};

fn builder(file: &Gltf) -> RigBuilder {
    RigBuilder::from_bytes("test.glb", &file.glb(), &LoadOptions::default()).unwrap()
}

/// A file with no mesh, whose clip `take` slides the second of two joints 2 m along X.
fn clip_file(names: [&str; 2]) -> Gltf {
    let json = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"name": names[0], "children": [1]}, {"name": names[1]}],
    });
    let mut file = Gltf { json, bin: Vec::new() };
    let keys = [[0.0; 3], [2.0, 0.0, 0.0]];
    file.clip((1, "translation"), "LINEAR", &[0.0, 1.0], &keys)["name"] = "take".into();
    file
}

fn with_clips_of(model: &Gltf, clips: &Gltf) -> Rig {
    let mut model = builder(model);
    model.add_clips_from(&builder(clips), |name| Some(name.into())).unwrap();
    model.build().unwrap()
}

#[test]
fn joints_match_behind_prefixes_and_in_any_case() {
    for (own, theirs) in [("tip", "rig:Tip"), ("a:tip", "Armature|b:tip"), ("rig_tip", "rig:tip")] {
        let mut model = Gltf::skinned();
        model.json["nodes"][1]["name"] = own.into();
        let rig = with_clips_of(&model, &clip_file(["root", theirs]));
        assert_near(posed(&rig, 0, 0.5)[0], Vec3::X);
    }
}

#[test]
fn joints_match_behind_a_prefix_whatever_its_separator() {
    let separators = ["_", ".", "-", " ", ":", "|", "__"];
    let prefixes = ["mixamorig", "mixamorig12", "Bip001", "DEF", "CC_Base", "Old_Troll"];
    let all = prefixes.iter().flat_map(|prefix| separators.map(|mark| format!("{prefix}{mark}")));
    for prefix in all.chain(["mixamorig".into()]) {
        let prefixed = ["Root", "Tip"].map(|name| format!("{prefix}{name}"));
        let prefixed = prefixed.each_ref().map(|name| &**name);
        for (own, theirs) in [(["root", "tip"], prefixed), (prefixed, ["rig_root", "rig_tip"])] {
            let mut model = Gltf::skinned();
            (0..2).for_each(|node| model.json["nodes"][node]["name"] = own[node].into());
            assert_near(posed(&with_clips_of(&model, &clip_file(theirs)), 0, 0.5)[0], Vec3::X);
        }
    }
}

#[test]
fn a_side_or_a_limb_is_not_a_prefix() {
    for theirs in [["L_root", "L_tip"], ["root", "tail_tip"]] {
        let added = builder(&Gltf::skinned())
            .add_clips_from(&builder(&clip_file(theirs)), |name| Some(name.into()));
        assert_refused(added, theirs[1]);
    }
}

#[test]
fn a_joint_wins_over_a_mesh_of_the_same_name() {
    let mut model = Gltf::skinned();
    model.json["nodes"][2]["name"] = "tip".into();
    let rig = with_clips_of(&model, &clip_file(["other", "tip"]));
    assert_near(posed(&rig, 0, 0.5)[0], Vec3::X);
}

#[test]
fn the_report_lists_what_did_not_match() {
    let mut clips = clip_file(["tail", "tip"]);
    clips.track(0, (0, "scale"), "STEP", &[3.0], &[[2.0; 3]]);
    clips.clip((0, "scale"), "STEP", &[0.0], &[[2.0; 3]]);
    let mut model = builder(&Gltf::skinned());
    let rename = |name: &str| (name == "take").then(|| "slide".to_owned());
    let report = model.add_clips_from(&builder(&clips), rename).unwrap();
    assert_eq!((report.unmatched, report.undriven), (vec!["tail".into()], vec!["root".into()]));
    let rig = model.build().unwrap();
    assert_eq!(report.clips, [rig.clip("slide").unwrap()]);
    assert_eq!((rig.clips()[0].duration(), codes(&rig)), (3.0, vec!["clip-target-unmatched"]));
}

#[test]
fn clips_of_another_skeleton_are_refused() {
    let mut model = builder(&Gltf::skinned());
    let result = model.add_clips_from(&builder(&clip_file(["a", "b"])), |name| Some(name.into()));
    assert_refused(result, r#"clip "take": it moves ["b"]"#);
    assert!(model.build().unwrap().clips().is_empty());
}

#[test]
fn an_unkeyed_joint_takes_the_other_files_rest_rotation() {
    let mut clips = clip_file(["root", "tip"]);
    clips.json["nodes"][0]["rotation"] =
        json!(Quat::from_rotation_z(90_f32.to_radians()).to_array());
    assert_near(posed(&with_clips_of(&Gltf::skinned(), &clips), 0, 1.0)[0], Vec3::Y * 2.0);
}

#[test]
fn units_and_axes_above_the_skeleton_are_converted() {
    let mut model = Gltf::skinned();
    let rotation = Quat::from_rotation_x(90_f32.to_radians()).to_array();
    let top =
        model.push("nodes", json!({"scale": ([0.01; 3]), "rotation": rotation, "children": [0]}));
    model.json["scenes"][0]["nodes"] = json!([top, 2]);
    let mut clips = clip_file(["root", "tip"]);
    clips.track(0, (0, "translation"), "STEP", &[0.0], &[[0.0, 1.0, 0.0]]);
    assert_near(posed(&with_clips_of(&model, &clips), 0, 1.0)[0], [2.0, 1.0, 0.0]);
}

#[test]
fn morph_tracks_match_by_name() {
    let mut clips = crate::curves::with_morphs();
    clips.json["meshes"][0]["extras"]["targetNames"] = json!(["out", "up"]);
    clips.clip((2, "weights"), "STEP", &[0.0], &[[1.0], [0.0]]);
    assert_near(posed(&with_clips_of(&crate::curves::with_morphs(), &clips), 0, 0.0)[0], Vec3::Z);
}

#[test]
#[cfg(feature = "fbx")]
fn fbx_clips_play_on_a_gltf_model() {
    let fbx = RigBuilder::from_bytes("a.fbx", crate::fbx::MANNEQUIN, &LoadOptions::default());
    let mut model = RigBuilder::mannequin();
    let rename = |name: &str| name.ends_with("run").then(|| "copy".to_owned());
    let report = model.add_clips_from(&fbx.unwrap(), rename).unwrap();
    assert!(report.unmatched.is_empty() && report.undriven.is_empty(), "{report:?}");
    let rig = model.build().unwrap();
    let [own, copy] = ["run", "copy"].map(|clip| posed(&rig, rig.clip(clip).unwrap().index(), 0.2));
    own.into_iter().zip(copy).for_each(|(own, copy)| assert_near(copy, own));
}

/// Loads a manifest whose model has two weapons, a material and the clips `idle` and `pose`.
fn assemble(manifest: &str) -> Result<Rig, RigError> {
    let mut model = crate::materials::textured();
    let weapons = ["sword_short", "sword_long"]
        .map(|name| model.push("nodes", json!({"name": name, "mesh": 0})));
    model.json["nodes"][1]["children"] = json!(weapons);
    for name in ["idle", "pose"] {
        model.clip((1, "scale"), "STEP", &[0.0], &[[1.0; 3]])["name"] = name.into();
    }
    let folder = Folder::new();
    folder.write("art/hero.glb", model.glb());
    folder.write("clips/walk.glb", clip_file(["root", "Bip01 Tip"]).glb());
    folder.write("clips/broken.glb", b"glTF");
    folder.write("mask.png", picture(ImageFormat::Png, [7; 4]));
    Rig::load(folder.write("hero.toml", format!("model = 'art/hero.glb'\n{manifest}")))
}

#[test]
fn a_manifest_assembles_a_rig() {
    let rig = assemble(
        r#"
        name = "guard"
        show = ["body", "s*d_*"]
        hide = ["*long"]
        keep_clips = ["idle"]
        rename_joints = { tip = "hand" }
        masks.arm = { hand = 0.5 }
        materials.cloth = { tinting = { mask = "mask.png" }, texture = "mask.png" }

        [[clips]]
        clip = "idle"
        name = "wait"

        [[clips]]
        file = "clips/walk.glb"
        name = "walk"
        rename_joints = { "Bip01 Tip" = "hand" }
        root_motion = "hand"
        events = [{ name = "step", time = 0.25 }]
        "#,
    )
    .unwrap();
    assert_eq!((rig.name(), mesh_names(&rig)), ("guard", vec!["sword_short", "body"]));
    assert_eq!((clip_names(&rig), rig.joints().len()), (vec!["wait", "walk"], 2));
    assert_eq!(rig.masks()[0].weights, [0.0, 0.5]);
    let (walk, material) = (&rig.clips()[1], &rig.materials()[0]);
    assert_eq!((&*walk.events()[0].name, walk.events()[0].time), ("step", 0.25));
    assert_near(walk.travel(1.0), Vec3::X * 2.0);
    assert_near(posed(&rig, 1, 1.0)[0], Vec3::ZERO);
    let Tinting::Mask(mask) = material.tinting else { panic!("{:?}", material.tinting) };
    for texture in [mask, material.base_color_texture.unwrap()] {
        assert_eq!(rig.textures()[texture.index()].pixels, [7; 8]);
    }
}

#[test]
fn a_mistake_in_a_manifest_is_placed_and_explained() {
    for (manifest, words) in [
        ("hidden = []", "hero.toml: line 2: unknown field `hidden`"),
        ("\nname = ", "hero.toml: line 3"),
        ("hide = ['axe*']", r#"hide: no mesh named "axe*"; the rig has "sword_short""#),
        ("masks.arm = { elbow = 1 }", r#"mask "arm": no joint named "elbow""#),
        ("materials.iron.tinting = 'none'", r#"no material named "iron""#),
        ("[[clips]]\nname = 'a'", "clips entry 1: it needs a `file`"),
        ("[[clips]]\nclip = 'run'", r#"no clip named "run"; the rig has "idle", "pose""#),
        ("[[clips]]\nclip = 'idle'\nname = 'pose'", r#"a clip named "pose" already"#),
        ("[[clips]]\nfile = 'art/hero.glb'\nname = 'a'", r#"choose one of ["idle", "pose"]"#),
        ("[[clips]]\nfile = 'gone.glb'", r#"hero.toml: clips entry 1, file "gone.glb""#),
        ("[[clips]]\nfile = '../walk.glb'", "outside the model's folder"),
        ("[[clips]]\nfile = 'clips/broken.glb'", "broken.glb: the file is cut short"),
        ("[[clips]]\nfile = 'hero.toml'", "a manifest inside a manifest"),
    ] {
        assert_refused(assemble(manifest), words);
    }
}
