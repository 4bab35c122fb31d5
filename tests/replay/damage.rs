//! Files that were cut short, damaged, or written by a later release.

use throng::Frame;
use throng::replay::{ConvertOptions, Form, Precision, ReplayFault};

use crate::session::{Session, converted, open, read_all, try_open, walker, write};

const CHUNK_FRAMES: usize = 121;

/// Three chunks, the last of 8 frames.
fn sound_file() -> Vec<u8> {
    Session::steady(250, |tick, rig| vec![walker(tick, rig)]).bytes(Precision::Compact)
}

/// The tag, start and end of each section.
fn sections(file: &[u8]) -> Vec<(&[u8], usize, usize)> {
    let at = |start: usize| {
        let len = u32::from_le_bytes(file.get(start + 4..start + 8)?.try_into().unwrap());
        Some((&file[start..start + 4], start, start + 16 + len as usize))
    };
    std::iter::successors(at(12), |&(_, _, end)| at(end)).collect()
}

fn chunks(file: &[u8]) -> Vec<std::ops::Range<usize>> {
    sections(file)
        .iter()
        .filter(|(tag, ..)| tag == b"CHNK")
        .map(|&(_, from, to)| from..to)
        .collect()
}

fn section(tag: &[u8; 4], body: &[u8]) -> Vec<u8> {
    let head = [*tag, (body.len() as u32).to_le_bytes(), crc32fast::hash(body).to_le_bytes()];
    [head.as_flattened(), &crc32fast::hash(head.as_flattened()).to_le_bytes(), body].concat()
}

/// A section's body with its packed part stored as it is, where a changed byte is a changed value.
fn uncompressed(body: &[u8]) -> Vec<u8> {
    let Some(packed) = body.windows(5).position(|bytes| bytes == b"\x01\x28\xb5\x2f\xfd") else {
        return body.to_vec();
    };
    [&body[..packed], &[0], &zstd::decode_all(&body[packed + 1..]).unwrap()].concat()
}

#[test]
#[ignore = "writes the fuzzer's first inputs"]
fn corpus() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/corpus/recording");
    for seed in 0..12 {
        let precision = [Precision::Compact, Precision::Lossless][seed % 2];
        let file = Session::eventful(seed as u64, 1 + seed * seed / 3, 10.0).bytes(precision);
        let mut stored = file[..12].to_vec();
        for (tag, start, end) in sections(&file) {
            stored.extend(section(tag.try_into().unwrap(), &uncompressed(&file[start + 16..end])));
        }
        let text = converted(&file, Form::Text, &ConvertOptions::default()).unwrap();
        for (kind, bytes) in [("packed", file), ("stored", stored), ("text", text)] {
            write(&folder, &format!("{kind}-{seed}"), bytes);
        }
    }
}

#[test]
fn a_file_cut_at_any_byte_keeps_its_whole_chunks() {
    let file = sound_file();
    let (frames, chunks) = (read_all(&mut open(&file)), chunks(&file));
    assert!(chunks.len() == 3 && !open(&file).is_recovered());
    for len in 1..file.len() {
        let mut cut = open(&file[..len]);
        let whole = chunks.iter().filter(|chunk| chunk.end <= len).count();
        assert!(cut.is_recovered() && cut.warnings()[0].code == "recovered", "cut at {len}");
        assert_eq!(read_all(&mut cut), frames[..250.min(whole * CHUNK_FRAMES)], "cut at {len}");
    }
    assert!(matches!(try_open(&[]).unwrap_err().cause(), ReplayFault::NotARecording(_)));
}

#[test]
fn a_flipped_byte_costs_at_most_its_chunk_and_is_noticed() {
    let sound = sound_file();
    let (frames, chunks) = (read_all(&mut open(&sound)), chunks(&sound));
    let mut rng = fastrand::Rng::with_seed(0);
    // Without the index too, as after a crash.
    for len in [sound.len(), chunks[2].end] {
        for at in 0..len {
            let mut file = sound[..len].to_vec();
            file[at] ^= rng.u8(1..);
            let Ok(mut recording) = try_open(&file) else {
                assert!(at < 12, "only the magic number and the version are fatal, not byte {at}");
                continue;
            };
            let damage = recording.find_damage().unwrap();
            assert!(!damage.is_empty() || !recording.warnings().is_empty(), "byte {at}");
            for index in [0, 120, 121, 241, 242, 249] {
                let mut frame = Frame::new();
                let read = recording.read(index, &mut frame).map(|moment| (frame, moment));
                let is_lost = chunks[index / CHUNK_FRAMES].contains(&at);
                assert_eq!(read.ok().as_ref(), (!is_lost).then_some(&frames[index]), "byte {at}");
            }
        }
    }
}

#[test]
fn a_damaged_chunk_is_named_and_converts_to_a_gap() {
    let mut file = sound_file();
    let middle = chunks(&file)[1].end - 1;
    file[middle] ^= 1;
    let error = open(&file).read(130, &mut Frame::new()).unwrap_err();
    assert_eq!(error.to_string(), "chunk 1: frames 121 to 241 are damaged: the checksum is wrong");

    let text = converted(&file, Form::Text, &ConvertOptions::default()).unwrap();
    let frames = read_all(&mut open(&text));
    assert_eq!((frames.len(), frames[121].1.tick, frames[121].1.dropped), (129, 242, 121));
}

/// Checksums stop accidents. A file made to do harm has the right ones.
#[test]
fn nonsense_with_right_checksums_never_panics() {
    let sound = Session::eventful(5, 12, 10.0).bytes(Precision::Compact);
    let chunk = chunks(&sound)[0].clone();
    let stored = uncompressed(&sound[chunk.start + 16..chunk.end]);
    let with_body = |body: &[u8]| open(&[&sound[..chunk.start], &section(b"CHNK", body)].concat());
    assert_eq!(read_all(&mut with_body(&stored)), read_all(&mut open(&sound)));

    let (mut rng, mut refused) = (fastrand::Rng::with_seed(0), 0);
    for _ in 0..5000 {
        let mut body = stored.clone();
        for _ in 0..rng.usize(1..4) {
            body[rng.usize(..stored.len())] = [0, 0x7f, 0xff, rng.u8(..)][rng.usize(..4)];
        }
        refused += usize::from(with_body(&body).read(11, &mut Frame::new()).is_err());
    }
    assert!((100..4900).contains(&refused), "{refused} were refused");
}

#[test]
fn a_huge_unpacked_size_is_refused() {
    let file = sound_file();
    let chunk = chunks(&file)[2].clone();
    // The summary, the count of frames, then 2^35 bytes.
    let body = [&file[chunk.start + 16..][..21], &[0x80, 0x80, 0x80, 0x80, 0x80, 1, 1]].concat();
    let mut recording = open(&[&file[..chunk.start], &section(b"CHNK", &body)].concat());
    let error = recording.moment(245).unwrap_err().to_string();
    assert!(error.ends_with("34359738368 bytes are over the limit of 1073741824"), "{error}");
}

#[test]
fn later_versions_and_required_sections_are_refused_by_name() {
    let mut file = sound_file();
    let chunk = chunks(&file)[1].start;
    let with = |tag| try_open(&[&file[..chunk], &section(tag, b"new"), &file[chunk..]].concat());
    assert_eq!(read_all(&mut with(b"note").unwrap()), read_all(&mut open(&file)));
    assert_eq!(with(b"NOTE").unwrap_err().to_string(), "section NOTE needs a newer throng");

    file[8] = 3;
    assert_eq!(try_open(&file).unwrap_err().to_string(), "format version 3 needs a newer throng");
}
