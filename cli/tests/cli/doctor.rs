//! `doctor`, as shipped and with a shader spoilt.

use serde_json::Value;

use crate::recordings::Desk;

fn names(report: &Value, passed: bool) -> Vec<&str> {
    let checks = report["checks"].as_array().unwrap().iter();
    checks
        .filter(|check| check["passed"] == passed)
        .map(|it| it["name"].as_str().unwrap())
        .collect()
}

#[test]
fn doctor_passes_and_writes_a_report_without_paths() {
    let desk = Desk::new();
    let report = desk.json("doctor --pictures shots", 0);
    let (passed, manual) = (names(&report, true), include_str!("../../../docs/commands.md"));
    assert_eq!((passed.len(), &report["passed"]), (16, &true.into()), "{report}");
    assert!(report["timing"]["frame_ms_median"].as_f64().unwrap() > 0.0);

    let text = String::from_utf8(desk.read("throng-doctor.txt")).unwrap();
    for key in ["version", "system", "adapter", "driver"] {
        assert!(text.contains(report[key].as_str().unwrap()), "no {key} in {text}");
    }
    for name in passed {
        assert!(text.contains(name) && manual.contains(&format!("`{name}`")), "{name}");
    }
    for private in [desk.0.path().to_str().unwrap(), env!("CARGO_BIN_EXE_throng"), "shots"] {
        assert!(!text.contains(private) && !report.to_string().contains(private));
    }
    let picture = image::load_from_memory(&desk.read("shots/blending-glass-crowd.png")).unwrap();
    assert_eq!((picture.width(), picture.height()), (3 * 256, 192));
}

#[test]
fn doctor_refuses_an_unknown_check_and_a_report_named_as_another_kind_of_file() {
    let desk = Desk::new();
    assert!(desk.run("doctor --only shadow", 2)[1].contains("shadows"));
    assert!(desk.run("doctor --out a.jsonl", 2)[1].contains("must end in .txt"));
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_device_doctor_still_writes_a_report() {
    let (desk, mut command) =
        (Desk::new(), std::process::Command::new(env!("CARGO_BIN_EXE_throng")));
    command.arg("doctor").env("VK_DRIVER_FILES", "none.json").current_dir(&desk.0);
    assert_eq!(command.output().unwrap().status.code(), Some(2));
    let text = String::from_utf8(desk.read("throng-doctor.txt")).unwrap();
    assert!(text.contains("system:  Linux") && text.contains("0 passed, 1 failed"), "{text}");
}

/// Elsewhere the device may not take SPIR-V, and an altered program may not start.
#[cfg(target_os = "linux")]
mod spoilt {
    use std::process::Command;

    use super::*;

    const FLOAT_ADD: u32 = 129;
    const FLOAT_SUBTRACT: u32 = 131;

    /// Runs `checks` in a copy of the program in which `spoil` has altered one embedded shader.
    fn examine(shader: &str, spoil: fn(&mut [u32]), checks: &str) -> (Value, String) {
        let path = format!("{}/../shaders/compiled/{shader}.spv", env!("CARGO_MANIFEST_DIR"));
        let sound = std::fs::read(path).unwrap();
        let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(&sound);
        spoil(&mut words);
        let mut program = std::fs::read(env!("CARGO_BIN_EXE_throng")).unwrap();
        let is_here = |&at: &usize| program[at] == sound[0] && program[at..].starts_with(&sound);
        let places = Vec::from_iter((0..program.len()).filter(is_here));
        assert!(!places.is_empty(), "{shader} is not in the program");
        for at in places {
            program[at..][..sound.len()].copy_from_slice(bytemuck::cast_slice(&words));
        }

        // Another test's fork would keep a file that we wrote open, and then it could not be run.
        let desk = Desk::new();
        desk.write("bytes", program);
        let install =
            Command::new("install").args(["bytes", "throng"]).current_dir(&desk.0).status();
        assert!(install.unwrap().success());
        let mut copy = Command::new(desk.0.path().join("throng"));
        copy.args(["doctor", "--json", "--only", checks]).current_dir(&desk.0);
        let output = copy.output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        let text = String::from_utf8(desk.read("throng-doctor.txt")).unwrap();
        (serde_json::from_slice(&output.stdout).unwrap(), text)
    }

    /// The shader stays valid, as after a compiler's mistake.
    fn subtract_for_add(words: &mut [u32]) {
        let mut at = 5;
        while let Some(first) = words.get_mut(at) {
            if *first & 0xffff == FLOAT_ADD {
                *first += FLOAT_SUBTRACT - FLOAT_ADD;
            }
            at += (*first >> 16) as usize;
        }
    }

    #[test]
    fn doctor_names_the_check_whose_shader_is_wrong() {
        for (shader, check, fault) in [
            ("pose_overrides", "overrides", "vertices are off"),
            ("lit_shadowed", "shadows", "pixels are wrong"),
            ("advance", "population", "pixels are wrong"),
        ] {
            let (report, text) = examine(shader, subtract_for_add, &format!("{check},blending"));
            assert_eq!(
                (names(&report, false), names(&report, true)),
                (vec![check], vec!["blending"])
            );
            assert!(text.contains("FAILED") && text.contains(fault), "{text}");
        }
    }

    #[test]
    fn a_shader_that_the_driver_cannot_take_does_not_stop_later_checks() {
        let (report, _) = examine("lit_shadowed", |words| words[5..].fill(0), "shadows,blending");
        assert_eq!(
            (names(&report, false), names(&report, true)),
            (vec!["shadows"], vec!["blending"])
        );
    }
}
