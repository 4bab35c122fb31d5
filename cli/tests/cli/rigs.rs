//! `inspect`, `pose`, `render` and `bench`.

use std::process::Command;

use serde_json::{Value, json};

use crate::gltf_file::{Gltf, TRIANGLE};
use crate::recordings::Desk;

/// With `a.glb`: a triangle, and a clip that lifts it a metre a second for two seconds.
fn desk() -> Desk {
    let (desk, mut file) = (Desk::new(), Gltf::skinned());
    file.clip((1, "translation"), "LINEAR", &[0.0, 2.0], &[[0.0; 3], [0.0, 2.0, 0.0]])["name"] =
        "lift".into();
    file.json["nodes"][2]["name"] = "body\nv 9 9 9".into();
    desk.write("a.glb", file.glb());
    desk
}

fn report(desk: &Desk, line: &str) -> Value {
    serde_json::from_str(&desk.run(line, 0)[0]).unwrap()
}

fn picture(desk: &Desk, line: &str) -> image::RgbImage {
    desk.run(&format!("{line} --size 200x120 --out a.png"), 0);
    image::load_from_memory(&desk.read("a.png")).unwrap().into_rgb8()
}

#[test]
fn inspect_describes_a_rig() {
    let rig = report(&desk(), "inspect a.glb --json");
    assert_eq!((&rig["joints"], &rig["triangles"]), (&json!(2), &json!(1)));
    assert_eq!(rig["clips"], json!([{"name": "lift", "duration": 2.0}]));
    assert_eq!(rig["warnings"], json!([]));
}

#[test]
fn pose_writes_the_posed_vertices_and_clamps_time() {
    let desk = desk();
    for (poses, time, lift) in
        [("cpu", 0.5, 0.5), ("gpu", 0.5, 0.5), ("cpu", 7.0, 2.0), ("gpu", -1.0, 0.0)]
    {
        desk.run(&format!("pose a.glb --clip lift --time {time} --out a.obj --poses {poses}"), 0);
        let text = String::from_utf8(desk.read("a.obj")).unwrap();
        let vertices = text.lines().filter_map(|line| line.strip_prefix("v "));
        let found: Vec<f32> =
            vertices.flat_map(|v| v.split(' ')).map(|n| n.parse().unwrap()).collect();
        let wanted = TRIANGLE.map(|[x, y, z]| [x, y + lift, z]).concat();
        assert_eq!(found.len(), wanted.len(), "{text}");
        assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-4), "{poses}: {text}");
    }
}

#[test]
fn render_draws_one_crowd_with_either_poses_and_with_no_culling() {
    let desk = desk();
    let scene = "render --characters 25 --clip walk --time 0.3 --camera street --no-lod";
    let gpu = picture(&desk, scene);
    assert_eq!(gpu.dimensions(), (200, 120));
    assert!(gpu.pixels().filter(|&pixel| pixel != &gpu[(0, 0)]).count() > 1000);
    assert_eq!(gpu, picture(&desk, &format!("{scene} --no-cull")));

    let cpu = picture(&desk, &format!("--poses cpu {scene}"));
    let unlike = gpu.iter().zip(cpu.iter()).filter(|(a, b)| a.abs_diff(**b) > 8).count();
    assert!(unlike < 100, "{unlike} values differ");
}

#[test]
fn bench_prints_the_promised_fields() {
    let desk = desk();
    let bench = "bench a.glb --characters 1000 --frames 2 --size 64x64";
    for poses in ["gpu", "cpu"] {
        let frame = report(&desk, &format!("{bench} --poses {poses}"));
        assert!(frame["adapter"].as_str().is_some_and(|name| !name.is_empty()));
        for field in ["frame_ms_median", "frame_ms_p95", "cpu_ms_median", "upload_bytes_per_frame"]
        {
            assert!(frame[field].as_f64().unwrap() > 0.0, "{field} in {frame}");
        }
        assert_eq!(frame["peak_rss_mib"].is_u64(), cfg!(target_os = "linux"));
        assert_eq!((&frame["draw_calls"], &frame["triangles"]), (&json!(1), &json!(1000)));
    }
    let upload = report(&desk, &format!("{bench} --stage upload --json"));
    assert_eq!(
        (&upload["draw_calls"], &upload["upload_bytes_per_frame"]),
        (&json!(0), &json!(60_000))
    );
    assert!(
        report(&desk, &format!("{bench} --stage pose"))["ns_per_character"].as_f64().unwrap() > 0.0
    );
}

#[test]
fn a_retained_crowd_looks_the_same_and_uploads_only_its_changes() {
    let desk = desk();
    let bench = "bench --characters 100 --clip walk --frames 3 --size 160x120";
    let bytes =
        |flags| report(&desk, &format!("{bench} {flags}"))["upload_bytes_per_frame"].clone();
    assert_eq!([bytes("--retained"), bytes("--retained --changing 0.25")], [0, 25 * 96]);

    let render = "render --characters 100 --clip walk";
    let [framed, retained] =
        ["", "--retained"].map(|flag| picture(&desk, &format!("{render} {flag}")));
    let differing = framed.pixels().zip(retained.pixels()).filter(|(a, b)| a != b).count();
    assert!(differing < 5, "{differing} pixels differ");
}

#[test]
fn walls_hide_most_of_the_crowd_and_occlusion_changes_no_pixel() {
    let desk = desk();
    let scene = "--characters 2500 --clip walk --walls --camera street";
    let [(few, culled), (all, whole)] = ["", "--no-occlusion"].map(|flag| {
        let drawn =
            report(&desk, &format!("bench {scene} --size 200x120 --frames 1 {flag}"))["drawn"]
                .as_u64();
        (drawn.unwrap(), picture(&desk, &format!("render {scene} {flag}")))
    });
    assert!(few > 0 && 3 * few < all, "{few} of {all} are drawn");
    assert!(culled == whole);
}

#[test]
fn bad_input_exits_with_2_and_says_why() {
    let desk = desk();
    desk.write("cut.glb", &desk.read("a.glb")[..100]);
    desk.run("convert a.jsonl a.throng", 0);
    for (line, why) in [
        ("inspect missing.glb", "missing.glb"),
        ("render cut.glb --out a.png", "cut.glb"),
        ("pose a.glb --clip dance --out a.obj", "lift"),
        ("pose a.glb --time NaN --out a.obj", "finite"),
        ("render --size 0x5 --out a.png", "16384"),
        ("bench --characters 2000000", "1900000"),
        ("bench --frames 0", "from 1"),
        ("demo a.throng", "it is a recording"),
        ("render a.jsonl --out a.png", "it is a recording"),
        ("pose a.glb --poses cpu --out no/such/a.obj", "no/such/a.obj"),
    ] {
        let [out, errors] = desk.run(line, 2);
        assert!(out.is_empty() && errors.contains(why), "{line}: {errors}");
    }
}

#[test]
fn no_output_replaces_a_rig() {
    let desk = desk();
    let rig = desk.read("a.glb");
    desk.write("bare", &rig);
    for line in ["pose bare --out", "render bare --out", "bench bare --png", "demo bare --out"] {
        for (out, why) in [("./bare", "would replace the input"), ("a.glb", "must end in")] {
            assert!(desk.run(&format!("{line} {out}"), 2)[1].contains(why), "{line} {out}");
            assert_eq!(desk.read(out), rig);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_private_output_stays_private() {
    use std::os::unix::fs::PermissionsExt;

    let desk = desk();
    let out = desk.0.path().join("a.obj");
    desk.write("a.obj", "old");
    std::fs::set_permissions(&out, PermissionsExt::from_mode(0o600)).unwrap();
    desk.run("pose a.glb --poses cpu --out a.obj", 0);
    assert!(desk.read("a.obj").starts_with(b"o body"));
    assert_eq!(out.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn the_status_holds_when_nobody_reads_the_errors() {
    let desk = desk();
    desk.write("cut.jsonl", &desk.read("a.jsonl")[..1000]);
    for (line, status) in [
        ("inspect missing.glb", 2),
        ("convert cut.jsonl whole.throng", 0),
        ("replay a.jsonl --to 1 --size 8x8 --out %d.qoi", 0),
    ] {
        let (_, unread) = std::io::pipe().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
        command.args(line.split(' ')).current_dir(&desk.0).stderr(unread);
        assert_eq!(command.status().unwrap().code(), Some(status), "{line}");
    }
}

#[test]
fn files_outside_the_models_folder_need_a_flag() {
    let (desk, file) = (desk(), Gltf::skinned());
    std::fs::create_dir(desk.0.path().join("models")).unwrap();
    desk.write("models/b.gltf", file.text("../b.bin"));
    desk.write("b.bin", &file.bin);
    assert!(desk.run("inspect models/b.gltf", 2)[1].contains("outside the model's folder"));
    desk.run("inspect models/b.gltf --allow-outside-folder", 0);
    desk.run("check models/b.gltf --no-gpu", 1);
    desk.run("check models/b.gltf --no-gpu --allow-outside-folder", 0);

    desk.run("record models/b.gltf --frames 1 --out b.throng --allow-outside-folder", 0);
    let replay = "replay b.throng --size 8x8 --out b.png";
    assert!(desk.run(replay, 2)[1].contains("--allow-outside-folder"));
    assert_eq!(desk.run(&format!("{replay} --allow-outside-folder"), 0)[1], "");
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_gpu_it_says_what_to_install_and_cpu_poses_still_work() {
    let desk = desk();
    let run = |line: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
        command.envs(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, "none.json")));
        command.args(line.split(' ')).current_dir(&desk.0).output().unwrap()
    };
    let refused = run("render a.glb --out a.png");
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8(refused.stderr).unwrap().contains("mesa-vulkan-drivers"));
    assert!(run("pose a.glb --poses cpu --out a.obj").status.success());
    assert!(run("bench a.glb --stage pose --frames 1").status.success());
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let desk = desk();
    let [help, _] = desk.run("--help", 0);
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let commands: Vec<&str> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"bench"));
    for command in commands.into_iter().filter(|&command| command != "help") {
        let [help, _] = desk.run(&format!("{command} --help"), 0);
        let example = help.split_once("\nExample").map(|(_, example)| example);
        assert!(example.is_some_and(|text| text.contains(&format!("throng {command}"))), "{help}");
    }
}

#[test]
fn a_cooked_rig_gives_the_same_pictures_and_the_same_bytes() {
    let desk = Desk::new();
    desk.write("a.glb", include_bytes!("../../../assets/rigs/mannequin.glb"));
    for line in ["a.glb --out a.rig", "a.glb --out b.rig", "a.rig --out c.rig"] {
        desk.run(&format!("cook {line}"), 0);
    }
    assert!(desk.read("a.rig") == desk.read("b.rig") && desk.read("a.rig") == desk.read("c.rig"));

    for scene in [
        "render --characters 400",
        "render --characters 9 --no-lod",
        "--poses cpu render --characters 9",
    ] {
        let [source, cooked] = ["a.glb", "a.rig"]
            .map(|rig| picture(&desk, &format!("{scene} {rig} --clip walk --time 0.3")));
        assert!(source.pixels().any(|pixel| pixel != &source[(0, 0)]));
        assert!(source == cooked, "{scene}");
    }
    desk.run("check a.rig", 0);
}

#[test]
fn cook_compresses_the_textures_that_it_is_told_to() {
    let mut builder = throng::RigBuilder::mannequin();
    builder.options_mut().levels_of_detail = false;
    for (width, height) in [(8, 8), (1028, 1024)] {
        let pixels = std::iter::repeat_with(|| fastrand::u8(..)).take(4 * width * height);
        builder.add_texture(throng::Texture::new(width as u32, height as u32, pixels.collect()));
    }
    let (desk, rig) = (Desk::new(), builder.build().unwrap());
    desk.write("a.rig", rig.to_bytes());
    for (flag, expected) in
        [("--compress none", [false; 2]), ("", [false, true]), ("--compress all", [true; 2])]
    {
        desk.run(format!("cook a.rig --out b.rig {flag}").trim_end(), 0);
        let cooked = throng::Rig::from_bytes("b.rig", &desk.read("b.rig")).unwrap();
        // Noise does not survive compression.
        assert_eq!([0, 1].map(|at| cooked.textures()[at] != rig.textures()[at]), expected);
    }
}

#[test]
fn cook_never_replaces_its_input() {
    let desk = desk();
    desk.run("cook a.glb --out a.rig", 0);
    desk.write("b.toml", "model = 'a.rig'");
    let cooked = desk.read("a.rig");
    for line in
        ["a.rig --out a.rig", "b.toml --out a.rig", "a.rig --out a.glb", "gone.glb --out a.rig"]
    {
        desk.run(&format!("cook {line}"), 2);
    }
    assert!(desk.read("a.rig") == cooked);

    desk.write("cut.rig", &cooked[..cooked.len() / 2]);
    let [_, error] = desk.run("inspect cut.rig", 2);
    assert!(error.contains("cut.rig") && error.contains("cut short"), "{error}");
}
