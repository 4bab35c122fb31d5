//! What every command prints of the names in users' files.

use serde_json::json;

use crate::recordings::Desk;

/// Clears the screen in two ways, reverses what follows, and starts a line in two ways.
const NAME: &str = "é\u{1b}[2J\u{9b}2J\u{202e}\u{2067}\u{2028}\nforged";

#[test]
fn no_name_drives_the_terminal_reorders_text_or_starts_a_line() {
    let (desk, name) = (Desk::new(), json!(NAME));
    desk.write("a.glb", include_bytes!("../../../assets/rigs/mannequin.glb"));
    let renamed = format!("rename_joints = {{ head = {name} }}\nroles = {{ head = {name} }}");
    let clip = format!("[[clips]]\nclip = 'run'\nname = {name}");
    desk.write("a.toml", format!("name = {name}\nmodel = 'a.glb'\n{renamed}\n{clip}"));
    desk.write("bad.toml", format!("model = {name}"));
    desk.write(
        "b.jsonl",
        json!({"throng": 1, "fps": 60, "rigs": [{"name": NAME, "path": NAME}]}).to_string(),
    );

    for (line, status) in [
        ("inspect a.toml", 0),
        ("inspect a.toml --json", 0),
        ("inspect b.jsonl", 0),
        ("inspect bad.toml", 2),
        (&format!("check --no-gpu {NAME}"), 1),
        (&format!("check --no-gpu --json {NAME}"), 1),
        (&format!("inspect a.glb {NAME}"), 2),
    ] {
        let text = desk.run(line, status).concat();
        let is_plain = |c: char| matches!(c, ' '..='~' | '\n' | 'é');
        assert!(text.contains('é') && text.chars().all(is_plain), "{line:?}: {text:?}");
        assert!(!text.contains("\nforged"), "{line:?}: {text:?}");
    }
    let about = desk.json("inspect a.toml", 0);
    assert_eq!([&about["name"], &about["roles"]["head"]], [&name; 2]);
}
