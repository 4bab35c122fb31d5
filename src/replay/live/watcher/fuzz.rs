//! The body of the `stream` fuzz target: a watcher that is fed from memory.

use std::io;

use tungstenite::Bytes;

use super::{Watcher, WatcherOptions};
use crate::animation::Frame;
use crate::replay::Recording;
use crate::replay::bytes::Cursor;
use crate::replay::live::playback::{Arrival, Connection, Intake, StreamPlayer};
use crate::replay::live::protocol::Message;
use crate::rig::Rigs;

/// Plays, then saves, a publisher's messages, each with its length before it. The one after a rig
/// with a digest stands for its files. Returns how many frames were saved.
///
/// # Panics
/// If what was saved cannot be read.
pub fn watch_bytes(script: &[u8]) -> usize {
    let (mut now, mut frame) = (0.0, Frame::new());
    // Not `play`, which would look for rigs on this disk.
    receive(script, |watcher| {
        let StreamPlayer { inbox, playout, loader, .. } = &mut watcher.player;
        now += 0.07;
        if playout.advance(now, &mut inbox.lock().buffer).is_ok() {
            playout.sample(&Rigs::new(), loader, &mut frame);
        }
    });

    let Some(watcher) = receive(script, |_| {}) else { return 0 };
    let mut file = Vec::new();
    _ = watcher.save(&mut file, None);
    let mut saved = Recording::from_reader(io::Cursor::new(file)).expect("what was saved opens");
    for index in 0..saved.frame_count() {
        saved.read(index, &mut frame).expect("what was saved plays");
    }
    saved.frame_count()
}

/// A watcher that has had the messages up to the first bad one. `None` without a greeting.
fn receive(script: &[u8], mut after_each: impl FnMut(&mut Watcher)) -> Option<Watcher> {
    let mut script = Cursor::new(script);
    let mut next = || script.bytes().map(Bytes::copy_from_slice);
    let greeting = next().ok()?;
    let Ok(Some(Message::Hello(hello))) = Message::parse(&greeting) else { return None };
    let mut watcher = Watcher::new(String::new(), hello, WatcherOptions::default());
    let mut intake = Intake::new(watcher.inbox.clone());
    while let Ok(message) = next()
        && let Ok(Arrival::Frames | Arrival::Other) = intake.take(&message, |_| next())
    {
        after_each(&mut watcher);
    }
    watcher.inbox.lock().set(Connection::Ended);
    Some(watcher)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::animation::CharacterState;
    use crate::replay::bytes::{self, Put};
    use crate::replay::codec::Encoder;
    use crate::replay::declaration::{declared_id, put_files};
    use crate::replay::header::Header;
    use crate::replay::live::protocol::Hello;
    use crate::replay::{Event, Moment, Precision, RigDeclaration, limits};
    use crate::rig::MeshId;

    /// Every kind of message, and a rollback: twelve frames, of which two are rewritten.
    fn script(precision: Precision) -> Vec<u8> {
        let (mut script, mut bundle) = (Vec::new(), Vec::new());
        let hello = Hello { stream: 7, max_rollback: 1.0, header: Header::default() };
        script.put_bytes(Message::Hello(hello).to_bytes().unwrap());
        put_files(&[("a.rig".into(), vec![1, 2, 3])], &mut bundle).unwrap();
        let (files, rig) = (Some(blake3::hash(&bundle)), RigDeclaration::default());
        script.put_bytes(Message::Rig { index: 0, files, rig }.to_bytes().unwrap());
        script.put_bytes(bundle);

        let mut encoder = Encoder::new(precision);
        for (sequence, first, is_snapshot) in [(0, 0, true), (4, 4, false), (8, 6, true)] {
            if is_snapshot {
                encoder.restart();
            }
            for tick in first..first + 4 {
                let walker = |id| CharacterState::new(id, declared_id(Some(0)));
                let walkers =
                    (tick / 3..4).map(|id| walker(id).with_position(Vec3::X * tick as f32));
                let mut frame = Frame::from_iter(walkers);
                frame.extras_mut(0).hidden_meshes.push(MeshId(1));
                let mut moment = Moment::new(tick as f64 / 10.0, tick);
                moment.events.push(Event::new("step", moment.time));
                encoder.push(&frame, &moment).unwrap();
            }
            let mut packed = Vec::new();
            encoder.close_block(&mut packed).unwrap();
            // Stored as it is, where a changed byte is a changed value.
            let (columns, mut block) =
                (bytes::unpack(&packed[1..], limits::BYTES).unwrap(), vec![4]);
            block.put_len(columns.len());
            block.push(0);
            block.extend(columns);
            let batch =
                Message::Batch { is_snapshot, sequence, needs_version_2: first > 0, block: &block };
            script.put_bytes(batch.to_bytes().unwrap());
        }
        script.put_bytes(Message::End.to_bytes().unwrap());
        script
    }

    #[test]
    #[ignore = "writes the fuzzer's first inputs"]
    fn corpus() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/corpus/stream");
        std::fs::create_dir_all(&folder).unwrap();
        for precision in [Precision::Compact, Precision::Lossless] {
            std::fs::write(folder.join(format!("{precision:?}")), script(precision)).unwrap();
        }
    }

    #[test]
    fn any_messages_are_refused_or_saved_soundly() {
        let mut random = fastrand::Rng::with_seed(1);
        for sound in [Precision::Compact, Precision::Lossless].map(script) {
            assert_eq!(watch_bytes(&sound), 10);
            let mut cut_short = 0;
            for _ in 0..3000 {
                let mut script = sound.clone();
                for _ in 0..random.usize(1..4) {
                    let byte = [0, 0x7f, 0xff, random.u8(..)][random.usize(..4)];
                    script[random.usize(..sound.len())] = byte;
                }
                cut_short += usize::from(watch_bytes(&script) < 10);
            }
            assert!((100..2900).contains(&cut_short), "{cut_short} were cut short");
        }
    }
}
