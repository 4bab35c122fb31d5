//! A recording made here plays in WebAssembly, with the same poses. `scripts/wasm` runs this program
//! natively, which leaves the recording at `$THRONG_WASM_RECORDING`, and then as a module.

use std::io::{self, Cursor};
use std::sync::Arc;

use throng::replay::{Recording, RigSearch};
use throng::{Frame, Palettes, Rig, Rigs};

const FRAMES: usize = 150;

/// The first frames are large enough to be spread over threads, where there are any.
fn characters(frame: usize) -> usize {
    if frame < 2 { 5000 } else { 20 }
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    let bytes = record();
    play(&bytes);
    if let Some(path) = std::env::var_os("THRONG_WASM_RECORDING") {
        std::fs::write(path, bytes).unwrap();
    }
}

#[cfg(target_arch = "wasm32")]
fn main() {
    play(include_bytes!(env!("THRONG_WASM_RECORDING")));
    let model = include_bytes!("../../assets/rigs/mannequin.glb");
    let refusal = Rig::from_bytes("mannequin.glb", model).unwrap_err().to_string();
    assert!(refusal.contains("mannequin.glb") && refusal.contains("throng cook"));
}

/// Two edited rigs, one after the other. Each frame's data is a palette of the first character.
#[cfg(not(target_arch = "wasm32"))]
fn record() -> Vec<u8> {
    use throng::replay::{Precision, Recorder, RecorderOptions};
    use throng::{CharacterState, Layer, RigBuilder, glam::Vec3};

    let mut rigs = Rigs::new();
    let ids = ["walk", "run"].map(|clip| {
        let mut builder = RigBuilder::mannequin();
        builder.retain_clips(|name| name == clip);
        (rigs.add(builder.build().unwrap()), clip)
    });
    let mut options = RecorderOptions::default();
    (options.wait, options.embed_rigs, options.precision) = (true, true, Precision::Lossless);
    let mut recorder = Recorder::in_memory(f64::INFINITY, options).unwrap();
    for index in 0..FRAMES {
        let (rig, clip) = ids[2 * index / FRAMES];
        let layer = Layer::new(rigs[rig].clip(clip).unwrap(), index as f32 / 300.0);
        let state = |id| CharacterState::new(id as u64, rig).with_position(Vec3::X * id as f32);
        let frame =
            Frame::from_iter((0..characters(index)).map(|id| state(id).with_layers([layer])));
        let mut moment = recorder.next_moment();
        moment.data = palette(&rigs, &frame).into_iter().flat_map(f32::to_le_bytes).collect();
        recorder.record_with(&rigs, &frame, moment).unwrap();
    }
    recorder.snapshot().unwrap()
}

fn play(bytes: &[u8]) {
    let mut recording = Recording::from_reader(Cursor::new(bytes.to_vec())).unwrap();
    let (mut rigs, mut frame) = (Rigs::new(), Frame::new());
    assert_eq!(recording.frame_count(), FRAMES);
    for index in 0..FRAMES {
        recording.release_rigs(&mut rigs);
        assert!(recording.load_rigs_at(index, &mut rigs).unwrap().is_empty());
        recording.sample((index as f64 + 0.5) / 60.0, &rigs, &mut frame).unwrap();
        assert_eq!(frame.len(), characters(index + 1));

        let moment = recording.read(index, &mut frame).unwrap();
        let (wanted, posed) = (moment.data.as_chunks().0, palette(&rigs, &frame));
        assert_eq!(wanted.len(), posed.len());
        assert!(wanted.iter().zip(posed).all(|(&a, b)| (f32::from_le_bytes(a) - b).abs() < 1e-4));
    }
    play_text(&rigs[frame.characters()[0].rig()]);
}

/// The text form, on a rig that the host supplies.
fn play_text(runner: &Rig) {
    let text = r#"{"throng": 1, "fps": 60, "rigs": [{"name": "runner"}]}
        {"characters": [{"id": 1, "position": [0, 0, 0], "clips": [{"clip": "run"}]}]}"#;
    let (cooked, mut search) = (runner.to_bytes(), RigSearch::default());
    search.files = Some(Arc::new(move |name: &str| match name {
        "runner.rig" => Ok(cooked.clone()),
        _ => Err(io::ErrorKind::NotFound.into()),
    }));
    let mut recording = Recording::from_reader_with(Cursor::new(text), search).unwrap();
    let (mut rigs, mut frame) = (Rigs::new(), Frame::new());
    recording.load_rigs(&mut rigs, &[]).unwrap();
    recording.read(0, &mut frame).unwrap();
    assert_eq!(rigs[frame.characters()[0].rig()].hash(), runner.hash());
}

fn palette(rigs: &Rigs, frame: &Frame) -> Vec<f32> {
    let mut palettes = Palettes::new();
    palettes.pose(rigs, frame);
    palettes.palette(0).unwrap().iter().flat_map(|matrix| matrix.rows).flatten().collect()
}
