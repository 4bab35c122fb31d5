//! A game's own test of its characters, with the check that `throng check` runs.
//!
//! In a game, the body of `main` goes into a `#[test]`. Pass rig files, or none for the mannequin.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use throng::check::{Check, Severity};

fn main() -> Result<()> {
    let mut check = Check::default();
    check.required_clips = vec!["idle".into(), "walk".into()];
    check.required_joints = vec!["head".into()];
    check.budgets.triangles = Some(10_000);
    check.budgets.influences = Some(4);
    check.set_severity("warnings", Severity::Error)?;
    check.set_severity("weights-not-normalised", Severity::Allowed)?;

    let mut files: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if files.is_empty() {
        files.push(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/rigs/mannequin.glb").into());
    }
    let mut all_passed = true;
    for file in files {
        // An error here is the machine's, such as having no Vulkan driver. A bad rig is a report.
        let report = check.run(file)?;
        println!("{report}");
        all_passed &= report.passed();
    }
    ensure!(all_passed, "a rig failed its check");
    Ok(())
}
