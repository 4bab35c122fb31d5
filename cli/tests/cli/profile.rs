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
    let report = desk().json(
        &format!("profile rig.glb --characters 25 --changing 0.2 --budget-ms 1e9 {QUICK}"),
        0,
    );
    let mut measured = Vec::new();
    for (strategy, row) in rows(&report) {
        let count = row["characters"].as_u64().unwrap();
        measured.push(format!("{strategy} {count}"));
        let [palettes, instances, states, changes] = match strategy {
            "states" => [0, 0, 60 * count, 0],
            "retained" => [0, 0, 0, 96 * count / 5],
            _ => [2 * 48 * count, 64 * count, 0, 0],
        };
        let uploads = json!({
            "palettes": palettes, "instances": instances, "states": states,
            "extensions": 0, "blended_lists": 0, "changes": changes,
        });
        assert_eq!(row["uploads"], uploads);
        assert_eq!(row["upload_bytes"], palettes + instances + states + changes);
        assert_eq!([&row["drawn"], &row["culled"], &row["frames"]], [count, 0, 3]);
        assert!(palettes == 0 || row["triangles"] == count && row["draw_calls"] == 1);
        for time in ["cycled_ms", "waiting_ms", "upload_ms", "bare_copy_ms"] {
            let spread = ["median", "p95", "p99"].map(|key| row[time][key].as_f64().unwrap());
            assert!(spread[0] > 0.0 && spread.is_sorted(), "{time}: {spread:?}");
        }
    }
    let strategies = ["4x4", "3x4", "states", "retained"];
    assert_eq!(measured, strategies.map(|name| [10, 25].map(|n| format!("{name} {n}"))).concat());
    assert_eq!(each_series(&report, "largest_crowd"), json!([25, 25, 25, 25]));
    assert_eq!(each_series(&report, "limit_found"), json!([false, false, false, false]));
    assert_eq!(report["breakdown"]["characters"], 25);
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
    assert!(rows(&report).map(|(_, row)| &row["characters"]).eq([4; 4]));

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
    let (_, row) = rows(&report).find(|(name, _)| *name == "states").unwrap();
    assert_eq!([&row["drawn"], &row["upload_bytes"]], [7, 7 * 60 + 4 + 3 * 20]);
    assert!(desk.run("profile b.jsonl --clip 1", 2)[1].contains("has its own clips"));
}

/// Writes `b.jsonl`. Frame 0 has one mannequin and frame 1 nobody. Frame 2 has 13 near mannequins, of
/// which 3 blend, 2 turn a joint and 1 is a ghost; 20 far ones; and 4 of `rig.glb`, with palettes.
fn record_a_battle(desk: &Desk) {
    let soldier = |id: u32| {
        let position = if id < 13 {
            [f64::from(id) * 0.3 - 1.8, 0.0, -3.0]
        } else {
            [f64::from(id) - 23.0, 0.0, -25.0]
        };
        let mut soldier =
            json!({"id": id, "position": position, "clips": [{"clip": "walk", "time": 0.11}]});
        match id {
            0..3 => soldier["clips"] = json!([{"clip": "walk"}, {"clip": "run"}]),
            3..5 => soldier["overrides"] = json!([{"joint": "spine", "turn": [0, 1, 0, 0]}]),
            5 => soldier["ghost"] = json!(true),
            _ => {}
        }
        soldier
    };
    let palette = [[1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]; 2];
    let ragdoll = |id: u32| json!({"id": id, "rig": 1, "position": [0, 0, -4], "palette": palette});
    let battle = Vec::from_iter((0..33).map(soldier).chain((33..37).map(ragdoll)));
    let camera = json!({"position": [0, 1, 0], "rotation": [0, 0, 0, 1], "fov": 1.4});
    let rigs = json!([{"name": "mannequin"}, {"path": "rig.glb"}]);
    let frames = [vec![soldier(9)], vec![], battle]
        .map(|all| format!("{}\n", json!({"characters": all, "camera": camera})));
    desk.write(
        "b.jsonl",
        format!("{}\n{}", json!({"throng": 1, "fps": 60, "rigs": rigs}), frames.concat()),
    );
}

fn each<'a>(list: &'a Value, key: &'a str) -> impl Iterator<Item = &'a Value> {
    list.as_array().unwrap().iter().map(move |item| &item[key])
}

fn sum(list: &Value, key: &str) -> u64 {
    each(list, key).map(|number| number.as_u64().unwrap()).sum()
}

#[test]
fn the_heaviest_frame_is_broken_down_by_rig_level_and_feature() {
    let desk = desk();
    record_a_battle(&desk);
    let report = desk.json(&format!("profile b.jsonl --pose-error 0 --changing 0 {QUICK}"), 0);
    let frame = &report["breakdown"];
    assert_eq!([&frame["frame"], &frame["characters"]], [2, 37]);

    let rigs = &frame["rigs"];
    assert!(each(rigs, "name").eq(["mannequin", "rig"]) && each(rigs, "characters").eq([33, 4]));
    for key in ["drawn", "triangles"] {
        assert_eq!(frame[key], sum(rigs, key));
        assert_eq!(rigs[0][key], sum(&rigs[0]["levels"], key));
    }
    assert!(rigs[0]["levels"].as_array().unwrap().len() > 1, "{rigs}");
    assert_eq!([&rigs[0]["blending_poses"], &rigs[0]["overridden_poses"]], [3, 2]);
    assert_eq!(frame["own_poses"], sum(rigs, "near_poses") + 5);
    // A pose from the CPU has a box of 32 bytes before its two joints.
    assert_eq!(frame["uploads"]["palettes"], 4 * (32 + 2 * 48));
    assert!(rigs[1]["upload_bytes"].as_u64() > Some(4 * (60 + 32 + 2 * 48)));
    assert!(sum(rigs, "upload_bytes").abs_diff(frame["upload_bytes"].as_u64().unwrap()) < 32);

    let features = &frame["features"];
    assert!(each(features, "name").eq(["layers", "overrides", "palettes", "ghosts"]), "{features}");
    assert!(each(features, "characters").eq([3, 2, 4, 1]), "{features}");
    assert!(features[2]["upload_bytes"].as_u64() > Some(4 * (32 + 2 * 48)), "{features}");
    assert_eq!(features[2]["own_poses"], -4, "the GPU would pose them instead");

    // Those with extras, and the ghost, are not retained; but everybody is drawn.
    let (_, retained) = rows(&report).last().unwrap();
    assert_eq!([&retained["uploads"]["states"], &retained["uploads"]["changes"]], [7 * 60, 0]);
    assert_eq!(retained["drawn"], frame["drawn"]);
}

#[test]
fn the_flags_that_it_advises_do_what_it_said() {
    let desk = desk();
    record_a_battle(&desk);
    let line = "profile b.jsonl --level-error 0 --frames 1 --size 64x64";
    let report = desk.json(line, 0);
    let mut flags = Vec::from_iter(each(&report["advice"], "flags").map(|it| it.as_str().unwrap()));
    flags.sort_unstable();
    for wanted in ["--changing 0.02", "--level-error 1", "--without palettes"] {
        assert!(flags.contains(&&*format!("--frame 2 {wanted}")), "{flags:?}");
    }
    assert!(!flags.concat().contains("ghosts"), "one ghost costs next to nothing");
    for advice in report["advice"].as_array().unwrap() {
        let flags = advice["flags"].as_str().unwrap();
        let tried = desk.json(&format!("{line} {flags}"), 0);
        if flags.contains("--changing") {
            assert_eq!(rows(&tried).last().unwrap().1["upload_bytes"], advice["upload_bytes"]);
        } else {
            for figure in ["triangles", "own_poses", "upload_bytes"] {
                assert_eq!(tried["breakdown"][figure], advice[figure], "{flags}: {figure}");
            }
        }
    }
}

#[test]
fn any_frame_can_be_chosen_and_a_bad_choice_is_refused_by_name() {
    let desk = desk();
    record_a_battle(&desk);
    let [text, _] = desk.run(&format!("profile b.jsonl --frame 0 --html a.html {QUICK}"), 0);
    for shown in [text, String::from_utf8(desk.read("a.html")).unwrap()] {
        let has = |part| shown.contains(part);
        assert!(has("Frame 0, with 1 character,") && has("By level of detail"), "{shown}");
        assert!(!has("By feature"), "{shown}");
    }
    for (line, refusal) in [
        ("b.jsonl --frame 1", "b.jsonl: frame 1 is damaged, or has nobody in it"),
        ("b.jsonl --frame 3", "b.jsonl: there is no frame 3; its last is 2"),
        ("rig.glb --frame 0", "only to a recording"),
        ("rig.glb --without layers", "only to a recording"),
        ("rig.glb --pose-error inf", "a finite number of pixels"),
        ("rig.glb --pose-budget-mib 129", "1..=128"),
    ] {
        let [_, said] = desk.run(&format!("profile {line}"), 2);
        assert!(said.contains(refusal), "{said}");
    }
}

#[test]
fn a_spent_pose_budget_is_named() {
    let line = "profile rig.glb --characters 12000 --pose-error 0 --pose-budget-mib 1 --no-cull";
    let [text, _] = desk().run(&format!("{line} --budget-ms 1e9 --frames 1 --size 16x16"), 0);
    assert!(text.contains("CrowdOptions::pose_budget is spent"), "{text}");
}

#[test]
fn a_size_that_does_not_fit_is_reported_and_the_sweep_goes_on() {
    let line = format!("profile rig.glb --characters {} --memory-mib 1 {QUICK}", usize::MAX);
    let report = desk().json(&line, 0);
    assert!(rows(&report).map(|(_, row)| &row["characters"]).eq([10, 100].repeat(4)));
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
    assert!(page.contains("<td>&lt;/title&gt;&lt;script&gt;&amp;amp;\\u{1b}[2J</td>"));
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
    assert_eq!(frames, 4 * 4 * 3, "strategies × kinds of frame × frames");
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
    assert!(against(&|_| (), &line, 0).contains("No regression beyond the noise in the 4 rows"));
    let said =
        against(&|old| old["strategies"][2]["rows"][0]["upload_bytes"] = json!(299), &line, 1);
    assert!(said.contains("states at 5 characters has upload_bytes 300; it had 299"), "{said}");

    let said = against(&|old| old["adapter"] = json!("Voodoo 2"), &line, 2);
    assert!(said.contains("old.json: the baseline is from the adapter \"Voodoo 2\""), "{said}");
    desk.write("other.glb", Gltf::rigid().glb());
    for (from, to, refusal) in [
        ("rig.glb", "other.glb", "is of \"rig\", and this is \"other\""),
        ("64x64", "32x32", "has size 64x64, and this run has 32x32"),
        ("--frames", "--pose-error 2 --frames", "has pose-error unset, and this run has 2"),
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

/// The fixtures are what throng 0.1.0 printed for these commands.
#[test]
fn baselines_from_the_release_are_compared_whole() {
    let desk = Desk::new();
    for (subject, saved) in [
        ("--characters 20", include_str!("../fixtures/baseline-0.1.0-rig.json")),
        ("a.jsonl --characters 20", include_str!("../fixtures/baseline-0.1.0-recording.json")),
    ] {
        let line = format!("profile {subject} {QUICK}");
        let (mut old, new): (Value, _) =
            (serde_json::from_str(saved).unwrap(), desk.json(&line, 0));
        assert_has_every_field(&new, &old, "");

        // Only what belongs to the machine is changed.
        old["adapter"] = new["adapter"].clone();
        old["settings"]["threads"] = new["settings"]["threads"].clone();
        for series in old["strategies"].as_array_mut().unwrap() {
            for row in series["rows"].as_array_mut().unwrap() {
                (row["cycled_ms"]["noise"], row["upload_ms"]["noise"]) = (json!(1e6), json!(1e6));
            }
        }
        desk.write("old.json", old.to_string());
        let compared = desk.json(&format!("{line} --baseline old.json"), 0);
        assert_eq!(compared["baseline"], json!({"compared": 6, "regressions": []}));
    }
}

fn assert_has_every_field(new: &Value, old: &Value, path: &str) {
    assert_eq!(std::mem::discriminant(new), std::mem::discriminant(old), "{path}");
    for (key, old) in old.as_object().into_iter().flatten() {
        assert_has_every_field(&new[key], old, &format!("{path}.{key}"));
    }
    for (index, old) in old.as_array().into_iter().flatten().enumerate() {
        assert_has_every_field(&new[index], old, &format!("{path}[{index}]"));
    }
}
