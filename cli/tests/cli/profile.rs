//! `profile`

use serde_json::{Value, json};

use crate::gltf_file::Gltf;
use crate::recordings::Desk;

const QUICK: &str = "--frames 3 --size 64x64";

/// With `rig.glb`: one triangle and two joints, standing still.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("rig.glb", Gltf::skinned().glb());
    desk
}

fn rows(report: &Value) -> impl Iterator<Item = (&str, &Value)> {
    report["strategies"].as_array().unwrap().iter().flat_map(|series| {
        let rows = series["rows"].as_array().unwrap();
        rows.iter().map(|row| (series["name"].as_str().unwrap(), row))
    })
}

fn each_series(report: &Value, key: &str) -> Value {
    report["strategies"].as_array().unwrap().iter().map(|series| series[key].clone()).collect()
}

#[test]
fn bytes_and_counts_are_those_of_the_rig_and_the_crowd() {
    let report =
        desk().json(&format!("profile rig.glb --characters 25 --budget-ms 1e9 {QUICK}"), 0);
    let mut measured = Vec::new();
    for (strategy, row) in rows(&report) {
        let count = row["characters"].as_u64().unwrap();
        measured.push(format!("{strategy} {count}"));
        let [palettes, instances, states] =
            if strategy == "states" { [0, 0, 60 * count] } else { [2 * 48 * count, 64 * count, 0] };
        let uploads = json!({
            "palettes": palettes, "instances": instances, "states": states,
            "extensions": 0, "blended_lists": 0,
        });
        assert_eq!(row["uploads"], uploads);
        assert_eq!(row["upload_bytes"], palettes + instances + states);
        assert_eq!([&row["drawn"], &row["culled"], &row["frames"]], [count, 0, 3]);
        assert!(strategy == "states" || row["triangles"] == count && row["draw_calls"] == 1);
        for time in ["cycled_ms", "waiting_ms", "upload_ms", "bare_copy_ms"] {
            let spread = ["median", "p95", "p99"].map(|key| row[time][key].as_f64().unwrap());
            assert!(spread[0] > 0.0 && spread.is_sorted(), "{time}: {spread:?}");
        }
    }
    assert_eq!(measured, ["4x4 10", "4x4 25", "3x4 10", "3x4 25", "states 10", "states 25"]);
    assert_eq!(each_series(&report, "largest_crowd"), json!([25, 25, 25]));
    assert_eq!(each_series(&report, "limit_found"), json!([false, false, false]));
}

#[test]
fn a_recording_is_measured_at_its_own_size_or_repeated() {
    let desk = desk();
    let walker = |id: u32| {
        let layers = [json!({"clip": 1, "time": 0.1}), json!({"clip": 2}), json!({"clip": 0})];
        json!({"id": id, "position": [id, 0, 0], "clips": layers[..1 + 2 * (id as usize % 2)]})
    };
    desk.run("record --characters 4 --frames 5 --out walk.throng", 0);
    let report = desk.json(&format!("profile walk.throng {QUICK}"), 0);
    assert_eq!(report["subject"], "walk.throng");
    assert!(rows(&report).map(|(_, row)| &row["characters"]).eq([4; 3]));

    // The first frame is empty, and in the second every other character has three layers.
    desk.run("convert walk.throng walk.jsonl", 0);
    let header = String::from_utf8(desk.read("walk.jsonl")).unwrap();
    let frames = [(0, vec![]), (1, vec![walker(0), walker(1)])]
        .map(|(frame, characters)| json!({"frame": frame, "characters": characters}));
    desk.write(
        "b.jsonl",
        format!("{}\n{}\n{}\n", header.lines().next().unwrap(), frames[0], frames[1]),
    );
    let report = desk.json(&format!("profile b.jsonl --characters 7 {QUICK}"), 0);
    let (_, row) = rows(&report).last().unwrap();
    assert_eq!([&row["drawn"], &row["upload_bytes"]], [7, 7 * 60 + 4 + 3 * 20]);
    assert!(desk.run("profile b.jsonl --clip 1", 2)[1].contains("has its own clips"));
}

#[test]
fn a_size_that_does_not_fit_is_reported_and_the_sweep_goes_on() {
    let line = format!("profile rig.glb --characters {} --memory-mib 1 {QUICK}", usize::MAX);
    let report = desk().json(&line, 0);
    assert!(rows(&report).map(|(_, row)| &row["characters"]).eq([10, 100, 10, 100, 10, 100]));
    for skipped in each_series(&report, "skipped").as_array().unwrap() {
        let skipped = skipped.as_array().unwrap();
        assert_eq!(skipped[0]["characters"], 1000);
        assert_eq!(skipped.last().unwrap()["characters"], usize::MAX);
        let is_memory = |size: &Value| size["reason"].as_str().unwrap().contains("fit in memory");
        assert!(skipped.iter().all(is_memory));
    }
    let [text, _] = desk().run(&format!("profile rig.glb --memory-mib 0 --html a.html {QUICK}"), 0);
    assert!(text.contains("states at 10 characters: it does not fit in memory"), "{text}");
    assert!(text.contains("states: unknown."), "{text}");
}

#[test]
fn a_name_stays_text_on_the_page_and_in_the_terminal() {
    let desk = desk();
    desk.write("rig.toml", "name = \"</title><script>&amp;\\u001b[2J\"\nmodel = \"rig.glb\"\n");
    let line = format!("profile rig.toml --characters 2 --budget-ms 1e-9 --html a.html {QUICK}");
    let [text, _] = desk.run(&line, 0);
    assert!(text.starts_with("</title><script>&amp;\\u{1b}[2J on ") && !text.contains('\u{1b}'));
    assert!(text.contains("\nstates: 0. Bottleneck: ") && text.contains("no GPU timers"), "{text}");
    assert_eq!(text.contains("software adapter"), throng::Headless::new().unwrap().is_software());

    let page = String::from_utf8(desk.read("a.html")).unwrap();
    assert!(page.contains("<h1>&lt;/title&gt;&lt;script&gt;&amp;amp;\\u{1b}[2J on "));
    assert_eq!(
        ["</title><script", "<script", "://", "<svg"].map(|s| page.matches(s).count()),
        [0, 0, 0, 2]
    );
}

#[test]
fn the_trace_has_frames_whose_stages_nest_in_them() {
    let desk = desk();
    desk.run(&format!("profile rig.glb --characters 9 --trace t.json {QUICK}"), 0);
    let trace: Value = serde_json::from_slice(&desk.read("t.json")).unwrap();
    let slices = trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X");
    let (mut frames, mut frame_end, mut next) = (0, 0, 0);
    for slice in slices {
        let [start, length] = ["ts", "dur"].map(|key| slice[key].as_u64().unwrap());
        if slice["name"].as_str().unwrap().starts_with("9 characters") {
            assert!(start >= frame_end, "{slice}");
            (frames, frame_end, next) = (frames + 1, start + length, start);
        } else {
            assert!(start >= next && start + length <= frame_end, "{slice}");
            next = start + length;
        }
    }
    assert_eq!(frames, 3 * 4 * 3, "strategies × kinds of frame × frames");
}

#[test]
fn a_baseline_passes_fails_or_is_refused_by_name() {
    let desk = desk();
    let line = format!("profile rig.glb --characters 5 {QUICK}");
    let mut slow = desk.json(&line, 0);
    for series in slow["strategies"].as_array_mut().unwrap() {
        series["rows"][0]["cycled_ms"]["median"] = json!(1e6);
        series["rows"][0]["upload_ms"]["median"] = json!(1e6);
    }
    let against = |change: &dyn Fn(&mut Value), line: &str, status| {
        let mut old = slow.clone();
        change(&mut old);
        desk.write("old.json", old.to_string());
        desk.run(&format!("{line} --baseline old.json"), status).concat()
    };
    assert!(against(&|_| (), &line, 0).contains("No regression beyond the noise in the 3 rows"));
    let said =
        against(&|old| old["strategies"][2]["rows"][0]["upload_bytes"] = json!(299), &line, 1);
    assert!(said.contains("states at 5 characters has upload_bytes 300; it had 299"), "{said}");

    let said = against(&|old| old["adapter"] = json!("Voodoo 2"), &line, 2);
    assert!(said.contains("old.json: the baseline is from the adapter \"Voodoo 2\""), "{said}");
    desk.write("other.glb", Gltf::rigid().glb());
    for (from, to, refusal) in [
        ("rig.glb", "other.glb", "is of \"rig\", and this is \"other\""),
        ("64x64", "32x32", "has size 64x64, and this run has 32x32"),
        ("characters 5", "characters 6", "has none of this run's crowd sizes"),
        ("--frames", "--html old.json --frames", "would replace the input"),
        ("--frames", "--html no/a.html --frames", "there is no such folder"),
    ] {
        let said = against(&|_| (), &line.replace(from, to), 2);
        assert!(said.contains(refusal), "{said}");
    }
    assert!(
        against(&|old| *old = json!({}), &line, 2).contains("not from `throng profile --json`")
    );
}
