//! `bench --static`

use std::process::Command;

use serde_json::Value;

#[test]
fn the_static_baseline_draws_what_the_crowd_does() {
    let folder = tempfile::tempdir().unwrap();
    let [(statues, plain), (crowd, skinned)] = ["--static", "--no-lod"].map(|mode| {
        let path = folder.path().join("frame.png");
        let output = Command::new(env!("CARGO_BIN_EXE_throng"))
            .args(["bench", "--characters=9", "--frames=1", "--size=320x240", mode, "--png"])
            .arg(&path)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        let picture = image::open(path).unwrap().into_rgb8();
        let covered = picture.pixels().filter(|&pixel| pixel != &picture[(0, 0)]).count();
        (serde_json::from_slice::<Value>(&output.stdout).unwrap(), covered as f64)
    });
    for field in ["adapter", "triangles", "draw_calls", "drawn"] {
        assert_eq!(statues[field], crowd[field], "{field}");
    }
    assert_eq!(statues["upload_bytes_per_frame"], 0);
    assert!(plain > 1000.0 && (plain / skinned - 1.0).abs() < 0.1, "{plain} and {skinned} pixels");
}
