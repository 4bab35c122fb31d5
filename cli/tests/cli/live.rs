//! `serve` and `watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::json;

use crate::gltf_file::Gltf;
use crate::recordings::Desk;

/// `throng serve`, until the test ends.
struct Server {
    process: Child,
    url: String,
}

impl Server {
    fn start(desk: &Desk, line: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
        command.args(format!("serve --listen 127.0.0.1:0 --wait 60 {line}").split(' '));
        let mut process = command.current_dir(&desk.0).stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next();
        Self { process, url: url.expect("it printed no address").unwrap() }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// `a.jsonl` with a rig of its own, as `b.jsonl`.
fn with_flag(desk: &Desk) {
    let mut rig = Gltf::skinned();
    let turn = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.6, 0.8]];
    rig.clip((1, "rotation"), "LINEAR", &[0.0, 1.0], &turn)["name"] = "walk".into();
    desk.write("flag.glb", rig.glb());
    let text = String::from_utf8(desk.read("a.jsonl")).unwrap();
    let header = json!({"throng": 1, "fps": 60, "rigs": [{"name": "a", "path": "flag.glb"}]});
    desk.write("b.jsonl", format!("{header}\n{}", text.split_once('\n').unwrap().1));
}

#[test]
fn what_is_saved_matches_what_was_served_and_brings_its_rig() {
    let desk = Desk::new();
    with_flag(&desk);
    let mut server = Server::start(&desk, "b.jsonl --fps 1000 --token right");
    let watch = format!("watch {} --cache cache --out saved.throng", server.url);
    assert!(
        desk.run(&format!("{watch} --token wrong"), 2)[1].contains("token is missing or wrong")
    );
    assert_eq!(desk.run(&format!("{watch} --token right"), 0), ["", ""]);
    assert!(server.process.wait().unwrap().success());
    desk.run("diff b.jsonl saved.throng", 0);

    std::fs::remove_file(desk.0.path().join("flag.glb")).unwrap();
    assert_eq!(desk.run("replay saved.throng --size 32x32 --out saved.png", 0), ["", ""]);
}

#[test]
fn the_demo_streams_as_it_records() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--characters 20 --fps 200 --lossless");
    desk.run(&format!("watch {} --frames 50 --out saved.throng", server.url), 0);
    desk.run("record --characters 20 --fps 200 --frames 50 --lossless --out demo.throng", 0);
    assert!(desk.run("diff demo.throng saved.throng", 0)[0].contains("exactly"));
}

#[test]
fn bad_addresses_are_named() {
    let desk = Desk::new();
    let server = Server::start(&desk, "a.jsonl");
    let taken = server.url.replace("ws://", "serve a.jsonl --listen ");
    for (line, cause) in [
        ("serve a.jsonl --listen 0.0.0.0:0", "needs a token"),
        ("serve a.jsonl --listen 7878", "cannot listen at 7878"),
        (&taken, "cannot listen at 127.0.0.1"),
        (&server.url.replace("ws://", "watch --out b.throng http://"), "must be ws://HOST:PORT"),
    ] {
        let [_, errors] = desk.run(line, 2);
        assert!(errors.contains(cause), "{line}: {errors}");
    }
    assert!(!desk.0.path().join("b.throng").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn another_client_can_follow_the_documented_protocol() {
    let desk = Desk::new();
    with_flag(&desk);
    let server = Server::start(&desk, "b.jsonl --fps 150 --token right");
    // The system's own Python is the one that has Debian's packages.
    let mut python = Command::new("/usr/bin/python3");
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/live_client.py"));
    let output = python.args([&server.url, "right"]).stderr(Stdio::inherit()).output().unwrap();
    let report: serde_json::Value =
        serde_json::from_slice(&output.stdout).expect("the client failed");
    let wanted = json!({
        "wrong_token": 401, "other_origin": 403, "garbage": 1002, "version": 1, "fps": 60.0,
        "rig_file": "flag.glb", "frames": 300, "late_start": "S", "close": 1000,
    });
    assert_eq!(report, wanted);
}

#[cfg(target_os = "linux")]
#[test]
fn the_viewer_plays_a_stream_to_its_end() {
    let (desk, desktop) = (Desk::new(), crate::desktop::Desktop::new());
    let red = json!({"characters": [{"id": 4, "position": [0, 0, 0], "tint": [1, 0, 0]}]});
    let frames = format!("{red}\n").repeat(11);
    desk.write("b.jsonl", format!("{}\n{frames}", json!({"throng": 1, "fps": 10})));
    let server = Server::start(&desk, "b.jsonl");
    let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
    let mut app = desktop.start(command.args(["watch", &server.url, "--size", "400x300"]));
    let end = "ended, 1.00 s, 0 ms buffered, 0 dropped, 1 characters";
    app.until_title("the end", |title| title.contains(end));
    app.until_screen("somebody", |screen| screen.count(|[r, g, b]| r > 3 * g.max(b)) > 50);
    app.act("key 4 key space");
    app.until_title("a pause", |title| title.contains("paused") && title.contains("following 4"));
    app.act("key Escape");
    assert_eq!(app.finish(), "");
}
