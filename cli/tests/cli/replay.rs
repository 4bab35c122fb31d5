//! `throng replay`: export, and the viewer.

use std::fs;
use std::process::Command;

use image::RgbImage;
use serde_json::{Value, json};

use crate::gltf_file::Gltf;
use crate::recordings::Desk;

const RED: [f32; 3] = [1.0, 0.0, 0.0];
const GREEN: [f32; 3] = [0.0, 1.0, 0.0];

fn is_red([r, g, b]: [i32; 3]) -> bool {
    r > 60 && r > 3 * g.max(b)
}

fn is_green([r, g, b]: [i32; 3]) -> bool {
    g > 60 && g > 3 * r.max(b)
}

fn count(picture: &RgbImage, test: impl Fn([i32; 3]) -> bool) -> usize {
    picture.pixels().filter(|pixel| test(pixel.0.map(i32::from))).count()
}

fn character(id: u64, position: [f32; 3], tint: [f32; 3]) -> Value {
    json!({"id": id, "position": position, "tint": tint})
}

/// A metre up and `back` metres along +Z, looking along −Z.
fn camera(back: f32) -> Value {
    json!({"position": [0, 1, back], "rotation": [0, 0, 0, 1], "fov": 0.8})
}

impl Desk {
    fn script(&self, name: &str, frames: impl IntoIterator<Item = Value>) {
        let lines = std::iter::once(json!({"throng": 1, "fps": 10})).chain(frames);
        self.write(name, String::from_iter(lines.map(|line| format!("{line}\n"))));
    }

    /// Returns standard error.
    #[track_caller]
    fn export(&self, line: &str, status: i32) -> String {
        let [printed, errors] = self.run(&format!("replay --size 96x64 {line}"), status);
        assert_eq!(printed, "");
        errors
    }

    #[track_caller]
    fn picture(&self, line: &str) -> RgbImage {
        self.export(&format!("{line} --out picture.png"), 0);
        image::load_from_memory(&self.read("picture.png")).unwrap().into_rgb8()
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.path().join(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
        command.current_dir(&self.0).arg("replay").args(line.split(' '));
        command
    }
}

#[test]
fn a_range_has_the_same_pictures_as_the_whole_in_either_format() {
    let desk = Desk::new();
    desk.run("record --characters 6 --frames 5 --fps 4 --out crowd.throng", 0);
    desk.run("convert a.jsonl ghost.throng", 0);
    let job = "crowd.throng --ghost ghost.throng";
    assert!(desk.export(&format!("{job} --out all/%02d.png"), 0).contains("#] 5/5 frames"));
    desk.export(&format!("{job} --from 3 --to 99 --out part/f.qoi"), 0);
    assert_eq!(desk.names("all"), ["00.png", "01.png", "02.png", "03.png", "04.png"]);
    assert_eq!(desk.names("part"), ["f-00003.qoi", "f-00004.qoi"]);

    let whole = |frame| image::load_from_memory(&desk.read(&format!("all/0{frame}.png"))).unwrap();
    for frame in [3, 4] {
        let (_, part) = qoi::decode_to_vec(desk.read(&format!("part/f-0000{frame}.qoi"))).unwrap();
        assert!(part == whole(frame).as_bytes() && part != whole(frame - 1).as_bytes());
    }
    assert!(desk.picture(&format!("{job} --frame 2")) == whole(2).into_rgb8());
}

#[test]
fn each_camera_shows_what_it_should() {
    let desk = Desk::new();
    let cast = [character(1, [0.0; 3], RED), character(2, [6.0, 0.0, 0.0], GREEN)];
    let mut cameras = [(); 4].map(|()| camera(3.0));
    cameras[1]["rotation"] = json!([0, 0, 1, 0]);
    cameras[2] = json!({"position": [6, 1, 9], "rotation": [0, 0, 0, 1], "height": 2.5});
    cameras[3]["fov"] = json!(0);
    desk.script("b.jsonl", cameras.map(|camera| json!({"characters": cast, "camera": camera})));

    let seen = |picture: &RgbImage| [is_red, is_green].map(|test| count(picture, test) > 5);
    desk.export("b.jsonl --out %d.png", 0);
    let [upright, rolled, flat, nonsense] = [0, 1, 2, 3].map(|frame| {
        image::load_from_memory(&desk.read(&format!("{frame}.png"))).unwrap().into_rgb8()
    });
    assert_eq!([&upright, &flat, &nonsense].map(seen), [[true, false], [false, true], [true; 2]]);
    let has_sky = |picture: &RgbImage, y| picture[(0, y)][2] > picture[(0, y)][0] + 30;
    assert!(has_sky(&upright, 0) && !has_sky(&rolled, 0) && has_sky(&rolled, 63));

    assert!(desk.picture("b.jsonl --camera fit") == nonsense);
    assert_eq!(seen(&desk.picture("b.jsonl --follow 2")), [false, true]);
    assert!(desk.export("b.jsonl --follow 3 --out 0.png", 0).contains("no character 3"));
}

#[test]
fn a_ghost_is_translucent_and_starts_with_the_recording() {
    let desk = Desk::new();
    let frame = json!({"characters": [character(1, [-0.8, 0.0, 0.0], RED)], "camera": camera(3.0)});
    desk.script("b.jsonl", [frame.clone(), frame]);
    let ghost = |time, x| json!({"time": time, "characters": [character(1, [x, 0.0, 0.0], GREEN)]});
    desk.script("ghost.jsonl", [ghost(500.0, 50.0), ghost(500.0625, 0.8)]);
    let is_greenish = |[r, g, b]: [i32; 3]| g > r.max(b) + 15;
    for poses in ["cpu", "gpu"] {
        let line = |frame| format!("b.jsonl --ghost ghost.jsonl --poses {poses} --frame {frame}");
        assert_eq!(count(&desk.picture(&line(0)), is_greenish), 0);
        let both = desk.picture(&line(1));
        let [solid, faint] = [count(&both, is_green), count(&both, is_greenish)];
        assert!(count(&both, is_red) > 50 && faint > 50 && solid < faint / 10, "{solid}, {faint}");
    }
}

/// `a.jsonl` as `bad.throng`, whose frames 121 to 241 are damaged.
fn damage(desk: &Desk) {
    desk.run("convert a.jsonl a.throng", 0);
    let mut file = desk.read("a.throng");
    let last_chunk = (0..file.len()).filter(|&at| file[at..].starts_with(b"CHNK")).nth(2).unwrap();
    file[last_chunk - 1] ^= 1;
    desk.write("bad.throng", file);
}

#[test]
fn a_damaged_chunk_is_named_once_and_the_rest_is_exported() {
    let desk = Desk::new();
    damage(&desk);
    let errors = desk.export("bad.throng --from 120 --to 242 --out out/%d.png", 0);
    assert_eq!(errors.matches("chunk 1: frames 121 to 241 are damaged").count(), 1, "{errors}");
    assert_eq!(desk.names("out"), ["120.png", "242.png"]);
}

#[test]
fn a_missing_rig_is_named_and_a_folder_finds_it() {
    let desk = Desk::new();
    let mut rig = Gltf::skinned();
    let turn = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.6, 0.8]];
    rig.clip((1, "rotation"), "LINEAR", &[0.0, 1.0], &turn)["name"] = "wave".into();
    fs::create_dir(desk.0.path().join("art")).unwrap();
    desk.write("flag.glb", rig.glb());
    let header = json!({"throng": 1, "fps": 60, "rigs": [{"path": "flag.glb"}]});
    let clips = json!([{"clip": "wave", "time": 0.5}]);
    let frame = json!({"characters": [{"id": 1, "position": [0, 1, 0], "clips": clips}]});
    desk.write("b.jsonl", format!("{header}\n{frame}\n"));
    desk.run("convert b.jsonl b.throng --lossless", 0);
    let wanted = desk.picture("b.throng");

    fs::rename(desk.0.path().join("flag.glb"), desk.0.path().join("art/flag.glb")).unwrap();
    let errors = desk.export("b.throng --out b.png", 2);
    assert!(errors.contains("flag.glb") && errors.contains("--rigs DIR"), "{errors}");
    for file in ["b.throng", "b.jsonl"] {
        assert!(desk.picture(&format!("{file} --rigs art")) == wanted, "{file}");
    }
}

#[test]
fn one_missing_rig_leaves_out_only_its_own_characters() {
    let desk = Desk::new();
    let rigs = json!([{"path": "lost.glb"}, {"name": "mannequin"}]);
    let mut characters =
        [character(1, [-0.8, 0.0, 0.0], RED), character(2, [0.8, 0.0, 0.0], GREEN)];
    characters[1]["rig"] = json!(1);
    let frame = json!({"rigs": rigs, "characters": characters, "camera": camera(3.0)});
    desk.script("b.jsonl", [frame]);
    desk.run("convert b.jsonl b.throng", 0);
    desk.run("extract b.throng --character 1 --out ghost.throng", 0);

    let errors = desk.export("b.throng --out b.png", 0);
    assert_eq!(errors.matches("rig \"lost\" was not found").count(), 1, "{errors}");
    let picture = desk.picture("b.throng --ghost ghost.throng");
    assert!(count(&picture, is_red) == 0 && count(&picture, is_green) > 50);
    assert!(desk.run("serve b.throng --listen 127.0.0.1:0 --wait 0", 0)[1].contains("\"lost\""));
    assert!(desk.run("convert b.throng c.throng --embed-rigs", 0)[1].contains("not embedded"));
}

#[test]
fn a_failure_leaves_the_output_and_the_input() {
    let desk = Desk::new();
    damage(&desk);
    desk.script("empty.jsonl", []);
    desk.write("old.png", "precious");
    desk.write("odd.png", desk.read("a.throng"));
    let before = desk.names("");
    for (line, cause) in [
        ("a.throng --frame 300 --out old.png", "no frame 300; its last is 299"),
        ("a.throng --from 9 --to 3 --out old.png", "ends before it starts"),
        ("a.throng --ghost nowhere.throng --out old.png", "nowhere.throng"),
        ("a.throng --out old.jpg", "must end in .png or .qoi"),
        ("a.throng --out nowhere/a.png", "cannot write nowhere/a.png"),
        ("a.throng --out old.png/%d.png", "cannot make old.png"),
        ("bad.throng --frame 200 --out old.png", "frames 121 to 241 are damaged"),
        ("empty.jsonl --out old.png", "no frames"),
        ("a.throng --ghost odd.png --out ./odd.png", "would replace the input"),
    ] {
        let errors = desk.export(line, 2);
        assert!(errors.contains(cause), "{line}: {errors}");
    }
    assert_eq!((desk.read("old.png"), desk.names("")), ("precious".into(), before));
}

#[cfg(unix)]
#[test]
fn a_video_goes_through_ffmpeg_and_replaces_nothing_if_that_is_missing_or_fails() {
    let desk = Desk::new();
    desk.write("old.mp4", "precious");
    let film = |status| {
        let mut command = desk.command("a.jsonl --size 96x64 --from 7 --to 9 --out old.mp4");
        let output = command.env("PATH", desk.0.path()).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(film(2).contains("needs ffmpeg, which is not installed"));

    // A stand-in, whose video is the pixels that it was given.
    let stand_in = |status| {
        let script = "#!/bin/sh\nfor last; do :; done\n/bin/cat >$last\nexit";
        desk.write("script", format!("{script} {status}\n"));
        // A file that this process has written may still be open in another test's child.
        let mut install = Command::new("install");
        assert!(
            install.args(["script", "ffmpeg"]).current_dir(&desk.0).status().unwrap().success()
        );
    };
    stand_in(1);
    assert!(film(2).contains("ffmpeg failed"));
    assert_eq!(desk.read("old.mp4"), b"precious");

    stand_in(0);
    film(0);
    desk.export("a.jsonl --from 7 --to 9 --out %d.qoi", 0);
    let pixels = |frame| qoi::decode_to_vec(desk.read(&format!("{frame}.qoi"))).unwrap().1;
    assert!(desk.read("old.mp4") == [7, 8, 9].map(pixels).concat());
}

#[cfg(target_os = "linux")]
mod viewer {
    use super::*;
    use crate::desktop::{App, Desktop};

    fn start<'a>(desktop: &'a Desktop, desk: &Desk, file: &str, frame: &str) -> App<'a> {
        let mut command = desk.command(&format!("--size 400x300 --frame {frame}"));
        let mut app = desktop.start(command.arg(desk.0.path().join(file)));
        app.until_title("the first frame", |title| title.contains(&format!("frame {frame},")));
        app
    }

    /// Does something with xdotool, and waits for the title to say `status`.
    fn expect(app: &mut App, action: &str, status: &str) {
        app.act(action);
        app.until_title(&format!("{status:?} after {action:?}"), |title| title.contains(status));
    }

    #[test]
    fn it_steps_plays_scrubs_and_changes_camera() {
        let (desk, desktop) = (Desk::new(), Desktop::new());
        let cast = [character(1, [0.0; 3], RED), character(2, [6.0, 0.0, 0.0], GREEN)];
        let mut frames = vec![json!({"characters": cast, "camera": camera(3.0)}); 21];
        frames[15]["events"] = json!([{"name": "goal"}]);
        desk.script("b.jsonl", frames);
        let app = &mut start(&desktop, &desk, "b.jsonl", "3");
        let window = app.window();
        let point = |x, y| format!("mousemove --window {window} {x} {y}");

        // With the keys hidden, the event's mark is all that is yellow.
        let is_mark = |[r, g, b]: [i32; 3]| r > 250 && (200..210).contains(&g) && b < 100;
        expect(app, "key h key Right key Right key Left", "frame 4, 0.40 s, paused");
        app.until_screen("a mark", |screen| screen.count(is_mark) == 14);
        expect(app, "key n", "frame 15,");
        expect(app, "key Up key space", "frame 20, 2.00 s, paused at 2x");
        expect(app, "key r", "frame 0, 0.00 s, paused at -2x");
        expect(app, &format!("{} mousedown 1", point(118, 272)), "frame 5,");
        expect(app, &format!("{} mouseup 1", point(245, 100)), "frame 12,");

        let shows = |wanted: [bool; 2]| {
            move |screen: &Desktop| [is_red, is_green].map(|is| screen.count(is) > 50) == wanted
        };
        app.until_screen("the recorded camera", shows([true, false]));
        expect(app, &format!("{} click 1", point(200, 130)), "following 1");
        expect(app, "key Tab", "following 2");
        app.until_screen("the second character", shows([false, true]));
        expect(app, "key 3", "fit camera");
        app.until_screen("both", shows([true, true]));
        let zoom = format!("{} click --repeat 8 --delay 1 4", point(70, 150));
        expect(app, &zoom, "free camera");
        app.until_screen("what was under the cursor", shows([true, false]));
        expect(app, "key 1", "recorded camera");
        let pan = format!("{} mousedown 3 {} mouseup 3", point(10, 100), point(390, 100));
        expect(app, &pan, "free camera");
        app.until_screen("empty ground", shows([false, false]));
        expect(app, "key 4", "following 2");
        expect(app, "key Left", "frame 11,");
    }

    #[test]
    fn it_steps_and_plays_across_damage() {
        let (desk, desktop) = (Desk::new(), Desktop::new());
        damage(&desk);
        let mut app = start(&desktop, &desk, "bad.throng", "120");
        app.until_screen("a red stretch", |screen| screen.count(|c| c == [240, 70, 70]) > 1000);
        expect(&mut app, "key Right", "frame 242,");
        let middle = format!("mousemove --window {} 230 272 click 1", app.window());
        expect(&mut app, &middle, "damaged");
        expect(&mut app, "key Up key space", "frame 299,");
        app.act("key Escape");
        assert_eq!(app.finish(), "");
    }

    #[test]
    fn without_a_display_it_points_to_export() {
        let desk = Desk::new();
        let mut command = desk.command("a.jsonl");
        let output = command.env("SDL_VIDEO_DRIVER", "x11").env_remove("DISPLAY").output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("no display; --out"));
    }
}
