//! Any bytes open as a recording or are refused, and whatever opens can be played and compared.
//!
//! Bytes that start as a `.throng` file does go to the binary reader, and the rest to the text one.

#![no_main]

use std::io::Cursor;

use libfuzzer_sys::fuzz_target;
use throng::replay::{Recording, Tolerance, diff};
use throng::{Frame, Rigs};

/// Puts the checksums right, since a fuzzer would never get past them.
fn repair(file: &mut [u8]) {
    let mut rest = file.get_mut(12..).unwrap_or_default();
    while let Some((head, after)) = rest.split_first_chunk_mut::<16>() {
        let len = u32::from_le_bytes(head[4..8].try_into().unwrap());
        let Some((body, after)) = after.split_at_mut_checked(len as usize) else { return };
        head[8..12].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
        let own = crc32fast::hash(&head[..12]);
        head[12..].copy_from_slice(&own.to_le_bytes());
        rest = after;
    }
}

fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    if bytes.starts_with(b"\x89THRNG") {
        repair(&mut bytes);
    } else if bytes.windows(6).any(|key| key == b"\"path\"") {
        // The text reader would look for that file on this disk.
        return;
    }
    let open = || Recording::from_reader(Cursor::new(bytes.clone()));
    let Ok(mut recording) = open() else { return };
    let (count, mut frame) = (recording.frame_count(), Frame::new());
    for index in [count / 2, (count / 2).saturating_sub(1), count.saturating_sub(1), 0, count] {
        if let Ok(moment) = recording.read(index, &mut frame) {
            assert!(recording.frame_at(moment.time).map_or(true, |at| at >= index));
            _ = recording.sample(moment.time + 0.001, &Rigs::new(), &mut frame);
        }
    }
    recording.events().expect("memory can always be read");
    if let Ok(diff) = diff(&mut recording, &mut open().unwrap(), Tolerance::EXACT) {
        assert_eq!(diff.first, None);
    }
});
