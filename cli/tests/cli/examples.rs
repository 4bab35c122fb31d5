//! The library's windowed examples.

use std::process::{Command, Stdio};

use crate::desktop::Desktop;

/// Builds an example, unless it is fresh. Cargo tells tests only where binaries are.
fn example(name: &str) -> Command {
    let built = Command::new(env!("CARGO"))
        .args(["build", "--workspace", "--quiet", "--message-format=json-render-diagnostics"])
        .args(["--example", name])
        .args(std::env::var("THRONG_TEST_FEATURES").map(|list| format!("--features={list}")).ok())
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter();
    let path = messages.filter_map(|message: Result<serde_json::Value, _>| {
        message.unwrap()["executable"].as_str().map(str::to_owned)
    });
    Command::new(path.last().expect("the example did not build"))
}

/// The number before `word` in the arena's title.
fn reading(title: &str, word: &str) -> f32 {
    let number = title.split([':', ',']).find_map(|part| part.strip_suffix(word));
    number.map_or(f32::NAN, |number| number.trim().parse().unwrap())
}

#[test]
fn minimal_draws_a_crowd_and_exits() {
    let desktop = Desktop::new();
    desktop.start(example("minimal").arg("2")).finish();

    let mut app = desktop.start(&mut example("minimal"));
    let is_skin = |[r, g, b]: [i32; 3]| r > g + 20 && g > b + 10;
    app.until_screen("faces on the background", |screen| {
        screen.count(|color| color == [40, 60, 90]) > 100_000 && screen.count(is_skin) > 2000
    });
    app.until_title("the keyboard", |title| title == "minimal");
    app.act("key alt+F4");
    app.finish();
}

#[test]
fn the_arena_can_be_played() {
    let desktop = Desktop::new();
    let mut app = desktop.start(example("arena").arg("30"));
    app.until_title("the first frame", |title| reading(title, "east") == 0.0);
    let window = app.window();
    app.until_screen("both teams, on grass with shadows", |screen| {
        screen.count(|[r, g, b]| r > 2 * g && r > 2 * b && r > 120) > 500
            && screen.count(|[r, g, b]| b > 2 * r && b > g + 50) > 500
            && screen.count(|[r, g, b]| g > r + 5 && g > b + 10 && g < 110) > 3000
    });

    app.act("key space");
    app.until_title("blues to wave back", |title| reading(title, "waving") > 5.0);

    // The hero is always in the middle, and the top middle is between the teams.
    let point = |x: u32, y: u32| format!("mousemove --window {window} {x} {y}");
    app.act(&format!("{} click 1", point(480, 270)));
    app.until_title("a click", |title| reading(title, "selected") == 1.0);
    app.act(&format!("{} mousedown 1 {}", point(5, 5), point(400, 530)));
    app.until_screen("the dragged box", |screen| screen.count(|color| color == [255; 3]) > 3000);
    app.act("mouseup 1");
    app.until_title("the blues", |title| (15.0..=30.0).contains(&reading(title, "selected")));
    app.act(&format!("{} click 1", point(480, 5)));
    app.until_title("a click on nobody", |title| reading(title, "selected") == 0.0);

    // The hero's tint of (1, 0.75, 0.05), in sRGB.
    let is_silhouette = |[r, g, b]: [i32; 3]| r == 255 && (g - 225).abs() < 2 && (b - 63).abs() < 2;
    assert!(desktop.count(is_silhouette) < 50);
    app.act("keydown shift keydown d");
    app.until_title("walking east", |title| reading(title, "east") > 3.0);
    app.act("keyup d keyup shift");
    app.until_screen("the hero behind the wall", |screen| screen.count(is_silhouette) > 500);

    app.act("key Escape");
    app.finish();
}
