//! `inspect` of roles and of clips, `pose` of joints, and `export`.

use serde_json::{Value, json};

use crate::recordings::Desk;

const BVH: &str = "HIERARCHY\nROOT a\u{1b}b\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n}\n\
    MOTION\nFrames: 2\nFrame Time: 0.5\n0\n1\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("a.glb", include_bytes!("../../../assets/rigs/mannequin.glb"));
    desk.write("take.bvh", BVH);
    desk
}

#[test]
fn inspect_describes_a_file_of_clips_with_a_rigs_fields() {
    let desk = desk();
    let (clips, rig) = (desk.json("inspect take.bvh", 0), desk.json("inspect a.glb", 0));
    assert_eq!(clips["clips"], json!([{"name": "take", "duration": 0.5}]));
    assert_eq!((&clips["joint_names"], &clips["roles"]), (&json!(["a\u{1b}b"]), &json!({})));
    assert!(clips.as_object().unwrap().keys().eq(rig.as_object().unwrap().keys()));
    assert!(desk.run("inspect take.bvh", 0)[0].starts_with("take: 1 joints and no mesh"));

    assert_eq!(rig["roles"]["left_lower_arm"], "forearm.L");
    assert!(desk.run("inspect a.glb", 0)[0].contains("\n  right_foot = \"foot.R\"\n"));
}

#[test]
fn a_skeleton_that_is_no_humanoid_gets_the_lines_to_add() {
    let desk = desk();
    desk.write("a.toml", "model = 'a.glb'\n[[clips]]\nfile = 'take.bvh'\nretarget = true");
    let [_, error] = desk.run("inspect a.toml", 2);
    assert!(error.contains("clips entry 1, skeleton of \"take\": it is not a humanoid"), "{error}");
    assert!(error.contains("right_foot = \"JOINT\" }` to its `[[clips]]` entry"), "{error}");
}

#[test]
fn an_exported_rig_has_the_same_joints_in_a_pose() {
    let desk = desk();
    desk.write("a.toml", "model = 'a.glb'\nkeep_clips = ['run']");
    desk.run("export a.toml --out b.glb", 0);
    let [before, after] = ["a.glb --clip run", "b.glb"].map(|rig| {
        desk.run(&format!("pose {rig} --time 0.2 --out pose.json"), 0);
        serde_json::from_slice::<Value>(&desk.read("pose.json")).unwrap()["joints"].take()
    });
    assert_eq!((before.as_object().unwrap().len(), &before["root"]), (24, &json!([0.0, 0.0, 0.0])));
    assert!((1.3..1.7).contains(&before["head"][1].as_f64().unwrap()), "{before}");
    for (name, place) in before.as_object().unwrap() {
        let apart =
            |axis: usize| place[axis].as_f64().unwrap() - after[name][axis].as_f64().unwrap();
        assert!((0..3).all(|axis| apart(axis).abs() < 1e-5), "{name}");
    }

    assert!(desk.run("export a.toml --out a.glb", 2)[1].contains("would replace the input"));
    assert!(desk.run("export a.toml --out b.fbx", 2)[1].contains("must end in .glb"));
}
