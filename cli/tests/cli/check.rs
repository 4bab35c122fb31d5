//! `check`

use std::fs;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::gltf_file::{self, F32, Gltf, TRIANGLE};

const MODES: [&str; 3] = ["--poses=gpu", "--poses=cpu", "--no-gpu"];

/// A folder to run `throng check` in.
struct Folder(TempDir);

impl Folder {
    fn with(rig: &Gltf) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("a.glb", rig.glb());
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
        command.current_dir(self.0.path()).arg("check").args(args.split_whitespace());
        command
    }

    fn run(&self, args: &str, status: i32) -> Output {
        let output = self.command(args).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "check {args}: {output:?}");
        output
    }

    fn report(&self, args: &str, status: i32) -> Value {
        serde_json::from_slice(&self.run(&format!("--json {args}"), status).stdout).unwrap()
    }

    /// The findings in `a.glb`, each as `SEVERITY CODE PLACE`.
    fn findings(&self, args: &str, status: i32) -> Vec<String> {
        let report = self.report(&format!("a.glb {args}"), status);
        assert_eq!(report["passed"], status == 0);
        let line = |finding: &Value| {
            let parts = ["severity", "code", "place"].map(|key| finding[key].as_str().unwrap());
            parts.join(" ").trim_end().to_owned()
        };
        report["files"][0]["findings"].as_array().unwrap().iter().map(line).collect()
    }

    fn sheet(&self, args: &str, status: i32) -> image::RgbaImage {
        self.run(&format!("{args} --sheet sheet.png"), status);
        image::open(self.0.path().join("sheet.png")).unwrap().into_rgba8()
    }
}

/// A triangle that the clip `wave` turns.
fn sound() -> Gltf {
    let mut rig = Gltf::skinned();
    let turn = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.6, 0.8]];
    rig.clip((1, "rotation"), "LINEAR", &[0.0, 1.0], &turn)["name"] = "wave".into();
    rig
}

fn changed(change: impl FnOnce(&mut Gltf)) -> Folder {
    let mut rig = sound();
    change(&mut rig);
    Folder::with(&rig)
}

fn add_scaling(rig: &mut Gltf, name: &str, [from, to]: [f32; 2]) {
    rig.clip((0, "scale"), "LINEAR", &[0.0, 1.0], &[[from; 3], [to; 3]])["name"] = name.into();
}

#[test]
fn sound_rigs_have_no_findings() {
    let folder = changed(|rig| {
        add_scaling(rig, "spawn", [0.0, 1.0]);
        rig.clip((0, "translation"), "LINEAR", &[0.0, 9.0], &[[0.0; 3], [5000.0, 0.0, 0.0]]);
        // Its back is to the first camera.
        rig.attribute("POSITION", F32, &[TRIANGLE[0], TRIANGLE[2], TRIANGLE[1]]);
    });
    folder.write("b.glb", include_bytes!("../../../assets/rigs/mannequin.glb"));
    for mode in MODES {
        let report = folder.report(&format!("a.glb b.glb --deny warnings {mode}"), 0);
        let expected = json!({
            "file": "a.glb", "passed": true, "clips": 3, "joints": 2, "triangles": 1, "findings": [],
        });
        assert_eq!(report["files"][0], expected);
        assert_eq!(report["adapter"].is_string(), mode != "--no-gpu");
    }
}

#[test]
fn a_bad_file_does_not_stop_the_rest() {
    let folder = Folder::with(&sound());
    folder.write("page.glb", "<!DOCTYPE html><html></html>");
    folder.write("cut.glb", &sound().glb()[..100]);
    folder.write("set.toml", "model = 'cut.glb'");
    let report = folder.report("absent.glb page.glb cut.glb set.toml a.glb", 1);
    let files = report["files"].as_array().unwrap();
    let codes = Value::from_iter(files.iter().map(|file| file["findings"][0]["code"].clone()));
    assert_eq!(
        codes,
        json!(["file-unreadable", "not-a-rig", "file-invalid", "file-invalid", null])
    );
    assert!(files[3]["findings"][0]["place"].as_str().unwrap().contains("cut.glb"), "{report}");
    assert_eq!(files[4]["passed"], true);

    let text = String::from_utf8(folder.run("absent.glb a.glb --no-gpu", 1).stdout).unwrap();
    assert!(text.starts_with("absent.glb: FAILED\n  error[file-unreadable]: "), "{text}");
    assert!(text.ends_with("\n1 passed, 1 failed\n"), "{text}");
}

#[test]
fn slips_of_export_are_warnings_that_name_their_place() {
    let expect = |change: fn(&mut Gltf), finding: &str| {
        assert_eq!(changed(change).findings("--no-gpu", 0), [format!("warning {finding}")]);
    };
    expect(|rig| *rig = Gltf::skinned(), "no-clips");
    expect(|rig| rig.json["nodes"][0]["scale"] = json!([100, 100, 100]), "size-suspect");
    expect(|rig| rig.json["nodes"][0]["scale"] = json!([0.01, 0.01, 0.01]), "size-suspect");
    expect(|rig| rig.json["nodes"][0]["translation"] = json!([40, 0, 0]), "far-from-origin");
    expect(|rig| add_scaling(rig, "wave", [1.0, 2.0]), r#"duplicate-clip-name clip "wave""#);
    expect(|rig| add_scaling(rig, "cm", [100.0; 2]), r#"clip-size-suspect clip "cm""#);
    expect(|rig| add_scaling(rig, "gone", [0.0; 2]), r#"clip-draws-nothing clip "gone""#);
    expect(
        |rig| rig.json["nodes"][1] = json!({"name": "root", "translation": [0, 1, 0]}),
        r#"duplicate-joint-name joint "root""#,
    );
    expect(
        |rig| {
            let control = rig.show(json!({"name": "control"}));
            rig.clip((control, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0; 3], [1.0; 3]]);
        },
        r#"clip-moves-nothing clip "clip1""#,
    );
    expect(
        |rig| {
            let mesh = rig.push("meshes", json!({"primitives": [{"attributes": {"POSITION": 0}}]}));
            rig.show(json!({"name": "hat", "mesh": mesh}));
        },
        r#"mesh-left-behind mesh "hat""#,
    );
    expect(
        |rig| _ = rig.attribute("NORMAL", F32, &[[0.0_f32, 0.0, -1.0]; 3]),
        r#"normals-inverted mesh "body""#,
    );
    expect(|rig| rig.texture(&picture(2)), r#"uvs-missing mesh "body""#);
    expect(|rig| rig.texture("absent.png"), r#"texture-missing material "cloth""#);
}

/// A data URI of a white square.
fn picture(side: u32) -> String {
    let mut png = std::io::Cursor::new(Vec::new());
    let square = image::RgbaImage::from_pixel(side, side, [255; 4].into());
    square.write_to(&mut png, image::ImageFormat::Png).unwrap();
    gltf_file::data_uri(png.get_ref())
}

#[test]
fn a_rig_that_shows_nothing_fails() {
    let collapsed = changed(|rig| rig.json["nodes"][0]["scale"] = json!([0, 0, 0]));
    let clear = changed(|rig| {
        rig.attribute("COLOR_0", F32, &[[1.0_f32, 1.0, 1.0, 0.0]; 3]);
        rig.push("materials", json!({"alphaMode": "BLEND"}));
        rig.primitive()["material"] = 0.into();
    });
    assert_eq!(collapsed.findings("--no-gpu", 1), ["error draws-nothing"]);
    for mode in ["--poses=gpu", "--poses=cpu"] {
        assert_eq!(clear.findings(mode, 1), ["error draws-nothing"]);
    }
}

#[test]
fn requirements_and_budgets_hold_to_the_unit() {
    let folder = changed(|rig| {
        rig.influences(0, [0, 1, 0, 0], [0.5, 0.5, 0.0, 0.0]);
        rig.attribute("TEXCOORD_0", F32, &[[0.0_f32; 2]; 3]);
        rig.texture(&picture(4));
    });
    let met = "--no-gpu --require-clip wave --require-joint tip --max-triangles 1 --max-joints 2 \
               --max-influences 2 --max-texture-size 4 --max-materials 1";
    assert_eq!(folder.findings(met, 0), [""; 0]);
    let unmet = "--no-gpu --require-clip Wave --require-joint toe --max-triangles 0 --max-joints 1 \
                 --max-influences 1 --max-texture-size 3 --max-materials 0";
    let expected = [
        r#"error budget-influences mesh "body""#,
        "error budget-joints",
        "error budget-materials",
        r#"error budget-texture-size material "cloth""#,
        "error budget-triangles",
        r#"error clip-missing clip "Wave""#,
        r#"error joint-missing joint "toe""#,
    ];
    assert_eq!(folder.findings(unmet, 1), expected);
    let text = String::from_utf8(folder.run(&format!("a.glb {unmet}"), 1).stdout).unwrap();
    assert!(text.contains(r#"the nearest name is "wave""#), "{text}");
}

#[test]
fn a_code_of_its_own_outranks_warnings() {
    let folder = Folder::with(&Gltf::skinned());
    for (args, status, expected) in [
        ("--deny no-clips", 1, &["error no-clips"][..]),
        ("--deny warnings", 1, &["error no-clips"]),
        ("--deny warnings --warn no-clips", 0, &["warning no-clips"]),
        ("--allow no-clips,texture-missing --deny warnings", 0, &[]),
        ("--allow warnings --max-joints 1", 1, &["error budget-joints"]),
        ("--allow no-clips --max-joints 1 --warn budget-joints", 0, &["warning budget-joints"]),
    ] {
        assert_eq!(folder.findings(&format!("--no-gpu {args}"), status), expected, "{args}");
    }
}

#[test]
fn bad_usage_checks_nothing() {
    let folder = Folder::with(&sound());
    for (args, cause) in [
        ("", "<RIG>"),
        ("a.glb --deny no-clip", "no-clips"),
        ("a.glb --deny no-clips --allow no-clips", "two severities"),
        ("a.glb --no-gpu --sheet a.png", "--no-gpu"),
        ("--sheet a.glb a.glb", ".png"),
    ] {
        let Output { stdout, stderr, .. } = folder.run(args, 2);
        assert!(stdout.is_empty() && String::from_utf8_lossy(&stderr).contains(cause), "{args}");
    }
}

#[test]
fn a_machine_without_a_gpu_is_not_a_bad_rig() {
    let folder = Folder::with(&sound());
    let run = |args| folder.command(args).env("SDL_GPU_DRIVER", "none").output().unwrap();
    let refused = run("a.glb");
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("--no-gpu"));
    assert!(run("a.glb --no-gpu").status.success());
}

#[test]
fn a_closed_pipe_does_not_hide_a_failure() {
    let (_, writer) = std::io::pipe().unwrap();
    let folder = Folder::with(&sound());
    let status = folder.command("a.glb absent.glb --no-gpu").stdout(Stdio::from(writer)).status();
    assert_eq!(status.unwrap().code(), Some(1));
}

#[test]
fn names_stay_text() {
    let folder = changed(|rig| (0..2).for_each(|_| add_scaling(rig, "\u{1b}[2J\nok", [1.0, 2.0])));
    let text = String::from_utf8(folder.run("a.glb --no-gpu", 0).stdout).unwrap();
    assert!(text.lines().count() == 2 && !text.contains('\u{1b}'), "{text:?}");
}

#[test]
fn the_sheet_shows_poses_and_names() {
    let folder = Folder::with(&sound());
    let tile = |sheet: &image::RgbaImage, index: u32| {
        image::imageops::crop_imm(sheet, index * 192 + 1, 40, 191, 192).to_image()
    };
    let sheets = ["gpu", "cpu"].map(|poses| folder.sheet(&format!("a.glb --poses {poses}"), 0));
    for sheet in &sheets {
        assert_eq!(sheet.dimensions(), (1536, 232));
        assert!(tile(sheet, 0).pixels().filter(|pixel| pixel[0] > 100).count() > 2000);
        assert!(tile(sheet, 0) != tile(sheet, 3));
    }
    let renamed =
        changed(|rig| rig.json["animations"][0]["name"] = "歩く, at length".repeat(30).into());
    let renamed = renamed.sheet("a.glb absent.glb", 1);
    assert_eq!(renamed.height(), 252);
    assert!(tile(&renamed, 0) == tile(&sheets[0], 0));
    let label = |sheet, left| image::imageops::crop_imm(sheet, left, 20, 768, 20).to_image();
    assert!(label(&renamed, 0) != label(&sheets[0], 0));
    assert!(label(&renamed, 768) == label(&sheets[0], 768), "a long name stays over its strip");
}

#[test]
fn the_sheet_is_bounded() {
    let folder = changed(|rig| (1..230).for_each(|n| add_scaling(rig, &n.to_string(), [1.0; 2])));
    let output = folder.run("a.glb --poses cpu --sheet sheet.png", 0);
    assert!(String::from_utf8_lossy(&output.stderr).contains("10 more clips did not fit"));
    let (_, height) = image::image_dimensions(folder.0.path().join("sheet.png")).unwrap();
    assert!((8000..=8192).contains(&height));
}
