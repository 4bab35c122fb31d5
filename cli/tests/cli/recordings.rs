//! `record`, `convert`, `extract`, `diff`, and `inspect` of a recording.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::gltf_file::Gltf;

/// A folder to run commands in, with `a.jsonl`: two characters, for 300 frames.
pub struct Desk(pub TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("a.jsonl", text(0.0));
        desk
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// `b.jsonl`, whose rig has a clip `wave`, and a buffer outside its folder.
    fn write_outside_rig(&self) {
        let mut rig = Gltf::skinned();
        let turn = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.6, 0.8]];
        rig.clip((1, "rotation"), "LINEAR", &[0.0, 1.0], &turn)["name"] = "wave".into();
        fs::create_dir(self.0.path().join("models")).unwrap();
        self.write("models/b.gltf", rig.text("../b.bin"));
        self.write("b.bin", &rig.bin);
        let header = json!({"throng": 1, "fps": 60, "rigs": [{"path": "models/b.gltf"}]});
        let waver = json!({"id": 1, "position": [0, 0, 0], "clips": [{"clip": "wave"}]});
        self.write("b.jsonl", format!("{header}\n{}\n", json!({"characters": [waver]})));
    }

    fn lines(&self, name: &str) -> Vec<Value> {
        serde_json::Deserializer::from_slice(&self.read(name)).into_iter().flatten().collect()
    }

    /// Returns standard output and standard error.
    #[track_caller]
    pub fn run(&self, line: &str, status: i32) -> [String; 2] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
        let output = command
            .args(line.split(' ').filter(|word| !word.is_empty()))
            .current_dir(&self.0)
            .output()
            .unwrap();
        let texts = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert_eq!(output.status.code(), Some(status), "{line}: {texts:?}");
        texts
    }

    #[track_caller]
    pub fn json(&self, line: &str, status: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"), status)[0]).unwrap()
    }
}

/// Character 9 is `nudge` metres off its path from frame 200 on.
fn text(nudge: f64) -> String {
    let frame = |frame: u32| {
        let (time, off) = (f64::from(frame) / 60.0, if frame < 200 { 0.0 } else { nudge });
        let clips = json!([{"clip": "walk", "time": time % 1.0}]);
        let characters = json!([
            {"id": 7, "position": [time, 0, 0], "yaw": time, "clips": clips},
            {"id": 9, "position": [0, off, time]},
        ]);
        format!("{}\n", json!({"frame": frame, "characters": characters}))
    };
    "{\"throng\": 1, \"fps\": 60}\n".to_owned() + &String::from_iter((0..300).map(frame))
}

#[test]
fn text_converts_both_ways_and_stays_the_same() {
    let desk = Desk::new();
    desk.run("convert a.jsonl a.throng", 0);
    desk.run("convert a.throng back.jsonl", 0);
    desk.run("convert a.jsonl exact.throng --lossless", 0);
    assert!(desk.run("diff a.jsonl back.jsonl", 0)[0].contains("within the tolerance"));
    assert!(desk.run("diff a.jsonl exact.throng", 0)[0].contains("exactly"));
    desk.run("diff a.jsonl a.throng --exact", 1);

    let about = desk.json("inspect a.throng", 0);
    let wanted = json!([300, 60.0, 2, false, "mannequin"]);
    let [frames, fps, characters] = ["frames", "fps", "characters"].map(|key| &about[key]);
    assert_eq!(
        json!([frames, fps, characters, about["recovered"], about["rigs"][0]["name"]]),
        wanted
    );
    assert!(desk.run("inspect a.jsonl", 0)[0].starts_with("frames: 300 at 60 fps"));
}

#[test]
fn a_range_includes_both_ends_and_a_track_has_one_character() {
    let desk = Desk::new();
    desk.run("convert a.jsonl part.throng --from 120 --to 180", 0);
    desk.run("extract part.throng --character 9 --out track.jsonl", 0);
    let lines = desk.lines("track.jsonl");
    assert_eq!(
        (lines.len(), &lines[1]["tick"], &lines[61]["time"]),
        (62, &json!(120), &json!(3.0))
    );
    let only = json!({"id": 9, "rig": 0, "position": [0.0, 0.0, 3.0], "rotation": [0.0, 0.0, 0.0, 1.0], "clips": []});
    assert_eq!(lines[61]["characters"], json!([only]));
}

#[test]
fn diff_names_the_first_difference_unless_a_flag_allows_it() {
    let desk = Desk::new();
    desk.write("b.jsonl", text(0.25));
    let found = desk.json("diff a.jsonl b.jsonl", 1);
    let first = ["frame", "character", "field"].map(|key| &found["first"][key]);
    assert_eq!(json!(first), json!([200, 9, "position"]));
    assert_eq!(found["fields"], json!([{"field": "position", "count": 100, "largest": 0.25}]));
    assert!(desk.run("diff a.jsonl b.jsonl", 1)[0].contains("frame 200, character 9: position"));
    assert_eq!(desk.json("diff a.jsonl b.jsonl --position 0.3", 0)["same"], true);
}

#[test]
fn a_cut_or_damaged_file_converts_with_a_warning() {
    let desk = Desk::new();
    desk.run("convert a.jsonl a.throng", 0);
    let mut file = desk.read("a.throng");
    let last_chunk = (0..file.len()).filter(|&at| file[at..].starts_with(b"CHNK")).nth(2).unwrap();
    desk.write("cut.throng", &file[..last_chunk + 30]);
    assert_eq!(desk.json("inspect cut.throng", 0)["recovered"], true);
    assert!(desk.run("convert cut.throng cut.jsonl", 0)[1].contains("recovered 242 frames"));
    assert_eq!(desk.lines("cut.jsonl").len(), 243);

    file[last_chunk - 1] ^= 1;
    desk.write("bad.throng", file);
    let named = "chunk 1: frames 121 to 241 are damaged";
    assert!(desk.run("inspect bad.throng", 0)[0].contains(named));
    assert!(desk.run("convert bad.throng bad.jsonl", 0)[1].contains(named));
    assert!(desk.run("diff a.throng bad.throng", 2)[1].contains(named));
}

#[test]
fn a_failed_command_leaves_its_output_and_its_input() {
    let desk = Desk::new();
    desk.write("bad.jsonl", text(0.0) + "{\"frame\": oops}\n");
    desk.write("old.throng", "precious");
    for (line, cause) in [
        ("convert bad.jsonl old.throng", "throng: \"bad.jsonl\": line 302"),
        ("convert nowhere.jsonl old.throng", "nowhere.jsonl"),
        ("convert a.jsonl old.throng --from 300", "no readable frame from 300 on"),
        ("convert a.jsonl old.throng --from 9 --to 3", "ends before it starts"),
        ("convert a.jsonl ./a.jsonl --to 3", "would replace the input"),
        ("convert a.jsonl a.txt", "must end in .throng or .jsonl"),
        ("extract a.jsonl --character 8 --out old.throng", "no character 8"),
        ("record nowhere.glb --characters 1 --frames 1 --out old.throng", "nowhere.glb"),
    ] {
        let [_, errors] = desk.run(line, 2);
        assert!(errors.contains(cause), "{line}: {errors}");
    }
    assert_eq!(
        (desk.read("old.throng"), desk.read("a.jsonl")),
        ("precious".into(), text(0.0).into())
    );
    assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 3);
}

#[test]
fn the_demo_records_the_same_every_time() {
    let desk = Desk::new();
    desk.write("two.throng", "to be replaced");
    for name in ["one", "two"] {
        desk.run(&format!("record --characters 40 --frames 130 --lossless --out {name}.throng"), 0);
    }
    assert!(desk.run("diff one.throng two.throng", 0)[0].contains("all 130 frames, exactly"));
    assert_eq!(desk.json("inspect one.throng", 0)["characters"], 40);
    desk.run("convert one.throng late.throng --from 60 --lossless", 0);
    desk.run("diff one.throng late.throng", 1);
}

#[test]
fn every_command_lets_a_recordings_rig_leave_its_folder_only_with_the_flag() {
    let desk = Desk::new();
    desk.write_outside_rig();
    for line in [
        "inspect b.jsonl",
        "diff b.jsonl b.jsonl",
        "convert b.jsonl b.throng",
        "convert b.throng c.throng --embed-rigs",
        "extract b.throng --character 1 --out d.throng --embed-rigs",
    ] {
        desk.run(line, 2);
        assert_eq!(desk.run(&format!("{line} --allow-outside-folder"), 0)[1], "", "{line}");
    }
    fs::remove_file(desk.0.path().join("b.bin")).unwrap();
    assert_eq!(desk.run("replay c.throng --size 8x8 --out c.png", 0)[1], "");
}

#[test]
fn a_huge_time_is_printed_with_an_exponent() {
    let desk = Desk::new();
    desk.write("b.jsonl", "{\"throng\": 1, \"fps\": 60}\n{\"time\": 1e300, \"characters\": []}");
    assert!(desk.run("inspect b.jsonl", 0)[0].contains("from 1.000e300 s to 1.000e300 s"));
}
