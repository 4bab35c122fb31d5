//! `throng demo`, with a display and without.

use std::fs::File;
use std::process::Command;

use crate::desktop::Desktop;
use crate::gltf_file::Gltf;

fn demo(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
    command.arg("demo").args(args.split(' '));
    command
}

fn is_sunlit_ground([r, g, b]: [i32; 3]) -> bool {
    r > 180 && (2..20).contains(&(r - g)) && (2..20).contains(&(g - b))
}

fn is_shadow([r, g, b]: [i32; 3]) -> bool {
    (100..130).contains(&r) && (2..14).contains(&(g - r)) && (5..22).contains(&(b - g))
}

fn is_vivid(color: [i32; 3]) -> bool {
    color.iter().max().unwrap() - color.iter().min().unwrap() > 100
}

#[test]
fn it_draws_takes_keys_and_survives_resizing_and_minimising() {
    let desktop = Desktop::new();
    let mut app = desktop.start(&mut demo("--characters 12 --size 400x300"));
    let has =
        |count: &'static str| move |title: &str| title.contains(&format!(" {count} characters"));
    app.until_title("the first frame", has("12"));
    let window = app.window();

    let is_key_name = |[r, g, b]: [i32; 3]| r > 225 && (175..210).contains(&g) && b < 100;
    app.until_screen("the overlay", |screen| screen.count(is_key_name) > 20);
    let is_white = |color: [i32; 3]| color.iter().all(|&channel| channel > 245);
    let brief = desktop.count(is_white);
    app.act("key s");
    app.until_screen("the statistics", |screen| screen.count(is_white) > brief + 100);
    app.act("key s key h key Up key Up key Down");
    app.until_title("growing", has("24"));
    app.until_screen("a crowd with shadows", |screen| {
        screen.count(is_sunlit_ground) > 30_000
            && screen.count(is_shadow) > 300
            && screen.count(is_vivid) > 500
    });

    // No clothes are magenta or lime, but most levels of detail are.
    let is_level =
        |[r, g, b]: [i32; 3]| (r.min(b) > g + 90) || (g > 190 && g > r + 50 && g > b + 90);
    assert_eq!(desktop.count(is_level), 0);
    app.act("key l");
    app.until_screen("levels of detail", |screen| screen.count(is_level) > 200);

    app.act(&format!("windowsize {window} 640 480"));
    app.until_screen("a larger picture", |screen| screen.count(is_sunlit_ground) > 400 * 300);
    app.act(&format!("windowminimize {window}"));
    app.until_screen("an empty screen", |screen| screen.count(is_sunlit_ground) == 0);
    app.act(&format!("windowactivate {window}"));
    app.until_title("restoring", has("24"));

    // Seen from above there is no sky.
    let is_sky = |[r, g, b]: [i32; 3]| r > 160 && g > r + 5 && b > g + 10 && b > 225;
    app.until_screen("the sky", |screen| screen.count(is_sky) > 3000);
    app.act(&format!("mousemove --window {window} 400 200 mousedown 1"));
    app.act("mousemove_relative 0 60 mousemove_relative 0 100 mouseup 1");
    app.until_screen("looking down", |screen| screen.count(is_sky) < 500);

    app.act("key Down key Escape");
    assert!(app.finish().contains(" 12 characters"));
}

#[test]
fn it_stops_after_a_number_of_frames_with_either_poses() {
    let desktop = Desktop::new();
    for poses in ["cpu", "gpu"] {
        let args = format!("--poses {poses} --frames 3 --characters 4 --size 200x150");
        let printed = desktop.start(&mut demo(&args)).finish();
        assert!(printed.starts_with("3 frames; at the end, 4 characters"), "{printed}");
    }
}

#[test]
fn it_draws_a_rig_anew_when_its_file_changes() {
    let (desktop, folder) = (Desktop::new(), tempfile::tempdir().unwrap());
    let [model, log] = ["hero.glb", "log"].map(|name| folder.path().join(name));
    let mannequin = include_bytes!("../../../assets/rigs/mannequin.glb");
    let mut black = Gltf::skinned();
    let paint = serde_json::json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}});
    black.primitive()["material"] = black.push("materials", paint).into();
    for poses in ["cpu", "gpu"] {
        std::fs::write(&model, mannequin).unwrap();
        let mut command = demo(&format!("--poses {poses} --characters 12 --size 400x300"));
        let mut app = desktop.start(command.arg(&model).stderr(File::create(&log).unwrap()));
        let warnings = || std::fs::read_to_string(&log).unwrap().matches("keeping the rig").count();
        app.until_title("the first frame", |title| title.contains("12 characters"));
        app.act("key h");

        std::fs::write(&model, &mannequin[..5000]).unwrap();
        app.until("a warning", |_| (warnings() > 0).then_some(()));
        // The screen is black around the window.
        let lit = |screen: &Desktop| screen.count(|color| color != [0; 3]);
        app.until_screen("the old rig", |screen| lit(screen) > 400 * 300 - 500);
        std::fs::write(&model, black.glb()).unwrap();
        app.until_screen("the new rig", |screen| {
            (100_000..400 * 300 - 2000).contains(&lit(screen))
        });
        app.act("key Escape");
        app.finish();
        assert_eq!(warnings(), 1);
    }
}

#[test]
fn without_a_display_it_writes_a_picture() {
    for poses in ["cpu", "gpu"] {
        let folder = tempfile::tempdir().unwrap();
        let output = demo(&format!("--poses {poses} --characters 12 --size 400x300"))
            .current_dir(&folder)
            .env("SDL_VIDEO_DRIVER", "x11")
            .env_remove("DISPLAY")
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stdout).contains("throng-demo.png"));

        let picture = image::open(folder.path().join("throng-demo.png")).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), (400, 300));
        let counts = [is_sunlit_ground, is_shadow, is_vivid]
            .map(|test| picture.pixels().filter(|pixel| test(pixel.0.map(i32::from))).count());
        assert!(counts[0] > 50_000 && counts[1] > 500 && counts[2] > 500, "{poses}: {counts:?}");
    }
}
